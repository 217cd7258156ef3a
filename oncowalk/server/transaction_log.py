"""Read a database's transaction log, without changing it, to see how far recovery would get.

Neo4j cannot be asked: it takes some damage for the log's end, and cuts the log as it recovers.
The layouts are those of the pinned version: LogFormat.V9, the commit entry, and
DetachedCheckpointLogEntrySerializerV2026_08 (V5_22 in a restored dump of an earlier Neo4j).
A transaction ends in a commit entry, and a checkpoint is a record of fixed size; the last four
bytes of each are its CRC-32C.
"""

import mmap
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from google_crc32c import extend as extend_crc

_LOG, _CHECKPOINTS = "neostore.transaction.db", "checkpoint"
_FORMAT = 9
_HEADER_SIZE = 128
_HEADER_STORE_ID = slice(24, 88)
_CHECKPOINT_SIZES = (486, 232)
# The log's end and its oldest open transaction, each as file and offset; the store's id; the last
# transaction's id and time.
_CHECKPOINT = struct.Struct("<2x4q8x64sq13xq")
_COMMIT = struct.Struct("<2xqq4x")
_COMMIT_TYPE = b"\x05"
# After the version byte: the type, an id below 2**40, a time between 2004 and 2109, a checksum.
_COMMIT_SHAPE = re.compile(rb"\x05.{5}\0\0\0.{5}[\1-\3]\0\0.{4}", re.DOTALL)

_Bytes = bytes | mmap.mmap


@dataclass(frozen=True, order=True)
class Commit:
    id: int
    milliseconds: int


@dataclass
class LogReport:
    """What a log holds, and how to reduce it to the part that is sound."""

    sound: Commit | None = None
    """The last transaction that recovery would reach; None if that cannot be known."""
    newest: int = 0
    """The highest transaction id seen, sound or not."""
    needs_recovery: bool = False
    damaged: Path | None = None
    """The first file at fault. A torn last entry is not damage."""
    cuts: dict[Path, int] = field(default_factory=dict)
    """The size to cut each file to; 0 deletes it."""
    rewrites: dict[Path, bytes] = field(default_factory=dict)

    def blame(self, file: Path) -> None:
        self.damaged = self.damaged or file


@dataclass(frozen=True)
class _Checkpoint:
    version: int
    offset: int
    store_id: bytes
    commit: Commit


def inspect_log(folder: Path) -> LogReport:
    """Check the last checkpoint in ``folder``, and every transaction after it.

    A log in another format is left to Neo4j's own checks.
    """
    report = LogReport()
    logs = _numbered(folder, _LOG)
    if _has_other_format(folder):
        return report
    checkpoint = _last_checkpoint(folder, report)
    first, offset = (checkpoint.version, checkpoint.offset) if checkpoint else (0, _HEADER_SIZE)
    store_id = checkpoint.store_id if checkpoint else None
    if checkpoint:
        report.sound, report.newest = checkpoint.commit, checkpoint.commit.id
    if not _reaches(logs.get(first), offset, first, store_id):
        report.blame(folder / f"{_LOG}.{first}")
        report.rewrites = {}
        report.cuts = dict.fromkeys([*logs.values(), *_numbered(folder, _CHECKPOINTS).values()], 0)
    else:
        last = max(logs)
        for version in range(first, last + 1):
            file = folder / f"{_LOG}.{version}"
            start = offset if version == first else _HEADER_SIZE
            if _reaches(logs.get(version), start, version, store_id):
                whole = _read_transactions(file, start, report)
            else:
                whole = False
                if version in logs:
                    report.cuts[file] = 0
                if version not in logs or file.stat().st_size >= _HEADER_SIZE:
                    report.blame(file)
            if not whole and version < last:
                report.blame(file)
                report.cuts |= {later: 0 for number, later in logs.items() if number > version}
                break
    if report.damaged:
        report.newest = max(report.newest, last_transaction(folder))
    return report


def last_transaction(folder: Path) -> int:
    """The id in the log's last commit entry, or 0. Safe and quick while the server writes."""
    for file in reversed(_numbered(folder, _LOG).values()):
        with _mapped(file) as data:
            end = len(data)
            while (end := data.rfind(_COMMIT_TYPE, _HEADER_SIZE + 1, end)) > 0:
                if data[0] == _FORMAT and _COMMIT_SHAPE.match(data, end):
                    return _COMMIT.unpack_from(data, end - 1)[0]
    return 0


def newest_file(folder: Path) -> Path:
    return folder / f"{_LOG}.{max(_numbered(folder, _LOG), default=0)}"


def _numbered(folder: Path, stem: str) -> dict[int, Path]:
    files = (file for file in folder.glob(f"{stem}.*") if file.suffix[1:].isdigit())
    return dict(sorted((int(file.suffix[1:]), file) for file in files))


@contextmanager
def _mapped(file: Path) -> Iterator[_Bytes]:
    with file.open("rb") as stream:
        if not file.stat().st_size:
            yield b""
            return
        with mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data:
            yield data


def _has_other_format(folder: Path) -> bool:
    """One file's format byte could be damaged, so both of the newest must say so."""
    formats: list[int] = []
    for stem in (_LOG, _CHECKPOINTS):
        for file in list(_numbered(folder, stem).values())[-1:]:
            with _mapped(file) as data:
                formats += data[:1]
    return len(formats) == 2 and formats[0] == formats[1] not in (0, _FORMAT)


def _header(version: int, store_id: bytes) -> bytes:
    return struct.pack(">Q16x64s40x", _FORMAT << 56 | version, store_id)


def _header_fits(data: _Bytes, version: int, store_id: bytes | None) -> bool:
    found = data[_HEADER_STORE_ID]
    return data[:8] == _header(version, found)[:8] and store_id in (None, found)


def _reaches(file: Path | None, offset: int, version: int, store_id: bytes | None) -> bool:
    if file is None:
        return False
    with _mapped(file) as data:
        return len(data) >= offset and _header_fits(data, version, store_id)


def _checksum_fits(entry: bytes, before: int = 0) -> bool:
    return extend_crc(before, entry[:-4]) == int.from_bytes(entry[-4:], "little")


def _last_checkpoint(folder: Path, report: LogReport) -> _Checkpoint | None:
    files = _numbered(folder, _CHECKPOINTS)
    for version, file in reversed(files.items()):
        data = file.read_bytes()
        record, end, skipped = _last_record(data)
        # A torn record is short; a power cut may leave zeros instead.
        faulty = skipped or (len(data) - end >= max(_CHECKPOINT_SIZES) and any(data[end:]))
        if faulty:
            report.blame(file)
        if not record:
            report.cuts[file] = 0
            continue
        *positions, store_id, transaction, time = _CHECKPOINT.unpack_from(record)
        if faulty or not _header_fits(data, version, store_id):
            report.blame(file)
            report.rewrites[file] = _header(version, store_id) + record
        elif len(data) > end:
            report.cuts[file] = end
        log_version, offset = min(positions[:2], positions[2:])
        return _Checkpoint(log_version, offset, store_id, Commit(transaction, time))
    report.blame(folder / f"{_CHECKPOINTS}.{max(files, default=0)}")
    return None


def _last_record(data: bytes) -> tuple[bytes, int, bool]:
    """The last sound checkpoint, where it ends, and whether unreadable bytes come before it."""
    record, skipped = b"", False
    start = end = _HEADER_SIZE
    while start + min(_CHECKPOINT_SIZES) <= len(data):
        candidates = (data[start : start + size] for size in _CHECKPOINT_SIZES)
        if found := next(filter(_checksum_fits, candidates), None):
            record, skipped = found, skipped or start > end
            start = end = start + len(found)
        else:
            start += 1
    return record, end, skipped


def _read_transactions(file: Path, start: int, report: LogReport) -> bool:
    """Advance ``report.sound`` through the file; whether it is sound to its end."""
    previous = file.with_suffix(f".{int(file.suffix[1:]) - 1}")
    with _mapped(file) as data:
        while found := _next_transaction(data, start):
            commit, end = found
            if report.sound and commit.id > report.sound.id + 1:
                report.blame(previous if start == _HEADER_SIZE else file)
                break
            report.sound = max(commit, report.sound or commit)
            report.newest, report.needs_recovery, start = report.sound.id, True, end
        if start == len(data):
            return True
        report.cuts[file] = start
        if _was_committed(data, start, report.newest + 1):
            report.newest += 1
            report.blame(file)
        return False


def _next_transaction(data: _Bytes, start: int) -> tuple[Commit, int] | None:
    """The transaction at ``start`` and where it ends. Stored bytes may look like a commit entry."""
    checksum, checked, position = 0, start, start + 1
    while match := _COMMIT_SHAPE.search(data, position):
        entry = match.start() - 1
        checksum, checked = extend_crc(checksum, data[checked:entry]), entry
        if _checksum_fits(data[entry : match.end()], checksum):
            return Commit(*_COMMIT.unpack_from(data, entry)), match.end()
        position = match.start() + 1
    return None


def _was_committed(data: _Bytes, start: int, expected: int) -> bool:
    """Whether the unreadable bytes from ``start`` hold a commit entry, as torn ones never do."""
    for match in _COMMIT_SHAPE.finditer(data, start + 1):
        if 0 <= _COMMIT.unpack_from(data, match.start() - 1)[0] - expected < len(data):
            return True
    if (entry := len(data) - _COMMIT.size) <= start:
        return False
    # The damage may be in the last commit entry itself: in its time, or else in what precedes that.
    opening = data[start : start + 1] + _COMMIT_TYPE + expected.to_bytes(8, "little")
    found, rest = data[entry : entry + len(opening)], data[entry + len(opening) :]
    return found == opening or _checksum_fits(opening + rest, extend_crc(0, data[start:entry]))
