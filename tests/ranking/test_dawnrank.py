from collections import Counter
from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from scipy.stats import rankdata

from oncowalk.errors import MissingDataError
from oncowalk.model import Inputs, Network, names
from oncowalk.ranking import rank
from oncowalk.ranking.numerics import walks
from tests.ranking.cases import (
    calls_from,
    graph_of,
    networks,
    random_altered,
    random_expression,
    scores_of,
)
from tests.ranking.published import dawnrank_example, expected

IDS = ["P1", "P2-t", "P3-t", "P4-t", "P5-t", "P1", "P2-n1", "P2-n2", "P9-n"]
NORMALS_OF = [[0], [1, 2], [0, 1, 2, 3], [0, 1, 2, 3], [0, 1, 2, 3]]


def plain_patient(a, change):
    f = abs((change - change.mean()) / change.std(ddof=1))
    f /= f.sum()
    c = a.sum(axis=0)
    w, d, r = a / np.maximum(c, 1), c / (c + 3), f
    while True:
        r, before = d * (w @ r) + (1 - d) * f, r
        if np.linalg.norm(r - before) < 1e-4:
            return r


def plain_vote(genes, scores, altered):
    wins, contests = Counter(), Counter()
    for column, hit in zip(scores.T, altered, strict=False):
        ranks = zip(genes, rankdata(column), strict=True)
        standing = {gene: place * (100 if gene in hit else 85) for gene, place in ranks}
        for g, h in permutations(set().union(*altered), 2):
            if g in hit or h in hit:
                wins[g] += (np.sign(standing[g] - standing[h]) + 1) / 2
                contests[g] += 1
    return {gene: wins[gene] / contests[gene] for gene in contests}


@given(networks(genes=25))
def test_equals_plain_loops(network):
    genes = names([*network.genes, "X", "Y", "Z"])
    expression = random_expression(genes, IDS, normal=range(5, 9))
    expression.values[1, 1] = expression.values[2, 6] = np.nan
    altered = random_altered(genes, ["P1", "P2", "P3-t", "P4-other"])
    altered["P1"].append("Z")
    inputs = Inputs(network, alterations=(calls_from(altered),), expression={"x": expression})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(walks, "BLOCK_CELLS", 2 * len(genes))
        ranking = rank(inputs, "dawnrank")

    graph = graph_of(network)
    graph.add_nodes_from("XYZ")
    a = nx.to_numpy_array(graph, nodelist=genes)
    tumors, normals = (
        np.nan_to_num(part, nan=np.nanmean(part))
        for part in np.hsplit(expression.values.astype(float), [5])
    )
    changes = [tumors[:, t] - normals[:, own].mean(axis=1) for t, own in enumerate(NORMALS_OF)]
    patients = ranking.patients
    exact = np.transpose([plain_patient(a, change) for change in changes])
    assert patients.score == pytest.approx(exact, abs=1e-6)
    assert [{*genes[hit]} for hit in patients.altered.T] == [*map(set, altered.values()), set()]
    votes = plain_vote(genes, patients.score, list(altered.values()))
    assert scores_of(ranking) == pytest.approx(votes)
    assert (ranking.facts["tumors"], ranking.facts["tumors_with_normal"]) == (5, 2)
    assert np.isnan(expression.values).sum() == 2


def test_equals_the_r_package(data):
    ranking = rank(dawnrank_example(data), "dawnrank")
    cohort = expected(data, "dawnrank.cohort.tsv").score.to_dict()
    assert scores_of(ranking) == pytest.approx(cohort, abs=2e-4)
    published, patients = expected(data, "dawnrank.patients.tsv.gz"), ranking.patients
    found = pd.DataFrame(patients.score, patients.genes, patients.samples.id)
    np.testing.assert_allclose(found.loc[published.index, published.columns], published, atol=1e-9)


def pair_of(expression):
    calls = calls_from({"P1": "A"})
    return Inputs(Network.from_pairs(["AB"]), alterations=(calls,), expression={"x": expression})


def test_one_altered_gene_in_a_tumour_just_like_its_normal():
    expression = random_expression("AB", ["P1", "P1"], normal=[1])
    expression.values[:, 0] = expression.values[:, 1]
    ranking = rank(pair_of(expression), "dawnrank")
    assert ranking.patients.score[:, 0] == pytest.approx([0.5, 0.5])
    assert scores_of(ranking) == {"A": 1}


def test_no_normals():
    with pytest.raises(MissingDataError, match=r"no normals.*--normal"):
        rank(pair_of(random_expression("AB", ["P1", "P2"])), "dawnrank")
