"""Load files, alone or as a study's."""

from collections.abc import Callable, Sequence
from functools import partial

from oncowalk.model import GeneFeatures, InputKind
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

    before, steps, going = edits.read(database, cohorts, lambda it: (it, *decide(it)))
    unread = [step.load for step in steps if step.same is None]
    features = partial(_gene_features, before, steps, going)
    reading = read_ahead(unread, database.progress, features=features)
    with reading as read, database.writing() as writer:
        contents = edits.current(database, cohorts)
        steps, going = decide(contents)
        return Change(writer, contents, study).apply(steps, read, removals=going)


def _gene_features(
    contents: Contents, steps: list[Step], going: list[Source]
) -> list[GeneFeatures]:
    """The tables as they will be after the change, for a reader that needs genes' positions."""
    coming = [it for it in steps if it.load.kind == InputKind.FEATURES and it.same is None]
    gone = [*going, *(source for step in coming for source in step.namesakes)]
    staying = [contents.value(it) for it in contents.of(InputKind.FEATURES) if it not in gone]
    return [step.load.read()[0].values[""] for step in coming] + staying
