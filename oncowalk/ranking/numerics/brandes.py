"""Lay a graph out for the betweenness kernel, and share its sources among threads."""

import threading
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from oncowalk.model import Floats, Progress
from oncowalk.ranking.kernels.betweenness import ALL_LANES, LANES, Nodes, add_dependencies
from oncowalk.system import in_parallel

_CACHE_LINE = 64
_EDGES_PER_TASK = 1 << 20
"""About a hundredth of a second, which keeps Ctrl-C and the progress bar prompt."""


def directed_betweenness(matrix: csr_array, progress: Progress) -> Floats:
    """Betweenness over ordered pairs, for a 0/1 matrix without self-loops."""
    leaves = _Leaves.of(matrix)
    degree = matrix.sum(axis=0) + matrix.sum(axis=1)
    hubs_first = np.argsort(-degree, kind="stable")
    core = hubs_first[~leaves.folded[hubs_first]]
    graph = _Graph.of(matrix[core][:, core], leaves.senders[core], leaves.receivers[core])
    sources = graph.sources_by_likeness()
    batches = max(_EDGES_PER_TASK // (len(graph.targets) + 8 * len(core) + 1), 1)
    tasks = [sources[at : at + batches * LANES] for at in range(0, len(sources), batches * LANES)]

    # The tasks and the order of their sum are fixed, so the threads cannot change a digit.
    total = np.zeros(len(core))
    for done, part in enumerate(in_parallel(_Search(graph).dependencies, tasks), start=1):
        total += part
        progress("Betweenness", done, len(tasks))
    centrality = leaves.pairs.copy()
    centrality[core] += total
    return centrality


@dataclass(frozen=True)
class _Leaves:
    """Nodes with a single neighbour, folded into it: all their paths run through that stem."""

    folded: NDArray[np.bool_]
    senders: Floats
    """For each node, itself and the leaves with an edge to it."""
    receivers: Floats
    """For each node, itself and the leaves that it has an edge to."""
    pairs: Floats
    """For each node, the paths from one of its leaves to another."""

    @classmethod
    def of(cls, matrix: csr_array) -> "_Leaves":
        either_way = matrix + matrix.T
        single = np.diff(either_way.indptr) == 1
        folded = single & (either_way @ single == 0)
        sending, receiving = matrix.T @ folded, matrix @ folded
        both = (either_way == 2).astype(float) @ folded
        return cls(folded, 1 + sending, 1 + receiving, sending * receiving - both)


@dataclass(frozen=True)
class _Graph:
    """Edges in order of origin, with the best-connected nodes numbered first."""

    starts: Nodes
    targets: Nodes
    senders: Floats
    receivers: Floats

    @classmethod
    def of(cls, matrix: csr_array, senders: Floats, receivers: Floats) -> "_Graph":
        matrix.sort_indices()
        starts, targets = matrix.indptr.astype(np.uint32), matrix.indices.astype(np.uint32)
        return cls(starts, targets, senders, receivers)

    def sources_by_likeness(self) -> Nodes:
        """The nodes with an edge out. Those next to the same hubs take the same steps together."""
        sources = np.flatnonzero(np.diff(self.starts))
        first, last = self.starts[sources], self.starts[sources + 1] - 1
        hubs = [self.targets[np.minimum(first + nth, last)] for nth in (2, 1, 0)]
        return sources[np.lexsort(hubs)].astype(np.uint32)


class _Search(threading.local):
    """The kernel with working memory for each thread."""

    def __init__(self, graph: _Graph) -> None:
        self._graph = graph
        self._reserve(2 * len(graph.targets) + LANES * len(graph.senders))

    def _reserve(self, room: int) -> None:
        size = len(self._graph.senders)
        unseen = np.full(size, ALL_LANES, dtype=np.uint32)
        arriving, leaving, frontier, reached = np.zeros((4, size + 1), dtype=np.uint32)
        search = (unseen, arriving, leaving, frontier, reached)
        step_from, step_to, step_lanes = np.empty((3, room), dtype=np.uint32)
        self._room = room
        self._memory = ((step_from, step_to, step_lanes), search, _rows(size), _rows(size))

    def dependencies(self, sources: Nodes) -> Floats:
        graph = self._graph
        layout = (graph.starts, graph.targets, graph.receivers)
        total, senders = np.zeros(len(graph.senders)), np.ones(LANES)
        for first in range(0, len(sources), LANES):
            batch = sources[first : first + LANES]
            senders[: len(batch)] = graph.senders[batch]
            while not add_dependencies(batch, senders, layout, *self._memory, total):
                self._reserve(2 * self._room)
        return total


def _rows(count: int) -> Floats:
    """Zeroed rows of lanes that start on a cache line."""
    padded = np.zeros(count * LANES + _CACHE_LINE)
    return padded[-padded.ctypes.data % _CACHE_LINE // padded.itemsize :]
