"""Differentially coexpressed pairs of genes, computed elsewhere."""

import numpy as np

from oncowalk.loader.networks.edge_lists import ends, headed
from oncowalk.loader.networks.edges import drop_unnamed, kept_edges, named, read_edges, sorted_pairs
from oncowalk.loader.networks.formats import FORMATS
from oncowalk.loader.networks.raw import Edges, Settings
from oncowalk.loader.table import limits
from oncowalk.loader.table.accounting import Tally, choice
from oncowalk.loader.table.columns import shared
from oncowalk.loader.table.origin import Data
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table
from oncowalk.model import Coexpression, Floats, Loaded
from oncowalk.model.networks import is_differential

_STATISTICS = ("r_tumor", "p_tumor", "r_normal", "p_normal", "q_change")
_SETTINGS = Settings(offers_info=False)


def read_coexpression(path: Data, *, format: str | None = None) -> Loaded[Coexpression]:
    """Differential pairs computed elsewhere.

    Parameters
    ----------
    path : Data
        Pairs of genes, in any network format. All are differential, unless the table has a column
        named differential, or both p_tumor and p_normal.
    format : str, optional
        Override the format that is detected: edges, sif, biogrid, mitab or matrix.

    Returns
    -------
    Loaded[Coexpression]
        The pairs, with NaN for each statistic that is not given.

    Examples
    --------
    >>> pairs = [
    ...     ("gene1", "gene2", "p_tumor", "p_normal"),
    ...     ("TP53", "MDM2", 0.001, 0.4),
    ...     ("TP53", "ATM", 0.001, 0.002),
    ... ]
    >>> read_coexpression(pairs).value.differential.tolist()
    [True, False]
    """
    stream, format = Stream(path), choice("format", format, FORMATS)
    table = None if stream.r_matrix else Table.open(stream)
    if table and format in (None, "edges") and table.find("differential", *_STATISTICS) is not None:
        edges, differential, statistics = _pairs_with_statistics(headed(table))
    else:
        edges = read_edges(stream, format, _SETTINGS, table)
        differential = np.ones(len(edges.source), dtype=bool)
        statistics = np.full((len(differential), len(_STATISTICS)), np.nan)
        if edges.weight is not None:
            edges.tally.drop(edges.weight == 0, "of weight 0")
    tally = edges.tally
    tally.unit = "pairs"
    drop_unnamed(edges)
    genes, source, target = kept_edges(edges)
    pairs = sorted_pairs(genes, source, target, directed=False)
    tally.repeats = np.count_nonzero(pairs[1:] == pairs[:-1])
    columns = np.ascontiguousarray(statistics[tally.kept].T)
    value = Coexpression(genes.values, source, target, differential[tally.kept], *columns)
    return Loaded(value, tally.account())


def _pairs_with_statistics(table: Table) -> tuple[Edges, np.ndarray, Floats]:
    names = (*_STATISTICS, "differential")
    found = [table.find(name, name.replace("tumor", "tumour")) for name in names]
    present = [column for column in found if column is not None]
    rows = table.read(ends(table), present, required=2, limit=limits.EDGES)
    values = np.full((len(rows.numbers), len(names)), np.nan)
    values[:, [column is not None for column in found]] = rows.numbers
    for name, column in zip(names, values.T, strict=True):
        least = -1 if name.startswith("r_") else 0
        if ((column < least) | (column > 1)).any():
            raise table.stream.error(
                f"has values of {name} outside {least} to 1. Check the column."
            )
    differential = np.ones(len(values), dtype=bool)
    if found[5] is not None:
        differential = values[:, 5] > 0
    elif found[1] is not None and found[3] is not None:
        differential = is_differential(values[:, 1], values[:, 3])
    tally = Tally.of(table.stream, "table of pairs", "pairs", len(values))
    return named(Edges(*shared(*rows.text), None, tally), _SETTINGS), differential, values[:, :5]
