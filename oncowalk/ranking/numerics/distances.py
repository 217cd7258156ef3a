"""Shortest-path distances from many seeds, by breadth-first searches run 64 to a machine word."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from oncowalk.model import Floats, Index

Words = NDArray[np.uint64]


class SeedDistances:
    """Every gene's shortest-path distance from each of many seeds.

    Parameters
    ----------
    matrix
        A symmetric adjacency matrix.
    sources
        The rows of all the seeds that ``mean`` will be asked about, ascending.

    Notes
    -----
    Bit s of ``_reached[w, g]`` says whether source 64w + s reaches gene g, and the same bit of
    ``_digits[d][w, g]`` is binary digit d of their distance.

    Examples
    --------
    >>> path, seeds = csr_array([[0, 1, 0], [1, 0, 1], [0, 1, 0]]), np.array([0, 1])
    >>> SeedDistances(path, seeds).mean(seeds).tolist()
    [0.5, 0.5, 1.5]
    """

    def __init__(self, matrix: csr_array, sources: Index) -> None:
        self._sources = sources
        self._reached = np.zeros((-(-len(sources) // 64), matrix.shape[0]), np.uint64)
        self._digits: list[Words] = []
        slot = np.arange(len(sources))
        self._reached[slot // 64, sources] = _bits(slot)
        linked = np.flatnonzero(np.diff(matrix.indptr))
        starts, neighbors = matrix.indptr[linked].astype(np.intp), matrix.indices.astype(np.intp)
        for word, reached in enumerate(self._reached):
            frontier, distance = reached.copy(), 0
            while frontier.any():
                frontier[linked] = np.bitwise_or.reduceat(frontier.take(neighbors), starts)
                frontier &= ~reached
                reached |= frontier
                distance += 1
                self._record(word, frontier, distance)

    def _record(self, word: int, frontier: Words, distance: int) -> None:
        if distance.bit_length() > len(self._digits):
            self._digits.append(np.zeros_like(self._reached))
        for place, digit in enumerate(self._digits):
            if distance >> place & 1:
                digit[word] |= frontier

    def mean(self, seeds: Index) -> Floats:
        """Each gene's mean distance to those of ``seeds`` that it can reach; infinite if none."""
        slot = np.searchsorted(self._sources, seeds)
        mask = np.zeros(len(self._reached), np.uint64)
        np.bitwise_or.at(mask, slot // 64, _bits(slot))

        def count(words: Words) -> NDArray[np.int64]:
            total = np.zeros(words.shape[1], np.min_scalar_type(len(seeds)))
            for word in np.flatnonzero(mask):
                total += np.bitwise_count(words[word] & mask[word])
            return total.astype(np.int64)

        reached = count(self._reached)
        total = sum(count(digit) << place for place, digit in enumerate(self._digits))
        return np.where(reached > 0, total / np.maximum(reached, 1), np.inf)


def _bits(slot: NDArray[np.intp]) -> Words:
    return np.uint64(1) << (slot % 64).astype(np.uint64)
