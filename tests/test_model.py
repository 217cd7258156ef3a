import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from oncowalk.model import Alterations, Expression, Network, Ranking, Samples, names
from oncowalk.model.arrays import vocabulary
from oncowalk.queries.store.packing import pack, rebuilt, unpack

GENES = st.sampled_from("ABCDEF")
PAIRS = st.lists(st.tuples(GENES, GENES), min_size=1)
CALLS = st.lists(st.tuples(GENES, st.sampled_from(["p1", "p2", "q1"]), st.integers(0, 11)))


def edges(network):
    return list(zip(network.genes[network.source], network.genes[network.target], strict=True))


@given(PAIRS, st.booleans(), st.dictionaries(GENES, st.sampled_from(["", "A", "Z"])))
def test_renaming_a_network_merges_edges_and_makes_no_loops(pairs, directed, renames):
    network = Network.from_pairs(pairs, directed=directed)
    renamed = network.renamed(names(renames.get(gene, gene) for gene in network.genes))
    expected = set()
    for a, b in pairs:
        ends = renames.get(a, a), renames.get(b, b)
        if all(ends) and (a == b or ends[0] != ends[1]):
            expected.add(ends if directed else tuple(sorted(ends)))
    assert edges(renamed) == sorted(expected)
    assert list(renamed.genes) == sorted({gene for edge in expected for gene in edge})


@given(PAIRS, PAIRS)
def test_in_a_directed_union_undirected_edges_run_both_ways(directed, undirected):
    parts = [Network.from_pairs(directed, directed=True), Network.from_pairs(undirected)]
    expected = {*directed, *undirected, *((b, a) for a, b in undirected)}
    assert edges(Network.union(parts)) == sorted(expected)


def alterations(calls):
    (genes, gene), (ids, sample) = (vocabulary(names(c[n] for c in calls)) for n in (0, 1))
    samples = Samples(ids, names(id[0] for id in ids), np.zeros(len(ids), bool))
    kind, zeros = np.array([c[2] for c in calls], np.int8), np.zeros(len(calls), np.int32)
    return Alterations("variants", genes, samples, gene, sample, kind, zeros, zeros, names([""]))


@given(CALLS, CALLS)
def test_a_patient_counts_once_across_samples_and_files(first, second):
    joined = Alterations.joined([alterations(first), alterations(second)])
    altered = {(gene, id[0]) for gene, id, kind in first + second if kind > 1}
    expected = [sum(gene == own for own, _ in altered) for gene in joined.genes]
    assert joined.altered_patients.tolist() == expected


def test_of_a_genes_probes_the_highest_usable_one_stays():
    values = np.array([[9, 9], [1, 2], [8, np.nan], [3, 4], [5, 5]], np.float32)
    samples = Samples(names("ST"), names("ST"), np.zeros(2, bool))
    kept = Expression(names("vwxyz"), samples, values).renamed(names("AAAAB"))
    assert (kept.genes.tolist(), kept.values.tolist()) == (["A", "B"], [[3, 4], [5, 5]])


@given(st.lists(st.integers(0, 4), min_size=1))
def test_tied_scores_share_a_rank(scores):
    table = Ranking(names(map(str, range(len(scores)))), np.array(scores, float)).table()
    assert table["rank"].tolist() == [1 + sum(s > own for s in scores) for own in table["score"]]
    assert table["score"].is_monotonic_decreasing


@given(st.lists(st.text(), max_size=4), st.integers(0, 3), st.data())
def test_a_packed_value_comes_back_the_same(genes, columns, data):
    values = data.draw(arrays(np.float32, (len(genes), columns)))
    ids = names(map(str, range(columns)))
    value = Expression(names(genes), Samples(ids, ids, np.arange(columns) > 0), values)
    back = rebuilt(Expression, unpack(pack(value)))
    assert back.genes.tolist() == genes
    assert back.samples.normal.tolist() == value.samples.normal.tolist()
    np.testing.assert_array_equal(back.values, values, strict=True)
