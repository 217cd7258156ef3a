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
