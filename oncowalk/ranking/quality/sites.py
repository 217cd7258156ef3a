"""Artefacts among a cohort's recurrent sites, told from hotspots by the cohort's own calls."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Alterations, Flags, Names, names
from oncowalk.model.variants import CallFlag
from oncowalk.ranking.quality.findings import Finding
from oncowalk.ranking.quality.site_calls import INFRAME, Sites
from oncowalk.ranking.quality.site_constants import SITE_CONSTANTS, SiteConstants
from oncowalk.ranking.quality.site_evidence import SiteEvidence
from oncowalk.ranking.quality.site_findings import batch_finding, site_findings
from oncowalk.ranking.quality.site_genes import gene_log_bf
from oncowalk.ranking.quality.site_mixture import (
    FREQUENT,
    GERMLINE,
    LOW_FRACTION,
    RARE,
    Mixture,
    fit_mixture,
)

SITE_COLUMNS = (
    *("gene", "chromosome", "position", "ref", "alt", "protein_change", "kind", "patients", "flag"),
    *("probability", "vaf", "depth", "other_sites", "gene_support"),
)


@dataclass(frozen=True)
class Artefacts:
    """What ``find_artefacts`` found.

    Parameters
    ----------
    flags
        For each file, its calls' ``CallFlag`` bits.
    sites
        A row for each flagged site, the commonest first; docs/artefacts.md has the columns.
    batches
        The ids of the tumours in each batch that shares artefacts.
    findings
        A sentence on each sort of artefact, and on each batch.
    """

    flags: tuple[NDArray[np.uint8], ...]
    sites: pd.DataFrame
    batches: tuple[Names, ...] = ()
    findings: tuple[Finding, ...] = ()


def find_artefacts(
    files: Sequence[Alterations], constants: SiteConstants = SITE_CONSTANTS
) -> Artefacts:
    """Flag the calls at sites that recur for some reason other than selection or chance.

    Parameters
    ----------
    files
        One cohort's calls, with related samples under one patient.
    constants
        The model's constants.

    Examples
    --------
    >>> found = find_artefacts([Alterations.from_pairs([("TP53", "s1"), ("TP53", "s2")])])
    >>> found.flags[0].tolist(), len(found.sites)
    ([0, 0], 0)
    """
    nothing = Artefacts(
        tuple(np.zeros(len(file), dtype=np.uint8) for file in files),
        pd.DataFrame({column: [] for column in SITE_COLUMNS}),
    )
    if not any(file.variants or file.residue.any() for file in files):
        return nothing
    calls = Alterations.joined(files)
    every, site_of_call = Sites.of(calls)
    recurrent = every.patients > 1
    if not recurrent.any():
        return nothing
    evidence = SiteEvidence(every, constants)
    mixture = fit_mixture(evidence, gene_log_bf(every, constants, evidence.has_silent))
    flag, batches = _verdicts(evidence, mixture)
    if not flag.any():
        return nothing
    of_site = np.zeros(len(every) + 1, dtype=np.uint8)
    of_site[:-1][recurrent] = flag
    flags, table = of_site[site_of_call], _table(calls, evidence.sites, mixture, flag)
    members, findings = [], site_findings(table, constants)
    for batch in batches:
        shared = np.isin(site_of_call, np.flatnonzero(recurrent)[batch])
        if len(tumors := _members(calls, shared, constants)) > 1:
            members.append(tumors)
            findings.append(batch_finding(calls, shared, tumors, int(batch.sum()), constants))
    ends = np.cumsum([len(file) for file in files])[:-1]
    return Artefacts(tuple(np.split(flags, ends)), table, tuple(members), tuple(findings))


def _verdicts(evidence: SiteEvidence, mixture: Mixture) -> tuple[NDArray[np.uint8], list[Flags]]:
    """Each recurrent site's flag, and the sites of each batch.

    The threshold is lowest where keeping an artefact would do most harm: at a frequent site that
    is all the evidence for its gene.
    """
    sites, constants = evidence.sites, evidence.constants
    threshold = np.select(
        [mixture.support > constants.supported_log_odds, sites.patients >= constants.many_patients],
        [constants.supported_posterior, constants.lone_posterior],
        constants.rare_posterior,
    )
    flagged, sort = mixture.artifact.sum(axis=0) > threshold, mixture.artifact.argmax(axis=0)
    # A fault of the calls shows at many sites; one or two odd ones may well be hotspots.
    flagged &= (np.bincount(sort, flagged) >= constants.fewest_sites)[sort]
    calls, batches = sites.patients * evidence.carrier_weight, []
    batched = np.zeros(len(sites), dtype=bool)
    for each in (FREQUENT, RARE):
        own = flagged & (sort == each)
        needed = calls[own].sum() * np.log(constants.batch_enrichment)
        if own.sum() >= constants.batch_sites and mixture.shared_carriers[each, own].sum() > needed:
            batches.append(own)
            batched |= own
    reasons = {
        CallFlag.GERMLINE_LIKE: sort == GERMLINE,
        CallFlag.REPEAT_INDEL: sites.group == INFRAME,
        CallFlag.LOW_FRACTION: sort == LOW_FRACTION,
        CallFlag.BATCH: batched,
    }
    flag = np.select(list(reasons.values()), list(reasons), CallFlag.NOISY_SITE)
    return (flag * flagged).astype(np.uint8), batches


def _members(calls: Alterations, shared: Flags, constants: SiteConstants) -> Names:
    """The tumours with several of the ``shared`` calls, and over half as many as the average."""
    carried = np.bincount(calls.sample[shared], minlength=len(calls.samples))
    enough = (carried >= constants.batch_sites) & (carried > carried[carried > 0].mean() / 2)
    return names(sorted(calls.samples.id[enough]))


def _table(
    calls: Alterations, sites: Sites, mixture: Mixture, flag: NDArray[np.uint8]
) -> pd.DataFrame:
    kept = flag > 0
    flagged = sites.take(kept)
    details = calls.details.take(flagged.call)
    columns = (
        calls.genes[flagged.gene],
        details.text("chromosome"),
        details.position,
        details.text("ref"),
        details.text("alt"),
        calls.changes[calls.change[flagged.call]],
        names(kind.name.lower() for kind in Kind)[flagged.kind],
        flagged.patients,
        CallFlag.words(flag[kept]),
        mixture.artifact.sum(axis=0)[kept].round(3),
        flagged.mean(flagged.vaf).round(3),
        flagged.mean(flagged.depth).round(),
        flagged.mean(np.bincount(flagged.patient)[flagged.patient].astype(float) - 1).round(1),
        mixture.support[kept].round(2),
    )
    table = pd.DataFrame(dict(zip(SITE_COLUMNS, columns, strict=True)))
    order = ["patients", *SITE_COLUMNS[:7]]
    return table.sort_values(order, ascending=[it != "patients" for it in order], ignore_index=True)
