"""The shared table reader: containers, untidy text and bad files."""

import bz2
import csv
import datetime
import gzip
import io
import lzma
import os
import sys
import zipfile
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import rdata
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from oncowalk.errors import InputError
from oncowalk.loader.alterations import read_alterations
from oncowalk.loader.coexpression import read_coexpression
from oncowalk.loader.expression import read_expression
from oncowalk.loader.gene_features import read_features
from oncowalk.loader.genes import read_catalog
from oncowalk.loader.go import read_ontology
from oncowalk.loader.networks import read_network
from oncowalk.loader.seeds import read_gene_list
from oncowalk.loader.subtypes import read_subtypes
from oncowalk.loader.table import body
from tests.loader.files import edges, write

CLEAN = "gene\tS1\tS2\nTP53\t1.5\t2.25\nNA\t3\tNA\nEGFR\t-0.5\t4\n"
READERS = [
    *(read_network, read_coexpression, read_expression, read_alterations, read_gene_list),
    *(read_catalog, read_features, read_subtypes, lambda path: read_ontology(path, path)),
]
reuses_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def check_clean(path):
    value = read_expression(path).value
    assert value.genes.tolist() == ["TP53", "NA", "EGFR"]
    assert value.samples.id.tolist() == ["S1", "S2"]
    np.testing.assert_array_equal(value.values, [[1.5, 2.25], [3, np.nan], [-0.5, 4]])


def zipped(*contents):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for i, content in enumerate(contents):
            archive.writestr(f"{i}.txt", content)
    return packed.getvalue()


SAVED = {
    "commas": CLEAN.replace("\t", ","),
    "decimal commas": CLEAN.replace("\t", ";").replace(".", ","),
    "aligned with spaces": CLEAN.replace("\t", "   "),
    "spaces after commas": CLEAN.replace("\t", ", "),
    "Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.strip(),
    "title": "Expression of three genes\n\n" + CLEAN,
    "padded title": "Table S1\t\t\nExported\t2024-01-02\t\n\t\t\n" + CLEAN,
    "groups above": "\ttreated\ttreated\n" + CLEAN,
    "comments": "# made by hand\n" + CLEAN.replace("EGFR", "# a\tb\tc\nEGFR"),
    "blank rows": CLEAN.replace("\nEGFR", "\n\n \n\t\t\nEGFR") + "\t\t\n\n",
    "blank columns": "".join(f"\t{line}\t\n" for line in CLEAN.splitlines()),
    "totals": CLEAN + "Total\t4\t6.25\n",
    "header again": CLEAN.replace("EGFR", "gene\tS1\tS2\nEGFR"),
    "R's short header": CLEAN.replace("gene\t", ""),
    "R's quotes and spaces": '"S1" "S2"\n"TP53" 1.5 2.25\n"NA" 3 NA\n"EGFR" -0.5 4\n',
    "row numbers": ",gene,S1,S2\n0,TP53,1.5,2.25\n1,NA,3,\n2,EGFR,-0.5,4\n",
    "genes last": "S1,S2,gene\n1.5,2.25,TP53\n3,n/a,NA\n-0.5,4,EGFR\n",
    "typography": CLEAN.replace("-", "−").replace("TP53", "TP53\u00a0"),
    "a note with a break": 'gene,Notes,S1,S2\nTP53,"one\ntwo",1.5,2.25\nNA,,3,\nEGFR,,-0.5,4\n',
}


@pytest.mark.parametrize("form", SAVED)
def test_a_table_reads_the_same_however_it_is_saved(tmp_path, form):
    check_clean(write(tmp_path, SAVED[form].encode()))


@pytest.mark.parametrize(
    "pack",
    [
        *(gzip.compress, bz2.compress, lzma.compress, zipped),
        lambda text: gzip.compress(text[:20]) + gzip.compress(text[20:]),
        lambda text: pa.compress(text, "zstd", asbytes=True),
    ],
)
def test_compression_is_recognized_from_content(tmp_path, pack):
    check_clean(write(tmp_path, pack(CLEAN.encode())))


@pytest.mark.parametrize(
    "save",
    [
        lambda frame, path: frame.to_parquet(path),
        lambda frame, path: frame.rename_axis(None).to_parquet(path),
        lambda frame, path: frame.to_excel(path, engine="xlsxwriter", startrow=2, startcol=1),
        lambda frame, path: rdata.write_rda(
            path, {"x": frame.set_axis(frame.index.astype(object))}
        ),
        lambda frame, path: rdata.write_rds(path, frame.reset_index().astype({"gene": object})),
    ],
)
def test_parquet_workbooks_and_r_frames(tmp_path, save):
    frame = pd.read_csv(
        io.StringIO(CLEAN.replace("\tNA", "\t")),
        sep="\t",
        index_col=0,
        keep_default_na=False,
        na_values=[""],
    )
    frame.columns = frame.columns.astype(object)
    save(frame, tmp_path / "table.xlsx")
    check_clean(tmp_path / "table.xlsx")


def test_a_workbooks_dates_and_ids_stay_recognizable(tmp_path):
    frame = pd.DataFrame({"gene": ["TP53", datetime.date(2024, 9, 2), 7157]})
    frame.to_excel(tmp_path / "a.xlsx", index=False, engine="xlsxwriter")
    genes = read_gene_list(tmp_path / "a.xlsx").value.genes
    assert genes.tolist() == ["TP53", "2024-09-02", "7157"]


LONG = gzip.compress((CLEAN + "".join(f"G{i}\t{i}\t1\n" for i in range(999))).encode())


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty|no .Term. entries"),
        (b"\n<!DOCTYPE html><html>404</html>", "web page"),
        (b'<?xml version="1.0"?><Error>NoSuchKey</Error>', "web page"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (b'{"genes": []}', "JSON"),
        (CLEAN.encode("utf-16"), "UTF-16"),
        (b"\x89PNG\r\n\x1a\n\0\0", "binary"),
        (LONG[:300], "truncated or damaged"),
        (zipped("a", "b"), "archive of 2 files"),
        (b"PAR1\x15\0\0", "damaged Parquet"),
        (b"RDX3\nX\n\0\0\0\3\0", "truncated or damaged"),
        (None, "does not exist"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_get_their_cause(tmp_path, read, content, cause):
    path = tmp_path / "absent" if content is None else write(tmp_path, content)
    with pytest.raises(InputError, match=cause) as caught:
        read(path)
    assert str(path) in str(caught.value)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (LONG[:-9], "truncated"),
        (CLEAN + "MYC\t1", "line 5 has 2 cells where the table has 3"),
        (CLEAN + "MYC\t1\t2\t3\n", "line 5 has 4 cells"),
        (CLEAN + "MYC\thigh\t2\n", "line 5: 'high' is not a plain number"),
        (CLEAN + "MYC\t1,234\t2\n", "line 5: '1,234' is not a plain number"),
        (CLEAN.replace("NA\t3", '"NA\t3'), "line 3 opens a quote"),
        (CLEAN.encode() + b"M\xfcC\t1\t2\n", "not UTF-8 at line 5"),
        ("gene;S1\nA;12\n" + "B;1.234\n" * 5, "line 3: the point in 1.234"),
    ],
    ids=lambda value: value[-20:] if isinstance(value, str) else "",
)
def test_bad_rows_get_their_line(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read_expression(write(tmp_path, content))


def test_a_stray_quote_in_an_unused_column_swallows_no_rows(tmp_path):
    text = 'source  target  note\nA1  B1  "five\nC1  D1  six\nE1  F1  7"\n'
    with pytest.raises(InputError, match="line 2 opens a quote"):
        read_network(write(tmp_path, text))


symbols = st.from_regex(r"[A-Z]{2,4}[0-9]{1,2}(-AS1)?|NA|NAN|ID[1-4]", fullmatch=True)


@reuses_folder
@given(
    pairs=st.lists(st.tuples(symbols, symbols, st.integers(1, 999)), min_size=1, max_size=60),
    header=st.booleans(),
    weighted=st.booleans(),
    separator=st.sampled_from("\t,; "),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    block=st.sampled_from([7, 64, 1 << 20]),
)
def test_any_edge_list_round_trips(
    tmp_path, monkeypatch, pairs, header, weighted, separator, ending, quoting, block
):
    monkeypatch.setattr(body, "BLOCK_BYTES", block)
    monkeypatch.setattr(body, "_BYTES_PER_COLUMN", 1)
    text = io.StringIO()
    rows = [("from", "to", "weight")] * header + [(a, b, n / 8) for a, b, n in pairs]
    writer = csv.writer(text, delimiter=separator, lineterminator=ending, quoting=quoting)
    writer.writerows(row[: 2 + weighted] for row in rows)
    loaded = read_network(write(tmp_path, text.getvalue().encode()), directed=True)
    assert edges(loaded.value) == {(a, b) for a, b, _ in pairs}
    assert (loaded.account.read, loaded.account.kept) == (len(pairs), len(edges(loaded.value)))
    if weighted:
        assert loaded.value.weight.tolist() == [n / 8 for _, _, n in pairs]


WORDS = [
    *("gene", "sample", "source", "target", "effect", "patient", "hgnc_id", "symbol", "length"),
    *("TP53", "MYC", "Silent", "TCGA-AB-0001-01", "0", "1", "-2", "1.5", "NA", "é", "pp"),
    *("", "", " ", '"', "#", ",", "Total"),
]


@settings(reuses_folder, max_examples=150)
@given(
    rows=st.lists(st.lists(st.sampled_from(WORDS), max_size=4), max_size=5),
    separator=st.sampled_from("\t, "),
)
def test_any_text_is_read_or_refused_but_never_crashes(tmp_path, rows, separator):
    path = write(tmp_path, "\n".join(map(separator.join, rows)).encode())
    for read in READERS:
        with suppress(InputError):
            assert read(path).account.kept > 0


@pytest.mark.skipif(sys.platform != "linux", reason="other systems' names are always Unicode")
@pytest.mark.parametrize("name", ["a.tsv.gz", "a.parquet", "a.xlsx"])
def test_a_folder_with_a_latin_1_name(tmp_path, name):
    frame = pd.DataFrame({"source": ["TP53"], "target": ["MDM2"]})
    save = {"a.tsv.gz": frame.to_csv, "a.parquet": frame.to_parquet, "a.xlsx": frame.to_excel}
    save[name](tmp_path / name)
    folder = tmp_path / os.fsdecode(b"donn\xe9es")
    folder.mkdir()
    assert edges(read_network((tmp_path / name).rename(folder / name)).value) == {("TP53", "MDM2")}


@pytest.mark.parametrize("encoding", ["PLAIN", "DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"])
def test_parquet_text_in_any_encoding(tmp_path, encoding):
    frame = pd.DataFrame({"gene": ["TP53", None, "MYC"]})
    frame.to_parquet(tmp_path / "a", use_dictionary=False, column_encoding=encoding)
    assert read_gene_list(tmp_path / "a").value.genes.tolist() == ["TP53", "MYC"]


def test_of_several_sheets_the_largest_is_read(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx", engine="xlsxwriter") as book:
        pd.DataFrame({"about": []}).to_excel(book, sheet_name="About", index=False)
        pd.DataFrame({"gene": ["TP53"]}).to_excel(book, sheet_name="Gènes", index=False)
    loaded = read_gene_list(tmp_path / "a.xlsx")
    assert loaded.value.genes.tolist() == ["TP53"]
    assert loaded.account.notes == ("Of 2 sheets, the largest was read: 'Gènes'.",)


def test_a_damaged_workbook_gets_its_cause(tmp_path):
    with pytest.raises(InputError, match="not a readable workbook"):
        read_network(write(tmp_path, b"\xd0\xcf\x11\xe0" + bytes(600)))
