"""The noise-tolerant ranking of Nie & Yu: network topology blended with coexpression clusters.

Rank 1 is best throughout, and ties take the average rank. S_N is the mean of a gene's ranks by
degree, betweenness and distance to the seeds. S_E is the rank of its cluster by overlap with the
seeds' GO set, averaged over data sets. Genes are ordered by S = (1 − λ)·S_N + λ·S_E.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oncowalk.errors import MissingDataError
from oncowalk.model import (
    Clusters,
    Flags,
    Floats,
    Index,
    InputKind,
    Inputs,
    Names,
    Ranking,
    positions,
)
from oncowalk.ranking.inputs import network_of, seeds_in
from oncowalk.ranking.method import Method
from oncowalk.ranking.methods.noise_tolerant.clustering import MIN_SAMPLES, clusters_of
from oncowalk.ranking.methods.noise_tolerant.go_set import GoSetOptions, GoSets
from oncowalk.ranking.numerics.adjacency import adjacency
from oncowalk.ranking.numerics.affinity import Schedule
from oncowalk.ranking.numerics.centrality import betweenness
from oncowalk.ranking.numerics.distances import SeedDistances
from oncowalk.ranking.numerics.hypergeometric import log_tail
from oncowalk.ranking.options import option


class NoiseTolerantOptions(GoSetOptions):
    lambda_: float = option(0.2, "the weight of expression against topology", low=0, high=1)
    damping: float = option(Schedule.damping, "affinity propagation's damping", low=0.5, high=0.99)
    stable_steps: int = option(
        Schedule.stable_steps, "stop clustering once the exemplars hold this long", low=1
    )
    max_steps: int = option(Schedule.max_steps, "raise the damping after this many steps", low=1)


def score(
    inputs: Inputs, options: NoiseTolerantOptions, seed_sets: Sequence[Names]
) -> Iterator[Ranking]:
    """Rank genes by network topology, blended with clusters rich in the seeds' GO terms.

    Parameters
    ----------
    inputs
        Needs a network and, unless λ is 0, GO and expression.
    options
        ``lambda_`` is λ; the others shape the GO set and the clusters.
    seed_sets
        The seeds of each ranking.

    Returns
    -------
    Iterable[Ranking]
        The network's genes, with ``s_n``, ``s_e`` and ``s``, for each set of seeds.

    Notes
    -----
    With S_N and S_E as the module describes them, and n the number of genes::

        score = 1 − ((1 − λ)·S_N + λ·S_E) / n

    References
    ----------
    Nie & Yu 2013, BMC Syst. Biol.

    Examples
    --------
    >>> from oncowalk.ranking import rank
    >>> from oncowalk.model import Network, names
    >>> network = Network.from_pairs(["AB", "BC", "CD"])
    >>> ranking = rank(Inputs(network, names(["A"])), "noise-tolerant", lambda_=0)
    >>> ranking.table()["gene"].tolist()
    ['B', 'C', 'A', 'D']
    """
    network = network_of(inputs)
    genes = network.genes
    homes = [seeds_in(genes, seeds) for seeds in seed_sets]
    expression = _ExpressionScore(inputs, genes, options) if options.lambda_ else None
    matrix = adjacency(network, directed=False, self_loops=False)
    between = inputs.memo.betweenness(
        lambda: betweenness(network, directed=False, progress=inputs.progress)
    )
    central = average_ranks(-np.diff(matrix.indptr)) + average_ranks(-between, tolerance=1e-9)
    distances = SeedDistances(matrix, np.unique(np.concatenate(homes)))
    for home in homes:
        ranking = expression.of(home) if expression else Ranking(genes, np.full(len(genes), np.nan))
        s_n, s_e = (central + average_ranks(distances.mean(home))) / 3, ranking.score
        s = blend(s_n, s_e, options.lambda_)
        yield replace(
            ranking,
            score=1 - s / len(genes),
            working={"s_n": s_n, "s_e": s_e, "s": s},
            facts={"seeds_used": len(home), **ranking.facts},
        )


def blend(s_n: Floats, s_e: Floats, weight: float) -> Floats:
    """S for λ = ``weight``, rounded so that equal blends of different ranks tie."""
    return ((1 - weight) * s_n + weight * s_e if weight else s_n).round(8)


def average_ranks(values: NDArray[Any], tolerance: float = 0) -> Floats:
    """Rank 1 for the lowest; values within a relative ``tolerance`` share their average rank."""
    order = np.argsort(values)
    ordered = values[order]
    differs = ordered[1:] > ordered[:-1] * (1 + tolerance * np.sign(ordered[:-1]))
    edges = np.flatnonzero(np.concatenate([[True], differs, [True]]))
    ranks = np.empty(len(values))
    ranks[order] = np.repeat((edges[:-1] + edges[1:] + 1) / 2, np.diff(edges))
    return ranks


class _ExpressionScore:
    """S_E for any seeds, as the score of a ranking that also holds the GO set's terms and size."""

    def __init__(self, inputs: Inputs, genes: Names, options: NoiseTolerantOptions) -> None:
        self._genes = genes
        self._go_sets = GoSets(inputs.ontology, genes, options)
        schedule = Schedule(options.damping, options.stable_steps, options.max_steps)
        clusters = clusters_of(inputs, genes, schedule)
        self._datasets = [_Dataset(each, genes) for each in clusters.values() if len(each.genes)]
        skipped = ", ".join(name for name, each in clusters.items() if not len(each.genes))
        rule = f"a data set needs {MIN_SAMPLES} samples, and network genes that vary in them"
        if not self._datasets:
            raise MissingDataError(
                f"No expression data set can be clustered ({skipped}): {rule}. Add one with "
                "`oncowalk load expression`, or do without: --set lambda=0."
            )
        self._notes = self._go_sets.notes + (f"Left out {skipped}: {rule}.",) * bool(skipped)
        self._measured = np.zeros(len(genes))
        for dataset in self._datasets:
            self._measured[dataset.gene] += 1

    def of(self, seeds: Index) -> Ranking:
        go_set, size = self._go_sets.of(seeds), len(self._genes)
        total = np.zeros(size)
        for dataset in self._datasets:
            total[dataset.gene] += dataset.places(go_set.members) * (size / len(dataset.gene))
        s_e = np.where(self._measured > 0, total / np.maximum(self._measured, 1), (size + 1) / 2)
        facts = {
            "go_set_genes": int(go_set.members.sum()),
            "go_terms": len(go_set.terms.terms),
            "datasets": len(self._datasets),
            "clusters": sum(len(dataset.size) for dataset in self._datasets),
        }
        notes = self._notes
        if not go_set.annotated_seeds:
            notes += ("No seed has a biological-process annotation: only hallmark terms count.",)
        return Ranking(self._genes, s_e, facts=facts, notes=notes, terms=go_set.terms)


class _Dataset:
    def __init__(self, clusters: Clusters, genes: Names) -> None:
        self.gene = positions(clusters.genes, genes)
        _, self.cluster, self.size = np.unique(
            clusters.exemplar, return_inverse=True, return_counts=True
        )

    def places(self, members: Flags) -> Floats:
        """Each gene's average position when clusters are ordered by overlap with ``members``."""
        hits = np.bincount(self.cluster[members[self.gene]], minlength=len(self.size))
        log_p = log_tail(hits, len(self.gene), hits.sum(), self.size)
        _, level = np.unique(log_p, return_inverse=True)
        tied = np.bincount(level, weights=self.size)
        return (np.cumsum(tied) - (tied - 1) / 2)[level][self.cluster]


METHOD = Method(
    name="noise-tolerant",
    summary="Network topology blended with expression clusters rich in the seeds' GO terms",
    citation="Nie & Yu 2013, BMC Syst. Biol.",
    options=NoiseTolerantOptions,
    score=score,
    needs=frozenset({InputKind.NETWORK, InputKind.SEEDS, InputKind.GO, InputKind.EXPRESSION}),
    without={InputKind.GO: ("lambda", 0), InputKind.EXPRESSION: ("lambda", 0)},
    datasets="all",
)
