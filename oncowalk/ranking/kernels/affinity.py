"""The inner loop of affinity propagation; ``numerics.affinity`` explains the representation."""

import numpy as np
from numpy.typing import NDArray

from oncowalk.model import Floats, Index
from oncowalk.ranking.kernels.compilation import kernel

# Unsigned, which spares numba the check for negative indices.
Counts = NDArray[np.uint64]
ONE = np.uint64(1)


@kernel()
def pass_messages(
    rows: Index,
    lists: tuple[Counts, Counts, Counts],
    entries: tuple[NDArray[np.uint32], NDArray[np.float32], Floats],
    genes: tuple[Floats, Floats, Floats, Floats, Floats, Floats],
    damping: float,
    weight: float,
    support: Floats,
) -> Index:
    """Take one step for ``rows``, adding their positive responsibilities to ``support``.

    The availabilities of the previous step are completed on the way. Returns the rows, left
    untouched, whose partners ran out before their two best offers were certain.
    """
    start, length, tracked = lists
    partner, similarity, messages = entries
    preference, own_responsibility, own_availability, offset, total, shared = genes
    fresh = 1.0 - damping
    short = np.empty_like(rows)
    shorts = 0
    for row in rows:
        first, end = start[row], start[row] + length[row]
        held = first + tracked[row]
        best, second, winner = own_availability[row] + preference[row], -np.inf, end
        certain = length[row] == len(total) - 1
        for at in range(first, end):
            if similarity[at] <= second:
                certain = True
                break
            if at < held:
                spare = min(0.0, total[partner[at]] - max(0.0, messages[at, 0]))
                offer = similarity[at] + (damping * messages[at, 1] + fresh * spare)
            else:
                offer = similarity[at] + shared[partner[at]]
            winner = at if offer > best else winner
            second = max(second, min(best, offer))
            best = max(best, offer)
        if not certain:
            short[shorts] = row
            shorts += 1
            continue

        while tracked[row] < length[row] and similarity[first + tracked[row]] >= best:
            tracked[row] += ONE
        for at in range(first, first + tracked[row]):
            if at < held:
                before = messages[at, 0]
                spare = min(0.0, total[partner[at]] - max(0.0, before))
                messages[at, 1] = damping * messages[at, 1] + fresh * spare
            else:
                before = weight * similarity[at] - offset[row]
                messages[at, 1] = shared[partner[at]]
            rival = second if at == winner else best
            after = damping * before + fresh * (similarity[at] - rival)
            messages[at, 0] = after
            support[partner[at]] += max(0.0, after)
        own_responsibility[row] *= damping
        own_responsibility[row] += fresh * (preference[row] - (second if winner == end else best))
        offset[row] = damping * offset[row] + fresh * best
    return short[:shorts]
