"""Which patients have a call in which genes, or at which sites, as a sparse matrix."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array


def incidence(row: NDArray[Any], column: NDArray[Any], shape: tuple[int, int]) -> csr_array:
    """1 for each pair of a row and a column, however often it is given.

    Examples
    --------
    >>> incidence(np.array([0, 0, 1]), np.array([1, 1, 0]), (2, 2)).toarray().tolist()
    [[0.0, 1.0], [1.0, 0.0]]
    """
    matrix = csr_array((np.ones(len(row)), (row, column)), shape=shape)
    matrix.data[:] = 1
    return matrix
