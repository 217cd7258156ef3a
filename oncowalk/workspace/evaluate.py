"""``evaluate``: run an evaluation protocol on loaded cohorts. No stored score is touched."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from oncowalk.errors import InputError, MissingDataError
from oncowalk.evaluation import Evaluation, Trial, protocol_named
from oncowalk.evaluation.protocol import Protocol
from oncowalk.queries.store.database import Database
from oncowalk.queries.store.marker import Marker
from oncowalk.report.tables import write_table
from oncowalk.workspace.benchmarks import BenchmarkFile
from oncowalk.workspace.planning.computations import configured, is_all, left_out
from oncowalk.workspace.planning.execution import ready_to_plan
from oncowalk.workspace.planning.extractor import Extractor
from oncowalk.workspace.planning.planner import Planner
from oncowalk.workspace.requests import EvaluateRequest


def evaluate(database: Callable[[], Database], request: EvaluateRequest) -> Evaluation:
    protocol, folder = protocol_named(request.protocol), request.output
    if folder is not None and folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; --output takes a folder.")
    evaluation = _evaluation(database(), protocol, request)
    if folder is not None:
        folder.mkdir(parents=True, exist_ok=True)
        write_table([evaluation.table], folder / f"{protocol.name}.tsv")
        write_table([evaluation.summary], folder / f"{protocol.name}-summary.tsv")
        evaluation.save_figure(folder / f"{protocol.name}.pdf", folder / f"{protocol.name}.png")
    return evaluation


def _evaluation(
    database: Database, protocol: Protocol[Any], request: EvaluateRequest
) -> Evaluation:
    own, settings = protocol.split(request.options)
    methods = configured(request.method or protocol.methods, settings)
    benchmark = BenchmarkFile(request.benchmark, request.cancer_type) if request.benchmark else None
    if every_method := is_all(request.method):
        methods = [pair for pair in methods if not protocol.objection(*pair)]
    for method, options in methods:
        protocol.check(method, options, benchmark=benchmark is not None)

    def extract(marker: Marker) -> tuple[list[Trial], list[str]]:
        contents = ready_to_plan(database, request.cohort, marker)
        extractor, trials, notes = Extractor(contents), [], []
        for cohort in dict.fromkeys(map(contents.cohort, request.cohort)):
            planner = Planner(contents, cohort, request.selection)
            genes = None if benchmark is None else benchmark.genes(cohort, contents)
            for method, options in methods:
                try:
                    plan = planner.plan(method, options, protocol.needs, protocol.uses)
                    inputs = extractor.extract(plan)
                except MissingDataError as error:
                    if not every_method:
                        raise
                    notes.append(left_out(cohort, method, error))
                    continue
                notes += [*plan.notes, *extractor.warnings(plan)]
                trials.append(Trial(cohort, method, options, inputs, genes))
        database.require_unchanged(marker)
        return trials, notes

    trials, notes = database.repeating(extract)
    try:
        evaluation = protocol.run(trials, own, database.progress)
    except MissingDataError:
        if not every_method:
            raise
        # Some lacks, such as no seed in a subgraph, show only when a method runs.
        runnable = [trial for trial in trials if _runs(trial, notes)]
        evaluation = protocol.run(runnable, own, database.progress)
    return replace(evaluation, notes=(*dict.fromkeys(notes), *evaluation.notes))


def _runs(trial: Trial, notes: list[str]) -> bool:
    try:
        trial.method.rank(trial.inputs, trial.options)
    except MissingDataError as error:
        notes.append(left_out(trial.cohort, trial.method, error))
        return False
    return True
