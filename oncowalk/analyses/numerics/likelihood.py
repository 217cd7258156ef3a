"""One coefficient of a regression, with a test and an interval that hold for small counts."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, chdtri, expit

from oncowalk.model import Floats

Model = Callable[[Floats], tuple[float, Floats, Floats]]
"""From coefficients to a concave log-likelihood, its gradient and its information matrix."""

_RIDGE = 1e-4
"""Keeps the other coefficients finite and apart; too weak to move an estimate that exists."""
_SEPARATED_ERROR = 5.0
_TOLERANCE = 1e-8
_LONGEST_STEP = 5.0
_MOST_STEPS = 100


class Effect(NamedTuple):
    """exp(β), such as an odds ratio, with its 95% interval, and the p-value for β = 0."""

    ratio: float
    low: float
    high: float
    p: float

    def columns(self, name: str) -> dict[str, float]:
        """As a table's columns, where the ratio has this name."""
        return dict(zip((name, f"{name}_low", f"{name}_high", "p_value"), self, strict=True))


class _Fit(NamedTuple):
    beta: Floats
    likelihood: float
    score: Floats
    information: Floats


def effect_of(model: Model, width: int) -> Effect:
    """The first of ``width`` coefficients, by maximum likelihood.

    Notes
    -----
    The test is of the likelihood ratio and the interval is the profile likelihood's, which unlike
    Wald's stay sound when a count is small. Where the likelihood has no maximum, as when no carrier
    has an event, it is multiplied by ``exp(β/2) / (1 + exp(β))``: half an observation on each side.

    Examples
    --------
    >>> from oncowalk.analyses.numerics.logistic import logistic
    >>> design = np.array([[1.0, 1]] * 20 + [[0, 1]] * 20)
    >>> altered = np.arange(40) < 8
    >>> effect = effect_of(logistic(design, altered), 2)
    >>> f"{effect.ratio:.0f} (from {effect.low:.1f}), p = {effect.p:.3f}"
    '26 (from 2.8), p = 0.001'
    """
    target = with_prior(model, np.zeros(width), np.r_[_TOLERANCE, [_RIDGE] * (width - 1)])
    null = _maximum(target, np.zeros(width), first_free=False)
    best = _maximum(target, null.beta, first_free=True)
    if np.linalg.inv(best.information)[0, 0] > _SEPARATED_ERROR**2:
        target = _with_half_counts(target)
        null = _maximum(target, null.beta, first_free=False)
        best = _maximum(target, null.beta, first_free=True)
    p = chdtrc(1, max(2 * (best.likelihood - null.likelihood), 0))
    ratio, low, high = np.exp([best.beta[0], _bound(target, best, -1), _bound(target, best, 1)])
    return Effect(ratio, low, high, p)


def with_prior(model: Model, mean: Floats, precision: Floats) -> Model:
    """The likelihood times a normal prior on each coefficient; one of precision 0 is flat."""

    def posterior(beta: Floats) -> tuple[float, Floats, Floats]:
        likelihood, score, information = model(beta)
        pull = precision * (beta - mean)
        likelihood -= float(pull @ (beta - mean)) / 2
        return likelihood, score - pull, information + np.diag(precision)

    return posterior


def _with_half_counts(model: Model) -> Model:
    def penalized(beta: Floats) -> tuple[float, Floats, Floats]:
        likelihood, score, information = model(beta)
        share = expit(beta[0])
        score[0] += 0.5 - share
        information[0, 0] += share * (1 - share)
        return likelihood + beta[0] / 2 - np.logaddexp(0, beta[0]), score, information

    return penalized


def _maximum(model: Model, start: Floats, *, first_free: bool) -> _Fit:
    """Newton's method, with steps halved until they climb."""
    fit, free = _Fit(start, *model(start)), slice(0 if first_free else 1, None)
    for _ in range(_MOST_STEPS):
        step = np.zeros(len(start))
        step[free] = np.linalg.solve(fit.information[free, free], fit.score[free])
        step /= max(np.abs(step).max() / _LONGEST_STEP, 1)
        while step @ fit.score > _TOLERANCE:
            tried = _Fit(fit.beta + step, *model(fit.beta + step))
            if tried.likelihood > fit.likelihood:
                break
            step /= 2
        else:
            break
        fit = tried
    return fit


def _bound(model: Model, best: _Fit, side: int) -> float:
    """Where the profile has fallen by half of χ²'s 95% point; Newton's method from Wald's bound."""
    fall, covariance = chdtri(1, 0.05) / 2, np.linalg.inv(best.information)[0]
    fit, step = best, side * np.sqrt(2 * fall * covariance[0])
    for _ in range(_MOST_STEPS):
        step = np.clip(step, -_LONGEST_STEP, _LONGEST_STEP)
        fit = _maximum(model, fit.beta + step * covariance / covariance[0], first_free=False)
        step = (best.likelihood - fall - fit.likelihood) / fit.score[0]
        if abs(step) < 1e-3:
            break
    return float(fit.beta[0] + step)
