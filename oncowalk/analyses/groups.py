"""A cohort's patients or samples, divided by a clinical column."""

from collections.abc import Collection

import numpy as np

from oncowalk.errors import InputError, MissingDataError
from oncowalk.model import Clinical, Index, Inputs, Names, names
from oncowalk.model.arrays import vocabulary
from oncowalk.model.clinical import SUBTYPE, ColumnType, as_text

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


def two_groups(inputs: Inputs, column: str, typed: str) -> dict[str, Names]:
    """The samples of each of two groups, by the group's name.

    Parameters
    ----------
    inputs, column
        The cohort, and the clinical column that divides it.
    typed
        Two of the column's values with a comma between, or one to set against all the others.
        It may be empty if the column has just two.

    Examples
    --------
    >>> from oncowalk.model import Alterations
    >>> calls = Alterations.from_pairs(("TP53", sample) for sample in "abcd")
    >>> table = Clinical.of({"grade": [1, 2, 3, None]}, "abcd")
    >>> groups = two_groups(Inputs(alterations=(calls,), clinical=table), "grade", "3")
    >>> {name: ids.tolist() for name, ids in groups.items()}
    {'grade 3': ['c'], 'Other': ['a', 'b']}
    """
    table, name = column_named(inputs, column)
    cells = as_text(table.of_samples(name, inputs.calls.samples.id)).dropna()
    if name == SUBTYPE:
        cells = cells.str.split("; ").explode()  # A patient has one from each load.
    keys = cells.str.casefold()
    spelled = dict(sorted(zip(keys, cells, strict=True)))
    if len(spelled) < 2:
        raise MissingDataError(
            f"Among the samples with calls, {name} has {len(spelled)} of the two values needed. "
            "Check that the files name samples alike, or choose another column with --set by=NAME."
        )
    if not (wanted := _values(typed.casefold(), spelled)):
        listed = ", ".join(list(spelled.values())[:_MOST_STRATA])
        raise InputError(
            f"Name two values of {name} with --set groups=A,B, or one to set against the rest. "
            f"It has {listed}{', …' * (len(spelled) > _MOST_STRATA)}."
        )
    prefix = "" if table.type_of(name) == ColumnType.TEXT else f"{name} "
    first, *others = (set(keys.index[keys == key]) for key in wanted)
    second = others[0] if others else set(keys.index) - first
    labels = [prefix + spelled[key] for key in wanted]
    labels += ["Other" if labels[0].casefold() != "other" else "The rest"]
    return {labels[0]: names(sorted(first - second)), labels[1]: names(sorted(second - first))}


def _values(typed: str, known: Collection[str]) -> list[str]:
    """The one or two that are meant, if any. A value may itself hold a comma."""
    if not typed:
        return list(known) if len(known) == 2 else []
    if typed in known:
        return [typed, *(it for it in known if it != typed and len(known) == 2)]
    splits = ([typed[:n].strip(), typed[n + 1 :].strip()] for n, c in enumerate(typed) if c == ",")
    return next((it for it in splits if len({*it} & {*known}) == 2), [])
