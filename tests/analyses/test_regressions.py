"""The regressions and survival curves, against statsmodels and scipy."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from oncowalk.analyses.numerics.hazards import cox, kaplan_meier, log_rank
from oncowalk.analyses.numerics.likelihood import effect_of
from oncowalk.analyses.numerics.logistic import logistic
from tests.analyses.oracles import cox_by_statsmodels, logistic_by_statsmodels


def drawn(size=150):
    random = np.random.default_rng(0)
    carrier = random.random(size) < 0.3
    design = np.column_stack([carrier, random.normal(carrier, 1), random.random(size) < 0.5])
    time = np.ceil(random.exponential(10 * np.exp(-design @ [0.7, 0.3, 0])))
    return design, time, random.random(size) < 0.7


@pytest.mark.slow
def test_ratios_intervals_and_p_values_are_those_of_statsmodels():
    design, time, event = drawn()
    ours = effect_of(cox(design, time, event), 3)
    assert ours == pytest.approx(cox_by_statsmodels(design, time, event), rel=2e-3)
    design = np.column_stack([design, np.ones(len(time))])
    ours = effect_of(logistic(design, time < 5), 4)
    assert ours == pytest.approx(logistic_by_statsmodels(design, time < 5), rel=2e-3)


def test_curves_and_the_log_rank_test_are_those_of_scipy():
    design, time, event = drawn()
    carrier = design[:, 0] > 0
    sides = [stats.CensoredData.right_censored(time[it], ~event[it]) for it in (carrier, ~carrier)]
    assert log_rank(time, event, carrier)[1] == pytest.approx(stats.logrank(*sides).pvalue)
    curve = kaplan_meier(time[carrier], event[carrier])
    assert curve["survival"].tolist() == pytest.approx(stats.ecdf(sides[0]).sf.evaluate(curve.time))


def test_pairs_give_the_ratio_of_the_two_kinds_that_disagree():
    first = np.array([1] * 12 + [0] * 4 + [1] * 30 + [0] * 30, dtype=bool)
    second = np.array([0] * 12 + [1] * 4 + [1] * 30 + [0] * 30, dtype=bool)
    design = np.column_stack([np.arange(152) < 76, np.ones(152)])
    model = logistic(design, np.append(first, second), np.arange(152).reshape(2, -1))
    assert effect_of(model, 2).ratio == pytest.approx(3, rel=1e-3)


ROWS = st.tuples(st.booleans(), st.booleans(), st.integers(0, 4), st.integers(-3, 3))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(ROWS, min_size=1, max_size=14))
def test_any_small_table_has_a_finite_interval_that_agrees_with_its_p_value(rows):
    carrier, event, time, other = (np.array(it) for it in zip(*rows, strict=True))
    design = np.column_stack([carrier, other, np.ones(len(rows))])
    for model, width in ((logistic(design, event), 3), (cox(design[:, :2], time, event), 2)):
        ratio, low, high, p = effect_of(model, width)
        assert 0 < low < ratio < high < np.inf
        assert (low < 1 < high) == (p > 0.05) or p == pytest.approx(0.05, abs=1e-3)
