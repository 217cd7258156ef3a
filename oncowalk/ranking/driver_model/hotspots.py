"""Evidence that a gene's missense variants pile up on a few residues.

A gene's variants fall on its residues by a symmetric Dirichlet-multinomial. A neutral gene's
concentration is high, though finite to allow for mutable sites; a driver's may be low.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from oncowalk.model import Floats, Index
from oncowalk.ranking.driver_model.hyperparameters import Hyperparameters
from oncowalk.ranking.driver_model.likelihood import sums
from oncowalk.ranking.driver_model.screens import Screen
from oncowalk.ranking.numerics.mixtures import log_mixture


@dataclass(frozen=True)
class Sites:
    """The distinct residues that missense calls change, in order, and the hits on each."""

    places: NDArray[np.int64]
    """As ``Screen.places``."""
    hits: Floats

    @classmethod
    def of(cls, gene: Index, residue: Index, hits: Floats) -> tuple[Self, NDArray[np.intp]]:
        """The rows' hits added up, and each row's site."""
        places, site = np.unique(gene.astype(np.int64) << 32 | residue, return_inverse=True)
        return cls(places, sums(site, hits, len(places))), site

    @classmethod
    def of_calls(cls, calls: Screen, ratios: Floats) -> Self:
        """A call in a heavily mutated tumour counts as a fraction."""
        placed = calls.missense_like & (calls.residue > 0)
        return cls.of(calls.gene[placed], calls.residue[placed], np.minimum(ratios[placed], 1))[0]

    @classmethod
    def joined(cls, *parts: "Sites") -> Self:
        none = Sites(np.zeros(0, np.int64), np.zeros(0))
        columns = zip(*((it.gene, it.residue, it.hits) for it in (none, *parts)), strict=True)
        return cls.of(*map(np.concatenate, columns))[0]

    @property
    def gene(self) -> Index:
        return (self.places >> 32).astype(np.int32)

    @property
    def residue(self) -> Index:
        return self.places.astype(np.int32)

    def totals(self, genes: int) -> Floats:
        return sums(self.gene, self.hits, genes)

    def excess(self, totals: Floats, residues: Floats, hyper: Hyperparameters) -> Floats:
        """The hits beyond what a mutable site of its gene may have; a hotspot has some."""
        density = (totals / residues)[self.gene]
        return np.maximum(self.hits - hyper.hotspot_floor - hyper.hotspot_fold * density, 0)

    def at(self, places: NDArray[np.int64], values: Floats) -> Floats:
        """Of ``values``, one a site, those at these places; 0 where there is no site."""
        found = np.searchsorted(self.places, places)
        return np.append(values, 0)[found] * (np.append(self.places, -1)[found] == places)


def hotspots(sites: Sites, residues: Floats, hyper: Hyperparameters) -> Floats:
    """Each gene's log Bayes factor, given the number of its residues."""
    if not len(sites.hits):
        return np.zeros(len(residues))
    gene, hits = sites.gene, sites.hits
    diffuse = hyper.neutral_concentration * residues
    neutral = log_dirichlet_multinomial(gene, hits, residues, diffuse)
    clustered = [
        log_dirichlet_multinomial(gene, hits, residues, np.minimum(concentration, diffuse))
        - neutral
        for concentration in hyper.hotspot_concentrations
    ]
    share = hyper.hotspot_share
    shares = np.r_[1 - share, np.full(len(clustered), share / len(clustered))]
    return log_mixture(np.array([np.zeros(len(residues)), *clustered]), shares)


def log_dirichlet_multinomial(
    gene: Index, hits: Floats, residues: Floats, concentration: Floats
) -> Floats:
    """For each gene, the log probability of a sequence of variants with these hits at its sites."""
    each = concentration / residues
    within, several = np.log(each)[gene], hits != 1  # Γ(x + 1) = x·Γ(x)
    within[several] = gammaln(each[gene[several]] + hits[several]) - gammaln(each)[gene[several]]
    return (
        sums(gene, within, len(concentration))
        - gammaln(concentration + sums(gene, hits, len(concentration)))
        + gammaln(concentration)
    )
