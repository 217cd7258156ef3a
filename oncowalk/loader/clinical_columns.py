"""The type and the values of one column of a clinical table."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from oncowalk.loader.table.columns import MISSING, Column, NotANumber, flags, parse_numbers
from oncowalk.model import Flags, Floats, Names, names
from oncowalk.model.clinical import ColumnType
from oncowalk.model.slugs import words_of

MOST_GROUPS = 100
"""A column with more different values does not name groups."""

_UNKNOWN = ("unknown", "not available", "not evaluated", "not applicable", "not reported")
NOT_KNOWN = frozenset(
    {word.lower() for word in MISSING if word != "-"}
    | {*_UNKNOWN, *(f"[{word}]" for word in (*_UNKNOWN, "discrepancy", "pending", "completed"))}
    | {"'--", "<na>", "n.a.", "nat", "#value!", "#div/0!", "#ref!", "#num!", "#null!"}
)
"""In lower case."""
_CODE_WORDS = ("id", "ids", "code", "barcode", "mrn", "zip", "icd", "icd9", "icd10")
_PLAIN_NUMBER = (
    r"^[-−]?(((0|[1-9]\d{0,14})?[.,]\d+|(0|[1-9]\d{0,14})\.)([eE][-+]?\d{1,2})?"
    r"|\d[eE][-+]\d{1,3}|\d[.,]\d+[eE]-\d{3}|0|[1-9]\d{0,14})$"
)
"""Not 007, 12E3 or a run of digits too long to be exact: those are codes."""


class Typed(NamedTuple):
    type: ColumnType
    cells: Floats
    """For text, positions in ``words``."""
    words: Names = names([])
    note: str = ""
    """What a user might not expect; it reads on from the column's name."""


def typed(header: str, column: Column, *, is_text: bool = False) -> Typed:
    """The narrowest type that loses nothing of any cell."""
    lower = pc.ascii_lower(column.distinct)
    missing = _among(lower, "-", *NOT_KNOWN)
    if missing.all():
        return Typed(ColumnType.TEXT, np.full(len(column), np.nan))
    if not is_text and (missing | _among(lower, "true", "false")).all():
        truth = np.where(missing, np.nan, _among(lower, "true"))
        return Typed(ColumnType.BOOLEAN, truth[column.code])
    note = ""
    if not is_text and not _names_codes(header):
        numeric = flags(pc.match_substring_regex(column.distinct, _PLAIN_NUMBER))
        others = column.distinct.filter(~numeric & ~missing)
        if not len(others):
            try:
                return _numbers(column, numeric)
            except NotANumber as fault:
                others = pa.array(fault.args)
        if numeric.sum() > 4 * len(others):
            note = f"is text, since {others[0].as_py()[:40]!r} is no plain number"
    # Among words, these two are words: no treatment, and a negative test.
    missing &= ~_among(lower, "none", *["-"] * bool(pc.any(pc.ends_with(lower, "+")).as_py()))
    spelled = usual_spelling(column) if len(column.distinct) <= MOST_GROUPS else column
    cells = np.where(missing[column.code], np.nan, spelled.code)
    if not note and len(np.unique(spelled.code[~np.isnan(cells)])) < (~missing).sum():
        note = "has values that differ only in letter case, which were taken for one"
    return Typed(ColumnType.TEXT, cells, spelled.values, note)


def usual_spelling(column: Column) -> Column:
    """LumA, luma and "LumA." as whichever is the most common."""
    counts = np.bincount(column.code, minlength=len(column.distinct))
    rarest_first = column.values[np.argsort(counts, kind="stable")]
    spelling = {cell.lower().rstrip("."): cell for cell in rarest_first}
    return column.mapped(lambda cell: spelling[cell.lower().rstrip(".")])


def _numbers(column: Column, numeric: Flags) -> Typed:
    given = column.distinct.filter(numeric)
    try:
        found = given.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        found = parse_numbers(given)
    values = np.full(len(numeric), np.nan)
    values[numeric] = found
    whole = ((found == found.round()) & (abs(found) < 2**53)).all()
    return Typed(ColumnType.INTEGER if whole else ColumnType.NUMBER, values[column.code])


def _names_codes(header: str) -> bool:
    return any(word in _CODE_WORDS for word in words_of(header))


def _among(cells: pa.Array, *words: str) -> Flags:
    return flags(pc.is_in(cells, pa.array(words, pa.string())))
