"""What the graph suggests about each gene, never counting the gene's own evidence.

Sources are the seeds and the genes under selection. Each measure asks how much more source
weight lies near a gene than would by chance, shrunk towards "no more" where little is known.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from oncowalk.model import Coexpression, Flags, Floats, Names, Network, Ontology, positions
from oncowalk.model.arrays import vocabulary
from oncowalk.ranking.driver_model.hyperparameters import Hyperparameters
from oncowalk.ranking.numerics.adjacency import adjacency
from oncowalk.ranking.numerics.enrichment import annotation_matrix


@dataclass(frozen=True)
class Sources:
    """The seeds and the genes under selection, each with a weight from 0 to 1."""

    genes: Names
    weight: Floats

    @classmethod
    def of(cls, genes: Names, log_bf: Floats, seeds: Names, hyper: Hyperparameters) -> "Sources":
        """A gene weighs its chance of being selected, and a seed at least what seeds average."""
        seeds, favored = vocabulary(seeds)[0], log_bf > 0
        chosen = vocabulary(np.concatenate([genes[favored], seeds]))[0]
        seed = positions(chosen, seeds) >= 0
        evidence = np.append(log_bf[favored], -np.inf)[positions(chosen, genes[favored])]
        odds = hyper.source_odds + seed * min(
            hyper.seed_drivers / max(len(seeds), 1), hyper.seed_max_odds
        )
        weight = expit(evidence + np.log(odds))
        weight[weight < hyper.source_min_weight] = 0
        weight = np.maximum(weight, seed * (weight[seed].sum() + 1) / (len(seeds) + 1))
        return cls(chosen[weight > 0], weight[weight > 0])

    def among(self, genes: Names) -> Floats:
        return values_of(genes, self.genes, self.weight)


@dataclass(frozen=True)
class Walk:
    """A walk of one or two steps, blind to direction, that may not end where it began."""

    genes: Names
    links: csr_array
    degree: Floats
    hyper: Hyperparameters

    @classmethod
    def on(cls, network: Network, hyper: Hyperparameters) -> "Walk":
        links = adjacency(network, directed=False, self_loops=False, weighted=True)
        links.data = np.abs(links.data) / (np.abs(links.data).max(initial=0) or 1)
        return cls(network.genes, links, links.sum(axis=1), hyper)

    @property
    def per_link(self) -> Floats:
        return np.divide(1, self.degree, out=np.zeros(len(self.degree)), where=self.degree > 0)

    def arrivals(self, sources: Floats) -> Floats:
        """The source weight that reaches each gene from the others."""
        direct = self.links @ sources
        returning = sources * (self.links.power(2) @ self.per_link)
        onward = np.maximum(self.links @ (direct * self.per_link) - returning, 0)
        return self.mixed(direct, onward)

    def mixed(self, one_step: Floats, two_steps: Floats) -> Floats:
        """The weighted mean of what arrives in one step and in two."""
        share = self.hyper.second_step_share
        return (1 - share) * one_step + share * two_steps

    def enrichment(self, sources: Floats) -> Floats:
        """The log of arrivals over those of a gene of the same degree with random neighbours."""
        total = self.degree @ sources
        if not total:
            return np.zeros(len(sources))
        expected = self.degree * total / self.degree.sum()
        pseudocount = self.hyper.network_pseudocount * (self.degree @ sources**2) / total
        return np.log((self.arrivals(sources) + pseudocount) / (expected + pseudocount))


@dataclass(frozen=True)
class GoTerms:
    """Genes × GO terms, without the terms too small or too general to tell genes apart."""

    genes: Names
    members: csr_array
    sizes: Floats

    @classmethod
    def of(cls, ontology: Ontology, hyper: Hyperparameters) -> "GoTerms":
        members = annotation_matrix(ontology, ontology.genes)
        sizes = np.bincount(members.indices, minlength=members.shape[1]).astype(float)
        fewest, most = hyper.go_term_sizes
        useful = np.flatnonzero((sizes >= fewest) & (sizes <= most))
        members = members[:, useful]
        members.data = np.ones(members.nnz)  # astype would sort the indices first
        return cls(ontology.genes, members, sizes[useful])

    def enrichment(self, sources: Floats) -> Floats:
        """The log enrichment in other sources of each of a gene's terms, summed, over √terms."""
        terms = np.diff(self.members.indptr)
        active = np.flatnonzero((sources > 0) & (terms > 0))
        if not len(active):
            return np.zeros(len(sources))
        rows, weight = self.members[active], sources[active]
        pseudocount = weight @ weight / weight.sum()
        observed = rows.T @ weight + pseudocount
        expected = (self.sizes - 1) * weight.sum() / np.count_nonzero(terms) + pseudocount
        total = self.members @ np.log(observed / expected)
        row = np.repeat(np.arange(len(active)), terms[active])
        total[active] += np.bincount(row, np.log1p(-weight[row] / observed[rows.indices]))
        return total / np.sqrt(np.maximum(terms, 1))


def rewiring(
    pairs: Coexpression, network: Network | None, genes: Names, hyper: Hyperparameters
) -> Floats:
    """The log of a gene's differentially coexpressed pairs over the number usual for its degree."""
    tested = np.isfinite(pairs.q_change)
    changed = pairs.q_change < hyper.coexpression_q if tested.any() else pairs.differential
    # Pairs computed elsewhere often list only those that changed, out of the network's.
    listed = network if network is not None and changed.all() and not tested.any() else pairs
    observed = _ends(pairs, changed, genes)
    possible = _ends(listed, tested if tested.any() else np.ones(len(listed), dtype=bool), genes)
    possible = np.maximum(possible, observed)
    expected = possible * observed.sum() / max(possible.sum(), 1)
    pseudocount = hyper.coexpression_pseudocount
    return np.log((observed + pseudocount) / (expected + pseudocount))


def _ends(pairs: Coexpression | Network, kept: Flags, genes: Names) -> Floats:
    ends = np.concatenate([pairs.source[kept], pairs.target[kept]])
    return values_of(
        genes, pairs.genes, np.bincount(ends, minlength=len(pairs.genes)).astype(float)
    )


def values_of(wanted: Names, genes: Names, values: Floats) -> Floats:
    """The values of the wanted genes; 0 for those not among ``genes``."""
    return np.append(values, 0)[positions(wanted, genes)]
