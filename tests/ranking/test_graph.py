import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oncowalk.errors import MissingDataError
from oncowalk.model import Network, names
from oncowalk.ranking.inputs import seeds_in
from oncowalk.ranking.numerics.adjacency import adjacency
from oncowalk.ranking.numerics.ties import with_ties
from tests.ranking.cases import graph_of, networks


@given(networks(), st.booleans(), st.booleans())
def test_adjacency_equals_networkx(network, directed, self_loops):
    graph = graph_of(network, directed=directed, self_loops=self_loops)
    matrix = adjacency(network, directed=directed, self_loops=self_loops)
    assert np.array_equal(matrix.toarray(), nx.to_numpy_array(graph, nodelist=network.genes))


def test_the_heavier_of_two_opposite_edges_stands_for_both():
    ends = np.array([0, 1, 1], dtype=np.int32), np.array([1, 0, 1], dtype=np.int32)
    network = Network(names("AB"), *ends, np.array([2.0, 5.0, 7.0]), directed=True)
    matrix = adjacency(network, directed=False, self_loops=True, weighted=True)
    assert matrix.toarray().tolist() == [[0, 5], [5, 7]]


def test_seeds_are_found_once_and_in_order():
    assert seeds_in(names("ABCD"), names("DXBD")).tolist() == [1, 3]


def test_no_seed_in_the_network_names_some_and_the_remedy():
    with pytest.raises(MissingDataError, match=r"No seed \(W, X, Y, \.\.\.\).*load seeds"):
        seeds_in(names("AB"), names("WXYZ"))


def test_only_rounding_errors_become_ties():
    values = np.array([0.1 + 0.2, 0.0, 0.3, 0.3 + 1e-9, 1e-30, 0.0])
    assert with_ties(values).tolist() == [0.3, 0.0, 0.3, 0.3 + 1e-9, 1e-30, 0.0]
