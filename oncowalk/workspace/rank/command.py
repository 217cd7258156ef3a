"""What the ``rank`` command takes beyond a study: one patient, the drivers, and annotation."""

from dataclasses import replace

from oncowalk.errors import InputError
from oncowalk.model.rankings import DRIVER
from oncowalk.queries.store.database import Database
from oncowalk.ranking import DEFAULT_METHOD
from oncowalk.workspace.benchmarks import annotated
from oncowalk.workspace.contents import Contents
from oncowalk.workspace.planning.computations import configured
from oncowalk.workspace.rank.patients import patient_table
from oncowalk.workspace.rank.ranker import RankResult, rank
from oncowalk.workspace.requests import RankRequest

_ALL_PATIENTS = "all"


def checked(request: RankRequest) -> RankRequest:
    """The request with its default method; a mistake in it shows before any server starts."""
    if request.patient is not None and not request.method:
        request = request.model_copy(update={"method": ["dawnrank"]})
    methods = configured(request.method, request.options)
    if request.patient is not None and (len(methods) * len(request.cohort) > 1 or request.split):
        raise InputError("With --patient, name just one cohort and one method, and no --split.")
    if request.drivers and (request.patient or all(it.name != DEFAULT_METHOD for it, _ in methods)):
        raise InputError(f"Only the {DEFAULT_METHOD} method calls drivers; leave out --drivers.")
    return request


def rank_cohorts(database: Database, request: RankRequest) -> RankResult:
    def finish(result: RankResult, contents: Contents) -> RankResult:
        table = result.table
        if request.patient is not None:
            (ranked,) = result.rankings
            if ranked.ranking is None or ranked.ranking.patients is None:
                raise InputError(
                    f"{ranked.run.method} ranks no single patient; use --method dawnrank."
                )
            ((_, options),) = configured(request.method, request.options)
            wanted = None if request.patient.lower() == _ALL_PATIENTS else request.patient
            table = patient_table(ranked.ranking.patients, wanted, options.altered_only)
        if request.drivers:
            table = table[table["call"] == DRIVER].reset_index(drop=True)
        if request.annotate is not None:
            table = annotated(table, request.annotate, contents)
        return replace(result, table=table)

    return rank(database, [request], finish)
