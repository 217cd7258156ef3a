import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import affinity_propagation

from oncowalk import system
from oncowalk.errors import ConvergenceError, ResourceError
from oncowalk.ranking.numerics import affinity, similarity
from oncowalk.ranking.numerics.affinity import Schedule, exemplars
from tests.ranking.simulated_study import modules


def dense_steps(s, damping):
    """Frey and Dueck's updates on whole matrices; yields r(k, k) and a(k, k) after each."""
    r, a, own = np.zeros_like(s), np.zeros_like(s), np.eye(len(s), dtype=bool)
    while True:
        second, best = np.sort(a + s, axis=1)[:, -2:].T[:, :, None]
        r = damping * r + (1 - damping) * (s - np.where(a + s == best, second, best))
        support = np.where(own, r, np.maximum(r, 0))
        others = support.sum(axis=0) - support
        a = damping * a + (1 - damping) * np.where(own, others, np.minimum(others, 0))
        yield r[own], a[own]


def off_diagonal_median(matrix):
    return np.median(matrix[np.triu_indices(len(matrix), 1)])


@given(st.integers(2, 70), st.integers(5, 12), st.sampled_from([0.7, 0.9]), st.integers(0, 99))
def test_messages_are_those_of_the_dense_algorithm(genes, columns, damping, seed):
    values = modules(np.random.default_rng(seed), genes, columns, count=1 + seed % 4)
    profiles = similarity.unit_profiles(values).astype(np.float32)
    with ThreadPoolExecutor(1) as pool:
        messages = affinity._Messages(profiles, pool)
        s = np.corrcoef(values)
        np.fill_diagonal(s, off_diagonal_median(s))
        for _, (r, a) in zip(range(25), dense_steps(s, damping), strict=False):
            messages.step(damping)
            np.testing.assert_allclose(messages.own_responsibility, r, atol=2e-4)
            np.testing.assert_allclose(messages.own_availability, a, atol=2e-4)


def test_the_clusters_of_r_apcluster(data):
    values = pd.read_table(data / "expected/apcluster.input.tsv.gz", index_col=0)
    expected = pd.read_table(data / "expected/apcluster.tsv", index_col=0)["exemplar"]
    found = values.index[exemplars(values.to_numpy(np.float32), Schedule())]
    assert list(found) == list(expected[values.index])
    assert found.nunique() == 36


@pytest.mark.parametrize("first_length", [1, 30])
def test_the_clusters_of_scikit_learn_however_short_the_lists_start(monkeypatch, first_length):
    monkeypatch.setattr(affinity, "_first_length", lambda genes: first_length)
    values = modules(np.random.default_rng(3), 300, 10, count=3, noise=1.2)
    s = np.corrcoef(values)
    centers, labels = affinity_propagation(
        s,
        preference=off_diagonal_median(s),
        damping=0.9,
        convergence_iter=100,
        max_iter=1000,
        random_state=0,
    )
    np.testing.assert_array_equal(exemplars(values, Schedule()), centers[labels])


@pytest.mark.parametrize("genes", [2, 3, 40, 901])
@pytest.mark.parametrize("bracket", [None, (0.5, 0.6), (-0.6, -0.5)])
def test_the_median_is_exact_even_when_the_sample_misleads(monkeypatch, genes, bracket):
    if bracket:
        monkeypatch.setattr(similarity, "_bracket", lambda profiles: bracket)
    values = modules(np.random.default_rng(genes), genes, 9)
    with ThreadPoolExecutor(2) as pool:
        found = similarity.median_correlation(
            similarity.unit_profiles(values).astype(np.float32), pool
        )
    assert found == pytest.approx(off_diagonal_median(np.corrcoef(values)), abs=2e-7)


@pytest.mark.parametrize("copies", [2, 7, 40])
def test_identical_profiles_settle_into_one_cluster_each(copies):
    exemplar = exemplars(np.repeat(np.eye(6), copies, axis=0), Schedule()).reshape(6, copies)
    assert (exemplar == exemplar[:, :1]).all()
    assert len(np.unique(exemplar)) == 6


@pytest.mark.parametrize("values", [[[1, 2, 3, 4, 5], [2, 1, 5, 3, 3]], [[1, 2, 3, 4, 6]] * 9])
def test_equal_similarities_make_one_cluster(values):
    assert len(set(exemplars(np.array(values, dtype=float), Schedule()))) == 1


def test_exemplars_that_oscillate_are_settled_by_more_damping(monkeypatch):
    values, schedule = modules(np.random.default_rng(0), 200, 8), Schedule(0.2, 30, 100)
    assert len(set(exemplars(values, schedule))) == pytest.approx(
        len(set(exemplars(values, Schedule()))), abs=2
    )
    monkeypatch.setattr(affinity, "ROUNDS", 1)
    with pytest.raises(ConvergenceError):
        exemplars(values, Schedule(0.2, 30, 400))


def test_the_cap_on_steps_is_an_error():
    with pytest.raises(ConvergenceError, match=r"after 80 steps.*0.9875.*max_steps"):
        exemplars(modules(np.random.default_rng(0), 50, 8), Schedule(max_steps=20))


def test_lists_that_outgrow_the_memory_are_an_error(monkeypatch):
    monkeypatch.setattr(system, "free_memory", lambda: 1000)
    with pytest.raises(ResourceError, match="ran out of memory"):
        exemplars(modules(np.random.default_rng(0), 50, 8), Schedule())


def test_the_peak_is_within_the_estimate_and_14_bytes_a_pair():
    values = modules(np.random.default_rng(0), 2000, 12, count=30)
    exemplars(values[:20], Schedule())
    tracemalloc.start()
    exemplars(values, Schedule())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < min(affinity.memory_needed(*values.shape), 14 * len(values) ** 2)


def test_threads_do_not_change_the_clusters(monkeypatch):
    values, found = modules(np.random.default_rng(1), 400, 7), []
    for threads in (1, 4):
        monkeypatch.setattr(system, "cores", lambda most, count=threads: count)
        found.append(exemplars(values, Schedule()))
    np.testing.assert_array_equal(*found)
