"""What the oncoprint says of each patient besides their genes. None of it singles one out."""

import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oncowalk.model import Alterations, Clinical, Floats, Names
from oncowalk.model.alterations import NONSYNONYMOUS, POINT_VARIANTS
from oncowalk.model.clinical import FEWEST_PATIENTS, ColumnType, as_text

HIDDEN = -1
_BURDEN_LEVELS = 30
_TRACKS = 3
_MOST_VALUES = 8
_LEAST_SHOWN = 0.75
_COMMONEST = 0.95
_FIRST = ("subtype", "histolog", "stage", "grade", "sex", "gender")
_PERSONAL = re.compile(
    r"(^|_)(ids?|uuid|barcode|mrn|name|initials|date|dob|birth|days?|months?|years?|time|zip|"
    r"postcode|address|race|ethnic\w*|ancestry|notes?|comments?)(_|$)"
)
_DATE_ID_OR_PROSE = re.compile(r"\d{4}|\d+[-/.]\w+[-/.]\d+|.{61}|\n")

Codes = NDArray[np.intp]


def pooled_burdens(calls: Alterations) -> Floats:
    """Each patient's protein-changing variants, as the median of those with about as many.

    A patient with several tumours has the highest of theirs, and one with no variant has NaN.
    """
    patients, patient = calls.patients
    counts = np.bincount(calls.sample[NONSYNONYMOUS.mask(calls.kind)], minlength=len(patient))
    burden, pooled = np.zeros(len(patients)), np.full(len(patients), np.nan)
    np.maximum.at(burden, patient, counts)
    known = np.isin(
        np.arange(len(patients)), patient[calls.sample[POINT_VARIANTS.mask(calls.kind)]]
    )
    if known.sum() < 2 * FEWEST_PATIENTS:
        return pooled
    least = max(FEWEST_PATIENTS, known.sum() // _BURDEN_LEVELS)
    ordered, limits, start = np.sort(burden[known]), [], 0
    while (end := start + least) <= len(ordered):
        start = int(np.searchsorted(ordered, ordered[end - 1], side="right"))
        limits.append(ordered[end - 1])
    level = np.searchsorted(limits[:-1], burden[known])  # The last level takes those left over.
    pooled[known] = pd.Series(burden[known]).groupby(level).transform("median").round()
    return pooled


def clinical_tracks(
    clinical: Clinical, patients: Names, place: Codes
) -> dict[str, tuple[list[str], Codes]]:
    """For a few columns that name groups: their values, and each patient's among them or HIDDEN.

    ``place`` orders the patients by what else is drawn of them; it decides whose value is hidden
    to keep a smaller group company.
    """
    columns = {
        name: coded
        for name in sorted(clinical.columns, key=lambda name: _preference(clinical, name))
        if (coded := _categories(clinical, name, patients))
    }
    order = np.lexsort([*(codes for _, codes in columns.values()), place])
    tracks: dict[str, tuple[list[str], Codes]] = {}
    group = np.zeros(len(patients), dtype=np.intp)
    for name, (values, codes) in columns.items():
        shown = codes.copy()
        for number in np.unique(group):
            members = order[group[order] == number]
            shown[members] = _in_crowds(codes[members])
        finer = np.unique(group * (len(values) + 1) + shown, return_inverse=True)[1]
        counts = np.bincount(shown[shown != HIDDEN], minlength=1)
        telling = finer.max() > group.max() and counts.max() < _COMMONEST * counts.sum()
        if telling and counts.sum() >= _LEAST_SHOWN * len(patients):
            tracks[name], group = (values, shown), finer
        if len(tracks) == _TRACKS:
            break
    return tracks


def _preference(clinical: Clinical, name: str) -> tuple[int, bool]:
    first = next((place for place, word in enumerate(_FIRST) if word in name), len(_FIRST))
    return first, clinical.type_of(name) == ColumnType.INTEGER


def _categories(clinical: Clinical, name: str, patients: Names) -> tuple[list[str], Codes] | None:
    if _PERSONAL.search(name) or clinical.type_of(name) == ColumnType.NUMBER:
        return None
    codes, found = pd.factorize(as_text(clinical.of_patients(name, patients)), sort=True)
    values: list[str] = found.tolist()
    common = (np.bincount(codes[codes != HIDDEN]) >= FEWEST_PATIENTS).sum()
    if not 2 <= common <= _MOST_VALUES or len(values) > 2 * _MOST_VALUES:
        return None
    if any(map(_DATE_ID_OR_PROSE.search, values)) or not set(values).isdisjoint(patients):
        return None
    return values, codes


def _in_crowds(codes: Codes) -> Codes:
    """Rare values are hidden, and then enough others for the hidden to be no rare group either."""
    values, position, counts = np.unique(codes, return_inverse=True, return_counts=True)
    shown = np.where(counts[position] < FEWEST_PATIENTS, HIDDEN, codes)
    common = (counts >= FEWEST_PATIENTS) & (values != HIDDEN)
    lacking = FEWEST_PATIENTS - int((shown == HIDDEN).sum())
    if 0 < lacking < FEWEST_PATIENTS and common.any():
        values, counts = values[common], counts[common]
        if counts.max() - lacking >= FEWEST_PATIENTS:
            shown[np.flatnonzero(codes == values[counts.argmax()])[-lacking:]] = HIDDEN
        else:
            shown[codes == values[counts.argmin()]] = HIDDEN
    return shown
