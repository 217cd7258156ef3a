"""Where a reader's input comes from: a file, or a table in memory."""

import hashlib
import os
from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from oncowalk.errors import InputError
from oncowalk.loader.table.frames import Frame


@dataclass(frozen=True, eq=False)
class Origin:
    """A file or a table in memory, with its name; `origin_of` makes one."""

    name: str
    """The file's name, or the name given to a table in memory."""
    content: Path | Frame = field(repr=False)
    shown: str | None = None
    """What messages call it, if not by its path: the member of an archive, or a set of files."""
    tumor: str | None = None
    """Among many files, the name for a tumour that this one does not name."""

    @classmethod
    def standing_for(cls, name: str, shown: str) -> "Origin":
        """One with no content, to name several inputs in messages."""
        return cls(name, Frame.of([name], name), shown)

    @property
    def path(self) -> Path | None:
        return self.content if isinstance(self.content, Path) else None

    @property
    def frame(self) -> Frame | None:
        return self.content if isinstance(self.content, Frame) else None

    @property
    def size(self) -> int:
        """A file's bytes as stored; 0 for a table in memory."""
        return self.path.stat().st_size if self.path else 0

    def __str__(self) -> str:
        return self.shown or (f"{self.name} (in memory)" if self.path is None else str(self.path))

    @cached_property
    def sha256(self) -> str:
        """The hash of a file's bytes, or of a table's header and cells."""
        if isinstance(self.content, Frame):
            return self.content.sha256()
        with self.content.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def require_readable(self) -> None:
        """Raise `InputError` for a path that is missing or is not a regular file."""
        if self.path is not None and not self.path.is_file():
            cause = "is not a regular file" if self.path.exists() else "does not exist"
            raise InputError(f"{self.path} {cause}; check the path.")


class LoadedCohort(Origin):
    """Not a file, but the name of a cohort in the workspace."""

    @classmethod
    def named(cls, name: str) -> "LoadedCohort":
        return cls(name, Frame.of([name], name))


Data: TypeAlias = (
    str
    | os.PathLike[str]
    | pd.DataFrame
    | pd.Series
    | pd.Index
    | np.ndarray
    | Sequence[Any]
    | Set[Any]
    | Origin
)
"""What a reader takes: a path, a DataFrame or Series, or a collection of names or of rows."""


def origin_of(data: Data, name: str = "table") -> Origin:
    """The origin of a reader's input.

    Parameters
    ----------
    data : Data
        A path, a DataFrame or Series, or a list, tuple, set or array of names or of rows.
    name : str
        What messages call a table in memory. A file keeps its own name.

    Examples
    --------
    >>> origin_of("data/calls.maf").name
    'calls.maf'
    >>> print(origin_of(["TP53", "KRAS"], "seeds"))
    seeds (in memory)
    """
    if isinstance(data, Origin):
        return data
    if isinstance(data, str | os.PathLike):
        path = Path(os.path.expanduser(data))  # noqa: PTH111 - Path's raises on ~$book.xlsx
        return Origin(path.name, path)
    return Origin(name, Frame.of(data, name))
