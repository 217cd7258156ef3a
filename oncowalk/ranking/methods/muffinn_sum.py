"""MUFFINN by the sum over neighbours."""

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
    matrix = adjacency(network, directed=False, self_loops=False)
    shared = patients / np.maximum(matrix.sum(axis=1), 1)
    return [Ranking(network.genes, with_ties(patients + matrix @ shared))] * len(seed_sets)


METHOD = Method(
    name="muffinn-sum",
    summary="A gene's altered patients plus its share of each neighbour's",
    citation="Cho et al. 2016 (MUFFINN)",
    options=Options,
    score=score,
    needs=frozenset({InputKind.NETWORK, InputKind.ALTERATIONS}),
)
