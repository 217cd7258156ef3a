"""A cohort's patients or samples, divided by a clinical column."""

import numpy as np

from oncowalk.errors import InputError, MissingDataError
from oncowalk.model import Clinical, Index, Inputs, names
from oncowalk.model.arrays import vocabulary
from oncowalk.model.clinical import SUBTYPE, as_text

_MOST_STRATA = 50


def column_named(inputs: Inputs, typed: str) -> tuple[Clinical, str]:
    """The clinical table, and its name for a column; ``subtype`` is that of ``load subtypes``."""
    table = inputs.clinical or Clinical.of({}, [])
    if typed.lower().removesuffix("s") == SUBTYPE:
        if name := table.find(typed, SUBTYPE):
            return table, name
        raise MissingDataError(
            "The cohort has no subtypes; add them with `oncowalk load subtypes`."
        )
    return table, table.need(typed)


def strata_of(inputs: Inputs, column: str) -> tuple[Index, list[str]]:
    """A number for each patient's value, or -1 for none, and a note. With no column, all are 0."""
    patients = inputs.calls.patients[0]
    if not column:
        return np.zeros(len(patients), dtype=np.int32), []
    table, name = column_named(inputs, column)
    values = as_text(table.of_patients(name, patients)).str.casefold()
    strata, stratum = vocabulary(names(values.fillna("")))
    if not len(strata):
        raise MissingDataError(
            f"No patient with calls has one value of {name}; check that the files name patients "
            "alike, or choose another column."
        )
    if len(strata) > _MOST_STRATA:
        raise InputError(
            f"{name} has {len(strata):,} values; strata takes a column with up to {_MOST_STRATA}."
        )
    note = f"Strata of {name}: {len(strata)}."
    if lacking := np.count_nonzero(stratum < 0):
        note += f" Patients left out, as they have no single value: {lacking:,}."
    return stratum, [note]
