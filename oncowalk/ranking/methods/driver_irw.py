"""Driver_IRW: a walk that favours well-connected genes and restarts at central seeds."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from oncowalk.model import Floats, Index, InputKind, Inputs, Names, Network, Ranking
from oncowalk.ranking.inputs import altered_patients_of, network_of, seeds_in
from oncowalk.ranking.method import Method
from oncowalk.ranking.numerics.adjacency import adjacency
from oncowalk.ranking.numerics.centrality import betweenness, katz
from oncowalk.ranking.numerics.ties import with_ties
from oncowalk.ranking.numerics.walks import blocks, restart_walk
from oncowalk.ranking.options import Options, option


class DriverIrwOptions(Options):
    steps: Literal["degree", "uniform"] = option(
        "degree", "step to a neighbour in proportion to its out-degree, or to all alike"
    )
    seeds: bool = option(True, "restart at the seeds; otherwise at every gene alike")
    alpha: float = option(0.85, "the share of steps that follow an edge", low=0, high=1)
    damping: float = option(0.85, "the chance of stepping rather than restarting", low=0, high=0.99)
    katz: float = option(
        0.01, "Katz's attenuation a, lowered where the network needs it", low=1e-6, high=1
    )
    tolerance: float = option(1e-8, "stop when a step changes the scores this little", low=1e-15)
    max_steps: int = option(1000, "give up after this many steps", low=1)


def score(
    inputs: Inputs, options: DriverIrwOptions, seed_sets: Sequence[Names]
) -> Iterator[Ranking]:
    """Rank altered genes by a degree-biased walk that restarts at central seeds.

    Parameters
    ----------
    inputs
        Needs a network, usually the differential subgraph, and alterations.
    options
        ``alpha`` is α and ``damping`` is d.
    seed_sets
        The seeds of each ranking.

    Returns
    -------
    Iterable[Ranking]
        The network's altered genes, for each set of seeds.

    Notes
    -----
    The restart vector s is the mean of betweenness and Katz centrality, each scaled from 0 to 1,
    on the seeds, and sums to 1. With out the out-degree and n the number of genes::

        P[i, j] = α·A[i, j]·out(j) / Σ_k A[i, k]·out(k) + (1 − α)/n
        r ← d·Pᵀ·r + (1 − d)·s

    A row whose sum is 0 is 1/n throughout. The score is the limit of r, scaled from 0 to 1.

    References
    ----------
    Wei et al. 2020, Front. Genet. 11:377.

    Examples
    --------
    >>> from oncowalk.ranking import rank
    >>> from oncowalk.model import Alterations, names
    >>> network = Network.from_pairs(["AB", "BC", "CD"])
    >>> calls = Alterations.from_pairs([("A", "s1"), ("A", "s2"), ("C", "s1")])
    >>> ranking = rank(Inputs(network, names(["B"]), (calls,)), "driver-irw")
    >>> dict(zip(ranking.genes, ranking.score.round(2).tolist()))
    {'A': 0.0, 'C': 1.0}
    """
    network = network_of(inputs)
    genes = network.genes
    altered = altered_patients_of(genes, inputs.calls) > 0
    matrix = adjacency(network, directed=True, self_loops=True)
    facts: dict[str, float] = {"genes": len(genes), "edges": len(network)}
    notes: tuple[str, ...] = ()
    if options.seeds:
        homes = [seeds_in(genes, seeds) for seeds in seed_sets]
        by_katz, facts["katz_a"] = katz(matrix, options.katz)
        centrality = (_scaled(_betweenness(inputs, network)) + _scaled(by_katz)) / 2
        if facts["katz_a"] < options.katz:
            notes = (
                f"Katz's a was lowered from {options.katz:g} to {facts['katz_a']:.3g}: "
                "the network is too dense for more.",
            )
    else:
        homes = [np.arange(len(genes), dtype=np.int32)] * len(seed_sets)
        centrality = np.ones(len(genes))
    step = _step(matrix, options)
    for block in blocks(len(homes), len(genes)):
        visits = restart_walk(
            step,
            np.column_stack([_restart_vector(centrality, home) for home in homes[block]]),
            1 - options.damping,
            tolerance=options.tolerance,
            max_steps=options.max_steps,
        )
        for home, column in zip(homes[block], visits[altered].T, strict=True):
            seeded = {"seeds_used": len(home)} if options.seeds else {}
            yield Ranking(genes[altered], _scaled(column), facts=facts | seeded, notes=notes)


def _betweenness(inputs: Inputs, network: Network) -> Floats:
    def compute() -> Floats:
        return betweenness(network, directed=True, progress=inputs.progress)

    return inputs.memo.betweenness(compute, directed=network.directed)


def _scaled(values: Floats) -> Floats:
    """Values stretched from 0 to 1; all 1 where they differ by no more than rounding."""
    values = with_ties(values)
    span = np.ptp(values)
    return (values - values.min()) / span if span else np.ones(len(values))


def _restart_vector(centrality: Floats, seeds: Index) -> Floats:
    """The seeds in proportion to their centrality, or alike if none of them has any."""
    vector = np.zeros(len(centrality))
    vector[seeds] = centrality[seeds] if centrality[seeds].any() else 1
    return vector / vector.sum()


def _step(matrix: csr_array, options: DriverIrwOptions) -> Callable[[Floats], Floats]:
    """``r ↦ Pᵀr``, with the jumps to any gene kept apart from the sparse moves along edges."""
    size = matrix.shape[0]
    pull = matrix.sum(axis=1) if options.steps == "degree" else np.ones(size)
    total = matrix @ pull
    followed = np.where(total > 0, options.alpha, 0)
    moves = matrix.T.tocsr()
    moves.data = (followed / np.maximum(total, 1))[moves.indices]
    moves.data *= np.repeat(pull, np.diff(moves.indptr))
    jumps = (1 - followed) / size

    def step(visits: Floats) -> Floats:
        moved = moves @ visits
        moved += np.einsum("i,ij->j", jumps, visits)
        return moved

    return step


METHOD = Method(
    name="driver-irw",
    summary="A degree-biased walk from central seeds on the differential subgraph",
    citation="Wei et al. 2020, Front. Genet. 11:377",
    options=DriverIrwOptions,
    score=score,
    needs=frozenset({InputKind.NETWORK, InputKind.SEEDS, InputKind.ALTERATIONS}),
    without={InputKind.SEEDS: ("seeds", False)},
    subgraph="differential",
)
