from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import hypergeom, rankdata

from oncowalk import system
from oncowalk.errors import ConvergenceError, MissingDataError, ResourceError
from oncowalk.model import Expression, Inputs, Network, names
from oncowalk.ranking import rank
from oncowalk.ranking.methods.noise_tolerant import METHOD, clustering
from oncowalk.ranking.methods.noise_tolerant.clustering import clusters_of
from oncowalk.ranking.numerics import affinity
from oncowalk.ranking.numerics.affinity import Schedule
from tests.ranking import plain_go
from tests.ranking.simulated_study import modules, samples, study

SMALL_TERMS = {"top_terms": 3, "max_term_genes": 40}


def plain_s_n(network, seeds):
    graph = nx.Graph(zip(network.genes[network.source], network.genes[network.target], strict=True))
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    between = nx.betweenness_centrality(graph, normalized=False)
    lengths = [nx.shortest_path_length(graph, seed) for seed in set(seeds) if seed in graph]
    reached = [[each[gene] for each in lengths if gene in each] for gene in network.genes]
    measures = (
        [-graph.degree[gene] for gene in network.genes],
        [-round(between[gene], 7) for gene in network.genes],
        [np.mean(each) if each else np.inf for each in reached],
    )
    return rankdata(measures, axis=1).mean(axis=0)


def plain_s_e(inputs):
    genes, places = inputs.network.genes, []
    go_set, _ = plain_go.go_set(
        inputs.ontology, genes, inputs.seeds, top=3, largest=40, hallmarks=["GO:0001525"]
    )
    for clusters in clusters_of(inputs, genes, Schedule()).values():
        inside = pd.Series([gene in go_set for gene in clusters.genes], clusters.genes)
        hits, size = (inside.groupby(clusters.exemplar).transform(f) for f in ("sum", "size"))
        p = hypergeom.sf(hits - 1, len(inside), inside.sum(), size)
        places.append(pd.Series(rankdata(p) * len(genes) / len(inside), clusters.genes))
    return pd.concat(places, axis=1).mean(axis=1).reindex(genes).fillna((len(genes) + 1) / 2)


@given(
    st.lists(st.tuples(st.integers(0, 24), st.integers(0, 24)), min_size=1, max_size=50),
    st.booleans(),
    st.integers(1, 5),
)
def test_topology_against_networkx(pairs, directed, stride):
    network = Network.from_pairs(((f"G{a}", f"G{b}") for a, b in pairs), directed=directed)
    seeds = names([*network.genes[::stride], "ELSEWHERE"])
    ranking = rank(Inputs(network, seeds), "noise-tolerant", lambda_=0)
    np.testing.assert_allclose(ranking.working["s"], plain_s_n(network, seeds))
    assert np.isnan(ranking.working["s_e"]).all()


def test_long_paths_and_more_seeds_than_a_word_holds():
    network = Network.from_pairs((f"G{number}", f"G{number + 1}") for number in range(300))
    ranking = rank(Inputs(network, network.genes[:140]), "noise-tolerant", lambda_=0)
    np.testing.assert_allclose(ranking.working["s_n"], plain_s_n(network, network.genes[:140]))


@pytest.mark.parametrize("weight", [0.2, 1])
def test_the_whole_method_against_plain_loops(weight):
    inputs = study()
    ranking = rank(inputs, "noise-tolerant", lambda_=weight, **SMALL_TERMS)
    s_n, s_e = plain_s_n(inputs.network, inputs.seeds), plain_s_e(inputs)
    s = (1 - weight) * s_n + weight * s_e
    for name, expected in {"s_n": s_n, "s_e": s_e, "s": s}.items():
        np.testing.assert_allclose(ranking.working[name], expected)
    np.testing.assert_allclose(ranking.score, 1 - s / len(s), atol=1e-9)
    assert 0 < ranking.facts["go_set_genes"] < len(s)
    assert ranking.facts["go_terms"] == len(ranking.terms.terms)


def test_many_seed_sets_give_what_each_gives_alone():
    inputs, options = study(), METHOD.options.parse(SMALL_TERMS)
    seed_sets = [inputs.network.genes[first::stride] for first, stride in [(0, 8), (3, 2), (9, 50)]]
    for seeds, together in zip(
        seed_sets, METHOD.rank_each(inputs, options, seed_sets), strict=True
    ):
        alone = METHOD.rank(replace(inputs, seeds=seeds), options)
        np.testing.assert_array_equal(together.score, alone.score)


def test_ranking_again_reads_no_expression_values():
    inputs = study()
    first = rank(inputs, "noise-tolerant")
    unreadable = replace(inputs, expression=dict.fromkeys(inputs.expression))
    np.testing.assert_array_equal(rank(unreadable, "noise-tolerant").score, first.score)
    rank(replace(unreadable, seeds=inputs.seeds[:3]), "noise-tolerant", lambda_=0.7)


@pytest.mark.parametrize("setting", [{"damping": 0.8}, {"stable_steps": 50}, {"max_steps": 500}])
def test_other_clustering_options_cluster_again(setting):
    tasks = set()
    inputs = study()
    rank(inputs, "noise-tolerant")
    rank(replace(inputs, progress=lambda task, *_: tasks.add(task)), "noise-tolerant", **setting)
    assert tasks == {"Clustering first (180 genes)", "Clustering second (170 genes)"}


def test_an_interruption_keeps_the_finished_data_sets():
    inputs, tasks = study(), set()

    def interrupt(task, done, total):
        if "second" in task and done == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        rank(replace(inputs, progress=interrupt), "noise-tolerant")
    rank(replace(inputs, progress=lambda task, *_: tasks.add(task)), "noise-tolerant")
    assert {task.split()[1] for task in tasks if "Clustering" in task} == {"second"}


def test_a_data_set_too_large_is_refused_before_any_is_clustered(monkeypatch):
    inputs = study()
    genes = inputs.network.genes
    large = Expression(genes, samples(12), modules(np.random.default_rng(0), len(genes), 12))
    monkeypatch.setattr(system, "free_memory", lambda: affinity.memory_needed(200, 12))
    monkeypatch.setattr(clustering, "exemplars", lambda *_: pytest.fail("work was started"))
    with pytest.raises(ResourceError, match=r"240 genes of data set wide .* 200 genes would fit"):
        rank(replace(inputs, expression={**inputs.expression, "wide": large}), "noise-tolerant")


def test_flawed_rows_and_genes_outside_the_network_are_not_clustered():
    inputs = study()
    first = inputs.expression["first"]
    first.values[0, 3], first.values[1], first.values[2, 0] = np.nan, 0.1, np.inf
    clusters = clusters_of(inputs, inputs.network.genes[:100], Schedule())["first"]
    assert list(clusters.genes) == list(first.genes[3:100])


def test_a_data_set_with_four_samples_is_left_out():
    inputs = study()
    few = {"few": inputs.expression["first"].of_samples(np.arange(12) < 4)}
    ranking = rank(replace(inputs, expression=inputs.expression | few), "noise-tolerant")
    np.testing.assert_array_equal(ranking.score, rank(inputs, "noise-tolerant").score)
    assert any(note.startswith("Left out few: ") for note in ranking.notes)
    with pytest.raises(MissingDataError, match=r"\(few\).*5 samples.*lambda=0"):
        rank(replace(inputs, expression=few), "noise-tolerant")


@pytest.mark.parametrize(
    ("load", "gap"), [("go", {"ontology": None}), ("expression", {"expression": {}})]
)
def test_a_missing_load_is_named_with_its_waiver(load, gap):
    with pytest.raises(MissingDataError, match=f"oncowalk load {load}.*lambda=0"):
        rank(replace(study(), **gap), "noise-tolerant")


def test_not_converging_names_the_data_set():
    with pytest.raises(ConvergenceError, match="Data set first"):
        rank(study(), "noise-tolerant", max_steps=10)


def test_unannotated_seeds_leave_the_hallmarks():
    inputs = study()
    ranking = rank(replace(inputs, seeds=inputs.network.genes[-3:]), "noise-tolerant")
    assert list(ranking.terms.terms) == ["GO:0001525"]
    assert any("only hallmark terms" in note for note in ranking.notes)
