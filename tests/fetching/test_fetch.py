"""Downloading, caching and the study's folder; none of it needs a database."""

import gzip
import hashlib
import os
import re
import shlex
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from oncowalk import Workspace
from oncowalk.errors import DownloadError, InputError
from oncowalk.loader.fetch.cache import pinned
from oncowalk.model import InputKind
from oncowalk.workspace.run.study import read_study
from tests.fetching.publishers import (
    ANNOTATIONS,
    GEO,
    GNOMAD,
    HGNC,
    ONTOLOGY,
    PLATFORM,
    REACTOME,
    SERIES,
    XENA,
)
from tests.servers import Cli

NETWORK = pinned()["reference/dawnrank_network.csv"].url.removeprefix("https://")
CHANGING = {HGNC, ONTOLOGY, ANNOTATIONS, GNOMAD, REACTOME}
PAGE = b"<!DOCTYPE html><html><body>Sign in to the network</body></html>"


def contents(folder):
    return [path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()]


def expression_of(study):
    (load,) = [load for load in read_study(study).loads if load.kind == InputKind.EXPRESSION]
    return load


def test_the_pins_are_the_published_ones(data):
    rows = [line.split("\t") for line in (data / "upstream.tsv").read_text().splitlines()]
    known = {(row[1], row[2]) for row in rows}
    cohorts = [line.split("\t") for line in (data / "atlas/all_33.tsv").read_text().splitlines()]
    known |= {(url, sha256 or f"git:{blob}") for _, url, blob, sha256 in cohorts}
    assert {(pin.url, pin.pin) for pin in pinned().values()} <= known
    assert sum(name.startswith("mc3/") for name in pinned()) == 33


@pytest.mark.parametrize("by_git", [False, True])
def test_a_tcga_cohort_takes_its_variants_and_survival_from_a_pinned_file(
    mirror, fetch, data, monkeypatch, by_git
):
    remote = pinned()["mc3/UVM.RDs"]
    if by_git:
        blob = re.search(r"UVM.RDs\t(\w+)", (data / "atlas/all_33.tsv").read_text())[1]
        monkeypatch.setitem(pinned(), remote.name, replace(remote, pin=f"git:{blob}"))
    for name in ("HiSeqV2.gz", "Gistic2_CopyNumber_Gistic2_all_thresholded.by_genes.gz"):
        mirror.files[f"{XENA}TCGA.UVM.sampleMap%2F{name}"] = b"gene\tTCGA-RZ-AB0B-01\n"
    address = remote.url.removeprefix("https://")
    whole, mirror.files[address] = mirror.files[address], mirror.files[address] + b"\0"
    with pytest.raises(DownloadError, match="hash in git differs" if by_git else "SHA-256"):
        fetch("tcga", "UVM", no_atlas=True)
    mirror.files[address] = whole
    loads = read_study(fetch("tcga", "UVM", no_atlas=True).study).loads
    kinds = [load.kind for load in loads if load.cohort and load.file.name == "UVM.RDs"]
    assert kinds == [InputKind.ALTERATIONS, InputKind.CLINICAL]


def test_the_atlas_has_a_load_for_each_cohort(mirror, fetch, data, monkeypatch):
    here = sorted(path.stem for path in (data / "atlas").glob("*.RDs"))
    for name in [name for name in pinned() if name.startswith("mc3/")]:
        if Path(name).stem not in here:
            monkeypatch.delitem(pinned(), name)
    loads = read_study(fetch("atlas").study).loads
    assert sorted(load.name for load in loads if load.kind == InputKind.ATLAS) == here


def test_a_study_records_what_arrived_and_never_loads_the_benchmark(mirror):
    tasks = set()
    fetched = Workspace(progress=lambda task, *_: tasks.add(task)).fetch("reference")
    text, study = fetched.study.read_text(), read_study(fetched.study)
    assert fetched.study == Path("oncowalk-reference/study.toml")
    for address in mirror.asked:
        how = "as found" if address in CHANGING else "pinned"
        digest = hashlib.sha256(mirror.files[address]).hexdigest()
        assert f"https://{address}\n#   {how}: {digest}\n" in text
    loaded = {file.path for load in study.loads for file in load.files.values()}
    assert [path.name for path in set(fetched.files) - loaded] == ["intogen2020_compendium.tsv"]
    assert len(tasks) == len(mirror.asked) == 14
    assert [agent.partition("/")[0] for agent in mirror.agents] == ["oncowalk"]


def test_the_command_prints_the_study_and_what_to_run_next(mirror, tmp_path):
    fetched = Cli(tmp_path)("fetch", "reference")
    assert fetched.stdout == "oncowalk-reference/study.toml\n"
    assert shlex.split(fetched.stderr.splitlines()[-1])[-2:] == ["run", fetched.stdout.strip()]


def test_the_cache_serves_other_folders_and_refresh_renews_what_is_not_pinned(mirror, fetch):
    first = fetch("reference", to="one")
    mirror.asked.clear()
    mirror.files[ONTOLOGY] += b"\n! a later release\n"
    assert fetch("reference", to="two").study.read_text() == first.study.read_text()
    assert not mirror.asked

    renewed = fetch("reference", to="two", refresh=True)
    assert set(mirror.asked) == CHANGING
    assert renewed.study.name == "study.toml"
    assert hashlib.sha256(mirror.files[ONTOLOGY]).hexdigest() in renewed.study.read_text()
    assert mirror.files[ONTOLOGY] in contents("two")
    fetch("reference", to="one")
    assert mirror.files[ONTOLOGY] not in contents("one")


def test_a_failed_refresh_keeps_the_earlier_copy(mirror, fetch):
    fetch("reference", to="study")
    before = contents("study")
    mirror.files[HGNC] += b"\n"
    mirror.files[ANNOTATIONS] = PAGE
    with pytest.raises(DownloadError, match="earlier copy is kept"):
        fetch("reference", to="study", refresh=True)
    assert contents("study") == before


@pytest.mark.parametrize(
    ("address", "damage", "cause"),
    [
        (HGNC, lambda whole: PAGE, "is a web page"),
        (HGNC, lambda whole: b"", "not the data"),
        (ONTOLOGY, lambda whole: b"Service unavailable\n", "not the data"),
        (ANNOTATIONS, lambda whole: whole[:-2000], "is truncated"),
        (NETWORK, lambda whole: whole + b"A\tB\n", "SHA-256"),
    ],
)
def test_a_bad_download_is_not_kept(mirror, fetch, address, damage, cause):
    whole = mirror.files[address]
    mirror.files[address] = damage(whole)
    with pytest.raises(DownloadError, match=cause) as caught:
        fetch("reference", to="study")
    assert f"https://{address}" in str(caught.value)
    assert len(str(caught.value).splitlines()) == 2
    assert not Path("study").exists()
    assert damage(whole) not in contents("cache")
    mirror.files[address] = whole
    fetch("reference", to="study")
    assert whole in contents("study")


def test_a_broken_connection_or_a_missing_file_is_named(mirror, fetch):
    mirror.cut_short.add(HGNC)
    with pytest.raises(DownloadError, match="cut short"):
        fetch("reference")
    assert mirror.files[HGNC][:-100] not in contents("cache")
    with pytest.raises(DownloadError, match=r"LUAD\.RDs answered 404"):
        fetch("tcga", "LUAD")


def test_offline_the_files_can_be_put_where_the_message_says(fetch, _published, tmp_path):
    message = Cli(tmp_path).error("fetch", "reference")
    url, place, listing = re.search(r"save (\S+) as (\S+) \((\S+) lists all 14", message).groups()
    wanted = dict(line.split("\t") for line in Path(listing).read_text().splitlines()[1:])
    assert "offline" in message
    assert wanted[url] == place
    for url, place in wanted.items():
        Path(place).write_bytes(_published[url.removeprefix("https://")])
    assert len(fetch("reference").files) == 14

    for url, cause in ((HGNC, "is a web page"), (NETWORK, "SHA-256 differs")):
        Path(wanted[f"https://{url}"]).write_bytes(PAGE)
        with pytest.raises(DownloadError, match=f"The file now there .*{cause}"):
            fetch("reference", to="elsewhere")


def test_a_users_edits_and_other_studies_are_never_overwritten(mirror, fetch):
    study = fetch("reference", to="here").study
    assert fetch("geo", "GDS507", to="here").study == Path("here/GDS507.toml")
    edited = study.read_text() + '[cohorts.MINE]\nmutations = "mine.maf"\n'
    study.write_text(edited)
    for _ in range(2):
        again = fetch("reference", to="here")
        assert again.study == Path("here/reference.toml")
    assert "stays as it is" in str(again)
    assert study.read_text() == edited

    network = Path("here/reference/dawnrank_network.csv")
    network.write_text("A\tB\n")
    with pytest.raises(InputError, match="is not the published file"):
        fetch("reference", to="here", refresh=True)
    assert network.read_text() == "A\tB\n"


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        (("everything",), {}, "Fetch one of"),
        (("tcga",), {}, "tcga COHORT"),
        (("paper", "BRCA"), {}, "Fetch one of"),
        (("paper",), {"cohort": "X"}, "take --cohort"),
        (("atlas",), {"no_atlas": True}, "Only `fetch tcga`"),
        (("tcga", "LUNG"), {}, "choose from ACC"),
        (("geo", "GPL96"), {}, "no GEO data set or series"),
        (("geo", "../GDS507"), {}, "no GEO data set or series"),
        (("reference",), {"to": __file__}, "is a file"),
    ],
)
def test_a_wrong_request_is_refused_before_any_download(mirror, fetch, arguments, options, cause):
    with pytest.raises(InputError, match=cause):
        fetch(*arguments, **options)
    assert not mirror.asked


def test_a_series_comes_with_its_platform(mirror, fetch):
    with pytest.raises(InputError, match="one of GSE14520-GPL571, GSE14520-GPL3921"):
        fetch("geo", "GSE14520")
    with pytest.raises(InputError, match="has no platform GPL96"):
        fetch("geo", "GSE14520-GPL96")
    name = 'Liver "A".1'
    load = expression_of(fetch("geo", "gse14520-gpl571", cohort=name).study)
    expression = load.read()[0].values[""]
    assert (load.cohort, load.name) == (name, "GSE14520-GPL571")
    assert "TP53" in expression.genes
    assert 0 < expression.samples.normal.sum() < len(expression.samples)


def small_series(mirror, kind="RNA", organism="Homo sapiens"):
    rows = [
        ["!Sample_type", kind, kind],
        ["!Sample_platform_id", "GPL1", "GPL1"],
        ["!Sample_organism_ch1", organism, organism],
        ["!series_matrix_table_begin"],
        ["ID_REF", "GSM1", "GSM2"],
        *([["p1_at", "5.5", "6.5"], ["p2_at", "7.5", "8.5"]] if kind != "SRA" else []),
        ["!series_matrix_table_end"],
    ]
    matrix = "".join("\t".join(row) + "\n" for row in rows)
    family = "^SERIES = GSE77\n" + "".join(
        f"^PLATFORM = {platform}\n!platform_table_begin\nID\tGene Symbol\n"
        f"p1_at\t{gene}\np2_at\tEGFR\n!platform_table_end\n"
        for platform, gene in (("GPL12", "MYC"), ("GPL1", "TP53"))
    )
    family += "^SAMPLE = GSM1\n!sample_table_begin\nID_REF\tVALUE\n!sample_table_end\n"
    texts = {"matrix/GSE77_series_matrix.txt.gz": matrix, "soft/GSE77_family.soft.gz": family}
    for name, text in texts.items():
        mirror.files[f"{GEO}series/GSEnnn/GSE77/{name}"] = gzip.compress(text.encode())


def test_a_series_on_one_platform_needs_only_its_id(mirror, fetch):
    small_series(mirror)
    study = fetch("geo", "GSE77").study
    assert list(tomllib.loads(study.read_text())["cohorts"]) == ["GSE77"]
    assert expression_of(study).read()[0].values[""].genes.tolist() == ["TP53", "EGFR"]
    assert all(address.startswith(GEO) for address in mirror.asked if "ncbi" in address)
    with pytest.raises(InputError, match="has no platform GPL2; fetch GSE77"):
        fetch("geo", "GSE77-GPL2")
    with pytest.raises(InputError, match="no matrix of GSE78"):
        fetch("geo", "GSE78")
    mirror.asked.clear()
    assert fetch("geo", "GSE77-GPL1").study.is_file()
    assert not mirror.asked


@pytest.mark.parametrize(
    ("samples", "cause"),
    [
        ({"kind": "SRA"}, "supplementary table"),
        ({"kind": "genomic"}, "genomic samples, not RNA"),
        ({"organism": "Mus musculus"}, "Mus musculus"),
    ],
)
def test_a_series_that_is_not_human_expression_leaves_no_study(mirror, fetch, samples, cause):
    small_series(mirror, **samples)
    with pytest.raises(InputError, match=cause):
        fetch("geo", "GSE77", to="study")
    assert not Path("study").exists()


def test_a_platform_table_that_stops_early_is_not_kept(mirror, fetch):
    address = PLATFORM
    mirror.files[address] = mirror.files[address][:1_000_000]
    with pytest.raises(DownloadError, match="is truncated"):
        fetch("geo", "GSE14520-GPL571")
    assert mirror.files[SERIES] in contents("cache")
    assert mirror.files[address] not in contents("cache")


def study_with_empty_files(path, text):
    for name in re.findall(r'"([\w.-]+\.[a-z]+)"', text):
        (path.parent / name).touch()
    path.write_text(text)
    return read_study(path)


@pytest.mark.parametrize("arguments", [("reference",), ("geo", "GDS507")])
def test_the_suggested_lines_work_once_uncommented(mirror, fetch, arguments):
    path = fetch(*arguments).study
    study = study_with_empty_files(path, re.sub(r"(?m)^# (?=\[|\w+ = )", "", path.read_text()))
    kinds = {load.kind for load in study.loads if load.cohort}
    assert kinds == {InputKind.ALTERATIONS, InputKind.EXPRESSION, InputKind.SEEDS}
    assert len(study.ranks) == 1


def test_the_manuals_study_is_valid(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/studies.md").read_text(encoding="utf-8")
    example = re.search(r"(?s)```toml\n(.*?)```", manual)[1]
    study = study_with_empty_files(tmp_path / "study.toml", example)
    assert (len(study.loads), [entry.label for entry in study.ranks]) == (10, [None, "irw-whole"])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems' names are always Unicode")
def test_folders_with_latin_1_names(mirror, fetch, monkeypatch):
    folder = Path(os.fsdecode(b"donn\xe9es")).absolute()
    monkeypatch.setenv("ONCOWALK_CACHE", str(folder / "cache"))
    ontology = mirror.files.pop(ONTOLOGY)
    with pytest.raises(DownloadError, match=r"missing\.tsv"):
        fetch("reference", to=folder)
    assert b"donn\xe9es" in (folder / "cache/data/missing.tsv").read_bytes()
    mirror.files[ONTOLOGY] = ontology
    assert all(path.is_file() for path in fetch("reference", to=folder).files)
