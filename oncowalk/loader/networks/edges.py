"""The steps that networks and coexpressed pairs share, whatever their format."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from oncowalk.loader.identity import are_row_numbers, mouse_symbols, stray_numbers
from oncowalk.loader.networks.edge_lists import edge_list
from oncowalk.loader.networks.formats import FORMATS, adjacency, recognize
from oncowalk.loader.networks.raw import NOT_GENES, Edges, Settings
from oncowalk.loader.table import limits
from oncowalk.loader.table.accounting import choice
from oncowalk.loader.table.columns import NO_GENE, Column, flags, listed
from oncowalk.loader.table.matrices import Matrix
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table
from oncowalk.model import Index


def read_edges(
    stream: Stream, format: str | None, settings: Settings, table: Table | None = None
) -> Edges:
    format = choice("format", format, FORMATS)
    if matrix := Matrix.of_r_data(stream):
        return named(adjacency(matrix), settings)
    table = table or Table.open(stream)
    if (format := format or recognize(table)) is None:
        return named(edge_list(table, settings, guess_relation=True), settings)
    edges = FORMATS[format](table, settings)
    return edges if format == "string" else named(edges, settings)


def named(edges: Edges, settings: Settings) -> Edges:
    """The edges between the genes that an index gives; without one, row numbers are refused."""
    ids, stream = edges.source.distinct, edges.tally.stream
    if settings.info is None:
        if are_row_numbers(ids):
            problem = f"numbers its {len(ids):,} genes in order, and such numbers are no gene ids"
            raise settings.unnamed(stream, problem, "the index file that names them")
        return edges
    index = Stream(settings.info, "info")
    gene = _index(Table.open(index).with_header_rows(0))
    used = Column(ids, np.append(edges.source.code, edges.target.code)).compact()
    if lacking := [id for id in used.values if id not in gene and id not in NO_GENE]:
        raise index.error(
            f"names no gene for {listed(lacking, 3)} of {stream.origin}."
            " Give that network's own index: an id and a gene on each line."
        )
    genes = Column.of([gene.get(id, "") for id in edges.source.values])
    return replace(edges, source=genes.at(edges.source.code), target=genes.at(edges.target.code))


def _index(table: Table) -> dict[str, str]:
    """HotNet2 puts a space between the number and the gene, and a tab after them."""
    columns = table.read(table.columns[:2], limit=limits.GENES).text
    gene: dict[str, str] = {}
    for cells in zip(*(column.cells for column in columns), strict=True):
        id, symbol, *_ = *" ".join(cells).split(), "", ""
        if symbol and gene.setdefault(id, symbol) != symbol:
            raise table.stream.error(f"gives {id!r} to both {gene[id]} and {symbol}. Keep one.")
    return gene


def drop_unnamed(edges: Edges) -> None:
    genes = edges.source.distinct
    limits.GENES.check(len(genes), edges.tally.stream.origin)
    for unusable, reason in (
        (flags(pc.is_in(genes, pa.array(NO_GENE))), "without two genes"),
        (flags(pc.or_(*(pc.starts_with(genes, it) for it in ("CHEBI:", "COMPLEX:")))), NOT_GENES),
        (stray_numbers(genes), "with a bare id among symbols"),
        (mouse_symbols(genes), "with a mouse symbol (such as Lck) among human ones"),
    ):
        if unusable.any():
            edges.tally.drop(
                unusable.take(edges.source.code) | unusable.take(edges.target.code), reason
            )


def kept_edges(edges: Edges) -> tuple[Column, Index, Index]:
    """The genes of the edges that are kept, and each edge's two positions among them."""
    genes, kept = edges.source.distinct, edges.tally.kept
    source, target = edges.source.code, edges.target.code
    if not kept.all():
        source, target = source[kept], target[kept]
    ends = Column(genes, np.concatenate([source, target])).compact()
    edges.tally.stream.check_keys("gene", ends.values)
    return ends, ends.code[: len(source)], ends.code[len(source) :]


def sorted_pairs(
    genes: Column, source: Index, target: Index, directed: bool
) -> NDArray[np.integer]:
    """A sorted key for each edge, to find repeats and directions that follow the alphabet.

    With the genes ranked, ignoring case, it is ``2 * (lower * genes + higher)``, plus 1 for a
    directed edge from the higher to the lower.
    """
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
