"""uKIN: a walk from the altered genes, guided towards the neighbourhood of the seeds."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array, diags_array

from oncowalk.errors import ConvergenceError
from oncowalk.model import Floats, InputKind, Inputs, Names, Ranking
from oncowalk.ranking.inputs import altered_patients_of, network_of, seed_blocks
from oncowalk.ranking.method import Method
from oncowalk.ranking.numerics.adjacency import adjacency
from oncowalk.ranking.numerics.ties import with_ties
from oncowalk.ranking.numerics.walks import restart_walk
from oncowalk.ranking.options import Options, option

FLOOR = 1e-5
"""Added to the guide and to the restart vector, so that the walk can reach every gene."""
_RESIDUAL = 1e-11


class UkinOptions(Options):
    restart: float = option(0.5, "the chance of returning to the altered genes", low=0.01, high=1)
    max_steps: int = option(5000, "give up after this many steps", low=1)


def score(inputs: Inputs, options: UkinOptions, seed_sets: Sequence[Names]) -> Iterator[Ranking]:
    """Rank genes by a walk from the altered genes that is drawn towards the seeds.

    Parameters
    ----------
    inputs
        Needs a network and alterations; uses coding lengths.
    options
        ``restart`` is r.
    seed_sets
        The seeds of each ranking.

    Returns
    -------
    Iterable[Ranking]
        The network's genes, for each set of seeds.

    Notes
    -----
    With A the undirected adjacency matrix, D its degrees and s 1 on the seeds::

        q = (D − A + I)⁻¹·s + 1e-5
        P[i, j] = A[i, j]·q(j) / Σ_k A[i, k]·q(k)
        p ← (1 − r)·Pᵀ·p + r·h

    where h is altered patients over coding length, scaled to sum 1, plus 1e-5. The score is the
    limit of p, scaled to sum 1.

    References
    ----------
    Hristov, Chazelle & Singh 2020 (uKIN).

    Examples
    --------
    >>> from oncowalk.ranking import rank
    >>> from oncowalk.model import Alterations, Network, names
    >>> network = Network.from_pairs(["AB", "BC", "CD"])
    >>> calls = Alterations.from_pairs([("A", "s1"), ("A", "s2"), ("C", "s1")])
    >>> ranking = rank(Inputs(network, names(["D"]), (calls,)), "ukin")
    >>> ranking.table()["gene"].tolist()
    ['A', 'C', 'B', 'D']
    """
    network = network_of(inputs)
    genes = network.genes
    lengths, notes = _coding_lengths(inputs, genes)
    rate = altered_patients_of(genes, inputs.calls) / lengths
    home = rate / rate.sum() + FLOOR
    matrix = adjacency(network, directed=False, self_loops=False)
    for seeded in seed_blocks(genes, seed_sets):
        guide = _diffused(matrix, seeded, options.max_steps) + FLOOR
        restarts = np.broadcast_to(home[:, None], guide.shape)
        step = _guided_step(matrix, guide)
        visits = restart_walk(step, restarts, options.restart, max_steps=options.max_steps)
        for visited, used in zip(visits.T, seeded.sum(axis=0), strict=True):
            shares = with_ties(visited / visited.sum())
            yield Ranking(genes, shares, facts={"seeds_used": int(used)}, notes=notes)


def _coding_lengths(inputs: Inputs, genes: Names) -> tuple[Floats, tuple[str, ...]]:
    """Each gene's coding length, the median standing in for an unknown one, and what to say."""
    features = inputs.features
    lengths = np.zeros(len(genes)) if features is None else features.column("coding_length", genes)
    known = lengths > 0
    if not known.any():
        return np.ones(len(genes)), (
            "No coding lengths are loaded for these genes, so long genes are favoured; "
            "add them with `oncowalk load gene-features`.",
        )
    note = f"{(~known).sum():,} of {len(genes):,} genes have no coding length and take the median."
    return np.where(known, lengths, np.median(lengths[known])), () if known.all() else (note,)


def _diffused(matrix: csr_array, seeded: Floats, max_steps: int) -> Floats:
    """Solve ``(D − A + I)·q = seeded`` for every column by preconditioned conjugate gradients."""
    diagonal = matrix.sum(axis=1)[:, None] + 1
    system = (diags_array(diagonal[:, 0]) - matrix).tocsr()
    solution, residual = np.zeros_like(seeded), seeded.copy()
    direction = residual / diagonal
    size = _dots(residual, direction)
    for _ in range(max_steps):
        moving = size > _RESIDUAL**2
        if not moving.any():
            return np.maximum(solution, 0)
        image = system @ direction
        stride = moving * size / np.where(moving, _dots(direction, image), 1)
        solution += stride * direction
        residual -= stride * image
        scaled = residual / diagonal
        previous, size = size, _dots(residual, scaled)
        direction = scaled + moving * size / np.where(moving, previous, 1) * direction
    raise ConvergenceError(
        f"The seeds' diffusion had not settled after {max_steps:,} steps. "
        "Allow more with --set max_steps=N."
    )


def _dots(left: Floats, right: Floats) -> Floats:
    return np.einsum("ij,ij->j", left, right)


def _guided_step(matrix: csr_array, guide: Floats) -> Callable[[Floats], Floats]:
    """Move to a neighbour in proportion to its guide, which differs from column to column."""
    around = np.maximum(matrix @ guide, FLOOR)
    return lambda visits: guide * (matrix @ (visits / around))


METHOD = Method(
    name="ukin",
    summary="A walk from the altered genes, guided towards the seeds",
    citation="Hristov, Chazelle & Singh 2020 (uKIN)",
    options=UkinOptions,
    score=score,
    needs=frozenset({InputKind.NETWORK, InputKind.SEEDS, InputKind.ALTERATIONS}),
    uses=frozenset({InputKind.FEATURES}),
)
