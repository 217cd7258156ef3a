import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logit
from scipy.stats import binom

from oncowalk.analyses.numerics.maximum_entropy import maximum_entropy
from oncowalk.analyses.numerics.overlaps import Overlaps, overlaps
from oncowalk.analyses.numerics.poisson_binomial import poisson_binomial

SEEDS = st.integers(0, 10**6)


@given(SEEDS)
def test_the_background_keeps_both_margins_with_additive_log_odds(seed):
    random = np.random.default_rng(seed)
    rows_in = np.array([np.ones(30, dtype=bool), np.arange(30) < 20])
    columns_in = np.array([np.arange(40) < 25, np.arange(40) >= 25])
    observed = rows_in.T @ columns_in
    ones = (random.random((30, 40)) < np.outer(random.random(30), random.random(40))) & observed
    p = maximum_entropy(ones.sum(1), ones.sum(0), rows_in, columns_in, np.arange(30))
    assert p.sum(1) == pytest.approx(ones.sum(1), abs=1e-3)
    assert p.sum(0) == pytest.approx(ones.sum(0), abs=1e-3)
    assert not p[~observed].any()
    assert np.ptp(np.diff(logit(p[:20]), axis=0), axis=1).max() < 1e-6


@given(st.lists(st.tuples(st.floats(0, 1), st.integers(1, 20)), min_size=1, max_size=6))
def test_the_distribution_is_that_of_one_trial_at_a_time(groups):
    p, trials = map(np.array, zip(*groups, strict=True))
    plain = np.ones(1)
    for each in np.repeat(p, trials):
        plain = np.convolve(plain, [1 - each, each])
    fewest, mass = poisson_binomial(p, trials)
    padded = np.pad(mass, (fewest, len(plain) - fewest - len(mass)))
    assert padded == pytest.approx(plain, rel=1e-9, abs=1e-110)


@pytest.mark.parametrize(("both", "p"), [(700, binom.cdf(700, 5000, 0.25)), (0, 1e-100)])
def test_far_tails_are_exact_down_to_the_floor(both, p):
    altered = np.tile(np.arange(5000) < both, (2, 1))
    found = overlaps(altered, np.full((2, 5000), 0.5), np.array([0]), np.array([1]), "exclusive")
    assert found.p[0] == pytest.approx(p, rel=1e-9, abs=0)


def test_two_sided_q_values_count_the_chances_in_both_tails():
    random = np.random.default_rng(0)
    rate = random.uniform(0.2, 0.7, 6)
    altered = random.random((6, 40)) < rate[:, None]
    altered[1], altered[3] = altered[0], ~altered[2]
    first, second = np.array(list(itertools.combinations(range(6), 2))).T
    found = overlaps(altered, np.tile(rate[:, None], 40), first, second, "both")
    null, k = binom(40, (rate[first] * rate[second])[:, None]), np.arange(41)
    attainable = np.minimum(2 * np.minimum(null.cdf(k), null.sf(k - 1)), 1)
    p = attainable[np.arange(15), (altered[first] & altered[second]).sum(1)]
    fdr = np.array([null.pmf(k)[attainable <= t].sum() / (p <= t).sum() for t in p])
    assert found.p == pytest.approx(p)
    assert found.q == pytest.approx([max(fdr[p >= t].min(), t) for t in p])


def test_the_interval_is_garwoods():
    low, high = Overlaps(np.array([0, 10]), np.array([1.0, 2.0]), None, None).ratio_interval()
    assert [*low, *high] == pytest.approx([0, 4.795 / 2, 3.689, 18.39 / 2], rel=1e-3)
