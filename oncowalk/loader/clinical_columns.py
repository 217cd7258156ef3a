"""The type and the values of one column of a clinical table."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from oncowalk.loader.table.columns import MISSING, Column, NotANumber, flags, parse_numbers
from oncowalk.model import Flags, Floats, Index, Names, names, positions
from oncowalk.model.clinical import MOST_GROUPS, ColumnType
from oncowalk.model.slugs import words_of

_UNKNOWN = ("unknown", "not available", "not evaluated", "not applicable", "not reported")
NOT_KNOWN = frozenset(
    {word.lower() for word in MISSING if word != "-"}
    | {*_UNKNOWN, *(f"[{word}]" for word in (*_UNKNOWN, "discrepancy", "pending", "completed"))}
    | {"'--", "<na>", "n.a.", "nat", "#value!", "#div/0!", "#ref!", "#num!", "#null!"}
)
"""In lower case."""
_MISSING, _TRUTHS = pa.array(["-", *NOT_KNOWN]), pa.array(["true", "false"])
_QUANTITY = r"^[-$€£(<>~= ]*(0[.,]|[1-9]|0$)[\d., ']*[)%-]?$"
_CODE_WORDS = ("id", "ids", "code", "barcode", "mrn", "zip", "icd", "icd9", "icd10")
_PLAIN_NUMBER = (
    r"^[-−]?(((0|[1-9]\d{0,14})?[.,]\d+|(0|[1-9]\d{0,14})\.)([eE][-+]?\d{1,2})?"
    r"|\d[eE][-+]\d{1,3}|\d[.,]\d+[eE]-\d{3}|0|[1-9]\d{0,14})$"
)
"""Not 007, 12E3 or a run of digits too long to be exact: those are codes."""


class Typed(NamedTuple):
    """Cell ``i`` is ``values[code[i]]``."""

    type: ColumnType
    values: Floats
    """For text, positions in ``words``."""
    code: Index
    words: Names = names([])
    note: str = ""
    """What a user might not expect; it reads on from the column's name."""


def typed(header: str, column: Column, *, is_text: bool = False) -> Typed | None:
    """The narrowest type that loses nothing of any cell; None if all are missing."""
    lower = pc.ascii_lower(column.distinct)
    missing = _among(lower, _MISSING)
    known = len(missing) - missing.sum()
    if not is_text and known and (missing | _among(lower, _TRUTHS)).all():
        truth = np.where(missing, np.nan, flags(pc.equal(lower, "true")))
        return Typed(ColumnType.BOOLEAN, truth, column.code)
    note = ""
    if known and not is_text and not _names_codes(header):
        given = column.distinct.filter(~missing)
        try:
            return _numbers(column, missing, _parsed(given))
        except NotANumber as fault:
            if _matching(given, _QUANTITY).mean() > 0.8:
                note = f"is text, since {fault.args[0][:40]!r} is no plain number"
    return _text(column, missing, note) if known else None


def is_missing(cells: pa.Array) -> Flags:
    return _among(pc.ascii_lower(cells), _MISSING)


def _text(column: Column, missing: Flags, note: str) -> Typed:
    words, place = column.values, np.arange(len(column.distinct), dtype=np.int32)
    if len(words) <= MOST_GROUPS:
        # Among words, these two are words: no treatment, and a negative test.
        meant = ("none", "-") if any(word.endswith("+") for word in words) else ("none",)
        missing = missing & [word.lower() not in meant for word in words]
        if len(set(map(_folded, words[~missing]))) < (~missing).sum():
            place = positions(_usual_words(column), words)
            note = note or "has values that differ only in letter case, which were taken for one"
    return Typed(ColumnType.TEXT, np.where(missing, np.nan, place), column.code, words, note)


def usual_spelling(column: Column) -> Column:
    """LumA, luma and "LumA." as whichever is the most common."""
    return Column.of(_usual_words(column)).at(column.code)


def _usual_words(column: Column) -> Names:
    counts = np.bincount(column.code, minlength=len(column.distinct))
    spelling = {_folded(word): word for word in column.values[np.argsort(counts, kind="stable")]}
    return names(spelling[_folded(word)] for word in column.values)


def _folded(word: str) -> str:
    return word.lower().rstrip(".")


def _matching(cells: pa.Array, pattern: str) -> Flags:
    """Python tests a few cells sooner than Arrow compiles the pattern."""
    if len(cells) <= MOST_GROUPS:
        test = re.compile(pattern, re.ASCII).search
        return np.array([bool(test(cell)) for cell in cells.to_pylist()], dtype=bool)
    return flags(pc.match_substring_regex(cells, pattern))


def _parsed(cells: pa.Array) -> Floats:
    """Raises ``NotANumber`` for a word, a code, or a mark that may be for thousands or decimals."""
    if not (plain := _matching(cells, _PLAIN_NUMBER)).all():
        for mark, point in ((",", r"\."), (r"\.", ","), ("[ ']", "[.,]")):
            grouped = rf"^-?(0|[1-9]\d{{0,2}}({mark}\d{{3}}){{0,4}})({point}\d+)?$"
            proof = rf"{mark}\d{{3}}({point}|{mark})|[ ']"
            if _matching(cells, grouped).all() and _matching(cells, proof).any():
                return parse_numbers(pc.replace_substring_regex(cells, mark, ""))
        raise NotANumber(cells.filter(~plain)[0].as_py())
    try:
        found: Floats = cells.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return parse_numbers(cells)
    if found.max() < 1000 and _matching(cells, r"^(0|[1-9]\d{0,2}(\.\d{3})?)$").all():
        pointed = _matching(cells, r"\.")
        if pointed.sum() >= 5 and found[~pointed].any():
            raise NotANumber(cells.filter(pointed)[0].as_py())
    return found


def _numbers(column: Column, missing: Flags, found: Floats) -> Typed:
    values = np.full(len(missing), np.nan)
    values[~missing] = found
    whole = ((found == found.round()) & (abs(found) < 2**53)).all()
    return Typed(ColumnType.INTEGER if whole else ColumnType.NUMBER, values, column.code)


def _names_codes(header: str) -> bool:
    return any(word in _CODE_WORDS for word in words_of(header))


def _among(cells: pa.Array, words: pa.Array) -> Flags:
    return flags(pc.is_in(cells, words))
