"""The one object in an R data file (.rda, .RData or .rds), as a matrix, a data frame or slots.

rdata's own converter pads every string of a vector to the longest, so one long allele can take
all the memory there is. Here a factor stays coded and each string keeps its own length.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from rdata.conversion import convert_attrs, convert_char, convert_list
from rdata.parser import RObject, RObjectType

from oncowalk.loader.table import limits
from oncowalk.loader.table.columns import listed
from oncowalk.loader.table.frames import Frame
from oncowalk.loader.table.r_parsing import NUMBERS, parse_r_data
from oncowalk.loader.table.r_strings import CutStrings
from oncowalk.loader.table.streams import Stream
from oncowalk.model import Names, names

_DIGITS = "%.15g"
"""As R writes numbers."""
_FAULTS = (ValueError, TypeError, AssertionError, RuntimeError, LookupError, AttributeError)


@dataclass(frozen=True)
class NamedMatrix:
    rows: Names
    columns: Names
    values: NDArray[np.float32]


@dataclass(frozen=True)
class Slots:
    """An S4 object. A slot is converted only when it is asked for."""

    parsed: Mapping[str, RObject]
    _converter: "_Converter"

    def table(self, wanted: Sequence[str], stream: Stream) -> Frame:
        """The rows of these slots' data frames, one below the other."""
        parts = []
        for name in wanted:
            with _readable(stream):
                item = self.parsed.get(name)
                found = item and self._converter.convert(item)
            if not isinstance(found, pd.DataFrame):
                raise stream.error(f"has no table in the slot {name!r}. Save the table as text.")
            cells = _frame(found, stream).cells
            parts.append(cells.loc[:, ~cells.columns.duplicated()])
        filled = [part for part in parts if len(part)] or parts[:1]
        return Frame(pd.concat(filled, ignore_index=True), True, _DIGITS)


@contextmanager
def _readable(stream: Stream) -> Iterator[None]:
    try:
        with np.errstate(invalid="ignore", over="ignore"):
            yield
    except _FAULTS as fault:
        raise stream.error(
            f"holds R data that cannot be read ({fault}). Save it as text."
        ) from None


def read_r_object(stream: Stream) -> NamedMatrix | Frame | Slots:
    """A numeric matrix with names or an S4 object as it is; any other table as a frame."""
    with _readable(stream), stream.open() as file:
        parsed, strings = parse_r_data(stream.origin, file)
        found = _Converter(parsed.extra.encoding or "utf_8", strings).convert(parsed.object)
    while isinstance(found, dict) and found:
        if len(found) > 1:
            raise stream.error(f"holds several objects ({listed(list(found))}). Save one alone.")
        (found,) = found.values()
    if isinstance(found, NamedMatrix | Slots):
        return found
    if not isinstance(found, pd.DataFrame | pd.Series):
        raise stream.error(
            "holds no matrix with row and column names, data frame or vector. Save one of those."
        )
    return _frame(found.dropna().to_frame() if found.ndim == 1 else found, stream)


def _frame(cells: pd.DataFrame, stream: Stream) -> Frame:
    frame = Frame.of(cells, str(stream.origin))
    limits.expansion(stream.origin).check(frame.category_bytes(), stream.origin)
    return replace(frame, float_format=_DIGITS)


@dataclass(frozen=True)
class _Converter:
    encoding: str
    strings: CutStrings

    def convert(self, item: Any) -> Any:
        """A vector as a Series and a named list as a dict; None for what no table holds."""
        item = item.referenced_object or item
        kind = item.info.type
        if kind == RObjectType.SYM:
            return self._string(item.value)
        if kind == RObjectType.LIST:
            return convert_list(item, self.convert)
        if kind == RObjectType.S4:
            return Slots(dict(self._slots(item.attributes)), self)
        if kind not in (RObjectType.VEC, RObjectType.STR, *NUMBERS):
            return None
        attributes = convert_attrs(item, self.convert)
        if kind == RObjectType.VEC:
            return _list([self.convert(part) for part in item.value], attributes)
        values = self._strings(item.value) if kind == RObjectType.STR else item.value
        if len(attributes.get("dim", ())) == 2:
            return _matrix(values, attributes)
        return _vector(values, attributes)

    def _slots(self, pair: RObject | None) -> Iterator[tuple[str, RObject]]:
        while pair is not None and pair.info.type == RObjectType.LIST:
            yield self.convert(pair.tag), pair.value[0]
            pair = pair.value[1]

    def _strings(self, items: list[RObject]) -> Names:
        cut = self.strings.restored(items[0].value) if len(items) == 1 else None
        return names(map(self._string, items)) if cut is None else cut

    def _string(self, item: RObject) -> Any:
        text = convert_char(item, default_encoding=self.encoding)
        return text.decode(errors="replace") if isinstance(text, bytes) else text


def _vector(values: NDArray[Any], attributes: Any) -> pd.Series:
    missing, data = np.ma.getmaskarray(values), np.ma.getdata(values)
    if "levels" in attributes:
        code, levels = pd.factorize(attributes["levels"])  # a level may be NA
        codes = np.append(-1, code)[np.where(missing, 0, data)]
        return pd.Series(pd.Categorical.from_codes(codes, levels))
    if data.dtype.kind == "f" and (data % 1 == 0).all() and (abs(data) < 1e15).all():
        return pd.Series(data.astype(np.int64))  # the same text, written far quicker
    if missing.any():
        nullable = pd.arrays.BooleanArray if data.dtype == bool else pd.arrays.IntegerArray
        return pd.Series(nullable(data, missing))
    return pd.Series(data, dtype=data.dtype, copy=False)


def _list(parts: list[Any], attributes: Any) -> Any:
    if "names" not in attributes or "dim" in attributes:
        return parts
    pairs = list(zip(attributes["names"], parts, strict=True))
    if "row.names" not in attributes:
        return dict(pairs) if len(dict(pairs)) == len(pairs) else parts
    plain = [(name, part) for name, part in pairs if isinstance(part, pd.Series)]
    frame = pd.DataFrame(dict(enumerate(part for _, part in plain)))
    frame.columns = pd.Index([name for name, _ in plain], dtype=object)
    rows = attributes["row.names"]
    return frame.set_axis(rows.to_numpy()) if rows.dtype == object else frame


def _matrix(values: NDArray[Any], attributes: Any) -> NamedMatrix | pd.DataFrame | None:
    labels = attributes.get("dimnames") or (None, None)
    rows, columns = labels.values() if isinstance(labels, dict) else labels
    shape = tuple(attributes["dim"])
    if values.dtype != object and rows is not None and columns is not None:
        numbers = np.ma.filled(values.astype(np.float32, copy=False), np.nan)
        cells = numbers.reshape(shape, order="F")
        return NamedMatrix(names(map(str, rows)), names(map(str, columns)), cells)
    if values.dtype != object and rows is None and columns is None:
        return None
    return pd.DataFrame(values.reshape(shape, order="F"), rows, columns)
