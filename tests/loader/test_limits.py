"""Files past the stated limits are refused, and large honest ones load, under a memory cap."""

import gzip
import struct
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from oncowalk.errors import InputError
from oncowalk.loader.alterations import read_alterations
from oncowalk.loader.expression import read_expression
from oncowalk.loader.networks import read_network
from oncowalk.loader.table import limits
from tests.loader.files import write

CAP_MEGABYTES = 1500
CAPPED = f"""
import resource, sys
from importlib import import_module
from pathlib import Path
resource.setrlimit(resource.RLIMIT_DATA, ({CAP_MEGABYTES} << 20,) * 2)
from oncowalk.errors import InputError
reader = getattr(import_module(sys.argv[1]), sys.argv[2])
try:
    print(reader(Path(sys.argv[3])).account.read, "read")
except InputError as error:
    print(error)
"""
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="the cap binds only on Linux")


def capped(read, path):
    command = [sys.executable, "-c", CAPPED, read.__module__, read.__name__, path]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])
    assert done.returncode == 0, done.stderr
    return done.stdout


def repeating(start, piece, times):
    """A small gzip file that unpacks to ``start`` and ``times`` copies of ``piece``."""
    return gzip.compress(start) + gzip.compress(piece) * times


def many_names(_):
    return b"from\tto\n" + b"".join(b"A%d\tB%d\n" % (i, i) for i in range(2_100_000))


def r_vector(length):
    return b"X\n" + struct.pack(">5i", 2, 0x40000, 0x20300, 14, length)


BOMBS = {
    "bytes in a line": (read_network, lambda _: repeating(b"A\tB\n", b"A" * 10**6, 30_000)),
    "bytes of blank lines": (
        read_network,
        lambda _: repeating(b"A\tB\n" * 50, b"\n" * 10**6, 30_000),
    ),
    "edges": (read_network, lambda _: repeating(b"", b"A\tB\n" * 10**6, 5000)),
    "genes or probes": (read_network, many_names),
    "samples": (read_expression, lambda _: b"gene" + b"\tS" * 300_000 + b"\nAR" + b"\t1" * 300_000),
    "bytes of R data": (read_network, lambda _: r_vector(2 * 10**9)),
}


@linux_only
@pytest.mark.parametrize("limit", BOMBS)
def test_past_a_limit_is_refused_under_a_memory_cap(tmp_path, limit):
    read, content = BOMBS[limit]
    message = capped(read, write(tmp_path, content(None)))
    assert "is past the limit of" in message
    assert limit in message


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
    assert capped(read, path) == f"{rows} read\n"
