"""Make an empty database a workspace, and refuse one that is not ours to use."""

import time
from dataclasses import dataclass

from neo4j.exceptions import Neo4jError

from oncowalk.errors import ServerError
from oncowalk.queries.statements import statements_in
from oncowalk.queries.store.connection import Connection
from oncowalk.queries.store.migrations import FORMAT


@dataclass(frozen=True)
class Marker:
    """What the (:Oncowalk) node says."""

    format: int
    """The format that the data is in; lower than ``FORMAT`` until its migrations have all run."""
    changes: int
    unsettled: bool
    checked: frozenset[str]
    """The parts of the graph that were compared with their sources since anyone else wrote."""
    additions: str
    """The edges that analysts have added, counted for each part, as JSON."""
    commit: int | None = None
    """The last transaction that any client has committed, where the server tells."""

    def has_checked(self, part: str) -> bool:
        return not self.checked.isdisjoint({part, "everything"})

    @property
    def ready(self) -> bool:
        return self.format == FORMAT and not self.unsettled


def read_marker(connection: Connection, locked: bool = False) -> Marker | None:
    """Taking the lock has dealt with others' commits, so those since are the holder's own."""
    rows, last_commit = connection.run_dated("marker.read")
    if not rows:
        return None
    found = rows[0]["marker"]
    if found["format"] > FORMAT:
        raise ServerError(
            f"This database has format {found['format']}, and this oncowalk reads up to format "
            f"{FORMAT}.\nNothing was changed; upgrade oncowalk to use it."
        )
    untouched = locked or (last_commit is not None and last_commit == found["last_commit"])
    return Marker(
        found["migrated"] or found["format"],
        found["changes"],
        found["unsettled"],
        frozenset((untouched and found["checked"]) or ()),
        found["additions"] or "[]",
        last_commit,
    )


def ensure_marker(connection: Connection, locked: bool = False) -> Marker:
    """The workspace's marker, after setting an empty database up."""
    while (marker := read_marker(connection, locked)) is None:
        # In this order, a workspace that another command sets up meanwhile is not taken as foreign.
        if connection.run("marker.any_node") and read_marker(connection) is None:
            raise ServerError(
                f"The database at {connection.place} holds a graph that oncowalk did not make.\n"
                "Nothing was changed; point NEO4J_URI or NEO4J_DATABASE at an empty database."
            )
        for name in statements_in("schema"):
            _run_despite_rivals(connection, f"schema.{name}")
        connection.run("marker.create", format=FORMAT)
    return marker


def _run_despite_rivals(connection: Connection, name: str) -> None:
    """Two commands that create one index at once make the server refuse or deadlock one."""
    for _ in range(20):
        try:
            connection.run(name)
        except ServerError as error:
            cause = error.__cause__
            if not isinstance(cause, Neo4jError) or not (
                cause.is_retryable() or ".Schema." in (cause.code or "")
            ):
                raise
            time.sleep(0.25)
        else:
            return
    connection.run(name)
