"""A mixture over recurrent sites: hotspots, passengers that coincide, and sorts of artefact.

An artefact is blind to the genetic code, so it is silent as often as any passenger is, whereas a
hotspot is not. That fixes how many altering sites each sort of artefact can claim. Each sort
learns its number of sites, its carriers, its spectrum and its traits from the cohort, and every
site is judged by what the other sites taught.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, softmax

from oncowalk.model import Floats
from oncowalk.ranking.numerics.mixtures import log_mixture
from oncowalk.ranking.quality.site_calls import CODING, FRAMESHIFT, GROUPS, Codes
from oncowalk.ranking.quality.site_evidence import SiteEvidence, shares

GERMLINE, LOW_FRACTION, FREQUENT, RARE = SORTS = range(4)
"""The last two have no allele fractions of their own, and differ only in where the fit starts."""


@dataclass(frozen=True)
class Mixture:
    """The fit, with a column for each recurrent site."""

    artifact: Floats
    """The posterior chance of each of the ``SORTS``."""
    shared_carriers: Floats
    """For each sort, the log likelihood ratio of the carriers, against real mutation."""
    support: Floats
    """The log factor by which the gene's other calls raise the odds of a hotspot."""


def fit_mixture(evidence: SiteEvidence, gene_log_bf: Floats) -> Mixture:
    """Fit by expectation and maximisation, from a fixed start; see ``gene_log_bf``."""
    sites, constants = evidence.sites, evidence.constants
    n, artifacts = sites.patients, _Artifacts(evidence)
    least, most = constants.hotspot_rates
    rate = least = least if evidence.has_silent else most
    artifact, chance = artifacts.start(), np.full(len(sites), 0.7)
    for _ in range(constants.rounds):
        pairs = np.bincount(sites.group, chance * (n == 2), len(GROUPS))
        recurrence = (pairs + 0.5) / (evidence.lone_sites + 100)
        logs, carriers = zip(*map(artifacts.log_intensity, SORTS, artifact), strict=True)
        others = np.array([*logs, evidence.chance(recurrence)])
        hotspot = evidence.hotspot + np.log(rate)
        support = _support(evidence, gene_log_bf, hotspot - np.logaddexp.reduce(others))
        posterior = softmax(np.vstack([others, hotspot + support]), axis=0)
        artifact, chance, selected = posterior[:-2], posterior[-2], posterior[-1]
        shape = constants.hotspot_rate_shape
        rate = (shape + selected[n > 2].sum()) / (shape / least + evidence.patients / 2)
        rate = min(max(rate, least), most)
    real = np.maximum(evidence.hotspot_carriers, evidence.chance_carriers)
    return Mixture(artifact, np.array(carriers) - real, support)


def _support(evidence: SiteEvidence, gene_log_bf: Floats, hotspot_log_odds: Floats) -> Floats:
    """log((l + (1 − l)·BF) / (1 + d·BF)), for the shares l of lone hotspots and d of drivers."""
    sites, constants = evidence.sites, evidence.constants
    lone = constants.lone_share
    vouches = sites.altering & (sites.group != FRAMESHIFT)
    vouches &= sites.patients >= constants.many_patients
    own = vouches * np.log1p(constants.neighbor_odds * expit(hotspot_log_odds + np.log(lone)))
    log_bf = gene_log_bf + _of_others(sites.gene, own)
    gain = np.logaddexp(np.log(lone), np.log1p(-lone) + log_bf)
    return np.asarray(
        sites.altering * (gain - np.logaddexp(0, np.log(constants.driver_share) + log_bf))
    )


def _of_others(label: Codes, weight: Floats) -> Floats:
    """For each entry, the total weight of the other entries with its label."""
    return np.asarray(np.maximum(np.bincount(label, weight)[label] - weight, 0))


class _Artifacts:
    """The log intensity of each sort of artefact at each site, given its current members."""

    def __init__(self, evidence: SiteEvidence) -> None:
        self.evidence, self.sites = evidence, evidence.sites
        self.constants = constants = evidence.constants
        self.band = np.searchsorted(constants.patient_bands, self.sites.patients)
        powers = -np.array(constants.tail_powers)[:, None]
        tails = shares(np.arange(2, evidence.patients + 1) ** powers)
        self.tails = tails[:, self.sites.patients - 2]
        self.log_tails = np.log(self.tails)
        self.real_carriers = log_mixture(
            [evidence.hotspot_carriers, evidence.chance_carriers], [1, 1]
        )
        self.vafs = dict.fromkeys(SORTS, evidence.usual_vafs)
        odd = constants.atypical_share
        for sort, bins in ((GERMLINE, constants.germline_vafs), (LOW_FRACTION, constants.low_vafs)):
            mixed = log_mixture([evidence.vafs(shares(bins)), evidence.usual_vafs], [1 - odd, odd])
            self.vafs[sort] = np.where(evidence.vafs_known > 0, mixed, -np.inf)

    def start(self) -> Floats:
        """Each sort's first members."""
        n, vaf = self.sites.patients, self.sites.mean(self.sites.vaf)
        germline, low = (vaf > 0.6) & (n > 2), (vaf < 0.1) & (n > 2)
        return np.array([germline / 2, low / 2, 0.3 * (n > 4), 0.05 + 0.3 * ~self.sites.altering])

    def log_intensity(self, sort: int, members: Floats) -> tuple[Floats, Floats]:
        """The whole, and the carriers' part of it."""
        evidence, weight = self.evidence, self._credible(sort, members)
        carriers = self._carriers(weight)
        if sort in (GERMLINE, LOW_FRACTION):
            carriers = log_mixture([carriers, self.real_carriers], [1, 1])
        count = np.log(self._number(weight) * (softmax(self.log_tails @ weight) @ self.tails))
        traits = sum(
            np.minimum(
                self._learned(it.label, weight, it.artifact) - np.log(it.real)[it.label], it.most
            )
            for it in evidence.traits
        )
        change = self._learned(self.sites.change, weight * evidence.coding, evidence.spectrum)
        features = carriers + self.vafs[sort] + traits + evidence.coding * change
        return count + evidence.neutral_kind + features, carriers

    def _credible(self, sort: int, members: Floats) -> Floats:
        """The members to learn from: no more altering substitutions than the silent ones imply.

        A sort without allele fractions of its own gets no slack until a frequent silent site shows
        that it exists, or a few hotspots could pass for it. Frameshifts teach nothing, as tumours
        without mismatch repair share hundreds of real ones.
        """
        sites, share = self.sites, self.evidence.silent_share
        limited = sites.altering & self.evidence.coding
        silent, altering = (np.bincount(self.band, members * it) for it in (sites.silent, limited))
        needs_silent = self.evidence.has_silent and sort in (FREQUENT, RARE)
        shown = -np.expm1(-silent[1:].sum()) if needs_silent else 1
        most = (
            (silent + np.sqrt(silent) + shown * self.constants.silent_slack) * (1 - share) / share
        )
        kept = np.minimum(most / (altering + 1e-9), 1)[self.band]
        return np.asarray(members * np.where(limited, kept, sites.group != FRAMESHIFT))

    def _number(self, weight: Floats) -> Floats:
        """How many sites of each site's group the sort has; the other groups borrow from coding."""
        group, least = self.sites.group, self.constants.least_sites
        size = (self.evidence.lone_sites / self.evidence.lone_sites[CODING]).clip(max=1)
        borrowed = ((weight @ self.evidence.coding + least) * size + least) / 2
        borrowed[CODING] = least
        return np.asarray(_of_others(group, weight) + borrowed[group])

    def _carriers(self, weight: Floats) -> Floats:
        """A patient is likely in proportion to the sort's other sites that they carry."""
        sites, extra = self.sites, self.constants.carrier_pseudocount
        calls = weight * sites.patients
        total = calls.sum() - calls + extra * self.evidence.patients
        carried = _of_others(sites.patient, weight[sites.site]) + extra
        return self.evidence.carriers(carried / total[sites.site])

    def _learned(self, label: Codes, weight: Floats, usual: Floats) -> Floats:
        """The log share of the sort's other sites with each site's label."""
        extra = self.constants.pseudocount
        alike = _of_others(label, weight) + extra * usual[label]
        return np.asarray(np.log(alike / (weight.sum() - weight + extra)))
