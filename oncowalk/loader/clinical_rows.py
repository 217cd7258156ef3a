"""Whom each row of a clinical table is about."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from oncowalk.loader.clinical_columns import is_missing
from oncowalk.loader.samples import PATIENT_COLUMNS, SAMPLE_COLUMNS, identify_cells, is_barcode
from oncowalk.loader.table import limits
from oncowalk.loader.table.accounting import Tally
from oncowalk.loader.table.columns import Column, flags, listed
from oncowalk.loader.table.layout import key
from oncowalk.loader.table.tables import Table
from oncowalk.model import Index, Samples

_PATIENT_COLUMNS = (
    *("bcr_patient_barcode", "case_submitter_id", "cases.submitter_id", *PATIENT_COLUMNS),
    *("Subject ID", "Donor ID"),
    *("Participant ID", "participant", "Individual ID", "icgc_donor_id"),
)
_SAMPLE_COLUMNS = (*SAMPLE_COLUMNS, "Sample Identifier", "bcr_sample_barcode")
_MORE_HEADERS = "^(CDE_ID:|bcr_patient_barcode$)"
"""TCGA's own tables have three lines of names."""


def id_columns(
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


def rows_of(table: Table, sample: Column, patient: Column, tally: Tally) -> tuple[Samples, Index]:
    """Each kept row's sample and patient, and a number that the rows about one of them share.

    A barcode tells its own patient, whatever stands beside it: TCGA's ``patient_id`` is cut short.
    """
    for what, column in (("sample", sample), ("patient", patient)):
        if 4 * pc.max(pc.binary_length(column.distinct)).as_py() > limits.KEY_BYTES.most:
            table.stream.check_keys(what, column.values)
    no_sample, no_patient = (it.spread(is_missing(it.distinct)) for it in (sample, patient))
    tally.drop(no_sample & no_patient, "without a name")
    heading = flags(pc.match_substring_regex(patient.distinct, _MORE_HEADERS))
    tally.drop(patient.spread(heading), "further header lines")
    sample, patient = sample.at(tally.kept), patient.at(tally.kept)
    no_sample, no_patient = no_sample[tally.kept], no_patient[tally.kept]

    (id, own, normal), (other_id, other, other_normal) = (
        (ids.take(column.code), patients.take(column.code), normals[column.code])
        for column in (sample, patient)
        for ids, patients, normals in [identify_cells(column.distinct)]
    )
    id, own = pc.if_else(no_sample, other_id, id), pc.if_else(no_sample, other, own)
    capitals = pc.ascii_upper(id)
    untold = flags(pc.equal(capitals, own)) | ~flags(pc.string_is_ascii(id))
    patients = pc.if_else(untold & ~no_patient, other, own)
    of_patient = untold & no_sample
    rows = Samples(
        pc.if_else(of_patient, "", id).to_numpy(zero_copy_only=False),
        patients.to_numpy(zero_copy_only=False),
        np.where(no_sample, other_normal, normal),
    )
    number = capitals.dictionary_encode()
    group = 2 * number.indices.to_numpy() + of_patient
    if len(number.dictionary) < len(rows):
        _require_one_patient(table, rows.take(~no_patient), group[~no_patient])
    return rows, group.astype(np.int32)


def _require_one_patient(table: Table, rows: Samples, group: Index) -> None:
    first = pd.Series(rows.patient).groupby(group).transform("first").to_numpy()
    for row in np.flatnonzero(first != rows.patient)[:1]:
        raise table.error_at(
            rows.id[row],
            f"the sample {rows.id[row]!r} belongs to both {first[row]} and {rows.patient[row]}."
            " Mend that, or name the right columns with --sample-column and --patient-column.",
        )
