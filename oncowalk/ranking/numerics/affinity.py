"""Affinity propagation (Frey & Dueck 2007, Science 315:972) on Pearson correlation.

This is the dense algorithm, step for step, without its three gene × gene matrices. Gene i's
responsibility to k can only turn positive if s(i, k) is at least the best offer, a + s, that i has.
Until that happens, the pair's two messages follow from one number for each gene::

    r(i, k) = weight · s(i, k) − offset(i)      the damped mean of s(i, k) minus i's best offer
    a(i, k) = shared(k)                         what k offers to a gene that does not support it

So each gene keeps a list of its closest partners, and tracks messages only for the head of that
list that has ever come into play. Availabilities are never positive, so the search for a gene's
two best offers ends at the first partner whose similarity cannot beat them; a list that runs out
before then is made longer. Nothing is approximated.
"""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import partial
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oncowalk import system
from oncowalk.errors import ConvergenceError, ResourceError
from oncowalk.model import Flags, Floats, Index
from oncowalk.model.arrays import first_of_each
from oncowalk.ranking.numerics.similarity import (
    BLOCK_CELLS,
    Singles,
    closest,
    median_correlation,
    row_blocks,
    unit_profiles,
)

# Fixed, so that sums are taken in the same order on every machine.
STRIPES = 4
BYTES_A_PARTNER = 24
ROUNDS = 4
# Identical profiles would pass identical messages for ever; this much difference decides.
JITTER = 1e-7


@dataclass(frozen=True)
class Schedule:
    """How affinity propagation passes its messages; the defaults are those of R's apcluster."""

    damping: float = 0.9
    stable_steps: int = 100
    max_steps: int = 1000

    @property
    def settings(self) -> str:
        return ",".join(f"{name}={value!r}" for name, value in asdict(self).items())

    def dampings(self) -> Iterator[float]:
        """Each step's damping.

        Among thousands of genes, a few may swap the role of exemplar for ever. The usual cure is
        more damping, so each further round of ``max_steps`` halves the share that is new.
        """
        for round_ in range(ROUNDS):
            yield from repeat(1 - (1 - self.damping) / 2**round_, self.max_steps)


def memory_needed(genes: int, samples: int) -> int:
    """Bytes to set aside for a data set, with room for lists to grow as real ones do."""
    partners = genes * min(8 * _first_length(genes), 2 * genes)
    return (
        partners * BYTES_A_PARTNER + genes * samples * 24 + system.cores(STRIPES) * BLOCK_CELLS * 16
    )


def exemplars(
    values: NDArray[np.floating],
    schedule: Schedule,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Index:
    """Cluster the rows of a matrix by affinity propagation on their Pearson correlation.

    Parameters
    ----------
    values
        Genes × samples: two or more rows, complete, none constant.
    schedule
        The damping, and when to stop.
    progress
        Told the steps taken, and their total once that is known.

    Returns
    -------
    Index
        For each row, the row of its cluster's exemplar.

    Notes
    -----
    With s the correlation, and s(k, k) its median over all pairs, these are damped and repeated::

        r(i, k) = s(i, k) − max over j ≠ k of (a(i, j) + s(i, j))
        a(i, k) = min(0, r(k, k) + Σ over j ∉ {i, k} of max(0, r(j, k)))
        a(k, k) = Σ over j ≠ k of max(0, r(j, k))

    Row k is an exemplar if a(k, k) + r(k, k) > 0. A last pass moves each exemplar to its
    cluster's most central member.

    References
    ----------
    Frey & Dueck 2007, Science 315:972.

    Examples
    --------
    >>> rising = np.array([[1, 2, 3, 5], [1, 2, 3, 4], [0, 2, 3, 4]])
    >>> exemplars(np.vstack([rising, -rising]).astype(float), Schedule()).tolist()
    [1, 1, 1, 4, 4, 4]
    """
    profiles = unit_profiles(values)
    progress(0, 0)
    with _threads() as pool:
        messages = _Messages(profiles.astype(np.float32), pool)
        chosen, held = np.full(len(values), False), 0
        for step, damping in enumerate(schedule.dampings(), 1):
            previous, chosen = chosen, messages.step(damping)
            held = held + 1 if np.array_equal(previous, chosen) else 1
            settled = held >= schedule.stable_steps and chosen.any()
            progress(step, step if settled else 0)
            if settled:
                return _refined(profiles, np.flatnonzero(chosen))
    raise ConvergenceError(
        f"Affinity propagation was still changing its exemplars after {step:,} steps, even with "
        f"the damping raised to {damping:g}. Allow more with --set max_steps=N."
    )


@contextmanager
def _threads() -> Iterator[Executor]:
    """Workers that BLAS's own threads do not compete with, and that Ctrl-C does not wait for."""
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, "blas"), system.thread_pool(system.cores(STRIPES)) as pool:
        yield pool


def _first_length(genes: int) -> int:
    return min(2 * math.isqrt(genes), genes - 1)


class _Messages:
    """Gene i's partners are ``length[i]`` entries from ``start[i]`` on, closest first.

    The first ``tracked[i]`` of them have ``messages``: a responsibility and an availability.
    """

    def __init__(self, profiles: Singles, pool: Executor) -> None:
        size = len(profiles)
        self.profiles, self.pool, self.weight = profiles, pool, 0.0
        jitter = JITTER * np.random.default_rng(0).random(size)
        self.preference = median_correlation(profiles, pool) - jitter
        self.own_responsibility, self.own_availability = np.zeros((2, size))
        self.offset, self.total, self.shared = np.zeros((3, size))
        self.start, self.length, self.tracked = np.zeros((3, size), np.int64)
        self.partner, self.similarity = np.empty(0, np.int32), np.empty(0, np.float32)
        self.messages, self.used = np.empty((0, 2)), 0
        self.rows = np.arange(size, dtype=np.int32)
        self._lengthen(self.rows)

    def step(self, damping: float) -> Flags:
        """Update responsibilities, then availabilities; returns which genes are exemplars."""
        fresh = 1 - damping
        self.shared += fresh * (np.minimum(self.total, 0) - self.shared)
        waiting, support = self.rows, np.zeros((STRIPES, len(self.rows)))
        while True:
            stripes = np.array_split(waiting, STRIPES)
            waiting = np.concatenate(
                list(self.pool.map(partial(self._pass, damping), stripes, support))
            )
            if not len(waiting):
                break
            self._lengthen(waiting)
        received = support.sum(axis=0)
        self.weight += fresh * (1 - self.weight)
        self.total = self.own_responsibility + received
        self.own_availability += fresh * (received - self.own_availability)
        return self.own_availability + self.own_responsibility > 0

    def _pass(self, damping: float, rows: Index, support: Floats) -> Index:
        from oncowalk.ranking.kernels.affinity import pass_messages

        own = self.preference, self.own_responsibility, self.own_availability
        return pass_messages(
            rows,
            (self.start.view(np.uint64), self.length.view(np.uint64), self.tracked.view(np.uint64)),
            (self.partner.view(np.uint32), self.similarity, self.messages),
            (*own, self.offset, self.total, self.shared),
            damping,
            self.weight,
            support,
        )

    def _lengthen(self, rows: Index) -> None:
        """Give these genes longer lists, after all the others."""
        size, before = len(self.rows), self.length[rows]
        for held in np.unique(before).tolist():
            group = rows[before == held]
            wanted = min(max(3 * held, _first_length(size)), size - 1)
            old = self.start[group, None] + np.arange(held)
            self.start[group] = self._reserve(len(group) * wanted) + wanted * np.arange(len(group))
            self.length[group] = wanted
            moved = self.start[group, None] + np.arange(held)
            for column in (self.partner, self.similarity, self.messages):
                column[moved] = column[old]
            list(self.pool.map(partial(self._fill, held), row_blocks(group, size)))

    def _fill(self, held: int, rows: Index) -> None:
        cells = self.start[rows, None] + np.arange(self.length[rows[0]])
        known, added = cells[:, :held], cells[:, held:]
        found = closest(self.profiles, rows, added.shape[1], self.partner[known])
        self.partner[added], self.similarity[added] = found

    def _reserve(self, entries: int) -> int:
        """The position of this many unused entries."""
        first, self.used = self.used, self.used + entries
        if self.used > len(self.partner):
            capacity = self.used + self.used // 4
            if capacity * BYTES_A_PARTNER > system.free_memory():
                raise ResourceError(
                    f"Clustering {len(self.rows):,} genes ran out of memory, as so many of them "
                    "have nearly the same profile. Free some memory, or load fewer genes."
                )
            self.partner = _enlarged(self.partner[:first], capacity)
            self.similarity = _enlarged(self.similarity[:first], capacity)
            self.messages = _enlarged(self.messages[:first], capacity)
        return first


def _enlarged(column: NDArray[Any], length: int) -> NDArray[Any]:
    larger = np.empty((length, *column.shape[1:]), column.dtype)
    larger[: len(column)] = column
    return larger


def _refined(profiles: Floats, chosen: NDArray[np.intp]) -> Index:
    """Move each exemplar to its cluster's most central member (the first of equals); reassign."""
    cluster = _assigned(profiles, chosen)
    sums = np.zeros((len(chosen), profiles.shape[1]))
    np.add.at(sums, cluster, profiles)
    centrality = np.einsum("ij,ij->i", profiles, sums[cluster]).round(9)
    central = first_of_each(cluster, -centrality)
    return central[_assigned(profiles, central)].astype(np.int32)


def _assigned(profiles: Floats, chosen: NDArray[np.intp]) -> NDArray[np.intp]:
    blocks = row_blocks(np.arange(len(profiles), dtype=np.int32), len(profiles))
    targets = profiles[chosen].T
    cluster = np.concatenate([(profiles[rows] @ targets).argmax(axis=1) for rows in blocks])
    cluster[chosen] = np.arange(len(chosen))
    return cluster
