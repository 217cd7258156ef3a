"""Protein domains: the choice of a protein, and the domain at a residue."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oncowalk.errors import InputError
from oncowalk.loader.domains import read_domains
from oncowalk.model import Domain, names

HEADER = ("HGNC", "refseq.ID", "aa.length", "Start", "End", "Label", "domain.anno")
ROWS = [
    ("AAA1", "NM_2", 300, 10, 60, "SH2", "Binds phosphotyrosine; pfam1"),
    ("AAA1", "NM_3", 500, 210, 260, "SH2", "NA"),
    ("AAA1", "NM_3", 500, 200, 510, "Kinase", "Catalytic domain; pfam2"),
    ("AAA1", "NM_4", 500, 1, 500, "Whole", "NA"),
    ("BBB1", "NM_5", 900, "NA", "NA", "NA", "NA"),
    ("BBB1", "NM_6", 100, 1, 50, "SH2", "NA"),
    ("CCC1", "NM_7", 100, 120, 150, "SH2", "NA"),
    ("OLD1", "NM_8", 800, 5, 25, "Ring", "NA"),
]


@given(st.permutations(ROWS))
def test_the_longest_protein_stays_whatever_the_order(rows):
    loaded = read_domains([HEADER, *rows])
    assert loaded.value.of("AAA1") == [
        Domain("Kinase", "Catalytic domain", 200, 500),
        Domain("SH2", "", 210, 260),
    ]
    assert loaded.value.genes.tolist() == ["AAA1", "OLD1"]
    assert loaded.value.transcript.tolist() == ["NM_3", "NM_8"]
    assert loaded.account.dropped == {
        "of a gene's other transcripts": 3,
        "without a name or a place": 1,
        "outside their protein": 1,
    }


def test_a_residue_is_in_its_narrowest_domain():
    value = read_domains([HEADER, *ROWS]).value
    found = [value.at("AAA1", residue) for residue in (0, 199, 200, 210, 260, 261, 500, 501)]
    expected = [None, None, "Kinase", "SH2", "SH2", "Kinase", "Kinase", None]
    assert [it and it.name for it in found] == expected
    assert value.at("ZZZ1", 210) is None


def test_names_that_meet_keep_one_protein():
    value = read_domains([HEADER, *ROWS]).value
    assert value.renamed(names(["AAA1", "AAA1"])).domains.tolist() == ["Kinase", "SH2"]
    assert value.renamed(names(["NEW1", "NEW1"])).of("NEW1") == [Domain("Ring", "", 5, 25)]


def test_biomarts_table_has_no_lengths():
    table = [
        ("Gene name", "Gene start (bp)", "Protein stable ID", "Pfam ID", "Pfam start", "Pfam end"),
        ("AAA1", 7_000_000, "ENSP1", "PF1", 5, 40),
        ("AAA1", 7_000_000, "ENSP2", "PF1", 105, 140),
        ("AAA1", 7_000_000, "ENSP3", "", "", ""),
    ]
    assert read_domains(table).value.of("AAA1") == [Domain("PF1", "", 105, 140)]


def test_positions_in_the_genome_are_refused():
    with pytest.raises(InputError, match="7,661,779 for TP53, which is no position in a protein"):
        read_domains([("gene", "domain", "start", "end"), ("TP53", "P53", 7661779, 7662000)])


def test_domains_are_in_the_graph_until_removed(workspace):
    workspace.load_domains([HEADER, *ROWS])
    workspace.load_genes([("hgnc_id", "symbol", "prev_symbol"), ("HGNC:1", "NEW1", "OLD1")])
    found = workspace.query(
        "MATCH (g:Gene)-[h:HAS_DOMAIN]->(d:Domain) WHERE h.first <= 205"
        " RETURN g.symbol, d.name, h.last, h.protein_length ORDER BY g.symbol"
    )
    assert found.to_numpy().tolist() == [["AAA1", "Kinase", 500, 500], ["NEW1", "Ring", 25, 800]]
    workspace.remove("domains")
    assert workspace.query("MATCH (d:Domain) RETURN d").empty
