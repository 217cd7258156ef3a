"""rwr, frequency, MUFFINN and uKIN against plain loops, and what they share with Driver_IRW."""

from collections import Counter
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given

from oncowalk.errors import ConvergenceError, MissingDataError
from oncowalk.model import AlterationKind, GeneFeatures, Inputs, names
from oncowalk.ranking import method_named, rank
from oncowalk.ranking.numerics import walks
from tests.ranking.cases import (
    calls_from,
    graph_of,
    network_from,
    networks,
    random_altered,
    random_network,
    scores_of,
)

SEEDED = ["driver-irw", "rwr", "ukin"]
ON_ALTERATIONS = ["driver-irw", "muffinn-max", "muffinn-sum", "ukin"]


def cohort_on(network):
    altered = random_altered(network.genes, ["P1", "P2", "P3", "P4"])
    patients = Counter(gene for genes in altered.values() for gene in genes)
    return Inputs(network, network.genes[::4], (calls_from(altered),)), patients


@given(networks())
def test_rwr(network):
    inputs, _ = cohort_on(network)
    a = nx.to_numpy_array(graph_of(network, directed=False), nodelist=network.genes)
    start = np.isin(network.genes, inputs.seeds) / len(inputs.seeds)
    exact = np.linalg.solve(np.eye(len(a)) - 0.3 * a / a.sum(axis=0), 0.7 * start)
    assert rank(inputs, "rwr").score == pytest.approx(exact, abs=1e-9)


def test_frequency_counts_patients_not_calls_or_samples():
    variants = calls_from({"P1-a": "AAB", "P1-b": "A", "P2": "A"})
    silent = calls_from({"P3": "BC"}, AlterationKind.SILENT)
    assert scores_of(rank(Inputs(alterations=(variants, silent)), "frequency")) == {"A": 2, "B": 1}
    with pytest.raises(MissingDataError, match="silent"):
        rank(Inputs(alterations=(silent,)), "frequency")


@given(networks())
def test_muffinn(network):
    inputs, f = cohort_on(network)
    near = graph_of(network, directed=False, self_loops=False)
    by_max = {g: f[g] + max((f[j] for j in near[g]), default=0) for g in near}
    by_sum = {g: f[g] + sum(f[j] / near.degree[j] for j in near[g]) for g in near}
    assert scores_of(rank(inputs, "muffinn-max")) == by_max
    assert scores_of(rank(inputs, "muffinn-sum")) == pytest.approx(by_sum)


def test_muffinn_max_takes_weights_as_shares_of_the_largest():
    network = replace(network_from([(0, 1), (0, 2)]), weight=np.array([800.0, 200.0]))
    _, b, c = network.genes
    calls = calls_from({"P1": [b, c], "P2": [c], "P3": [c]})
    assert rank(Inputs(network, alterations=(calls,)), "muffinn-max").score.tolist() == [1, 1, 3]


@given(networks())
def test_ukin(network):
    inputs, f = cohort_on(network)
    genes, n = network.genes, len(network.genes)
    lengths = np.linspace(300, 9000, n)
    features = GeneFeatures(genes, names(["coding_length"]), lengths[:, None])
    a = nx.to_numpy_array(graph_of(network, directed=False, self_loops=False), nodelist=genes)
    q = np.linalg.solve(np.diag(a.sum(axis=1) + 1) - a, np.isin(genes, inputs.seeds)) + 1e-5
    p = np.array([row * q / (row @ q) if row.any() else row for row in a])
    rate = np.array([f[gene] for gene in genes]) / lengths
    exact = np.linalg.solve(np.eye(n) - 0.5 * p.T, rate / rate.sum() + 1e-5)
    ranking = rank(replace(inputs, features=features), "ukin")
    assert ranking.score == pytest.approx(exact / exact.sum(), abs=1e-7)
    assert ranking.notes == ()


def test_ukin_says_what_stands_in_for_coding_lengths():
    inputs, _ = cohort_on(network_from(nx.path_graph(5).edges))

    def with_lengths(*lengths):
        values = np.array(lengths, dtype=float)[:, None]
        genes = inputs.network.genes[: len(lengths)]
        features = GeneFeatures(genes, names(["coding_length"]), values)
        return rank(replace(inputs, features=features), "ukin")

    none, some = rank(inputs, "ukin"), with_lengths(-1, 100, 200, 900)
    assert "No coding lengths" in none.notes[0]
    assert none.score == pytest.approx(with_lengths(7, 7, 7, 7, 7).score)
    assert "2 of 5 genes" in some.notes[0]
    assert some.score == pytest.approx(with_lengths(200, 100, 200, 900, 200).score)


@pytest.mark.parametrize("name", sorted({*SEEDED, *ON_ALTERATIONS, "frequency"}))
def test_many_seed_sets_give_what_each_gives_alone(name, monkeypatch):
    inputs, _ = cohort_on(random_network(0, 60, 3, directed=True))
    monkeypatch.setattr(walks, "BLOCK_CELLS", 200)
    seed_sets = [inputs.network.genes[first :: first + 2] for first in range(8)]
    method = method_named(name)
    rankings = method.rank_each(inputs, method.options(), seed_sets)
    for seeds, ranking in zip(seed_sets, rankings, strict=True):
        alone = rank(replace(inputs, seeds=seeds), name)
        assert ranking.score == pytest.approx(alone.score, abs=1e-12)
        assert ranking.facts == alone.facts


@pytest.mark.parametrize("name", SEEDED)
def test_genes_in_symmetric_places_are_tied(name):
    network = network_from(nx.hoffman_singleton_graph().edges)
    inputs = Inputs(network, network.genes[:1], (calls_from({"P": network.genes}),))
    assert len(set(rank(inputs, name).score)) == 3


@pytest.mark.parametrize(
    ("methods", "change", "message"),
    [
        (SEEDED, {"seeds": names(["X"])}, "No seed"),
        (ON_ALTERATIONS, {"alterations": (calls_from({"P": "X"}),)}, "None of the .* is altered"),
        ({*SEEDED, *ON_ALTERATIONS}, {"network": network_from([])}, "has no edges"),
    ],
)
def test_degenerate_inputs(methods, change, message):
    inputs, _ = cohort_on(random_network(0, 20, 2))
    for name in methods:
        with pytest.raises(MissingDataError, match=message):
            rank(replace(inputs, **change), name)


@pytest.mark.parametrize("name", SEEDED)
def test_reaching_the_cap_is_an_error(name):
    with pytest.raises(ConvergenceError, match="max_steps"):
        rank(cohort_on(random_network(0, 20, 2))[0], name, max_steps=2)
