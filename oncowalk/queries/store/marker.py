"""Make an empty database a workspace, and refuse one that is not ours to use."""

import time
from dataclasses import dataclass

from neo4j.exceptions import Neo4jError

from oncowalk.errors import ServerError
from oncowalk.queries.statements import statements_in
from oncowalk.queries.store.connection import Connection

FORMAT = 1
"""Raise this, and add a tested migration, whenever the graph or a packed value changes shape."""


@dataclass(frozen=True)
class Marker:
    format: int
    changes: int
    unsettled: bool


def read_marker(connection: Connection) -> Marker | None:
    rows = connection.run("marker.read")
    if not rows:
        return None
    marker = Marker(**rows[0])
    if marker.format > FORMAT:
        raise ServerError(
            f"This database has format {marker.format}, and this oncowalk reads up to format "
            f"{FORMAT}.\nNothing was changed; upgrade oncowalk to use it."
        )
    return marker


def ensure_marker(connection: Connection) -> Marker:
    """The workspace's marker, after setting an empty database up."""
    while (marker := read_marker(connection)) is None:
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
