"""The number of successes in independent trials of unequal probability.

Importing this module loads numba.
"""

import numpy as np
from numpy.typing import NDArray

from oncowalk.model import Floats
from oncowalk.ranking.kernels.compilation import kernel

SMALLEST_P = 1e-100
"""Tails are exact down to this."""
_NEGLIGIBLE = 1e-120


@kernel(error_model="numpy")
def poisson_binomial(p: Floats, trials: NDArray[np.intp]) -> tuple[int, Floats]:
    """The fewest successes that are not negligibly rare, and the probabilities from there up.

    Parameters
    ----------
    p, trials
        ``trials[g]`` of the trials succeed with the probability ``p[g]``.

    Notes
    -----
    ``P(k)`` is the coefficient of ``z^k`` in ``∏ (1 − p(g) + p(g)·z)^trials(g)``. The binomials
    are convolved directly: every term is positive, so far tails keep their relative precision,
    which a Fourier transform would lose.

    Examples
    --------
    >>> fewest, mass = poisson_binomial(np.array([0.5, 1.0]), np.array([2, 1]))
    >>> fewest, mass.tolist()
    (1, [0.25, 0.5, 0.25])
    """
    size = trials.sum() + 1
    mass, product, terms = np.empty(size), np.empty(size), np.empty(size)
    mass[0], fewest, start, stop = 1.0, 0, 0, 1
    for group in range(len(p)):
        low, high = _binomial(p[group], trials[group], terms)
        width = stop - start
        so_far = mass[start:stop]
        start, stop = 0, width + high - low
        product[:stop] = 0.0
        for shift in range(high - low + 1):
            term, shifted = terms[low + shift], product[shift : shift + width]
            for k in range(width):
                shifted[k] += term * so_far[k]
        while product[start] < _NEGLIGIBLE:
            start += 1
        while product[stop - 1] < _NEGLIGIBLE:
            stop -= 1
        mass, product, fewest = product, mass, fewest + low + start
    return fewest, mass[start:stop].copy()


@kernel(error_model="numpy")
def _binomial(p: float, n: int, terms: Floats) -> tuple[int, int]:
    """Fill ``terms`` outwards from the mode; return the first and last position filled."""
    low = high = min(int((n + 1) * p), n)
    terms[low] = total = 1.0
    while high < n and terms[high] > _NEGLIGIBLE:
        terms[high + 1] = terms[high] * ((n - high) * p / ((high + 1) * (1 - p)))
        high += 1
        total += terms[high]
    while low > 0 and terms[low] > _NEGLIGIBLE:
        terms[low - 1] = terms[low] * (low * (1 - p) / ((n - low + 1) * p))
        low -= 1
        total += terms[low]
    for k in range(low, high + 1):
        terms[k] /= total
    return low, high
