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
    """Rank genes by their altered patients plus those of their most often altered neighbour.

    Parameters
    ----------
    inputs
        Needs a network and alterations.
    options
        Those that every method takes.
    seed_sets
        Only counted: the same ranking is returned for each.

    Returns
    -------
    Iterable[Ranking]
        The network's genes.

    Notes
    -----
    With f the altered patients, w an edge's weight as a share of the largest, and j running over
    the neighbours of g::

        score(g) = f(g) + max_j w(g, j)·f(j)

    References
    ----------
    Cho et al. 2016 (MUFFINN).

    Examples
    --------
    >>> from oncowalk.ranking import rank
    >>> from oncowalk.model import Alterations, Network
    >>> network = Network.from_pairs(["AB", "BC", "CD"])
    >>> calls = Alterations.from_pairs([("A", "s1"), ("A", "s2"), ("C", "s1")])
    >>> ranking = rank(Inputs(network, alterations=(calls,)), "muffinn-max")
    >>> dict(zip(ranking.genes, ranking.score.round(2).tolist()))
    {'A': 2.0, 'B': 2.0, 'C': 1.0, 'D': 1.0}
    """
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
