"""Bring a database of an earlier format up to this one.

To change the shape of the graph, add steps to ``MIGRATIONS``; raise ``FORMAT`` first if the present
one has been released. A new field of a packed value, a source or a run needs only a default.
"""

from collections.abc import Callable, Mapping, Sequence

from oncowalk.queries.store.lock import Writer

FORMAT = 2

Step = Callable[[Writer], object]

MIGRATIONS: Mapping[int, Sequence[Step]] = {
    2: (
        lambda writer: writer.run("migrations.start_checking_edits"),
        lambda writer: writer.run("migrations.clear_removed_samples"),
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
