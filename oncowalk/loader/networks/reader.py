"""A network's edges, filtered by weight and checked for a meaningful direction."""

import numpy as np
from numpy.typing import NDArray

from oncowalk.errors import InputError
from oncowalk.loader.networks.directions import oriented
from oncowalk.loader.networks.edges import drop_unnamed, kept_edges, read_edges, sorted_pairs
from oncowalk.loader.networks.raw import Edges, Settings
from oncowalk.loader.table.origin import Data
from oncowalk.loader.table.streams import Stream
from oncowalk.model import Loaded, Network

STRING_MIN_SCORE = 0.4


def read_network(
    path: Data,
    *,
    directed: bool = False,
    reverse: bool = False,
    format: str | None = None,
    info: Data | None = None,
    min_score: float | None = None,
    genetic: bool = False,
) -> Loaded[Network]:
    """Interactions: an edge list, SIF, STRING, BioGRID, MITAB or an adjacency matrix.

    Parameters
    ----------
    path : Data
        The network. An edge list has two columns of genes and perhaps a weight.
    directed : bool
        Edges run from column 1 to column 2, or as the file's own directions say; in a matrix,
        from row to column.
    reverse : bool
        Turn directed edges round.
    format : str, optional
        Override the format that is detected: edges, sif, string, biogrid, mitab or matrix.
    info : Data, optional
        The gene of each id: STRING's protein.info, or the index of a network of numbered genes.
    min_score : float, optional
        Leave out edges that weigh less. For STRING the default is 0.4.
    genetic : bool
        Keep the genetic interactions of BioGRID or MITAB, beside the physical ones.

    Returns
    -------
    Loaded[Network]
        The edges in the order given; `Network.renamed` merges repeats.

    Examples
    --------
    >>> loaded = read_network([("TP53", "MDM2", 0.9), ("TP53", "ATM", 0.2)], min_score=0.5)
    >>> loaded.value.genes.tolist(), loaded.account.dropped
    (['TP53', 'MDM2'], {'scoring below 0.5': 1})
    """
    if reverse and not directed:
        raise InputError("--reverse has no meaning for an undirected network. Add --directed.")
    edges = read_edges(Stream(path), format, Settings(directed, genetic, info))
    drop_unnamed(edges)
    _drop_weak(edges, min_score)
    edges = oriented(edges) if directed else edges
    tally, weight = edges.tally, edges.weight
    genes, source, target = kept_edges(edges)
    if reverse:
        source, target = target, source
    pairs = sorted_pairs(genes, source, target, directed)
    tally.repeats = np.count_nonzero(pairs[1:] == pairs[:-1])
    if directed:
        tally.warnings += _direction_warnings(pairs, len(genes.distinct), edges)
    weight = None if weight is None else weight[tally.kept]
    return Loaded(Network(genes.values, source, target, weight, directed), tally.account())


def _drop_weak(edges: Edges, min_score: float | None) -> None:
    tally, weight = edges.tally, edges.weight
    if tally.format == "STRING links":
        min_score = STRING_MIN_SCORE if min_score is None else min_score
        min_score /= 1000 if min_score > 1 else 1
    if weight is None:
        if min_score is not None:
            raise tally.stream.error("has no weights for --min-score. Name their column weight.")
        return
    if (wrong := tally.kept & ~np.isfinite(weight)).any():
        row = wrong.argmax()
        pair = " and ".join(end.values[end.code[row]] for end in (edges.source, edges.target))
        raise tally.stream.error(f"has no finite weight for {pair}. Give every edge one, or none.")
    if min_score is not None:
        tally.drop(weight < min_score, f"scoring below {min_score:g}")
    if (weight[tally.kept] < 0).any():
        raise tally.stream.error(
            "has negative weights, but a weight is a strength. Use their absolute values,"
            " or leave those edges out with --min-score 0."
        )


def _direction_warnings(pairs: NDArray[np.integer], count: int, edges: Edges) -> list[str]:
    remedy = "Unless you are reproducing a result, load it without --directed."
    if edges.symmetric:
        return [f"{edges.tally.format} files give no direction of regulation. {remedy}"]
    distinct = np.concatenate([pairs[:1], pairs[1:][pairs[1:] != pairs[:-1]]])
    edge = distinct >> 1
    mutual = np.count_nonzero(edge[1:] == edge[:-1])
    one_way = np.count_nonzero(edge % (count + 1)) - 2 * mutual  # the rest are self-loops
    backward = np.count_nonzero(distinct & 1) - mutual
    share = 0.5 + abs(backward / (one_way or 1) - 0.5)
    if one_way < 30 or share < 0.9:
        return []
    return [
        f"{share:.0%} of the one-way edges follow the alphabetical order of their genes,"
        f" so the directions are probably not biological. {remedy}"
    ]
