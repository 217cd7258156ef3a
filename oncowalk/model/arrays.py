"""The array types of the model, and the index arithmetic that its values share."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Names = NDArray[np.object_]
Index = NDArray[np.int32]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def names(values: Iterable[str]) -> Names:
    """Any strings as a ``Names`` array.

    Parameters
    ----------
    values : iterable of str
        A list, an array, a Series or a generator.

    Examples
    --------
    >>> names(["TP53", "KRAS"])
    array(['TP53', 'KRAS'], dtype=object)
    """
    if isinstance(values, np.ndarray | pd.Series | pd.Index):
        return np.asarray(values, dtype=object)
    return np.array(list(values), dtype=object)


def positions(wanted: Names, among: Names) -> Index:
    """Where each of ``wanted`` stands in ``among`` (which has no repeats), or -1.

    Parameters
    ----------
    wanted : Names
        The names to look up.
    among : Names
        The distinct names to look in.

    Examples
    --------
    >>> positions(names(["MYC", "AR"]), names(["TP53", "MYC"])).tolist()
    [1, -1]
    """
    found = pd.Index(among, dtype=object).get_indexer(pd.Index(wanted, dtype=object))
    return found.astype(np.int32)


def vocabulary(spelled: Names) -> tuple[Names, Index]:
    """The distinct names, sorted, and each entry's position among them; ``""`` gets -1.

    Sorting makes results independent of the order of rows in a file.
    """
    distinct = names(sorted(set(spelled.tolist()) - {""}))
    return distinct, positions(spelled, distinct)


def in_use(genes: Names, *columns: Index) -> tuple[Names, Index]:
    """The genes that ``columns`` refer to, and the map from old positions to new ones."""
    used = np.zeros(len(genes), dtype=bool)
    for column in columns:
        used[column] = True
    return genes[used], (np.cumsum(used) - 1).astype(np.int32)


def first_of_each(key: NDArray[Any], *preference: NDArray[Any]) -> NDArray[np.intp]:
    """One row for each distinct non-negative key, in key order: the lowest by ``preference``."""
    order = np.lexsort((*reversed(preference), key))
    ordered = key[order]
    return order[(ordered >= 0) & (np.diff(ordered, prepend=-1) != 0)]
