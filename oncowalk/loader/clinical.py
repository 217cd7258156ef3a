"""Clinical tables: any columns about patients or samples."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from oncowalk.loader.clinical_columns import Typed, typed
from oncowalk.loader.clinical_rows import id_columns, rows_of
from oncowalk.loader.samples import SAMPLE_COLUMNS, is_barcode
from oncowalk.loader.table import limits
from oncowalk.loader.table.accounting import Tally
from oncowalk.loader.table.columns import are_numbers, listed
from oncowalk.loader.table.layout import split
from oncowalk.loader.table.matrices import is_annotation_name
from oncowalk.loader.table.origin import Data
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table
from oncowalk.model import Clinical, Index, Loaded, Samples, names
from oncowalk.model.clinical import ColumnType, agreed, column_key, property_name

_GENOMIC = ("Hugo_Symbol", "Gene Symbol", "symbol", "chr", "chrom", "chromosome", "Breakpoint1")
_DECLARED_TYPES = {"STRING", "NUMBER", "BOOLEAN"}
_MAFTOOLS_SLOT = "clinical.data"
_SHOWN = 12
_MOST_MEASURES = 500
"""More columns of numbers than this are genes."""


def read_clinical(
    path: Data, *, sample_column: str | None = None, patient_column: str | None = None
) -> Loaded[Clinical]:
    """Any columns about patients or samples, to query and to select tumours by.

    Parameters
    ----------
    path : Data
        A table with a row for each patient or sample, or a saved maftools object.
    sample_column : str, optional
        The column that names samples, if its header is not a usual one.
    patient_column : str, optional
        The column that names patients, if its header is not a usual one.

    Returns
    -------
    Loaded[Clinical]
        The other columns, each as integers, numbers, booleans or text.

    Examples
    --------
    >>> table = pd.DataFrame({"Patient": ["p1", "p2"], "Age (years)": ["61", "[Not Available]"]})
    >>> read_clinical(table).value.of_patients("age_years", ["P1", "P2"]).tolist()
    [61, <NA>]
    """
    stream = Stream(path)
    table = Table.open(stream.slot(_MAFTOOLS_SLOT) if stream.slots else stream)
    if not (sample_column or patient_column) and (genomic := table.find(*_GENOMIC)) is not None:
        raise stream.error(
            f"has rows for genes, variants or segments (its column {table.header[genomic]!r})."
            " If they are patients or samples, give --patient-column or --sample-column."
        )
    who = id_columns(table, sample_column, patient_column)
    wanted = [i for i in table.columns if i not in who and column_key(table.header[i])]
    limits.CLINICAL_COLUMNS.check(len(wanted), table.stream.origin)
    if not (sample_column or patient_column) and _is_matrix(table, who, wanted):
        raise stream.error(
            f"seems to be a matrix of genes and samples ({listed(table.header, 4)}). Use `oncowalk"
            " load expression`, or give --sample-column if its rows are samples' clinical data."
        )
    if not wanted and None in who:
        raise table.stream.error("has names but no other column. Check the file's separator.")
    sample, patient, *columns = table.read([*who, *wanted], limit=limits.clinical(len(wanted))).text

    unit = "patients" if who[0] is None else "samples"
    tally = Tally.of(table.stream, "clinical table", unit, len(sample))
    rows, group = rows_of(table, sample, patient, tally)

    texts = _declared_text(table)
    whole = tally.kept.all()
    found = {
        i: typed(table.header[i], column if whole else column.take(tally.kept), is_text=i in texts)
        for i, column in zip(wanted, columns, strict=True)
    }
    filled = {i: column for i, column in found.items() if column is not None}
    headers = [table.header[i] for i in filled]
    value = _assembled(rows, _distinct_names(headers), list(filled.values()))
    value = _without_repeats(value, group, tally)
    tally.notes += _notes(value, headers, list(filled.values()))
    if empty := [table.header[i] for i in found if i not in filled]:
        tally.notes.append(f"Columns with no value were passed over: {_first(empty)}.")
    if unnamed := [i + 1 for i in table.columns if i not in (*who, *wanted)]:
        tally.notes.append(f"Columns with no name were passed over: {_first(map(str, unnamed))}.")
    return Loaded(value, tally.account())


def _is_matrix(table: Table, who: tuple[int | None, int | None], columns: list[int]) -> bool:
    """Whether its columns hold numbers, and are named as samples or genes are."""
    others = [i for i in columns[:50] if not is_annotation_name(table.header[i])]
    headers = [table.header[i] for i in others]
    if len(others) < 2 or not all(are_numbers(table.head(i)) for i in others):
        return False
    if all(map(is_barcode, headers)) or len(columns) > _MOST_MEASURES:
        return True
    named = who[1] is not None or table.find(*SAMPLE_COLUMNS) is not None
    rows = table.head(who[0] or 0)
    numbered = all(re.search(r"\d", header) for header in headers)
    return not named and not any(map(is_barcode, rows)) and (numbered or table.has("TPM"))


def _declared_text(table: Table) -> set[int]:
    """The columns that cBioPortal's line of types declares to be text."""
    for line in table.layout.above:
        declared = split(line.text.replace("#", "", 1), table.layout.separator)
        if set(declared) <= _DECLARED_TYPES:
            return {i for i, type in enumerate(declared) if type == "STRING"}
    return set()


def _distinct_names(headers: list[str]) -> list[str]:
    """Property names, numbered where they would be taken for each other."""
    taken: dict[str, str] = {}
    for header in headers:
        name = stem = property_name(header)
        for number in range(2, len(headers) + 2):
            if column_key(name) not in taken:
                break
            name = f"{stem}_{number}"
        taken[column_key(name)] = name
    return list(taken.values())


def _assembled(rows: Samples, titles: list[str], columns: list[Typed]) -> Clinical:
    cells, start = np.empty((len(columns), len(rows))), 0
    for i, column in enumerate(columns):
        values = column.values + (start if column.type == ColumnType.TEXT else 0)
        values.take(column.code, out=cells[i], mode="clip")
        start += len(column.words)
    words = np.concatenate([names([]), *(column.words for column in columns)])
    return Clinical(rows, names(titles), names(str(it.type) for it in columns), cells, words)


def _without_repeats(table: Clinical, group: Index, tally: Tally) -> Clinical:
    """One row for each sample or patient, with the cells that its rows agree on."""
    if np.bincount(group).max(initial=0) <= 1:
        return table
    repeated = pd.Index(group).duplicated()
    tally.drop_among_kept(repeated, "repeats")
    cells, _ = agreed(table.cells, group, group)
    lost = np.isnan(cells) & ~np.isnan(table.cells)
    if len(rows := np.flatnonzero(lost.any(axis=0))):
        tally.warnings.append(
            f"{len(set(group[rows])):,} {tally.unit}, such as "
            f"{table.rows.id[rows[0]] or table.rows.patient[rows[0]]}, have rows that disagree, "
            f"and so no value, in {_first(table.columns[lost.any(axis=1)])}."
        )
    return replace(table, cells=cells).take(~repeated)


def _notes(table: Clinical, headers: list[str], columns: list[Typed]) -> Iterator[str]:
    for type in ColumnType:
        if len(found := table.columns[table.types == type]):
            yield f"{type.capitalize()}: {_first(found)}."
    pairs = zip(headers, table.columns, strict=True)
    if renamed := [f"{old!r} as {new}" for old, new in pairs if column_key(old) != column_key(new)]:
        yield f"Kept {_first(renamed)}, since the name is taken."
    remarks = [f"{n} {it.note}" for n, it in zip(table.columns, columns, strict=True) if it.note]
    yield from (f"The column {remark}." for remark in remarks[:_SHOWN])


def _first(words: Iterable[str]) -> str:
    every = list(words)
    more = f" and {len(every) - _SHOWN:,} more" if len(every) > _SHOWN else ""
    return ", ".join(every[:_SHOWN]) + more
