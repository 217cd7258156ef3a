"""Cells that hold further cells, as a VCF's do, cut up without being copied."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from oncowalk.loader.table.columns import Column, any_numbers
from oncowalk.model import Flags, Floats

Offsets = NDArray[np.intp]


@dataclass(frozen=True)
class _Text:
    codes: NDArray[np.uint8]
    _marks: dict[str, Offsets] = field(default_factory=dict)

    def marks(self, separator: str) -> Offsets:
        """Where the separator is, and then the text's last line feed."""
        if separator not in self._marks:
            found = self.codes == ord(separator)
            found[-1] = True
            self._marks[separator] = found.nonzero()[0]
        return self._marks[separator]

    def having(self, word: str, places: Offsets, known: int = 0) -> Offsets:
        """Which places an ASCII word starts at, given that its ``known`` first letters do."""
        rows = (self.codes[known:].take(places, mode="clip") == ord(word[known])).nonzero()[0]
        for offset in range(known + 1, len(word)):
            if not len(rows):
                break
            rows = rows[self.codes.take(places[rows] + offset, mode="clip") == ord(word[offset])]
        return rows


@dataclass(frozen=True)
class Spans:
    """Stretches of one text.

    Examples
    --------
    >>> cells = Spans.lines(b"0/1:7,3\\n0/0:9\\n").fields(":")
    >>> cells.get(0).column().cells.tolist(), cells.get(1).fields(",").get(1).numbers().tolist()
    (['0/1', '0/0'], [3.0, nan])
    """

    _text: _Text
    start: Offsets
    end: Offsets

    @classmethod
    def lines(cls, block: bytes) -> "Spans":
        """The lines of UTF-8 text that ends with a line feed."""
        text = _Text(np.frombuffer(block, np.uint8))
        end = text.marks("\n")
        return cls(text, np.append(0, end + 1)[:-1], end)

    def __len__(self) -> int:
        return len(self.start)

    @property
    def length(self) -> Offsets:
        return self.end - self.start

    def at(self, rows: Offsets | Flags) -> "Spans":
        return Spans(self._text, self.start[rows], self.end[rows])

    def otherwise(self, absent: Flags, other: "Spans") -> "Spans":
        """These spans, with the other's wherever ``absent``."""
        start, end = np.where(absent, [other.start, other.end], [self.start, self.end])
        return Spans(self._text, start, end)

    def fields(self, separator: str) -> "Fields":
        marks = self._text.marks(separator)
        first = marks.searchsorted(self.start)
        return Fields(self, marks, first)

    def starting(self, prefix: str) -> tuple[Offsets, "Spans"]:
        """Which spans start with the prefix, and the rest of each of those."""
        rows = self._text.having(prefix, self.start)
        rows = rows[self.end[rows] - self.start[rows] >= len(prefix)]
        return rows, Spans(self._text, self.start[rows] + len(prefix), self.end[rows])

    def values_of(self, key: str) -> "Spans":
        """Each span's value for a key, as in ``A=1;B=2``, or none. The spans must be in order."""
        text, prefix = self._text, f"{key}="
        marks = text.marks(";")
        later = marks[text.having(f";{prefix}", marks, known=1)] + 1
        inside = self.end.searchsorted(later, "right")
        within = (inside < len(self)) & (self.start.take(inside, mode="clip") < later)
        first = self.starting(prefix)[0]
        rows = np.append(first, inside[within])
        start = np.append(self.start[first], later[within]) + len(prefix)
        end = np.minimum(marks[marks.searchsorted(start)], self.end[rows])
        return Spans(text, start, end).spread(rows, len(self))

    def spread(self, rows: Offsets, count: int) -> "Spans":
        """``count`` spans: these at ``rows``, and empty ones elsewhere."""
        start, end = np.zeros((2, count), dtype=np.intp)
        start[rows], end[rows] = self.start, self.end
        return Spans(self._text, start, end)

    def strings(self) -> pa.Array:
        length, offsets = self.length, np.zeros(len(self) + 1, dtype=np.int32)
        np.cumsum(length, out=offsets[1:])
        at = np.repeat(self.start.astype(np.int32) - offsets[:-1], length)
        at += np.arange(len(at), dtype=np.int32)
        data = self._text.codes.take(at)
        return pa.StringArray.from_buffers(len(self), pa.py_buffer(offsets), pa.py_buffer(data))

    def column(self) -> Column:
        coded = self.strings().dictionary_encode()
        return Column(coded.dictionary, coded.indices.to_numpy())

    def numbers(self) -> Floats:
        """NaN for what is not a number."""
        values, length = np.full(len(self), np.nan), self.length
        given = (length > 1) | ((length == 1) & (self._text.codes[self.start] != ord(".")))
        if given.any():
            text = self.at(given).strings()
            try:
                values[given] = text.cast(pa.float64()).to_numpy()
            except pa.ArrowInvalid:
                values[given] = any_numbers(text)
        return values


@dataclass(frozen=True)
class Fields:
    """Spans, each cut at a separator."""

    whole: Spans
    _marks: Offsets
    _first: Offsets

    @cached_property
    def count(self) -> Offsets:
        return self._marks.searchsorted(self.whole.end) - self._first + 1

    def at(self, rows: Offsets | Flags) -> "Fields":
        return Fields(self.whole.at(rows), self._marks, self._first[rows])

    def get(self, number: int | NDArray[np.integer]) -> Spans:
        """Each span's field of this number, from 0; empty where it has none, or for -1."""
        whole, after = self.whole, self._first + number
        if isinstance(number, int) and number <= 0:
            end = whole.start if number else np.minimum(self._marks[after], whole.end)
            return Spans(whole._text, whole.start, end)
        end = np.minimum(self._marks.take(after, mode="clip"), whole.end)
        start = np.minimum(self._marks.take(after - 1, mode="clip") + 1, end)
        if not isinstance(number, int):
            start = np.where(number > 0, start, np.where(number, end, whole.start))
        return Spans(whole._text, start, end)

    def every(self) -> tuple[Spans, Offsets]:
        """All the fields in order, and the span that each is from."""
        parent, number = numbered_repeats(self.count)
        return self.at(parent).get(number), parent


def numbered_repeats(counts: NDArray[np.integer]) -> tuple[Offsets, Offsets]:
    """Each position ``counts`` times over, and the number of each repeat from 0."""
    parent = np.repeat(np.arange(len(counts)), counts)
    return parent, np.arange(len(parent)) - (np.cumsum(counts) - counts)[parent]
