"""Tables of fusions, in each layout."""

import tarfile

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oncowalk.errors import InputError
from oncowalk.loader.alterations import read_alterations
from oncowalk.loader.alterations.fusion_names import genes_in
from oncowalk.model import Alterations, names
from oncowalk.model.coverage import frequency
from oncowalk.ranking.quality import check_cohort

ARRIBA = "#gene1 gene2 strand1(gene/fusion) strand2(gene/fusion) breakpoint1 breakpoint2 confidence"
STAR = "#FusionName JunctionReadCount LeftGene LeftBreakpoint RightGene RightBreakpoint"


def calls_of(value):
    columns = value.genes[value.gene], value.samples.id[value.sample], value.changes[value.change]
    return sorted(zip(*columns, strict=True))


def written(path, *lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(line.replace(" ", "\t") + "\n" for line in lines))
    return path


@pytest.mark.parametrize(
    "table",
    [
        [("Sample", "Fusion"), ("S1", "NKX2-1--BRAF"), ("S1", "NKX2-1::BRAF")],
        [("sample", "5' gene", "3' gene"), ("S1", "NKX2-1", "BRAF")],
        [
            ("Hugo_Symbol", "Tumor_Sample_Barcode", "Fusion"),
            ("BRAF", "S1", "TITF1-BRAF fusion"),
            ("NKX2-1", "S1", "TITF1-BRAF fusion"),
        ],
        [
            ("Sample_Id", "SV_Status", "Site1_Hugo_Symbol", "Site2_Hugo_Symbol", "Event_Info"),
            ("S1", "SOMATIC", "BRAF", "NKX2-1", "Protein Fusion: in frame {NKX2-1:BRAF}"),
            ("S1", "GERMLINE", "BRCA2", "FRY", ""),
        ],
        [
            ("Hugo_Symbol", "Tumor_Sample_Barcode", "Variant_Classification", "HGVSp_Short"),
            ("BRAF", "S1", "Fusion", "NKX2-1-BRAF fusion"),
            ("NKX2-1", "S1", "Fusion", "NKX2-1-BRAF fusion"),
        ],
    ],
)
def test_each_layout_gives_both_genes_a_call(table):
    value = read_alterations(table).value
    assert calls_of(value) == [("BRAF", "S1", "NKX2-1::BRAF"), ("NKX2-1", "S1", "NKX2-1::BRAF")]
    assert set(value.kind_names) == {"fusion"}
    assert [file.assay for file in check_cohort([value]).files if len(file)] == ["fusions"]


def test_arriba_and_star_fusion_take_the_sample_from_the_path(tmp_path):
    arriba = written(
        tmp_path / "T7" / "arriba" / "fusions.tsv",
        ARRIBA,
        "BCR ABL1 +/+ +/+ 22:23290413 9:130854064 high",
        "UP DOWN -/- -/- 1:5020000 1:5000000 medium",
        "MYC LOC1(200),LOC2(900) +/+ ./+ 8:127736623 14:105000000 high",
        "TTN ALB +/+ +/+ 2:100 4:100 low",
    )
    value = read_alterations(arriba).value
    assert [(gene, change) for gene, _, change in calls_of(value)] == [
        *[("ABL1", "BCR::ABL1"), ("BCR", "BCR::ABL1"), ("DOWN", "UP::DOWN")],
        *[("MYC", ""), ("UP", "UP::DOWN")],
    ]
    assert set(value.genes[value.gene[value.details.text("filter") != "PASS"]]) == {"UP", "DOWN"}
    star = written(
        tmp_path / "T8.star-fusion.fusion_predictions.abridged.tsv",
        STAR,
        "EML4--ALK 9 EML4^ENSG00000143924 chr2:42295516:+ ALK^ENSG00000171094.18 chr2:29223528:-",
    )
    other = read_alterations(star).value
    assert [*value.samples.id, *other.samples.id] == ["T7", "T8"]
    assert other.details.position.tolist() == [42295516, 29223528]


def test_a_callers_empty_file_is_a_tumor_without_fusions(tmp_path):
    row = "EML4--ALK 9 EML4^E1 chr2:42295516:+ ALK^E2 chr2:29223528:-"
    for tumor, rows in (("T1", [row]), ("T2", [])):
        written(tmp_path / tumor / "star-fusion.fusion_predictions.abridged.tsv", STAR, *rows)
    written(tmp_path / "T3.arriba.fusions.tsv", ARRIBA)
    written(tmp_path / "T3.arriba.fusions.discarded.tsv", ARRIBA, "A B +/+ +/+ 1:5 2:5 medium")
    value = read_alterations(tmp_path).value
    assert (value.samples.id.tolist(), value.lists_all) == (["T1", "T2", "T3"], True)
    assert value.altered_genes.tolist() == ["EML4", "ALK"]


def test_several_cancers_are_never_mixed_unasked():
    table = [("Cancer", "Sample", "Fusion"), ("AA", "S1", "A--B"), ("BB", "S2", "C--D")]
    with pytest.raises(InputError, match=r"2 cancers \('AA', 'BB'\).*--cancer-type"):
        read_alterations(table)
    with pytest.raises(InputError, match="has no cancer 'CC'"):
        read_alterations(table, cancer_type="CC")
    for asked, tumors in (("bb", ["S2"]), ("AA,BB", ["S1", "S2"]), ("all", ["S1", "S2"])):
        assert read_alterations(table, cancer_type=asked).value.samples.id.tolist() == tumors


def test_several_samples_under_an_unknown_heading_are_not_taken_for_one():
    with pytest.raises(InputError, match="has no column 'Tumor_Sample_Barcode'"):
        read_alterations([("Biopsy", "Fusion", "Breakpoint1"), ("S1", "AAA--BBB", "chr1:5:+")])


def test_partners_take_their_approved_symbols():
    value = Alterations.from_fusions([("MLL", "AF9", "s1")])
    value = value.renamed(names({"MLL": "KMT2A", "AF9": "MLLT3"}[it] for it in value.genes))
    assert (value.changes.tolist(), [*value.partners]) == (["KMT2A::MLLT3"], ["MLLT3", "KMT2A"])


@pytest.mark.parametrize(("sheet", "assayed"), [(None, 10), (["S0", "S1", "S2", "S3"], 4)])
def test_tumors_without_a_fusion_are_in_the_denominator(sheet, assayed):
    exomes = read_alterations(
        [("gene", "sample", "effect")] + [(f"G{n}", f"S{n}", "Missense") for n in range(10)]
    ).value
    table = [("Sample", "Fusion"), ("S0", "CCDC6--RET"), ("S1", "NCOA4--RET")]
    fusions = read_alterations(table, samples=sheet and pd.DataFrame({"sample": sheet})).value
    found = frequency(check_cohort([exomes, fusions]).files, names(["RET"]))
    assert (found.altered[0], found.assayed[0]) == (2, assayed)


symbols = st.from_regex(r"[A-Z]{3,4}[0-9](-1|-AS1)?", fullmatch=True)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(symbols, symbols, st.sampled_from(["--", "::", "-", "_", ":"]))
def test_a_name_is_cut_between_its_genes(first, second, joint):
    assert genes_in(f"{first}{joint}{second}") == (first, second)


def test_tcga_fusions_match_an_independent_count(data):
    path = data / "cohorts/tcga_fusions_gao2018.tsv.gz"
    rows = pd.read_csv(path, sep="\t").query("Cancer == 'PRAD'")
    rows = rows.assign(gene=rows["Fusion"].str.split("--"), patient=rows["Sample"].str[:12])
    expected = rows.explode("gene").groupby("gene")["patient"].nunique()
    value = read_alterations(path, cancer_type="PRAD").value
    assert dict(zip(value.genes, value.altered_patients, strict=True)) == expected.to_dict()


def test_cbioportal_fusions_match_an_independent_count(data, tmp_path):
    with tarfile.open(data / "cohorts/prad_mskcc_2017.tar.gz") as archive:
        path = tmp_path / "data_fusions.txt"
        path.write_bytes(archive.extractfile("prad_mskcc_2017/data_fusions.txt").read())
    rows = pd.read_csv(path, sep="\t")
    expected = rows["Tumor_Sample_Barcode"].str[:9].groupby(rows["Hugo_Symbol"]).nunique()
    value = read_alterations(path).value
    assert dict(zip(value.genes, value.altered_patients, strict=True)) == expected.to_dict()
    assert set(value.partners[value.genes[value.gene] == "MLL3"]) == {"DPP6", "PAXIP1"}


def test_a_breakpoint_with_a_point_in_it_is_unknown(tmp_path):
    header = "Sample_Id SV_Status Site1_Hugo_Symbol Site1_Position Site2_Hugo_Symbol Site2_Position"
    path = written(tmp_path / "sv.txt", header, "S1 SOMATIC EML4 123.458 ALK 900")
    assert read_alterations(path).value.details.position.tolist() == [0, 900]


def test_a_comment_puts_a_names_genes_in_their_order():
    rows = [("Hugo_Symbol", "Tumor_Sample_Barcode", "Fusion", "Comments")] + [
        (gene, sample, "BRAF-SND1 fusion", comment)
        for sample, comment in (
            ("told", "SND1 (NM_014390) - BRAF (NM_004333) fusion"),
            ("other", "SND1 (NM_014390) - RAF1 (NM_002880) fusion"),
        )
        for gene in ("BRAF", "SND1")
    ]
    found = {(sample, name) for _, sample, name in calls_of(read_alterations(rows).value)}
    assert found == {("told", "SND1::BRAF"), ("other", "BRAF::SND1")}
