import threading

import igraph
import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oncowalk import system
from oncowalk.errors import InputError
from oncowalk.ranking.numerics import brandes
from oncowalk.ranking.numerics.adjacency import adjacency
from oncowalk.ranking.numerics.centrality import betweenness, katz
from tests.ranking.cases import graph_of, network_from, networks, random_network


def by_igraph(network):
    edges = np.column_stack([network.source, network.target]).tolist()
    return igraph.Graph(edges, directed=network.directed).betweenness()


def diamonds(count):
    """A chain with 2 ** count shortest paths from end to end."""
    corners = [(3 * link, 3 * link + side) for link in range(count) for side in (1, 2)]
    return network_from(corners + [(side, start + 3) for start, side in corners], directed=True)


@settings(max_examples=200)
@given(networks(genes=90), st.booleans())
def test_betweenness_equals_networkx(network, directed):
    exact = nx.betweenness_centrality(graph_of(network, directed=directed), normalized=False)
    found = betweenness(network, directed=directed)
    assert found == pytest.approx([exact[gene] for gene in network.genes], rel=1e-10, abs=0)


@pytest.mark.parametrize(
    "network",
    [
        network_from(nx.path_graph(1500).edges),
        network_from(nx.cycle_graph(301).edges, directed=True),
        network_from(nx.star_graph(100).edges),
        network_from(nx.complete_graph(70).edges),
        network_from([(0, 0), (1, 1)]),
        random_network(1, 2000, 1.2, directed=True),
        random_network(2, 1500, 8),
        diamonds(300),
    ],
    ids=["path", "cycle", "star", "clique", "loops", "sparse", "dense", "diamonds"],
)
def test_betweenness_equals_igraph_on_larger_shapes(network):
    assert betweenness(network, directed=True) == pytest.approx(by_igraph(network), rel=1e-10)


def test_a_network_without_edges_has_no_betweenness():
    assert len(betweenness(network_from([]), directed=False)) == 0


def test_a_search_that_outgrows_its_memory_is_repeated(monkeypatch):
    rooms, reserve = [], brandes._Search._reserve

    def reserve_little_at_first(search, room):
        rooms.append(room if rooms else 1)
        reserve(search, rooms[-1])

    network = random_network(5, 200, 4)
    roomy = betweenness(network, directed=False)
    monkeypatch.setattr(brandes._Search, "_reserve", reserve_little_at_first)
    monkeypatch.setattr(brandes, "in_parallel", map)
    assert np.array_equal(betweenness(network, directed=False), roomy)
    assert rooms[:3] == [1, 2, 4]


def test_symmetric_genes_of_a_grid_are_tied():
    network = network_from(igraph.Graph.Lattice([40, 40], circular=False).get_edgelist())
    found = betweenness(network, directed=False)
    assert found == pytest.approx(by_igraph(network), rel=1e-10)
    square = found.reshape(40, 40)
    assert np.array_equal(square, square.T) and np.array_equal(square, square[::-1])


def test_path_counts_beyond_floating_point():
    joints = betweenness(diamonds(1500), directed=True)[::3]
    before = 3 * np.arange(1501)
    assert joints == pytest.approx(before * before[::-1], rel=1e-10)
    with pytest.raises(InputError, match="too many to count"):
        betweenness(diamonds(2100), directed=True)


def test_threads_do_not_change_a_digit(monkeypatch):
    network = random_network(3, 2500, 10)
    monkeypatch.setattr(system, "cores", lambda most: 4)
    threaded = betweenness(network, directed=False)
    monkeypatch.setattr(system, "cores", lambda most: 1)
    assert np.array_equal(betweenness(network, directed=False), threaded)


def test_progress_counts_up_to_its_total():
    reports = []
    network = random_network(3, 2500, 10)
    betweenness(network, directed=False, progress=lambda _, *counts: reports.append(counts))
    assert len(reports) > 1
    assert reports == [(done + 1, len(reports)) for done in range(len(reports))]


def test_an_interrupt_leaves_no_thread_running():
    def interrupt(*_):
        raise KeyboardInterrupt

    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        betweenness(random_network(4, 8000, 10), directed=False, progress=interrupt)
    assert set(threading.enumerate()) <= before


@given(networks(), st.sampled_from([0.01, 0.3, 1]))
def test_katz_solves_its_system_with_an_attenuation_that_converges(network, asked):
    matrix = adjacency(network, directed=True, self_loops=True)
    dense = matrix.toarray()
    radius = np.abs(np.linalg.eigvals(dense)).max()
    centrality, used = katz(matrix, asked)
    assert used == pytest.approx(min(asked, 0.9 / max(radius, 1e-9)), rel=0.01)
    exact = np.linalg.solve(np.eye(len(dense)) - used * dense, np.ones(len(dense)))
    assert centrality == pytest.approx(exact, rel=1e-8)


@pytest.mark.parametrize(
    ("graph", "directed", "attenuation"),
    [
        (nx.complete_graph(201), False, 0.9 / 200),
        (nx.complete_bipartite_graph(100, 400), False, 0.9 / 200),
        (nx.complete_graph(300), True, 0.01),
    ],
    ids=["clique", "bipartite", "acyclic"],
)
def test_katz_on_dense_networks(graph, directed, attenuation):
    matrix = adjacency(network_from(graph.edges, directed), directed=True, self_loops=True)
    assert katz(matrix, 0.01)[1] == pytest.approx(attenuation, rel=1e-9)
