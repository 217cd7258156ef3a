"""Which stored rankings and analyses a change, or an edit to the graph, makes stale."""

import json
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import NamedTuple

from oncowalk.analyses import analysis_named
from oncowalk.errors import InputError, MissingDataError
from oncowalk.model import InputKind
from oncowalk.queries.store.runs import Run
from oncowalk.queries.store.sources import Source
from oncowalk.workspace.contents import Contents, Part
from oncowalk.workspace.planning.computations import computation_named
from oncowalk.workspace.planning.planner import Planner
from oncowalk.workspace.requests import Selection

_CHOSEN_AMONG = {InputKind.NETWORK, InputKind.GO, InputKind.EXPRESSION, InputKind.COEXPRESSION}


class Outdated(NamedTuple):
    runs: list[Run]
    results: list[Source]
    """Those of analyses."""

    @property
    def names(self) -> list[str]:
        return [run.score_property for run in self.runs] + [it.full_title for it in self.results]


@dataclass(frozen=True)
class _Recipe:
    """How a ranking or an analysis's result was made."""

    cohort: str
    computation: str
    options: str
    selection: str
    source_ids: list[int]


def outdated_by_change(
    before: Contents, after: Contents, added: Collection[Source], retired: Collection[Source]
) -> Outdated:
    """Those that lose a source, and those that would take a new one if they were made again."""
    lost, reached = {source.id for source in retired}, {source.cohort for source in added}
    return _where(
        before,
        lambda made: (
            not lost.isdisjoint(made.source_ids)
            or (not reached.isdisjoint({None, made.cohort}) and _takes_more(made, after, added))
        ),
    )


def outdated_by_edits(
    contents: Contents, edited: Collection[Source], added_to: Collection[Part]
) -> Outdated:
    """Those that used an edited source, or a part of the graph whose added edges have changed."""
    changed = [*edited, *(source for part in added_to for source in contents.of(*part))]
    ids = {source.id for source in changed}

    def takes_added_seeds(made: _Recipe) -> bool:
        """Seeds may be added to a cohort that has no set loaded."""
        if Part.of(InputKind.SEEDS, made.cohort) not in added_to:
            return False
        computation = computation_named(made.computation)
        return InputKind.SEEDS in computation.needs | computation.uses

    return _where(
        contents, lambda made: not ids.isdisjoint(made.source_ids) or takes_added_seeds(made)
    )


def _where(contents: Contents, is_outdated: Callable[[_Recipe], bool]) -> Outdated:
    runs = {
        n: _Recipe(run.cohort, run.method, run.options, run.selection, run.source_ids)
        for n, run in enumerate(contents.runs)
        if not run.stale
    }
    current = [it for it in contents.sources if it.is_result and not it.stale]
    results = [
        it
        for it in current
        if any(
            is_outdated(_Recipe(cohort, it.kind, it.options, it.selection or "", it.derived_from))
            for cohort in filter(None, (it.cohort, it.against))
        )
    ]
    return Outdated(
        [contents.runs[n] for n, made in runs.items() if is_outdated(made)],
        list(dict.fromkeys(results + readers_of(contents, results))),
    )


def readers_of(contents: Contents, results: Collection[Source]) -> list[Source]:
    """The current results of analyses that take one of these, or would if they were made again."""
    return [
        reader
        for reader in contents.sources
        for it in results
        if reader.is_result
        and not reader.stale
        and (reader.cohort, reader.subtype) == (it.cohort, it.subtype)
        and it.kind in analysis_named(reader.kind).reads
    ]


def _takes_more(made: _Recipe, contents: Contents, added: Collection[Source]) -> bool:
    computation = computation_named(made.computation)
    try:
        planner = Planner(contents, made.cohort, Selection.of(**json.loads(made.selection)))
        plan = planner.plan(computation, computation.options.parse(json.loads(made.options)))
    except (InputError, MissingDataError):
        # It would have to be told which network, say. Its own is still there, but the rest counts.
        taken = {*computation.needs, *computation.uses, InputKind.ALTERATIONS} - _CHOSEN_AMONG
        taken |= {InputKind.CLINICAL} if json.loads(made.selection).get("subtype") else set()
        return any(it.kind in taken and it.cohort in (None, made.cohort) for it in added)
    return any(source.id not in made.source_ids for source in plan.used)
