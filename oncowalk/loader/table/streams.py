"""A file's text as blocks of whole lines, whatever it is packed in."""

import bz2
import copy
import io
import lzma
import re
import zipfile
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, BinaryIO, cast

import pyarrow as pa
from isal import igzip, isal_zlib

from oncowalk.errors import InputError
from oncowalk.loader.table import limits
from oncowalk.loader.table.frames import Frame
from oncowalk.loader.table.origin import Data, origin_of

if TYPE_CHECKING:
    from oncowalk.loader.table.r_data import NamedMatrix, Slots

BLOCK_BYTES = 1 << 20
_LARGEST_BLOCK = 16 << 20
"""Small blocks keep every core busy on a small file; large ones repeat fewer names."""

_COMPRESSIONS: dict[bytes, Any] = {
    b"\x1f\x8b": igzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\0": lzma.open,
    b"\x28\xb5\x2f\xfd": partial(pa.CompressedInputStream, compression="zstd"),
}
DAMAGE: tuple[type[Exception], ...] = (
    *(OSError, EOFError, cast("type[Exception]", isal_zlib.error)),
    *(zlib.error, lzma.LZMAError, zipfile.BadZipFile),
)
"""What reading a damaged file raises, whatever it is packed in."""
_R_DATA = (b"RDX2\n", b"RDX3\n", b"X\n\0\0\0")
_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NOT_TABLES = {
    rb"\s*<(!doctype|html|head|body|\?xml|error)": "is a web page, as a failed download leaves."
    " Download the data again.",
    rb"version https://git-lfs": "is a Git LFS pointer, not the data. Run `git lfs pull`.",
    rb'\s*(\{\s*"|\[\s*[{"\[])': "is JSON. Export the data as a table.",
    rb"%PDF|\{\\rtf": "is a PDF or rich-text document. Save the data as plain text.",
    rb"(?s).{257}ustar": "is a tar archive. Unpack it and load what it holds; for a cBioPortal"
    " study, use `oncowalk load cbioportal`.",
    rb"\xff\xfe|\xfe\xff": "is UTF-16 text. Save it as UTF-8 (in Excel, CSV UTF-8).",
    rb"BCF\x02": "is BCF. Write it as VCF: bcftools view -Oz.",
    rb"RD[AB]\d\n": "is R data in a rare form. Save it again with R's defaults.",
    rb"[^\0]*\0": "holds NUL bytes: it is binary, or not UTF-8. Save it as UTF-8 text.",
}


class Stream:
    """One input. Workbooks, Parquet and data frames read as tab-separated text."""

    def __init__(self, data: Data, name: str = "table") -> None:
        self.origin = origin_of(data, name)
        self.start = b""
        """A file's first bytes, decompressed."""
        if self.origin.frame is None:
            with self.open() as file:
                self.start = file.read(1024)
        self.notes: list[str] = []
        """What was passed over in reading, for the account."""

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.origin} {problem}")

    def check_keys(self, what: str, keys: Iterable[str]) -> None:
        """Refuse a name that is too long for the database, with the first line that holds it."""
        most = limits.KEY_BYTES.most
        for key in keys:
            if 4 * len(key) > most and len(key.encode()) > most:
                lines = enumerate(() if self.r_matrix else self.lines(), 1)
                part = key.encode().upper()[:most]
                line = next((f", line {n}" for n, text in lines if part in text.upper()), "")
                raise limits.KEY_BYTES.error(f"{self.origin}{line}: the {what} {key[:20] + '…'!r}")

    def has_header_at(self, line: int) -> bool:
        """Whether the input itself says that this line names the columns, as a DataFrame does."""
        return line == 1 and self.frame is not None and self.frame.has_header

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        """The decompressed bytes; faults in reading them become ``InputError``."""
        try:
            with ExitStack() as stack:
                yield self._unpacked(stack)
        except FileNotFoundError:
            raise self.error("does not exist. Check the path.") from None
        except (IsADirectoryError, NotADirectoryError, PermissionError) as fault:
            raise self.error(f"cannot be read: {fault.strerror}. Give a readable file.") from None
        except DAMAGE as fault:
            raise self.error(f"is truncated or damaged ({fault}). Get a fresh copy.") from None

    def _unpacked(self, stack: ExitStack) -> Any:
        assert self.origin.path is not None
        file = stack.enter_context(self.origin.path.open("rb"))
        if not file.seekable():
            raise self.error("is a pipe. Save the data to a file and load that.")
        limits.FILE_BYTES.check(self.origin.size, self.origin)
        start = file.peek(8)
        for magic, decompress in _COMPRESSIONS.items():
            if start.startswith(magic):
                return stack.enter_context(decompress(file))
        if not start.startswith(b"PK\x03\x04"):
            return file
        archive = stack.enter_context(zipfile.ZipFile(file))
        members = [m for m in archive.infolist() if not re.search("/$|^__MACOSX/", m.filename)]
        size = sum(member.file_size for member in members)
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            limits.WORKBOOK_BYTES.check(size, self.origin)
            file.seek(0)
            return file
        if len(members) != 1:
            raise self.error(f"is an archive of {len(members)} files. Unpack it and load one.")
        limits.FILE_BYTES.check(size, self.origin)
        try:
            return stack.enter_context(archive.open(members[0]))
        except RuntimeError as fault:
            raise self.error(f"cannot be unpacked ({fault}). Unpack it yourself.") from None

    @cached_property
    def _content(self) -> "NamedMatrix | Frame | Slots | bytes | None":
        """The content of an input that is held whole."""
        if self.start.startswith(_R_DATA):
            from oncowalk.loader.table.r_data import read_r_object

            return read_r_object(self)
        if self.start.startswith(_WORKBOOK):
            from oncowalk.loader.table.workbooks import workbook_text

            with self.open() as file:
                return workbook_text(self.origin, file, self.notes)
        return self.origin.frame

    @property
    def frame(self) -> Frame | None:
        """The table of a DataFrame, a list or an R data frame."""
        return self._content if isinstance(self._content, Frame) else None

    def with_frame(self, frame: Frame) -> "Stream":
        """Another table, under this one's name and with its notes."""
        other = copy.copy(self)
        other._content = frame
        return other

    @property
    def r_matrix(self) -> "NamedMatrix | None":
        """The numeric matrix of an R data file, which does not read as text."""
        return cast("NamedMatrix", self._content) if hasattr(self._content, "rows") else None

    @property
    def slots(self) -> tuple[str, ...]:
        """The names of the slots of an S4 object in R data; none for any other input."""
        return tuple(getattr(self._content, "parsed", ()))

    def slot(self, *names: str) -> "Stream":
        """The data frame in one of ``slots``; of several, their rows one below the other.

        ``Table.open(Stream(path).slot("clinical.data"))`` opens a maftools object's clinical table.
        """
        if not self.slots:
            raise self.error("holds no S4 object. Check that it is the right kind of file.")
        return self.with_frame(cast("Slots", self._content).table(names, self))

    def _pieces(self, size: int, largest: int) -> Iterator[bytes]:
        if self.frame:
            yield from self.frame.text(size)
            return
        if isinstance(self._content, bytes):
            yield from iter(partial(io.BytesIO(self._content).read, size), b"")
            return
        if self.r_matrix:
            raise self.error("holds a matrix of numbers. Check that it is the right kind of file.")
        if self.slots:
            raise self.error("holds an S4 object. Save the table that you need from it alone.")
        with self.open() as file:
            if self.start.startswith(b"PAR1\x15"):
                from oncowalk.loader.table.parquet import parquet_text

                yield from parquet_text(self.origin, file, size)
                return
            for pattern, problem in _NOT_TABLES.items():
                if re.match(pattern, self.start, re.IGNORECASE):
                    raise self.error(problem)
            file.read(len(BOM_UTF8) if self.start.startswith(BOM_UTF8) else 0)
            done = 0
            while piece := file.read(max(size, min(done // 4, largest))):
                done += len(piece)
                yield piece

    def blocks(
        self,
        size: int = BLOCK_BYTES,
        limit: limits.Limit | None = None,
        largest: int = _LARGEST_BLOCK,
    ) -> Iterator[bytes]:
        """``size`` bytes at a time and then up to ``largest``, each block ending with a line."""
        rest, total = b"", 0
        for piece in self._pieces(size, largest):
            total += len(piece)
            (limit or limits.FILE_BYTES).check(total, self.origin)
            end = piece.rfind(b"\n") + 1 or piece.rfind(b"\r", 0, -1) + 1
            if end:
                block, rest = b"".join((rest, memoryview(piece)[:end])), piece[end:]
                self._check_lines(block)
                yield block
            else:
                rest += piece
            limits.LINE_BYTES.check(len(rest), self.origin)
        if rest:
            yield rest + b"\n"

    def _check_lines(self, block: bytes) -> None:
        start, span = 0, limits.LINE_BYTES.most + 1
        while len(block) - start > span:
            end = max(block.rfind(mark, start, start + span) for mark in (b"\n", b"\r")) + 1
            limits.LINE_BYTES.check(0 if end else span, self.origin)
            start = end

    def lines(self) -> Iterator[bytes]:
        """Every line with its ending; for a look at the start of a file, or for a fault's place."""
        for block in self.blocks(1 << 16):
            yield from block.splitlines(keepends=True)

    def text(self) -> str:
        """The whole of a file that is not a table."""
        text = b"".join(self.blocks(limit=limits.TEXT_BYTES)).decode(errors="replace")
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
