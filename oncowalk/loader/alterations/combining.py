"""The calls of many files as if they were one file's, with one account."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from oncowalk.loader.alterations.calls import Calls
from oncowalk.loader.alterations.repeats import groups
from oncowalk.loader.table.accounting import Tally
from oncowalk.loader.table.columns import Column, stacked
from oncowalk.loader.table.streams import Stream
from oncowalk.model import Flags
from oncowalk.model.variants import Variants

_PARTICULARS = re.compile(r"'[^']*'|\S*\d\S*")
_MOST_REMARKS = 4


@dataclass(frozen=True)
class FileCalls:
    """What is kept of a file while the others are read."""

    name: str
    calls: Calls

    @classmethod
    def of(cls, name: str, calls: Calls, whole: Stream) -> "FileCalls":
        """Rows that were left out go, but for one that names each sample and its patient."""
        own = calls.tally
        rows = own.kept
        if not rows.all():
            who = groups(it.code for it in (calls.sample, calls.patient) if it is not None)
            rows = rows | ~pd.Index(who[: len(rows)]).duplicated()
        tally = replace(own, stream=whole, kept=own.kept[rows], notes=own.stream.notes + own.notes)
        columns = {it.name: _taken(getattr(calls, it.name), rows) for it in fields(calls)}
        # A matrix names genes and samples that have no call.
        columns |= {
            "sample": calls.sample.at(rows),
            "tally": tally,
            "files": (own.stream.origin.name,),
        }
        if calls.assay != "variants":
            columns["gene"] = calls.gene.at(rows)
        return cls(name, Calls(**columns))

    @cached_property
    def tumors(self) -> set[str]:
        return {*self.calls.sample.values, *self.calls.sequenced} - {""}

    @property
    def tumor(self) -> str | None:
        """Its tumour, if it has just one."""
        return min(self.tumors) if len(self.tumors) == 1 else None

    def renamed(self, name: Callable[[str], str]) -> "FileCalls":
        """With its tumours under other names."""
        sample = self.calls.sample.mapped(lambda typed: typed and name(typed))
        sequenced = tuple(map(name, sorted(self.tumors)))
        return replace(self, calls=replace(self.calls, sample=sample, sequenced=sequenced))


def _taken(field: Any, rows: Flags) -> Any:
    if isinstance(field, Variants):
        return field.take(rows).compact()
    if isinstance(field, Column):
        return field.take(rows)
    return field[rows] if isinstance(field, np.ndarray) else field


def combined(files: Sequence[FileCalls]) -> Calls:
    """The files are of one assay."""
    every = [file.calls for file in files]
    sizes = [len(calls.gene) for calls in every]
    joined = {
        it.name: _joined([getattr(calls, it.name) for calls in every], sizes)
        for it in fields(Calls)
        if it.name != "tally"
    }
    calls = Calls(**joined, tally=_tally(files))
    tumors = [file.tumor for file in files if file.tumor]
    if len(tumors) == len(files) > 1:
        # With a file for each tumour, one that a sample sheet adds was not sequenced.
        calls = replace(calls, sequenced=tuple(sorted(set(tumors))))
    calls.tally.drop(_in_earlier_file(calls, sizes), "repeats")
    return calls


def _joined(parts: list[Any], sizes: list[int]) -> Any:
    """One field of every file. A file may lack a column that others have."""
    given = next((part for part in parts if part is not None), None)
    pairs = list(zip(parts, sizes, strict=True))
    if isinstance(given, Column):
        return stacked(*(Column.blank(size) if it is None else it for it, size in pairs))
    if isinstance(given, Variants):
        return Variants.joined([it or Variants.unknown(size) for it, size in pairs])
    if isinstance(given, np.ndarray):
        return np.concatenate(parts)
    if isinstance(given, tuple):
        return tuple(dict.fromkeys(item for part in parts for item in part))
    return all(parts) if isinstance(given, bool) else given


def _in_earlier_file(calls: Calls, sizes: list[int]) -> Flags:
    """Of the calls with no position, those that repeat another file's.

    Like calls within a file may be different events, so as many stay as any one file has.
    """
    repeats = np.zeros(len(calls.gene), dtype=bool)
    unplaced = calls.tally.kept & (True if calls.variants is None else calls.variants.position == 0)
    if len(rows := np.flatnonzero(unplaced)):
        file = np.repeat(np.arange(len(sizes)), sizes)[rows]
        keys = (calls.sample.code, calls.gene.code, calls.kind.astype(np.int32), calls.change.code)
        event = groups(key[rows] for key in keys)
        nth = pd.Series(event).groupby([event, file]).cumcount().to_numpy()
        repeats[rows] = pd.Index(event << 32 | nth).duplicated()
    return repeats


def _tally(files: Sequence[FileCalls]) -> Tally:
    tallies = [file.calls.tally for file in files]
    formats, dropped = Counter(it.format for it in tallies), Counter[str]()
    for tally in tallies:
        dropped.update(tally.dropped)
    kinds = [f"{format}, {count_of(n)}" for format, n in sorted(formats.items())]
    notes = list(_remarks(files, [tally.notes for tally in tallies]))
    if empty := [file.name for file in files if not len(file.calls.gene)]:
        notes.append(f"{_which(empty, files)}: no calls; such a tumour counts as assayed.")
    return Tally(
        tallies[0].stream,
        "; ".join(kinds),
        tallies[0].unit,
        np.concatenate([tally.kept for tally in tallies]),
        sum(int(tally.repeats) for tally in tallies),
        dict(dropped),
        notes,
        list(_remarks(files, [tally.warnings for tally in tallies])),
    )


def _remarks(files: Sequence[FileCalls], remarks: Sequence[list[str]]) -> Iterator[str]:
    """Each sort of remark once, as the first file to have it words it."""
    alike: dict[str, dict[str, str]] = {}
    for file, own in zip(files, remarks, strict=True):
        for remark in own:
            alike.setdefault(_PARTICULARS.sub("", remark), {}).setdefault(file.name, remark)
    sorts = sorted(alike.values(), key=len, reverse=True)
    for sort in sorts[:_MOST_REMARKS]:
        (first, text), *others = sort.items()
        if len(set(sort.values())) == 1:
            yield f"{_which(list(sort), files)}: {text}"
        else:
            yield f"{first}: {text} Likewise in {count_of(len(others))} more."
    if rest := list(dict.fromkeys(name for sort in sorts[_MOST_REMARKS:] for name in sort)):
        yield f"{_which(rest, files)}: further remarks, which loading a file alone shows."


def _which(some: Sequence[str], files: Sequence[FileCalls]) -> str:
    if len(some) == len(files) > 1:
        return "Every file"
    return some[0] + (f" and {len(some) - 1:,} more" if len(some) > 1 else "")


def count_of(files: int) -> str:
    return f"{files:,} file{'s' * (files != 1)}"
