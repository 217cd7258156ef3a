"""Pathways read alike from GMT and from tables."""

import gzip
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oncowalk.errors import InputError
from oncowalk.loader.pathways import read_pathways
from oncowalk.model import names

SETS = {"Cohesin, core": {"STAG2", "RAD21", "SMC3"}, "NRF2": {"KEAP1", "C1orf112", "SMC3"}}
GMT = "Cohesin, core\tR-HSA-1\tSTAG2\tRAD21\tSMC3\t\nNRF2\tR-HSA-2\tKEAP1\tC1orf112\tSMC3\n"
ROWS = [(name, gene) for name, genes in SETS.items() for gene in sorted(genes)]


def members(data, **options):
    sets = read_pathways(data, **options).value
    found = {}
    for pathway, gene in zip(sets.pathways[sets.pathway], sets.genes[sets.gene], strict=True):
        found.setdefault(pathway, set()).add(gene)
    assert len(sets) == sum(map(len, found.values()))
    return found


def test_gmt_reads_plain_gzipped_and_zipped(tmp_path):
    (tmp_path / "sets.txt").write_text(GMT)
    (tmp_path / "sets.gmt.gz").write_bytes(gzip.compress(GMT.encode()))
    with zipfile.ZipFile(tmp_path / "sets.gmt.zip", "w") as archive:
        archive.writestr("ReactomePathways.gmt", GMT)
    assert [members(path) for path in tmp_path.iterdir()] == [SETS] * 3


def test_reactome_loses_its_pathogens_and_keeps_namesakes_apart(tmp_path):
    (path := tmp_path / "sets.gmt").write_text(GMT + "NRF2\tR-HSA-3\ttat\tCUL3\tCUL3\n")
    assert members(path)["NRF2 (R-HSA-3)"] == {"CUL3"}
    assert read_pathways(path).account.dropped == {"of pathogens or other species": 1, "repeats": 1}


def test_a_pathogens_gene_is_not_an_alias_of_a_listed_one(tmp_path):
    (path := tmp_path / "sets.gmt").write_text("Flu\tR-HSA-1\tPB1\tMLL2\nBAF\tR-HSA-2\tPBRM1\n")
    sets = read_pathways(path).value.renamed(names(["PBRM1", "KMT2D", "PBRM1"]))
    assert sets.genes[sets.gene].tolist() == ["KMT2D", "PBRM1"]
    assert sets.pathways[sets.pathway].tolist() == ["Flu", "BAF"]


@pytest.mark.parametrize(
    "rows",
    [
        [("Pathway", "Gene", "OG_TSG"), *((*row, "TSG") for row in ROWS)],
        [("gene_symbol", "gs_name"), *(row[::-1] for row in ROWS)],
        [("Process", "Symbol"), *ROWS],
        [("Gene set", "Genes"), *((name, "; ".join(genes)) for name, genes in SETS.items())],
        [(name, " ".join(genes)) for name, genes in SETS.items()],
        ROWS,
        [row[::-1] for row in ROWS],
    ],
)
def test_tables_read_alike(rows):
    assert members(rows) == SETS


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([("WNT", "RAS", "MYC"), ("APC", "KRAS", "MAX")], "--format gmt"),
        ([("gene", "length"), ("TP53", 1182), ("KRAS", 570)], "one number for each"),
        ([("pathway", "gene"), ("WNT", "beta catenin")], "not genes"),
        ([("pathway", "gene"), ("WNT", "-")], "no memberships"),
    ],
)
def test_other_tables_are_refused(rows, words):
    with pytest.raises(InputError, match=words):
        read_pathways(rows)


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 9)), min_size=1))
def test_every_membership_is_kept_once(pairs):
    rows = [(f"Set {pathway}", f"ZNF{gene}") for pathway, gene in pairs]
    found = members([("pathway", "gene"), *rows])
    assert {(name, gene) for name, genes in found.items() for gene in genes} == set(rows)
