"""Positions, alleles, reads and frequencies, under each program's column names."""

import numpy as np
import pytest

from oncowalk.loader.alterations import read_alterations
from tests.loader.files import variant_table, write


def details(tmp_path, **columns):
    return read_alterations(variant_table(tmp_path, **columns)).value.details


@pytest.mark.parametrize(
    "names",
    [
        ("Chromosome", "Start_Position", "Reference_Allele", "Tumor_Seq_Allele2"),
        ("chrom", "start", "ref", "alt"),
        ("chr", "start", "reference", "alt"),
        ("#CHROM", "POS", "REF", "ALT"),
    ],
)
def test_sites_have_one_spelling(tmp_path, names):
    cells = (["chr7", "23", "NA"], [140453136, "2.0e+05", -1], ["a", "C", "."], ["t", "-", "."])
    found = details(tmp_path, **dict(zip(names, cells, strict=True)))
    assert found.text("chromosome").tolist() == ["7", "X", ""]
    assert found.position.tolist() == [140453136, 200000, 0]
    assert found.text("ref").tolist() == ["A", "C", ""]
    assert found.text("alt").tolist() == ["T", "-", ""]


def test_either_tumor_allele_may_be_the_variant(tmp_path):
    found = details(
        tmp_path,
        Reference_Allele=["C", "C", "C"],
        Tumor_Seq_Allele1=["C", "G", "A"],
        Tumor_Seq_Allele2=["T", "C", ""],
    )
    assert found.text("alt").tolist() == ["T", "G", "A"]


def test_indels_of_a_vcf_are_written_as_in_a_maf(tmp_path):
    found = details(tmp_path, POS=[100, 200], REF=["ATG", "A"], ALT=["A", "ACC"])
    assert found.position.tolist() == [101, 200]
    assert (found.text("ref") + ">" + found.text("alt")).tolist() == ["TG>-", "->CC"]


@pytest.mark.parametrize(
    ("columns", "depth"),
    [
        ({"t_ref_count": [30, 199], "t_alt_count": [10, 1], "n_depth": [7, 7]}, [40, 200]),
        ({"t_depth": [40, 200], "t_alt_count": [10, 1], "n_alt_count": [0, 0]}, [40, 200]),
        ({"Ref_allele_depth": [30, 199], "Alt_allele_depth": [10, 1]}, [40, 200]),
        ({"t_vaf": [0.25, 0.005], "t_depth": ["40.0", "200.0"]}, [40, 200]),
        ({"i_TumorVAF_WU": [25, 0.5]}, [0, 0]),
        ({"VAF": ["25%", "0.5 %"]}, [0, 0]),
        ({"dna_vaf": ["0,25", "0,005"]}, [0, 0]),
        ({"tumor_f": [0.25, 0.005], "t_alt_count": [0, 0], "t_ref_count": [0, 0]}, [0, 0]),
    ],
)
def test_allele_fractions_and_depths(tmp_path, columns, depth):
    found = details(tmp_path, **columns)
    assert found.vaf == pytest.approx([0.25, 0.005])
    assert found.depth.tolist() == depth


@pytest.mark.parametrize(
    "columns",
    [
        {},
        {"AF": [0.4, 0.3], "n_depth": [30, 40], "n_alt_count": [1, 2], "DP": [70, 80]},
        {"t_ref_count": [-1, -1], "t_alt_count": [-1, "NA"], "Start_Position": [-1, 0]},
        {"t_ref_count": [0, 0], "t_alt_count": [0, 0], "gnomAD_AF": [0, 0], "Center": [".", "NA"]},
        {"gnomAD_AC": [1, 0], "gnomAD_exome_AN": [1, 0.5], "ExAC_AF": [12, 0.5]},
    ],
)
def test_placeholders_and_other_samples_columns_say_nothing(tmp_path, columns):
    value = read_alterations(variant_table(tmp_path, rows=2, **columns)).value
    assert len(value) == 2
    assert value.variants is None


@pytest.mark.parametrize(
    "columns",
    [
        {"gnomAD_AF": [0.002, ""], "ExAC_AF": [0.001, "."]},
        {"AF": [0.002, ""], "AFR_AF": [0.001, ""]},
        {"AF": [0.001, "."], "AF_popmax": [0.002, "."]},
        {"1000G_AF": [0.001, ""], "gnomAD_non_cancer_MAX_AF_adj": [0.002, ""]},
        {"gnomADe_AF": [0.001, ""], "gnomADe_NFE_AF": [0.002, ""]},
        {"gnomAD_exome_ALL": [0.001, "."], "1000g2015aug_all": [0.002, "."]},
        {"gnomAD_genome_AF": [0.002, ""], "AF": [0.4, 0.3]},
    ],
)
def test_the_highest_population_frequency_is_kept(tmp_path, columns):
    found = details(tmp_path, **columns)
    assert found.population_frequency == pytest.approx([0.002, np.nan], nan_ok=True)
    assert np.isnan(found.vaf).all()


def test_a_stray_cell_is_unknown_and_its_neighbors_are_read(tmp_path):
    found = details(
        tmp_path,
        Start_Position=["7,577,120", "see note", 5],
        t_alt_count=[10, "3|4", "inf"],
        t_depth=[40, "1.200", 1e30],
    )
    assert found.position.tolist() == [7577120, 0, 5]
    assert found.vaf == pytest.approx([0.25, np.nan, np.nan], nan_ok=True)
    assert found.depth.tolist() == [40, 0, 0]


def test_a_center_in_another_encoding_does_not_refuse_the_file(tmp_path):
    text = "gene\tsample\teffect\tCenter\tpos\nTP53\tS1\tSilent\tZ\xfcrich\t7\n"
    assert read_alterations(write(tmp_path, text.encode("latin-1"))).value.details.position == [7]
