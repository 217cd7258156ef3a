"""A VCF's header, and its records a bounded block at a time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow.compute as pc

from oncowalk.errors import InputError
from oncowalk.loader.table import limits
from oncowalk.loader.table.columns import flags
from oncowalk.loader.table.spans import Fields, Offsets, Spans
from oncowalk.loader.table.streams import Stream

CHROM, POS, _, REF, ALT, _, FILTER, INFO, FORMAT, FIRST_SAMPLE = range(10)

_COLUMNS = re.compile(rb"\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\b.*", re.IGNORECASE)
_ROW = re.compile(rb"\n[^#\s]")
_BLOCK_BYTES = 1 << 22


@dataclass(frozen=True)
class Block:
    lines: Spans
    line: int
    """The number of its first line."""


@dataclass(frozen=True)
class Records:
    cells: Fields
    line: Offsets
    """Each record's line in the file."""
    blank_bytes: int


@dataclass(frozen=True)
class Header:
    """An opened VCF; ``blocks`` gives the rest of it, once."""

    stream: Stream
    meta: str
    """The lines above #CHROM, each after a line feed."""
    columns: list[str]
    _rest: Iterator[bytes]

    @classmethod
    def of(cls, stream: Stream) -> "Header | None":
        """None for a file that is no VCF."""
        if not re.match(rb'(\xef\xbb\xbf)?[\s"]*#(#|CHROM)', stream.start, re.IGNORECASE):
            return None
        blocks = map(_tidy, stream.blocks(_BLOCK_BYTES, largest=_BLOCK_BYTES))
        above, size = list[bytes](), 0
        for block in blocks:
            text = b"\n" + block
            if found := _COLUMNS.search(text):
                meta = b"".join([*above, text[: found.start()]]).decode()
                columns = [name.strip() for name in found[0].decode().strip().split("\t")]
                if columns[FORMAT:FIRST_SAMPLE] and columns[FORMAT].upper() != "FORMAT":
                    return None
                return cls(stream, meta, columns, chain([text[found.end() + 1 :]], blocks))
            above.append(text[:-1])
            size += len(block)
            limits.BLANK_BYTES.check(size, stream.origin)
            if _ROW.search(text):
                break
        if b"##fileformat=vcf" in stream.start.lower():
            raise stream.error(
                "is a VCF without its line of columns (#CHROM, POS, ID… with tabs between them)."
                " Use the file as its program wrote it."
            )
        return None

    @property
    def samples(self) -> list[str]:
        return self.columns[FIRST_SAMPLE:]

    def values(self, key: str) -> list[str]:
        """What follows ``##key=`` on each line that starts so."""
        return [value.strip() for value in re.findall(rf"\n##{key}=(.*)", self.meta)]

    def error_at(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.stream.origin}, line {line}: {problem}")

    def blocks(self) -> Iterator[Block]:
        line = self.meta.count("\n") + 2
        for text in filter(None, self._rest):
            lines = Spans.lines(text)
            yield Block(lines, line)
            line += len(lines)

    def records(self, block: Block) -> Records:
        """Without blank lines and comments."""
        lines = block.lines
        number = np.arange(len(lines)) + block.line
        if len(again := lines.starting("#CHROM")[0]):
            problem = "a second VCF starts here. Load the files apart, or use bcftools merge."
            raise self.error_at(number[again[0]], problem)
        cells = lines.fields("\t")
        filled = lines.length >= cells.count
        filled[lines.starting("#")[0]] = False
        if (short := filled & (cells.count < len(self.columns))).any():
            filled[short] = ~flags(pc.ascii_is_space(lines.at(short).strings()))
        blank = int((lines.length[~filled] + 1).sum())
        return self._checked(Records(cells.at(filled), number[filled], blank))

    def _checked(self, records: Records) -> Records:
        cells, width = records.cells, len(self.columns)
        beyond = cells.whole.end - cells.get(width - 1).end > cells.count - width
        if (wrong := np.flatnonzero((cells.count < width) | beyond)).size:
            raise self.error_at(
                records.line[wrong[0]],
                f"has {cells.count[wrong[0]]} cells where the VCF has {width} columns."
                " Mend it, or get a fresh copy if the file is cut short.",
            )
        return records


def _tidy(block: bytes) -> bytes:
    """UTF-8 with line feeds, and without quotes, which only a spreadsheet puts in a record."""
    if b"\r" in block:
        block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    block = block.replace(b'"', b"")
    return block if block.isascii() else block.decode(errors="replace").encode()
