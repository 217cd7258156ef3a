"""Each variant's allele fraction and depth, from read counts, a fraction or a percentage."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oncowalk.loader.alterations.variant_table import VariantTable
from oncowalk.model import Flags, Floats, Index

Values = NDArray[np.float32]

_PERCENT_SHARE = 0.2
"""A column is in percent if this share of its values is above 1."""
_MANY_ZEROS, _GENOTYPED_SHARE = 0.05, 0.9


def whole_numbers(values: Floats | Values) -> Index:
    """Positions or depths, with 0 for whatever cannot be one."""
    return np.where(
        (values >= 1) & (values < 2**31 - 1) & (values == np.rint(values)), values, 0
    ).astype(np.int32)


def fractions_and_depths(table: VariantTable, position: Index) -> tuple[Values, Index]:
    """NaN and 0 where unknown. A fraction of 0 means that no read shows the variant.

    Many files write 0 for a value that they lack. So a zero stands only if it is a count or the
    file is genotyped, and only with a depth behind it or in a sample that has reads elsewhere.
    """
    alt, stated = _counts(table.numbers["alt_reads"]), _counts(table.numbers["depth"])
    total = np.where(stated > 0, stated, alt + _counts(table.numbers["ref_reads"]))
    depth, vaf = whole_numbers(total), _fractions(table.numbers["vaf"])
    np.divide(alt, total, out=vaf, where=(alt > 0) & (alt <= total))
    vaf[(alt == 0) & ~(vaf > 0)] = 0
    vaf[(alt > 0) & (vaf == 0)] = np.nan
    if (zero := vaf == 0).any():
        seen, sample = (vaf > 0) | (alt > 0), table.text["sample"].code
        believed = (depth > 0) | np.isin(sample, sample[seen])
        if not _genotyped(table, position, seen, zero):
            believed &= alt == 0
        vaf[zero & ~believed] = np.nan
    return vaf, depth


def _genotyped(table: VariantTable, position: Index, seen: Flags, unseen: Flags) -> bool:
    """Whether zeros are many, and at sites that other rows show, as in a multi-region study."""
    if unseen.mean() < _MANY_ZEROS:
        return False
    within_gene = np.where(position > 0, position, table.text["change"].code)
    site = table.text["gene"].code.astype(np.int64) << 32 | within_gene
    return bool(pd.Index(site[unseen]).isin(site[seen]).mean() >= _GENOTYPED_SHARE)


def _counts(typed: Floats) -> Values:
    """Only whole numbers: 1.200 may be a spreadsheet's 1,200."""
    values = _amounts(typed)
    values[values != np.rint(values)] = np.nan
    return values


def _amounts(typed: Floats) -> Values:
    """Without placeholders: negative numbers, and a column that is never above 0."""
    values = np.full(len(typed), np.nan, dtype=np.float32)
    if (typed > 0).any():
        np.copyto(values, typed, where=(typed >= 0) & (typed < 2**31), casting="same_kind")
    return values


def _fractions(typed: Floats) -> Values:
    values = _amounts(typed)
    if np.count_nonzero(values > 1) > _PERCENT_SHARE * np.count_nonzero(values > 0):
        values /= 100
    values[values > 1] = np.nan
    return values
