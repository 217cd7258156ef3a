"""Run a user's own Cypher, and say what went wrong with it or may have."""

import difflib
import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import neo4j
import pandas as pd
from neo4j.exceptions import Neo4jError

from oncowalk.errors import InputError, QueryError
from oncowalk.queries.adhoc.values import frame_of
from oncowalk.queries.store.connection import Connection

_FETCH = 2000
_UNKNOWN = {
    "01N50": ("label", "adhoc.labels"),
    "01N51": ("relationship type", "adhoc.types"),
    "01N52": ("property", "adhoc.properties"),
}
_WIDEST_EXCERPT = 100

# The driver would print each notification, at length, beside the hint that is made from it.
logging.getLogger("neo4j.notifications").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Limits:
    write: bool
    timeout: float
    """In seconds; 0 is none."""


@dataclass
class Outcome:
    """Whole once the last row has been read."""

    rows: int = 0
    changes: dict[str, int] = field(default_factory=dict)
    hints: list[str] = field(default_factory=list)
    plan: str | None = None
    """What EXPLAIN or PROFILE drew."""


def run_cypher(
    connection: Connection,
    cypher: str,
    parameters: Mapping[str, Any],
    limits: Limits,
    outcome: Outcome,
    batch: int | None,
) -> Iterator[pd.DataFrame]:
    """At least one DataFrame, each of at most ``batch`` rows."""
    with (
        connection.translating(),
        _blaming_the_query(limits),
        _result(connection, cypher, dict(parameters), limits) as result,
    ):
        columns, records = result.keys(), iter(result)
        while (rows := list(islice(records, batch))) or not outcome.rows:
            outcome.rows += len(rows)
            # A record's own iterator checks each value in Python, which doubles the time.
            yield frame_of(columns, list(map(tuple.__iter__, rows)))
            if not rows:
                break
        summary = result.consume()
    outcome.changes = {
        name.replace("_", " "): count
        for name, count in vars(summary.counters).items()
        if not name.startswith("_") and count
    }
    plan = summary.profile or summary.plan or {}
    outcome.plan = plan.get("args", {}).get("string-representation")
    outcome.hints = list(dict.fromkeys(hints_of(connection, summary)))


@contextmanager
def _result(
    connection: Connection, cypher: str, parameters: dict[str, Any], limits: Limits
) -> Iterator[neo4j.Result]:
    """A read is refused any write by its access mode, and is never committed besides."""
    with connection.session(
        default_access_mode=neo4j.WRITE_ACCESS if limits.write else neo4j.READ_ACCESS,
        fetch_size=_FETCH,
        notifications_min_severity="WARNING",
    ) as session:
        try:
            if limits.write:  # Only a statement that commits by itself can run IN TRANSACTIONS.
                result = session.run(neo4j.Query(cypher, timeout=limits.timeout), parameters)
            else:
                result = session.begin_transaction(timeout=limits.timeout).run(cypher, parameters)
        except (TypeError, ValueError, OverflowError) as error:
            raise InputError(f"Neo4j cannot be sent this query or parameter: {error}") from error
        yield result


@contextmanager
def _blaming_the_query(limits: Limits) -> Iterator[None]:
    """Faults of the server or of signing in pass through."""
    try:
        yield
    except Neo4jError as error:
        if (reason := _reason(error.code or "", error.message or "", limits)) is None:
            raise
        raise QueryError(reason) from error


def _reason(code: str, message: str, limits: Limits) -> str | None:
    if "TimedOut" in code or (code.endswith("LockClientStopped") and limits.timeout):
        return (
            f"The query was stopped at its time limit of {limits.timeout:g} s.\n"
            "Narrow it, or give a longer --timeout (0 for none)."
        )
    if not limits.write and (
        code.endswith(("AccessMode", "NotALeader", "ForbiddenOnReadOnlyDatabase"))
        or ("READ" in message.partition("\n")[0] and code.endswith("Forbidden"))
        or "implicit transaction" in message
    ):
        return "This query could change the database, and queries are read-only.\nAdd --write."
    if "Memory" in code or "heap space" in message:
        return (
            "The query needs more memory than Neo4j has.\nNarrow it or add a LIMIT; for a large "
            "write, use CALL { … } IN TRANSACTIONS."
        )
    if code.endswith("ParameterMissing"):
        return f"{message}.\nGive each with --param NAME=VALUE."
    if code.endswith("Forbidden") or any(
        f".{group}." in code for group in ("Statement", "Schema", "Procedure", "Transaction")
    ):
        return f"Neo4j refused the query: {with_excerpt(message)}"
    return None


def with_excerpt(message: str) -> str:
    """A syntax error ends with the line at fault and a caret; of a long line, keep that part."""
    *cause, line, caret = ["", "", *message.splitlines()]
    if caret.strip() != "^":
        return message.strip()
    start = max(0, len(caret) - _WIDEST_EXCERPT + 20)
    excerpt = (text[start : start + _WIDEST_EXCERPT] for text in (line, caret))
    return "\n".join([" ".join(" ".join(cause).split()), *excerpt])


def hints_of(connection: Connection, summary: neo4j.ResultSummary) -> Iterator[str]:
    for status in summary.gql_status_objects:
        quoted = re.search(r"`(.+?)`", status.status_description)
        if status.gql_status not in _UNKNOWN or quoted is None:
            continue
        what, listing = _UNKNOWN[status.gql_status]
        known = {name.casefold(): name for name in connection.run(listing)[0]["names"]}
        close = difflib.get_close_matches(quoted[1].casefold(), known, n=1)
        if close:
            advice = f"did you mean {known[close[0]]}?"
        elif what == "property":
            advice = "`oncowalk status` lists the scores, and docs/schema.md the rest."
        else:
            advice = f"there are {', '.join(sorted(known.values())) or 'none yet'}."
        yield f"The database has no {what} {quoted[1]}; {advice}"
