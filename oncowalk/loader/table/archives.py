"""Some of the files of a tar or zip archive.

They are copied into a scratch folder under numbers, so a member's name never becomes a path.
Links and devices are passed over.
"""

import errno
import posixpath
import shutil
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from oncowalk.errors import InputError, ResourceError
from oncowalk.loader.table import limits
from oncowalk.loader.table.origin import Origin
from oncowalk.loader.table.streams import DAMAGE, Stream

_Member = tuple[str, int, Callable[[], AbstractContextManager[Any]]]
"""A name, a size, and a way to open it."""


class Archive:
    """``scratch`` is an empty folder, which the caller removes."""

    def __init__(self, origin: Origin, scratch: Path) -> None:
        self._origin, self._scratch, self._copied = origin, scratch, 0
        self.names: list[str] = []
        """Its files, once ``unpack`` has been through it."""

    def unpack(self, wanted: Callable[[str], bool]) -> dict[str, Origin]:
        """The files whose paths are wanted. Each call reads the archive once."""
        found, total, origin = {}, 0, self._origin
        names: list[str] = []
        for typed, size, opened in self._members():
            names.append(name := posixpath.normpath(typed.replace("\\", "/")))
            limits.FILES.check(len(names), origin)
            limits.archive(origin).check(total := total + size, origin)
            if wanted(name):
                copy = self._copy(opened)
                found[name] = Origin(posixpath.basename(name), copy, f"{name} in {origin}")
        self.names = sorted(set(names))
        return found

    def _copy(self, opened: Callable[[], AbstractContextManager[Any]]) -> Path:
        self._copied += 1
        path = self._scratch / str(self._copied)
        try:
            with opened() as member, path.open("wb") as copy:
                shutil.copyfileobj(member, copy, 1 << 20)
        except _FAULTS as fault:
            if getattr(fault, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
                raise ResourceError(
                    f"There is no room in {self._scratch.parent} to unpack {self._origin}. Set "
                    "TMPDIR to a larger folder, or unpack it yourself and load the folder."
                ) from None
            raise self._damaged(fault) from None
        return path

    def _damaged(self, fault: object) -> InputError:
        return InputError(f"{self._origin} cannot be unpacked ({fault}). Get a fresh copy.")

    def _members(self) -> Iterator[_Member]:
        path = self._origin.path
        assert path is not None
        try:
            with path.open("rb") as file:
                zipped = file.read(2) == b"PK"
            yield from _zip_members(path) if zipped else self._tar_members()
        except _FAULTS as fault:
            raise self._damaged(fault) from None

    def _tar_members(self) -> Iterator[_Member]:
        stream = Stream(self._origin)
        with stream.open() as file:
            if file.read(tarfile.BLOCKSIZE)[257:262] != b"ustar":
                raise stream.error(
                    "is not a tar or zip archive. Give the study's folder or archive."
                )
        with stream.open() as file:
            meter: Any = _Meter(file, self._origin)
            with tarfile.open(fileobj=meter, mode="r|", bufsize=1 << 16) as archive:
                for count, member in enumerate(archive):
                    limits.FILES.check(count, self._origin)
                    meter.expect(archive.offset)
                    if member.isfile():
                        yield member.name, member.size, partial(_opened, archive, member)
                # A compressed file's checksum comes last, and tarfile takes a cut for the end.
                while meter.read(1 << 16):
                    pass
                if meter.position < archive.offset + tarfile.BLOCKSIZE:
                    raise self._damaged("it is cut short")


_FAULTS: tuple[type[Exception], ...] = (*DAMAGE, RuntimeError, tarfile.TarError)


def _opened(archive: tarfile.TarFile, member: tarfile.TarInfo) -> Any:
    return archive.extractfile(member)


def _zip_members(path: Path) -> Iterator[_Member]:
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            if not member.is_dir():
                yield member.filename, member.file_size, partial(archive.open, member)


class _Meter:
    """Bounds what lies between members, since tarfile holds a header of any length in memory."""

    def __init__(self, file: BinaryIO, origin: Origin) -> None:
        self._file, self._origin = file, origin
        self.position = self._next_header = 0

    def expect(self, next_header: int) -> None:
        limits.archive(self._origin).check(next_header, self._origin)
        self._next_header = next_header

    def read(self, size: int) -> bytes:
        piece = self._file.read(size)
        self.position += len(piece)
        limits.HEADER_BYTES.check(self.position - self._next_header, self._origin)
        return piece
