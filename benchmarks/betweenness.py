"""Exact betweenness against igraph and rustworkx, on every core.

python -m benchmarks.betweenness [--large]
"""

import argparse
import random

import igraph
import numpy as np
import rustworkx

from benchmarks.timing import best_time, print_table
from oncowalk.loader.networks import read_network
from oncowalk.ranking.numerics.centrality import betweenness
from tests.ranking.cases import network_from
from tests.ranking.published import PAPER_COHORTS, paper_network, tidy
from tests.real_data import DATA


def compare(name, network, *, repeats=3, with_rustworkx=True):
    edges = list(zip(network.source.tolist(), network.target.tolist(), strict=True))
    graph = igraph.Graph(edges, directed=network.directed)
    ours, theirs = [], []
    seconds = best_time(lambda: ours.append(betweenness(network, directed=True)), repeats)
    peers = {"igraph": best_time(lambda: theirs.append(graph.betweenness()), repeats)}
    np.testing.assert_allclose(ours[0], theirs[0], rtol=1e-9)
    if with_rustworkx:
        rusty = rustworkx.PyDiGraph() if network.directed else rustworkx.PyGraph()
        rusty.extend_from_edge_list(edges)
        peers["rustworkx"] = best_time(
            lambda: rustworkx.betweenness_centrality(rusty, normalized=False), repeats
        )
    return {
        "network": name,
        "genes": len(network.genes),
        "edges": len(network),
        "oncowalk (s)": seconds,
        "igraph (s)": peers["igraph"],
        "rustworkx (s)": peers.get("rustworkx", ""),
        "× fastest peer": min(peers.values()) / seconds,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true", help="add 2 million edges: many minutes")
    large = parser.parse_args().large
    random.seed(0)
    rows = [compare(cohort, paper_network(DATA, cohort)) for cohort in PAPER_COHORTS]
    biogrid = tidy(read_network(DATA / "networks/biogrid.txt"))
    rows.append(compare("BioGRID", biogrid, repeats=1, with_rustworkx=False))
    shapes = {
        "path": igraph.Graph.Ring(5000, circular=False),
        "grid": igraph.Graph.Lattice([70, 70], circular=False),
        "geometric": igraph.Graph.GRG(4000, 0.04),
    }
    rows += [compare(name, network_from(shape.get_edgelist())) for name, shape in shapes.items()]
    if large:
        dense = network_from(igraph.Graph.Static_Power_Law(19_000, 2_000_000, 2.7).get_edgelist())
        rows.append(compare("power law", dense, repeats=1, with_rustworkx=False))
    print_table(rows)


if __name__ == "__main__":
    main()
