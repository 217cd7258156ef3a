"""Groups of alike genes, within which a null may exchange them."""

import numpy as np
from numpy.typing import NDArray

from oncowalk.model import Floats


def strata(values: Floats, *, most: int, fewest: int, top: int = 0) -> NDArray[np.intp]:
    """Number the quantiles of ``values`` from 0; equal values stay together.

    Parameters
    ----------
    most
        How many quantiles to make, if each then has ``fewest`` members.
    top
        How many times to halve the highest, down to that size, since a long tail is not alike.

    Examples
    --------
    >>> strata(np.arange(8.0), most=2, fewest=2, top=3).tolist()
    [0, 0, 0, 0, 1, 1, 2, 2]
    """
    count = max(min(most, len(values) // fewest), 1)
    tails = [tail for n in range(top) if (tail := 0.5 ** (n + 1) / count) * len(values) >= fewest]
    shares = np.r_[np.arange(1, count) / count, 1 - np.array(tails)]
    cuts = np.sort(values)[(shares * len(values)).astype(np.intp)]
    return np.unique(np.searchsorted(cuts, values, side="right"), return_inverse=True)[1]


def split(group: NDArray[np.intp], values: Floats, **rules: int) -> NDArray[np.intp]:
    """Each group's own :func:`strata`, all numbered apart.

    Examples
    --------
    >>> split(np.array([7, 7, 3]), np.array([2.0, 1.0, 5.0]), most=2, fewest=1).tolist()
    [2, 1, 0]
    """
    found = np.full(len(group), -1)
    for number in np.unique(group):
        own = group == number
        found[own] = found.max() + 1 + strata(values[own], **rules)
    return found
