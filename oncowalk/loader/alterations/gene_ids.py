"""The gene ids that a table gives beside its symbols, for symbols that say too little."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from oncowalk.loader.alterations.calls import NOT_GENES
from oncowalk.loader.table.columns import Column, flags
from oncowalk.model import Flags


def with_ids(gene: Column, typed: Column, coding: Flags) -> tuple[Column, tuple[str, ...]]:
    """The genes, and each distinct pair of a symbol and an id, as "MLL4|9757".

    A coding row with no symbol, or with a date that may stand for two, is named "?|9757".
    """
    valid = pc.match_substring_regex(typed.distinct, r"^([1-9]\d*(\.0)?|ENSG\d+(\.\d+)?)$")
    id = pc.if_else(valid, pc.list_element(pc.split_pattern(typed.distinct, "."), 0), "")
    given = typed.spread(flags(valid))
    date = pc.match_substring_regex(gene.distinct, r"^(0?[12][-. ]Mar|Mar-0[12]|\d{4}-03-0[12])")
    unnamed = (gene.among(NOT_GENES) & coding) | gene.spread(flags(date))
    if (rows := np.flatnonzero(given & unnamed)).size:
        names = pc.binary_join_element_wise("?", id.take(typed.code[rows]), "|")
        gene = gene.with_cells(rows, Column.of(names))
    rows = np.flatnonzero(given & ~unnamed)
    pairs = pd.unique(gene.code[rows].astype(np.int64) << 32 | typed.code[rows])
    parts = gene.distinct.take(pairs >> 32), id.take(pairs & 0xFFFFFFFF)
    return gene, tuple(pc.binary_join_element_wise(*parts, "|").to_numpy(zero_copy_only=False))
