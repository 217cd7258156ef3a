"""The noise-tolerant method on real files."""

import numpy as np
import pytest

from oncowalk.loader.go import read_ontology
from oncowalk.model import names
from oncowalk.ranking import rank
from oncowalk.ranking.methods.noise_tolerant.go_set import HALLMARKS
from oncowalk.ranking.numerics.enrichment import annotation_matrix
from tests.ranking import plain_go
from tests.ranking.breast_study import breast_study

OBO = """format-version: 1.2

[Term]
id: GO:0000001
name: parent
namespace: biological_process

[Term]
id: GO:0000002
name: part
namespace: biological_process
alt_id: GO:0000009
relationship: part_of GO:0000001 ! parent

[Term]
id: GO:0000003
name: obsolete part
namespace: biological_process
is_obsolete: true

[Term]
id: GO:0000004
name: regulator
namespace: biological_process
relationship: regulates GO:0000001 ! parent
"""


@pytest.fixture(scope="module")
def study(data):
    return breast_study()


def test_five_data_sets_at_full_size(study):
    ranking = rank(study, "noise-tolerant")
    assert (ranking.facts["datasets"], ranking.facts["seeds_used"], ranking.notes) == (5, 37, ())
    assert 4000 < ranking.facts["go_set_genes"] < 6000
    table = ranking.table().set_index("gene")
    assert len(table) == len(study.network.genes)
    assert np.isfinite(table.to_numpy()).all()
    assert table["rank"][study.seeds].median() < len(table) / 10
    named = dict(zip(ranking.terms.terms, ranking.terms.columns["name"], strict=True))
    assert HALLMARKS.items() <= named.items()


def test_the_chosen_terms_against_scipy(study):
    terms = rank(study, "noise-tolerant", hallmarks="none").terms
    ontology = study.ontology
    for name, p in plain_go.p_values(ontology, study.network.genes, study.seeds, 500).items():
        expected = dict(zip(ontology.terms[list(p)], p.values(), strict=True))
        found = terms.columns[f"p_{name}"]
        np.testing.assert_allclose(found, [expected[term] for term in terms.terms], rtol=1e-8)
        assert set(sorted(expected, key=expected.get)[:50]) <= set(terms.terms)


def test_not_obsolete_and_regulates_give_no_membership_and_an_alt_id_does(tmp_path):
    rows = {"A": ("", 9), "B": ("NOT|", 2), "C": ("", 3), "D": ("", 4)}
    lines = [
        f"UniProtKB\tP{gene}\t{gene}\t{negation}involved_in\tGO:{term:07}\tPMID:1\tIDA\t\tP\t\t\t"
        "protein\ttaxon:9606\t20200101\tUniProt\t\t\n"
        for gene, (negation, term) in rows.items()
    ]
    (tmp_path / "go.obo").write_text(OBO)
    (tmp_path / "go.gaf").write_text("!gaf-version: 2.2\n" + "".join(lines))
    ontology = read_ontology(tmp_path / "go.obo", tmp_path / "go.gaf").value
    matrix = annotation_matrix(ontology, names(rows)).toarray()
    found = [set(ontology.term_name[held]) for held in matrix]
    assert found == [{"part", "parent"}, set(), set(), {"regulator"}]
