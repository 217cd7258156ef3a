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
    """For each gene, the sum over pairs of others of the share of shortest paths through it.

    Exact, unweighted and unnormalised. Where direction is ignored, a pair counts once.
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
    """Katz centrality ``(I − aA)⁻¹·1``, and the ``a`` used: at most 0.9 / λ₁(A)."""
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
