"""A table's columns: text held as codes, so that each distinct cell is handled once."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import DTypeLike, NDArray

from oncowalk.model import Flags, Floats, Index, Names, names

MISSING = ("", "NA", "N/A", "#N/A", "NaN", "nan", "null", "NULL", "None", "-", "--", ".", "?")
NO_GENE = frozenset({"", "-", "--", "---", ".", "?", "#N/A", "N/A"})
"""Placeholders in a column of genes. ``NA`` and ``NAN`` are names like any other."""
HUMAN = ("9606", "9606.0")
"""NCBI's taxon id, also as pandas writes it in a column with a missing value."""

_FEW = 32
"""Python goes through this many values sooner than a call into Arrow returns."""
_PADDING = " \0\t\r\n\u00a0\u200b\ufeff\u202f"
_DECIMAL_COMMA = r"^[+-]?((0|\d{4,}),\d+|\d+,(\d\d?|\d{4,}))(e|$)"
_THOUSANDS = r"^[1-9]\d{0,2}(([, ']\d{3})+|(\.\d{3}){2,})$"
_NUMBER = r"^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf(inity)?)$"


@dataclass(frozen=True)
class Column:
    """Cell ``i`` is ``distinct[code[i]]``."""

    distinct: pa.Array
    code: Index

    def __len__(self) -> int:
        return len(self.code)

    @classmethod
    def of(cls, cells: Sequence[str] | Names | pa.Array) -> "Column":
        text = cells if isinstance(cells, pa.Array) else pa.array(cells, pa.string())
        coded = _tidy(text).dictionary_encode()
        return cls(coded.dictionary, coded.indices.to_numpy())

    @classmethod
    def from_arrow(cls, coded: pa.DictionaryArray) -> "Column":
        tidy, code = _tidy(coded.dictionary), coded.indices.to_numpy()
        return cls(tidy, code) if tidy.equals(coded.dictionary) else cls.of(tidy).at(code)

    @classmethod
    def blank(cls, rows: int) -> "Column":
        return cls(pa.array([""]), np.zeros(rows, dtype=np.int32))

    @cached_property
    def values(self) -> Names:
        """The distinct cells."""
        return self.distinct.to_numpy(zero_copy_only=False)

    @property
    def cells(self) -> Names:
        return self.values[self.code]

    def each(self, convert: Callable[[str], Any], dtype: DTypeLike) -> NDArray[Any]:
        return np.array([convert(value) for value in self.values], dtype=dtype)[self.code]

    def where(self, test: Callable[[str], object]) -> Flags:
        return self.spread(np.array([bool(test(value)) for value in self.values], dtype=bool))

    def among(self, words: Collection[str]) -> Flags:
        if len(self.distinct) <= _FEW:
            return self.where(words.__contains__)
        return self.spread(flags(pc.is_in(self.distinct, pa.array(list(words), pa.string()))))

    def spread(self, of_values: Flags) -> Flags:
        """A flag for each cell, from a flag for each distinct value."""
        return of_values.take(self.code) if of_values.any() else np.zeros(len(self), dtype=bool)

    def mapped(self, convert: Callable[[str], str]) -> "Column":
        converted = [convert(value) for value in self.values]
        return self if converted == self.values.tolist() else Column.of(converted).at(self.code)

    def at(self, rows: NDArray[Any] | slice) -> "Column":
        """These rows, over the same values."""
        return Column(self.distinct, self.code[rows])

    def take(self, rows: NDArray[Any]) -> "Column":
        """These rows, and only the values that they use."""
        return self.at(rows).compact()

    def compact(self) -> "Column":
        code = self.code
        used = np.zeros(len(self.distinct), dtype=bool)
        used[code] = True
        if used.all():
            return Column(self.distinct, code)
        return Column(self.distinct.filter(used), (np.cumsum(used, dtype=np.int32) - 1).take(code))

    def otherwise(self, absent: Flags, other: "Column") -> "Column":
        """This column, with the other's cell wherever ``absent``."""
        own, theirs = shared(self, other)
        return Column(own.distinct, np.where(absent, theirs.code, own.code))

    def with_cells(self, rows: NDArray[Any], cells: "Column") -> "Column":
        """This column, with new cells in these rows."""
        own, new = shared(self, cells)
        code = own.code.copy()
        code[rows] = new.code
        return Column(own.distinct, code)


def flags(mask: pa.Array) -> Flags:
    return mask.to_numpy(zero_copy_only=False, writable=True)


def _tidy(cells: pa.Array) -> pa.Array:
    """Cells trimmed, with one spelling for each accent, digit and space."""
    if (foreign := pc.invert(pc.string_is_ascii(cells))).true_count:
        usual = [
            normalize("NFKC", cell).strip(_PADDING) for cell in cells.filter(foreign).to_pylist()
        ]
        cells = pc.replace_with_mask(cells, foreign, pa.array(usual, pa.string()))
    return pc.ascii_trim(cells, " \0\t\r\n")


def shared(first: Column, second: Column) -> tuple[Column, Column]:
    """Two columns over one list of values."""
    both = pa.concat_arrays([first.distinct, second.distinct]).dictionary_encode()
    moved = both.indices.to_numpy()[len(first.distinct) :]
    return Column(both.dictionary, first.code), Column(both.dictionary, moved.take(second.code))


def stacked(*columns: Column) -> Column:
    """The columns' cells, one below the other."""
    if len(columns) < 2:
        return columns[0] if columns else Column.of([])
    coded = pa.concat_arrays([column.distinct for column in columns]).dictionary_encode()
    ends = np.cumsum([len(column.distinct) for column in columns])
    moves = np.split(coded.indices.to_numpy(), ends[:-1])
    codes = [moved[column.code] for moved, column in zip(moves, columns, strict=True)]
    return Column(coded.dictionary, np.concatenate(codes))


class NotANumber(ValueError):
    """Carries the cell at fault."""


def parse_numbers(cells: pa.Array) -> Floats:
    """Numbers as people and spreadsheets write them; NaN for a missing value."""
    trimmed = pc.utf8_trim(cells, _PADDING)
    text = pc.utf8_lower(pc.replace_substring(_tidy(cells), "−", "-"))
    for word, digit in (("true", "1"), ("false", "0")):
        text = pc.if_else(pc.equal(text, word), digit, text)
    # 1,234 may be a thousand or a fraction; commas are decimal only if some cell proves it.
    if _any_match(text, _DECIMAL_COMMA) and not _any_match(text, r"\d\.\d"):
        text = pc.replace_substring(text, ",", ".")
    missing = pc.is_in(text, pa.array([word.lower() for word in MISSING]))
    wrong = pc.invert(pc.or_(missing, pc.match_substring_regex(text, _NUMBER)))
    if pc.any(wrong).as_py():
        raise NotANumber(trimmed.filter(wrong)[0].as_py())
    return pc.if_else(missing, "nan", text).cast(pa.float64()).to_numpy()


def any_numbers(cells: pa.Array) -> Floats:
    """The numbers in one column, with 45% as 0.45; NaN for every other cell."""
    column = Column.of(cells)
    percent = flags(pc.ends_with(column.distinct, "%"))
    text = pc.ascii_lower(pc.ascii_rtrim(column.distinct, "% "))
    if _any_match(text, _DECIMAL_COMMA) and not _any_match(text, r"\d\.\d"):
        text = pc.replace_substring(text, ",", ".")
    elif _any_match(text, _THOUSANDS):
        plain = pc.replace_substring_regex(text, r"\D", "")
        text = pc.if_else(pc.match_substring_regex(text, _THOUSANDS), plain, text)
    text = pc.if_else(pc.match_substring_regex(text, _NUMBER), text, "nan")
    values: Floats = text.cast(pa.float64()).to_numpy() / np.where(percent, 100, 1)
    return values[column.code]


def _any_match(text: pa.Array, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(text, pattern)).as_py())


def is_word(cell: str) -> bool:
    return cell not in MISSING and not is_number(cell)


def are_numbers(cells: Sequence[str]) -> bool:
    """Whether some cells are numbers, and they outnumber the words."""
    given = [cell for cell in cells if cell not in MISSING]
    return 2 * sum(map(is_number, given)) > len(given)


def is_number(cell: str) -> bool:
    try:
        float(cell.replace(",", "").replace("−", "-"))
    except ValueError:
        return cell.lower() in ("true", "false")
    return cell.lower() != "nan"


def listed(values: Sequence[str] | Names, most: int = 8) -> str:
    """The first few values, for a message."""
    shown = ", ".join(repr(value[:40]) for value in names(values)[:most])
    return shown + (f" and {len(values) - most:,} more" if len(values) > most else "")
