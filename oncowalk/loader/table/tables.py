"""The one table reader: columns found by name or position, and read whole."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from oncowalk.errors import InputError
from oncowalk.loader.table import limits
from oncowalk.loader.table.body import CODED, Block, Body, Wanted
from oncowalk.loader.table.columns import Column, flags, is_word, listed
from oncowalk.loader.table.layout import Layout, Row, find_layout, is_heading, key
from oncowalk.loader.table.streams import Stream
from oncowalk.model import Floats


@dataclass(frozen=True)
class Rows:
    text: list[Column]
    numbers: Floats
    filtered: int
    """Rows that ``only`` left out."""


@dataclass(frozen=True)
class Table:
    """A delimited file, opened: its header is known and its body not yet read."""

    stream: Stream
    layout: Layout
    header_rows: int = 1

    @classmethod
    def open(cls, stream: Stream) -> "Table":
        return cls(stream, find_layout(stream))

    def with_header_rows(self, count: int) -> "Table":
        return replace(self, header_rows=count)

    @cached_property
    def starts_with_heading(self) -> bool:
        first, *others = self.layout.rows
        return is_heading(first, others)

    @property
    def has_header(self) -> bool:
        """Whether the first row surely names the columns."""
        return self.starts_with_heading or self.stream.has_header_at(self.layout.lines[0].number)

    @cached_property
    def rows(self) -> list[Row]:
        """The first rows of the body."""
        return self.layout.rows[self.header_rows :]

    @cached_property
    def header(self) -> Row:
        """A name for every column; "" where the file gives none."""
        first = self.layout.rows[0]
        if not self.header_rows:
            return [""] * max(map(len, self.rows))
        longer = all(len(row) == len(first) + 1 for row in self.rows)
        if longer and any(row[-1] for row in self.rows):
            return ["", *first]  # as R writes row names
        return first

    def head(self, column: int) -> list[str]:
        return [row[column] if column < len(row) else "" for row in self.rows]

    @cached_property
    def columns(self) -> list[int]:
        """The columns that hold data: not the blank ones, nor a first that numbers the rows."""
        used = [i for i, name in enumerate(self.header) if name or any(self.head(i))]
        if len(used) > 1 and self.header_rows and key(self.header[used[0]]) in ("", "unnamed0"):
            counted = all(map(str.isdigit, self.head(used[0])))
            if counted and (any(map(is_word, self.head(used[1]))) or self.starts_with_heading):
                return used[1:]
        return used

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {key(name): i for i, name in reversed(list(enumerate(self.header)))}

    def find(self, *names: str) -> int | None:
        """The column with the first of these names that the header has, in any spelling."""
        positions = self._positions
        for name in names:
            if (found := positions.get(key(name))) is not None:
                return found
        return None

    def has(self, *names: str) -> bool:
        return all(self.find(name) is not None for name in names)

    def need(self, *names: str) -> int:
        found = self.find(*names)
        if found is None:
            raise self.stream.error(
                f"has no column {names[0]!r}; line {self.layout.lines[0].number} has"
                f" {listed(self.header)}. Check that it is the right kind of file."
            )
        return found

    @property
    def body(self) -> Body:
        return Body(self.stream, self.layout, self.header_rows, self.header)

    def error_at(self, cell: str, problem: str, column: int | None = None) -> InputError:
        return self.body.error_at(cell, problem, column)

    def read(
        self,
        text: Sequence[int | None],
        numbers: Sequence[int] = (),
        *,
        required: int = 0,
        only: Sequence[str] | None = None,
        limit: limits.Limit | None = None,
        lenient: bool = False,
    ) -> Rows:
        """Whole columns, without blank rows; ``None`` gives a column of "".

        A row may stop short of any but the first ``required`` text columns. With ``only``, rows
        are kept if their first column has one of those values. If ``lenient``, only the required
        cells must be readable: what is not a number is NaN.
        """
        present = [column for column in text if column is not None]
        reach = max(present[:required], default=0) + 1
        wanted = Wanted(present, numbers, reach, optional=required if lenient else None)
        parts, filtered = [], 0
        growth = Growth(self.stream, limit or limits.ROWS)
        for block in self.body.blocks(wanted):
            parts.append(block if only is None else _only(block, only))
            filtered += len(block.numbers) - len(parts[-1].numbers)
            growth.add(len(parts[-1].numbers), parts[-1].text)
        columns = [
            Column.from_arrow(pa.chunked_array([p.text[i] for p in parts], CODED).combine_chunks())
            for i in range(len(present))
        ]
        values = np.concatenate([np.empty((0, len(numbers))), *(part.numbers for part in parts)])
        if columns[0].among([""]).any():
            filled = np.any([~column.among([""]) for column in columns], axis=0)
            filled |= ~np.isnan(values).all(axis=1)
            columns, values = [column.take(filled) for column in columns], values[filled]
        if not len(values) and not filtered:
            raise self.stream.error("has a header but no rows. Check that it was written in full.")
        blank, found = Column.blank(len(values)), iter(columns)
        return Rows([blank if c is None else next(found) for c in text], values, filtered)


def _only(block: Block, values: Sequence[str]) -> Block:
    first = block.text[0]
    kept = pc.is_in(pc.utf8_trim_whitespace(first.dictionary), pa.array(values)).take(first.indices)
    text = [column.filter(kept).dictionary_decode().dictionary_encode() for column in block.text]
    return Block(text, block.numbers[flags(kept)])


class Growth:
    """Refuses a table as soon as what is held of it passes a limit."""

    def __init__(self, stream: Stream, rows: limits.Limit) -> None:
        self._origin, self._limit = stream.origin, rows
        self._rows = self._bytes = self._most_names = 0
        self._hashes = np.empty(0, dtype=np.int64)
        self._unhashed: list[pa.Array] = []

    def add(self, rows: int, text: Sequence[pa.DictionaryArray]) -> None:
        """Count a block; its first two columns name genes, samples or probes."""
        self._rows += rows
        self._limit.check(self._rows, self._origin)
        self._bytes += sum(column.dictionary.nbytes for column in text)
        limits.NAME_BYTES.check(self._bytes, self._origin)
        self._unhashed += [column.dictionary for column in text[:2]]
        self._most_names += sum(len(column.dictionary) for column in text[:2])
        if self._most_names > limits.GENES.most:
            self._most_names = self._count_names()
            limits.GENES.check(self._most_names, self._origin)

    def _count_names(self) -> int:
        """By sorted hashes, which take 8 bytes a name where Arrow's hash table takes over 100."""
        new = (np.fromiter(map(hash, part.to_pylist()), np.int64) for part in self._unhashed)
        hashes = np.sort(np.concatenate([self._hashes, *new]))
        self._hashes, self._unhashed = hashes[np.append(True, hashes[1:] != hashes[:-1])], []
        return len(self._hashes)
