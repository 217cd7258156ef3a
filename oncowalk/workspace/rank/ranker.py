"""Rank cohorts and write the scores back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product

import pandas as pd

from oncowalk.errors import ConvergenceError, InputError, MissingDataError, ResourceError
from oncowalk.model import Ranking
from oncowalk.queries.store.database import Database
from oncowalk.queries.store.lock import Writer
from oncowalk.queries.store.runs import Run, delete_run, mark_study, read_table, write_run
from oncowalk.ranking import METHOD_NAMES, method_named
from oncowalk.ranking.quality import checked
from oncowalk.workspace.contents import Contents
from oncowalk.workspace.naming import checked_name, folded, property_stem, slug
from oncowalk.workspace.planning.computations import configured, is_all, left_out
from oncowalk.workspace.planning.execution import compute_and_store
from oncowalk.workspace.planning.extractor import Extractor
from oncowalk.workspace.planning.planner import Plan, Planner
from oncowalk.workspace.rank.patients import top_genes_of_patients
from oncowalk.workspace.rank.record import ranking_table, run_record
from oncowalk.workspace.requests import RankEntry


@dataclass(frozen=True)
class Ranked:
    """One cohort's ranking by one method."""

    run: Run
    table: pd.DataFrame
    ranking: Ranking | None
    """None if the stored one was up to date, and was not made again."""


@dataclass(frozen=True)
class RankResult:
    """What ``rank`` did."""

    rankings: list[Ranked]
    skipped: list[str]
    """Why ``all`` left each method out."""
    table: pd.DataFrame
    """All the rankings; several are told apart by ``cohort``, ``subtype`` and ``method``."""
    removed: list[Run]
    """The rankings that a study made before, and no longer asks for."""
    warnings: list[str]
    """The serious findings of quality control."""

    def with_attrs(self, **more: object) -> pd.DataFrame:
        """The table as ``Workspace.rank`` hands it out, with the rest in its ``attrs``."""
        table = self.table.copy(deep=False)
        runs = [ranked.run for ranked in self.rankings]
        reused = [ranked.run.score_property for ranked in self.rankings if ranked.ranking is None]
        table.attrs = {"runs": runs, "reused": reused, "skipped": self.skipped}
        table.attrs |= {"warnings": self.warnings, **more}
        return table


Finish = Callable[[RankResult, Contents], RankResult]


def rank(
    database: Database,
    requests: Sequence[RankEntry],
    finish: Finish = lambda result, contents: result,
    study: str | None = None,
) -> RankResult:
    """Nothing is written until every ranking is done and ``finish`` has had the result.

    A ``study``'s rankings are made again only if their inputs or options have changed.
    """

    def compute(contents: Contents, jobs: _Jobs) -> RankResult:
        return finish(_compute(contents, jobs, study), contents)

    cohorts = [cohort for request in requests for cohort in request.cohort]
    plan, store = partial(_Jobs.of, requests, study), partial(_store, study)
    return compute_and_store(database, cohorts, plan, compute, store)


@dataclass(frozen=True)
class _Job:
    plan: Plan
    label: str
    optional: bool
    up_to_date: Run | None = None


@dataclass
class _Jobs:
    by_stem: dict[str, _Job] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, requests: Sequence[RankEntry], study: str | None, contents: Contents) -> "_Jobs":
        jobs, stored = cls(), {run.score_property: run for run in contents.runs}
        for request in requests:
            methods, optional = configured(request.method, request.options), is_all(request.method)
            optional |= request.split is not None  # A group may be too small for a method.
            if request.label is not None:
                _check_label(request.label, [method.name for method, _ in methods])
            for cohort in dict.fromkeys(map(contents.cohort, request.cohort)):
                planners = Planner.split(contents, cohort, request.selection, request.split)
                for planner, (method, options) in product(planners, methods):
                    try:
                        plan = planner.plan(method, options)
                    except MissingDataError as error:
                        if not optional:
                            raise
                        jobs.skipped.append(
                            left_out(cohort, method, error, planner.selection.subtype)
                        )
                        continue
                    label = checked_name("label", request.label or method.name)
                    jobs._add(_Job(plan, label, optional), stored, reuse=study is not None)
        return jobs

    def _add(self, job: _Job, stored: dict[str, Run], reuse: bool) -> None:
        """Under its property names' stem, unless another cohort, subtype or label has that."""
        owner = (job.plan.cohort, job.plan.subtype_name, job.label)
        stem = property_stem(*owner)
        if stem in self.by_stem:
            raise InputError(f"Two rankings would both write {stem}_score; label one with `as`.")
        if run := stored.get(f"{stem}_score"):
            theirs = (run.cohort, run.subtype, run.label)
            if [folded(part or "") for part in theirs] != [folded(part or "") for part in owner]:
                raise InputError(
                    f"{stem}_score already holds the ranking {' / '.join(filter(None, theirs))}.\n"
                    "Give this one another name with --as, or `oncowalk remove scores` first."
                )
            if reuse and not run.stale and run.fingerprint == job.plan.fingerprint:
                job = replace(job, up_to_date=run)
        self.by_stem[stem] = job


def _check_label(label: str, methods: Sequence[str]) -> None:
    if len(methods) > 1:
        raise InputError("--as names one ranking; give it with a single --method.")
    if slug(label) in {slug(name) for name in METHOD_NAMES if name != methods[0]}:
        raise InputError(f"--as {label} would pass for the method of that name; choose another.")


def _compute(contents: Contents, jobs: _Jobs, study: str | None) -> RankResult:
    extractor, rankings, skipped = Extractor(contents), [], list(jobs.skipped)
    warnings: list[str] = []
    for stem, job in jobs.by_stem.items():
        if run := job.up_to_date:
            rankings.append(Ranked(run, read_table(contents.connection, run), None))
            continue
        plan, method = job.plan, method_named(job.plan.computation.name)
        try:
            inputs = extractor.extract(plan)
            contents.database.progress(f"Ranking {plan.cohort} with {method.name}", 0, 0)
            ranking = method.rank(inputs, plan.options)
        except (MissingDataError, ResourceError, ConvergenceError) as error:
            if not job.optional:
                raise
            skipped.append(left_out(plan.cohort, method, error, plan.subtype_name))
            continue
        run = replace(run_record(plan, job.label, stem, ranking, inputs), study=study)
        counted, _ = checked(inputs, count_all=plan.options.count_all)
        rankings.append(Ranked(run, ranking_table(ranking, counted.alterations), ranking))
        warnings += (f"Warning for {plan.cohort}: {it}" for it in extractor.warnings(plan))
    if skipped and not rankings:
        raise MissingDataError(f"No method can run. {skipped[-1]}")
    made = {ranked.run.score_property for ranked in rankings}
    removed = [
        r for r in contents.runs if study and r.study == study and r.score_property not in made
    ]
    return RankResult(rankings, skipped, _joined(rankings), removed, list(dict.fromkeys(warnings)))


def _joined(rankings: list[Ranked]) -> pd.DataFrame:
    tables = [ranked.table.copy() for ranked in rankings]
    if len(tables) > 1:
        for table, ranked in zip(tables, rankings, strict=True):
            table.insert(3, "cohort", ranked.run.cohort)
            table.insert(4, "method", ranked.run.label)
            if len({it.run.subtype for it in rankings}) > 1:
                table.insert(4, "subtype", ranked.run.subtype or "")
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()


def _store(study: str | None, writer: Writer, contents: Contents, result: RankResult) -> None:
    kept = [ranked.run for ranked in result.rankings if ranked.ranking is None]
    if study and (moved := [run for run in kept if run.study not in (None, study)]):
        mark_study(writer, moved, study)
    removed = [run for run in contents.runs if run in result.removed]
    if len(kept) == len(result.rankings) and not removed:
        return
    with contents.database.changing(writer):
        for ranked in result.rankings:
            if (ranking := ranked.ranking) is not None:
                writer.progress(f"Writing {ranked.run.score_property}", 0, 0)
                write_run(
                    writer,
                    ranked.run,
                    ranking,
                    ranked.table,
                    patient_genes=ranking.patients and top_genes_of_patients(ranking.patients),
                )
        for run in removed:
            delete_run(writer, run)
