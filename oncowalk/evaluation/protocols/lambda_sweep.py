"""The P-score of Nie & Yu as the weight of expression, λ, runs from 0 to 1."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from oncowalk.evaluation.chart import SUBSETS, Axis, Chart, PanelPair
from oncowalk.evaluation.metrics import gene_ranks, share
from oncowalk.evaluation.protocol import Evaluation, Protocol, Trial
from oncowalk.evaluation.splits import Split, SplitOptions, splits
from oncowalk.model import Floats, Progress, Ranking
from oncowalk.ranking.method import Method
from oncowalk.ranking.methods import noise_tolerant
from oncowalk.ranking.options import Options, option


class LambdaOptions(SplitOptions):
    intervals: int = option(10, "the equal steps from λ = 0 to λ = 1", low=1, high=1000)


def measure(trials: Sequence[Trial], options: LambdaOptions, progress: Progress) -> Evaluation:
    table = pd.DataFrame([row for trial in trials for row in _sweep(trial, options, progress)])
    weight, top = Axis("lambda", "Weight of expression, λ"), f"top {options.top_percent:g}%"
    pairs = (
        PanelPair(weight, Axis("p_score_{}", f"P-score: mean rank\nin the {top}")),
        PanelPair(weight, Axis("in_top_{}", f"Share in the {top}")),
    )
    notes = [
        f"p_score is the mean rank of the genes that land in the {top} (lower is better), and "
        "in_top their share. The _all columns score the seeds themselves, as the paper does; the "
        "_new ones score held-out genes, with the given seeds removed."
    ]
    for cohort, rows in table.groupby("cohort", sort=False):
        best = (f"{_best(rows, subset)} ({subset})" for subset in SUBSETS)
        notes.append(f"{cohort}: the P-score is lowest at λ = {' and '.join(best)}.")
    titles = {"all": "the seeds themselves", "new": "held-out genes"}
    return Evaluation(table, table, Chart(table, pairs, titles=titles), tuple(notes))


def _sweep(trial: Trial, options: LambdaOptions, progress: Progress) -> Iterator[dict[str, Any]]:
    weights = np.arange(options.intervals + 1) / options.intervals
    parts = splits(trial, options)
    # S_N and S_E do not depend on λ, so one ranking of each seed set serves the whole sweep.
    rankings = trial.with_options({"lambda": 1}).rankings(
        [trial.seeds, *(split.training for split in parts)], progress
    )

    def counts(ranking: Ranking, split: Split, subset: str) -> Floats:
        rows = []
        for weight in weights:
            s = noise_tolerant.blend(ranking.working["s_n"], ranking.working["s_e"], weight)
            ranks = gene_ranks(Ranking(ranking.genes, -s), split.held_out, split.training)[subset]
            top = ranks.cutoff(options.top_percent)
            rows.append([ranks.rank_in_top(top).sum(), ranks.in_top(top), len(split.held_out)])
        return np.array(rows)

    totals = {"all": counts(next(rankings), Split(trial.seeds, trial.seeds), "all")}
    totals["new"] = np.sum([counts(*each, "new") for each in zip(rankings, parts, strict=True)], 0)
    for step, weight in enumerate(weights):
        yield {
            **trial.key,
            "lambda": weight,
            **{f"p_score_{subset}": share(*each[step, :2]) for subset, each in totals.items()},
            **{f"in_top_{subset}": share(*each[step, 1:]) for subset, each in totals.items()},
        }


def _best(rows: pd.DataFrame, subset: str) -> str:
    p_score = rows[f"p_score_{subset}"]
    return ", ".join(map("{:g}".format, rows["lambda"][p_score == p_score.min()])) or "none"


def _objection(method: Method[Any], options: Options) -> str | None:
    return None if method.name == noise_tolerant.METHOD.name else "has no λ to sweep"


PROTOCOL = Protocol(
    name="lambda",
    summary="The P-score of noise-tolerant as the weight of expression runs from 0 to 1",
    options=LambdaOptions,
    measure=measure,
    methods=(noise_tolerant.METHOD.name,),
    benchmark="optional",
    needs=noise_tolerant.METHOD.needs,
    objection=_objection,
)
