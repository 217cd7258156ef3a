"""Workbooks and Parquet files as tab-separated text, so that one reader serves every table."""

import csv
import datetime
import io
from collections.abc import Iterator
from typing import BinaryIO

import pyarrow as pa
import pyarrow.csv

from oncowalk.errors import InputError
from oncowalk.loader.table.origin import Origin


def workbook_text(origin: Origin, file: BinaryIO, notes: list[str]) -> bytes:
    """The sheet with the most cells."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(file)
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
        ]
    except CalamineError as fault:
        raise InputError(
            f"{origin} is not a readable workbook ({fault}). Save it as CSV."
        ) from None
    largest = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    if len(sheets) > 1:
        notes.append(f"Of {len(sheets)} sheets, the largest was read: {largest.name!r}.")
    rows = largest.to_python()
    text = io.StringIO()
    csv.writer(text, delimiter="\t").writerows(map(_shown, row) for row in rows)
    return text.getvalue().encode()


def _shown(cell: object) -> object:
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() else cell
    if isinstance(cell, datetime.date):
        return cell.isoformat()[:10]
    return " ".join(cell.splitlines()) if isinstance(cell, str) else cell


def parquet_text(origin: Origin, file: BinaryIO, size: int) -> Iterator[bytes]:
    """About ``size`` bytes at a time; a pandas index, which is stored last, comes first."""
    from pyarrow.parquet import ParquetFile

    try:
        parquet = ParquetFile(file)
        schema = parquet.schema_arrow
        index = (schema.pandas_metadata or {}).get("index_columns", [])
        columns = [name for name in index if isinstance(name, str)]
        columns += [
            f.name for f in schema if f.name not in index and not pa.types.is_nested(f.type)
        ]
        header = ("" if name.startswith("__index_level_") else name for name in columns)
        yield "\t".join(header).encode() + b"\n"
        options = pyarrow.csv.WriteOptions(include_header=False, delimiter="\t")
        for batch in parquet.iter_batches(max(size // (8 * len(columns)), 64), columns=columns):
            text = io.BytesIO()
            pyarrow.csv.write_csv(batch.select(columns), text, options)
            yield text.getvalue()
    except pa.ArrowException as fault:
        raise InputError(f"{origin} is damaged Parquet ({fault}). Get a fresh copy.") from None
