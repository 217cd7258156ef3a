"""Which of a variant's consequences count, where a file gives one for each transcript."""

import numpy as np
from numpy.typing import NDArray

from oncowalk.loader.alterations.repeats import Rows
from oncowalk.loader.alterations.variant_classes import severity
from oncowalk.model import AlterationKind, Flags, Index

MARKS = {
    "pick": ("PICK",),
    "mane": ("MANE_SELECT", "MANE"),
    "canonical": ("CANONICAL",),
}
"""VEP's fields that mark a transcript, from the most to the least decisive."""


def preferred(
    variant: Rows, gene: Index, kind: NDArray[np.int8], marks: list[Flags], length: Index | int = 0
) -> Flags:
    """The best consequences of each variant in each gene; several where they tie.

    Transcripts rank by ``marks`` in order, then by severity and by the protein's ``length``. A
    variant that is coding in one gene is not also a non-coding variant of its neighbours, or
    NRAS Q61 would be a recurrent neutral site of CSDE1. One that is coding in none keeps one gene.
    """
    score = np.zeros(len(variant), dtype=np.int64)
    for marked in marks:
        score = score << 1 | marked
    score = (score << 5 | np.where(kind < 0, 0, severity(kind))) << 32 | length
    pair = variant << 32 | gene
    order = pair.argsort(kind="stable")  # quick, as a variant's rows mostly come together
    group = np.empty_like(order)
    group[order] = np.cumsum(np.diff(pair[order], prepend=-1) > 0)
    kept = _highest(group, score)
    coding = kept & (kind != AlterationKind.NONCODING)
    other = np.flatnonzero(kept & (np.bincount(variant, coding) == 0)[variant])
    other = other[_highest(variant[other], score[other])]
    coding[other[_highest(variant[other], -gene[other].astype(np.int64))]] = True
    return coding


def _highest(group: Rows, score: NDArray[np.int64]) -> Flags:
    top = np.full(group.max(initial=0) + 1, np.iinfo(np.int64).min)
    np.maximum.at(top, group, score)
    return score == top[group]
