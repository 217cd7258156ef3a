"""The plain random walk with restart from the seeds."""

from collections.abc import Iterator, Sequence

from oncowalk.model import InputKind, Inputs, Names, Ranking
from oncowalk.ranking.inputs import network_of, seed_blocks
from oncowalk.ranking.method import Method
from oncowalk.ranking.numerics.adjacency import adjacency
from oncowalk.ranking.numerics.ties import with_ties
from oncowalk.ranking.numerics.walks import restart_walk
from oncowalk.ranking.options import Options, option


class RwrOptions(Options):
    restart: float = option(0.7, "the chance of returning to the seeds", low=0.01, high=1)
    max_steps: int = option(5000, "give up after this many steps", low=1)


def score(inputs: Inputs, options: RwrOptions, seed_sets: Sequence[Names]) -> Iterator[Ranking]:
    """Rank genes by a random walk with restart from the seeds.

    Parameters
    ----------
    inputs
        Needs a network.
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
    With W the undirected adjacency matrix scaled so that each column sums to 1, and p₀ equal on
    the seeds, the score is the limit of::

        p ← (1 − r)·W·p + r·p₀

    References
    ----------
    The baseline of Nie & Yu 2013, BMC Syst. Biol.

    Examples
    --------
    >>> from oncowalk.ranking import rank
    >>> from oncowalk.model import Network, names
    >>> network = Network.from_pairs(["AB", "BC", "CD"])
    >>> ranking = rank(Inputs(network, names(["A"])), "rwr", restart=0.5)
    >>> dict(zip(ranking.genes, ranking.score.round(2).tolist()))
    {'A': 0.58, 'B': 0.31, 'C': 0.09, 'D': 0.02}
    """
    network = network_of(inputs)
    genes = network.genes
    moves = adjacency(network, directed=False, self_loops=True)
    moves.data /= moves.sum(axis=0)[moves.indices]
    for seeded in seed_blocks(genes, seed_sets):
        used = seeded.sum(axis=0)
        visits = restart_walk(
            moves.dot, seeded / used, options.restart, max_steps=options.max_steps
        )
        for visited, count in zip(visits.T, used, strict=True):
            yield Ranking(genes, with_ties(visited), facts={"seeds_used": int(count)})


METHOD = Method(
    name="rwr",
    summary="A random walk with restart from the seeds",
    citation="The baseline of Nie & Yu 2013, BMC Syst. Biol.",
    options=RwrOptions,
    score=score,
    needs=frozenset({InputKind.NETWORK, InputKind.SEEDS}),
)
