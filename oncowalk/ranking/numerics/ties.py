"""Restore the ties that floating-point arithmetic breaks."""

import numpy as np

from oncowalk.model import Floats

ROUNDING_ERROR = 1e-11


def with_ties(values: Floats) -> Floats:
    """Make equal the values that differ only by floating-point error.

    Rounding to fewer digits would not do: it parts two such values that straddle a boundary.

    Parameters
    ----------
    values
        Each that is within one part in 10¹¹ of the next lower takes that one's value.

    Examples
    --------
    >>> with_ties(np.array([0.1 + 0.2, 0.3, 0.4])).tolist()
    [0.3, 0.3, 0.4]
    """
    order = np.argsort(values)
    ascending = values[order]
    distinct = np.diff(ascending, prepend=-np.inf) > ROUNDING_ERROR * np.abs(ascending)
    settled = np.empty(len(values))
    settled[order] = ascending[distinct][np.cumsum(distinct) - 1]
    return settled
