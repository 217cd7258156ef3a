"""Rank cohorts and write the scores back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd

from oncowalk.errors import ConvergenceError, InputError, MissingDataError, ResourceError
from oncowalk.model import PatientScores, Ranking
from oncowalk.queries.store.database import Database, changing
from oncowalk.queries.store.runs import Run, read_table, write_run
from oncowalk.ranking import METHOD_NAMES
from oncowalk.workspace.extracting import Extractor
from oncowalk.workspace.holdings import Holdings, folded
from oncowalk.workspace.labels import checked_name, property_stem, slug
from oncowalk.workspace.patients import top_genes_of_patients
from oncowalk.workspace.planning import Plan, Planner
from oncowalk.workspace.recording import ranking_table, run_record
from oncowalk.workspace.requests import RankRequest, left_out


@dataclass(frozen=True)
class Ranked:
    run: Run
    table: pd.DataFrame
    patients: PatientScores | None = None
    reused: bool = False


@dataclass(frozen=True)
class RankResult:
    rankings: list[Ranked]
    skipped: list[str]
    """Why ``all`` left each method out."""
    holdings: Holdings

    def table(self) -> pd.DataFrame:
        """All the rankings; several are told apart by ``cohort`` and ``method`` columns."""
        tables = [ranked.table.copy() for ranked in self.rankings]
        if len(tables) > 1:
            for table, ranked in zip(tables, self.rankings, strict=True):
                table.insert(3, "cohort", ranked.run.cohort)
                table.insert(4, "method", ranked.run.label)
        joined = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
        joined.attrs = {
            "runs": [ranked.run for ranked in self.rankings],
            "reused": [ranked.run.score_property for ranked in self.rankings if ranked.reused],
            "skipped": self.skipped,
        }
        return joined


def rank(
    database: Database,
    requests: Sequence[RankRequest],
    tabulate: Callable[[RankResult], pd.DataFrame],
    *,
    reuse: bool = False,
) -> pd.DataFrame:
    """Nothing is written until every ranking is done and has been tabulated.

    With ``reuse``, a stored ranking with the same inputs and options is not made again.
    """
    with database.writing() as writer:
        holdings = Holdings(writer.connection)
        ranker = _Ranker(database, holdings, reuse)
        for job in [job for request in requests for job in ranker.jobs(request)]:
            ranker.compute(job)
        if ranker.skipped and not ranker.rankings:
            raise MissingDataError(f"No method can run. {ranker.skipped[-1]}")
        table = tabulate(RankResult(ranker.rankings, ranker.skipped, holdings))
        if ranker.pending:
            with changing(writer):
                for ranked, ranking in ranker.pending:
                    run = ranked.run
                    database.progress(f"Writing {run.score_property}", 0, 0)
                    write_run(
                        writer,
                        run,
                        ranking,
                        ranked.table,
                        replacing=run.score_property in ranker.stored,
                        patient_genes=ranked.patients and top_genes_of_patients(ranked.patients),
                    )
    return table


@dataclass(frozen=True)
class _Job:
    plan: Plan
    label: str
    stem: str
    optional: bool


class _Ranker:
    def __init__(self, database: Database, holdings: Holdings, reuse: bool) -> None:
        self.database = database
        self.holdings = holdings
        self.reuse = reuse
        self.extractor = Extractor(database, holdings)
        self.stored = {run.score_property: run for run in holdings.runs}
        self.rankings: list[Ranked] = []
        self.pending: list[tuple[Ranked, Ranking]] = []
        self.skipped: list[str] = []
        self._stems: set[str] = set()

    def jobs(self, request: RankRequest) -> list[_Job]:
        methods = request.configured()
        if request.label is not None:
            _check_label(request.label, [method.name for method, _ in methods])
        jobs = []
        for cohort in dict.fromkeys(map(self.holdings.cohort, request.cohorts)):
            planner = Planner(self.holdings, cohort, request.selection)
            for method, options in methods:
                try:
                    plan = planner.plan(method, options)
                except MissingDataError as error:
                    if not request.every_method:
                        raise
                    self.skipped.append(left_out(cohort, method, error))
                    continue
                label = checked_name("label", request.label or method.name)
                jobs.append(_Job(plan, label, self._claim(plan, label), request.every_method))
        return jobs

    def _claim(self, plan: Plan, label: str) -> str:
        """The property names' stem, unless another cohort, subtype or label has it."""
        owner = (plan.cohort, plan.subtype_name, label)
        stem = property_stem(*owner)
        if stem in self._stems:
            raise InputError(f"Two rankings would both write {stem}_score; label one with `as`.")
        self._stems.add(stem)
        if run := self.stored.get(f"{stem}_score"):
            theirs = (run.cohort, run.subtype, run.label)
            if [folded(part or "") for part in theirs] != [folded(part or "") for part in owner]:
                raise InputError(
                    f"{stem}_score already holds the ranking {' / '.join(filter(None, theirs))}.\n"
                    "Give this one another name with --as, or `oncowalk remove scores` first."
                )
        return stem

    def compute(self, job: _Job) -> None:
        plan, stored = job.plan, self.stored.get(f"{job.stem}_score")
        if self.reuse and stored and not stored.stale and stored.fingerprint == plan.fingerprint:
            table = read_table(self.holdings.connection, stored)
            self.rankings.append(Ranked(stored, table, reused=True))
            return
        try:
            inputs = self.extractor.extract(plan)
            self.database.progress(f"Ranking {plan.cohort} with {plan.method.name}", 0, 0)
            ranking = plan.method.rank(inputs, plan.options)
        except (MissingDataError, ResourceError, ConvergenceError) as error:
            if not job.optional:
                raise
            self.skipped.append(left_out(plan.cohort, plan.method, error))
            return
        run = run_record(plan, job.label, job.stem, ranking, inputs)
        self.rankings.append(Ranked(run, ranking_table(ranking, inputs), ranking.patients))
        self.pending.append((self.rankings[-1], ranking))


def _check_label(label: str, methods: Sequence[str]) -> None:
    if len(methods) > 1:
        raise InputError("--as names one ranking; give it with a single --method.")
    if slug(label) in {slug(name) for name in METHOD_NAMES if name != methods[0]}:
        raise InputError(f"--as {label} would pass for the method of that name; choose another.")
