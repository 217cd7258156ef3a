"""The least informative probabilities for a 0/1 matrix with given row and column sums."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from oncowalk.model import Flags, Floats

_TOLERANCE = 1e-7
_MOST_STEPS = 500


def maximum_entropy(
    row_sums: Floats,
    column_sums: Floats,
    rows_in: Flags,
    columns_in: Flags,
    wanted: NDArray[np.intp],
) -> Floats:
    """Each cell's probability of a 1, such that both margins hold in expectation.

    Parameters
    ----------
    row_sums, column_sums
        The margins, over the cells that were observed.
    rows_in, columns_in
        Blocks × rows and blocks × columns. A cell was observed if a block has both its row and
        its column; any other gets the probability 0.
    wanted
        The rows to return.

    Notes
    -----
    Entropy is greatest at ``p(i, j) = 1 / (1 + exp(−μ(i) − λ(j)))``. Rows of one sum and the same
    blocks share their μ, and such columns their λ, so only the distinct ones are solved for.

    Examples
    --------
    >>> every = np.ones((1, 3), dtype=bool)
    >>> sums = np.array([2.0, 1, 1])
    >>> maximum_entropy(sums, sums, every, every, np.array([0])).round(2).tolist()
    [[0.86, 0.57, 0.57]]
    """
    rows, row, row_count = distinct_columns(np.vstack([row_sums, rows_in]))
    columns, column, column_count = distinct_columns(np.vstack([column_sums, columns_in]))
    observed = rows[1:].T @ columns[1:] > 0
    mu, lam = np.zeros((rows.shape[1], 1)), np.zeros((1, columns.shape[1]))
    for _ in range(_MOST_STEPS):
        step, row_error = _newton(expit(mu + lam) * observed, column_count, rows[0])
        mu += step[:, None]
        step, column_error = _newton((expit(mu + lam) * observed).T, row_count, columns[0])
        lam += step
        if max(row_error, column_error) < _TOLERANCE:
            break
    return (expit(mu + lam) * observed)[np.ix_(row[wanted], column)]


def with_row_sums(p: Floats, sums: Floats) -> Floats:
    """Multiply each row's odds by the factor that gives it this sum.

    Examples
    --------
    >>> with_row_sums(np.array([[0.2, 0.2, 0.0]]), np.array([1.0])).round(3).tolist()
    [[0.5, 0.5, 0.0]]
    """
    log_odds, ones = logit(p), np.ones(p.shape[1], dtype=np.intp)
    for _ in range(_MOST_STEPS):
        step, error = _newton(expit(log_odds), ones, sums)
        if error < _TOLERANCE:
            break
        log_odds += step[:, None]
    return expit(log_odds)


def distinct_columns(table: Floats) -> tuple[Floats, NDArray[np.intp], NDArray[np.intp]]:
    """The distinct columns, each column's position among them, and how often each occurs."""
    distinct, position, count = np.unique(table, axis=1, return_inverse=True, return_counts=True)
    return distinct, position.ravel(), count


def _newton(p: Floats, count: NDArray[np.intp], sums: Floats) -> tuple[Floats, float]:
    """A bounded step for each row's log odds, and the largest relative error in a sum."""
    shortfall = sums - p @ count
    step = shortfall / np.maximum((p * (1 - p)) @ count, 1e-12)
    return step.clip(-1, 1), float(np.max(np.abs(shortfall) / (1 + sums), initial=0))
