"""The results that requests for analyses ask for, each with its plans."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from oncowalk.analyses import analysis_named, result_kind
from oncowalk.errors import InputError
from oncowalk.queries.store.sources import Source
from oncowalk.queries.store.staging import draft
from oncowalk.workspace.contents import Contents
from oncowalk.workspace.naming import fingerprint, listing
from oncowalk.workspace.planning.planner import Plan, Planner
from oncowalk.workspace.requests import AnalyzeRequest


@dataclass(frozen=True)
class Job:
    """One result to make."""

    plans: list[Plan]
    """Its cohort's, and then that of any cohort which it is set against."""
    requests: list[AnalyzeRequest]

    @property
    def against(self) -> str | None:
        return self.plans[1].cohort if len(self.plans) > 1 else None

    @property
    def name(self) -> str:
        """What tells it from the cohort's other results of this analysis."""
        plan = self.plans[0]
        analysis = analysis_named(plan.computation.name)
        parts = [self.against and f"against {self.against}", analysis.variant(plan.options)]
        return ", ".join(filter(None, [*parts, plan.subtype_name])) or result_kind(analysis.name)

    def source(self, study: str | None) -> Source:
        plan = self.plans[0]
        return draft(
            result_kind(plan.computation.name),
            self.name,
            fingerprint(*(it.fingerprint for it in self.plans)),
            cohort=plan.cohort,
            against=self.against,
            subtype=plan.subtype_name,
            options=json.dumps(plan.options.as_dict()),
            selection=plan.selection_json,
            derived_from=list(dict.fromkeys(used.id for it in self.plans for used in it.used)),
            study=study,
        )


def jobs_of(requests: Sequence[AnalyzeRequest], contents: Contents) -> list[Job]:
    jobs: dict[tuple[str, str, str], Job] = {}
    for request in requests:
        for plans in _plans(request, contents):
            asked, kind, cohort = Job(plans, []), plans[0].computation.name, plans[0].cohort
            job = jobs.setdefault((kind, cohort, asked.name), asked)
            if job.plans != plans:
                raise InputError(f"{cohort} can keep one such result of {kind}; ask for one.")
            job.requests.append(request)
    return list(jobs.values())


def _plans(request: AnalyzeRequest, contents: Contents) -> Iterator[list[Plan]]:
    analysis = analysis_named(request.analysis)
    options = analysis.options.parse(request.options)
    cohorts = list(dict.fromkeys(map(contents.cohort, request.cohort)))
    plans = [Planner(contents, it, request.selection).plan(analysis, options) for it in cohorts]
    if analysis.between is None or len(request.cohort) == 1:
        yield from ([plan] for plan in plans)
    elif len(plans) == 2:
        yield plans
    else:
        raise InputError(
            f"{analysis.name} takes one cohort or two different ones, not {listing(cohorts)}"
            f"{' twice' * (len(plans) == 1)}."
        )
