"""The random walk with restart, for many restart vectors at once."""

from collections.abc import Callable, Iterator

import numpy as np

from oncowalk.errors import ConvergenceError
from oncowalk.model import Floats

BLOCK_CELLS = 1 << 19


def blocks(count: int, size: int) -> Iterator[slice]:
    """Cut ``count`` vectors of ``size`` entries into runs of a few megabytes each."""
    width = max(BLOCK_CELLS // max(size, 1), 1)
    return (slice(first, min(first + width, count)) for first in range(0, count, width))


def restart_walk(
    step: Callable[[Floats], Floats],
    restarts: Floats,
    restart: float | Floats,
    *,
    tolerance: float = 1e-10,
    max_steps: int = 1000,
) -> Floats:
    """Repeat ``p ← (1 − restart)·step(p) + restart·restarts``, starting from ``restarts``.

    ``restarts`` is genes × walks, ``step`` returns a new matrix of that shape, and ``restart`` is
    one probability or one for each gene. Each column is taken at the first step that changes it
    by at most ``tolerance`` (Euclidean), so it does not depend on the columns beside it.
    """
    chance = np.reshape(restart, (-1, 1))
    current = np.array(restarts, dtype=np.float64, order="C")
    returning, continuing = chance * current, 1 - chance
    settled = np.empty_like(current)
    moving = np.ones(current.shape[1], dtype=bool)
    for _ in range(max_steps):
        following = step(current)
        following *= continuing
        following += returning
        current -= following
        arrived = moving & (np.sqrt(np.einsum("ij,ij->j", current, current)) <= tolerance)
        if arrived.any():
            np.copyto(settled, following, where=arrived)
            moving &= ~arrived
        if not moving.any():
            return settled
        current = following
    raise ConvergenceError(
        f"The walk was still changing by more than {tolerance:g} after {max_steps:,} steps. "
        "Allow more with --set max_steps=N, or make it restart more often."
    )
