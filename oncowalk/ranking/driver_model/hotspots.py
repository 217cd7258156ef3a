"""Evidence that a gene's missense variants pile up on a few residues.

Variants choose residues as from a Pólya urn: each one makes its residue likelier for the next. A
neutral gene's urn starts well stocked, which allows for mutable sites; a driver's may start
nearly empty.
"""

import numpy as np
from scipy.special import gammaln

from oncowalk.model import Floats, Index
from oncowalk.ranking.driver_model.background import Traits
from oncowalk.ranking.driver_model.likelihood import log_mixture, sums
from oncowalk.ranking.driver_model.screens import Screen

NEUTRAL_STOCK = 0.3
"""Balls in a neutral gene's urn, for each residue."""
DRIVER_STOCKS = (10.0, 50.0, 200.0)
"""Balls in a clustering driver's urn, in all."""
CLUSTERING = 0.15
"""The share of drivers whose variants cluster."""
SHORT_PROTEIN = 250.0


def hotspots(calls: Screen, surprises: Floats, traits: Traits) -> Floats:
    """The log Bayes factor of each gene. A call in a heavily mutated tumour counts as a part."""
    placed = (calls.consequence == 1) & (calls.residue > 0)
    if not placed.any():
        return np.zeros(len(traits.length))
    keys = calls.gene[placed].astype(np.int64) << 32 | calls.residue[placed]
    sites, site = np.unique(keys, return_inverse=True)
    hits = sums(site, np.minimum(surprises[placed], 1), len(sites))
    gene = (sites >> 32).astype(np.int32)
    residues = np.maximum(np.nan_to_num(traits.length / 3, nan=SHORT_PROTEIN), traits.reach)
    neutral = log_urn(gene, hits, residues, NEUTRAL_STOCK * residues)
    stocks = (np.minimum(stock, NEUTRAL_STOCK * residues) for stock in DRIVER_STOCKS)
    clustered = [log_urn(gene, hits, residues, stock) - neutral for stock in stocks]
    shares = np.r_[1 - CLUSTERING, np.full(len(clustered), CLUSTERING / len(clustered))]
    return log_mixture(np.array([np.zeros(len(residues)), *clustered]), shares)


def log_urn(gene: Index, hits: Floats, residues: Floats, stock: Floats) -> Floats:
    """For each gene, the log probability of a sequence of draws with these hits at its sites."""
    each = stock / residues
    within = sums(gene, gammaln(each[gene] + hits) - gammaln(each)[gene], len(stock))
    return within - gammaln(stock + sums(gene, hits, len(stock))) + gammaln(stock)
