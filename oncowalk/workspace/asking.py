"""Put a question to the database: bind its parameters, then stream its rows."""

from collections.abc import Generator, Iterator, Mapping
from contextlib import nullcontext
from functools import cached_property

import pandas as pd

from oncowalk.errors import InputError
from oncowalk.model import InputKind
from oncowalk.queries.adhoc.execution import Limits, Outcome, run_cypher
from oncowalk.queries.adhoc.library import Question
from oncowalk.queries.adhoc.parameters import (
    NAME_KINDS,
    CommandText,
    Parameter,
    defaults_of,
    values_for,
)
from oncowalk.queries.store.connection import Connection
from oncowalk.queries.store.database import Database
from oncowalk.queries.store.runs import Run
from oncowalk.workspace import lookup
from oncowalk.workspace.holdings import Holdings, folded, listing

_BATCH = 10_000


class Binding:
    """A question's values: of the right types at once, and with ``resolve`` of the right names."""

    def __init__(self, question: Question, given: Mapping[str, object]) -> None:
        self.question = question
        self.given = values_for(question.parameters, given)
        self.values = defaults_of(question.parameters) | self.given
        self.notes: list[str] = []
        known = [parameter.name for parameter in question.parameters]
        self.guessed_numbers = [
            name
            for name, value in self.given.items()
            if isinstance(given.get(name), CommandText)
            and name not in known
            and type(value) in (int, float)
        ]
        for name in self.given:
            if question.name and name not in known:
                raise InputError(
                    f"{question.name} has no parameter {name!r}; choose from {listing(known)}."
                )

    @property
    def missing(self) -> list[Parameter]:
        required = (it for it in self.question.parameters if it.default is None)
        return [it for it in required if self.values.get(it.name, "") == ""]

    def require_complete(self) -> None:
        if self.missing:
            wanted = " and ".join(f"--param {it.name}=… ({it.meaning})" for it in self.missing)
            raise InputError(f"{self.question.name or 'The query'} needs {wanted}.")

    def resolve(self, connection: Connection) -> None:
        """Spell each name as the database does."""
        named = [it for it in self.question.parameters if it.kind in NAME_KINDS]
        if not named:
            return
        kinds = {it.kind: self.values[it.name] for it in reversed(named)}
        finder = _Finder(Holdings(connection), kinds.get("cohort"), kinds.get("subtype") or None)
        for parameter in named:
            typed = self.values[parameter.name]
            if typed == "" and parameter.kind not in ("method", "subtype"):
                continue
            chosen = parameter.name in self.given
            found = self.values[parameter.name] = finder.find(parameter.kind, typed, chosen)
            if parameter.kind in ("gene", "method") and folded(found) != folded(typed):
                self.notes.append(f"Using the {parameter.kind} {found}.")
        self.notes += map(lookup.staleness, finder.stale)


class _Finder:
    def __init__(self, holdings: Holdings, cohort: str | None, subtype: str | None) -> None:
        self._holdings = holdings
        self._cohort = holdings.cohort(cohort) if cohort else None
        self._subtype = subtype
        self.stale: list[Run] = []

    def find(self, kind: str, typed: str, chosen: bool) -> str:
        match kind:
            case "cohort":
                return self._holdings.cohort(typed)
            case "subtype":
                return self._runs[0].subtype or typed if self._cohort else typed
            case "method":
                return self._label(typed, chosen)
            case "network":
                return self._holdings.named(InputKind.NETWORK, None, typed).name
            case "gene":
                return lookup.gene_named(self._holdings, typed)
            case "patient" if self._cohort:
                return lookup.patient_named(self._holdings, self._cohort, typed)
            case "term":
                return lookup.term_named(self._holdings, typed)
        return typed

    @cached_property
    def _runs(self) -> list[Run]:
        if self._cohort:
            return self._holdings.runs_of(self._cohort, self._subtype)
        return [run for run in self._holdings.runs if run.subtype is None]

    def _label(self, typed: str, chosen: bool) -> str:
        """Where the default method has ranked nothing, the one that has will do."""
        wanted = typed if chosen or any(run.label == typed for run in self._runs) else None
        label = lookup.run_labelled(
            self._runs, wanted or None, self._cohort or "The workspace"
        ).label
        self.stale += [run for run in self._runs if run.label == label and run.stale]
        return label


class Answer:
    """A query, which runs as its DataFrames are read; what it says is whole after the last."""

    def __init__(self, database: Database, binding: Binding, limits: Limits) -> None:
        self._database = database
        self._binding = binding
        self._limits = limits
        self.outcome = Outcome()

    def __iter__(self) -> Iterator[pd.DataFrame]:
        return self.frames(_BATCH)

    def frames(self, batch: int | None) -> Generator[pd.DataFrame]:
        database, binding = self._database, self._binding
        self.outcome = Outcome()
        if self._limits.write:
            # No lock is held, since the user's statement may well touch the lock's own node.
            database.await_settled()
        with nullcontext(database.connection) if self._limits.write else database.reading() as link:
            binding.resolve(link)
            database.progress("Running the query", 0, 0)
            cypher = binding.question.cypher
            yield from run_cypher(link, cypher, binding.values, self._limits, self.outcome, batch)

    @property
    def hints(self) -> list[str]:
        """What may be mistyped. A saved query may well name what has yet to be loaded."""
        return [] if self._binding.question.name else self.outcome.hints

    @property
    def notes(self) -> list[str]:
        plan = self.outcome.plan
        empty = None if self.outcome.rows or plan or self._limits.write else self._no_rows()
        return [*dict.fromkeys(self._binding.notes), *filter(None, (empty, plan)), *self.hints]

    def _no_rows(self) -> str:
        doubts = [
            f"{name} was read as a number; if it is text, write --param {name}:text=…"
            for name in self._binding.guessed_numbers
        ]
        return "\n".join([self._binding.question.if_empty or "No rows.", *doubts])
