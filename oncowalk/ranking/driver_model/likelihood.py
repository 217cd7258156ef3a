"""The Poisson–log-normal likelihood of a gene's calls, and how widely genes' rates scatter."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from numpy.typing import NDArray
from scipy.special import wrightomega

from oncowalk.model import Floats

SPREADS = np.geomspace(0.2, 2.0, 13)
"""The standard deviations of the log rate that a cohort may choose from."""
DRIVER_BOOSTS = np.array([[1.0], [4.0], [20.0], [150.0]])
DRIVER_SHARES = np.array([0.995, 0.003, 0.0015, 0.0005])
"""While the spread is fitted, these shares of genes may have their rates boosted."""
_NODES, _WEIGHTS = hermegauss(24)


def sums(group: NDArray[np.integer[Any]], values: Floats, size: int) -> Floats:
    return np.bincount(group, values, size).astype(np.float64, copy=False)


def log_marginal(count: Floats, expected: Floats, spread: Floats | float) -> Floats:
    """``log E[λ^count · exp(−λ · expected)]`` for a log-normal λ of mean 1, by Laplace's method."""
    return _laplace(count, expected, spread)[0]


def precise_log_marginal(count: Floats, expected: Floats, spread: float) -> Floats:
    """The same, corrected by quadrature: small errors add up in a likelihood over all genes."""
    approximate, w = _laplace(count, expected, spread)
    grid = np.r_[0, np.geomspace(1e-4, 1e3, 120)]
    step = np.outer(spread / np.sqrt(1 + grid), _NODES)
    beyond_square = np.expm1(step) - step - step**2 / 2
    errors = np.log(np.exp(-grid[:, None] / spread**2 * beyond_square) @ _WEIGHTS / _WEIGHTS.sum())
    return approximate + np.interp(w, grid, errors)


def _laplace(count: Floats, expected: Floats, spread: Floats | float) -> tuple[Floats, Floats]:
    """The approximation, and the ratio of the data's curvature to the prior's at the mode."""
    variance = np.square(spread)
    pull = variance * (count - 0.5)
    w = wrightomega(np.log(expected * variance) + pull)
    height = count * (pull - variance * count / 2) - w * (1 + w / 2) / variance
    return height - np.log1p(w) / 2, w


def log_mixture(logs: Floats, shares: Floats) -> Floats:
    """The log of the mean of ``exp(logs)`` down each column, weighted by ``shares``."""
    best = logs.max(axis=0)
    return best + np.log(shares / shares.sum() @ np.exp(logs - best))


@dataclass(frozen=True)
class Scatter:
    """How genes' rates scatter about a regression."""

    spread: float
    seen: float
    """The share of such genes that the regression saw; its means are too high by this factor."""
    log_likelihood: float

    @classmethod
    def fitted(cls, counts: Floats, expected: Floats, *, complete: bool) -> "Scatter":
        """The likeliest spread. Unless ``complete``, genes without a call are missing."""
        total, gain = counts.sum(axis=0), counts[1:].sum(axis=0) * np.log(DRIVER_BOOSTS)
        exposure = expected[0] + DRIVER_BOOSTS * expected[1:].sum(axis=0)

        @cache
        def fit(place: int) -> Scatter:
            spread = float(SPREADS[place])
            seen = 1.0 if complete else _share_seen(float(exposure[0].mean()), spread)
            marginal = precise_log_marginal(total, seen * exposure, spread)
            each = log_mixture(gain + marginal, DRIVER_SHARES)
            return cls(spread, seen, float((each + (total - 1) * np.log(seen)).sum()))

        low, high = 0, len(SPREADS) - 1
        while low < high:
            middle = (low + high) // 2
            # Where the data cannot tell two spreads apart, the wider is the safer.
            wider = fit(middle + 1).log_likelihood > fit(middle).log_likelihood - 0.5
            low, high = (middle + 1, high) if wider else (low, middle)
        return fit(low)


def _share_seen(mean_if_seen: float, spread: float) -> float:
    """The share of genes with a call, given the mean count among those genes."""
    rates = np.exp(spread * _NODES - spread**2 / 2)
    means = np.geomspace(0.01, max(mean_if_seen, 1), 100)
    seen = -np.expm1(-np.outer(means, rates)) @ _WEIGHTS / _WEIGHTS.sum()
    return float(np.interp(mean_if_seen, means / seen, seen))
