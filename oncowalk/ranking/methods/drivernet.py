"""DriverNet: the few altered genes whose neighbourhoods cover most outlying expression."""

import heapq
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array, vstack

from oncowalk.errors import MissingDataError
from oncowalk.model import Flags, InputKind, Inputs, Names, Ranking, positions
from oncowalk.model.arrays import vocabulary
from oncowalk.ranking.inputs import network_of
from oncowalk.ranking.method import Method
from oncowalk.ranking.numerics.adjacency import adjacency_among
from oncowalk.ranking.numerics.walks import blocks
from oncowalk.ranking.options import Options, option
from oncowalk.ranking.tumors import altered_tumors, expression_of


class DriverNetOptions(Options):
    deviations: float = option(
        2.0, "how many standard deviations from a gene's mean make an outlier", low=0.1
    )


def score(
    inputs: Inputs, options: DriverNetOptions, seed_sets: Sequence[Names]
) -> Iterable[Ranking]:
    """Pick altered genes greedily to cover the outlying expression around them.

    Parameters
    ----------
    inputs
        Needs a network, alterations and one expression data set.
    options
        ``deviations`` defines an outlier.
    seed_sets
        Only counted: the same ranking is returned for each.

    Returns
    -------
    Iterable[Ranking]
        The picked genes, with their order as ``pick``.

    Notes
    -----
    An event is a gene and a tumour with ``|x − mean| ≥ deviations · SD`` over the tumours. A gene
    covers its own and its neighbours' events in the tumours where it is altered. The gene that
    covers most uncovered events is picked, and scores their number, until none covers any.

    References
    ----------
    Bashashati et al. 2012 (DriverNet).

    Examples
    --------
    >>> from oncowalk.ranking import rank
    >>> from oncowalk.model import Alterations, Expression, Network, Samples, names
    >>> network = Network.from_pairs(["AB", "BC", "CD"])
    >>> calls = Alterations.from_pairs([("A", "s1"), ("A", "s2"), ("C", "s1")])
    >>> ids = names(f"s{number}" for number in range(1, 9))
    >>> values = np.zeros((4, 8), dtype=np.float32)
    >>> values[[1, 3], 0] = 5  # B and D are outliers in s1
    >>> expression = Expression(network.genes, Samples(ids, ids, np.zeros(8, bool)), values)
    >>> inputs = Inputs(network, alterations=(calls,), expression={"rna": expression})
    >>> rank(inputs, "drivernet").table()[["gene", "score"]].values.tolist()
    [['C', 2.0]]
    """
    network, expression = network_of(inputs), expression_of(inputs)
    tumors = expression.of_samples(~expression.samples.normal)
    genes = vocabulary(np.concatenate([network.genes, tumors.genes]))[0]
    calls = altered_tumors(inputs, tumors.samples, genes)
    outlying = np.zeros_like(calls.altered)
    outlying[:, positions(tumors.genes, genes)] = _outliers(tumors.values, options.deviations).T
    matrix = adjacency_among(network, genes, directed=False, self_loops=False)
    near = (matrix + eye_array(len(genes))).astype(bool).tocsr()
    picks = list(_greedy_cover(_covers(near, calls.altered, outlying)))
    if not picks:
        raise MissingDataError(
            f"No altered gene is next to one whose expression lies {options.deviations:g} standard "
            f"deviations from its mean over the {len(tumors.samples):,} tumours. Load more "
            "tumours, or lower the limit with --set deviations=N."
        )
    picked, events = np.array(picks).T
    ranking = Ranking(
        genes[picked],
        events.astype(float),
        working={"pick": np.arange(1, len(picks) + 1)},
        facts={"tumors": int(calls.assayed.sum()), "events_covered": int(events.sum())},
        notes=calls.notes,
    )
    return [ranking] * len(seed_sets)


def _outliers(values: NDArray[np.float32], deviations: float) -> Flags:
    """Genes × tumours; a gene that is constant or has a missing value has none."""
    outlying = np.zeros(values.shape, dtype=bool)
    for genes in blocks(*values.shape):
        with np.errstate(invalid="ignore"):
            distance = np.abs(values[genes] - values[genes].mean(1, np.float64, keepdims=True))
            spread = np.sqrt((distance**2).sum(axis=1, keepdims=True) / (values.shape[1] - 1))
        outlying[genes] = (distance >= deviations * spread) & (spread > 0)
    return outlying


def _covers(near: csr_array, altered: Flags, outlying: Flags) -> csr_array:
    """Genes × events: whether the gene is altered in the event's tumour and next to its gene."""
    parts = []
    for tumors in blocks(len(altered), near.nnz // 64):
        tumor, gene = np.nonzero(outlying[tumors])
        part = near[gene]
        part.data = altered[tumors][np.repeat(tumor, np.diff(part.indptr)), part.indices]
        part.eliminate_zeros()
        parts.append(part)
    return vstack(parts, format="csr").T.tocsr()


def _greedy_cover(covers: csr_array) -> Iterator[tuple[int, int]]:
    """Each pick and the events it newly covers; of equals, the first gene.

    A gene's count can only fall, so it is recounted only when it reaches the top of the queue.
    """
    uncovered = np.ones(covers.shape[1], dtype=bool)
    queue = [(-count, gene) for gene, count in enumerate(np.diff(covers.indptr).tolist()) if count]
    heapq.heapify(queue)
    while queue:
        claimed, gene = heapq.heappop(queue)
        events = covers.indices[covers.indptr[gene] : covers.indptr[gene + 1]]
        count = int(np.count_nonzero(uncovered[events]))
        if count == -claimed:
            uncovered[events] = False
            yield gene, count
        elif count:
            heapq.heappush(queue, (-count, gene))


METHOD = Method(
    name="drivernet",
    summary="Altered genes, picked greedily to cover their neighbours' outlying expression",
    citation="Bashashati et al. 2012 (DriverNet)",
    options=DriverNetOptions,
    score=score,
    needs=frozenset({InputKind.NETWORK, InputKind.EXPRESSION, InputKind.ALTERATIONS}),
)
