"""Patients' subtypes, from a clinical table."""

from oncowalk.loader.clinical_columns import NOT_KNOWN, usual_spelling
from oncowalk.loader.samples import PATIENT_COLUMNS, SAMPLE_COLUMNS, identify, is_barcode
from oncowalk.loader.table import limits
from oncowalk.loader.table.accounting import Tally
from oncowalk.loader.table.columns import listed
from oncowalk.loader.table.layout import key
from oncowalk.loader.table.origin import Data
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table
from oncowalk.model import Loaded, Subtypes
from oncowalk.model.clinical import MOST_GROUPS


def read_subtypes(path: Data, *, column: str | None = None) -> Loaded[Subtypes]:
    """The patients' subtypes, to rank one subtype on its own.

    Parameters
    ----------
    path : Data
        A table of patients or samples with their subtypes.
    column : str, optional
        The column of subtypes, where several could hold them.

    Returns
    -------
    Loaded[Subtypes]
        One subtype for each patient.

    Examples
    --------
    >>> import pandas as pd
    >>> subtypes = read_subtypes(pd.Series({"TCGA-A1-A0SD-01A": "LumA", "P2": "Basal"})).value
    >>> subtypes.patient.tolist(), subtypes.subtype.tolist()
    (['TCGA-A1-A0SD', 'P2'], ['LumA', 'Basal'])
    """
    table = Table.open(Stream(path))
    table = table.with_header_rows(table.has_header or not any(map(is_barcode, table.header)))
    found = table.find(*PATIENT_COLUMNS, *SAMPLE_COLUMNS)
    who = table.columns[0] if found is None else found
    what = table.need(column) if column else _subtype_column(table, who)
    name, subtype = table.read([who, what], limit=limits.SAMPLES).text
    table.stream.check_keys("patient", name.values)
    table.stream.check_keys("subtype", subtype.values)
    tally = Tally.of(table.stream, "clinical table", "patients", len(name))
    tally.drop(name.among([""]), "without a patient")
    tally.drop(name.where(lambda cell: identify(cell).normal), "normal samples")
    tally.drop(subtype.where(lambda cell: cell.lower() in NOT_KNOWN), "without a subtype")
    subtype = usual_spelling(subtype)
    patient = name.mapped(lambda cell: identify(cell).patient)
    tally.drop_repeats(patient.code.astype(int) * len(subtype.values) + subtype.code)
    kinds = subtype.take(tally.kept).values
    if len(kinds) > MOST_GROUPS:
        raise table.stream.error(
            f"has {len(kinds):,} different values in column {table.header[what]!r}, too many for"
            " subtypes. Name another with --column."
        )
    seen: dict[str, str] = {}
    for one, typed, kind in zip(
        *(c.cells[tally.kept] for c in (patient, name, subtype)), strict=True
    ):
        if seen.setdefault(one, kind) != kind:
            raise table.error_at(typed, f"{one} is both {seen[one]} and {kind}. Keep one row.")
    tally.notes.append(f"Subtypes: {listed(sorted(kinds), 12)}.")
    value = Subtypes(patient.cells[tally.kept], subtype.cells[tally.kept])
    return Loaded(value, tally.account())


def _subtype_column(table: Table, who: int) -> int:
    ids = {key(name) for name in (*PATIENT_COLUMNS, *SAMPLE_COLUMNS)}
    others = [i for i in table.columns if i != who and key(table.header[i]) not in ids]
    named = [i for i in others if "subtype" in key(table.header[i])]
    if len(named or others) == 1:
        return (named or others)[0]
    if not others:
        raise table.stream.error("has no column of subtypes. Give a table of patient and subtype.")
    choices = listed([table.header[i] for i in named or others])
    raise table.stream.error(f"has several columns. Name the subtypes with --column: {choices}.")
