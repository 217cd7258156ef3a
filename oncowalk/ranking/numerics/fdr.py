"""Control of the false-discovery rate."""

import numpy as np

from oncowalk.model import Floats


def false_discovery_rates(p: Floats) -> Floats:
    """Benjamini and Hochberg's q-values.

    Parameters
    ----------
    p
        The p-values. NaN is not a test, and stays NaN.

    Notes
    -----
    With the m p-values in ascending order, ``q(i) = min over j ≥ i of m·p(j)/j``.

    References
    ----------
    Benjamini & Hochberg 1995, J. R. Stat. Soc. B 57:289.

    Examples
    --------
    >>> false_discovery_rates(np.array([0.01, np.nan, 0.5])).tolist()
    [0.02, nan, 0.5]
    """
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    adjusted = p[order] * len(order) / np.arange(1, len(order) + 1)
    q = np.full(len(p), np.nan)
    q[order] = np.minimum.accumulate(adjusted[::-1])[::-1]
    return q
