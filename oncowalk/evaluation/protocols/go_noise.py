"""Cross-validated F-scores as false seeds from the seeds' own GO set are added (Nie & Yu)."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np
import pandas as pd

from oncowalk.evaluation.chart import SUBSETS, Axis, Chart, PanelPair
from oncowalk.evaluation.metrics import f_score, gene_ranks
from oncowalk.evaluation.protocol import Evaluation, Protocol, ProtocolOptions, Trial, numbers
from oncowalk.evaluation.splits import require_seeds
from oncowalk.model import InputKind, Names, Network, Progress, Ranking, positions
from oncowalk.ranking.inputs import network_of, seeds_in
from oncowalk.ranking.methods.noise_tolerant.go_set import GoSetOptions, GoSets
from oncowalk.ranking.numerics.adjacency import adjacency
from oncowalk.ranking.options import option


class GoNoiseOptions(ProtocolOptions):
    max_ratio: int = option(50, "add up to this many false seeds for each true one", low=0)
    folds: int = option(5, "the folds of the cross-validation", low=2, high=100)
    tops: str = option("300,400", "count test genes in the top k as predictions, for each k")


@dataclass(frozen=True)
class _Fold:
    ratio: int
    number: int
    training: Names
    true: Names
    false: Names


def measure(trials: Sequence[Trial], options: GoNoiseOptions, progress: Progress) -> Evaluation:
    tops = sorted({int(top) for top in numbers("tops", options.tops, low=1, high=100_000)})
    rows: list[dict[str, Any]] = []
    notes = [
        "f is the F-score, averaged over folds and ratios; heavy_f averages the highest fifth of "
        "the ratios. The training seeds hold places in the top k in the _all columns only."
    ]
    for cohort in dict.fromkeys(trial.cohort for trial in trials):
        own = [trial for trial in trials if trial.cohort == cohort]
        seeds, network = require_seeds(own[0], options.folds), _largest_network(own)
        pool = _false_seeds(own, network, seeds)
        largest = min(options.max_ratio, len(pool) // len(seeds))
        if largest < options.max_ratio:
            notes.append(
                f"{cohort}: stopped at ratio {largest}, since the GO set of its {len(seeds):,} "
                f"seeds has only {len(pool):,} other genes."
            )
        folds = list(_folds(seeds, pool, largest, options))
        for trial in own:
            rankings = trial.rankings([fold.training for fold in folds], progress)
            rows += _scored(trial.key, folds, rankings, tops)
        rows += _scored({"cohort": cohort, "method": "degree"}, folds, _by_degree(network), tops)
    table = pd.DataFrame(rows)
    scores = [f"f_{subset}" for subset in SUBSETS]
    curves = table.groupby(["cohort", "method", "top", "ratio"], sort=False)[scores].mean()
    means = curves.reset_index()
    pair = PanelPair(Axis("ratio", "False seeds per true seed"), Axis("f_{}", "F-score"))
    chart = Chart(means.assign(k=means["top"].map("top {}".format)), (pair,), rows=("cohort", "k"))
    return Evaluation(table, _summary(means, scores), chart, tuple(notes))


def _largest_network(trials: Sequence[Trial]) -> Network:
    """The whole network if any method ranks on it, so that all methods meet the same noise."""
    return max((network_of(trial.inputs) for trial in trials), key=len)


def _false_seeds(trials: Sequence[Trial], network: Network, seeds: Names) -> Names:
    chosen = (trial.options for trial in trials if isinstance(trial.options, GoSetOptions))
    go_sets = GoSets(trials[0].inputs.ontology, network.genes, next(chosen, GoSetOptions()))
    members = go_sets.of(seeds_in(network.genes, seeds)).members
    return network.genes[members & (positions(network.genes, seeds) < 0)]


def _folds(seeds: Names, pool: Names, largest: int, options: GoNoiseOptions) -> Iterator[_Fold]:
    random = options.random()
    for ratio in range(largest + 1):
        true = random.permutation(seeds)
        false = random.choice(pool, ratio * len(seeds), replace=False)
        genes = np.concatenate([true, false])
        # Dealt in turn, so that true seeds, false seeds and both together are split evenly.
        dealt = np.arange(len(genes)) % options.folds
        for fold in range(options.folds):
            tested = dealt == fold
            parts = true[tested[: len(true)]], false[tested[len(true) :]]
            yield _Fold(ratio, fold + 1, genes[~tested], *parts)


def _by_degree(network: Network) -> Iterator[Ranking]:
    degree = adjacency(network, directed=False, self_loops=False).sum(axis=1)
    return repeat(Ranking(network.genes, degree))


def _scored(
    key: dict[str, str], folds: Sequence[_Fold], rankings: Iterable[Ranking], tops: Sequence[int]
) -> Iterator[dict[str, Any]]:
    for fold, ranking in zip(folds, rankings, strict=False):
        tested = gene_ranks(ranking, np.concatenate([fold.true, fold.false]), fold.training)
        positives = len(fold.true)
        for top in tops:
            row: dict[str, Any] = {**key, "top": top, "ratio": fold.ratio, "fold": fold.number}
            row["positives"] = positives
            for subset, ranks in tested.items():
                inside = ranks.probability_in_top(top)
                found, predicted = inside[:positives].sum(), inside.sum()
                row[f"found_{subset}"], row[f"predicted_{subset}"] = found, predicted
                row[f"f_{subset}"] = f_score(found, predicted, positives)
            yield row


def _summary(means: pd.DataFrame, scores: list[str]) -> pd.DataFrame:
    largest = means.groupby("cohort")["ratio"].transform("max")
    keys = ["cohort", "method", "top"]
    heavy = means[5 * means["ratio"] >= 4 * largest].groupby(keys)[scores].mean()
    overall = means.groupby(keys, sort=False)[scores].mean()
    return overall.join(heavy.add_prefix("heavy_")).reset_index()


PROTOCOL = Protocol(
    name="go-noise",
    summary="Cross-validated F-scores as false seeds with the seeds' GO terms are added",
    options=GoNoiseOptions,
    measure=measure,
    methods=("noise-tolerant", "rwr"),
    benchmark="unused",
    needs=frozenset({InputKind.NETWORK, InputKind.SEEDS, InputKind.GO}),
)
