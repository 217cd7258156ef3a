"""A Parquet file as tab-separated text, a bounded piece at a time."""

import io
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray
from pyarrow.parquet import FileMetaData, ParquetFile

from oncowalk.errors import InputError
from oncowalk.loader.table import limits
from oncowalk.loader.table.origin import Origin

_BYTES_PER_CELL = 8
_LARGEST_PIECE = 16 << 20
_TEXT = pyarrow.csv.WriteOptions(include_header=False, delimiter="\t")


def parquet_text(origin: Origin, file: BinaryIO, size: int) -> Iterator[bytes]:
    """About ``size`` bytes at a time; a pandas index, which is stored last, comes first."""
    try:
        yield from _text(origin, file, size)
    except pa.ArrowException as fault:
        raise InputError(f"{origin} is damaged Parquet ({fault}). Get a fresh copy.") from None


def _text(origin: Origin, file: BinaryIO, size: int) -> Iterator[bytes]:
    metadata, expansion = ParquetFile(file).metadata, limits.expansion(origin)
    limits.ROWS.check(metadata.num_rows, origin)
    limits.SAMPLES.check(metadata.num_columns - 1, origin)
    limits.CELLS.check(metadata.num_rows * (metadata.num_columns - 1), origin)
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    expansion.check(sum(group.total_byte_size for group in groups), origin)
    coded, uncoded_bytes = _text_columns(metadata)
    # As dictionaries, repeated strings can be measured before they are written out.
    parquet = ParquetFile(file, metadata=metadata, read_dictionary=coded, pre_buffer=False)
    columns = _columns(parquet.schema_arrow)
    header = ("" if name.startswith("__index_level_") else name for name in columns)
    yield "\t".join(header).encode() + b"\n"
    if not columns:
        return
    rows = max(size // (_BYTES_PER_CELL * len(columns)), 64)
    budget = _LARGEST_PIECE + limits.EXPANSION_RATIO * origin.size
    rows = max(min(rows, budget // max(uncoded_bytes, 1)), 1)
    total, text = 0, io.BytesIO()
    for batch in parquet.iter_batches(rows, columns=columns, use_threads=False):
        batch = batch.select(columns)
        lengths = _text_lengths(batch)
        total += int(lengths.sum())
        expansion.check(total, origin)
        longest = int(lengths.max(initial=1))
        limits.LINE_BYTES.check(longest, origin)
        step = _LARGEST_PIECE // longest
        for start in range(0, len(batch), step):
            pyarrow.csv.write_csv(batch.slice(start, step), text, _TEXT)
            if text.tell() >= size:
                yield text.getvalue()
                text = io.BytesIO()
    yield text.getvalue()


def _columns(schema: pa.Schema) -> list[str]:
    index = (schema.pandas_metadata or {}).get("index_columns", [])
    others = [f.name for f in schema if f.name not in index and not pa.types.is_nested(f.type)]
    return [name for name in index if isinstance(name, str)] + others


def _text_columns(metadata: FileMetaData) -> tuple[list[int], int]:
    """The text columns that Arrow can read as dictionaries, and a bound on a row of the others.

    DELTA_BYTE_ARRAY stores a shared prefix once, but no string is longer than its column chunk.
    """
    coded, others = [], 0
    groups = [metadata.row_group(i) for i in range(metadata.num_row_groups)]
    for i, column in enumerate(metadata.schema):
        others += column.length if column.physical_type == "FIXED_LEN_BYTE_ARRAY" else 0
        if column.physical_type == "BYTE_ARRAY":
            chunks = [group.column(i) for group in groups]
            encodings = {name for chunk in chunks for name in chunk.encodings}
            if "DELTA_BYTE_ARRAY" in encodings:
                others += max(chunk.total_uncompressed_size for chunk in chunks)
            elif "DELTA_LENGTH_BYTE_ARRAY" not in encodings:
                coded.append(i)
    return coded, others


def _text_lengths(batch: pa.RecordBatch) -> NDArray[np.int64]:
    """The bytes of text in each row."""
    lengths = np.zeros(len(batch), dtype=np.int64)
    for column in batch.columns:
        coded = pa.types.is_dictionary(column.type)
        values = column.dictionary if coded else column
        if any(word in str(values.type) for word in ("string", "binary")):
            length = pc.binary_length(values.cast(pa.large_binary()))
            lengths += (length.take(column.indices) if coded else length).fill_null(0).to_numpy()
    return lengths
