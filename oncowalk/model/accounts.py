"""Progress reports, and the account of what a reader kept, dropped and renamed."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from oncowalk.model.arrays import Names

T = TypeVar("T")

Progress = Callable[[str, int, int], None]
"""Called with a task's description, the units done and the units in all (0 when unknown)."""


def no_progress(task: str, done: int, total: int) -> None:
    """The ``Progress`` that shows nothing."""


@dataclass(frozen=True)
class Account:
    """What a reader made of a file; ``read`` is what it kept plus everything ``dropped``.

    Parameters
    ----------
    format : str
        The format that the file was read as.
    read : int
        The number of rows, edges or calls read.
    notes : tuple of str
        What the reader decided or passed over.

    Examples
    --------
    >>> Account("edge list", "edges", 10, {"repeats": 3}).kept
    7
    """

    format: str
    unit: str
    """What is counted, in the plural: "edges", "variants"."""
    read: int
    dropped: dict[str, int] = field(default_factory=dict)
    """Counts by reason; a reason reads on from its count: "12 of other species"."""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    """What may make a ranking wrong although the file was read correctly."""

    @property
    def kept(self) -> int:
        return self.read - sum(self.dropped.values())


@dataclass(frozen=True)
class Part:
    """One assay or table among several that a reader was given."""

    kind: str
    """The kind of input, as in ``oncowalk load``."""
    label: str
    """What tells it from the other parts, such as "variants"."""
    values: Mapping[str, Any]
    """Its value under "", or one for each targeted panel under the panel's name."""
    account: Account
    placed: bool = False
    """Whether reading it took genes' coordinates, so that other ones may give another value."""


@dataclass(frozen=True)
class Loaded(Generic[T]):
    """A value with its genes spelled as in the file, and the account of reading it."""

    value: T
    account: Account
    parts: tuple[Part, ...] = ()
    """If the input holds several assays or kinds of data, what to store in place of ``value``."""

    @classmethod
    def of_parts(cls, value: T, parts: Sequence[Part]) -> "Loaded[T]":
        """With an account that sums those of the parts."""
        accounts = [part.account for part in parts]
        account = Account(
            "; ".join(it.format for it in accounts),
            "entries",
            sum(it.read for it in accounts),
            dict(sum((Counter(it.dropped) for it in accounts), Counter[str]())),
            tuple(note for it in accounts for note in it.notes),
            tuple(warning for it in accounts for warning in it.warnings),
        )
        return cls(value, account, tuple(parts))


@dataclass(frozen=True)
class Naming:
    """The gene that each name in a file stands for."""

    typed: Names
    symbols: Names
    """The argument of the value's ``renamed``; ``""`` leaves the name out."""
    outcome: Names
    """One of "approved", "renamed", "identifier", "ambiguous", "unknown" and "unchecked"."""
    detail: Names
    """Why, in a few words, or the candidates for an ambiguous name."""
    ids: Names | None = None
    """The file's ``gene_ids``, which a later HGNC table needs too."""
