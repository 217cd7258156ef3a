from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import hypergeom

from oncowalk.errors import InputError, MissingDataError
from oncowalk.model import names
from oncowalk.ranking.inputs import seeds_in
from oncowalk.ranking.methods.noise_tolerant.go_set import GoSetOptions, GoSets
from oncowalk.ranking.numerics.enrichment import TermIndex, annotation_matrix
from oncowalk.ranking.numerics.hypergeometric import log_tail
from tests.ranking import plain_go
from tests.ranking.simulated_study import index, study

STUDY = study()
GENES, ONTOLOGY = STUDY.network.genes, STUDY.ontology


@given(st.integers(1, 20_000), st.integers(0, 99))
def test_the_tail_is_scipys(population, seed):
    random = np.random.default_rng(seed)
    marked, drawn = random.integers(0, [[population + 1], [min(population, 600) + 1]], (2, 12))
    hits = random.integers(0, np.minimum(marked, drawn) + 1)
    expected = hypergeom.logsf(hits - 1, population, marked, drawn)
    np.testing.assert_allclose(log_tail(hits, population, marked, drawn), expected, atol=1e-9)


def test_the_tail_goes_below_the_smallest_float():
    assert log_tail([900], 16_000, 1000, 900)[0] == pytest.approx(
        hypergeom.logpmf(900, 16_000, 1000, 900)
    )


def test_the_exact_cluster_p_value_agrees_with_the_papers_random_draws():
    random, genes, in_go_set = np.random.default_rng(0), 3000, 900
    sizes, hits = np.array([20, 40, 40, 90, 150]), np.array([8, 12, 17, 36, 38])
    exact = np.exp(log_tail(hits, genes, in_go_set, sizes))
    draws = np.array([random.choice(genes, in_go_set, replace=False) for _ in range(1000)])
    overlaps = (draws[:, :, None] < sizes).sum(axis=1)
    counted = (overlaps >= hits).mean(axis=0)
    assert (np.abs(counted - exact) < 3 * np.sqrt(exact * (1 - exact) / 1000)).all()
    z = (hits - overlaps.mean(axis=0)) / overlaps.std(axis=0)
    np.testing.assert_array_equal(np.argsort(-z), np.argsort(exact))


@pytest.mark.parametrize("without", [(), ("IEA",)])
def test_annotations_are_propagated(without):
    genes = names(["UNKNOWN", *GENES[::-2]])
    matrix = annotation_matrix(
        ONTOLOGY, genes, namespace="biological_process", without_evidence=without
    )
    found = {term: set(genes[held]) for term, held in enumerate(matrix.toarray().T) if held.any()}
    assert found == plain_go.members(ONTOLOGY, genes, without)


def check_p_values(ontology, genes, listed, largest):
    found = TermIndex(ontology, genes, max_term_genes=largest).test(seeds_in(genes, listed))
    for name, p in plain_go.p_values(ontology, genes, listed, largest).items():
        expected = np.ones(len(ontology.terms))
        expected[list(p)] = list(p.values())
        np.testing.assert_allclose(np.exp(getattr(found, name)), expected, rtol=1e-8)
    return found


@settings(max_examples=15)
@given(st.integers(0, 999), st.integers(1, 30), st.sampled_from([40, 500]))
def test_p_values_against_scipy(seed, count, largest):
    ontology = study(seed).ontology
    check_p_values(ontology, GENES, GENES[: 8 * count : 8], largest)


def test_conditioning_discounts_the_parents_of_significant_terms():
    found = check_p_values(ONTOLOGY, GENES, GENES[::8], 500)
    assert (found.conditional > found.hypergeometric + 1).any()


@pytest.mark.parametrize(("hallmarks", "terms"), [("default", ["GO:0001525"]), ("none", [])])
def test_the_go_set_is_the_union_of_each_statistics_best_terms(hallmarks, terms):
    options = GoSetOptions(top_terms=3, max_term_genes=40, hallmarks=hallmarks)
    found = GoSets(ONTOLOGY, GENES, options).of(seeds_in(GENES, GENES[::8]))
    genes, chosen = plain_go.go_set(ONTOLOGY, GENES, GENES[::8], top=3, largest=40, hallmarks=terms)
    assert set(GENES[found.members]) == genes
    assert dict(zip(found.terms.terms, found.terms.columns["chosen_by"], strict=True)) == chosen


def test_a_hallmark_is_exempt_from_the_size_limit():
    options = GoSetOptions(top_terms=0, max_term_genes=5, hallmarks=" go:9000000; ")
    found = GoSets(ONTOLOGY, GENES, options).of(index([0]))
    assert set(GENES[found.members]) == plain_go.members(ONTOLOGY, GENES)[0]
    assert np.isnan(found.terms.columns["p_ease"]).all()


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"hallmarks": "GO:1234567"}, InputError, "'GO:1234567' is not a current"),
        ({"hallmarks": "GO:9000059"}, InputError, "biological-process"),
        ({"without_evidence": "IAE"}, InputError, "'IAE' is not a GO evidence code"),
        ({"without_evidence": "iea, ida, ND"}, MissingDataError, "No gene of the network"),
    ],
)
def test_bad_options_are_named(settings, error, message):
    with pytest.raises(error, match=message):
        GoSets(ONTOLOGY, GENES, GoSetOptions.parse(settings))


def test_a_circle_of_links_is_an_error_not_a_hang():
    circular = replace(ONTOLOGY, child=index([41, 42]), parent=index([42, 41]))
    with pytest.raises(InputError, match="circle"):
        TermIndex(circular, GENES).test(index([1]))
