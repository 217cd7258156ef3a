"""Empirical Bayes: fit the weight of each part of the prior to the cohort's own evidence."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from oncowalk.errors import ConvergenceError
from oncowalk.model import Flags, Floats


@dataclass(frozen=True)
class Hyperprior:
    """The normal hyperprior of a weight, truncated below at ``lowest``."""

    mean: float
    deviation: float
    lowest: float = 0.0


def log_share_seen(assayed: Flags, unseen: int) -> float:
    """What to add to each log Bayes factor where ``unseen`` genes are missing, as they had no call.

    Merely having a call would otherwise pass for evidence, in every gene at once.
    """
    return -float(np.log1p(unseen / max(assayed.sum(), 1)))


def fit_weights(
    measures: Floats, hyperpriors: list[Hyperprior], offset: Floats, log_bf: Floats
) -> Floats:
    """The posterior mode of the weights w.

    It maximises hyperprior(w) × ∏ (1 − π + π·BF) over genes, with π = expit(offset + measures·w),
    by Newton's method within the bounds, halving a step until it gains.
    """
    mean, deviation, lowest = np.array([(h.mean, h.deviation, h.lowest) for h in hyperpriors]).T
    precision = deviation**-2

    def objective(weights: Floats) -> float:
        odds = offset + measures @ weights
        fit = (np.logaddexp(0, odds + log_bf) - np.logaddexp(0, odds)).sum()
        return float(fit - precision @ (weights - mean) ** 2 / 2)

    weights = np.maximum(mean, lowest)
    reached = objective(weights)
    for _ in range(200):
        odds = offset + measures @ weights
        prior, posterior = expit(odds), expit(odds + log_bf)
        slope = (posterior - prior) @ measures - precision * (weights - mean)
        curvature = (measures.T * (prior * (1 - prior) - posterior * (1 - posterior))) @ measures
        free = (weights > lowest) | (slope > 0)
        # The likelihood need not be concave; where it is not, only the hyperpriors curve the step.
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


def fit_shares(parts: Floats, log_bf: Floats, strengths: Floats, means: Floats) -> Floats:
    """The weights w in the prior odds ``parts @ w``, each with a gamma hyperprior.

    Parameters
    ----------
    parts
        Genes × parts, none negative.
    log_bf
        Each gene's log Bayes factor.
    strengths, means
        Each weight's hyperprior: the drivers that it is worth, and its mean.

    Notes
    -----
    In each round, a weight becomes the drivers that its part accounts for, over those that it
    would give at a weight of 1; the hyperprior adds to both.
    """
    against, weights = np.exp(-np.clip(log_bf, -100, 100)), means
    for _ in range(100):
        odds = parts @ weights
        found, offered = np.array([1 / (against + odds), 1 / (1 + odds)]) @ parts
        weights, before = (strengths + weights * found) / (strengths / means + offered), weights
        if np.abs((weights - before) * offered).sum() < 0.01:
            break
    return weights
