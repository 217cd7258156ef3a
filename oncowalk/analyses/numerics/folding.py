"""Fold sets that say the same thing, so that each finding counts once."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

from oncowalk.model import Flags, Floats

_SAME_GENES = 0.8
"""Sets with this Jaccard index are near-identical."""
_SAME_EVIDENCE = 0.6
"""A set says nothing new if a better one holds this share of its evidence."""
_VAGUER = 5
"""Unless that one has this many times its genes, and so does not name the mechanism."""
_AT_ONCE = 500


def near_identical(sets: csr_array) -> csr_array:
    """Sets × sets, true for each pair with nearly the same genes.

    Examples
    --------
    >>> near_identical(csr_array([[1.0, 1, 0], [0, 1, 1], [1, 1, 0]])).toarray()[0].tolist()
    [True, False, True]
    """
    order = np.argsort(np.diff(sets.indptr), kind="stable")
    ordered = sets[order]
    size, pairs = np.diff(ordered.indptr), [np.zeros((2, 0), dtype=np.intp)]
    for first in range(0, len(size), _AT_ONCE):
        block = slice(first, first + _AT_ONCE)
        end = np.searchsorted(size, size[block].max() / _SAME_GENES, side="right")
        shared = (ordered[first:end] @ ordered[block].T).tocoo()
        one, other = shared.row + first, shared.col + first
        alike = shared.data >= _SAME_GENES * (size[one] + size[other] - shared.data)
        pairs.append(order[[one[alike], other[alike]]])
    one, other = np.hstack(pairs)
    found = csr_array((np.ones(len(one), dtype=bool), (one, other)), shape=(len(size),) * 2)
    return found + found.T


def folded(
    sets: csr_array, twins: csr_array, evidence: Floats, order: NDArray[np.intp], notable: int
) -> NDArray[np.intp]:
    """For each set, the better one that stands for it, or itself.

    Parameters
    ----------
    sets, twins
        Sets × genes, and their ``near_identical`` pairs.
    evidence
        What each gene contributes to a finding; 0 for most.
    order
        The sets, best first.
    notable
        How many of the best are also folded for resting on the same evidence.

    Examples
    --------
    >>> sets = csr_array([[1.0, 1, 0, 0], [1, 0, 1, 0], [0, 0, 1, 1]])
    >>> folded(sets, near_identical(sets), np.array([5.0, 1, 1, 4]), np.arange(3), 3).tolist()
    [0, 0, 2]
    """
    best = order[:notable]
    weighed = sets[best] @ diags_array(evidence)
    weighed.eliminate_zeros()
    held = (sets[best] @ weighed.T).toarray()
    holds = (held >= _SAME_EVIDENCE * held.diagonal()) & (held > 0)
    size = np.diff(sets.indptr)[best]
    holds &= size[:, None] < _VAGUER * size
    head = np.full(len(order), -1)
    for place, own in enumerate(order):
        if head[own] < 0:
            same = twins.indices[twins.indptr[own] : twins.indptr[own + 1]]
            same = np.append(same, best[holds[place]]) if place < notable else same
            head[same[head[same] < 0]] = head[own] = own
    return head


def handed_over(
    sets: csr_array, evidence: Floats, head: NDArray[np.intp], unfit: Flags, heirs: NDArray[np.intp]
) -> NDArray[np.intp]:
    """``head``, with each ``unfit`` one replaced by the first of ``heirs`` that says the same.

    Examples
    --------
    >>> sets, head = csr_array([[1.0, 1], [0, 1], [1, 0]]), np.zeros(3, int)
    >>> handed_over(sets, np.array([5.0, 1]), head, np.arange(3) == 0, np.array([1, 2])).tolist()
    [2, 2, 2]
    """
    head = head.copy()
    for own in np.intersect1d(np.flatnonzero(unfit), head[heirs]):
        its, weights = heirs[head[heirs] == own], sets[[own]].toarray()[0] * evidence
        if len(alike := its[sets[its] @ weights >= _SAME_EVIDENCE * weights.sum()]):
            head[head == own] = alike[0]
    return head


def folded_q_values(p: Floats, standing: Flags, tests: int) -> Floats:
    """Benjamini and Hochberg's q-values over ``tests``, with only ``standing`` sets as discoveries.

    Counting a finding once for each set that repeats it would make every other easier to reach.

    Examples
    --------
    >>> folded_q_values(np.array([0.01, 0.01, 0.1]), np.array([True, False, True]), 4).tolist()
    [0.04, 0.04, 0.2]
    """
    own = np.sort(p[standing])
    rate = p * tests / np.maximum(np.searchsorted(own, p, side="right"), 1)
    order, q = np.argsort(-p), np.empty(len(p))
    q[order] = np.minimum.accumulate(np.minimum(rate[order], 1))
    return q
