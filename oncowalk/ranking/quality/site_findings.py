"""Sentences on the artefacts that a cohort's recurrent sites show."""

import numpy as np
import pandas as pd

from oncowalk.model import Alterations, Flags, Names
from oncowalk.model.variants import CallFlag
from oncowalk.ranking.quality.findings import Finding, counted
from oncowalk.ranking.quality.site_constants import SiteConstants

_REASONS = {
    CallFlag.GERMLINE_LIKE: "recurring at the allele fractions of inherited variants",
    CallFlag.LOW_FRACTION: "recurring in only a few of each tumour's reads",
    CallFlag.BATCH: "recurring together in the same tumours",
    CallFlag.REPEAT_INDEL: "identical in-frame indels, as misaligned repeats give",
    CallFlag.NOISY_SITE: "recurring as the cohort's silent sites do",
}
EXAMPLES = 3


def site_findings(sites: pd.DataFrame, constants: SiteConstants) -> list[Finding]:
    """A sentence for each flag; serious where its sites could have made genes significant."""
    findings = []
    for word, reason in zip(
        CallFlag.words(np.array(list(_REASONS), np.uint8)), _REASONS.values(), strict=True
    ):
        if not len(own := sites[sites["flag"] == word]):
            continue
        altering = own[~own["kind"].isin(["silent", "noncoding"])]
        text = f"Discounted {counted(len(own), 'site')} as {word} ({reason})."
        if len(altering):
            genes = ", ".join(altering["gene"].unique()[:EXAMPLES])
            text += f" A protein would be altered by {len(altering):,}, led by {genes}."
        frequent = int((altering["patients"] >= constants.many_patients).sum())
        findings.append(Finding(text, frequent >= constants.serious_sites))
    return findings


def batch_finding(
    calls: Alterations, shared: Flags, tumors: Names, sites: int, constants: SiteConstants
) -> Finding:
    """How large a batch is, and its centre if the cohort has several and the batch has one."""
    text = f"A batch of {counted(len(tumors), 'tumour')} shares {sites:,} suspect sites"
    details = calls.details
    center = int(np.bincount(details.center[shared]).argmax())
    own = details.center == center
    if details.words[center] and own[shared].mean() >= constants.center_share > own.mean():
        text += f", called at {details.words[center]}"
    return Finding(f"{text}.", False)
