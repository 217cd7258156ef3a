import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from oncowalk.errors import MissingDataError
from oncowalk.model import Network
from oncowalk.ranking.numerics.coexpression import differential_coexpression, has_both_groups
from tests.ranking.cases import networks, random_expression
from tests.ranking.published import dawnrank_example, expected

IDS = [f"S{number}" for number in range(30)]


def pairs_of(found):
    return list(zip(found.genes[found.source], found.genes[found.target], strict=True))


def pearson(x, y):
    both = np.isfinite(x) & np.isfinite(y)
    x, y = x[both].astype(float), y[both].astype(float)
    if len(x) < 3 or not np.ptp(x) or not np.ptp(y):
        return np.nan, np.nan, len(x)
    return *stats.pearsonr(x, y), len(x)


@given(networks(genes=10), st.sampled_from([0, 0.1, 0.6]))
def test_equals_scipy_pair_by_pair(network, missing):
    expression = random_expression(network.genes[1:], IDS, normal=range(0, 30, 3))
    values, normal = expression.values, expression.samples.normal
    values[:1, normal] = 0.1
    values[np.random.default_rng(1).random(values.shape) < missing] = np.nan
    found = differential_coexpression(network, expression)

    row = dict(zip(expression.genes, values, strict=True))
    wanted = {tuple(sorted(pair)) for pair in pairs_of(network) if len({*pair} & {*row}) == 2}
    assert pairs_of(found) == sorted(wanted)
    assert set(found.genes) == {gene for pair in wanted for gene in pair}
    (r_t, p_t, n_t), (r_n, p_n, n_n) = (
        np.reshape([pearson(row[a][group], row[b][group]) for a, b in sorted(wanted)], (-1, 3)).T
        for group in (~normal, normal)
    )
    columns = [found.r_tumor, found.p_tumor, found.r_normal, found.p_normal]
    np.testing.assert_allclose(columns, [r_t, p_t, r_n, p_n], rtol=1e-7)
    assert np.array_equal(found.differential, (p_t < 0.05) ^ (p_n < 0.05))

    tested = np.isfinite(r_t + r_n) & (np.minimum(n_t, n_n) > 3)
    error = np.sqrt(1 / (n_t[tested] - 3) + 1 / (n_n[tested] - 3))
    z = (np.arctanh(r_t[tested]) - np.arctanh(r_n[tested])) / error
    q = stats.false_discovery_control(2 * stats.norm.sf(abs(z))) if tested.any() else []
    np.testing.assert_allclose(found.q_change[tested], q, rtol=1e-7)
    assert np.isnan(found.q_change[~tested]).all()


def test_a_sign_reversal_escapes_the_papers_rule_but_not_fishers_test():
    expression = random_expression("ABC", IDS, normal=range(15))
    a = expression.values[0]
    expression.values[1:] = np.where(expression.samples.normal, a, -a), a
    found = differential_coexpression(Network.from_pairs(["AB", "AC"]), expression)
    assert not found.differential.any()
    assert found.q_change == pytest.approx([0, 1], abs=1e-3)


@pytest.mark.parametrize("normals", [0, 3, 27, 30])
def test_too_few_of_either_group(normals):
    expression = random_expression("AB", IDS, normal=range(normals))
    assert not has_both_groups(expression.samples)
    with pytest.raises(MissingDataError, match=f"has {30 - normals} and {normals}.*--normal"):
        differential_coexpression(Network.from_pairs(["AB"]), expression)


def test_equals_r_cor_test(data):
    inputs = dawnrank_example(data)
    found = differential_coexpression(inputs.network, inputs.expression["example"])
    table = expected(data, "coexpression.tsv.gz").reset_index()
    table.index = pd.MultiIndex.from_arrays(np.sort(table[["source", "target"]], axis=1).T)
    table = table[~table.index.duplicated()].sort_index()
    assert pairs_of(found) == table.index.tolist()
    assert np.array_equal(found.differential, table.differential == 1)
    for column in ("r_tumor", "p_tumor", "r_normal", "p_normal"):
        np.testing.assert_allclose(getattr(found, column), table[column], atol=1e-6)
