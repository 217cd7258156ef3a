"""The parts of a cohort that ``--subtype`` selects: loaded subtypes, and columns' values."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from oncowalk.errors import InputError, MissingDataError
from oncowalk.model import Clinical, InputKind, Names, Subtypes
from oncowalk.model.clinical import MOST_GROUPS, SUBTYPE, as_text, column_key
from oncowalk.queries.store.sources import Source
from oncowalk.workspace.contents import Contents
from oncowalk.workspace.naming import listing, subtypes_meant
from oncowalk.workspace.planning.clinical import clinical_table

_FEW_GROUPS, _MOST_GRADES = 10, 20


@dataclass(frozen=True, eq=False)
class Subtype:
    """Some of a cohort's tumours."""

    name: str
    """As loaded, or ``column=value``."""
    samples: Names
    sources: list[Source]
    """The loads that say who is in it."""
    column: str | None = None
    value: Any = None
    """With ``column``, the property that its Sample nodes have."""


class SubtypeFinder:
    """Finds one cohort's subtypes, leaving out the kinds of input in ``without``."""

    def __init__(self, contents: Contents, cohort: str, without: Collection[str] = ()) -> None:
        self._contents, self._cohort = contents, cohort
        self._loads, self._tables = (
            [] if kind in without else contents.of(kind, cohort)
            for kind in (InputKind.SUBTYPES, InputKind.CLINICAL)
        )

    def named(self, typed: str) -> Subtype:
        """A loaded subtype, ``COLUMN=VALUE``, or a value that just one column has."""
        column, equals, value = typed.partition("=")
        found = _meant(typed, self._loaded)
        if equals and self._table.find(column):  # hpv=pos is then no spelling of HPV+.
            found = [it for it in found if "=" in it.name]
        if not found and equals:
            among = self._loaded_as(column) or self._groups(self._column(column))
            found = _meant(typed, among) or _meant(value, among)
        elif not found:
            found = _meant(typed, [it for name in self._columns for it in self._groups(name)])
        if len(found) == 1:
            return found[0]
        if found and found[0].column is None:
            loads = listing(source.name for it in found for source in it.sources)
            raise InputError(f"Subtype {typed!r} is ambiguous in {loads}; rename or remove one.")
        if found:
            raise InputError(f"Subtype {typed!r} is ambiguous; choose from {_names(found)}.")
        is_column = equals or self._table.find(column)
        choices = f"choose from {_names(self.of_column(column))}" if is_column else self._choices()
        raise MissingDataError(f"{self._cohort} has no subtype {typed!r}; {choices}.")

    def of_column(self, typed: str) -> list[Subtype]:
        """A subtype for each value of a categorical column."""
        if loaded := self._loaded_as(typed):
            return loaded
        if (column := self._column(typed)) in self._columns:
            return self._groups(column)
        count = self._table.column(column).nunique()
        cause = f"{count:,} different values, too many for groups" if count else "no value"
        raise MissingDataError(
            f"Among the tumours of {self._cohort}, {column} has {cause}; {self._choices()}."
        )

    def _loaded_as(self, column: str) -> list[Subtype]:
        """The loaded subtypes, if ``column`` is "subtype" or the name of their load."""
        key = column_key(column)
        return [it for it in self._loaded if key in (SUBTYPE, column_key(it.sources[0].name))]

    def _column(self, typed: str) -> str:
        if (column := self._table.find(typed)) is None:
            raise MissingDataError(f"{self._cohort} has no column {typed!r}; {self._choices()}.")
        return column

    def _choices(self) -> str:
        choices = [_names(self._loaded)] if self._loaded else []
        choices += [f"the columns {listing(self._columns)}"] if self._columns else []
        adding = "add others with `oncowalk load subtypes` or `oncowalk load clinical`"
        if not choices:
            return adding.replace("others", "some")
        return f"choose from {', or '.join(choices)}" + f", or {adding}" * (not self._tables)

    @cached_property
    def _loaded(self) -> list[Subtype]:
        samples = self._contents.samples(self._cohort)
        tumors, found = samples.take(~samples.normal), []
        for source in self._loads:
            table: Subtypes = self._contents.value(source)
            for name in sorted(set(table.subtype)):
                member = pd.Index(tumors.patient).isin(table.patient[table.subtype == name])
                found.append(Subtype(name, tumors.id[member], [source]))
        return found

    @cached_property
    def _table(self) -> Clinical:
        return clinical_table(self._contents, self._cohort, self._tables)

    @cached_property
    def _columns(self) -> list[str]:
        return [name for name in self._table.columns if _is_categorical(self._table.column(name))]

    @cached_property
    def _suppliers(self) -> dict[str, list[Source]]:
        found: dict[str, list[Source]] = {}
        for source in self._tables:
            for name in self._contents.value(source).columns:
                found.setdefault(column_key(name), []).append(source)
        return found

    def _groups(self, column: str) -> list[Subtype]:
        code, values = pd.factorize(self._table.column(column), sort=True)
        sources, ids = self._suppliers.get(column_key(column), []), self._table.rows.id
        pairs = zip(as_text(pd.Series(values)), values.tolist(), strict=True)
        return [
            Subtype(f"{column}={text}", ids[code == number], sources, column, value)
            for number, (text, value) in enumerate(pairs)
        ]


def _is_categorical(cells: pd.Series) -> bool:
    """Not ids, of which most tumours have their own, nor measurements."""
    most = MOST_GROUPS if cells.dtype == "string" else _MOST_GRADES
    return 0 < cells.nunique() <= min(most, max(_FEW_GROUPS, cells.count() / 2))


def _meant(typed: str, among: Sequence[Subtype]) -> list[Subtype]:
    meant = subtypes_meant(typed, [it.name for it in among])
    return [it for it in among if it.name in meant]


def _names(subtypes: Sequence[Subtype]) -> str:
    return listing(it.name for it in subtypes)
