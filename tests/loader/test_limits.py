"""Files past the stated limits are refused, and large honest ones load, under a memory cap."""

import gzip
import io
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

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
from oncowalk.loader.table import limits
from oncowalk.loader.table.streams import Stream
from tests.loader import r_files as r
from tests.loader.files import write

CAP_MEGABYTES = 1500
CAPPED = f"""
import os, resource, sys
from importlib import import_module
resource.setrlimit(resource.RLIMIT_DATA, ({CAP_MEGABYTES} << 20,) * 2)
os.sched_getaffinity = lambda _: range(64)
from oncowalk.errors import InputError
reader = getattr(import_module(sys.argv[1]), sys.argv[2])
try:
    print(reader(sys.argv[3]).account.read, "read")
except InputError as error:
    print(error)
with open("/proc/self/status") as status:
    print(next(line.split()[1] for line in status if line.startswith("VmHWM")))
"""
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="the cap binds only on Linux")


def capped(read, path, allocator=""):
    """What the reader says on a machine of 64 cores, and its peak memory in megabytes."""
    command = [sys.executable, "-c", CAPPED, read.__module__, read.__name__, path]
    # On being imported, numpy takes 40 MB of address space for each thread of OpenBLAS.
    variables = os.environ | {"OPENBLAS_NUM_THREADS": "1", "ARROW_DEFAULT_MEMORY_POOL": allocator}
    root = Path(__file__).parents[2]
    done = subprocess.run(command, capture_output=True, text=True, cwd=root, env=variables)
    assert done.returncode == 0, done.stderr
    message, kilobytes = done.stdout.splitlines()
    return message, int(kilobytes) >> 10


def repeating(start, piece, times):
    """A small gzip file that unpacks to ``start`` and ``times`` copies of ``piece``."""
    return gzip.compress(start) + gzip.compress(piece) * times


def many_names():
    return b"from\tto\n" + b"".join(b"A%d\tB%d\n" % (i, i) for i in range(2_100_000))


def parquet(columns, groups=1, **options):
    table, file = pa.table(columns), io.BytesIO()
    with pq.ParquetWriter(
        file, table.schema, compression="zstd", store_schema=False, **options
    ) as writer:
        for _ in range(groups):
            writer.write_table(table)
    return file.getvalue()


def repeated(text, times):
    return pa.DictionaryArray.from_arrays(np.zeros(times, np.int32), [text])


def workbook(cells):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        for cell in cells:
            sheet.write_string(*cell)
    return file.getvalue()


def long_edges(length, rows):
    return {"from": repeated("A" * length, rows), "to": repeated("B" * length, rows)}


EXPANDED = "bytes when expanded"
BOMBS = {
    "bytes in a line": lambda: repeating(b"A\tB\n", b"A" * 10**6, 30_000),
    "bytes of blank lines": lambda: repeating(b"A\tB\n" * 50, b"\n" * 10**6, 30_000),
    "edges": lambda: repeating(b"", b"A\tB\n" * 10**6, 5000),
    "genes or probes": many_names,
    "samples": lambda: b"gene" + b"\tS" * 300_000 + b"\nAR" + b"\t1" * 300_000,
    "bytes of R data": lambda: r.rds(r.ints(14, 2 * 10**9)),
    "strings or row numbers": lambda: r.rds(r.sequence(2 * 10**9)),
    f"{EXPANDED}: R factor": lambda: r.rds(r.factor([1] * 10**5, ["A" * 10**5])),
    f"{EXPANDED}: Parquet dictionary": lambda: parquet(long_edges(10**5, 10**5)),
    f"{EXPANDED}: Parquet prefixes": lambda: parquet(
        {"from": ["A"] * 100, "to": ["B"] * 100, "note": ["C" * 10**5] * 100},
        groups=60,
        use_dictionary=False,
        column_encoding="DELTA_BYTE_ARRAY",
    ),
    "rows: Parquet runs": lambda: parquet({"from": np.ones(10**6, bool)}, groups=31),
    f"{EXPANDED}: far-off cell": lambda: workbook([(0, 0, "A"), (1_048_575, 16_383, "B")]),
    f"{EXPANDED}: shared strings": lambda: workbook(
        (row, column, text)
        for text in ["A" * 32_000]
        for row in range(300)
        for column in range(100)
    ),
}


@linux_only
@pytest.mark.slow
@pytest.mark.parametrize("limit", BOMBS)
def test_past_a_limit_is_refused_under_a_memory_cap(tmp_path, limit):
    read = read_expression if limit == "samples" else read_network
    message, megabytes = capped(read, write(tmp_path, BOMBS[limit]()))
    assert "is past the limit of" in message
    assert limit.partition(":")[0] in message
    assert megabytes < CAP_MEGABYTES * 2 / 3


@linux_only
@pytest.mark.slow
def test_too_many_names_are_refused_with_room_to_spare_under_another_allocator(tmp_path):
    message, megabytes = capped(read_network, write(tmp_path, many_names()), "system")
    assert "genes or probes" in message
    assert megabytes < CAP_MEGABYTES / 2


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("SAMPLES", parquet({f"S{i}": [1] for i in range(950)})),
        ("CELLS", parquet({f"S{i}": [1] * 100 for i in range(20)})),
        ("R_CELLS", r.rds(r.strings(["AR", "", None] * 301))),
        ("R_STRINGS", r.rds(r.generic([r.strings(["AR", "", None])] * 301))),
        ("R_TABLE_BYTES", r.rds(r.frame(200, a=r.reals([1] * 200)))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_container_is_refused_before_its_table_is_made(tmp_path, monkeypatch, name, content):
    lowered = replace(getattr(limits, name), most=900)
    monkeypatch.setattr(limits, name, lowered)
    with pytest.raises(InputError, match=f"900 {lowered.what}"):
        next(Stream(write(tmp_path, content)).blocks())


OBO = ["[Term]", "id: GO:1"]
GENE2GO = "tax_id  GeneID  GO_ID  Evidence  Qualifier\n9606  {}  GO:1  IDA  enables\n"
MATRIX = [("gene", "S1"), ("AR", 1.5)]
KEYS = {
    "line 2: the gene": [
        (read_network, "AR  MYC\nTP53  {}\n"),
        (read_coexpression, "AR  MYC\n{}  TP53\n"),
        (read_gene_list, "AR\n{}\n"),
        (read_expression, "gene  S1\n{}  1.5\n"),
        (read_alterations, "gene  sample  effect\n{}  S1  Silent\n"),
        (read_catalog, "hgnc_id  symbol\nHGNC:1  {}\n"),
        (read_features, "gene  length\n{}  100\n"),
        (lambda path: read_ontology(OBO, path), GENE2GO),
        (lambda path: read_expression(MATRIX, platform=path), "ID  Gene Symbol\nAR  {}\n"),
    ],
    "line 1: the sample": [
        (read_expression, "gene  {}\nAR  1.5\n"),
        (read_alterations, "gene  {}\nAR  1\n"),
    ],
    "line 2: the sample": [(read_alterations, "gene  sample  effect\nAR  {}  Silent\n")],
    "line 2: the patient": [
        (read_subtypes, "patient  subtype\n{}  LumA\n"),
        (
            lambda path: read_expression(MATRIX, samples=path),
            "sample  tissue  patient\nS1  tumor  {}\n",
        ),
    ],
    "line 2: the subtype": [(read_subtypes, "patient  subtype\nP1  {}\n")],
    "line 4: the GO id": [
        (
            lambda path: read_ontology(path, [line.split() for line in GENE2GO.splitlines()]),
            "[Term]\nid: GO:1\n[Term]\nid: {}\n",
        )
    ],
}


@pytest.mark.parametrize(
    ("place", "read", "text"),
    [(place, *case) for place, cases in KEYS.items() for case in cases],
    ids=lambda value: value if isinstance(value, str) and value in KEYS else "",
)
def test_a_name_too_long_for_an_index_is_refused_with_its_place(tmp_path, place, read, text):
    longest = "É" * (limits.KEY_BYTES.most // 2)
    assert read(write(tmp_path, text.format(longest))).account.kept
    path = write(tmp_path, text.format(longest + "X"))
    with pytest.raises(InputError, match="past the limit of 4,000 bytes in a name") as caught:
        read(path)
    assert str(caught.value).startswith(f"{path}, {place} 'ÉÉÉ")


def test_a_huge_plain_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(limits.FILE_BYTES.most + 1)
    with pytest.raises(InputError, match="bytes after decompression"):
        read_network(tmp_path / "huge")


@pytest.mark.parametrize(
    ("name", "read"),
    [("FILE_BYTES", read_expression), ("CELLS", read_expression), ("CALLS", read_alterations)],
)
def test_limits_too_slow_to_reach_bind_when_lowered(tmp_path, monkeypatch, name, read):
    path = write(tmp_path, repeating(b"gene\tS1\tS2\n", b"AR\t1\t1\n" * 500, 1))
    lowered = replace(getattr(limits, name), most=900)
    monkeypatch.setattr(limits, name, lowered)
    with pytest.raises(InputError, match=f"900 {lowered.what}"):
        read(path, format="matrix")


@linux_only
@pytest.mark.slow
@pytest.mark.parametrize(
    ("read", "header", "row", "rows"),
    [
        (read_network, "from\tto\tweight", "G{0}X\tH{1}X\t0.5", 2_000_000),
        (
            read_alterations,
            "gene\tsample\teffect\tHGVSp",
            "G{0}X\tS{1}\tSilent\tp.A{0}V",
            3_000_000,
        ),
    ],
    ids=["edges", "variants"],
)
def test_ten_times_the_real_size_loads_under_the_cap(tmp_path, read, header, row, rows):
    piece = "".join(row.format(i, i % 9973) + "\n" for i in range(20_000)).encode()
    path = write(tmp_path, repeating(f"{header}\n".encode(), piece, rows // 20_000))
    assert capped(read, path)[0] == f"{rows} read"
