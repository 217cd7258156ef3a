"""Logistic regression, for independent observations and matched pairs together."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from oncowalk.analyses.numerics.likelihood import Model
from oncowalk.model import Flags, Floats


def logistic(design: Floats, outcome: Flags, pairs: NDArray[np.intp] | None = None) -> Model:
    """The likelihood of ``P(outcome) = 1 / (1 + exp(−design·β))``.

    Parameters
    ----------
    design, outcome
        A row for each observation.
    pairs
        2 × pairs: rows that are of one patient. Their likelihood is conditional on how many of the
        two have the outcome, as in McNemar's test. So a pair that agrees drops out, and one that
        does not becomes the difference of its rows.

    Examples
    --------
    >>> likelihood, score, _ = logistic(np.ones((2, 1)), np.array([True, True]))(np.zeros(1))
    >>> round(float(np.exp(likelihood)), 2), score.tolist()
    (0.25, [1.0])
    """
    if pairs is not None:
        single = np.ones(len(outcome), dtype=bool)
        single[pairs] = False
        first, second = pairs[:, outcome[pairs[0]] != outcome[pairs[1]]]
        design = np.vstack([design[single], design[first] - design[second]])
        outcome = np.concatenate([outcome[single], outcome[first]])
    signed = np.ascontiguousarray(design.T * np.where(outcome, 1, -1))

    def model(beta: Floats) -> tuple[float, Floats, Floats]:
        right = np.maximum(expit(beta @ signed), 1e-300)
        wrong = 1 - right
        return np.log(right).sum(), signed @ wrong, (signed * (right * wrong)) @ signed.T

    return model
