"""Put a query to the database, and stream its rows."""

from collections.abc import Callable, Generator, Iterator
from pathlib import Path

import pandas as pd

from oncowalk.queries.adhoc.execution import Limits, Outcome, run_cypher
from oncowalk.queries.adhoc.library import question_for
from oncowalk.queries.store.database import Database
from oncowalk.queries.store.marker import Marker
from oncowalk.workspace import edits
from oncowalk.workspace.query.binding import Binding
from oncowalk.workspace.query.watch import Watch
from oncowalk.workspace.requests import QueryRequest

_BATCH = 10_000


class Answer:
    """A query, which runs as its DataFrames are read; what it says is whole after the last."""

    def __init__(self, database: Database, binding: Binding, limits: Limits) -> None:
        self._database = database
        self._binding = binding
        self._limits = limits
        self._warnings: list[str] = []
        self.outcome = Outcome()

    def __iter__(self) -> Iterator[pd.DataFrame]:
        return self.frames(_BATCH)

    def frames(self, batch: int | None) -> Generator[pd.DataFrame]:
        """The rows, ``batch`` to a DataFrame, or all in one.

        A query that a change overtakes is repeated, unless it has handed out a DataFrame by then.
        """
        if self._limits.write:
            yield from self._written(batch)
            return

        def start(marker: Marker) -> tuple[Marker, pd.DataFrame, Iterator[pd.DataFrame]]:
            rest = self._run(marker, batch)
            first = next(rest)
            self._database.require_unchanged(marker)
            return marker, first, rest

        marker, first, rest = self._database.repeating(start)
        yield first
        for frame in rest:
            self._database.require_unchanged(marker)
            yield frame

    def save(self, file: Path) -> None:
        """Write all the rows, in the format that the file's extension names."""
        from oncowalk.report.tables import write_table

        if self._limits.write:
            write_table(self, file)
        else:
            self._database.repeating(lambda marker: write_table(self, file))

    def _run(self, marker: Marker, batch: int | None) -> Iterator[pd.DataFrame]:
        database, binding = self._database, self._binding
        self.outcome = Outcome()
        if binding.is_about_names:
            binding.resolve(edits.current(database, binding.cohorts, marker))
        database.progress("Running the query", 0, 0)
        cypher, values = binding.question.cypher, binding.values
        return run_cypher(database.connection, cypher, values, self._limits, self.outcome, batch)

    def _written(self, batch: int | None) -> Iterator[pd.DataFrame]:
        """No lock is held, since the user's statement may well touch the lock's own node."""
        marker = self._database.await_settled()
        watch = Watch(self._database, self._binding.question.cypher, self._binding.values)
        yield from self._run(marker, batch)
        self._warnings = watch.warnings(self.outcome.changes)

    @property
    def hints(self) -> list[str]:
        """What may be mistyped, or was written under a name of oncowalk's."""
        # A saved query may well name what has yet to be loaded.
        return [] if self._binding.question.name else self.outcome.hints + self._warnings

    @property
    def notes(self) -> list[str]:
        """All the remarks, the hints included."""
        plan = self.outcome.plan
        empty = None if self.outcome.rows or plan or self._limits.write else self._no_rows()
        return [*dict.fromkeys(self._binding.notes), *filter(None, (empty, plan)), *self.hints]

    def _no_rows(self) -> str:
        doubts = [
            f"{name} was read as a number; if it is text, write --param {name}:text=…"
            for name in self._binding.guessed_numbers
        ]
        return "\n".join([self._binding.if_empty or "No rows.", *doubts])


def answer_to(request: QueryRequest, database: Callable[[], Database]) -> Answer:
    """A mistake in the parameters shows before any server starts."""
    binding = Binding(question_for(request.cypher), request.parameters)
    binding.require_complete()
    return Answer(database(), binding, Limits(request.write, request.timeout))
