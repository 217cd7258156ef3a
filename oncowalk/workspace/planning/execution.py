"""Compute without the write lock, and store the result only if its inputs still stand."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from oncowalk.queries.store.database import Database, OvertakenError
from oncowalk.queries.store.lock import Writer
from oncowalk.queries.store.marker import Marker
from oncowalk.workspace.contents import Contents
from oncowalk.workspace.edits import current
from oncowalk.workspace.load.change import Change
from oncowalk.workspace.load.coexpression import lags_edits

J = TypeVar("J")
R = TypeVar("R")


def ready_to_plan(database: Database, cohorts: Sequence[str], marker: Marker) -> Contents:
    """The contents, with these cohorts' computed coexpression following any edits to networks."""
    contents = current(database, cohorts, marker)
    if not lags_edits(contents, cohorts):
        return contents
    with database.writing() as writer:
        contents = current(database, cohorts)
        Change(writer, contents).apply(recorrelate=lags_edits(contents, cohorts))
        return current(database, cohorts)


def compute_and_store(
    database: Database,
    cohorts: Sequence[str],
    plan: Callable[[Contents], J],
    compute: Callable[[Contents, J], R],
    store: Callable[[Writer, Contents, R], None],
) -> R:
    """If a change makes ``plan`` come out differently by the end, all is done again."""

    def attempt(marker: Marker) -> R:
        contents = ready_to_plan(database, cohorts, marker)
        jobs = plan(contents)
        result = compute(contents, jobs)
        with database.writing() as writer:
            now = current(database, cohorts)
            if now.version != contents.version and plan(now) != jobs:
                raise OvertakenError
            store(writer, now, result)
        return result

    return database.repeating(attempt)
