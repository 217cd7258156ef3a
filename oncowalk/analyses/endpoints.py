"""Each patient's time to an event, from the clinical columns that usually hold it."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from oncowalk.analyses.candidates import GeneOptions
from oncowalk.errors import InputError, MissingDataError
from oncowalk.model import Clinical, Flags, Floats, Names
from oncowalk.model.clinical import FEWEST_PATIENTS, as_text
from oncowalk.ranking.options import option

_TITLES = {
    "os": "Overall survival",
    "pfi": "Progression-free interval",
    "pfs": "Progression-free survival",
    "dss": "Disease-specific survival",
    "dfi": "Disease-free interval",
    "dfs": "Disease-free survival",
    "rfs": "Relapse-free survival",
}
_DEATH = ("days_to_death", "death_days_to")
_LAST_SEEN = ("days_to_last_followup", "last_contact_days_to")
_WORDS = {
    **dict.fromkeys(("dead", "deceased", "died", "progressed", "recurred", "relapsed"), True),
    **dict.fromkeys(("recurred/progressed", "progression"), True),
    **dict.fromkeys(("alive", "living", "censored", "diseasefree", "disease free"), False),
}
"""Values that say whether the event came, in a column of any name."""
_BITS = dict.fromkeys(("1", "true", "yes"), True) | dict.fromkeys(("0", "false", "no"), False)
"""Values that say so only in a column which ``_EVENT_NAME`` matches."""
_EVENT_NAME = re.compile(
    rf"(cdr_)?({'|'.join(_TITLES)}|overall_survival)(_?(status|event))?"
    r"|(is_)?(event|death|dead|died|deceased|relapse|recurrence|progression)(_event)?"
)
_SHOWN_VALUES = 8


class EndpointOptions(GeneOptions):
    endpoint: Literal["auto", "os", "pfi", "pfs", "dss", "dfi", "dfs", "rfs"] = option(
        "auto", f"{', '.join(_TITLES)}, or auto for the first of these that has columns"
    )
    time: str = option("", "the column of times or dates; of several, the first with a value")
    start: str = option("", "the column of dates or times to count from")
    event: str = option("", "the column that says whether the event came")
    event_values: str = option("", "its values that mean the event, joined by commas")


@dataclass(frozen=True)
class Endpoint:
    """One entry for each patient; the time is NaN where either column lacks a value."""

    title: str
    unit: str
    """Such as "Months", or the column's name where it does not tell."""
    time: Floats
    event: Flags
    note: str
    """Which columns and values were used."""


def endpoint_of(table: Clinical, patients: Names, options: EndpointOptions) -> Endpoint:
    """Read the columns that the options name, or else the usual ones.

    Examples
    --------
    >>> table = Clinical.of({"OS_MONTHS": [3.5, 20], "OS_STATUS": ["1:DECEASED", "0:LIVING"]}, "ab")
    >>> endpoint_of(table, table.rows.patient, EndpointOptions()).note
    'Overall survival: the time is os_months, and the event is os_status = 1:DECEASED.'
    """
    title, times, column = _columns(table, options)
    cells = as_text(table.of_patients(column, patients))
    if cells.isna().all():
        raise MissingDataError(
            f"No patient with calls has a value of {column}; check that the files name patients "
            "alike, or choose another with --set event=COLUMN."
        )
    meant = _event_values(column, sorted(set(cells.dropna())), options.event_values)
    event = cells.isin(meant).to_numpy()
    start = table.need(options.start) if options.start else None
    values = [_times(table.of_patients(name, patients), dated=bool(start)) for name in times]
    time = pd.concat(values, axis=1).bfill(axis=1).iloc[:, 0]
    if start:
        origin = _times(table.of_patients(start, patients), dated=True)
        if len({it.dtype.kind for it in (origin, *values)}) > 1:
            raise InputError("The options time and start must both name dates, or both numbers.")
        time = time - origin
    dated = time.dtype.kind == "m"
    time = time / pd.Timedelta(days=1) if dated else time
    time = time.where((time >= 0) & np.isfinite(time) & cells.notna())
    for own, who in ((event, "with"), (cells.notna().to_numpy() & ~event, "without")):
        if time[own].isna().mean() > 0.5 > time[cells.notna() & ~own].isna().mean():
            raise InputError(
                f"Most patients {who} the event have no time in {' or '.join(times)}. If theirs "
                "is in another column, name both, the event's first: --set time=A,B."
            )
    counted = " or ".join(times) + (f" less {start}" if start else "")
    note = f"{title}: the time is {counted}, and the event is {column} = {' or '.join(meant)}."
    if options.event_values and len(others := cells[~event].value_counts()):
        common = sorted(others.index[others >= FEWEST_PATIENTS])
        rare = [f"values that under {FEWEST_PATIENTS} patients have"] * (len(common) < len(others))
        note += f" Censored: {_listed(common + rare)}."
    unit = re.search("day|week|month|year", "day" if dated else times[0])
    label = f"{unit[0].capitalize()}s" if unit else f"Time ({times[0]})"
    return Endpoint(title, label, time.to_numpy(float), event, note if meant else f"{title}.")


def _columns(table: Clinical, options: EndpointOptions) -> tuple[str, list[str], str]:
    """A title, the columns of times, and that of events."""
    times = [table.need(name) for name in options.time.split(",") if name.strip()]
    event = table.need(options.event) if options.event else None
    for key in _TITLES if options.endpoint == "auto" else [options.endpoint]:
        usual_times, usual_event = _usual(table, key)
        # A column that was named gets no partner from some other endpoint.
        fits = times in ([], usual_times) and event in (None, usual_event)
        if usual_times and usual_event and fits:
            return _TITLES[key], usual_times, usual_event
    if options.endpoint == "auto":
        times = times or list(
            filter(None, [table.find("time", "survival time", "survival months")])
        )
        event = event or table.find("event", "status", "vital status")
    if times and event:
        return _TITLES.get(options.endpoint, "Survival"), times, event
    raise MissingDataError(
        f"Found no pair of columns for {_TITLES.get(options.endpoint, 'survival').lower()}, such "
        "as OS.time and OS, or OS_MONTHS and OS_STATUS. Add them with `oncowalk load clinical`, "
        f"or name both with --set time=COLUMN --set event=COLUMN, from: {', '.join(table.columns)}."
    )


def _usual(table: Clinical, key: str) -> tuple[list[str], str | None]:
    stems = [key, f"cdr {key}", _TITLES[key]]
    time = table.find(
        *(f"{it} {unit}" for it in stems for unit in ("time", "months", "days", "years"))
    )
    event = table.find(*(f"{it} {word}" for it in stems for word in ("status", "event", "")))
    if time is None and key == "os":
        times = [name for name in (table.find(*_DEATH), table.find(*_LAST_SEEN)) if name]
        return times, event or table.find("vital status")
    return [time] if time else [], event


def _event_values(column: str, values: list[str], typed: str) -> list[str]:
    """Those that mean the event: as typed, or if every value leaves no doubt."""
    listed = _listed(values)
    if typed:
        wanted = {word.strip().casefold() for word in typed.split(",")}
        meant = [value for value in values if value.casefold() in wanted]
        if len({value.casefold() for value in meant}) < len(wanted):
            raise InputError(f"Option event_values takes values of {column}: {listed}.")
        return meant
    known = _WORDS | (_BITS if _EVENT_NAME.fullmatch(column) else {})
    readings = [{known.get(it.strip()) for it in v.casefold().split(":")} - {None} for v in values]
    if any(len(reading) != 1 for reading in readings):
        raise InputError(
            f"Say which values of {column} mean the event, with --set event_values=VALUE; the "
            f"others then count as censored. It has {listed}."
        )
    return [value for value, reading in zip(values, readings, strict=True) if True in reading]


def _listed(values: list[str]) -> str:
    return ", ".join(values[:_SHOWN_VALUES]) + ", …" * (len(values) > _SHOWN_VALUES)


def _times(cells: pd.Series, *, dated: bool) -> pd.Series:
    """Numbers, or with ``dated`` also dates."""
    read = pd.to_numeric(cells.astype(object).where(cells.notna(), None), errors="coerce")
    read = read.astype(float)
    if dated and read.count() < cells.count() / 2:
        read = pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True)
    if read.count() < cells.count() / 2:
        raise InputError(
            f"{cells.name} holds values such as {cells[read.isna()].dropna().iloc[0]!r}. A time is "
            "a number, or a date like 2010-12-31 with --set start=COLUMN to count from."
        )
    return read
