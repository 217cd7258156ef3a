"""Load files, alone or as a study's."""

from collections.abc import Callable, Sequence

from oncowalk.queries.store.database import Database
from oncowalk.queries.store.sources import Source
from oncowalk.workspace import edits
from oncowalk.workspace.contents import Contents
from oncowalk.workspace.load.accounts import ChangeResult
from oncowalk.workspace.load.change import REACH_EVERY_COHORT, Change
from oncowalk.workspace.load.loads import Load
from oncowalk.workspace.load.overlaps import apart, superseded
from oncowalk.workspace.load.reading import read_ahead
from oncowalk.workspace.load.steps import Step, named, steps_for


def load_files(
    database: Database,
    loads: Sequence[Load],
    study: str | None = None,
    dropped: Callable[[Contents, list[Load]], list[Source]] = superseded,
) -> ChangeResult:
    """The loads take effect together, with the removal of the sources that ``dropped`` names."""
    reach_all = any(load.kind in REACH_EVERY_COHORT for load in loads)
    cohorts = None if study or reach_all else [load.cohort for load in loads if load.cohort]

    def decide(contents: Contents) -> tuple[list[Step], list[Source]]:
        checked = named(loads, contents)
        checked = checked if study else [apart(load, contents) for load in checked]
        going = dropped(contents, checked)
        return steps_for(checked, contents, going, respell=study is not None), going

    steps, _ = edits.read(database, cohorts, decide)
    unread = [step.load for step in steps if step.same is None]
    with read_ahead(unread, database.progress) as read, database.writing() as writer:
        contents = edits.current(database, cohorts)
        steps, going = decide(contents)
        return Change(writer, contents, study).apply(steps, read, removals=going)
