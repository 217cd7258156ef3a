"""Interaction networks, and differential pairs computed elsewhere."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from oncowalk.errors import InputError
from oncowalk.loader.identity import mouse_symbols, stray_numbers
from oncowalk.loader.network_formats import FORMATS, Edges, adjacency, ends, headed, recognize
from oncowalk.loader.table import limits
from oncowalk.loader.table.accounting import Tally, choice
from oncowalk.loader.table.columns import NO_GENE, Column, flags, shared
from oncowalk.loader.table.matrices import Matrix
from oncowalk.loader.table.origin import Data
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table
from oncowalk.model import Coexpression, Floats, Index, Loaded, Network
from oncowalk.model.networks import is_differential

STRING_MIN_SCORE = 0.4
_STATISTICS = ("r_tumor", "p_tumor", "r_normal", "p_normal", "q_change")


def read_network(
    path: Data,
    *,
    directed: bool = False,
    reverse: bool = False,
    format: str | None = None,
    info: Data | None = None,
    min_score: float | None = None,
) -> Loaded[Network]:
    """Interactions: an edge list, SIF, STRING, BioGRID, MITAB or an adjacency matrix.

    Parameters
    ----------
    path : Data
        The network. An edge list has two columns of genes and perhaps a weight.
    directed : bool
        Edges run from column 1 to column 2, or from a matrix's row to its column.
    reverse : bool
        Turn directed edges round.
    format : str, optional
        Override the format that is detected: edges, sif, string, biogrid, mitab or matrix.
    info : Data, optional
        STRING's protein.info, which gives the gene of each protein id.
    min_score : float, optional
        Leave out edges that weigh less. For STRING the default is 0.4.

    Returns
    -------
    Loaded[Network]
        The edges in the order given; `Network.renamed` merges repeats.

    Examples
    --------
    >>> loaded = read_network([("TP53", "MDM2", 0.9), ("TP53", "ATM", 0.2)], min_score=0.5)
    >>> loaded.value.genes.tolist(), loaded.account.dropped
    (['TP53', 'MDM2'], {'scoring below 0.5': 1})
    """
    if reverse and not directed:
        raise InputError("--reverse has no meaning for an undirected network. Add --directed.")
    edges = _edges(Stream(path), format, info)
    tally, weight = edges.tally, edges.weight
    _drop_unnamed(edges)
    _drop_weak(edges, min_score)
    genes, source, target = _kept(edges)
    if reverse:
        source, target = target, source
    pairs = _sorted_pairs(genes, source, target, directed)
    tally.repeats = np.count_nonzero(pairs[1:] == pairs[:-1])
    if directed:
        tally.warnings += _direction_warnings(pairs, len(genes.distinct), edges)
    weight = None if weight is None else weight[tally.kept]
    return Loaded(Network(genes.values, source, target, weight, directed), tally.account())


def read_coexpression(path: Data, *, format: str | None = None) -> Loaded[Coexpression]:
    """Differential pairs computed elsewhere.

    Parameters
    ----------
    path : Data
        Pairs of genes, in any network format. All are differential, unless the table has a column
        named differential, or both p_tumor and p_normal.
    format : str, optional
        Override the format that is detected: edges, sif, string, biogrid, mitab or matrix.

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
        edges = _edges(stream, format, None, table)
        differential = np.ones(len(edges.source), dtype=bool)
        statistics = np.full((len(differential), len(_STATISTICS)), np.nan)
        if edges.weight is not None:
            edges.tally.drop(edges.weight == 0, "of weight 0")
    tally = edges.tally
    tally.unit = "pairs"
    _drop_unnamed(edges)
    genes, source, target = _kept(edges)
    pairs = _sorted_pairs(genes, source, target, directed=False)
    tally.repeats = np.count_nonzero(pairs[1:] == pairs[:-1])
    columns = np.ascontiguousarray(statistics[tally.kept].T)
    value = Coexpression(genes.values, source, target, differential[tally.kept], *columns)
    return Loaded(value, tally.account())


def _edges(
    stream: Stream, format: str | None, info: Data | None, table: Table | None = None
) -> Edges:
    format = choice("format", format, FORMATS)
    if matrix := Matrix.of_r_data(stream):
        return adjacency(matrix)
    table = table or Table.open(stream)
    format = format or (recognize(table) if info is None else "string")
    return FORMATS[format](table, info)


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
    return Edges(*shared(*rows.text), None, tally), differential, values[:, :5]


def _drop_unnamed(edges: Edges) -> None:
    genes = edges.source.distinct
    limits.GENES.check(len(genes), edges.tally.stream.origin)
    for unusable, reason in (
        (flags(pc.is_in(genes, pa.array(NO_GENE))), "without two genes"),
        (stray_numbers(genes), "with a bare id among symbols"),
        (mouse_symbols(genes), "with a mouse symbol (such as Lck) among human ones"),
    ):
        if unusable.any():
            edges.tally.drop(
                unusable.take(edges.source.code) | unusable.take(edges.target.code), reason
            )


def _drop_weak(edges: Edges, min_score: float | None) -> None:
    tally, weight = edges.tally, edges.weight
    if tally.format == "STRING links":
        min_score = STRING_MIN_SCORE if min_score is None else min_score
        min_score /= 1000 if min_score > 1 else 1
    if weight is None:
        if min_score is not None:
            raise tally.stream.error("has no weights for --min-score. Name their column weight.")
        return
    if (wrong := tally.kept & ~np.isfinite(weight)).any():
        row = wrong.argmax()
        pair = " and ".join(end.values[end.code[row]] for end in (edges.source, edges.target))
        raise tally.stream.error(f"has no finite weight for {pair}. Give every edge one, or none.")
    if min_score is not None:
        tally.drop(weight < min_score, f"scoring below {min_score:g}")
    if (weight[tally.kept] < 0).any():
        raise tally.stream.error(
            "has negative weights, but a weight is a strength. Use their absolute values,"
            " or leave those edges out with --min-score 0."
        )


def _kept(edges: Edges) -> tuple[Column, Index, Index]:
    """The genes of the edges that are kept, and each edge's two positions among them."""
    genes, kept = edges.source.distinct, edges.tally.kept
    source, target = edges.source.code, edges.target.code
    if not kept.all():
        source, target = source[kept], target[kept]
    ends = Column(genes, np.concatenate([source, target])).compact()
    return ends, ends.code[: len(source)], ends.code[len(source) :]


def _sorted_pairs(
    genes: Column, source: Index, target: Index, directed: bool
) -> NDArray[np.integer]:
    """A number for each edge, whatever its letter case; odd if it runs against the alphabet."""
    count = len(genes.distinct)
    capitals = pc.ascii_upper(genes.distinct)
    if directed:
        rank = pc.rank(capitals, tiebreaker="min").to_numpy() - 1
    else:
        rank = capitals.dictionary_encode().indices.to_numpy()
    place = rank.astype(np.uint32 if 2 * count**2 < 2**32 else np.int64)
    first, second = place.take(source), place.take(target)
    pairs = (np.minimum(first, second) * count + np.maximum(first, second)) * 2
    if directed:
        pairs += first > second
    pairs.sort()
    return pairs


def _direction_warnings(pairs: NDArray[np.integer], count: int, edges: Edges) -> list[str]:
    remedy = "Unless you are reproducing a result, load it without --directed."
    if edges.symmetric:
        return [f"{edges.tally.format} files give no direction of regulation. {remedy}"]
    distinct = np.concatenate([pairs[:1], pairs[1:][pairs[1:] != pairs[:-1]]])
    edge = distinct >> 1
    mutual = np.count_nonzero(edge[1:] == edge[:-1])
    one_way = np.count_nonzero(edge % (count + 1)) - 2 * mutual  # the rest are self-loops
    backward = np.count_nonzero(distinct & 1) - mutual
    share = 0.5 + abs(backward / (one_way or 1) - 0.5)
    if one_way < 30 or share < 0.9:
        return []
    return [
        f"{share:.0%} of the one-way edges follow the alphabetical order of their genes,"
        f" so the directions are probably not biological. {remedy}"
    ]
