"""Empirical Bayes: how far the cohort's own evidence bears out each part of the prior."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from oncowalk.errors import ConvergenceError
from oncowalk.model import Floats


@dataclass(frozen=True)
class Belief:
    """A normal belief about a weight before any cohort is seen, and its lower bound."""

    mean: float
    deviation: float
    lowest: float = 0.0


def learned_weights(
    measures: Floats, beliefs: list[Belief], offset: Floats, log_factor: Floats
) -> Floats:
    """The weights w that maximise belief × ∏ (1 − π + π·BF), with π = expit(offset + measures·w).

    Newton's method within the bounds, halving a step until it gains.
    """
    mean, deviation, lowest = np.array([(b.mean, b.deviation, b.lowest) for b in beliefs]).T
    precision = deviation**-2

    def objective(weights: Floats) -> float:
        odds = offset + measures @ weights
        fit = (np.logaddexp(0, odds + log_factor) - np.logaddexp(0, odds)).sum()
        return float(fit - precision @ (weights - mean) ** 2 / 2)

    weights, reached = mean, objective(mean)
    for _ in range(200):
        odds = offset + measures @ weights
        before, after = expit(odds), expit(odds + log_factor)
        slope = (after - before) @ measures - precision * (weights - mean)
        curvature = (measures.T * (before * (1 - before) - after * (1 - after))) @ measures
        free = (weights > lowest) | (slope > 0)
        # The likelihood need not be concave; where it is not, only the beliefs curve the step.
        values, vectors = np.linalg.eigh(curvature[np.ix_(free, free)])
        concave = (vectors * np.maximum(values, 0)) @ vectors.T + np.diag(precision[free])
        step = np.zeros(len(weights))
        step[free] = np.linalg.solve(concave, slope[free])
        while np.abs(step).max() > 1e-4:
            trial = np.maximum(weights + step, lowest)
            if (value := objective(trial)) > reached:
                weights, reached = trial, value
                break
            step /= 2
        else:
            return weights
    raise ConvergenceError("The prior's weights did not settle; rank with --set prior=false.")
