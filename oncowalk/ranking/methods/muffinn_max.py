"""MUFFINN by the most often altered neighbour."""

from collections.abc import Iterable, Sequence

import numpy as np

from oncowalk.model import InputKind, Inputs, Names, Ranking
from oncowalk.ranking.inputs import altered_patients_of, network_of
from oncowalk.ranking.method import Method
from oncowalk.ranking.numerics.adjacency import adjacency
from oncowalk.ranking.numerics.ties import with_ties
from oncowalk.ranking.options import Options


def score(inputs: Inputs, options: Options, seed_sets: Sequence[Names]) -> Iterable[Ranking]:
    network = network_of(inputs)
    patients = altered_patients_of(network.genes, inputs.calls)
    edges = adjacency(network, directed=False, self_loops=False, weighted=True).tocoo()
    heaviest = edges.data.max(initial=0)
    weight = edges.data / heaviest if heaviest > 0 else 1.0
    best = np.zeros(len(patients))
    np.maximum.at(best, edges.row, weight * patients[edges.col])
    return [Ranking(network.genes, with_ties(patients + best))] * len(seed_sets)


METHOD = Method(
    name="muffinn-max",
    summary="A gene's altered patients plus those of its most often altered neighbour",
    citation="Cho et al. 2016 (MUFFINN)",
    options=Options,
    score=score,
    needs=frozenset({InputKind.NETWORK, InputKind.ALTERATIONS}),
)
