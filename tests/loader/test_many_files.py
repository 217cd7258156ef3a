"""Folders, globs and lists of files read as one."""

import gzip
from collections import Counter

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oncowalk.errors import InputError
from oncowalk.loader.alterations import read_alterations
from oncowalk.loader.alterations.file_names import tumor_names
from oncowalk.loader.table.file_sets import files_of
from oncowalk.model import names
from tests.loader.files import calls, write
from tests.loader.studies import MAF


def maf(sample, *genes):
    return MAF + "".join(f"{gene}  {sample}  Missense_Mutation\n" for gene in genes)


def folder_of(parent, files):
    for name, text in files.items():
        (path := parent / "calls" / name).parent.mkdir(parents=True, exist_ok=True)
        write(path.parent, text, path.name)
    return parent / "calls"


def events(value):
    columns = (value.genes[value.gene], value.samples.id[value.sample], value.kind)
    return Counter(zip(*columns, value.details.position, value.details.text("alt"), strict=True))


COLUMNS = ["gene", "sample", "effect", "chr", "start", "ref", "alt", "t_vaf"]
ROW = st.tuples(
    st.sampled_from(["TP53", "KRAS"]),
    st.sampled_from(["S1", "S2", "S3"]),
    st.sampled_from(["Missense_Mutation", "Silent"]),
    st.just("1"),
    st.integers(10, 14),
    st.just("A"),
    st.sampled_from("CG"),
    st.sampled_from([0.05, 0.4]),
)


@settings(max_examples=15)
@given(st.lists(st.lists(ROW, min_size=1, max_size=5), min_size=1, max_size=3))
def test_files_read_as_the_table_of_all_their_rows(batches):
    batches = [[("NF1", "S4", "Silent", "2", 5, "A", "T", 0.5)], *batches]
    tables = [pd.DataFrame(rows, columns=COLUMNS) for rows in batches]
    apart, whole = (read_alterations(it, min_vaf=0.1) for it in (tables, pd.concat(tables)))
    assert events(apart.value) == events(whole.value)
    assert set(apart.value.samples.id) == set(whole.value.samples.id)
    assert (apart.account.read, apart.account.dropped) == (
        whole.account.read,
        whole.account.dropped,
    )


def test_what_is_not_calls_is_passed_over_and_counted(tmp_path):
    clutter = ["a.maf.tbi", ".DS_Store", "._a.maf", "README", "MANIFEST.txt", "logs/x.parcel"]
    clutter += ["gdc_sample_sheet.tsv", "a.maf~", "run.log", ".git/config", "md5sum.txt", "p.txt"]
    files = {"a.maf": maf("A", "TP53"), "deep/er/clinical.maf": maf("B", "TP53", "TTN")}
    folder = folder_of(tmp_path, dict.fromkeys(clutter, "TP53") | files)
    (folder / "loop").symlink_to(folder)
    loaded = read_alterations(folder, panel=folder / "p.txt")
    assert calls(loaded.value) == {("TP53", "A"), ("TP53", "B"), ("TTN", "B")}
    assert loaded.value.genes[loaded.value.panel].tolist() == ["TP53"]
    assert any(note.startswith("Passed over 12 files") for note in loaded.account.notes)


def test_the_account_does_not_grow_with_the_files(tmp_path):
    folder = folder_of(tmp_path, {f"{n}.maf": maf("TUMOR", "TP53") for n in range(30)})
    steps = []
    account = read_alterations(
        folder, pass_only=True, progress=lambda *it: steps.append(it)
    ).account
    assert (account.format, account.kept, len(account.warnings)) == ("MAF, 30 files", 30, 1)
    assert len(account.notes) <= 2
    assert [step[1:] for step in steps] == [(n, 30) for n in range(30)]


def test_a_file_with_no_calls_is_a_sequenced_tumour(tmp_path):
    folder = folder_of(tmp_path, {"A.maf": maf("A", "TP53"), "B.maf": MAF, "C.maf": MAF})
    assert read_alterations(folder).value.samples.id.tolist() == ["A", "B", "C"]


def test_a_tumour_counts_once_however_many_files_it_has(tmp_path):
    files = {
        "P1.mutect2.maf": maf("TUMOR", "KRAS", "TTN", "TTN"),
        "P1.strelka.maf.gz": gzip.compress(
            maf("TUMOR", "KRAS", "TTN").replace("  ", "\t").encode()
        ),
        "P2/somatic.maf": maf("TUMOR", "KRAS"),
        "P3/somatic.maf": maf("TUMOR", "KRAS"),
        "P4.maf": MAF,
        "P4.indels.maf": maf("TUMOR", "NF1"),
    }
    folder = folder_of(tmp_path, files)
    (folder / "link.maf").symlink_to(folder / "P4.indels.maf")
    value = read_alterations([folder, folder / "P2/somatic.maf", folder / "*.maf"]).value
    assert value.samples.id.tolist() == ["P1", "P2", "P3", "P4"]
    assert Counter(value.genes[value.gene]) == {"KRAS": 3, "TTN": 2, "NF1": 1}


def test_an_empty_file_beside_another_of_its_tumour_adds_no_tumour(tmp_path):
    files = {"P1.snvs.maf": maf("P1_T", "KRAS"), "P1.indels.maf": MAF, "P2.snvs.maf": MAF}
    assert read_alterations(folder_of(tmp_path, files)).value.samples.id.tolist() == ["P1_T", "P2"]


@given(st.lists(st.lists(st.sampled_from("ABC"), min_size=1, max_size=3, unique=True), min_size=1))
def test_different_paths_are_different_tumours(steps):
    paths = list({"/".join(path) + ".maf" for path in steps})
    assert len(set(tumor_names(paths, "calls"))) == len(paths)


def test_options_apply_across_the_files(tmp_path):
    folder = folder_of(tmp_path, {f"{it}.maf": maf(it, "TP53") for it in ("A1", "A2", "B", "X")})
    sheet = pd.DataFrame({"sample": ["A1", "A2", "B", "X", "Z"], "patient": list("PPQRS")})
    loaded = read_alterations(folder, samples=sheet, drop_samples=["X"])
    assert loaded.value.patients_with(names(["TP53"])).tolist() == [2]
    assert (len(loaded.value.samples), loaded.account.warnings) == (3, ())


def test_each_assay_is_a_part(tmp_path):
    files = {
        "A.maf": maf("A", "TP53")
        .replace("\n", "  FILTER\n", 1)
        .replace("Mutation", "Mutation  PASS"),
        "cna.txt": "Hugo_Symbol  A  B  C\nMYC  2  0  -1\nPTEN  0  -2  0\n",
        "sv.txt": "Sample_Id  Site1_Hugo_Symbol  Site2_Hugo_Symbol\nA  TMPRSS2  ERG\n",
    }
    loaded = read_alterations(folder_of(tmp_path, files), pass_only=True)
    tumors = {part.label: len(part.values[""].samples) for part in loaded.parts}
    assert (tumors, loaded.account.warnings) == (
        {"variants": 1, "copy-number": 3, "fusions": 1},
        (),
    )


def test_globs_and_their_names(tmp_path):
    folder = folder_of(tmp_path / "run [1]", dict.fromkeys(["a.maf", "b.maf", "x/c.maf"], MAF))
    assert list(files_of(folder / "*.maf").members) == ["a.maf", "b.maf"]
    assert list(files_of(folder / "**" / "[bc].maf").members) == ["b.maf", "x/c.maf"]
    listed = files_of([folder / "b.maf", folder / "a.maf"])
    assert (listed.name, listed.sha256) == ("calls/*.maf", files_of(folder / "*.maf").sha256)


@pytest.mark.parametrize(
    ("files", "given", "message"),
    [
        ({"a.maf": maf("A", "TP53"), "b.maf": "<html>"}, "", r"b\.maf is a web page"),
        ({"a.maf": maf("A", "TP53"), "b.maf": ""}, "", r"b\.maf"),
        ({"a.maf": maf("A", "TP53"), "b.txt": "Ask Jo first."}, "", r"(?s)b\.txt.*with a glob"),
        ({"a.maf": maf("A", "."), "b.maf": MAF}, "", "calls has no variants"),
        ({"README": "x"}, "", "holds no data file, only README"),
        ({"a.maf": MAF}, "*.vcf", "No file matches"),
    ],
)
def test_a_mistake_names_its_file(tmp_path, files, given, message):
    with pytest.raises(InputError, match=message):
        read_alterations(folder_of(tmp_path, files) / given)
