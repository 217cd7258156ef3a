"""``analyze``: run a registered analysis, and store its result as a source."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd

from oncowalk.analyses import Findings, analysis_named
from oncowalk.errors import InputError
from oncowalk.queries.store.database import Database
from oncowalk.queries.store.lock import Writer
from oncowalk.queries.store.packing import read_packed
from oncowalk.queries.store.sources import Source, switch
from oncowalk.queries.store.staging import draft, stage
from oncowalk.workspace.contents import Contents
from oncowalk.workspace.planning.execution import compute_and_store
from oncowalk.workspace.planning.extractor import Extractor
from oncowalk.workspace.planning.planner import Plan, Planner
from oncowalk.workspace.requests import AnalyzeRequest
from oncowalk.workspace.schema import stored_kind


@dataclass(frozen=True)
class Analyzed:
    """One cohort's result."""

    source: Source
    findings: Findings
    reused: bool
    """Whether the stored one was up to date, and was not made again."""


@dataclass(frozen=True)
class AnalysisResult:
    """What ``analyze`` did. ``str()`` gives its notes."""

    results: list[Analyzed]
    removed: list[Source]
    """The results that a study made before, and no longer asks for."""

    @property
    def table(self) -> pd.DataFrame:
        """All the findings; several cohorts are told apart by a ``cohort`` column."""
        if len(self.results) == 1:
            return self.results[0].findings.table
        tables = [it.findings.table.assign(cohort=it.source.cohort) for it in self.results]
        return pd.concat(tables, ignore_index=True)

    def __str__(self) -> str:
        lines = []
        for it in self.results:
            done = (
                f"{it.source.full_title}: {len(it.findings):,} {stored_kind(it.source.kind).unit}."
            )
            notes = (
                [f"{it.source.full_title}: up to date."]
                if it.reused
                else [done, *it.findings.notes]
            )
            lines.append("\n  ".join(notes))
        return "\n".join(lines + [f"Removed {source.full_title}." for source in self.removed])


def check(request: AnalyzeRequest) -> None:
    """A mistyped name or option shows before any server starts."""
    analysis = analysis_named(request.analysis)
    try:
        analysis.options.parse(request.options)
    except InputError as error:
        lines = [f"{error}\nThe options of {analysis.name}:", *analysis.options.described()]
        raise InputError("\n  ".join(lines)) from None


def analyze(
    database: Database, requests: Sequence[AnalyzeRequest], study: str | None = None
) -> AnalysisResult:
    """A ``study``'s results are made again only if their inputs or options have changed."""
    cohorts = [cohort for request in requests for cohort in request.cohort]
    plan, compute = partial(_plans, requests), partial(_compute, study)
    return compute_and_store(database, cohorts, plan, compute, _store)


def _plans(requests: Sequence[AnalyzeRequest], contents: Contents) -> list[Plan]:
    plans: dict[tuple[str, str, str | None], Plan] = {}
    for request in requests:
        analysis = analysis_named(request.analysis)
        for cohort in dict.fromkeys(map(contents.cohort, request.cohort)):
            planner = Planner(contents, cohort, request.selection)
            plan = planner.plan(analysis, analysis.options.parse(request.options))
            if plans.setdefault((analysis.name, cohort, plan.subtype_name), plan) != plan:
                raise InputError(f"{cohort} can keep one result of {analysis.name}; ask for one.")
    return list(plans.values())


def _compute(study: str | None, contents: Contents, plans: list[Plan]) -> AnalysisResult:
    extractor, results = Extractor(contents), []
    for plan in plans:
        analysis, subtype = analysis_named(plan.computation.name), plan.subtype_name
        source = draft(
            analysis.name,
            subtype or analysis.name,
            plan.fingerprint,
            cohort=plan.cohort,
            subtype=subtype,
            options=json.dumps(plan.options.as_dict()),
            selection=plan.selection_json,
            derived_from=[used.id for used in plan.used],
            study=study,
        )
        stored = _stored(contents, source)
        if study and stored and not stored.stale and stored.fingerprint == plan.fingerprint:
            table = pd.DataFrame(read_packed(contents.connection, stored.payload))
            results.append(Analyzed(stored, Findings(table, tuple(stored.account)), reused=True))
            continue
        inputs = extractor.extract(plan)
        contents.database.progress(f"Analysing {source.full_title}", 0, 0)
        findings = analysis.findings(inputs, plan.options)
        findings = replace(
            findings, notes=(*plan.notes, *extractor.warnings(plan), *findings.notes)
        )
        results.append(Analyzed(replace(source, account=list(findings.notes)), findings, False))
    asked = [_stored(contents, it.source) for it in results]
    own = [it for it in contents.sources if study and it.is_result and it.study == study]
    return AnalysisResult(results, [source for source in own if source not in asked])


def _stored(contents: Contents, like: Source) -> Source | None:
    return next((it for it in contents.of(like.kind, like.cohort) if it.name == like.name), None)


def _store(writer: Writer, contents: Contents, result: AnalysisResult) -> None:
    fresh = [it for it in result.results if not it.reused]
    going = [_stored(contents, source) for source in [it.source for it in fresh] + result.removed]
    if not going:
        return
    with contents.database.changing(writer):
        added = []
        for it in fresh:
            table = it.findings.table
            columns = {str(name): table[name].to_numpy() for name in table}
            kind = stored_kind(it.source.kind)
            added.append(stage(writer, kind, it.source, it.findings, None, columns)[0])
        switch(writer, added, list(filter(None, going)))
