"""How many benchmark genes a method puts at the top."""

from collections.abc import Sequence

import pandas as pd

from oncowalk.evaluation.chart import Chart
from oncowalk.evaluation.curves import PAIRS, CurveOptions, curve_table, curves, last_rows
from oncowalk.evaluation.protocol import Evaluation, Protocol, Trial
from oncowalk.model import Progress, names
from oncowalk.ranking import DEFAULT_METHOD


def measure(trials: Sequence[Trial], options: CurveOptions, progress: Progress) -> Evaluation:
    return compare([(trial.method.name, trial) for trial in trials], options.top, progress)


def compare(labeled: Sequence[tuple[str, Trial]], top: int, progress: Progress) -> Evaluation:
    """The recovery of each trial, with its label in the ``method`` column."""
    parts, notes = (
        [],
        [f"ap is the average precision, and hits the benchmark genes, in the top {top}."],
    )
    for label, trial in labeled:
        (ranking,) = trial.rankings([trial.seeds], progress)
        benchmark = names([]) if trial.benchmark is None else trial.benchmark
        columns = curves(ranking, benchmark, trial.seeds, top)
        parts.append(curve_table(trial.key | {"method": label}, columns, top))
        if set(benchmark).isdisjoint(ranking.genes.tolist()):
            notes.append(
                f"{trial.method.name} ranks no benchmark gene in {trial.cohort}; if the two spell "
                "genes differently, `oncowalk load genes` reconciles them."
            )
    table = pd.concat(parts, ignore_index=True)
    return Evaluation(table, _with_means(last_rows(table)), Chart(table, PAIRS), tuple(notes))


def _with_means(summary: pd.DataFrame) -> pd.DataFrame:
    """Adds the mean over cohorts for the methods that ran on them all."""
    cohorts = summary["cohort"].nunique()
    if cohorts == 1:
        return summary
    complete = summary[summary.groupby("method")["cohort"].transform("size") == cohorts]
    means = complete.groupby("method", sort=False, as_index=False).mean(numeric_only=True)
    return pd.concat([summary, means.assign(cohort="(mean)")], ignore_index=True)


PROTOCOL = Protocol(
    name="recovery",
    summary="Precision, recall and average precision of the top genes against a benchmark list",
    options=CurveOptions,
    measure=measure,
    methods=(DEFAULT_METHOD,),
    benchmark="required",
)
