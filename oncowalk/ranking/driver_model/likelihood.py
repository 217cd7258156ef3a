"""The Poisson–log-normal likelihood of a gene's calls, and the dispersion of genes' rates."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from numpy.typing import NDArray
from scipy.special import wrightomega

from oncowalk.model import Floats
from oncowalk.ranking.driver_model.hyperparameters import Hyperparameters
from oncowalk.ranking.numerics.mixtures import log_mixture

_NODES, _WEIGHTS = hermegauss(24)
_REACH, _STEPS = 32, 512
_OMEGA = wrightomega(np.arange(-_REACH * _STEPS, _REACH * _STEPS + 2) / _STEPS)
_OMEGA_SLOPE = np.diff(_OMEGA)


def sums(group: NDArray[np.integer[Any]], values: Floats, size: int) -> Floats:
    """The sum of ``values`` in each of ``size`` groups."""
    return np.bincount(group, values, size).astype(np.float64, copy=False)


def log_marginal(count: Floats, expected: Floats, sigma: Floats | float) -> Floats:
    """``log E[λ^count · exp(−λ · expected)]`` for a log-normal λ of mean 1, by Laplace's method."""
    return _laplace(count, expected, sigma)[0]


def precise_log_marginal(count: Floats, expected: Floats, sigma: float) -> Floats:
    """The same, corrected by quadrature: small errors add up in a likelihood over all genes."""
    approximate, w = _laplace(count, expected, sigma)
    grid = np.r_[0, np.geomspace(1e-4, 1e3, 120)]
    step = np.outer(sigma / np.sqrt(1 + grid), _NODES)
    beyond_square = np.expm1(step) - step - step**2 / 2
    errors = np.log(np.exp(-grid[:, None] / sigma**2 * beyond_square) @ _WEIGHTS / _WEIGHTS.sum())
    return approximate + np.interp(w, grid, errors)


def _laplace(count: Floats, expected: Floats, sigma: Floats | float) -> tuple[Floats, Floats]:
    """The approximation, and the ratio of the data's curvature to the prior's at the mode."""
    variance = np.square(sigma)
    pull = variance * (count - 0.5)
    w = _wright_omega(np.log(expected * variance) + pull)
    height = count * (pull - variance * count / 2) - w * (1 + w / 2) / variance
    return height - np.log1p(w) / 2, w


def _wright_omega(x: Floats) -> Floats:
    """From a table, which is within a millionth and several times quicker."""
    place = (np.clip(x, -_REACH, _REACH) + _REACH) * _STEPS
    below = place.astype(np.intp)
    w = _OMEGA.take(below) + (place - below) * _OMEGA_SLOPE.take(below)
    beyond = x > _REACH
    w[beyond] = wrightomega(x[beyond])
    return w


@dataclass(frozen=True)
class Dispersion:
    """How far genes' background rates lie from a regression's means."""

    sigma: float
    """The standard deviation of the log rate."""
    seen: float
    """The share of such genes that the regression saw; its means are too high by this factor."""
    log_likelihood: float

    @classmethod
    def fitted(
        cls, counts: Floats, expected: Floats, hyper: Hyperparameters, *, complete: bool
    ) -> "Dispersion":
        """The maximum-likelihood σ. Unless ``complete``, genes without a call are missing."""
        sigmas = np.geomspace(*hyper.sigma_grid)
        omegas, shares = np.transpose(hyper.sigma_mixture)
        omegas = omegas[:, None]
        total, gain = counts.sum(axis=0), counts[1:].sum(axis=0) * np.log(omegas)
        exposure = expected[0] + omegas * expected[1:].sum(axis=0)

        @cache
        def fit(place: int) -> Dispersion:
            sigma = float(sigmas[place])
            seen = 1.0 if complete else _share_seen(float(exposure[0].mean()), sigma)
            marginal = precise_log_marginal(total, seen * exposure, sigma)
            each = log_mixture(gain + marginal, shares)
            return cls(sigma, seen, float((each + (total - 1) * np.log(seen)).sum()))

        low, high = 0, len(sigmas) - 1
        while low < high:
            middle = (low + high) // 2
            # Where the data cannot tell two values apart, the wider is the safer.
            wider = (
                fit(middle + 1).log_likelihood > fit(middle).log_likelihood - hyper.sigma_tolerance
            )
            low, high = (middle + 1, high) if wider else (low, middle)
        return fit(low)


def _share_seen(mean_if_seen: float, sigma: float) -> float:
    """The share of genes with a call, given the mean count among those genes."""
    rates = np.exp(sigma * _NODES - sigma**2 / 2)
    means = np.geomspace(0.01, max(mean_if_seen, 1), 100)
    seen = -np.expm1(-np.outer(means, rates)) @ _WEIGHTS / _WEIGHTS.sum()
    return float(np.interp(mean_if_seen, means / seen, seen))
