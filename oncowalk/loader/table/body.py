"""A table's rows, parsed by Arrow a block at a time so that memory follows the result's size."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from oncowalk.errors import InputError
from oncowalk.loader.table import limits
from oncowalk.loader.table.columns import MISSING, NotANumber, any_numbers, listed, parse_numbers
from oncowalk.loader.table.frames import Frame
from oncowalk.loader.table.layout import Layout, Line, Row, is_numbered_sample, split
from oncowalk.loader.table.streams import BLOCK_BYTES, Stream
from oncowalk.system import cores, in_turn

CODED = pa.dictionary(pa.int32(), pa.string())

_WORKERS = cores(4)
_BYTES_PER_COLUMN = 2048
"""Arrow pays for each column of each block, so a wide table takes larger blocks."""
_MARKED_LINE = re.compile(rb"\n(?:#(?!N/A|NAME|REF|VALUE)|!|```)[^\r\n]*")
_TABLE_END = re.compile(rb'\n"?!\w+_table_end')
_GROUPED = re.compile(r"0|[1-9]\d{0,2}(\.\d{3})*")
_TOTALS = re.compile(rb'[\s,;"]*(grand )?(totals?|sum)[\s,;":]', re.IGNORECASE)


class RaggedRow(InputError):
    """A row does not have the table's columns."""


@dataclass(frozen=True)
class Wanted:
    """The positions of the columns to parse, as text and as numbers."""

    text: Sequence[int]
    numbers: Sequence[int]
    reach: int
    """The fewest cells that a row may have."""
    precision: type[np.floating] = np.float64
    optional: int | None = None
    """From this text column on, and in the numbers, a cell that cannot be read is no error."""


@dataclass(frozen=True)
class Block:
    """Consecutive rows: the text columns wanted, and the numeric ones as a matrix."""

    text: list[pa.DictionaryArray]
    numbers: NDArray[Any]


def slices(rows: int, width: int) -> Iterator[slice]:
    """A matrix's rows, a few million values at a time."""
    step = max(2**22 // max(width, 1), 1)
    return (slice(start, start + step) for start in range(0, rows, step))


@dataclass(frozen=True)
class Body:
    """The rows below a table's header."""

    stream: Stream
    layout: Layout
    header_rows: int
    header: Row

    @property
    def width(self) -> int:
        return len(self.header)

    def blocks(self, wanted: Wanted) -> Iterator[Block]:
        """The rows in order; the next blocks are parsed while the caller works on this one."""
        frame = self.stream.frame
        if frame and self._mirrors(frame):
            return self._blocks_of_frame(frame, wanted)
        return self._blocks_of_text(wanted)

    def _mirrors(self, frame: Frame) -> bool:
        """Whether the table's rows and columns are the frame's own, with no title above."""
        aligned = self.layout.separator == "\t" and self.width == len(frame.kinds)
        return aligned and self.layout.lines[0].number == 1 and self.header_rows == frame.has_header

    def _blocks_of_frame(self, frame: Frame, wanted: Wanted) -> Iterator[Block]:
        """Only the columns wanted become text; a matrix of numbers is copied by row number."""
        copied = wanted.precision is np.float32 and all(
            frame.kinds[i] in "biuf" for i in wanted.numbers
        )
        columns = sorted({0, *wanted.text, *(() if copied else wanted.numbers)})
        narrow = frame.cells.iloc[:, columns]
        narrow.insert(len(columns), "row", narrow.index, allow_duplicates=True)
        stream = self.stream.with_frame(replace(frame, cells=narrow))
        header = [*(self.header[i] for i in columns), "row"]
        first = Line(1, 0, next(stream.lines()))
        body = Body(stream, Layout("\t", [], [first], []), self.header_rows, header)
        text = [columns.index(i) for i in wanted.text]
        if not copied:
            numbers = [columns.index(i) for i in wanted.numbers]
            yield from body._blocks_of_text(replace(wanted, text=text, numbers=numbers, reach=0))
            return
        values = frame.cells.iloc[:, list(wanted.numbers)]
        for block in body._blocks_of_text(Wanted(text, [len(columns)], 0)):
            for part in slices(len(block.numbers), len(wanted.numbers)):
                rows = values.iloc[block.numbers[part, 0].astype(np.intp)]
                cells = np.asfortranarray(rows.to_numpy(np.float32, na_value=np.nan))
                yield Block([column[part] for column in block.text], cells)

    def _blocks_of_text(self, wanted: Wanted) -> Iterator[Block]:
        if wanted.optional is None:
            self._check_points(wanted.numbers[:50])
        yield from in_turn(lambda raw: self._block(raw, wanted), self.raw_blocks(), _WORKERS)

    def error_at(self, cell: str, problem: str, column: int | None = None) -> InputError:
        """An error that names the first line to hold this cell, in any column or in one."""
        wanted, separator = cell.encode(), self.layout.separator
        place = slice(None) if column is None else slice(column, column + 1)
        for number, line in self._numbered():
            if wanted in line and cell in split(line.decode(errors="replace"), separator)[place]:
                return InputError(f"{self.stream.origin}, line {number}: {problem}")
        return InputError(f"{self.stream.origin}: {problem}")

    def raw_blocks(self) -> Iterator[bytes]:
        """The text below the header, without comments or a row of totals."""
        last = self.layout.lines[max(self.header_rows - 1, 0)]
        skip, passed = last.start + (len(last.raw) if self.header_rows else 0), 0
        for block in self.stream.blocks(
            min(max(BLOCK_BYTES, _BYTES_PER_COLUMN * self.width), 32 << 20)
        ):
            block, skip = block[skip:], max(skip - len(block), 0)
            passed += len(block)
            end = None
            if b"#" in block or b"!" in block or b"`" in block:
                block = b"\n" + (block if b"\n" in block[:-1] else block.replace(b"\r", b"\n"))
                end = _TABLE_END.search(block) if b"!" in block else None
                block = _MARKED_LINE.sub(self._if_row, block[: end.start() + 1] if end else block)[
                    1:
                ]
            block = self._without_footer(
                block.rstrip(b"\r\n") + b"\n" if block[-3:].isspace() else block
            )
            if block and not block.isspace():
                passed -= len(block)
                yield block
            limits.BLANK_BYTES.check(passed, self.stream.origin)
            if end:
                return
        if any("_table_begin" in line.text for line in self.layout.above):
            raise self.stream.error("is truncated: its table has no end mark. Get a fresh copy.")

    def _if_row(self, line: re.Match[bytes]) -> bytes:
        text = line[0][1:].decode(errors="replace")
        return line[0] if is_numbered_sample(text, self.header, self.layout.separator) else b""

    def _check_points(self, columns: Sequence[int]) -> None:
        """Refuse 1.234 among whole numbers below 1,000: its point may be a thousands mark."""
        rows = self.layout.rows[self.header_rows :]
        cells = [row[i] for row in rows for i in columns if i < len(row) and row[i] not in MISSING]
        pointed = [cell for cell in cells if "." in cell]
        whole = any(cell.strip("0") for cell in cells if "." not in cell)
        if whole and len(pointed) >= 5 and all(map(_GROUPED.fullmatch, cells)):
            problem = f"the point in {pointed[0]} may mark thousands or decimals."
            raise self.error_at(pointed[0], f"{problem} Save numbers without thousands marks.")

    def _without_footer(self, block: bytes) -> bytes:
        """Without a last line that is blank or gives totals."""
        start = block.rfind(b"\n", 0, -1) + 1
        if not block[start:].strip(b'" \r\n'):
            return block[:start]
        if not _TOTALS.match(block, start):
            return block
        self.stream.notes.append("A row of totals was passed over.")
        return block[:start]

    def _block(self, raw: bytes, wanted: Wanted) -> Block:
        """Arrow takes a tidy block as it is; an untidy one is evened out first."""
        kind = pa.from_numpy_dtype(wanted.precision)
        try:
            parsed = self._parse(raw, wanted, kind)
        except pa.ArrowInvalid:
            parsed = None
        if parsed is None or self._misparsed(raw, parsed, wanted):
            raw = self._evened(raw, wanted.reach)
            try:
                parsed = self._parse(raw, wanted, kind)
            except pa.ArrowInvalid:
                return self._block_of_untidy_numbers(raw, wanted)
        texts = len(wanted.text)
        values = np.empty((parsed.num_rows, len(wanted.numbers)), wanted.precision)
        if values.size:
            batch = parsed.select(range(texts, parsed.num_columns)).combine_chunks().to_batches()[0]
            values = batch.to_tensor(null_to_nan=True, row_major=False).to_numpy()
        return Block([parsed.column(i).combine_chunks() for i in range(texts)], values)

    def _misparsed(self, raw: bytes, parsed: pa.Table, wanted: Wanted) -> bool:
        """Whether quotes, runs of spaces or a repeated header may have passed for cells."""
        texts = [chunk.dictionary for i in range(len(wanted.text)) for chunk in parsed[i].chunks]
        if texts and (name := self.header[wanted.text[0]]) and pc.equal(texts[0], name).true_count:
            return True
        if self.layout.separator == " " and (
            b"\t" in raw or any(pc.equal(text, "").true_count for text in texts)
        ):
            return True
        if b'"' not in raw:
            return False
        lines = np.count_nonzero(np.frombuffer(raw, np.uint8) == ord("\n"))
        return parsed.num_rows != lines or any(
            pc.starts_with(text, ' "').true_count for text in texts
        )

    def _block_of_untidy_numbers(self, raw: bytes, wanted: Wanted) -> Block:
        try:
            if wanted.optional is not None and not raw.isascii():
                needed = Wanted(wanted.text[: wanted.optional], (), 0)
                self._parse(raw, needed, pa.string())
                raw = raw.decode(errors="replace").encode()
            parsed = self._parse(raw, wanted, pa.string())
        except pa.ArrowInvalid:
            lines = ((n, line.decode(errors="replace")) for n, line in self._numbered())
            number = next((n for n, line in lines if "\ufffd" in line), "?")
            raise self.stream.error(f"is not UTF-8 at line {number}. Save it as UTF-8.") from None
        columns, texts = [column.combine_chunks() for column in parsed.columns], len(wanted.text)
        if wanted.optional is not None:
            found = np.array([any_numbers(column) for column in columns[texts:]])
            return Block(columns[:texts], found.reshape(-1, parsed.num_rows).T)
        try:
            values = parse_numbers(pa.concat_arrays(columns[texts:]))
        except NotANumber as fault:
            remedy = "Write numbers plainly (1234.5), and NA for a missing value."
            problem = f"{listed(fault.args)} is not a plain number. {remedy}"
            raise self.error_at(fault.args[0], problem) from None
        values = values.reshape(len(wanted.numbers), -1).T
        return Block(columns[:texts], values.astype(wanted.precision, order="F"))

    def _parse(self, raw: bytes, wanted: Wanted, kind: pa.DataType) -> pa.Table:
        types = {str(i): kind for i in wanted.numbers} | {str(i): CODED for i in wanted.text}
        names = [str(i) for i in range(self.width)]
        return pyarrow.csv.read_csv(
            pa.py_buffer(raw or b"\n"),
            pyarrow.csv.ReadOptions(column_names=names, block_size=len(raw) + 2, use_threads=False),
            pyarrow.csv.ParseOptions(delimiter=self.layout.separator),
            pyarrow.csv.ConvertOptions(
                column_types=types,
                include_columns=[names[i] for i in (*wanted.text, *wanted.numbers)],
                null_values=MISSING,
            ),
        )

    def _evened(self, raw: bytes, reach: int) -> bytes:
        """A ragged block with each row as wide as the header. Only odd lines are parsed."""
        separator = self.layout.separator
        lines = [line.decode(errors="surrogateescape") for line in raw.splitlines()]
        if separator == " ":
            lines = [" ".join(line.split()) for line in lines]
        out, rest = io.StringIO(), iter(lines)
        writer = csv.writer(out, delimiter=separator, lineterminator="\n")
        marks, header = self.width - 1, separator.join(self.header)
        for line in rest:
            if line.count(separator) == marks and '"' not in line and line != header:
                out.write(line + "\n")
                continue
            row = self._row(line, rest)
            if "".join(row).strip() and row != self.header:
                if len(row) < reach or any(row[self.width :]):
                    problem = f"has {len(row)} cells where the table has {self.width} columns."
                    raise self._error_in(line, f"{problem} Mend or remove it.")
                writer.writerow(row[: self.width] + [""] * (self.width - len(row)))
        return out.getvalue().encode(errors="surrogateescape")

    def _row(self, first: str, rest: Iterator[str]) -> Row:
        """The row that starts on this line; a quoted cell may run on into the next ones."""
        taken: list[str] = []

        def feed() -> Iterator[str]:
            for line in chain([first], rest):
                taken.append(line)
                yield line + "\n"

        with suppress(csv.Error):
            row = next(csv.reader(feed(), delimiter=self.layout.separator, skipinitialspace=True))
            if not self._has_stray_quote(taken, row):
                return row
        raise self._error_in(first, "opens a quote and leaves it open. Mend it.")

    def _has_stray_quote(self, lines: Sequence[str], row: Sequence[str]) -> bool:
        """Whether a row that runs over lines has swallowed others, and is not just a long note."""
        if len(lines) == 1:
            return "\n" in "".join(row[-1:])
        whole = sum(line.count(self.layout.separator) >= self.width - 1 for line in lines)
        return whole > 1 or sum(line.count('"') for line in lines) % 2 == 1

    def _error_in(self, line: str, problem: str) -> InputError:
        wanted = line.encode(errors="surrogateescape").split()
        number = next((n for n, raw in self._numbered() if raw.split() == wanted), "?")
        return RaggedRow(f"{self.stream.origin}: line {number} {problem}")

    def _numbered(self) -> Iterator[tuple[int, bytes]]:
        first = self.layout.lines[0].number + self.header_rows
        return ((n, line) for n, line in enumerate(self.stream.lines(), 1) if n >= first)
