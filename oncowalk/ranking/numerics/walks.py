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
    """The limit of ``p ← (1 − restart)·step(p) + restart·restarts``, starting from ``restarts``.

    Parameters
    ----------
    step
        Takes a genes × walks matrix and returns a new one, a step later.
    restarts
        Genes × walks: where each walk restarts.
    restart
        The probability of restarting: one, or one for each gene.
    tolerance
        Each column is taken at the first step that changes it by at most this (Euclidean), so it
        does not depend on the columns beside it.
    max_steps
        The steps after which ``ConvergenceError`` is raised.

    Returns
    -------
    Floats
        Genes × walks.

    Examples
    --------
    >>> swap = np.array([[0.0, 1.0], [1.0, 0.0]])
    >>> restart_walk(swap.dot, np.array([[1.0], [0.0]]), 0.5).round(3).tolist()
    [[0.667], [0.333]]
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
