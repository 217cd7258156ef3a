"""Which stored rankings a change makes stale."""

import json

from oncowalk.errors import InputError, MissingDataError
from oncowalk.queries.store.runs import Run
from oncowalk.ranking import method_named
from oncowalk.workspace.holdings import Holdings
from oncowalk.workspace.pending import Pending
from oncowalk.workspace.planning import Planner, Selection


def outdated_runs(pending: Pending) -> list[Run]:
    """Those that lose a source, and those that would take a new one if they were made again."""
    retired = {source.id for source in pending.retired}
    reached = {source.cohort for source in pending.added}
    after = pending.after()
    return [
        run
        for run in pending.holdings.runs
        if not run.stale
        and (
            retired.intersection(run.source_ids)
            or (reached & {None, run.cohort} and _takes_more(run, after))
        )
    ]


def _takes_more(run: Run, holdings: Holdings) -> bool:
    try:
        method = method_named(run.method)
        planner = Planner(holdings, run.cohort, Selection(**json.loads(run.selection)))
        plan = planner.plan(method, method.options.parse(json.loads(run.options)))
    except (InputError, MissingDataError):  # A second network, say: the run's own is still there.
        return False
    return any(source.id not in run.source_ids for source in plan.used)
