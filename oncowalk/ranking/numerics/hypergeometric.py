"""The hypergeometric tail, in logs and without the slow import of ``scipy.stats``."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from oncowalk.model import Floats


def log_tail(hits: ArrayLike, population: ArrayLike, marked: ArrayLike, drawn: ArrayLike) -> Floats:
    """The log of the hypergeometric upper tail, ``log P(X ≥ hits)``.

    The arguments are vectors of one length or single numbers, and at least one is a vector.

    Parameters
    ----------
    hits
        k, the marked items among those drawn.
    population
        N, all the items.
    marked
        K, the marked items in the population.
    drawn
        n, the items drawn without replacement.

    Notes
    -----
    ``P(X ≥ k) = Σ over i ≥ k of C(K, i)·C(N − K, n − i) / C(N, n)``

    Examples
    --------
    >>> np.exp(log_tail([0, 1, 2], 4, 2, 2)).round(3).tolist()
    [1.0, 0.833, 0.167]
    """
    table = np.array(np.broadcast_arrays(hits, population, marked, drawn), dtype=np.int64)
    result = np.zeros(table.shape[1])
    uncertain = np.flatnonzero(table[0] > np.maximum(table[2] + table[3] - table[1], 0))
    if len(uncertain):
        cases = table[:, uncertain] - table.min(axis=1, keepdims=True)
        key = np.ravel_multi_index(tuple(cases), tuple(cases.max(axis=1) + 1))
        distinct, case = np.unique(key, return_inverse=True)
        example = np.empty_like(distinct)
        example[case] = uncertain
        result[uncertain] = _summed(*table[:, example])[case]
    return result


def _summed(
    hits: NDArray[np.int64],
    population: NDArray[np.int64],
    marked: NDArray[np.int64],
    drawn: NDArray[np.int64],
) -> Floats:
    factorial = _log_factorials(int(population.max()).bit_length())
    mean = marked * drawn / population
    # Past the mean, terms fall at least as fast as Poisson's: those left out are below rounding.
    enough = (np.maximum(hits, mean) + 8 * np.sqrt(mean) + 16).astype(np.int64)
    count = np.minimum(np.minimum(marked, drawn), enough) - hits + 1
    first = np.cumsum(count) - count
    taken = np.arange(count.sum()) + np.repeat(hits - first, count)
    terms = -factorial[taken]
    terms -= factorial[np.repeat(marked, count) - taken]
    terms -= factorial[np.repeat(drawn, count) - taken]
    terms -= factorial[np.repeat(population - marked - drawn, count) + taken]
    peak = np.maximum.reduceat(terms, first)
    total = np.add.reduceat(np.exp(terms - np.repeat(peak, count)), first)
    margins = factorial[[marked, population - marked, drawn, population - drawn]].sum(axis=0)
    return np.minimum(margins - factorial[population] + peak + np.log(total), 0)


@lru_cache
def _log_factorials(bits: int) -> Floats:
    return np.array([math.lgamma(number + 1) for number in range(1 << bits)])
