from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oncowalk.errors import InputError
from oncowalk.evaluation.metrics import average_precision, f_score, gene_ranks, precision_recall
from oncowalk.model import Ranking, names

SCORES = st.lists(st.integers(0, 3), min_size=1, max_size=6)
GENES = st.sets(st.sampled_from("abcdefz"))


def ranking_of(scores):
    return Ranking(names("abcdef"[: len(scores)]), np.array(scores, dtype=float))


def every_order(ranking, without):
    """Each way to list the genes best first."""
    score = dict(zip(ranking.genes, ranking.score, strict=True))
    orders = permutations(set(score) - without)
    return [order for order in orders if sorted(order, key=score.get, reverse=True) == list(order)]


def test_average_precision_by_hand():
    ranking, benchmark = ranking_of([6, 5, 4, 3, 2, 1]), names("acz")
    assert average_precision(ranking, benchmark) == pytest.approx((1 + 2 / 3) / 3)
    assert average_precision(ranking, benchmark, top=2) == pytest.approx(1 / 2)
    assert average_precision(ranking, benchmark, exclude=names("a")) == pytest.approx(1 / 2 / 2)
    assert np.isnan(average_precision(ranking, benchmark, exclude=benchmark))


@given(SCORES, GENES, GENES, st.integers(1, 8))
def test_recovery_is_the_mean_over_all_orders_of_ties(scores, benchmark, seeds, top):
    ranking, wanted = ranking_of(scores), (benchmark | {"y"}) - seeds
    found = precision_recall(ranking, names([*benchmark, "y", "y"]), exclude=names(seeds), top=top)
    orders = every_order(ranking, seeds)
    hit = np.array([[gene in wanted for gene in (*order, *"-" * top)][:top] for order in orders])
    precision = hit.cumsum(axis=1) / np.arange(1, top + 1)
    np.testing.assert_allclose(found.precision, precision.mean(axis=0))
    np.testing.assert_allclose(found.recall, hit.cumsum(axis=1).mean(axis=0) / len(wanted))
    average = (precision * hit).sum(axis=1).mean() / min(top, len(wanted))
    assert found.average_precision == pytest.approx(average)


@given(SCORES, GENES, st.integers(1, 7))
def test_gene_ranks_are_the_mean_over_all_orders_of_ties(scores, seeds, top):
    ranking, genes = ranking_of(scores), names("caz")
    found = gene_ranks(ranking, genes, names(seeds))
    for subset, without in (("all", set()), ("new", seeds)):
        orders = every_order(ranking, without)
        ranks = np.array([[o.index(g) + 1 if g in o else np.nan for g in genes] for o in orders])
        placed, inside = found[subset], ranks <= top
        np.testing.assert_allclose(placed.rank, ranks.mean(axis=0))
        np.testing.assert_allclose(placed.probability_in_top(top), inside.mean(axis=0))
        np.testing.assert_allclose(placed.rank_in_top(top), np.where(inside, ranks, 0).mean(0))
        assert placed.size == len(orders[0])


def test_an_empty_top_is_refused():
    with pytest.raises(InputError, match="at least 1"):
        average_precision(ranking_of([1]), ["a"], top=0)


def test_f_score():
    assert f_score(2, 4, 8) == pytest.approx(2 * 0.5 * 0.25 / 0.75)
    assert f_score(0, 0, 8) == 0
