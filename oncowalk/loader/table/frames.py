"""Tables in memory, written out as the text that their file would hold."""

import hashlib
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import is_integer_dtype, is_list_like

from oncowalk.errors import InputError

_BYTES_PER_CELL = 16
_LARGEST_PIECE = 16 << 20


@dataclass(frozen=True, eq=False)
class Frame:
    """A DataFrame with all its data in columns, none in its index."""

    cells: pd.DataFrame
    has_header: bool
    float_format: str | None = None

    @classmethod
    def of(cls, data: object, name: str) -> "Frame":
        frame = _data_frame(data, name)
        if frame.columns.nlevels > 1:
            raise InputError(f"{name} has several levels of column names. Keep one.")
        cells = frame.reset_index(drop=True)
        if not _index_is_data(frame):
            return cls(cells, not is_integer_dtype(frame.columns))
        levels = frame.index.names
        labels = frame.index.set_names(range(len(levels))).to_frame(index=False)
        header = [*("" if level is None else level for level in levels), *frame.columns]
        return cls(pd.concat([labels, cells], axis=1).set_axis(header, axis=1), True)

    @cached_property
    def kinds(self) -> list[str]:
        """Each column's ``dtype.kind``."""
        return [dtype.kind for dtype in self.cells.dtypes]

    def text(self, size: int) -> Iterator[bytes]:
        """Tab-separated lines, about ``size`` bytes at a time."""
        longest = sum(int(lengths.max(initial=0)) for lengths, _ in self._categories())
        row = _BYTES_PER_CELL * max(len(self.kinds), 1) + longest
        step = max(min(size, _LARGEST_PIECE) // row, min(_LARGEST_PIECE // row, 40), 1)
        for start in range(0, max(len(self.cells), 1), step):
            text = self.cells.iloc[start : start + step].to_csv(
                sep="\t",
                header=self.has_header and not start,
                index=False,
                lineterminator="\n",
                float_format=self.float_format,
            )
            yield text.encode(errors="surrogatepass")

    def category_bytes(self) -> int:
        """The length of the categorical columns when written out."""
        return sum(int(lengths[codes[codes >= 0]].sum()) for lengths, codes in self._categories())

    def _categories(self) -> Iterator[tuple[NDArray[np.int64], NDArray[np.integer]]]:
        """For each categorical column, the length of each category and the code of each cell."""
        for i, dtype in enumerate(self.cells.dtypes):
            if isinstance(dtype, pd.CategoricalDtype):
                lengths = np.array([len(str(name)) for name in dtype.categories], dtype=np.int64)
                yield lengths, self.cells.iloc[:, i].cat.codes.to_numpy()

    def sha256(self) -> str:
        """Numbers are hashed as float64 and all else as text, so a storage type does not count."""
        numeric = np.array([kind in "fiu" for kind in self.kinds], dtype=bool)
        header = list(map(str, self.cells.columns)) if self.has_header else None
        digest = hashlib.sha256(ascii((header, numeric.tolist())).encode())
        for text in Frame(self.cells.loc[:, ~numeric], False).text(1 << 24):
            digest.update(text)
        for column in np.flatnonzero(numeric):
            values = self.cells.iloc[:, column].to_numpy(np.float64, na_value=np.nan)
            digest.update(np.where(np.isnan(values), np.nan, values).data)
        return digest.hexdigest()


def _data_frame(data: object, name: str) -> pd.DataFrame:
    """A collection of names becomes one column, and one of rows several."""
    if isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, pd.Series):
        return data.to_frame((data.name or "value") if _index_is_data(data.to_frame()) else 0)
    if isinstance(data, np.ndarray) and data.ndim in (1, 2) and data.dtype.kind in "biufV":
        return pd.DataFrame(data)
    if isinstance(data, np.ndarray | pd.Index):
        data = data.tolist()
    if isinstance(data, bytes | str) or not isinstance(data, Sequence | Set):
        raise InputError(
            f"{name} cannot be read from a {type(data).__name__}."
            " Give a path, a DataFrame, a Series, or a list of names or of rows."
        )
    items = sorted(data, key=str) if isinstance(data, Set) else data
    if all(isinstance(item, dict) for item in items):
        return pd.DataFrame(items, dtype=object)
    rows = [list(item) if is_list_like(item) else [item] for item in items]
    return pd.DataFrame(rows, dtype=object)


def _index_is_data(frame: pd.DataFrame) -> bool:
    """Unnamed integers number the rows, unless they are Entrez ids beside nothing but values."""
    index = frame.index
    if any(name is not None for name in index.names) or not is_integer_dtype(index):
        return len(index) > 0
    if isinstance(index, pd.RangeIndex) or frame.empty or index.min() < 1:
        return False
    if any(dtype.kind not in "biuf" for dtype in frame.dtypes):
        return False
    first = frame.iloc[:, 0].dropna().astype(float)
    return bool(((first < 1) | (first % 1 > 0)).any())
