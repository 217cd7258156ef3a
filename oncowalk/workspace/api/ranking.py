"""``rank``, ``run`` and ``methods``."""

from collections.abc import Callable, Mapping

import pandas as pd

from oncowalk.errors import InputError
from oncowalk.model import InputKind, PatientScores
from oncowalk.ranking import METHOD_NAMES, method_named
from oncowalk.workspace.accounts import ChangeResult
from oncowalk.workspace.api.base import File, Hosted, OneOrMore, path_of, several
from oncowalk.workspace.benchmarks import annotated
from oncowalk.workspace.holdings import listing
from oncowalk.workspace.patients import patient_table
from oncowalk.workspace.planning import Selection
from oncowalk.workspace.rankings import RankResult, rank
from oncowalk.workspace.requests import RankRequest

ALL_PATIENTS = "all"


class Ranking(Hosted):
    def rank(
        self,
        cohort: OneOrMore,
        method: OneOrMore | None = None,
        *,
        network: OneOrMore | None = None,
        subgraph: str | None = None,
        seeds: OneOrMore | None = None,
        expression: str | None = None,
        subtype: str | None = None,
        options: Mapping[str, object] | None = None,
        label: str | None = None,
        annotate: File | None = None,
        patient: str | None = None,
    ) -> pd.DataFrame:
        """Rank the cohorts' genes, write the scores back, and return every ranked gene, best first.

        ``method`` may be "all". With ``patient`` (an id, or "all"), the table is that patient's
        own ranking. ``attrs["runs"]`` holds what each ranking used and found.
        """
        selection = Selection(several(network), several(seeds), expression, subgraph, subtype)
        methods = several(method) or (["dawnrank"] if patient is not None else [])
        request = RankRequest(several(cohort), methods, options or {}, selection, label)
        (_, chosen), *others = request.configured()
        if not request.cohorts or (patient is not None and (others or len(request.cohorts) > 1)):
            raise InputError("Name a cohort; with --patient, just one cohort and one method.")

        def tabulate(result: RankResult) -> pd.DataFrame:
            table = result.table()
            if patient is not None:
                wanted = None if patient.lower() == ALL_PATIENTS else patient
                attrs, scores = table.attrs, _patient_scores(result)
                table = patient_table(scores, wanted, chosen.altered_only)
                table.attrs = attrs
            return (
                table if annotate is None else annotated(table, path_of(annotate), result.holdings)
            )

        return rank(self._database(), [request], tabulate)

    def run(
        self, study: File, *, on_loaded: Callable[[ChangeResult], None] | None = None
    ) -> pd.DataFrame:
        """Load what changed in a study file, rank what is out of date, and return the rankings.

        The account of the loads goes to ``on_loaded`` before ranking, and into ``attrs["loads"]``.
        """
        from oncowalk.loader.study import read_study
        from oncowalk.workspace.studies import load_study

        path = path_of(study)
        parsed, database = read_study(path), self._database()
        with database.writing():
            loaded = load_study(database, path, parsed)
            if on_loaded is not None:
                on_loaded(loaded.change)
            table = rank(database, loaded.requests, RankResult.table, reuse=True)
        table.attrs["loads"] = str(loaded.change)
        return table

    @staticmethod
    def methods() -> pd.DataFrame:
        """A row for each method: what it does and needs, its options and its citation."""
        rows = [
            {
                "method": method.name,
                "summary": method.summary,
                "needs": listing(need for need in InputKind if need in method.needs),
                "uses": listing(need for need in InputKind if need in method.uses),
                "options": "\n".join(method.options.described()),
                "citation": method.citation,
            }
            for method in map(method_named, METHOD_NAMES)
        ]
        return pd.DataFrame(rows)


def _patient_scores(result: RankResult) -> PatientScores:
    (ranked,) = result.rankings
    if ranked.patients is None:
        raise InputError(f"{ranked.run.method} ranks no single patient; use --method dawnrank.")
    return ranked.patients
