"""What quality control took away from each gene."""

import numpy as np

from oncowalk.model import Alterations, Floats, Names, positions
from oncowalk.model.variants import CallFlag

DEEP_READING = "deep-reading"


def discounts(calls: Alterations, genes: Names, deep_calls: Floats) -> Names:
    """For each of ``genes``, the altering calls that it lost, such as "12 calls germline-like"."""
    flagged = calls.of_calls(calls.discounted & calls.altering)
    flags = np.zeros(0, dtype=np.uint8) if flagged.flags is None else flagged.flags
    gene = positions(calls.genes, genes)[flagged.gene]
    keys, counts = np.unique(gene.astype(np.int64) << 8 | flags, return_counts=True)
    lost = list(zip(counts.tolist(), keys >> 8, CallFlag.words(keys.astype(np.uint8)), strict=True))
    lost += [(round(deep_calls[at]), at, DEEP_READING) for at in np.flatnonzero(deep_calls >= 1)]
    text = np.full(len(genes), "", dtype=object)
    for count, at, word in sorted(lost, key=lambda row: -row[0]):
        text[at] += f"{'; ' * bool(text[at])}{count} call{'s' * (count > 1)} {word}"
    return text
