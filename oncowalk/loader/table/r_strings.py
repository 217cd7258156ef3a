"""R's long character vectors, cut out of the serialized bytes before rdata parses the rest.

rdata makes two Python objects of each string, which takes 20 s for a cohort's million. A string
is stored as four bytes of flags, four of length and its text, so a vector's strings form a chain
that numpy can follow. A vector that is not recognised, such as one in Latin-1, is left to rdata.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from oncowalk.loader.table import limits
from oncowalk.loader.table.origin import Origin
from oncowalk.model import Names, names

_CHAR, _STR = 9, 16
_ASCII, _UTF8 = 0x40000 | _CHAR, 0x8000 | _CHAR
_SHORTEST = 16
_WINDOW = 1 << 22
_MARK = b"\0"
"""Starts the one string that stands for a vector. R's own strings never hold it."""


@dataclass(frozen=True)
class CutStrings:
    """The bytes without their long character vectors, and where those were."""

    rest: bytes
    _data: bytearray
    _vectors: list[NDArray[np.int32]]

    @classmethod
    def of(cls, data: bytearray, origin: Origin) -> "CutStrings":
        ints, start = _integers(data), _starts(data, origin)
        end = start + 8 + np.maximum(ints[start + 4], 0)
        first = np.flatnonzero(start != np.append(0, end[:-1]))
        count = np.diff(first, append=len(start))
        whole = (count >= _SHORTEST) & (ints[start[first] - 4] == count)
        whole &= (ints[start[first] - 8] & 0xFF == _STR) & (end[first + count - 1] <= len(data))
        parts, done = list[bytes | bytearray](), 0
        vectors: list[NDArray[np.int32]] = []
        for low, high in zip(first[whole], (first + count)[whole], strict=True):
            mark = b"%s%d" % (_MARK, len(vectors))
            stand_in = np.array([1, _ASCII, len(mark)], ">i4").tobytes() + mark
            parts += data[done : start[low] - 4], stand_in
            vectors.append(start[low:high])
            done = end[high - 1]
        return cls(b"".join([*parts, data[done:]]) if vectors else bytes(data), data, vectors)

    def restored(self, only: bytes | None) -> Names | None:
        """The vector that this string stands for, with None for NA; None if it is plain text."""
        if not only or not only.startswith(_MARK):
            return None
        start = self._vectors[int(only[1:])]
        length = _integers(self._data)[start + 4]
        offsets = np.column_stack([start + 8, start + 8 + np.maximum(length, 0)]).astype(np.int32)
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(self._data)]
        with_gaps = pa.Array.from_buffers(pa.binary(), offsets.size - 1, buffers)
        coded = with_gaps.take(np.arange(0, offsets.size, 2)).dictionary_encode()
        words = [word.decode(errors="replace") for word in coded.dictionary.to_pylist()]
        return names([*words, None])[np.where(length < 0, -1, coded.indices.to_numpy())]  # type: ignore[list-item]


def _integers(data: bytearray) -> NDArray[np.int32]:
    """The big-endian integer that starts at each byte."""
    return np.ndarray(max(len(data) - 3, 0), ">i4", data, strides=1)


def _starts(data: bytearray, origin: Origin) -> NDArray[np.int32]:
    """Where each ASCII, UTF-8, empty or NA string starts."""
    ints, last_bytes = _integers(data), np.frombuffer(data, np.uint8)[3:-4]
    found, count = [np.empty(0, np.int32)], 0
    for low in range(0, len(last_bytes), _WINDOW):
        at = np.flatnonzero(last_bytes[low : low + _WINDOW] == _CHAR) + low
        flags, length = ints[at], ints[at + 4]
        text = ((flags == _ASCII) | (flags == _UTF8)) & (length >= 0) & (length < len(data))
        found.append(at[text | ((flags == _CHAR) & np.isin(length, (0, -1)))].astype(np.int32))
        count += len(found[-1])
        limits.R_CELLS.check(count, origin)
    return np.concatenate(found)
