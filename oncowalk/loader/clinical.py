"""Clinical tables: any columns about patients or samples."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from oncowalk.loader.clinical_columns import NOT_KNOWN, Typed, typed
from oncowalk.loader.samples import PATIENT_COLUMNS, SAMPLE_COLUMNS, identify, is_barcode
from oncowalk.loader.table import limits
from oncowalk.loader.table.accounting import Tally
from oncowalk.loader.table.columns import Column, listed
from oncowalk.loader.table.layout import key, split
from oncowalk.loader.table.origin import Data
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table
from oncowalk.model import Clinical, Loaded, Samples, names
from oncowalk.model.clinical import ColumnType, agreed, column_key, property_name

_PATIENT_COLUMNS = (
    *("case_submitter_id", "cases.submitter_id", *PATIENT_COLUMNS, "Subject ID", "Donor ID"),
    *("Participant ID", "participant", "Individual ID", "icgc_donor_id"),
)
_SAMPLE_COLUMNS = (*SAMPLE_COLUMNS, "Sample Identifier", "bcr_sample_barcode")
_DECLARED_TYPES = {"STRING", "NUMBER", "BOOLEAN"}
_SHOWN = 12


def read_clinical(
    path: Data, *, sample_column: str | None = None, patient_column: str | None = None
) -> Loaded[Clinical]:
    """Any columns about patients or samples, to query and to select tumours by.

    Parameters
    ----------
    path : Data
        A table with a row for each patient or sample.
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
    table = Table.open(Stream(path))
    who = _id_columns(table, sample_column, patient_column)
    wanted = [i for i in table.columns if i not in who and column_key(table.header[i])]
    limits.CLINICAL_COLUMNS.check(len(wanted), table.stream.origin)
    if not wanted and None in who:
        raise table.stream.error("has names but no other column. Check the file's separator.")
    sample, patient, *columns = table.read([*who, *wanted], limit=limits.clinical(len(wanted))).text

    unit = "patients" if who[0] is None else "samples"
    tally = Tally.of(table.stream, "clinical table", unit, len(sample))
    sample, patient = (_without_placeholders(it) for it in (sample, patient))
    tally.drop(sample.among([""]) & patient.among([""]), "without a name")
    tally.drop(patient.where(_is_header), "further header lines")
    if not tally.kept.all():
        sample, patient, *columns = (it.take(tally.kept) for it in (sample, patient, *columns))
    rows = _rows(table, sample, patient)

    texts = _declared_text(table)
    found = [
        typed(table.header[i], column, is_text=i in texts)
        for i, column in zip(wanted, columns, strict=True)
    ]
    titles = _distinct_names([table.header[i] for i in wanted])
    value = _without_repeats(_assembled(rows, titles, found), tally)
    tally.notes += _notes(value, [table.header[i] for i in wanted], found)
    if unnamed := [i + 1 for i in table.columns if i not in (*who, *wanted)]:
        tally.notes.append(f"Columns with no name were passed over: {_first(map(str, unnamed))}.")
    return Loaded(value, tally.account())


def _id_columns(
    table: Table, sample_name: str | None, patient_name: str | None
) -> tuple[int | None, int | None]:
    """The columns of samples and of patients; a table may lack one."""
    sample = table.need(sample_name) if sample_name else table.find(*_SAMPLE_COLUMNS)
    patient = table.need(patient_name) if patient_name else table.find(*_PATIENT_COLUMNS)
    if patient is not None and not patient_name and _tells_cases_from_controls(table, patient):
        patient = table.find(*(name for name in _PATIENT_COLUMNS if name != "case"))
    if sample == patient and sample is not None:
        return (None, patient) if patient_name else (sample, None)
    if sample is not None or patient is not None:
        return sample, patient
    first = table.columns[0]
    if is_barcode(table.header[first]):
        raise table.stream.error("has no header. Add a first line that names its columns.")
    barcodes = (i for i in table.columns if all(map(is_barcode, table.head(i))))
    found = next(barcodes, table.find("id", "name"))
    if found is None and key(table.header[first]) not in ("", "unnamed0", "index"):
        raise table.stream.error(
            f"has no column of samples or patients among {listed(table.header)}. Name one with"
            " --sample-column or --patient-column."
        )
    return first if found is None else found, None


def _tells_cases_from_controls(table: Table, column: int) -> bool:
    return key(table.header[column]) == "case" and len(set(table.head(column))) <= 2


def _without_placeholders(column: Column) -> Column:
    absent = column.where(lambda cell: cell and cell.lower() in NOT_KNOWN)
    return column.otherwise(absent, Column.blank(len(column))) if absent.any() else column


def _is_header(cell: str) -> bool:
    """TCGA's own tables have two more lines of names."""
    return cell.startswith(("CDE_ID:", "bcr_patient_barcode"))


def _rows(table: Table, sample: Column, patient: Column) -> Samples:
    for what, column in (("sample", sample), ("patient", patient)):
        table.stream.check_keys(what, column.values)
    ids, patients, normal = [], [], []
    owners: dict[str, str] = {}
    for name, person in zip(sample.cells, patient.cells, strict=True):
        own = identify(name or person)
        theirs = identify(person).patient if name and person else own.patient
        is_sample = bool(name) or own.id.upper() != own.patient
        if name and person and owners.setdefault(own.id.upper(), theirs) != theirs:
            raise table.error_at(
                name,
                f"the sample {name!r} belongs to both {owners[own.id.upper()]} and {theirs}."
                " Mend that, or name the right columns with --sample-column and --patient-column.",
            )
        ids.append(own.id if is_sample else "")
        patients.append(theirs)
        normal.append(own.normal)
    return Samples(names(ids), names(patients), np.array(normal, dtype=bool))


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
        cells[i] = column.cells + (start if column.type == ColumnType.TEXT else 0)
        start += len(column.words)
    words = np.concatenate([names([]), *(column.words for column in columns)])
    return Clinical(rows, names(titles), names(str(it.type) for it in columns), cells, words)


def _without_repeats(table: Clinical, tally: Tally) -> Clinical:
    """One row for each name, with the cells that its rows agree on."""
    rows = table.rows
    keys = names(id.upper() or f"\t{it}" for id, it in zip(rows.id, rows.patient, strict=True))
    repeated = pd.Index(keys).duplicated()
    if not repeated.any():
        return table
    tally.drop_among_kept(repeated, "repeats")
    cells, _ = agreed(table.cells, keys, keys)
    lost = np.isnan(cells) & ~np.isnan(table.cells)
    if lost.any():
        tally.warnings.append(
            f"{len(set(keys[lost.any(axis=0)])):,} {tally.unit}, such as "
            f"{keys[lost.any(axis=0)][0].strip()}, have rows that disagree, and so no value, in "
            f"{_first(table.columns[lost.any(axis=1)])}."
        )
    return Clinical(rows, table.columns, table.types, cells, table.words).take(~repeated)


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
