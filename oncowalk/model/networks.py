"""Interactions between genes, and how the interacting pairs are coexpressed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from oncowalk.model.arrays import (
    Flags,
    Floats,
    Index,
    Names,
    first_of_each,
    in_use,
    names,
    positions,
    vocabulary,
)

SIGNIFICANT = 0.05
"""The p-value below which a pair counts as coexpressed in a group."""


def is_differential(p_tumor: ArrayLike, p_normal: ArrayLike) -> Flags:
    """The rule of Wei et al.: a pair is coexpressed (p < 0.05) in exactly one of the two groups.

    Parameters
    ----------
    p_tumor, p_normal : array_like
        The p-value of each pair's correlation in tumours and in normals. NaN is not significant.

    Examples
    --------
    >>> is_differential([0.01, 0.01, 0.3, 0.01], [0.4, 0.02, 0.6, float("nan")]).tolist()
    [True, False, False, True]
    """
    return np.less(p_tumor, SIGNIFICANT) != np.less(p_normal, SIGNIFICANT)


@dataclass(frozen=True)
class Network:
    """Edges ``source[i] → target[i]``.

    Except as a reader returns it, a network is tidy: genes sorted and each with an edge, edges
    sorted and distinct, and an undirected edge listed once, with ``source <= target``.

    Parameters
    ----------
    genes : Names
        The genes' names.
    source, target : Index
        The two ends of each edge, as positions in ``genes``.
    weight : Floats, optional
        Each edge's strength.
    directed : bool
        Whether edges run only from source to target.

    Examples
    --------
    >>> network = Network.from_pairs([("TP53", "MDM2"), ("MDM2", "TP53"), ("ATM", "TP53")])
    >>> network.genes.tolist(), network.source.tolist(), network.target.tolist()
    (['ATM', 'MDM2', 'TP53'], [0, 1], [2, 2])
    """

    genes: Names
    source: Index
    target: Index
    weight: Floats | None = None
    directed: bool = False

    def __len__(self) -> int:
        return len(self.source)

    @classmethod
    def from_pairs(cls, pairs: Iterable[tuple[str, str]], *, directed: bool = False) -> "Network":
        """The tidy, unweighted network of these (source, target) pairs.

        Parameters
        ----------
        pairs : iterable of (str, str)
            The edges; repeats are merged.
        directed : bool
            Whether the order within a pair counts.

        Examples
        --------
        >>> len(Network.from_pairs([("A", "B"), ("B", "A")], directed=True))
        2
        """
        genes, ends = vocabulary(names(gene for pair in pairs for gene in pair))
        return cls(genes, ends[0::2], ends[1::2], None, directed).renamed(genes)

    @classmethod
    def union(cls, networks: Sequence["Network"]) -> "Network":
        """All the edges; directed if any part is, an undirected edge then running both ways.

        Parameters
        ----------
        networks : sequence of Network
            Where there are several, each one's weights are divided by its largest.

        Examples
        --------
        >>> parts = [Network.from_pairs([("A", "B")]), Network.from_pairs([("B", "C")])]
        >>> Network.union(parts).genes.tolist()
        ['A', 'B', 'C']
        """
        if len(networks) == 1:
            return networks[0].renamed(networks[0].genes)
        directed = any(network.directed for network in networks)
        weighted = any(network.weight is not None for network in networks)
        sources, targets, weights, offset = [], [], [], 0
        for network in networks:
            ends = (network.source + offset, network.target + offset)
            for source, target in (ends, ends[::-1])[: 1 + (directed and not network.directed)]:
                sources.append(source)
                targets.append(target)
                weights.append(network._relative_weight())
            offset += len(network.genes)
        genes = np.concatenate([network.genes for network in networks])
        weight = np.concatenate(weights) if weighted else None
        joined = cls(genes, np.concatenate(sources), np.concatenate(targets), weight, directed)
        return joined.renamed(genes)

    def differential(self, pairs: "Coexpression") -> "Network":
        """The edges, either way round, whose pair is differential.

        Parameters
        ----------
        pairs : Coexpression
            An edge that it does not list is left out.
        """
        position = positions(pairs.genes, self.genes).astype(np.int64)
        ends = (
            position[pairs.source[pairs.differential]],
            position[pairs.target[pairs.differential]],
        )
        keys = np.minimum(*ends) * len(self.genes) + np.maximum(*ends)
        own = np.minimum(self.source, self.target).astype(np.int64) * len(self.genes)
        kept = np.isin(own + np.maximum(self.source, self.target), keys[np.minimum(*ends) >= 0])
        weight = None if self.weight is None else self.weight[kept]
        edges = replace(self, source=self.source[kept], target=self.target[kept], weight=weight)
        return edges.renamed(self.genes)

    def _relative_weight(self) -> Floats:
        """Weights as shares of the largest, which makes different networks' scales comparable."""
        if self.weight is None or not self.weight.any():
            return np.ones(len(self))
        return self.weight / float(np.abs(self.weight).max())

    def renamed(self, symbols: Names) -> "Network":
        """The tidy network under new names; of edges that coincide, the heaviest stays.

        Parameters
        ----------
        symbols : Names
            The new name of each of ``genes``; "" leaves that gene out.

        Examples
        --------
        >>> network = Network.from_pairs([("MLL2", "TP53"), ("KMT2D", "TP53")])
        >>> len(network.renamed(names(["KMT2D", "KMT2D", "TP53"])))
        1
        """
        genes, position = vocabulary(symbols)
        source, target = position[self.source], position[self.target]
        if not self.directed:
            source, target = np.minimum(source, target), np.maximum(source, target)
        # Two names of one gene do not make it interact with itself.
        lost = (source < 0) | (target < 0) | ((source == target) & (self.source != self.target))
        key = np.where(lost, -1, source.astype(np.int64) * len(genes) + target)
        rows = first_of_each(key) if self.weight is None else first_of_each(key, -self.weight)
        genes, moved = in_use(genes, source[rows], target[rows])
        weight = None if self.weight is None else self.weight[rows]
        return Network(genes, moved[source[rows]], moved[target[rows]], weight, self.directed)


@dataclass(frozen=True)
class Coexpression:
    """Unordered pairs of genes with their correlations; NaN where a group has none.

    Parameters
    ----------
    genes : Names
        The genes' names.
    source, target : Index
        The two genes of each pair, as positions in ``genes``.
    r_tumor, p_tumor, r_normal, p_normal : Floats
        Each pair's correlation and its p-value, in tumours and in normals.

    Examples
    --------
    >>> from oncowalk.loader.coexpression import read_coexpression
    >>> pairs = read_coexpression([("TP53", "MDM2"), ("MDM2", "TP53")]).value
    >>> len(pairs), len(pairs.renamed(pairs.genes))
    (2, 1)
    """

    genes: Names
    source: Index
    target: Index
    differential: Flags
    """By `is_differential`, unless a table of pairs says otherwise."""
    r_tumor: Floats
    p_tumor: Floats
    r_normal: Floats
    p_normal: Floats
    q_change: Floats
    """The false-discovery rate of Fisher's z test that the two correlations differ."""

    def __len__(self) -> int:
        return len(self.source)

    def renamed(self, symbols: Names) -> "Coexpression":
        """Each pair once, under new names; where pairs coincide, a differential one stays.

        Parameters
        ----------
        symbols : Names
            The new name of each of ``genes``; "" leaves that gene out.
        """
        genes, position = vocabulary(symbols)
        ends = position[self.source], position[self.target]
        source, target = np.minimum(*ends), np.maximum(*ends)
        lost = (source < 0) | ((source == target) & (self.source != self.target))
        key = np.where(lost, -1, source.astype(np.int64) * len(genes) + target)
        rows = first_of_each(key, ~self.differential)
        genes, moved = in_use(genes, source[rows], target[rows])
        statistics = (self.r_tumor, self.p_tumor, self.r_normal, self.p_normal, self.q_change)
        return Coexpression(
            genes,
            moved[source[rows]],
            moved[target[rows]],
            self.differential[rows],
            *(column[rows] for column in statistics),
        )
