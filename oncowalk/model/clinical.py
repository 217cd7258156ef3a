"""Clinical tables: typed columns about a cohort's patients or samples."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oncowalk.errors import MissingDataError
from oncowalk.model.arrays import Flags, Floats, Names, names, positions
from oncowalk.model.samples import Samples, barcode_type, spelled_as
from oncowalk.model.slugs import identifier, words_of

FEWEST_PATIENTS = 5
"""What may be sent to others shows a value only if so many patients share it."""
SUBTYPE, SAMPLE_TYPE = "subtype", "sample_type"
OWN_PROPERTIES = ("id", "cohort", "tissue", "patient", "sequenced", SUBTYPE, "flags", "source_id")
"""What oncowalk itself keeps on a Sample node; a column of such a name takes a prefix."""
MOST_GROUPS = 100
"""A column with more different values does not name groups."""
_PREFIX = "clinical_"


class ColumnType(StrEnum):
    INTEGER = "integer"
    NUMBER = "number"
    BOOLEAN = "boolean"
    TEXT = "text"


_DTYPES: dict[str, Any] = {"integer": "Int64", "number": "Float64", "boolean": "boolean"}


def property_name(header: str) -> str:
    """What a column is called on Sample nodes.

    Examples
    --------
    >>> [property_name(it) for it in ("OS.time", "Tissue", "5-year status")]
    ['os_time', 'clinical_tissue', '_5_year_status']
    """
    name = "_".join(words_of(header))
    return identifier(_PREFIX + name if column_key(name) in _OWN_KEYS else name)


def column_key(name: str) -> str:
    """Equal for all spellings of a column's name."""
    return "".join(words_of(name))


def column_keys(typed: str) -> tuple[str, str]:
    """The keys of the columns that a user may mean: ``tissue`` finds ``clinical_tissue``."""
    return column_key(typed), column_key(_PREFIX + typed)


_OWN_KEYS = frozenset(map(column_key, OWN_PROPERTIES))


@dataclass(frozen=True)
class Clinical:
    """A table about patients or samples.

    A method or an analysis is given one with a row for each of the cohort's tumours, joined over
    all its clinical tables. That also has ``subtype``, from ``load subtypes``, and ``sample_type``,
    from TCGA barcodes where no table gives it.

    Parameters
    ----------
    rows : Samples
        Whom each row is about. The id is ``""`` in a row about a patient.
    columns : Names
        Each column's name, as on Sample nodes.
    types : Names
        Each column's `ColumnType`.
    cells : Floats
        Columns × rows: a number, 0 or 1 for a boolean, or a position in ``words``. NaN is missing.
    words : Names
        The texts.

    Examples
    --------
    >>> table = Clinical.of(
    ...     {"Sample Type": ["Primary", "Metastasis", "Primary"], "AGE": [61, 61, None]},
    ...     samples=["T1", "M1", "T2"],
    ...     patients=["P1", "P1", "P2"],
    ... )
    >>> table.of_samples("sample type", ["M1", "T9"]).tolist()
    ['Metastasis', <NA>]
    >>> table.of_patients("sample_type", ["P1", "P2"]).tolist()
    [<NA>, 'Primary']
    >>> table.of_patients("age", ["P1", "P2"]).tolist()
    [61, <NA>]
    """

    rows: Samples
    columns: Names
    types: Names
    cells: Floats
    words: Names

    def __len__(self) -> int:
        return len(self.rows)

    @classmethod
    def of(
        cls,
        columns: Mapping[str, Iterable[Any]] | pd.DataFrame,
        samples: Iterable[str],
        patients: Iterable[str] | None = None,
    ) -> "Clinical":
        """A table with a row for each of some tumours.

        Parameters
        ----------
        columns : mapping or DataFrame
            Integers, numbers, booleans or text, by name; None and NaN are missing.
        samples : iterable of str
            The tumours' ids.
        patients : iterable of str, optional
            The patient of each; by default, its id.
        """
        ids = names(samples)
        rows = Samples(ids, ids if patients is None else names(patients), np.zeros(len(ids), bool))
        typed = {
            property_name(str(name)): pd.Series(list(cells)).convert_dtypes()
            for name, cells in columns.items()
        }
        return cls._of_series(rows, typed)

    @classmethod
    def _of_series(cls, rows: Samples, columns: Mapping[str, pd.Series]) -> "Clinical":
        cells, types = np.empty((len(columns), len(rows))), []
        words: list[str] = []
        for i, column in enumerate(columns.values()):
            types.append(next((t for t, it in _DTYPES.items() if column.dtype == it), "text"))
            if types[-1] == ColumnType.TEXT:
                code, distinct = pd.factorize(column)
                cells[i] = np.where(code < 0, np.nan, code + len(words))
                words += map(str, distinct)
            else:
                cells[i] = column.to_numpy(float, na_value=np.nan)
        return cls(rows, names(columns), names(types), cells, names(words))

    def find(self, *spellings: str) -> str | None:
        """The column with the first of these names that the table has, or None.

        Parameters
        ----------
        *spellings : str
            Names in any letter case and punctuation: ``OS.time`` finds ``os_time``.
        """
        keys = (key for name in spellings for key in column_keys(name))
        return next((self.columns[self._places[k]] for k in keys if k in self._places), None)

    def need(self, name: str) -> str:
        """As `find`, but a missing column is an error that lists the others.

        Parameters
        ----------
        name : str
            A column, in any spelling.
        """
        if (found := self.find(name)) is None:
            known = f"choose from {', '.join(self.columns)}, or " if len(self.columns) else ""
            raise MissingDataError(
                f"There is no clinical column {name!r}; {known}add it with "
                "`oncowalk load clinical`."
            )
        return found

    def type_of(self, name: str) -> ColumnType:
        """A column's type.

        Parameters
        ----------
        name : str
            A column, in any spelling.
        """
        return ColumnType(self.types[self._place(name)])

    def column(self, name: str) -> pd.Series:
        """A column's value in each row, as Int64, Float64, boolean or string; NA where missing.

        Parameters
        ----------
        name : str
            A column, in any spelling.
        """
        place = self._place(name)
        return self._series(place, self.cells[place])

    def of_samples(self, name: str, ids: Iterable[str]) -> pd.Series:
        """As `column`, for some samples.

        Parameters
        ----------
        name : str
            A column, in any spelling.
        ids : iterable of str
            Samples' ids, which become the index.
        """
        return self._looked_up(name, self.rows.id, names(ids))

    def of_patients(self, name: str, patients: Iterable[str]) -> pd.Series:
        """As `column`, for some patients. One whose samples disagree has no value.

        Parameters
        ----------
        name : str
            A column, in any spelling.
        patients : iterable of str
            Patients, who become the index.
        """
        return self._looked_up(name, self.rows.patient, names(patients))

    def _looked_up(self, name: str, keys: Names, wanted: Names) -> pd.Series:
        place = self._place(name)
        cells, _ = agreed(self.cells[[place]], keys, wanted)
        return self._series(place, cells[0]).set_axis(wanted)

    def _series(self, place: int, cells: Floats) -> pd.Series:
        if self.types[place] != ColumnType.TEXT:
            return pd.Series(cells, name=self.columns[place]).astype(_DTYPES[self.types[place]])
        known, words = ~np.isnan(cells), np.full(len(cells), None)
        words[known] = self.words[cells[known].astype(np.intp)]
        return pd.Series(words, dtype="string", name=self.columns[place])

    def _place(self, name: str) -> int:
        return self._places[column_key(self.need(name))]

    @cached_property
    def _places(self) -> dict[str, int]:
        return {column_key(name): i for i, name in enumerate(self.columns)}

    @property
    def sheet(self) -> Samples:
        """The samples that it names, with their patients."""
        return self.rows.take(self.rows.id != "")

    def take(self, which: NDArray[Any]) -> "Clinical":
        """Some of the rows.

        Parameters
        ----------
        which : ndarray
            Positions, or a flag for each row.
        """
        return replace(self, rows=self.rows.take(which), cells=self.cells[:, which])

    def describing(self, samples: Samples) -> "Clinical":
        """A row for each of a cohort's samples: its own row, or else its patient's.

        Parameters
        ----------
        samples : Samples
            All the cohort's samples.
        """
        rows, ids = self.rows, _capitals(samples.id)
        known = [*ids, *samples.patient]
        named = spelled_as(_capitals(rows.id), known)
        rows = replace(rows, patient=spelled_as(rows.patient, known))
        # A name in a column of samples may be a patient's, and the other way round.
        of_patient = (named == "") | ((named == rows.patient) & ~pd.Index(named).isin(ids))
        patients = np.where(of_patient, rows.patient, "")
        cells, own = agreed(self.cells, np.where(named == "", rows.patient, named), ids)
        inherited, shared = agreed(self.cells, patients, samples.patient)
        if (column := self.find(SAMPLE_TYPE)) is not None:
            inherited[self._place(column), names(map(barcode_type, samples.id)) != ""] = np.nan
        # Data that name a patient, where the table names the patient's samples.
        pooled, _ = agreed(self.cells, np.where(rows.normal, "", rows.patient), ids)
        cells = np.where(own, cells, np.where(shared, inherited, pooled))
        return replace(self, rows=samples, cells=cells)

    @classmethod
    def joined(cls, tables: Sequence["Clinical"], samples: Samples) -> "Clinical":
        """All the tables' columns, for these samples. Where tables disagree there is no value.

        Parameters
        ----------
        tables : sequence of Clinical
            A cohort's tables.
        samples : Samples
            All the cohort's samples.
        """
        columns = {name: _merged(parts)[0] for name, parts in _by_column(tables, samples).items()}
        by_barcode = pd.Series([barcode_type(id) or None for id in samples.id], dtype="string")
        if by_barcode.notna().any():
            given = columns.get(SAMPLE_TYPE, by_barcode)
            columns[SAMPLE_TYPE] = as_text(given).fillna(by_barcode)
        return cls._of_series(samples, columns)

    @staticmethod
    def conflicts(tables: Sequence["Clinical"], samples: Samples) -> dict[str, int]:
        """For each column on which tables disagree, in how many of the samples they do.

        Parameters
        ----------
        tables : sequence of Clinical
            A cohort's tables.
        samples : Samples
            All the cohort's samples.
        """
        counts = {name: _merged(parts)[1] for name, parts in _by_column(tables, samples).items()}
        return {name: count for name, count in counts.items() if count}


def agreed(cells: Floats, keys: NDArray[Any], wanted: NDArray[Any]) -> tuple[Floats, Flags]:
    """For each wanted key, the value that its rows agree on, and whether it has any row.

    ``cells`` is columns × rows. A missing cell disagrees with nothing.
    """
    group, distinct = pd.factorize(keys)
    if len(distinct) < len(keys):
        order = np.argsort(group, kind="stable")
        starts = np.flatnonzero(np.diff(group[order], prepend=-1))
        low, high = (it.reduceat(cells[:, order], starts, axis=1) for it in (np.fmin, np.fmax))
        cells = np.where(low == high, low, np.nan)
    at = positions(wanted, distinct)
    found = np.full((len(cells), len(wanted)), np.nan)
    found[:, at >= 0] = cells[:, at[at >= 0]]
    return found, at >= 0


def as_text(column: pd.Series) -> pd.Series:
    """Values as Cypher's ``toString`` writes them."""
    text = column.astype("string")
    return text.str.lower() if column.dtype == "boolean" else text


def _capitals(ids: Names) -> Names:
    return names(id.upper() for id in ids)


def _by_column(tables: Sequence[Clinical], samples: Samples) -> dict[str, list[pd.Series]]:
    spelled = {column_key(SAMPLE_TYPE): SAMPLE_TYPE}
    found: dict[str, list[pd.Series]] = {}
    for table in (table.describing(samples) for table in tables):
        for name in table.columns:
            column = table.column(name)
            found.setdefault(spelled.setdefault(column_key(name), name), []).append(column)
    return found


def _merged(parts: list[pd.Series]) -> tuple[pd.Series, int]:
    """One column from several tables' versions of it, and how often they disagree."""
    parts = [part for part in parts if part.notna().any()] or parts[:1]
    if len(parts) == 1:
        return parts[0], 0
    dtypes = {str(part.dtype) for part in parts}
    if len(dtypes) > 1:
        numeric = dtypes == {"Int64", "Float64"}
        parts = [part.astype("Float64") if numeric else as_text(part) for part in parts]
    every = pd.concat(parts, ignore_index=True)
    code, _ = pd.factorize(as_text(every).str.casefold())
    first = pd.Series(np.arange(len(code))).groupby(code).transform("min").to_numpy()
    places = np.where(code < 0, np.nan, first).reshape(len(parts), -1)
    low, high = np.fmin.reduce(places), np.fmax.reduce(places)
    column = every.reindex(np.where(low == high, low, -1).astype(np.intp))
    return column.reset_index(drop=True), int((low < high).sum())
