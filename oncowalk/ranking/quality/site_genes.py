"""What a gene's other calls say for each of its recurrent sites."""

import numpy as np

from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Flags, Floats
from oncowalk.model.alterations import TRUNCATING
from oncowalk.ranking.numerics.mixtures import log_mixture
from oncowalk.ranking.quality.site_calls import Sites
from oncowalk.ranking.quality.site_constants import SiteConstants


def gene_log_bf(every: Sites, constants: SiteConstants, has_silent: bool) -> Floats:
    """For each recurrent site, the log Bayes factor that its gene is selected elsewhere too.

    The gene's other sites may be altering more often than the cohort's or, for a truncating site,
    truncating more often. Tumours rich in recurrent silent sites count for less. Without
    silent calls nothing shows which tumours or genes to trust, so none has support.
    """
    recurrent = every.patients > 1
    if not has_silent:
        return np.zeros(np.count_nonzero(recurrent))
    load = 1 + np.bincount(every.patient, (every.silent & recurrent)[every.site])
    trust = np.minimum(np.quantile(load, constants.quiet_quantile) / load, 1)
    weight = every.total(trust[every.patient]) / every.patients
    altering = _enrichment(every, weight, every.altering, every.silent, constants)
    truncating = TRUNCATING.mask(every.kind)
    others = (every.altering | every.silent) & ~truncating
    broken = _enrichment(every, weight * ~recurrent, truncating, others, constants)
    log_bf = np.where(truncating, np.maximum(altering, broken), altering)
    log_bf += (altering > 0) * _shared_residue(every, weight >= constants.least_trust, constants)
    return np.asarray(np.maximum(log_bf, constants.least_support)[recurrent])


def _enrichment(
    sites: Sites, weight: Floats, selected: Flags, neutral: Flags, constants: SiteConstants
) -> Floats:
    """The log of the mean over ω of ω^a / (q + ω·(1 − q))^(a + s).

    The gene's other sites weigh a and s in the two classes, and q is the cohort's neutral share.
    """
    a, s = (
        np.bincount(sites.gene, weight * kind)[sites.gene] - weight * kind
        for kind in (selected, neutral)
    )
    q = (neutral.sum() + 0.5) / (neutral.sum() + selected.sum() + 1)
    recurrent, logs = sites.patients > 1, np.zeros(len(sites))
    omegas = np.array(constants.driver_omegas)[:, None]
    each = a[recurrent] * np.log(omegas) - (a + s)[recurrent] * np.log(q + omegas * (1 - q))
    logs[recurrent] = log_mixture(each, np.ones(len(omegas)))
    return logs


def _shared_residue(sites: Sites, trusted: Flags, constants: SiteConstants) -> Floats:
    """An artefact is one allele, whereas a hotspot's residue is often changed in other ways too.

    Such a change is weighed against the chance that one of the gene's lone calls fell there.
    """
    missense = np.equal(sites.kind, Kind.MISSENSE) & (sites.residue > 0)
    lone = missense & (sites.patients == 1) & (sites.accompanied(constants.company_bases) == 0)
    place = sites.gene.astype(np.int64) << 32 | sites.residue
    rows = np.flatnonzero(missense & (sites.patients > 1))
    rows = rows[np.isin(place[rows], place[lone & trusted])]
    residues = np.full(sites.gene.max() + 1, constants.sites_per_gene / 3)
    np.maximum.at(residues, sites.gene, sites.residue)
    chance = -np.expm1(-np.bincount(sites.gene, lone) / residues)[sites.gene[rows]]
    logs = np.zeros(len(sites))
    logs[rows] = np.log(np.maximum(constants.shared_residue_share / chance, 1))
    return logs
