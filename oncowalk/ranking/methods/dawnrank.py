"""DawnRank: a PageRank of each tumour's change in expression, then a vote among the tumours."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from oncowalk.errors import MissingDataError
from oncowalk.model import (
    Expression,
    Flags,
    Floats,
    InputKind,
    Inputs,
    Names,
    PatientScores,
    Ranking,
)
from oncowalk.ranking.inputs import network_of
from oncowalk.ranking.method import Method
from oncowalk.ranking.numerics.adjacency import adjacency_among
from oncowalk.ranking.numerics.walks import blocks, restart_walk
from oncowalk.ranking.options import Options, option
from oncowalk.ranking.tumors import altered_tumors, counterparts, expression_of
from oncowalk.system import in_parallel


class DawnRankOptions(Options):
    mu: float = option(3.0, "the in-degree at which network and expression count alike", low=0.01)
    penalty: float = option(
        0.85, "the factor on a gene's percentile in a tumour where it is not altered", low=0, high=1
    )
    tolerance: float = option(1e-4, "stop when a step changes the scores this little", low=1e-15)
    max_steps: int = option(100, "give up after this many steps", low=1)


def score(
    inputs: Inputs, options: DawnRankOptions, seed_sets: Sequence[Names]
) -> Iterable[Ranking]:
    """Rank each tumour's genes by PageRank of their change in expression, then hold a vote.

    Parameters
    ----------
    inputs
        Needs a network, alterations and one expression data set with normals.
    options
        ``mu`` is μ.
    seed_sets
        Only counted: the same ranking is returned for each.

    Returns
    -------
    Iterable[Ranking]
        The altered, measured genes; ``patients`` holds each tumour's r.

    Notes
    -----
    With e a tumour's absolute, centred change from normal, scaled to sum 1, and c the in-degree::

        W[i, j] = A[i, j] / c(j),   d = c / (c + μ)
        r ← d∘(W·r) + (1 − d)∘e

    For each pair of genes, every tumour with either one altered votes for the higher percentile
    of r, which is multiplied by ``penalty`` where the gene is not altered. The score is the share
    of its votes that a gene wins.

    References
    ----------
    Hou & Ma 2014 (DawnRank).

    Examples
    --------
    >>> from oncowalk.ranking import rank
    >>> from oncowalk.model import Alterations, Network, Samples, names
    >>> network = Network.from_pairs(["AB", "BC", "CD"])
    >>> calls = Alterations.from_pairs([("B", "s1"), ("D", "s1")])
    >>> samples = Samples(names(["s1", "n1"]), names(["s1", "s1"]), np.array([False, True]))
    >>> values = np.float32([[9, 5], [8, 5], [5, 5], [6, 5]])
    >>> expression = Expression(network.genes, samples, values)
    >>> inputs = Inputs(network, alterations=(calls,), expression={"rna": expression})
    >>> rank(inputs, "dawnrank").table()["gene"].tolist()
    ['B', 'D']
    """
    expression = expression_of(inputs)
    genes, tumors = expression.genes, expression.samples.take(~expression.samples.normal)
    changes = _Changes(expression)
    moves = adjacency_among(network_of(inputs), genes, directed=True, self_loops=True)
    calls = altered_tumors(inputs, tumors, genes)
    candidates = calls.altered.any(axis=0)
    in_degree = moves.sum(axis=0)
    moves.data /= in_degree[moves.indices]
    restart = options.mu / (in_degree + options.mu)
    scores = np.empty((len(genes), len(tumors)))

    def rank_and_vote(block: slice) -> Floats:
        scores[:, block] = walked = restart_walk(
            moves.dot,
            changes.of(block),
            restart,
            tolerance=options.tolerance,
            max_steps=options.max_steps,
        )
        tally = np.zeros((2, candidates.sum()))
        for tumor, altered in zip(walked.T, calls.altered[block], strict=True):
            if altered.any():
                tally += _votes(_ranks(tumor)[candidates], altered[candidates], options.penalty)
        return tally

    runs = list(blocks(len(tumors), len(genes)))
    tally = np.zeros((2, candidates.sum()))
    for block, votes in zip(runs, in_parallel(rank_and_vote, runs), strict=True):
        tally += votes
        inputs.progress("Ranking each tumour", block.stop, len(tumors))
    wins, contests = tally
    ranking = Ranking(
        genes[candidates],
        np.divide(wins, contests, out=np.ones(len(wins)), where=contests > 0),
        facts={"tumors": len(tumors), "tumors_with_normal": changes.matched},
        notes=calls.notes,
        patients=PatientScores(genes, tumors, scores, calls.altered.T),
    )
    return [ranking] * len(seed_sets)


class _Changes:
    """How far each gene in a tumour lies from its matched normal, or else from the mean normal."""

    def __init__(self, expression: Expression) -> None:
        normal = expression.samples.normal
        if not normal.any():
            raise MissingDataError(
                "dawnrank compares tumours with normals, but the expression data has no normals. "
                "Load it with --normal FILE or --samples SHEET, or use drivernet, which needs none."
            )
        self._tumors, self._normals = (_filled(expression.values[:, n]) for n in (~normal, normal))
        self._mean_normal = self._normals.mean(axis=1, dtype=np.float64, keepdims=True)
        self._pairs = counterparts(*(expression.samples.take(n) for n in (~normal, normal)))
        self.matched = int(np.count_nonzero(np.diff(self._pairs.indptr)))

    def of(self, tumors: slice) -> Floats:
        """Genes × tumours: absolute standardised changes that sum to 1, so the SD cancels."""
        pairs = self._pairs[tumors]
        baseline = np.repeat(self._mean_normal, pairs.shape[0], axis=1)
        for tumor in np.flatnonzero(np.diff(pairs.indptr)):
            own = pairs.indices[pairs.indptr[tumor] : pairs.indptr[tumor + 1]]
            baseline[:, tumor] = self._normals[:, own].mean(axis=1, dtype=np.float64)
        change = self._tumors[:, tumors] - baseline
        change = np.abs(change - change.mean(axis=0))
        change[:, ~change.any(axis=0)] = 1
        return change / change.sum(axis=0)


def _filled(values: NDArray[np.float32]) -> NDArray[np.float32]:
    """Put the matrix's mean in place of its missing values."""
    known = np.isfinite(values)
    if not known.all():
        values[~known] = values.sum(where=known, dtype=np.float64) / max(known.sum(), 1)
    return values


def _ranks(values: Floats) -> Floats:
    """1 for the lowest; ties share their average rank."""
    _, position, ties = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(ties) - (ties - 1) / 2)[position]


def _votes(ranks: Floats, altered: Flags, penalty: float) -> Floats:
    """Each gene's wins and contests in one tumour, which judges the pairs with an altered gene.

    An altered gene meets every other gene, and the rest meet only the altered ones.
    """
    standing = np.where(altered, ranks, np.round(ranks * penalty, 6))
    rivals = np.sort(standing[altered])
    wins = (rivals.searchsorted(standing, "left") + rivals.searchsorted(standing, "right")) / 2
    wins[altered] = _ranks(standing)[altered] - 1
    return np.stack([wins, np.where(altered, len(ranks) - 1, len(rivals))])


METHOD = Method(
    name="dawnrank",
    summary="A ranking for each tumour from its change in expression, then a vote",
    citation="Hou & Ma 2014 (DawnRank)",
    options=DawnRankOptions,
    score=score,
    needs=frozenset({InputKind.NETWORK, InputKind.EXPRESSION, InputKind.ALTERATIONS}),
)
