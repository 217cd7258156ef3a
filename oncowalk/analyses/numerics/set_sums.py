"""Whether a set's genes score more in sum than matched genes would, without sampling."""

import numpy as np
from numpy.typing import NDArray
from scipy.fft import irfft, next_fast_len, rfft
from scipy.sparse import csr_array

from oncowalk.model import Floats

SMALLEST_P = 1e-12
"""Rounding in the Fourier transform hides anything smaller."""
_SETS_AT_ONCE = 500


def sum_tails(
    sets: csr_array,
    score: NDArray[np.intp],
    stratum: NDArray[np.intp],
    shifts: Floats,
    strays: Floats | None = None,
) -> Floats:
    """``P(T + shift ≥ the set's sum)``, where T replaces each member by a gene of its stratum.

    Parameters
    ----------
    sets
        Sets × genes, 1 for a member.
    score
        Each gene's score, a small whole number from 0.
    stratum
        Each gene's stratum, numbered from 0.
    shifts
        Sets × any number of shifts; the result has the same shape.
    strays
        For each score from 0, the chance that a draw has it instead of a gene's own.

    Notes
    -----
    Genes are drawn with replacement, so T's characteristic function is the product of its
    members' strata's, and one inverse transform gives its whole distribution.

    Examples
    --------
    >>> both_best = csr_array([[1.0, 1.0, 0.0, 0.0]])
    >>> sum_tails(both_best, np.array([1, 1, 0, 0]), np.zeros(4, int), np.array([[0, 1]])).round(2)
    array([[0.25, 0.75]])
    """
    tails = np.ones(shifts.shape)
    if not len(score):
        return tails
    strays = np.zeros(1) if strays is None else strays
    values = np.arange(max(score.max() + 1, len(strays)))
    shares = np.zeros((stratum.max() + 1, len(values)))
    np.add.at(shares, (stratum, score), 1)
    shares *= (1 - strays.sum()) / np.maximum(shares.sum(axis=1, keepdims=True), 1)
    shares[:, : len(strays)] += strays
    drawn = (sets @ csr_array((np.ones(len(score)), (np.arange(len(score)), stratum)))).toarray()
    observed, mean = sets @ score, drawn @ (shares @ values)
    deviation = np.sqrt(drawn @ np.maximum(shares @ values**2 - (shares @ values) ** 2, 0))
    reach = np.maximum(observed, mean + 10 * deviation) + 8 * len(values)
    order = np.argsort(reach)
    for first in range(0, len(order), _SETS_AT_ONCE):
        rows = order[first : first + _SETS_AT_ONCE]
        length = next_fast_len(int(reach[rows].max()), real=True)
        logs = np.log(rfft(shares, length) + 1e-300)
        mass = irfft(np.exp(drawn[rows] @ logs), length)
        from_here = np.cumsum(mass[:, ::-1], axis=1)[:, ::-1]
        needed = np.clip(np.rint(observed[rows, None] - shifts[rows]), 0, length - 1)
        tails[rows] = np.take_along_axis(from_here, needed.astype(np.intp), axis=1)
    return np.clip(tails, SMALLEST_P, 1)
