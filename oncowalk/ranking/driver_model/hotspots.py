"""Evidence that a gene's missense variants pile up on a few residues.

A gene's variants fall on its residues by a symmetric Dirichlet-multinomial. A neutral gene's
concentration is high, though finite to allow for mutable sites; a driver's may be low.
"""

import numpy as np
from scipy.special import gammaln

from oncowalk.model import Floats, Index
from oncowalk.ranking.driver_model.background import Traits
from oncowalk.ranking.driver_model.hyperparameters import Hyperparameters
from oncowalk.ranking.driver_model.likelihood import sums
from oncowalk.ranking.driver_model.screens import Screen
from oncowalk.ranking.numerics.mixtures import log_mixture


def hotspots(calls: Screen, ratios: Floats, traits: Traits, hyper: Hyperparameters) -> Floats:
    """Each gene's log Bayes factor. A call in a heavily mutated tumour counts as a fraction."""
    placed = calls.missense_like & (calls.residue > 0)
    if not placed.any():
        return np.zeros(len(traits.length))
    sites, site = np.unique(calls.places[placed], return_inverse=True)
    hits = sums(site, np.minimum(ratios[placed], 1), len(sites))
    gene = (sites >> 32).astype(np.int32)
    residues = np.maximum(
        np.nan_to_num(traits.length / 3, nan=hyper.default_residues), traits.last_residue
    )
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
    within = sums(gene, gammaln(each[gene] + hits) - gammaln(each)[gene], len(concentration))
    return (
        within
        - gammaln(concentration + sums(gene, hits, len(concentration)))
        + gammaln(concentration)
    )
