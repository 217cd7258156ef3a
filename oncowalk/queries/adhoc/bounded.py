"""Run guests' queries a few at a time, within limits of time, rows, bytes and Neo4j's heap."""

import re
import threading
import time
import uuid
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import neo4j
import pandas as pd
from neo4j import graph
from neo4j.exceptions import Neo4jError

from oncowalk.errors import BusyError, InputError, QueryError
from oncowalk.queries.adhoc.execution import hints_of, with_excerpt
from oncowalk.queries.adhoc.values import frame_of, plain
from oncowalk.queries.adhoc.vetting import vet
from oncowalk.queries.store.connection import Connection

_WATCH_SECONDS = 0.05
_FETCH = 500
_DRAWN_NODES, _DRAWN_EDGES = 150, 600
_EXPLAIN = "EXPLAIN\n"


@dataclass(frozen=True)
class Bounds:
    seconds: float = 10
    rows: int = 25_000
    bytes: int = 16 << 20
    memory: int = 128 << 20
    """Of Neo4j's heap, by its own estimate."""


@dataclass
class Rows:
    """A query's answer, and the first of the nodes and edges in it, by their element ids."""

    table: pd.DataFrame = field(default_factory=pd.DataFrame)
    cut: str | None = None
    """The limit that ended it early, in words."""
    hints: list[str] = field(default_factory=list)
    nodes: dict[str, graph.Node] = field(default_factory=dict)
    edges: dict[str, graph.Relationship] = field(default_factory=dict)

    def take(self, value: Any) -> int:
        """Note a value's nodes and edges; about how many bytes it has."""
        match value:
            case str() | bytes() | bytearray():
                return len(value) + 8
            case graph.Node():
                if len(self.nodes) < _DRAWN_NODES:
                    self.nodes[value.element_id] = value
            case graph.Relationship():
                if len(self.edges) < _DRAWN_EDGES:
                    self.edges[value.element_id] = value
            case graph.Path():
                return self.take([*value.nodes, *value.relationships])
            case list() | tuple():
                return 8 + sum(map(self.take, value))
        if isinstance(value, Mapping):
            return 8 + sum(map(self.take, value.items()))
        return 8

    def drawing(self) -> dict[str, list[dict[str, Any]]]:
        """The nodes, and the edges that join two of them."""
        nodes = [
            {"id": id, "label": ":".join(sorted(node.labels)), "caption": plain(node).name}
            for id, node in self.nodes.items()
        ]
        edges = [
            {"id": id, "type": edge.type, "start": ends[0], "end": ends[1]}
            for id, edge in self.edges.items()
            if set(ends := [it.element_id for it in edge.nodes if it is not None])
            <= set(self.nodes)
        ]
        return {"nodes": nodes, "edges": edges}


class Runner:
    """A query keeps its slot until Neo4j has ended it, even if its caller has given up."""

    def __init__(self, slots: int, bounds: Bounds, *, vetting: bool) -> None:
        self.bounds = bounds
        self._slots = threading.Semaphore(slots)
        self._vetting = vetting

    def run(self, connection: Connection, cypher: str, parameters: Mapping[str, Any]) -> Rows:
        if not self._slots.acquire(timeout=1 if self._vetting else self.bounds.seconds):
            raise BusyError("Other queries are running; try again in a few seconds.")
        tag, future = uuid.uuid4().hex, Future[Rows]()

        def work() -> None:
            try:
                future.set_result(self._rows(connection, cypher, dict(parameters), tag))
            except Exception as error:
                future.set_exception(error)
            finally:
                self._slots.release()

        threading.Thread(target=work, daemon=True).start()
        deadline = time.monotonic() + self.bounds.seconds
        while not wait([future], _WATCH_SECONDS).done:
            # Neo4j's own limit on a transaction's memory would hold for loads too.
            for id, memory in connection.run("live.transactions", tag=tag):
                if (memory or 0) > self.bounds.memory:
                    connection.run("live.terminate", id=id)
                    raise self._too_large()
            if time.monotonic() > deadline + 1:
                raise self._too_long()
        return future.result()

    def _rows(self, connection: Connection, cypher: str, values: dict[str, Any], tag: str) -> Rows:
        settings = {"fetch_size": _FETCH, "notifications_min_severity": "WARNING"}
        with (
            connection.translating(),
            self._blaming_the_query(),
            connection.session(default_access_mode=neo4j.READ_ACCESS, **settings) as session,
        ):
            database = session.run("RETURN 1").consume().database
            transaction = session.begin_transaction({"guest": tag}, self.bounds.seconds)
            if self._vetting:
                planned = transaction.run(_EXPLAIN + cypher, values).consume()
                vet(planned.query_type, planned.plan, database, cypher, values)
            result, rows, size = transaction.run(cypher, values), Rows(), 0
            columns, records = result.keys(), list[tuple[Any, ...]]()
            for record in result:
                cells = tuple(tuple.__iter__(record))
                if len(records) == self.bounds.rows:
                    rows.cut = f"{self.bounds.rows:,} rows"
                elif (size := size + rows.take(cells)) > self.bounds.bytes:
                    rows.cut = f"{self.bounds.bytes >> 20} MB"
                if rows.cut:
                    break
                records.append(cells)
            summary = None if rows.cut else result.consume()
        rows.table = frame_of(columns, records)
        if summary and self._vetting:
            plan = (summary.plan or {}).get("args", {}).get("string-representation")
            rows.hints = [*dict.fromkeys(hints_of(connection, summary)), *filter(None, [plan])]
        return rows

    @contextmanager
    def _blaming_the_query(self) -> Iterator[None]:
        try:
            yield
        except (TypeError, ValueError, OverflowError, RecursionError) as error:
            raise InputError(f"This query, or a value in it, cannot be passed: {error}") from error
        except Neo4jError as error:
            code, message = error.code or "", error.message or ""
            if code.endswith(("DatabaseUnavailable", "Unauthorized", "InvalidBookmark")):
                raise
            if "TimedOut" in code or code.endswith("LockClientStopped"):
                raise self._too_long() from error
            if "Memory" in code or "heap space" in message:
                raise self._too_large() from error
            if self._vetting and code.endswith("SyntaxError"):  # EXPLAIN took the first line.
                message = re.sub(
                    r"\(line (\d+), (column \d+) \(offset: \d+\)\)",
                    lambda at: f"(line {max(int(at[1]) - 1, 1)}, {at[2]})",
                    message,
                )
            raise QueryError(f"Neo4j refused the query: {with_excerpt(message)}") from error

    def _too_long(self) -> QueryError:
        return QueryError(
            f"The query passed its time limit of {self.bounds.seconds:g} s. Narrow it."
        )

    def _too_large(self) -> QueryError:
        return QueryError(
            f"The query passed its memory limit of {self.bounds.memory >> 20} MB. "
            "Collect or sort fewer rows."
        )
