"""Expression as pipelines and GEO write it, and files that only look like it."""

import numpy as np
import pandas as pd
import pytest

from oncowalk.errors import InputError
from oncowalk.loader.expression import read_expression
from oncowalk.loader.genes import read_catalog
from oncowalk.loader.seeds import read_gene_list
from tests.loader.files import resolved, write

GENES = ["AR", "JUN", "MYC", "SRC", "FOS"]
HGNC = [
    ("hgnc_id", "symbol", "entrez_id", "ensembl_gene_id", "refseq_accession", "mane_select"),
    ("HGNC:1", "AAA1", 11, "ENSG00000000011", "NM_000011", "ENST1.1|NM_000111.4"),
    ("HGNC:2", "BBB1", 22, "ENSG00000000022", "NR_000022", ""),
]


@pytest.fixture
def file(tmp_path):
    return lambda text, name="input.txt": write(tmp_path, text, name)


def matrix(samples=("S1", "S2", "S3"), **more):
    logs = {name: np.arange(5) * 1.25 + i for i, name in enumerate(samples)}
    return pd.DataFrame({"gene": GENES, **more, **logs})


def test_gtex_samples_are_normals_in_any_spelling():
    ids = ["TCGA-ZZ-0001-01", "GTEX-ZZ11-0126-SM-AAAAA", "GTEX.ZZ11.0011.R1a.SM.BBBBB"]
    samples = read_expression(matrix(ids)).value.samples
    assert samples.normal.tolist() == [False, True, True]
    assert samples.patient.tolist() == ["TCGA-ZZ-0001", "GTEX-ZZ11", "GTEX-ZZ11"]


def test_a_barcode_is_found_in_an_alignments_path():
    paths = ["bam/TCGA-ZZ-0001-01A.sorted.bam", "bam/TCGA-ZZ-0001-11A_Aligned.out.bam", "x/S3.bam"]
    samples = read_expression(matrix(paths)).value.samples
    assert samples.id.tolist() == ["TCGA-ZZ-0001-01", "TCGA-ZZ-0001-11", "x/S3.bam"]


def counts(depths):
    random = np.random.default_rng(0)
    expected = np.outer(random.lognormal(5, 2, 200), depths)
    return (
        pd.DataFrame(random.poisson(expected), [f"G{i}X" for i in range(200)], list("ABCD")) * 1.0
    )


@pytest.mark.parametrize(
    ("depths", "saved"),
    [
        ([1, 1.1, 0.9, 1], lambda it: it + (np.arange(200) % 3 == 0)[:, None] * 0.37),
        ([1, 2, 4, 0.7], lambda it: it + 0.37),
        ([1, 2, 4, 0.7], lambda it: np.log2(it + 1).round(4)),
    ],
    ids=["some fractions", "all fractions", "logs"],
)
def test_depth_is_removed_from_counts_however_they_were_saved(depths, saved):
    values = read_expression(saved(counts(depths))).value.values
    np.testing.assert_allclose((2.0**values - 1).sum(axis=0), 1e6, rtol=1e-3)


def test_normalized_values_are_only_put_on_a_log_scale():
    raw = counts([1, 2, 4, 0.7])
    scaled = (raw / raw.sum() * 3e5).round(2)
    np.testing.assert_allclose(read_expression(scaled).value.values, np.log2(scaled + 1), atol=1e-5)
    logs = np.log2(scaled + 1).round(1)
    np.testing.assert_allclose(read_expression(logs).value.values, logs, atol=1e-5)


@pytest.mark.parametrize(
    "name",
    [
        *("start_position", "Gene end (bp)", "chromosome_name", "EffectiveLength", "width"),
        *("entrezgene_id", "percentage_gene_gc_content", "baseMean", "S1.Detection Pval"),
    ],
)
def test_what_describes_a_gene_is_no_sample(name):
    loaded = read_expression(matrix(**{name: [1, 2, 3, 4, 5]}))
    assert loaded.value.samples.id.tolist() == ["S1", "S2", "S3"]


def test_a_column_on_another_scale_is_asked_about():
    table = matrix(bases=[900, 2500, 1200, 700, 15000])
    with pytest.raises(InputError, match="far larger numbers in 'bases'"):
        read_expression(table)
    assert len(read_expression(table, scale="log").value.samples) == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Name  Length  EffectiveLength  TPM  NumReads\nAR  9  8  1.5  2\n", "one sample"),
        ("target_id  length  eff_length  est_counts  tpm\nT1  9  8  1.5  2\n", "one sample"),
        ("gene_id  transcript_id(s)  expected_count  FPKM\nAR  T1  1.5  2\n", "one sample"),
        ("gene_id  gene_name  unstranded  stranded_first\nE1  AR  1  2\n", "one sample"),
        ("N_unmapped  5  5  5\nAR  1  2  3\n", "one sample"),
        ("sample  gene  TPM\nS1  AR  1.5\nS2  AR  2\n", "a row for each gene and sample"),
        ("gene  A_count  B_count  A_FPKM  B_FPKM\nAR  1  2  1.5  2\n", "several measures"),
        ("id  A  A\ngene  raw_count  scaled_estimate\nAR  1  0.5\nJUN  3  0.1\n", "several meas"),
        ("gene1  gene2  r\nAR  JUN  0.5\nAR  MYC  0.1\n", "pairs of genes"),
        ("chr  start  A  B\n7  100  1.5  2\n", "no column 'gene'"),
        ("gene  score\nAR  1.5\n", "only numbers are 'score'"),
        ("id  A  B\n1  1.5  2\n2  1.5  3\n3  0.5  3\n", "row numbers"),
        ("ID  start  end  mean\n" + "TCGA-ZZ-0001  1  9  0.5\n" * 3, "segments"),
        ("patient  OS_MONTHS\nTCGA-ZZ-0001  1.5\n", "load it as clinical"),
        (
            "gene  A  B  C  D  E  F\n"
            + "".join(f"G{i}X  0.1  -0.4  0.9  0  0.2  {i // 9}\n" for i in range(30)),
            "as copy number has",
        ),
    ],
    ids=lambda text: text[:20],
)
def test_other_tables_of_numbers_are_refused_by_their_cause(file, text, message):
    with pytest.raises(InputError, match=message):
        read_expression(file(text))


def test_a_cohorts_matrix_is_no_list_of_seeds():
    table = matrix(["TCGA-ZZ-0001", "TCGA-ZZ-0002"])
    with pytest.raises(InputError, match="not a list of genes"):
        read_gene_list(table)
    assert read_gene_list(table, column="gene").value.genes.tolist() == GENES


@pytest.mark.parametrize(
    "spelling",
    ["{symbol} ({entrez})", "{symbol}..{entrez}.", "{symbol} ({ensembl})", "{ensembl}.5_{symbol}"],
)
@pytest.mark.parametrize("labels", [[""], ["", "SequencingID", "ModelID"]])
def test_a_symbol_with_its_id_is_that_gene(spelling, labels):
    genes = [("OLD1", 11), ("BBB1", 22)]
    named = [spelling.format(symbol=s, entrez=id, ensembl=f"ENSG{id:011}") for s, id in genes]
    rows = [[*(i, f"CDS-{i}", f"ACH-{i}")[-len(labels) :], i, 2.5] for i in range(3)]
    loaded = read_expression([labels + named, *rows])
    assert loaded.value.samples.id.tolist() == ["ACH-0", "ACH-1", "ACH-2"]
    assert resolved(loaded, read_catalog(HGNC).value).genes.tolist() == ["AAA1", "BBB1"]
    assert resolved(loaded).genes.tolist() == ["BBB1", "OLD1"]


def test_a_platform_of_accessions_maps_through_hgnc():
    accessions = ["NM_000111.2", "AK000001,NM_9,NR_000022", "AK000002", "NM_000011,NR_000022"]
    probes = [f"80000{i}0" for i in range(4)]
    table = [("ID_REF", "S1"), *zip(probes, [1.5, 2.5, 3.5, 4.5], strict=True)]
    loaded = read_expression(
        table, platform=[("ID", "GB_LIST"), *zip(probes, accessions, strict=True)]
    )
    value = resolved(loaded, read_catalog(HGNC).value)
    assert dict(zip(value.genes, value.values[:, 0], strict=True)) == {
        "AAA1": 1.5,
        "BBB1": 2.5,
        "NM_000011": 4.5,
    }


TUMORS = ("tissue", *["breast tumor"] * 3)


@pytest.mark.parametrize(
    ("traits", "normals"),
    [
        ([TUMORS, ("pam50 subtype", "LumA", "Normal", "Basal")], []),
        ([("group", "LumA", "Normal", "Basal")], []),
        (
            [TUMORS, ("subtype", "LumA", "Normal", "Basal"), ("title", "LumA", "Normal", "Basal")],
            [],
        ),
        ([("karyotype", "t(8;21)", "normal", "complex")], []),
        ([("p53 status", "mutant", "normal", "mutant")], []),
        ([("disease state", "AML", "cytogenetically normal AML", "AML")], []),
        ([TUMORS, ("group", "control", "treated", "treated")], []),
        ([("treatment", "control", "drug", "drug")], []),
        ([("disease state", "control", "RCC", "RCC")], [0]),
        ([("group", "Control", "glioblastoma", "glioma")], [0]),
        ([("tumor/normal", "T", "N", "T")], [1]),
        ([("tissue", "tumor", "adjacent", "liver"), ("disease", "HCC", "HCC", "healthy")], [1, 2]),
        ([TUMORS, ("title", "T 1", "normal 1", "T 2")], [1]),
        ([("tissue", "normal lung; sex: f", "tumor; weight: normal", "tumor; sex: m")], [0]),
        ([("tissue", *["normal breast"] * 3)], [0, 1, 2]),
    ],
)
def test_normals_in_geos_descriptions(file, traits, normals):
    lines = [
        ["!Sample_title", *values]
        if trait == "title"
        else ["!Sample_characteristics_ch1", *(f"{trait}: {value}" for value in values)]
        for trait, *values in traits
    ]
    text = "".join("  ".join(line) + "\n" for line in lines) + "!series_matrix_table_begin\n"
    text += "ID_REF  GSM1  GSM2  GSM3\nAR  1.5  2  3\n!series_matrix_table_end\n"
    assert np.flatnonzero(read_expression(file(text)).value.samples.normal).tolist() == normals


@pytest.mark.parametrize(
    ("names", "normals"), [(["tumor_1", "control_1"], 1), (["treated_1", "control_1"], 0)]
)
def test_a_control_is_normal_only_beside_tumors(names, normals):
    assert read_expression(matrix(names)).value.samples.normal.sum() == normals
