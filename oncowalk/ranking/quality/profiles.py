"""What each tumour's calls look like: their classes, their substitutions and their reads."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import bdtrc

from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Alterations, Flags, Floats, Index, names, positions
from oncowalk.model.alterations import CODING, INDELS
from oncowalk.ranking.quality.thresholds import Thresholds

SUBSTITUTIONS = ("C>A", "C>G", "C>T", "T>A", "T>C", "T>G")
"""Named by the pyrimidine of the base pair, so that G>T is C>A."""
_BASES = "ACGT"


def substitutions(calls: Alterations) -> Index:
    """Each call's position in ``SUBSTITUTIONS``; -1 for any other change, or without alleles.

    Examples
    --------
    >>> substitutions(Alterations.from_pairs([("TP53", "s1")])).tolist()
    [-1]
    """
    classes = np.full((len(_BASES) + 1,) * 2, -1, dtype=np.int32)
    for number, change in enumerate(SUBSTITUTIONS):
        ref, alt = map(_BASES.index, change.split(">"))
        classes[ref, alt] = classes[3 - ref, 3 - alt] = number
    details = calls.details
    base = positions(details.words, names(_BASES))
    return classes[base[details.ref], base[details.alt]]


def too_silent(silent: ArrayLike, coding: ArrayLike, limits: Thresholds) -> Flags:
    """Whether more of some coding calls are silent than somatic variants would be.

    Examples
    --------
    >>> from oncowalk.ranking.quality import THRESHOLDS
    >>> too_silent([2, 200], [4, 400], THRESHOLDS).tolist()
    [False, True]
    """
    chance = bdtrc(np.subtract(silent, 1), np.asarray(coding), limits.somatic_silent_share)
    return np.less(chance, limits.silent_p_value)


def profiles(calls: Alterations) -> pd.DataFrame:
    """A row for each of ``calls.samples``, over all its calls, discounted or not.

    Examples
    --------
    >>> calls = Alterations.from_pairs([("TTN", "s1")], Kind.SILENT)
    >>> profiles(calls)[["calls", "silent_share"]].values.tolist()
    [[1.0, 1.0]]
    """
    size, details = len(calls.samples), calls.details

    def count(which: Flags) -> Floats:
        return np.bincount(calls.sample[which], minlength=size).astype(float)

    def share(which: Flags, among: Flags) -> Floats:
        return (count(which) / np.where(count(among) > 0, count(among), np.nan)).round(3)

    def median(values: Floats) -> Floats:
        medians = pd.Series(values).groupby(calls.sample).median()
        return medians.reindex(range(size)).to_numpy().round(3)

    coding, change = CODING.mask(calls.kind), substitutions(calls)
    return pd.DataFrame(
        {
            "calls": np.bincount(calls.sample, minlength=size),
            "discounted": count(calls.discounted).astype(int),
            "silent_share": share(calls.kind == Kind.SILENT, coding),
            "indel_share": share(INDELS.mask(calls.kind), coding),
            **{name: share(change == at, change >= 0) for at, name in enumerate(SUBSTITUTIONS)},
            "median_vaf": median(details.vaf.astype(float)),
            "median_depth": median(np.where(details.depth > 0, details.depth, np.nan)),
        }
    )
