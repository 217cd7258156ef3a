"""Run an evaluation protocol on loaded cohorts. No stored score is touched."""

from dataclasses import replace

from oncowalk.errors import MissingDataError
from oncowalk.evaluation import Evaluation, Trial, protocol_named
from oncowalk.queries.store.database import Database
from oncowalk.workspace.benchmarks import BenchmarkFile
from oncowalk.workspace.extracting import Extractor
from oncowalk.workspace.holdings import Holdings
from oncowalk.workspace.planning import Planner
from oncowalk.workspace.requests import RankRequest, left_out


def evaluate(
    database: Database, name: str, request: RankRequest, benchmark: BenchmarkFile | None
) -> Evaluation:
    protocol = protocol_named(name)
    own, settings = protocol.split(request.options)
    methods = replace(
        request, methods=request.methods or protocol.methods, options=settings
    ).configured()
    if request.every_method:
        methods = [pair for pair in methods if not protocol.objection(*pair)]
    for method, options in methods:
        protocol.check(method, options, benchmark=benchmark is not None)

    trials, notes = [], []
    with database.writing() as writer:  # Only while extracting: the long part needs no lock.
        holdings = Holdings(writer.connection)
        extractor = Extractor(database, holdings)
        for cohort in dict.fromkeys(map(holdings.cohort, request.cohorts)):
            planner = Planner(holdings, cohort, request.selection)
            genes = None if benchmark is None else benchmark.genes(cohort, holdings)
            for method, options in methods:
                try:
                    plan = planner.plan(method, options, protocol.needs, protocol.uses)
                    inputs = extractor.extract(plan)
                except MissingDataError as error:
                    if not request.every_method:
                        raise
                    notes.append(left_out(cohort, method, error))
                    continue
                notes += plan.notes
                trials.append(Trial(cohort, method, options, inputs, genes))
    try:
        evaluation = protocol.run(trials, own, database.progress)
    except MissingDataError:
        if not request.every_method:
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
