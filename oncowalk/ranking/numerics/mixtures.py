"""Mixtures of likelihoods that are held as logs."""

import numpy as np
from numpy.typing import ArrayLike

from oncowalk.model import Floats


def log_mixture(logs: ArrayLike, shares: ArrayLike) -> Floats:
    """The log of the mean of ``exp(logs)`` down each column, weighted by ``shares``."""
    rows, weights = np.asarray(logs), np.asarray(shares, dtype=float)
    best = rows.max(axis=0)
    return best + np.log(weights / weights.sum() @ np.exp(rows - best))
