"""The number of patients in whom a gene is altered."""

from collections.abc import Iterable, Sequence

from oncowalk.errors import MissingDataError
from oncowalk.model import InputKind, Inputs, Names, Ranking
from oncowalk.ranking.method import Method
from oncowalk.ranking.options import Options


def score(inputs: Inputs, options: Options, seed_sets: Sequence[Names]) -> Iterable[Ranking]:
    calls = inputs.calls
    altered = calls.altered_patients > 0
    if not altered.any():
        raise MissingDataError(
            "No gene is altered in the cohort; silent and non-coding variants do not count. "
            "Check the file given to `oncowalk load mutations`."
        )
    patients = calls.altered_patients[altered].astype(float)
    facts = {"patients": len(calls.patients[0])}
    return [Ranking(calls.genes[altered], patients, facts=facts)] * len(seed_sets)


METHOD = Method(
    name="frequency",
    summary="The number of patients in whom each gene is altered",
    citation="",
    options=Options,
    score=score,
    needs=frozenset({InputKind.ALTERATIONS}),
)
