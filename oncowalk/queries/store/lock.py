"""One writer at a time. The lock is in the database, so it holds across machines."""

import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import neo4j
from neo4j.exceptions import Neo4jError

from oncowalk.errors import BusyError, ServerError
from oncowalk.model import Progress
from oncowalk.queries.store.connection import Connection, Transaction


class Writer:
    """The right to write. Each transaction first confirms that no one has taken it over."""

    def __init__(self, connection: Connection, progress: Progress) -> None:
        self.connection = connection
        self.progress = progress
        self._token = uuid.uuid4().hex
        self._edges, last_commit = self._survey()
        found = {"edges": self._edges, "last_commit": last_commit}
        connection.run("marker.take_over", writer=self._token, **found)

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        with self.connection.transaction() as transaction:
            if transaction.run("marker.confirm_writer")[0]["writer"] != self._token:
                raise BusyError("The database is busy: another command took over. Try again.")
            yield transaction
        self._edges += transaction.edges_added

    def run(self, name: str, /, **parameters: Any) -> list[neo4j.Record]:
        with self.transaction() as transaction:
            return transaction.run(name, **parameters)

    def run_batches(self, name: str, /, **parameters: Any) -> None:
        """Run a statement that commits IN TRANSACTIONS."""
        self._edges += self.connection.run_batches(name, **parameters)

    def sign_off(self) -> None:
        """Record that the commits so far are oncowalk's, so that no one need look for edits.

        That is left undone if another client has added or deleted edges meanwhile.
        """
        edges, last_commit = self._survey()
        if last_commit is not None and edges == self._edges:
            self.run("marker.update", properties={"last_commit": last_commit + 1})

    def _survey(self) -> tuple[int, int | None]:
        (row,), last_commit = self.connection.run_dated("marker.count_edges")
        return row["edges"], last_commit


@contextmanager
def locked(connection: Connection, patience: float, progress: Progress) -> Iterator[Writer]:
    """Hold the lock, after waiting at most ``patience`` seconds for it."""
    deadline = time.monotonic() + patience
    while not _is_free(connection):
        if time.monotonic() > deadline:
            raise BusyError(
                "The database is busy: another oncowalk command is changing it.\n"
                "Try again when that ends, or set ONCOWALK_WAIT to wait longer (seconds)."
            )
        progress("Busy: waiting for another oncowalk command", 0, 0)
    with connection.transaction(commit=False) as holding:
        holding.run("marker.lock")
        writer = Writer(connection, progress)
        yield writer
        writer.sign_off()


def _is_free(connection: Connection) -> bool:
    """Cypher cannot try a lock, and a holder can have no timeout; so probe in a brief one."""
    try:
        with connection.transaction(timeout=0.5, commit=False) as probe:
            probe.run("marker.lock")
    except ServerError as error:
        code = error.__cause__.code if isinstance(error.__cause__, Neo4jError) else None
        if code and any(word in code for word in ("Lock", "TimedOut", "Terminated")):
            return False
        raise
    return True
