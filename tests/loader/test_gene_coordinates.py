"""Gene coordinates, constraint and covariates as gene features."""

import numpy as np
import pandas as pd
import pytest

from oncowalk.errors import InputError
from oncowalk.loader.gene_features import read_features
from oncowalk.loader.isoforms import genes_of_isoforms
from oncowalk.model import GeneFeatures, names
from oncowalk.model.genome import Coordinates
from oncowalk.workspace.planning.features import disagreement

HEADER = ("symbol", "chr", "start", "end", "strand", "biotype")
OLD = [
    HEADER,
    ("AAA", "HSCHR6_MHC_COX", 1, 900_000, 1, "protein_coding"),
    ("AAA", "5", 100, 300, 1, "protein_coding"),
    ("AAA", "6", 5000, 9000, -1, "protein_coding"),
    ("AAA", "7", 5000, 90_000, -1, "lincRNA"),
    ("PAR", "Y", 10, 90, 1, "protein_coding"),
    ("PAR", "X", 10, 90, 1, "protein_coding"),
    ("END", "9", 141_000_000, 141_100_000, 1, "protein_coding"),
]
NEW = [HEADER, ("END", "chr17", 83_000_000, 83_100_000, "-", "protein_coding")]


def test_a_symbol_takes_its_longest_coding_entry_on_a_main_chromosome():
    (found,) = Coordinates.in_features(read_features(OLD).value)
    assert found.build == "GRCh37"
    places = zip(found.genes, found.chromosome, found.start, found.strand, strict=True)
    assert list(places) == [("AAA", 6, 5000, -1), ("END", 9, 141e6, 1), ("PAR", 23, 10, 1)]


def test_builds_and_constraint_do_not_clash_with_other_tables():
    gnomad = [("gene", "oe_lof_upper", "mu_syn", "cds_length", "chromosome"), ("END", 0.3, 1, 9, 2)]
    lengths = [("gene", "length", "chr", "start", "end"), ("END", 300, 9, 5, 500)]
    tables = {str(i): read_features(it).value for i, it in enumerate((OLD, NEW, gnomad, lengths))}
    assert tables["2"].columns.tolist() == ["loeuf", "mu_syn"]
    assert disagreement(tables) is None
    found = Coordinates.in_features(GeneFeatures.joined(list(tables.values())))
    assert [it.build for it in found] == ["GRCh37", "GRCh38", None]


def test_a_build_that_the_positions_rule_out_is_refused():
    with pytest.raises(InputError, match=r"not on GRCh37.*chromosome 17.*fit GRCh38"):
        read_features(NEW, build="hg19")


def test_the_reference_tables(data):
    def read(name):
        return read_features(data / "genes" / name).value

    for name, build, start in (("grch37", "GRCh37", 7565097), ("grch38", "GRCh38", 7661779)):
        (found,) = Coordinates.in_features(read(f"{name}.rda"))
        assert (found.build, found.start[found.genes == "TP53"].tolist()) == (build, [start])
        assert 19_000 < len(set(found.genes)) == len(found) < 21_000
    covariates = read("dndscv_covariates.rda")
    covariates = covariates.renamed(covariates.genes)
    assert covariates.columns.tolist() == [f"pc{n}" for n in range(1, 21)]
    assert np.isfinite(covariates.column("pc20", names(["CDKN2A", "TP53"]))).all()


def test_no_approved_symbol_is_taken_for_an_isoform(data):
    hgnc = pd.read_csv(data / "genes/hgnc_complete_set.txt.gz", sep="\t", usecols=["symbol"])
    symbols = names(hgnc["symbol"].dropna())
    assert symbols[genes_of_isoforms(symbols) != ""].tolist() == []
