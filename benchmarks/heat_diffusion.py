"""Plain heat diffusion, the peer of ``analyze modules``: HotNet2's search, written from its paper.

Each gene keeps 0.4 of the heat that reaches it and passes on the rest. Modules are the strongly
connected components of the pairs that exchange more than δ. The best of four δ is judged against
the same choice in permutations.
"""

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack
from scipy.sparse.csgraph import connected_components
from scipy.stats import rankdata

RESTART = 0.4
PAIRS = (25, 50, 100, 200)
"""Each δ lets so many ordered pairs through in a permutation."""


def influence(edges):
    """The share of each column's heat that ends at each other gene, where it is not negligible."""
    step = ((1 - RESTART) * edges @ diags_array(1 / np.maximum(edges.sum(axis=0), 1))).astype("f4")
    blocks = []
    for first in range(0, edges.shape[0], 500):
        total = term = step[:, first : first + 500].toarray()
        for _ in range(4):
            term = step @ term
            total = total + term
        blocks.append(csr_array(RESTART * total * (total > 1e-3)))
    found = hstack(blocks, format="csr")
    return found - diags_array(found.diagonal())


def largest_module(influence, heat, stratum, random, permutations=99):
    """The genes of the largest component at the best δ, and its p-value."""
    hot, order = np.flatnonzero(heat > 0), np.argsort(stratum, kind="stable")

    def exchanged(places):
        return (influence[places][:, places] @ diags_array(heat[hot])).tocoo()

    def permuted():
        moved = np.empty_like(order)
        moved[order] = np.lexsort((random.random(len(order)), stratum))
        return moved[hot]

    def largest(pairs, delta):
        kept = pairs.data > delta
        graph = csr_array((pairs.data[kept], (pairs.row[kept], pairs.col[kept])), pairs.shape)
        label = connected_components(graph, connection="strong")[1]
        return hot[label == np.bincount(label).argmax()]

    draws = [exchanged(hot), *(exchanged(permuted()) for _ in range(permutations))]
    pooled = np.sort(np.concatenate([it.data for it in draws[1:]]))[::-1]
    deltas = pooled[np.minimum(np.array(PAIRS) * permutations, len(pooled) - 1)]
    found = [[largest(pairs, delta) for delta in deltas] for pairs in draws]
    hottest = np.array([[len(it) + heat[it].sum() / 1e3 for it in row] for row in found])
    ranks = rankdata(-hottest, method="max", axis=0)
    best = ranks.min(axis=1)
    return found[0][ranks[0].argmin()], np.mean(best <= best[0])
