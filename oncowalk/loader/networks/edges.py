"""The steps that networks and coexpressed pairs share, whatever their format."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from oncowalk.loader.identity import mouse_symbols, stray_numbers
from oncowalk.loader.networks.formats import FORMATS, Edges, adjacency, recognize
from oncowalk.loader.table import limits
from oncowalk.loader.table.accounting import choice
from oncowalk.loader.table.columns import NO_GENE, Column, flags
from oncowalk.loader.table.matrices import Matrix
from oncowalk.loader.table.origin import Data
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table
from oncowalk.model import Index


def read_edges(
    stream: Stream, format: str | None, info: Data | None, table: Table | None = None
) -> Edges:
    format = choice("format", format, FORMATS)
    if matrix := Matrix.of_r_data(stream):
        return adjacency(matrix)
    table = table or Table.open(stream)
    format = format or (recognize(table) if info is None else "string")
    return FORMATS[format](table, info)


def drop_unnamed(edges: Edges) -> None:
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
