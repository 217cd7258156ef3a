"""Bring a database of an earlier format up to this one.

To change the shape of the graph, add steps to ``MIGRATIONS``; raise ``FORMAT`` first if the present
one has been released. A new field of a packed value, a source or a run needs only a default.
"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from oncowalk.model import GeneFeatures, InputKind, names
from oncowalk.model.graph import GENE, Nodes
from oncowalk.queries.store.lock import Writer
from oncowalk.queries.store.nodes import rows_of, update_nodes
from oncowalk.queries.store.sources import list_sources, read_value

FORMAT = 2

Step = Callable[[Writer], object]


def _clear_disputed_lengths(writer: Writer) -> None:
    """Where tables disagree, format 1 gave a gene the first one's length; format 2 gives none."""
    sources = [it for it in list_sources(writer.connection) if it.kind == InputKind.FEATURES]
    tables = [
        read_value(writer.connection, it, GeneFeatures) for it in sources if it.state == "active"
    ]
    if len(tables) > 1:
        name, joined = "coding_length", GeneFeatures.joined(tables)
        disputed = names(set(joined.genes) - set(GeneFeatures.agreed(tables, name)[0]))
        before = rows_of(Nodes(disputed, {name: np.floor(joined.column(name, disputed))}))
        update_nodes(writer, GENE, before, {})


MIGRATIONS: Mapping[int, Sequence[Step]] = {
    2: (
        lambda writer: writer.run("migrations.start_checking_edits"),
        lambda writer: writer.run("migrations.clear_removed_samples"),
        _clear_disputed_lengths,
        lambda writer: writer.connection.run("schema.pathway_index"),
        lambda writer: writer.connection.run("schema.domain_key"),
    ),
}
"""The steps into each format from the one before.

A step may be cut short at any statement and is then run again, so it must be repeatable, and must
write what replaces a thing before it deletes the thing. It may meet a change that is not settled.
"""


def migrate(writer: Writer, format: int) -> None:
    """Run the steps that data in ``format`` lacks."""
    for target in range(format + 1, FORMAT + 1):
        writer.progress(f"Upgrading the database to format {target}", 0, 0)
        # From here on, an oncowalk that knows only the earlier format refuses the database.
        writer.run("marker.update", properties={"format": target, "migrated": target - 1})
        for step in MIGRATIONS[target]:
            step(writer)
        writer.run("marker.update", properties={"migrated": None})
