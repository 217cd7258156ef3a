"""How much a ranking loses when seeds are deleted at random (Wei et al.)."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import pandas as pd

from oncowalk.evaluation.chart import Axis, Chart, PanelPair
from oncowalk.evaluation.curves import PAIRS, TOP, CurveOptions, curve_table, curves, last_rows
from oncowalk.evaluation.metrics import GeneRanks, gene_ranks
from oncowalk.evaluation.protocol import Evaluation, Protocol, Trial, ignores_seeds, numbers
from oncowalk.evaluation.splits import random_splits
from oncowalk.model import Floats, InputKind, Names, Progress, Ranking
from oncowalk.ranking.numerics.walks import blocks
from oncowalk.ranking.options import option


class SeedDeletionOptions(CurveOptions):
    deleted: str = option("10,30,50", "the per cent of the seeds to delete")
    repeats: int = option(10, "the random deletions of each size", low=1, high=1000)


def measure(
    trials: Sequence[Trial], options: SeedDeletionOptions, progress: Progress
) -> Evaluation:
    parts = [part for trial in trials for part in _curves(trial, options, progress)]
    table = pd.concat(parts, ignore_index=True)
    overlap = PanelPair(TOP, Axis("overlap_{}", "Overlap with the ranking\nfrom all seeds"))
    chart = Chart(
        table.assign(series=table["deleted_percent"].map("{:g}% deleted".format)),
        (PAIRS[1], overlap) if "ap_all" in table else (overlap,),
        series="series",
        rows=("cohort", "method"),
        ordered=True,
    )
    summary = last_rows(table).filter(regex="^(?!hits_|recall_)")
    notes = (
        f"Values are for the top {options.top}, as means over {options.repeats} deletions; "
        "overlap is the share of those genes that are there with all the seeds too.",
        "The _new columns leave out every seed, deleted or not.",
    )
    return Evaluation(table, summary, chart, notes)


def _curves(
    trial: Trial, options: SeedDeletionOptions, progress: Progress
) -> Iterator[pd.DataFrame]:
    seeds, random, top = trial.seeds, options.random(), options.top
    levels = {0.0: [seeds]}
    for percent in numbers("deleted", options.deleted, low=1, high=99):
        splits = random_splits(trial, percent, options.repeats, random)
        levels[percent] = [split.training for split in splits]
    rankings = trial.rankings([each for level in levels.values() for each in level], progress)
    whole = next(rankings)
    top_genes = _top_genes(whole, top + len(seeds))
    before = gene_ranks(whole, top_genes, seeds)

    def measured(ranking: Ranking) -> dict[str, Floats]:
        found = {} if trial.benchmark is None else curves(ranking, trial.benchmark, seeds, top)
        for subset, after in gene_ranks(ranking, top_genes, seeds).items():
            found[f"overlap_{subset}"] = _overlap(before[subset], after, top)
        return found

    for percent, level in levels.items():
        repeats = [
            measured(each) for each in (islice(rankings, len(level)) if percent else [whole])
        ]
        columns = {name: np.mean([each[name] for each in repeats], axis=0) for name in repeats[0]}
        for name in ("ap_all", "ap_new") if trial.benchmark is not None else ():
            columns[f"sd_{name}"] = np.std([each[name] for each in repeats], axis=0)
        key = {**trial.key, "deleted_percent": percent, "seeds_left": len(level[0])}
        yield curve_table(key, columns, top)


def _top_genes(ranking: Ranking, count: int) -> Names:
    """The best ``count`` genes, and any that tie with the last."""
    return ranking.genes[ranking.score >= np.sort(ranking.score)[-count:][0]]


def _overlap(before: GeneRanks, after: GeneRanks, top: int) -> Floats:
    """For each N, the share of the top N places that the same genes hold in both."""
    places = np.minimum(np.arange(1, top + 1), max(before.size, 1))
    shared = [
        np.minimum(before.probability_in_top(cut), after.probability_in_top(cut)).sum(axis=1)
        for cut in (places[block, None] for block in blocks(top, len(before.tied)))
    ]
    return np.concatenate(shared) / places


PROTOCOL = Protocol(
    name="seed-deletion",
    summary="How the top genes and their recovery change when seeds are deleted at random",
    options=SeedDeletionOptions,
    measure=measure,
    methods=("driver-irw",),
    benchmark="optional",
    needs=frozenset({InputKind.SEEDS}),
    objection=ignores_seeds,
)
