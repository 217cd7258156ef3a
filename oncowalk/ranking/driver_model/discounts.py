"""What quality control took away from each gene."""

import numpy as np

from oncowalk.model import Alterations, Names, positions
from oncowalk.model.variants import CallFlag


def discounts(calls: Alterations, genes: Names) -> Names:
    """For each of ``genes``, its flagged altering calls, such as "12 calls germline-like"."""
    text = np.full(len(genes), "", dtype=object)
    flagged = calls.of_calls(calls.discounted & calls.altering)
    if flagged.flags is None or not len(flagged):
        return text
    gene = positions(calls.genes, genes)[flagged.gene]
    keys, counts = np.unique(gene.astype(np.int64) << 8 | flagged.flags, return_counts=True)
    words = CallFlag.words(keys.astype(np.uint8))
    for row in np.argsort(-counts, kind="stable"):
        at, count = keys[row] >> 8, counts[row]
        text[at] += f"{'; ' * bool(text[at])}{count} call{'s' * int(count > 1)} {words[row]}"
    return text
