"""The factor by which a group of genes shares a higher or lower background rate."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from oncowalk.model import Floats

FACTORS = np.exp(np.sinh(np.linspace(-1.8, 1.8, 61) * 2.2) / np.sinh(1.8 * 2.2) * 3)
"""From 1/20 to 20, closest together near 1."""


def factor_posterior(
    counts: Floats, expected: Floats, spreads: Sequence[tuple[float, float]]
) -> Floats:
    """For each group, the probability of each of ``FACTORS``.

    Parameters
    ----------
    counts, expected
        Each group's neutral calls, taken as Poisson with the mean ``factor × expected``.
    spreads
        The prior on the log factor, a mixture of normals about 0: each one's SD and weight.

    Examples
    --------
    >>> spreads = [(0.1, 0.95), (1.0, 0.05)]
    >>> chances = factor_posterior(np.array([3.0, 300.0]), np.array([1.0, 100.0]), spreads)
    >>> (chances @ FACTORS).round(1).tolist()
    [1.1, 3.0]
    """
    logs = np.log(FACTORS)
    density = sum(weight / sd * np.exp(-((logs / sd) ** 2) / 2) for sd, weight in spreads)
    log_prior = np.log(density * np.gradient(logs))
    return softmax(log_prior + np.outer(counts, logs) - np.outer(expected, FACTORS), axis=1)
