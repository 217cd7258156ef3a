"""Choosing a format, and keeping count of what a reader leaves out."""

from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from oncowalk.errors import InputError
from oncowalk.loader.table.streams import Stream
from oncowalk.model import Account, Flags


def choice(option: str, value: str | None, allowed: Collection[str]) -> str | None:
    """An option's value in lower case, if it is one of those allowed."""
    if value is not None and value.lower() not in allowed:
        raise InputError(f"--{option} must be one of {', '.join(allowed)}; got {value!r}.")
    return value and value.lower()


@dataclass
class Tally:
    """Builds an ``Account``. A row is counted under the first reason that drops it."""

    stream: Stream
    format: str
    unit: str
    kept: Flags
    repeats: int | np.integer = 0
    """Kept rows that repeat others, and that the value's ``renamed`` will merge."""
    dropped: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, stream: Stream, format: str, unit: str, rows: int) -> "Tally":
        return cls(stream, format, unit, np.ones(rows, dtype=bool))

    def drop(self, rows: Flags, reason: str) -> None:
        self.count(np.count_nonzero(rows & self.kept), reason)
        self.kept &= ~rows

    def count(self, rows: int | np.integer, reason: str) -> None:
        """Record rows that are not among ``kept``."""
        if rows:
            self.dropped[reason] = self.dropped.get(reason, 0) + int(rows)

    def drop_repeats(self, key: np.ndarray) -> None:
        """Of the kept rows with one key, keep the first."""
        self.drop_among_kept(pd.Index(key[self.kept]).duplicated(), "repeats")

    def drop_among_kept(self, marked: Flags, reason: str) -> None:
        """``marked`` has an entry for each row that is still kept."""
        rows = np.zeros(len(self.kept), dtype=bool)
        rows[self.kept] = marked
        self.drop(rows, reason)

    def account(self, *, may_be_empty: bool = False) -> Account:
        """The account; an error if nothing is left, unless that is expected."""
        kept = int(np.count_nonzero(self.kept) - self.repeats)
        self.count(self.repeats, "repeats")
        if not kept and not may_be_empty:
            reasons = "; ".join(f"{count:,} {reason}" for reason, count in self.dropped.items())
            raise self.stream.error(
                f"has no {self.unit} to load{f' (left out: {reasons})' if reasons else ''}."
                " Check the file and the options."
            )
        read = kept + sum(self.dropped.values())
        notes, warnings = (*self.stream.notes, *self.notes), tuple(self.warnings)
        return Account(self.format, self.unit, read, self.dropped, notes, warnings)
