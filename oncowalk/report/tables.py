"""Write tables, in the format that a file's extension names.

A table comes as DataFrames with the same columns, and only one of them is in memory at a time.
"""

import csv
import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, TextIO

import pandas as pd
import pyarrow as pa
from pandas.api.types import is_numeric_dtype

from oncowalk.outputs import require_target
from oncowalk.report.cells import is_number, json_of, text_of, values_of
from oncowalk.system import atomic_write

Frames = Iterable[pd.DataFrame]

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def require_writable(path: str | os.PathLike[str], others: Iterable[str] = ()) -> Path:
    """Refuse a path that ``write_table`` could not write, unless it ends in one of ``others``."""
    return require_target(path, [*_WRITERS, *others])


def write_table(frames: Frames, path: str | os.PathLike[str]) -> None:
    """Write a table to a file.

    Parameters
    ----------
    frames
        The table, in one or more parts with the same columns.
    path
        A file ending in ``.tsv``, ``.csv``, ``.json``, ``.parquet`` or ``.xlsx``. If anything
        fails, be it in ``frames``, a file already there stays as it was.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_table([pd.DataFrame({"gene": ["TP53"], "rank": [1]})], f"{folder}/top.csv")
    ...     pathlib.Path(folder, "top.csv").read_text().splitlines()
    ['gene,rank', 'TP53,1']
    """
    target = require_writable(path)
    with atomic_write(target) as draft:
        _WRITERS[target.suffix.lower()](frames, draft)


def write_text(frames: Frames, stream: TextIO, separator: str = "\t") -> None:
    """Text that a spreadsheet would take for a formula gets an apostrophe before it."""
    for number, frame in enumerate(frames):
        lines = _Lines()
        writer = csv.writer(lines, delimiter=separator)
        if number == 0 and len(frame.columns):
            writer.writerow(_inert(str(name)) for name in frame.columns)
        writer.writerows(zip(*(_texts(column) for _, column in frame.items()), strict=True))
        stream.write("".join(lines))


class _Lines(list[str]):
    """Ends rows with LF. Told to do so itself, ``csv`` would not quote a CR in Python 3.11."""

    def write(self, row: str) -> None:
        self.append(row.removesuffix("\r\n") + "\n")


def _texts(column: pd.Series) -> list[Any]:
    if is_numeric_dtype(column.dtype):
        # Arrow prints floats in full several times as fast as Python does.
        return pa.array(column).cast(pa.string()).to_numpy(zero_copy_only=False).tolist()
    return [it if is_number(it) else _inert(text_of(it)) for it in values_of(column)]


def _inert(text: str) -> str:
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def _write_separated(frames: Frames, path: Path, separator: str) -> None:
    with path.open("w", encoding="utf-8", newline="") as stream:
        write_text(frames, stream, separator)


def _write_json(frames: Frames, path: Path) -> None:
    with path.open("w", encoding="utf-8") as stream:
        stream.write("[")
        lead = "\n"
        for frame in frames:
            names = list(map(str, frame.columns))
            for row in zip(*(values_of(column) for _, column in frame.items()), strict=True):
                stream.write(lead + json_of(dict(zip(names, row, strict=True))))
                lead = ",\n"
        stream.write("\n]\n")


def _write_parquet(frames: Frames, path: Path) -> None:
    from oncowalk.report.parquet import write_parquet

    write_parquet(frames, path)


def _write_workbook(frames: Frames, path: Path) -> None:
    from oncowalk.report.workbook import write_workbook

    write_workbook(frames, path)


_WRITERS: dict[str, Callable[[Frames, Path], None]] = {
    ".tsv": partial(_write_separated, separator="\t"),
    ".csv": partial(_write_separated, separator=","),
    ".json": _write_json,
    ".parquet": _write_parquet,
    ".xlsx": _write_workbook,
}
