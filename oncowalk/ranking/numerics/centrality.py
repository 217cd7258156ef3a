"""How central each gene is in a network."""

import numpy as np
from scipy.sparse import csr_array

from oncowalk.errors import InputError
from oncowalk.model import Floats, Network, Progress, no_progress
from oncowalk.ranking.numerics.adjacency import adjacency
from oncowalk.ranking.numerics.ties import with_ties
from oncowalk.ranking.numerics.walks import restart_walk

KATZ_MARGIN = 0.9
_POWER_STEPS = 1000


def betweenness(network: Network, *, directed: bool, progress: Progress = no_progress) -> Floats:
    """Exact, unweighted and unnormalised betweenness centrality.

    Parameters
    ----------
    network
        Self-loops and weights are ignored.
    directed
        Whether to follow a directed network's directions. Otherwise a pair counts once.
    progress
        Told how many batches of sources are done.

    Returns
    -------
    Floats
        One value for each of the network's genes.

    Notes
    -----
    With σ(s, t) the shortest paths from s to t, and σ(s, t | v) those through v::

        b(v) = Σ over s ≠ v ≠ t of σ(s, t | v) / σ(s, t)

    References
    ----------
    Brandes 2001, J. Math. Sociol. 25:163.

    Examples
    --------
    >>> betweenness(Network.from_pairs(["AB", "BC", "CD"]), directed=False).tolist()
    [0.0, 2.0, 2.0, 0.0]
    """
    from oncowalk.ranking.numerics.brandes import directed_betweenness  # loads numba

    matrix = adjacency(network, directed=directed, self_loops=False)
    centrality = directed_betweenness(matrix, progress)
    if not np.isfinite(centrality).all():
        raise InputError(
            "Two genes are joined by more than 1e597 shortest paths, too many to count. "
            "Check that the network is one of gene interactions, or use a method without "
            "betweenness, such as rwr."
        )
    return with_ties(centrality if directed and network.directed else centrality / 2)


def katz(matrix: csr_array, attenuation: float) -> tuple[Floats, float]:
    """Katz centrality, ``(I − aA)⁻¹·1``.

    Parameters
    ----------
    matrix
        The adjacency matrix A.
    attenuation
        The largest a. The series diverges at 1/λ₁(A), so a is lowered to 0.9/λ₁ if need be.

    Returns
    -------
    centrality : Floats
        One value a row.
    attenuation : float
        The a used.

    References
    ----------
    Katz 1953, Psychometrika 18:39.

    Examples
    --------
    >>> centrality, used = katz(csr_array([[0.0, 1.0], [1.0, 0.0]]), 0.5)
    >>> centrality.round(6).tolist(), used
    ([2.0, 2.0], 0.5)
    """
    harmless = KATZ_MARGIN / attenuation
    radius = _spectral_radius(matrix, harmless)
    if radius > harmless:
        attenuation = KATZ_MARGIN / radius
    ones = np.ones((matrix.shape[0], 1))
    return restart_walk(lambda k: attenuation * (matrix @ k) + 1, ones, 0)[:, 0], attenuation


def _spectral_radius(matrix: csr_array, harmless: float) -> float:
    """An upper bound on the spectral radius, tightened until it is exact or below ``harmless``.

    For any positive x, the largest ratio of Ax to x is such a bound (Collatz and Wielandt), so
    unlike an eigensolver's estimate it is safe on acyclic, periodic and disconnected networks.
    """
    vector, bound = np.ones(matrix.shape[0]), np.inf
    for _ in range(_POWER_STEPS):
        image = matrix @ vector
        bound = min(bound, float((image / vector).max()))
        if bound <= harmless:
            break
        image += vector * (bound / 4)  # The shift stops a bipartite network from oscillating.
        image = np.maximum(image / image.max(), 1e-200)
        if np.abs(image - vector).max() < 1e-12:
            break
        vector = image
    return bound
