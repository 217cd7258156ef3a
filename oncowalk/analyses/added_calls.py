"""Evidence that selection adds a few patients to a gene, whatever its length."""

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from scipy.special import logsumexp

from oncowalk.model import Floats
from oncowalk.ranking.driver_model.likelihood import sums
from oncowalk.ranking.driver_model.variant_fit import VariantFit

_SHARES = (0.01, 0.02)
"""The shares of patients in whom weak selection may add a call, equally likely."""
_FEWEST_ADDED = 2.0
_NODES, _WEIGHTS = hermegauss(9)


def added_log_bf(fit: VariantFit, expected: Floats, variance: Floats) -> Floats:
    """Each gene's log Bayes factor for δ more calls; 0 for one that was not assayed.

    Parameters
    ----------
    fit
        One screen of variants.
    expected, variance
        The mean and variance of every gene's background μ, given its silent calls.

    Notes
    -----
    With s a call's burden ratio, the factor is ``E[∏ (1 + δ·s/μ)]·exp(−δ)``, over δ and over the
    posterior of a log-normal μ. So a call in a hypermutated tumour says little.
    """
    expected = np.maximum(expected, 1e-3)
    spread = np.log1p(variance / expected**2)
    means = expected * np.exp(np.outer(_NODES, np.sqrt(spread)) - spread / 2)
    observed = fit.on_genome(fit.background.counts[1:].sum(axis=0))
    neutral = np.log(_WEIGHTS)[:, None] + observed * np.log(means) - means
    gene, weights, patients = (
        fit.calls.gene,
        fit.weights[fit.rows],
        np.count_nonzero(fit.screen.burden),
    )
    selected = [
        at_node + sums(gene, weights * np.log1p(added * fit.ratios / mean[gene]), len(mean)) - added
        for added in (max(share * patients, _FEWEST_ADDED) for share in _SHARES)
        for at_node, mean in zip(neutral, means, strict=True)
    ]
    log_bf = logsumexp(selected, axis=0) - logsumexp(neutral, axis=0) - np.log(len(_SHARES))
    return log_bf * fit.background.assayed
