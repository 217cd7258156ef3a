"""A network as a sparse matrix."""

import numpy as np
from scipy.sparse import csr_array

from oncowalk.model import Names, Network, positions
from oncowalk.model.arrays import first_of_each


def adjacency(
    network: Network, *, directed: bool, self_loops: bool, weighted: bool = False
) -> csr_array:
    """The sparse matrix whose ``A[i, j]`` is 1, or the weight, for an edge i → j.

    Parameters
    ----------
    network
        Its genes are the rows and the columns, in order.
    directed
        Whether to keep a directed network's directions. Otherwise the matrix is symmetric, and of
        two opposite edges the heavier stands for both.
    self_loops
        Whether to keep the diagonal.
    weighted
        Whether to use the network's weights, if it has any.

    Examples
    --------
    >>> network = Network.from_pairs(["AB", "BB"], directed=True)
    >>> adjacency(network, directed=False, self_loops=False).toarray().tolist()
    [[0.0, 1.0], [1.0, 0.0]]
    """
    size = len(network.genes)
    source, target, weight = network.source, network.target, network.weight if weighted else None
    if not (directed and network.directed):
        source, target = np.concatenate([source, target]), np.concatenate([target, source])
        weight = None if weight is None else np.tile(weight, 2)
    key = source.astype(np.int64) * size + target
    if not self_loops:
        key[source == target] = -1
    if weight is None:
        key.sort()
        key = key[np.diff(key, prepend=-1) != 0]
        weight = np.ones(len(key))
    else:
        heaviest = first_of_each(key, -weight)
        key, weight = key[heaviest], weight[heaviest]
    starts = np.searchsorted(key, np.arange(size + 1) * size).astype(np.int32)
    return csr_array((weight, (key % max(size, 1)).astype(np.int32), starts), shape=(size, size))


def adjacency_among(
    network: Network, genes: Names, *, directed: bool, self_loops: bool
) -> csr_array:
    """The adjacency matrix of ``genes``, in their order, whether or not they have an edge."""
    position = positions(network.genes, genes)
    source, target = position[network.source], position[network.target]
    kept = (source >= 0) & (target >= 0)
    among = Network(genes, source[kept], target[kept], None, network.directed)
    return adjacency(among, directed=directed, self_loops=self_loops)
