"""Run a study: load what changed, then rank and analyse what is out of date.

Afterwards the database holds what a first run of the study would have put there.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import pandas as pd

from oncowalk.errors import InputError
from oncowalk.queries.store.database import Database
from oncowalk.queries.store.sources import Source
from oncowalk.workspace import edits
from oncowalk.workspace.analyze import AnalysisResult, analyze
from oncowalk.workspace.contents import Contents
from oncowalk.workspace.inputs import INPUTS
from oncowalk.workspace.load.accounts import ChangeResult
from oncowalk.workspace.load.loading import load_files
from oncowalk.workspace.load.loads import Load
from oncowalk.workspace.load.steps import is_namesake
from oncowalk.workspace.naming import path_text
from oncowalk.workspace.rank.ranker import RankResult, rank
from oncowalk.workspace.remove import of_no_use_to
from oncowalk.workspace.run.study import Study


@dataclass(frozen=True)
class StudyResult:
    """What ``run`` did."""

    loads: ChangeResult
    rankings: RankResult
    analyses: AnalysisResult

    def with_attrs(self) -> pd.DataFrame:
        """The rankings as ``Workspace.run`` hands them out."""
        return self.rankings.with_attrs(loads=str(self.loads))


def run_study(
    database: Database, study: Study, on_loaded: Callable[[ChangeResult], None] | None
) -> StudyResult:
    identity = path_text(study.path.resolve())
    loads = load_files(database, study.loads, identity, partial(_dropped, identity))
    if on_loaded is not None:
        on_loaded(loads)
    spared = edits.read(database, [], partial(_given_up, identity, study.loads))
    ranks = [it.model_copy(update={"without": it.without + spared}) for it in study.ranks]
    analyses = [it.model_copy(update={"without": it.without + spared}) for it in study.analyses]
    rankings = rank(database, ranks, study=identity)
    return StudyResult(loads, rankings, analyze(database, analyses, identity))


def _given_up(identity: str, loads: list[Load], contents: Contents) -> list[str]:
    """The kinds that the study no longer lists, and that stay only for other cohorts' sake."""
    return [
        str(kind)
        for kind in INPUTS
        if all(load.kind != kind for load in loads)
        and {source.study for source in contents.of(kind)} == {identity}
    ]


def _dropped(identity: str, contents: Contents, loads: list[Load]) -> list[Source]:
    """What the study loaded before and no longer lists, but for what another cohort can use."""
    cohorts = {load.cohort for load in loads if load.cohort}
    unlisted = [
        source
        for source in contents.loads
        if source.study and not any(is_namesake(source, load) for load in loads)
    ]
    for source in unlisted:
        if source.cohort in cohorts and source.study != identity:
            raise InputError(
                f"Cohort {source.cohort} holds {source.title} from another study, {source.study}.\n"
                f"Rename the cohort in this study, or run `oncowalk remove cohort {source.cohort}`."
            )
    own = [source for source in unlisted if source.study == identity]
    outside = [s for s in contents.loads if s.cohort and s.cohort not in cohorts and s not in own]
    return of_no_use_to(outside, own, contents)
