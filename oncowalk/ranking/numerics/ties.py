"""Restore the ties that floating-point arithmetic breaks."""

import numpy as np

from oncowalk.model import Floats

ROUNDING_ERROR = 1e-11


def with_ties(values: Floats) -> Floats:
    """Values that differ only by rounding, as the same terms added in another order do, made equal.

    Rounding to fewer digits would not do: it parts two such values that straddle a boundary.
    """
    order = np.argsort(values)
    ascending = values[order]
    distinct = np.diff(ascending, prepend=-np.inf) > ROUNDING_ERROR * np.abs(ascending)
    settled = np.empty(len(values))
    settled[order] = ascending[distinct][np.cumsum(distinct) - 1]
    return settled
