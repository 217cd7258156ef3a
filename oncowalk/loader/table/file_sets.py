"""Several inputs given as one: paths, folders and globs."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from oncowalk.errors import InputError
from oncowalk.loader.table import limits
from oncowalk.loader.table.origin import Data, Origin, origin_of

_PACKED = r"(\.(b?gz|bz2|xz|zst|zip))?"
_CALLS = re.compile(rf".*\.(maf|vcf|seg){_PACKED}", re.IGNORECASE)
_HIDDEN = re.compile(r"\..*|~\$.*|__MACOSX|__pycache__")
_NOT_DATA = re.compile(
    r"(.*[._ -])?(readme|manifest|licen[cs]e|changelog|checksums?|md5(sums?)?|sha\d+(sums?)?)"
    r"([._ -].*)?|notes?(\.txt)?|annotations\.txt|thumbs\.db|desktop\.ini|makefile|snakefile|.*~"
    r"|.*\.(tbi|csi|idx|bai|crai|fai|gzi|md5|sha\d+|bak|orig|log|out|err|done|parcel|stats"
    r"|html?|pdf|png|jpe?g|svg|docx?|pptx?|md|rst|json|xml|ya?ml|toml|ini|cfg|config"
    rf"|sh|py|r|rmd|ipynb|nf|wdl|bam|cram|sam|fastq|fq|fa|fasta|bed|interval_list){_PACKED}",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class FileSet:
    """The inputs of one load; `files_of` makes one."""

    name: str
    """A folder's name, or a pattern such as ``mafs/*.maf``. It names no sample."""
    path: Path | None
    """The folder, the glob, or the folder that the files share; None for tables in memory."""
    members: dict[str, Origin]
    """By their paths from that folder, in order."""
    passed_over: tuple[str, ...] = ()
    """Likewise, what is not data: indexes, hidden files, READMEs and so on."""
    listed: bool = False
    """Whether the files were named one by one, so that others of their folder are no part of it."""

    def __str__(self) -> str:
        return self.name if self.listed else str(self.path)

    @property
    def size(self) -> int:
        return sum(origin.size for origin in self.members.values())

    @cached_property
    def sha256(self) -> str:
        """Of the files' names too, since a file may give its name to its sample."""
        lines = (f"{origin.sha256} {name}\n" for name, origin in self.members.items())
        return hashlib.sha256("".join(lines).encode(errors="backslashreplace")).hexdigest()

    def require_readable(self) -> None:
        for origin in self.members.values():
            origin.require_readable()


Files: TypeAlias = Data | FileSet
"""What a reader of many files takes: as `Data`, a folder, a glob, or a list of any of these."""


def as_inputs(data: Files) -> list[Any]:
    """The inputs one by one. A list of rows is one input; a list of paths or tables is several."""
    each = (str, os.PathLike, pd.DataFrame, Origin)
    if isinstance(data, list | tuple | set | Iterator) or _is_column(data):
        data = list(data)  # type: ignore[arg-type]
        if all(isinstance(item, each) or _is_rows(item) for item in data):
            return data
    return [data]


def _is_rows(data: object) -> bool:
    """Whether an item of a list is a whole table, and not one row."""
    if isinstance(data, list | tuple):
        return bool(data) and all(isinstance(row, list | tuple | dict) for row in data)
    return getattr(data, "ndim", None) == 2


def _is_column(data: object) -> bool:
    return getattr(data, "ndim", None) == 1


def files_of(data: Files, name: str = "table") -> Origin | FileSet:
    """What a reader of many files was given: a lone file or table, or else a set of them.

    Parameters
    ----------
    data : Files
        Paths, folders, globs or tables. Folders are searched at every depth.
    name : str
        What messages call tables in memory.

    Examples
    --------
    >>> tables = [pd.DataFrame({"gene": [gene]}) for gene in ("TP53", "KRAS")]
    >>> list(files_of(tables).members)
    ['table 1', 'table 2']
    """
    if isinstance(data, FileSet):
        return data
    inputs = as_inputs(data)
    if not inputs:
        raise InputError("The list of files is empty. Give at least one.")
    labels = [name] if len(inputs) == 1 else [f"{name} {n + 1}" for n in range(len(inputs))]
    given = list(map(origin_of, inputs, labels))
    paths = [Path(os.path.normpath(it.path.absolute())) for it in given if it.path]
    if len(given) == 1 and not (paths and (paths[0].is_dir() or _pattern(paths[0]))):
        return given[0]
    tables = {it.name: it for it in given if it.path is None}
    if not paths:
        return FileSet(name, None, tables, listed=True)

    folder = _shared_folder([_anchor(path) for path in paths])
    kept: dict[Path, Path] = {}
    passed = set[Path]()
    for path, is_data in sorted(_found(paths, folder)):
        if is_data:
            kept.setdefault(Path(os.path.realpath(path)), path)
        else:
            passed.add(path)
    members = {_from(folder, path): Origin(path.name, path) for path in kept.values()}
    passed_over = tuple(_from(folder, path) for path in sorted(passed))
    if not members and not tables:
        only = f", only {', '.join(passed_over[:3])}" if passed_over else ""
        raise InputError(f"{given[0]} holds no data file{only}. Check the path.")
    if len(given) > 1:
        name = f"{folder.name}/*{_shared_ending(list(members))}"
        return FileSet(name, folder, members | tables, passed_over, listed=True)
    name = paths[0].relative_to(folder.parent).as_posix()
    return FileSet(name, paths[0], members, passed_over)


def members_of(files: Origin | FileSet) -> dict[str, Origin]:
    return files.members if isinstance(files, FileSet) else {files.name: files}


def is_data(name: str) -> bool:
    """Whether a file is worth reading, by its path within a folder or an archive."""
    *folders, file = name.split("/")
    hidden = any(_HIDDEN.fullmatch(part) for part in (*folders, file))
    return not hidden and (names_calls(file) or not _NOT_DATA.fullmatch(file))


def names_calls(name: str) -> bool:
    """Whether its extension says that a file holds calls, whatever else its name says."""
    return bool(_CALLS.fullmatch(name))


def stem(name: str) -> str:
    """A file's name without its extension and that of its compression.

    Examples
    --------
    >>> stem("TCGA.BRCA.maf.gz"), stem("study.tar.gz"), stem("P1")
    ('TCGA.BRCA', 'study', 'P1')
    """
    return re.sub(rf"(?<=.)(\.[a-z]\w*)?{_PACKED}$", "", name, count=1, flags=re.IGNORECASE)


def _pattern(path: Path) -> str | None:
    """The part of a path that is a glob. A file whose name looks like one is that file."""
    if os.path.lexists(path):
        return None
    rest = path.relative_to(_anchor(path)).as_posix()
    return rest if re.search(r"[*?[]", rest) else None


def _anchor(path: Path) -> Path:
    """The nearest folder that exists."""
    return next((it for it in (path, *path.parents) if it.is_dir()), path.parent)


def _shared_folder(folders: Sequence[Path]) -> Path:
    try:
        return Path(os.path.commonpath(folders))
    except ValueError:  # They are on different drives.
        return folders[0]


def _from(folder: Path, path: Path) -> str:
    return (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()


def _shared_ending(names: Sequence[str]) -> str:
    files = [name.rpartition("/")[2] for name in names]
    endings = {name.removeprefix(stem(name)) for name in files}
    return endings.pop() if len(endings) == 1 else ""


def _found(paths: Sequence[Path], folder: Path) -> Iterator[tuple[Path, bool]]:
    """Every file, and whether it is data."""
    walked, count = set[Path](), 0
    for path in paths:
        anchor, pattern = _anchor(path), _pattern(path)
        if pattern:
            # Before Python 3.13, ** is valid only as a whole step.
            matches = sorted(anchor.glob(re.sub(r"(?<=[^/*])\*\*+|\*\*+(?=[^/*])", "*", pattern)))
            if not matches:
                raise InputError(f"No file matches {path}; check the pattern.")
        elif not os.path.lexists(path):
            raise InputError(f"{path} does not exist; check the path.")
        for match in matches if pattern else [path]:
            for file in _walk(match, anchor, walked):
                if (count := count + 1) > limits.FILES.most:
                    raise limits.FILES.error(str(folder))
                yield file, is_data(_from(anchor, file))


def _walk(path: Path, anchor: Path, walked: set[Path]) -> Iterator[Path]:
    """Links are followed, but each folder is read once. A hidden folder stands for its files."""
    waiting = [path]
    while waiting:
        path = waiting.pop()
        if not path.is_dir() or (path != anchor and _HIDDEN.fullmatch(path.name)):
            yield path
        elif (real := path.resolve()) not in walked:
            walked.add(real)
            try:
                waiting += sorted(path.iterdir(), reverse=True)
            except OSError as fault:
                raise InputError(f"{path} cannot be read: {fault.strerror}.") from None
