"""Notice what analysts have edited in the graph, before a command relies on it.

Nothing is compared unless another client has committed something since the last comparison.
"""

import json
from collections.abc import Callable, Iterable
from typing import TypeVar

from oncowalk.queries.store.database import Database
from oncowalk.queries.store.edits import differences
from oncowalk.queries.store.lock import Writer
from oncowalk.queries.store.marker import Marker
from oncowalk.queries.store.sources import switch
from oncowalk.workspace.contents import Additions, Contents, Part
from oncowalk.workspace.inputs import INPUTS
from oncowalk.workspace.load.change import Change
from oncowalk.workspace.naming import folded
from oncowalk.workspace.planning.staleness import outdated_by_edits
from oncowalk.workspace.qc.checking import lacks_marks

T = TypeVar("T")
Cohorts = Iterable[str] | None
"""The cohorts that a command is about, as typed; None for all. Shared inputs always count."""


def read(database: Database, cohorts: Cohorts, work: Callable[[Contents], T]) -> T:
    """Do some work on one state of the workspace, again if a change overtakes it."""

    def attempt(marker: Marker) -> T:
        result = work(current(database, cohorts, marker))
        database.require_unchanged(marker)
        return result

    return database.repeating(attempt)


def current(database: Database, cohorts: Cohorts, marker: Marker | None = None) -> Contents:
    """The workspace's contents, with any edits that bear on these cohorts recorded.

    Mutations that an earlier version loaded get their quality control here.
    """
    contents = Contents(database, marker or database.await_settled())
    wanted = _wanted(contents, cohorts)
    if is_checked(contents, wanted):
        return contents
    with database.writing() as writer:
        contents = Contents(database, database.await_settled())
        if parts := _unchecked(contents, wanted):
            _record_edits(writer, contents, parts)
            contents = Contents(database, database.await_settled())
        if unmarked := [cohort for cohort in wanted if lacks_marks(contents, cohort)]:
            Change(writer, contents).apply(recheck=unmarked)
            contents = Contents(database, database.await_settled())
        return contents


def is_checked(contents: Contents, cohorts: list[str]) -> bool:
    """Whether ``current`` would have nothing to do for these cohorts."""
    return not (_unchecked(contents, cohorts) or any(lacks_marks(contents, it) for it in cohorts))


def _wanted(contents: Contents, cohorts: Cohorts) -> list[str]:
    held = [source.cohort for source in contents.sources] + [it.cohort for it in contents.additions]
    known = {folded(cohort): cohort for cohort in held if cohort}
    # A cohort that is about to be loaded is checked now, while that is quick.
    return sorted(
        {known.get(folded(it), it) for it in (held if cohorts is None else cohorts) if it}
    )


def _unchecked(contents: Contents, cohorts: list[str]) -> list[Part]:
    parts = [
        Part(str(spec.name), cohort)
        for spec in INPUTS.values()
        for cohort in (cohorts if spec.per_cohort else [None])
    ]
    return [part for part in parts if not contents.marker.has_checked(str(part))]


def _record_edits(writer: Writer, contents: Contents, parts: list[Part]) -> None:
    additions, updates = dict(contents.additions), {}
    for done, part in enumerate(parts):
        writer.progress("Looking for edits to the graph", done, len(parts))
        of_sources, added = differences(
            writer.connection,
            INPUTS[part.kind],
            part.cohort,
            {source: contents.manifest(source) for source in contents.of(*part)},
            contents.as_supplied,
        )
        for source, found in of_sources.items():
            if found.revision != source.revision:
                updates[source] = {"edits": found.summary, "revision": found.revision}
        additions.pop(part, None)
        if added.summary and added.revision:
            additions[part] = Additions(added.summary, added.revision)
    checked = {"checked": sorted(contents.marker.checked | set(map(str, parts)))}
    changed = [part for part in parts if additions.get(part) != contents.additions.get(part)]
    if not (updates or changed):
        writer.run("marker.update", properties=checked)
        return
    runs, results = outdated_by_edits(contents, updates, changed)
    with contents.database.changing(writer):
        switch(
            writer,
            [],
            [],
            updates=[{"id": source.id} | update for source, update in updates.items()]
            + [{"id": result.id, "stale": True} for result in results],
            stale_runs=[run.score_property for run in runs],
            marker=checked
            | {"additions": json.dumps([(*part, *added) for part, added in additions.items()])},
        )
