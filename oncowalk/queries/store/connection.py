"""A connection to one Neo4j database, whose failures come out as oncowalk's errors."""

import re
from base64 import b64decode
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import neo4j
from neo4j import exceptions

from oncowalk.errors import OncowalkError, ResourceError, ServerError
from oncowalk.model import Address
from oncowalk.queries.statements import statement


class Transaction:
    """Runs named statements; they commit together."""

    def __init__(self, runner: neo4j.Transaction) -> None:
        self._runner = runner
        self.edges_added = 0
        """Edges created, less those deleted."""

    def run(self, name: str, /, **parameters: Any) -> list[neo4j.Record]:
        return list(self.stream(name, **parameters))

    def stream(self, name: str, /, **parameters: Any) -> Iterator[neo4j.Record]:
        result = self._runner.run(statement(name), parameters)
        yield from result
        self.edges_added += _edges_added(result)


def _edges_added(result: neo4j.Result) -> int:
    counters = result.consume().counters
    return counters.relationships_created - counters.relationships_deleted


def _commit_in(bookmarks: neo4j.Bookmarks) -> int | None:
    """The transaction id in a bookmark of one database; None for any other form of bookmark.

    Neo4j Community shows this id nowhere else. A bookmark is "FB:" and, in base 64, a PackStream
    list of one database's 16-byte id and last transaction, then an empty list.
    """
    (text, *others) = bookmarks.raw_values or [""]
    if others or not text.startswith("FB:"):
        return None
    found = re.fullmatch(rb"(?s)\x91\xcc\x10.{16}[\xc8-\xcb]?(.{1,8})\x90", b64decode(text[3:]))
    return int.from_bytes(found[1]) if found else None


class Connection:
    """``diagnose`` is called when the server fails, and may raise an error that says why."""

    def __init__(self, address: Address, diagnose: Callable[[], None] = lambda: None) -> None:
        self.address = address
        self._diagnose = diagnose
        self.place = re.sub(r"(^|(?<=//))[^/]*@|(?<=//).*@", "", address.uri)
        self._driver: neo4j.Driver | None = None

    def _opened(self) -> neo4j.Driver:
        try:
            if not self.address.uri.startswith(("bolt", "neo4j")):
                raise ValueError  # The driver's HTTP support is a preview.
            return neo4j.GraphDatabase.driver(
                self.address.uri,
                auth=(self.address.username, self.address.password),
                connection_timeout=10,
                telemetry_disabled=True,
                notifications_min_severity="OFF",
                # Records are few and large, and a pooled connection may have outlived a restart.
                fetch_size=16,
                liveness_check_timeout=5,
            )
        except (exceptions.ConfigurationError, ValueError):
            raise ServerError(
                "NEO4J_URI should look like bolt://host:7687 or neo4j+s://host, "
                "with no user or password in it."
            ) from None

    def close(self) -> None:
        if self._driver is not None:
            driver, self._driver = self._driver, None
            driver.close()

    @contextmanager
    def session(self, **settings: Any) -> Iterator[neo4j.Session]:
        """Leaving it rolls back whatever was not committed."""
        driver = self._driver = self._driver or self._opened()
        settings.setdefault("bookmark_manager", driver.execute_query_bookmark_manager)
        session = driver.session(database=self.address.database, **settings)
        try:
            yield session
        except KeyboardInterrupt:
            # A message may be half sent or half read, so only hanging up is safe.
            self.close()
            raise
        finally:
            # A server that has gone must not hide the error that is on its way.
            with suppress(exceptions.DriverError, exceptions.Neo4jError, OSError):
                session.close()

    def run(self, name: str, /, **parameters: Any) -> list[neo4j.Record]:
        """Run one named statement, which commits by itself."""
        return list(self.stream(name, **parameters))

    def stream(self, name: str, /, **parameters: Any) -> Iterator[neo4j.Record]:
        with self.translating(), self.session() as session:
            yield from session.run(neo4j.Query(statement(name), timeout=0), parameters)

    def run_batches(self, name: str, /, **parameters: Any) -> int:
        """Run a statement that commits IN TRANSACTIONS; the edges created, less those deleted."""
        with self.translating(), self.session() as session:
            return _edges_added(session.run(neo4j.Query(statement(name), timeout=0), parameters))

    def run_dated(self, name: str) -> tuple[list[neo4j.Record], int | None]:
        """A statement's rows, and the id of the last transaction that any client has committed."""
        with self.translating(), self.session(bookmark_manager=None) as session:
            rows = list(session.run(neo4j.Query(statement(name), timeout=0)))
            return rows, _commit_in(session.last_bookmarks())

    @contextmanager
    def transaction(
        self, timeout: float = 0, commit: bool = True, **settings: Any
    ) -> Iterator[Transaction]:
        """Commit on leaving, unless by an exception. A timeout of 0 is none."""
        with self.translating(), self.session(**settings) as session:
            running = session.begin_transaction(timeout=timeout)
            yield Transaction(running)
            if commit:
                running.commit()

    @contextmanager
    def translating(self) -> Iterator[None]:
        try:
            yield
        except (exceptions.Neo4jError, exceptions.DriverError) as error:
            raise self._explained(error) from error

    def _explained(self, error: exceptions.Neo4jError | exceptions.DriverError) -> OncowalkError:
        code = getattr(error, "code", None) or ""
        message = (getattr(error, "message", None) or str(error) or code).splitlines()[0]
        if ".Security." in code:
            return ServerError(
                f"Neo4j at {self.place} refused the user {self.address.username!r}: {message}\n"
                "Check NEO4J_USERNAME and NEO4J_PASSWORD."
            )
        if code.endswith("DatabaseNotFound"):
            return ServerError(
                f"Neo4j at {self.place} has no database {self.address.database!r}; "
                "check NEO4J_DATABASE."
            )
        if "Memory" in code or "heap space" in message:
            return ResourceError(
                "Neo4j has too little memory for this.\nGive it a larger heap: for the managed "
                "server, `oncowalk db stop` and set ONCOWALK_HEAP (such as 4g)."
            )
        self._diagnose()
        if isinstance(error, exceptions.ServiceUnavailable | exceptions.SessionExpired):
            return ServerError(
                f"Neo4j at {self.place} is down or cannot be reached.\nRun the command again to "
                "restart the managed server; for your own, start it or check NEO4J_URI."
            )
        if code.endswith("DatabaseUnavailable"):
            return ServerError(
                f"Neo4j at {self.place} is up, but could not open the database.\nIts debug.log "
                "says why. Stop it and try again; if that fails, restore a backup."
            )
        return ServerError(f"Neo4j at {self.place} failed: {message}")
