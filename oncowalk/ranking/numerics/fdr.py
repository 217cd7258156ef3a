"""Allow for having made many tests."""

import numpy as np

from oncowalk.model import Floats


def false_discovery_rates(p: Floats) -> Floats:
    """Benjamini and Hochberg's q-values; NaN is not a test, and stays NaN."""
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    adjusted = p[order] * len(order) / np.arange(1, len(order) + 1)
    q = np.full(len(p), np.nan)
    q[order] = np.minimum.accumulate(adjusted[::-1])[::-1]
    return q
