"""cBioPortal studies, as folders and as archives."""

import gzip
import io
import shutil
import tarfile
from collections import defaultdict

import pytest

from oncowalk.errors import InputError
from oncowalk.loader.alterations import read_alterations
from oncowalk.loader.cbioportal import read_cbioportal
from oncowalk.loader.gene_features import read_features
from oncowalk.loader.identity import Resolver
from oncowalk.loader.table import limits
from oncowalk.model import Inputs, names
from oncowalk.model.coverage import by_assay
from oncowalk.ranking import rank
from tests.loader.files import resolved, write
from tests.loader.studies import COORDINATES, MAF, SEGMENTS, STUDY, meta, study_folder


def files_of(study):
    values = (it for part in study.parts if part.kind == "mutations" for it in part.values.values())
    return [value.renamed(Resolver(None).resolve(value.genes).symbols) for value in values]


def counts(study, *genes):
    """For each assay, each gene's patients altered and assayed."""
    return {
        assay: dict(zip(genes, zip(*(it.tolist() for it in found), strict=True), strict=True))
        for assay, found in by_assay(files_of(study), names(genes)).items()
    }


GENES = ("TP53", "KRAS", "TTN", "MYC", "ERG")
EXPECTED = {
    # P1 has two tumours on SMALL, P2 and P3 one on LARGE, and P4 an exome. P5 was not sequenced.
    "variants": dict(zip(GENES, [(2, 4), (1, 3), (1, 1), (0, 3), (0, 4)], strict=True)),
    "copy-number": dict(zip(GENES, [(1, 2), (0, 1), (0, 0), (1, 1), (0, 2)], strict=True)),
    "fusions": dict(zip(GENES, [(0, 3), (0, 2), (0, 0), (0, 2), (1, 3)], strict=True)),
}


def test_each_gene_is_counted_among_the_patients_whose_panel_covers_it(tmp_path):
    study = read_cbioportal(study_folder(tmp_path))
    assert counts(study, *GENES) == EXPECTED
    labels = ["variants", "copy-number", "fusions", "samples", "patients", "expression"]
    assert [part.label for part in study.parts] == labels
    assert list(study.parts[0].values) == ["", "LARGE", "SMALL"]
    assert study.account.warnings == ()


@pytest.mark.parametrize("format", ["gztar", "tar", "zip"])
def test_an_archive_reads_as_its_folder_does(tmp_path, format):
    study_folder(tmp_path, {"._meta_a.txt": b"\0\5\26\7", "._data_gene_panel_x.txt": b"\0\5"})
    archive = shutil.make_archive(tmp_path / "packed", format, tmp_path, "study")
    assert counts(read_cbioportal(archive), *GENES) == EXPECTED


@pytest.mark.parametrize(
    "usual",
    [
        ("mutations_extended", "CNA", "sv", "gene_matrix", "RNA_Seq_v2_expression_median"),
        ("mutations", "cna", "sv", "gene_panel_matrix", "mrna_seq_v2_rsem"),
        ("mutations_extended_15.0-public", "CNA_15.0-public", "sv", "gene_matrix", "mrna_seq_tpm"),
    ],
)
def test_without_meta_files_the_names_decide(tmp_path, usual):
    folder = study_folder(tmp_path, {name: None for name in STUDY if name.startswith("meta")})
    for own, name in zip(("calls", "copies", "breaks", "panels", "rna"), usual, strict=True):
        (folder / f"{own}.txt").rename(folder / f"data_{name}.txt")
    (folder / "who.txt").rename(folder / "data_clinical_sample.txt")
    for decoy in ("mutations_mskcc", "log2_cna", "mrna_seq_v2_rsem_zscores_ref_all_samples"):
        write(folder, "not a table", f"data_{decoy}.txt")
    study = read_cbioportal(folder)
    assert counts(study, *GENES) == EXPECTED
    assert study.value["expression"] == f"data_{usual[-1]}.txt"


def test_a_panel_without_its_file_is_no_exome(tmp_path):
    folder = study_folder(tmp_path, {"data_gene_panel_small.txt": None})
    study = read_cbioportal(folder)
    assert counts(study, "TP53", "TTN")["variants"] == {"TP53": (2, 4), "TTN": (1, 1)}
    assert counts(study, "ERG")["fusions"]["ERG"] == (1, 3)
    (warning,) = study.account.warnings
    assert "'SMALL'" in warning
    panel = write(tmp_path, STUDY["data_gene_panel_small.txt"], "any name.txt")
    assert counts(read_cbioportal(folder, panels=panel), *GENES) == EXPECTED


def test_a_gene_that_the_panel_calls_otherwise_counts_but_a_stray_call_does_not(tmp_path):
    more = [("KMT2C", "A1"), ("KMT2C", "A2"), ("KMT2C", "B"), ("MUC16", "B"), ("KRAS", "A1")]
    text = STUDY["calls.txt"] + "".join(f"{gene}  {it}  Nonsense_Mutation\n" for gene, it in more)
    found = counts(read_cbioportal(study_folder(tmp_path, {"calls.txt": text})), *dict(more))
    assert found["variants"] == {"KMT2C": (2, 4), "MUC16": (0, 1), "KRAS": (1, 3)}


def test_segments_stand_in_for_discrete_calls_once_genes_can_be_placed(tmp_path):
    folder = study_folder(tmp_path, SEGMENTS)
    study = read_cbioportal(folder)
    assert "copy-number" not in counts(study, "MYC")
    assert "load gene-features" in study.account.warnings[0]
    table = read_features(write(tmp_path, COORDINATES), build="GRCh37").value
    study = read_cbioportal(folder, features=lambda: [table])
    assert counts(study, "MYC")["copy-number"] == {"MYC": (1, 2)}


def test_a_normal_sample_is_no_tumour(tmp_path):
    who = STUDY["who.txt"].replace("P4  Primary", "P4  Blood Derived Normal")
    study = read_cbioportal(study_folder(tmp_path, {"who.txt": who}))
    assert counts(study, "TP53")["variants"] == {"TP53": (1, 3)}


def test_long_copy_number_counts_the_case_list(tmp_path):
    text = "Hugo_Symbol  Sample_Id  Value\nMYC  B  2\nTP53  B  -1\n"
    study = read_cbioportal(study_folder(tmp_path, {"copies.txt": text}))
    assert counts(study, "MYC", "TP53")["copy-number"] == {"MYC": (1, 1), "TP53": (0, 2)}


def test_a_meta_file_or_the_table_of_samples_may_name_the_panel(tmp_path):
    without = {"panels.txt": None, "meta_panels.txt": None}
    named = {"meta_a.txt": STUDY["meta_a.txt"] + "gene_panel: SMALL\n"}
    study = read_cbioportal(study_folder(tmp_path / "a", without | named))
    assert counts(study, "TP53", "KRAS")["variants"] == {"TP53": (2, 4), "KRAS": (0, 0)}
    rows = ["A1  P1  SMALL", "A2  P1  SMALL", "B  P2  LARGE", "C  P3  LARGE", "D  P4  WXS"]
    text = "\n".join(["SAMPLE_ID  PATIENT_ID  GENE_PANEL", *rows])
    study = read_cbioportal(study_folder(tmp_path / "b", without | {"who.txt": text}))
    assert counts(study, *GENES) == EXPECTED
    (warning,) = read_cbioportal(study_folder(tmp_path / "d", without)).account.warnings
    assert warning.startswith("Nothing says which samples are on")
    with pytest.raises(InputError, match=r"lacks panels\.txt"):
        read_cbioportal(study_folder(tmp_path / "c", {"panels.txt": None}))


def test_a_genome_wide_matrix_does_not_take_the_panel_of_the_mutations(tmp_path):
    rows = "".join(f"G{number}X  0  0  NA\n" for number in range(4000))
    study = read_cbioportal(study_folder(tmp_path, {"copies.txt": STUDY["copies.txt"] + rows}))
    assert counts(study, "MYC", "TTN")["copy-number"] == {"MYC": (1, 2), "TTN": (0, 2)}


def test_expression_is_not_z_scores_if_there_is_better(tmp_path):
    folder = study_folder(tmp_path)
    assert read_cbioportal(folder).value["expression"] == "rna.txt"
    assert read_cbioportal(folder, expression="z").value["expression"] == "z.txt"
    assert "expression" not in read_cbioportal(folder, expression="none").value
    with pytest.raises(InputError, match=r"choose from rna\.txt, z\.txt, none"):
        read_cbioportal(folder, expression="protein")
    (folder / "normals").mkdir()
    write(folder, "gene  N1\nTP53  90\nKRAS  400\n", "normals/data_mrna_seq_normal_samples.txt")
    study = read_cbioportal(folder)
    assert study.value["expression"] == "rna.txt"
    assert study.parts[-1].values[""].samples.normal.tolist() == [False, False, True]


def test_an_assay_with_no_call_is_noted_and_the_rest_loads(tmp_path):
    header = STUDY["breaks.txt"].partition("\n")[0]
    study = read_cbioportal(study_folder(tmp_path, {"breaks.txt": header + "\n"}))
    assert set(counts(study, "ERG")) == {"variants", "copy-number"}
    assert "The study has no call in breaks.txt." in study.account.notes


def test_what_is_not_one_study_is_refused(tmp_path):
    folder = study_folder(tmp_path / "all" / "one")
    study_folder(tmp_path / "all" / "two")
    with pytest.raises(InputError, match="holds 2 studies"):
        read_cbioportal(tmp_path / "all")
    with pytest.raises(InputError, match="not a tar or zip archive"):
        read_cbioportal(folder / "calls.txt")
    with pytest.raises(InputError, match="use `oncowalk load mutations`"):
        read_cbioportal(folder / "case_lists")
    with pytest.raises(InputError, match="Use `oncowalk load cbioportal`"):
        read_alterations(folder)


def test_a_panel_file_serves_as_a_list_of_genes(tmp_path):
    folder = study_folder(tmp_path)
    value = read_alterations(folder / "calls.txt", panel=folder / "data_gene_panel_small.txt").value
    assert set(value.genes[value.panel]) == {"TP53", "ERG"}


def tar_of(path, members, **options):
    with tarfile.open(path, "w:gz", compresslevel=1, **options) as archive:
        for member, content in members:
            member = tarfile.TarInfo(member) if isinstance(member, str) else member
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return path


CALLS = (MAF + "TP53  A  Missense_Mutation\n").replace("  ", "\t").encode()


def test_no_name_in_an_archive_becomes_a_path(tmp_path, monkeypatch):
    (scratch := tmp_path / "a" / "scratch").mkdir(parents=True)
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    outside = write(tmp_path, "SAMPLE_ID  AGE\nA  1\n", "outside.txt")
    link = tarfile.TarInfo("data_clinical_sample.txt")
    link.type, link.linkname = tarfile.SYMTYPE, str(outside)
    pointer = meta("CLINICAL", "PATIENT_ATTRIBUTES", outside).encode()
    members = [("data_mutations.txt", CALLS), (link, b""), ("meta_p.txt", pointer)]
    members += [(name, b"a: b") for name in ("../../meta_x.txt", f"{tmp_path}/meta_y.txt")]
    archive = tar_of(tmp_path / "study.tar.gz", members)
    before = sorted(tmp_path.rglob("*"))
    assert read_cbioportal(archive).value == {"mutations": "data_mutations.txt"}
    assert sorted(tmp_path.rglob("*")) == before


def test_an_archive_past_a_limit_is_refused_before_it_is_unpacked(tmp_path, monkeypatch):
    huge = tarfile.TarInfo("data_mutations.txt")
    huge.size = 10**10
    with pytest.raises(InputError, match="bytes when unpacked"):
        read_cbioportal(write(tmp_path, gzip.compress(huge.tobuf()), "huge.tar.gz"))
    long = tar_of(tmp_path / "long.tar.gz", [("a" * 5_000_000, b"")], format=tarfile.GNU_FORMAT)
    with pytest.raises(InputError, match="bytes between two files"):
        read_cbioportal(long)
    monkeypatch.setattr(limits, "FILES", limits.Limit(3, "files", ""))
    with pytest.raises(InputError, match="limit of 3 files"):
        read_cbioportal(tar_of(tmp_path / "many.tar.gz", [(f"{n}", b"") for n in range(5)]))


def test_a_damaged_archive_or_member_is_named(tmp_path):
    members = [("data_mutations.txt", CALLS), ("data_cna.txt", b"<html>")]
    archive = tar_of(tmp_path / "study.tar.gz", members)
    with pytest.raises(InputError, match=r"data_cna\.txt in .*study\.tar\.gz is a web page"):
        read_cbioportal(archive)
    packed = archive.read_bytes()
    for cut in (packed[:-20], gzip.decompress(packed)[:1024]):
        with pytest.raises(InputError, match="Get a fresh copy"):
            read_cbioportal(write(tmp_path, cut, "cut.tar"))


def test_the_prostate_study_equals_a_count_by_the_standard_library(data):
    path = data / "cohorts/prad_mskcc_2017.tar.gz"
    with tarfile.open(path) as archive:

        def rows(name):
            text = archive.extractfile(f"prad_mskcc_2017/data_{name}.txt").read().decode()
            return [line.split("\t") for line in text.splitlines() if not line.startswith("#")]

        def records(name):
            header, *body = rows(name)
            return [dict(zip(header, row, strict=False)) for row in body]

        genes = {f"IMPACT{n}": set(rows(f"gene_panel_impact{n}")[2][1:]) for n in (341, 410)}
        for panel in genes.values():  # The panels have these as MLL, MLL3 and MLL2.
            panel |= {"KMT2A", "KMT2C", "KMT2D"}
        covers = {sample: genes[panel] for sample, panel in rows("gene_matrix")[1:]}
        patient = {it["SAMPLE_ID"]: it["PATIENT_ID"] for it in records("clinical_sample")}
        with_copies = rows("CNA")[0][2:]
        unchanged = {"Silent", "Intron", "5'Flank", "3'UTR", "5'UTR", "RNA", "Splice_Region"}
        called = {
            "variants": [
                (it["Hugo_Symbol"], it["Tumor_Sample_Barcode"])
                for it in records("mutations_extended")
                if it["Variant_Classification"] not in unchanged
            ],
            "copy-number": [
                (it["Hugo_Symbol"], sample)
                for it in records("CNA")
                for sample in with_copies
                if it[sample] in ("2", "-2", "-1.5")
            ],
            "fusions": [
                (it["Hugo_Symbol"], it["Tumor_Sample_Barcode"]) for it in records("fusions")
            ],
        }
    every = sorted(set().union(*genes.values()) - {""})
    found = counts(read_cbioportal(path), *every)
    for assay, pairs in called.items():
        samples = with_copies if assay == "copy-number" else covers
        assayed = {g: len({patient[s] for s in samples if g in covers[s]}) for g in every}
        assert assayed["CALR"] < assayed["AR"] < len(samples)
        altered = defaultdict(set)
        for gene, sample in pairs:
            if gene in covers[sample]:
                altered[gene].add(patient[sample])
        assert found[assay] == {gene: (len(altered[gene]), assayed[gene]) for gene in every}, assay


@pytest.mark.parametrize("placed", [False, True])
def test_the_prostate_study_ranks_its_known_drivers_and_no_neighbour_of_myc(data, placed):
    places = resolved(read_features(data / "genes/grch37.rda")) if placed else None
    files = files_of(read_cbioportal(data / "cohorts/prad_mskcc_2017.tar.gz"))
    table = rank(Inputs(alterations=tuple(files), features=places), "oncowalk").table()
    calls = table.set_index("gene")["call"]
    assert set(calls[["AR", "TP53", "PTEN", "SPOP", "FOXA1", "ERG"]]) == {"driver"}
    assert calls["MYC"] != ""
    assert "driver" not in set(calls[["RECQL4", "NBN", "RAD21", "SOX17", "TBX3", "TMPRSS2"]])
