"""Effect sizes: how many more calls a gene has than its background explains."""

import numpy as np
from scipy.special import betaincinv

from oncowalk.model import Flags, Floats
from oncowalk.model.alterations import POINT_VARIANTS
from oncowalk.ranking.driver_model.evidence import Evidence

_TAIL = 0.025
_HIGHEST_LIMIT = 1e6
"""Stands for no upper limit, where a gene's background is all but unknown."""


def neutral_calls(evidence: Evidence) -> tuple[Floats, Floats, Floats]:
    """Missense and truncating calls (2 × genes), those expected, and that expectation's shape.

    A gene's rate is taken as gamma-distributed, with the spread σ, and updated by its silent
    calls. Repeated truncations count in full here, as they do in dNdScv.
    """
    size = len(evidence.assayed)
    observed, expected, variance = np.zeros((2, size)), np.zeros((2, size)), np.zeros(size)
    for fit in evidence.fits:
        background, shape = fit.background, 1 / np.expm1(fit.background.sigma**2)
        least_seen = min(len(shape) / evidence.hyper.exome_genes, 1)
        # With no list of genes, the fit may spread the calls over more than an exome has.
        means = background.expected * max(least_seen / background.share_seen, 1)
        rate = (shape + background.counts[0]) / (shape + means[0])
        own = fit.on_genome(means[1:] * rate)
        expected += own
        variance += own.sum(axis=0) ** 2 * fit.on_genome(1 / (shape + background.counts[0]))
        repeats = fit.screen.weights(fit.hyper)
        observed += fit.screen.tallies(fit.weights / repeats, size)[2:]
    shape = np.divide(expected.sum(axis=0) ** 2, variance, np.ones(size), where=variance > 0)
    return observed, expected, shape


def dnds(evidence: Evidence, genes: Flags) -> dict[str, Floats]:
    """dN/dS of these genes' missense and truncating variants, with exact 95% intervals.

    Notes
    -----
    With n calls, e expected, and a rate of gamma shape k, dN/dS is n/e. Its limits are
    ``k/e · x/(1 − x)``, with x the 2.5% point of Beta(n, k) and the 97.5% point of Beta(n + 1, k).
    """
    observed, expected, shape = (it[..., genes] for it in neutral_calls(evidence))
    # A 0/1 matrix does not tell a call's class.
    expected *= all(POINT_VARIANTS.mask(fit.screen.kind).all() for fit in evidence.fits)
    columns = {}
    for name, n, mean in zip(("missense", "truncating"), observed, expected, strict=True):
        known = np.where(mean > 0, mean, np.nan)
        columns[f"dnds_{name}"] = n / known
        columns[f"dnds_{name}_low"], columns[f"dnds_{name}_high"] = ratio_limits(n, known, shape)
    return columns


def ratio_limits(calls: Floats, expected: Floats, shape: Floats) -> tuple[Floats, Floats]:
    """The 95% limits of ``calls / expected``, as :func:`dnds` gives them."""
    low = np.where(calls > 0, betaincinv(np.maximum(calls, 1e-9), shape, _TAIL), 0)
    rest = betaincinv(shape, calls + 1, _TAIL)  # 1 − x, as x itself may round to 1
    high = np.minimum(shape / expected * (1 - rest) / rest, _HIGHEST_LIMIT)
    return shape / expected * low / (1 - low), high
