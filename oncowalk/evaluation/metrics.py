"""How well a ranking finds a list of genes.

Every metric is the expectation over all orders of tied genes, so neither symbols nor the order of
the input can affect it. ``exclude`` removes genes (the seeds, for the "new" metrics) from both the
ranking and the benchmark. Places that a short ranking leaves empty count as misses.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oncowalk.errors import InputError
from oncowalk.model import Flags, Floats, Index, Names, Ranking, names

__all__ = [
    "GeneRanks",
    "Recovery",
    "average_precision",
    "f_score",
    "gene_ranks",
    "precision_recall",
]


@dataclass(frozen=True)
class Recovery:
    """A precision–recall curve. Entry ``N - 1`` of each array describes the top N genes."""

    hits: Floats
    """The benchmark genes in the top N."""
    precision: Floats
    """The hits over N."""
    recall: Floats
    """The hits over the benchmark's size."""
    average_precisions: Floats
    """The sum of the precision at each hit, over min(N, benchmark size)."""
    benchmark_size: int
    """With no benchmark gene left, recall and average precision are NaN."""

    @property
    def average_precision(self) -> float:
        """The average precision at the largest N."""
        return float(self.average_precisions[-1])


def precision_recall(
    ranking: Ranking,
    benchmark: Iterable[str],
    *,
    exclude: Iterable[str] | None = None,
    top: int = 100,
) -> Recovery:
    """Precision and recall of the top N genes, for N = 1 … ``top``.

    With B the benchmark and hits(N) the number of its genes in the top N::

        precision(N) = hits(N) / N        recall(N) = hits(N) / |B|

    Parameters
    ----------
    ranking
        Genes and their scores; higher is better.
    benchmark
        The genes to look for. Those that are not ranked still count in its size.
    exclude
        Genes to remove from the ranking and the benchmark, usually the seeds.
    top
        The largest N, at least 1.

    Examples
    --------
    TTN and VHL tie for second place, so the top 2 hold one and a half hits.

    >>> ranking = Ranking(names(["TP53", "TTN", "VHL"]), np.array([9.0, 4.0, 4.0]))
    >>> recovery = precision_recall(ranking, ["TP53", "VHL"], top=3)
    >>> recovery.hits.tolist(), recovery.recall.tolist()
    ([1.0, 1.5, 2.0], [0.5, 0.75, 1.0])
    """
    if top < 1:
        raise InputError(f"top must be at least 1, not {top}.")
    excluded = names(set() if exclude is None else set(exclude))
    wanted = names(set(benchmark) - set(excluded))
    kept = ~_among(ranking, excluded)
    p_hit, precision_if_hit = _by_rank(ranking.score[kept], _among(ranking, wanted)[kept], top)
    hits = np.cumsum(p_hit)
    size = len(wanted) or np.nan
    places = np.arange(1, top + 1)
    average = np.cumsum(p_hit * precision_if_hit) / np.minimum(places, size)
    return Recovery(hits, hits / places, hits / size, average, len(wanted))


def average_precision(
    ranking: Ranking,
    benchmark: Iterable[str],
    *,
    exclude: Iterable[str] | None = None,
    top: int = 100,
) -> float:
    """The average precision of the top N genes, AP@N.

    With B the benchmark, and hit(k) = 1 if the gene at rank k is in B::

        AP@N = sum(hit(k) * precision(k) for k = 1 … N) / min(N, |B|)

    Parameters
    ----------
    ranking, benchmark, exclude
        As for :func:`precision_recall`.
    top
        The N of AP@N.

    Returns
    -------
    float
        From 0 to 1, or NaN if no benchmark gene is left.

    Examples
    --------
    >>> ranking = Ranking(names(["TP53", "TTN", "MUC16", "VHL"]), np.array([9.0, 5.0, 4.0, 2.0]))
    >>> average_precision(ranking, ["TP53", "VHL"])  # (1/1 + 2/4) / 2
    0.75
    >>> round(average_precision(ranking, ["TP53", "VHL"], exclude=["TP53"]), 3)
    0.333
    """
    return precision_recall(ranking, benchmark, exclude=exclude, top=top).average_precision


class _Positions:
    """Finds genes in a ranking. Repeats rank the same genes, so the last look-up table is kept."""

    def __init__(self) -> None:
        self._last = names([]), pd.Index([], dtype=object)

    def __call__(self, genes: Names, ranking: Ranking) -> NDArray[np.intp]:
        known, index = self._last
        if not np.array_equal(known, ranking.genes):
            known = ranking.genes.copy()
            self._last = known, index = known, pd.Index(known, dtype=object)
        return index.get_indexer(pd.Index(genes, dtype=object))


_positions = _Positions()


def _among(ranking: Ranking, genes: Names) -> Flags:
    """Which of the ranking's genes are among ``genes``."""
    flags = np.zeros(len(ranking.genes) + 1, dtype=bool)
    flags[_positions(genes, ranking)] = True
    return flags[:-1]


def _by_rank(score: Floats, hit: Flags, top: int) -> tuple[Floats, Floats]:
    """For each top rank, the probability of a hit, and the expected precision given one."""
    ordered, ordered_hits = np.sort(-score), np.sort(-score[hit])
    better, tied = _better_and_tied(ordered[:top], ordered)
    better_hits, tied_hits = _better_and_tied(ordered[:top], ordered_hits)
    place = np.arange(1, len(tied) + 1)
    earlier_tied_hits = (place - better - 1) * (tied_hits - 1) / np.maximum(tied - 1, 1)
    empty = (0, top - len(tied))
    precision = (better_hits + earlier_tied_hits + 1) / place
    return np.pad(tied_hits / tied, empty), np.pad(precision, empty)


def _better_and_tied(values: Floats, ordered: Floats) -> tuple[Index, Index]:
    better = np.searchsorted(ordered, values)
    tied = np.searchsorted(ordered, values, side="right") - better
    return better.astype(np.int32), tied.astype(np.int32)


@dataclass(frozen=True)
class GeneRanks:
    """The ranks of some genes, with their ties; NaN for a gene that is not ranked."""

    better: Floats
    """For each gene, the number of genes with a higher score."""
    tied: Floats
    """For each gene, the number with the same score, itself included."""
    size: int
    """The number of genes in the ranking."""

    @property
    def rank(self) -> Floats:
        """Each gene's mid-rank, ``better + (tied + 1) / 2``."""
        return self.better + (self.tied + 1) / 2

    @property
    def ranked(self) -> int:
        """How many of the genes are in the ranking."""
        return int(np.isfinite(self.better).sum())

    def probability_in_top(self, top: int | NDArray[np.int64]) -> Floats:
        """For each gene, ``(top - better) / tied`` clipped to 0 … 1; 0 if it is not ranked."""
        return np.nan_to_num(np.clip((top - self.better) / self.tied, 0, 1))

    def in_top(self, top: int) -> float:
        """The expected number of the genes among the best ``top``."""
        return float(self.probability_in_top(top).sum())

    def rank_in_top(self, top: int) -> Floats:
        """Each gene's expected rank, counting a place outside the top as 0."""
        rank_if_in = (self.better + 1 + np.minimum(self.better + self.tied, top)) / 2
        return np.nan_to_num(self.probability_in_top(top) * rank_if_in)

    def cutoff(self, percent: float) -> int:
        """How many places the best ``percent`` of the ranking are: one at least."""
        return max(int(self.size * percent / 100), 1)


def gene_ranks(
    ranking: Ranking, genes: Iterable[str], seeds: Iterable[str]
) -> dict[str, GeneRanks]:
    """The ranks of some genes, with and without the seeds in the ranking.

    Parameters
    ----------
    ranking
        Genes and their scores; higher is better.
    genes
        The genes to find; the results are in their order.
    seeds
        The genes to remove for the "new" ranks.

    Returns
    -------
    dict
        The ranks among ``"all"`` genes, and among the ``"new"`` ones, which are not seeds.

    Examples
    --------
    >>> ranking = Ranking(names(["TP53", "TTN", "VHL"]), np.array([9.0, 4.0, 4.0]))
    >>> ranks = gene_ranks(ranking, ["VHL", "KRAS"], seeds=["TP53"])
    >>> ranks["all"].rank.tolist(), ranks["new"].rank.tolist()
    ([2.5, nan], [1.5, nan])
    >>> ranks["all"].probability_in_top(2).tolist()
    [0.5, 0.0]
    """
    place, new = _positions(names(genes), ranking), ~_among(ranking, names(seeds))

    def among(kept: Flags) -> GeneRanks:
        score = np.append(np.where(kept, ranking.score, np.nan), np.nan)[place]
        counts = _better_and_tied(-score, np.sort(-ranking.score[kept]))
        better, tied = np.where(np.isnan(score), np.nan, counts)
        return GeneRanks(better, tied, int(kept.sum()))

    return {"all": among(np.full(len(new), True)), "new": among(new)}


def f_score(found: float, predicted: float, positives: int) -> float:
    """The F-score: the harmonic mean of precision and recall, or 0 with nothing predicted.

    ::

        F = 2 * found / (predicted + positives)

    Parameters
    ----------
    found
        The true positives.
    predicted
        The true and the false positives.
    positives
        The genes that there were to find.

    Examples
    --------
    >>> f_score(found=3, predicted=4, positives=8)
    0.5
    """
    return 2 * found / (predicted + positives) if predicted else 0.0


def share(part: float, whole: float) -> float:
    """The ratio, or NaN when the whole is 0."""
    return part / whole if whole else np.nan
