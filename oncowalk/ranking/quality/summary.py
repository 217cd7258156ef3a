"""Sentences that describe a cohort's tumours; none of them changes a result."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Alterations
from oncowalk.model.alterations import CODING
from oncowalk.ranking.quality.findings import Finding, counted, listed
from oncowalk.ranking.quality.profiles import SUBSTITUTIONS, substitutions, too_silent
from oncowalk.ranking.quality.thresholds import Thresholds


def summary(tumors: pd.DataFrame, calls: Alterations, limits: Thresholds) -> list[Finding]:
    """The cohort's size, burden, spectrum and reads, and the tumours that stand out.

    Parameters
    ----------
    tumors
        ``Quality.tumors``.
    calls
        The variants of those tumours.
    limits
        The constants.

    Examples
    --------
    >>> from oncowalk.ranking.quality import THRESHOLDS, check_cohort
    >>> calls = Alterations.from_pairs([("TP53", "s1"), ("TTN", "s1")])
    >>> summary(check_cohort([calls]).tumors, calls, THRESHOLDS)[0].text
    '1 tumour of 1 patient; median coding calls: 2 in 1 exome.'
    """
    sentences = [*_burden(tumors)]
    if len(calls):
        sentences += [*_silent(tumors, calls, limits), *_spectrum(calls), *_reads(tumors, limits)]
    return [Finding(it, serious=False) if isinstance(it, str) else it for it in sentences]


def _naming(lead: str, tumors: pd.DataFrame, end: str = ".") -> Finding:
    ids = f" ({listed(sorted(tumors['sample']), 3)})"
    return Finding(f"{lead}: {counted(len(tumors), 'tumour')}{ids}{end}", False, ids)


def _burden(tumors: pd.DataFrame) -> Iterator[str | Finding]:
    size = f"{counted(len(tumors), 'tumour')} of {counted(tumors['patient'].nunique(), 'patient')}"
    sequenced = tumors.dropna(subset="burden")
    medians = [
        f"{burden.median():,.0f} in "
        + (f"{len(burden):,} on {panel}" if panel else counted(len(burden), "exome"))
        for panel, burden in sequenced.groupby("panel")["burden"]
    ]
    if not medians:
        yield f"{size}, with no variants to check."
        return
    yield f"{size}; median coding calls: {', '.join(medians)}."
    if len(heavy := sequenced[sequenced["flags"].str.contains("hypermutator")]):
        yield _naming(
            "Hypermutators",
            heavy,
            f", with {heavy['burden'].sum() / sequenced['burden'].sum():.0%} of the coding calls. "
            "They stay in, as the oncowalk method allows for burden.",
        )
    if len(empty := sequenced[sequenced["calls"] == 0]):
        yield _naming("Sequenced with no call, and so in the denominators", empty)


def _silent(
    tumors: pd.DataFrame, calls: Alterations, limits: Thresholds
) -> Iterator[str | Finding]:
    silent, coding = (
        np.bincount(calls.sample[which], minlength=len(tumors))
        for which in (calls.kind == Kind.SILENT, CODING.mask(calls.kind))
    )
    if not silent.any():
        yield "No call is silent, so background rates rest on the other calls alone."
        return
    yield f"{silent.sum() / coding.sum():.0%} of the coding calls are silent."
    ids = calls.samples.id[too_silent(silent, coding, limits)]
    if len(rich := tumors[tumors["sample"].isin(ids)]):
        yield _naming("More silent calls than somatic variants give, as germline ones do", rich)


def _spectrum(calls: Alterations) -> Iterator[str]:
    counts = np.bincount(substitutions(calls) + 1, minlength=len(SUBSTITUTIONS) + 1)[1:]
    if counts.any():
        shares = zip(SUBSTITUTIONS, counts / counts.sum(), strict=True)
        yield f"Substitutions: {', '.join(f'{name} {share:.0%}' for name, share in shares)}."


def _reads(tumors: pd.DataFrame, limits: Thresholds) -> Iterator[str | Finding]:
    if tumors["median_vaf"].isna().all():
        return
    depth = tumors["median_depth"].dropna()
    reads = f", at a depth of {depth.median():,.0f}" if len(depth) else ""
    yield f"The median tumour's allele fraction is {tumors['median_vaf'].median():.2f}{reads}."
    if len(faint := tumors[tumors["median_vaf"] < limits.low_vaf]):
        yield _naming(
            f"Median allele fraction below {limits.low_vaf:g}, as with low purity or damaged DNA",
            faint,
        )
