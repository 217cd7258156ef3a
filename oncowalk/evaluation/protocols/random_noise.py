"""How many random genes a method promotes just because they were added to the seeds (Nie & Yu)."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from oncowalk.errors import MissingDataError
from oncowalk.evaluation.chart import SUBSETS, Axis, Chart, PanelPair
from oncowalk.evaluation.metrics import gene_ranks, share
from oncowalk.evaluation.protocol import Evaluation, Protocol, Trial, ignores_seeds, numbers
from oncowalk.evaluation.splits import TopShareOptions
from oncowalk.model import InputKind, Names, Progress, positions
from oncowalk.ranking.inputs import network_of
from oncowalk.ranking.options import option


class RandomNoiseOptions(TopShareOptions):
    ratios: str = option("0.5,1,2,5,10", "the random genes to add for each true seed")
    repeats: int = option(10, "the random draws of each size", low=1, high=1000)


def measure(trials: Sequence[Trial], options: RandomNoiseOptions, progress: Progress) -> Evaluation:
    ratios, top = numbers("ratios", options.ratios, low=0.01, high=1000), options.top_percent
    rows: list[dict[str, Any]] = []
    notes = [
        f"in_top is the share of the ranked random genes in the top {top:g}% (lower is better; "
        f"chance is {top / 100:g}). The _new columns leave out the true seeds."
    ]
    for trial in trials:
        genes = network_of(trial.inputs).genes
        pool = genes[positions(genes, trial.seeds) < 0]
        sizes = {ratio: max(int(ratio * len(trial.seeds) + 0.5), 1) for ratio in ratios}
        fitting = {ratio: size for ratio, size in sizes.items() if size <= len(pool)}
        limit = f"{trial.cohort}'s network has only {len(pool):,} genes that are not seeds"
        if not fitting:
            raise MissingDataError(f"No ratio fits: {limit}. Ask for less with --set ratios=N.")
        if len(fitting) < len(sizes):
            notes.append(f"Stopped at ratio {max(fitting):g}: {limit}.")
        rows += _promoted(trial, pool, fitting, options, progress)
    table = pd.DataFrame(rows)
    shares = [f"in_top_{subset}" for subset in SUBSETS]
    draws = table.groupby(["cohort", "method", "ratio", "added"], sort=False)[shares]
    summary = draws.mean().join(draws.std(ddof=0).add_prefix("sd_")).reset_index()
    pair = PanelPair(
        Axis("ratio", "Random genes per seed"),
        Axis("in_top_{}", f"Share of random genes\nin the top {top:g}%"),
        spread="sd_in_top_{}",
        chance=top / 100,
    )
    titles = {"all": "all genes", "new": "true seeds removed"}
    return Evaluation(table, summary, Chart(summary, (pair,), titles=titles), tuple(notes))


def _promoted(
    trial: Trial,
    pool: Names,
    sizes: dict[float, int],
    options: RandomNoiseOptions,
    progress: Progress,
) -> Iterator[dict[str, Any]]:
    seeds, random = trial.seeds, options.random()
    draws = [
        (ratio, repeat + 1, random.choice(pool, size, replace=False))
        for ratio, size in sizes.items()
        for repeat in range(options.repeats)
    ]
    rankings = trial.rankings([np.concatenate([seeds, added]) for *_, added in draws], progress)
    for (ratio, repeat, added), ranking in zip(draws, rankings, strict=True):
        row: dict[str, Any] = {**trial.key, "ratio": ratio, "added": len(added), "repeat": repeat}
        for subset, ranks in gene_ranks(ranking, added, seeds).items():
            in_top = ranks.in_top(ranks.cutoff(options.top_percent))
            row |= {"ranked": ranks.ranked, f"in_top_{subset}": share(in_top, ranks.ranked)}
        yield row


PROTOCOL = Protocol(
    name="random-noise",
    summary="The share of random genes, added to the seeds, that reach the top",
    options=RandomNoiseOptions,
    measure=measure,
    methods=("noise-tolerant", "rwr"),
    benchmark="unused",
    needs=frozenset({InputKind.NETWORK, InputKind.SEEDS}),
    objection=ignores_seeds,
)
