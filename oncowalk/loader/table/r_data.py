"""The one object in an R data file (.rda, .RData or .rds)."""

import warnings
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike, NDArray
from rdata.conversion import convert
from rdata.parser._parser import Parser

from oncowalk.loader.table import limits
from oncowalk.loader.table.columns import listed
from oncowalk.loader.table.streams import Stream
from oncowalk.model import Names, names

_CHUNK = 1 << 18


@dataclass(frozen=True)
class NamedMatrix:
    rows: Names
    columns: Names
    values: NDArray[Any]


class _StreamingParser(Parser):
    """rdata's own parser holds a matrix four times over; this one holds it once, as float32."""

    def __init__(self, stream: Stream, file: BinaryIO) -> None:
        super().__init__()
        self._origin, self._file, self._bytes = stream.origin, file, 0

    def parse_string(self, length: int) -> bytes:
        limits.LINE_BYTES.check(length, self._origin)
        self._bytes += length
        limits.R_BYTES.check(self._bytes, self._origin)
        data = self._file.read(max(length, 0))
        if len(data) < length:
            raise EOFError("it ends inside an object")
        return data

    def parse_int(self) -> int:
        return int.from_bytes(self.parse_string(4), signed=True)

    def _parse_array_values(self, dtype: DTypeLike, length: int) -> NDArray[Any]:
        stored = np.dtype(dtype).newbyteorder(">")
        limits.R_BYTES.check(self._bytes + length * stored.itemsize, self._origin)
        large = stored.kind == "f" and length > 16 * _CHUNK
        values = np.empty(length, np.float32 if large else dtype)
        for start in range(0, length, _CHUNK):
            part = values[start : start + _CHUNK]
            part[:] = np.frombuffer(self.parse_string(len(part) * stored.itemsize), stored)
        return values


def read_r_object(stream: Stream) -> NamedMatrix | bytes:
    """A numeric matrix as it is; a data frame or a vector of names as tab-separated text."""
    found = _parse(stream)
    if isinstance(found, dict):
        if len(found) != 1:
            raise stream.error(f"holds several objects ({listed(list(found))}). Save one alone.")
        (found,) = found.values()
    if getattr(found, "ndim", 0) == 2 and hasattr(found, "coords"):
        if len(found.coords) == 2 and found.dtype.kind in "fiub":
            rows, columns = (names(map(str, found[dim].values)) for dim in found.dims)
            return NamedMatrix(rows, columns, found.values)
        found = found.to_pandas()
    if isinstance(found, pd.DataFrame):
        named = not pd.api.types.is_integer_dtype(found.index)
        return found.to_csv(sep="\t", index=named, index_label="", float_format="%.15g").encode()
    if getattr(found, "ndim", 0) == 1:
        return "".join(f"{name}\n" for name in np.asarray(found) if name is not None).encode()
    raise stream.error(
        "holds no matrix with row and column names, data frame or vector. Save one of those."
    )


def _parse(stream: Stream) -> Any:
    with stream.open() as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if file.read(2) == b"RD":
            file.read(5)
        try:
            parsed = _StreamingParser(stream, file).parse_all()
            file.read(1)  # reaches the checksum
            return convert(parsed)
        except (
            ValueError,
            NotImplementedError,
            AssertionError,
            RuntimeError,
            LookupError,
        ) as fault:
            raise stream.error(
                f"holds R data that cannot be read ({fault}). Save it as text."
            ) from None
