import numpy as np
import pytest
from hypothesis import given

from oncowalk.errors import MissingDataError
from oncowalk.model import Inputs, Network, names
from oncowalk.ranking import rank
from oncowalk.ranking.numerics import walks
from tests.ranking.cases import calls_from, graph_of, networks, random_altered, random_expression
from tests.ranking.published import dawnrank_example, expected

IDS = [f"P{number}" for number in range(24)]


def plain_picks(network, expression, altered):
    graph, events = graph_of(network, directed=False), set()
    for gene, row in zip(expression.genes, expression.values[:, :20].astype(float), strict=True):
        if np.ptp(row) > 0:
            outlying = abs(row - row.mean()) >= 2 * row.std(ddof=1)
            events |= {(IDS[tumor], gene) for tumor in np.flatnonzero(outlying)}

    def covered(gene):
        near = {gene, *graph.adj.get(gene, ())}
        return {(who, what) for who, what in events if what in near and gene in altered[who]}

    candidates = sorted(set().union(*altered.values()))
    while newly := covered(best := max(candidates, key=lambda gene: len(covered(gene)))):
        events -= newly
        yield best, len(newly)


@given(networks().filter(lambda network: (network.source * network.target).any()))
def test_equals_plain_loops(network):
    measured = names(["ALONE", "CONSTANT", "GAPPED", *network.genes[1:]])
    expression = random_expression(measured, IDS, normal=range(20, 24))
    expression.values[[0, 2], 0] = 20
    expression.values[1], expression.values[2, 5] = 0.1, np.nan
    altered = random_altered(names([*measured[:3], *network.genes]), IDS[:20])
    altered["P0"] += ["GAPPED"]
    inputs = Inputs(network, alterations=(calls_from(altered),), expression={"x": expression})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(walks, "BLOCK_CELLS", 16)
        table = rank(inputs, "drivernet").table()
    picks = list(plain_picks(network, expression, altered))
    assert list(zip(table.gene, table.score, strict=True)) == picks
    assert table.pick.tolist() == list(range(1, len(picks) + 1))


def test_equals_the_r_package_and_goes_on(data):
    ranking = rank(dawnrank_example(data), "drivernet")
    published = expected(data, "drivernet.tsv").covered_events
    assert ranking.score[:22].tolist() == published.tolist()
    assert ranking.genes[:22].tolist() == published.index.tolist()
    assert (len(ranking.genes), ranking.facts["events_covered"]) == (307, 1866)


@pytest.mark.parametrize("tumors", [1, 5])
def test_too_few_tumours_for_any_outlier(tumors):
    expression = {"x": random_expression("AB", IDS[:tumors])}
    calls = (calls_from({"P0": "AB"}),)
    with pytest.raises(MissingDataError, match=f"over the {tumors} tumours.*deviations"):
        rank(Inputs(Network.from_pairs(["AB"]), names([]), calls, expression), "drivernet")
