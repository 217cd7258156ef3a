"""Where a method ranks known genes that it was not given (Nie & Yu)."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from oncowalk.evaluation.chart import SUBSETS, Axis, Chart, PanelPair
from oncowalk.evaluation.metrics import gene_ranks, share
from oncowalk.evaluation.protocol import Evaluation, Protocol, Trial
from oncowalk.evaluation.splits import SplitOptions, splits
from oncowalk.model import InputKind, Progress


def measure(trials: Sequence[Trial], options: SplitOptions, progress: Progress) -> Evaluation:
    parts = [part for trial in trials for part in _ranks(trial, options, progress)]
    table = pd.concat(parts, ignore_index=True)
    summary, found = [], []
    for (cohort, method), genes in table.groupby(["cohort", "method"], sort=False):
        key = {"cohort": cohort, "method": method}
        summary.append(key | _summarized(genes))
        found.append(_found_by_rank(genes).assign(**key))
    pair = PanelPair(
        Axis("rank", "Rank", log=True), Axis("found_{}", "Share of held-out\ngenes found")
    )
    notes = [
        f"in_top is the share of held-out genes in the top {options.top_percent:g}% of the "
        "ranking, and top_rank their mean rank. The _new columns leave out the given seeds."
    ]
    if table["rank_all"].isna().any():
        notes.append(
            "Some held-out genes are not ranked (see the column ranked): mean_rank leaves them out."
        )
    chart = Chart(pd.concat(found), (pair,))
    return Evaluation(
        table.filter(regex="^(?!rank_sum_)"), pd.DataFrame(summary), chart, tuple(notes)
    )


def _ranks(trial: Trial, options: SplitOptions, progress: Progress) -> Iterator[pd.DataFrame]:
    parts = splits(trial, options)
    rankings = trial.rankings([split.training for split in parts], progress)
    for number, (split, ranking) in enumerate(zip(parts, rankings, strict=True), 1):
        held = np.sort(split.held_out)
        columns = {**trial.key, "split": number, "gene": held, "ranking_size": len(ranking.genes)}
        for subset, ranks in gene_ranks(ranking, held, split.training).items():
            top = ranks.cutoff(options.top_percent)
            columns[f"rank_{subset}"] = ranks.rank
            columns[f"in_top_{subset}"] = ranks.probability_in_top(top)
            columns[f"rank_sum_{subset}"] = ranks.rank_in_top(top)
        yield pd.DataFrame(columns)


def _summarized(genes: pd.DataFrame) -> dict[str, float]:
    row = {"ranked": genes["rank_all"].notna().mean()}
    row |= {f"mean_rank_{each}": genes[f"rank_{each}"].mean() for each in SUBSETS}
    row |= {f"in_top_{each}": genes[f"in_top_{each}"].mean() for each in SUBSETS}
    for each in SUBSETS:
        row[f"top_rank_{each}"] = share(*genes[[f"rank_sum_{each}", f"in_top_{each}"]].sum())
    return row


def _found_by_rank(genes: pd.DataFrame) -> pd.DataFrame:
    columns = {"rank": np.geomspace(1, genes["ranking_size"].max(), 300)}
    for subset in SUBSETS:
        ranks = np.sort(genes[f"rank_{subset}"])
        columns[f"found_{subset}"] = np.searchsorted(ranks, columns["rank"], "right") / len(ranks)
    return pd.DataFrame(columns)


PROTOCOL = Protocol(
    name="held-out",
    summary="The ranks of seeds that the method was not given, or of a second list",
    options=SplitOptions,
    measure=measure,
    methods=("noise-tolerant", "rwr"),
    benchmark="optional",
    needs=frozenset({InputKind.SEEDS}),
)
