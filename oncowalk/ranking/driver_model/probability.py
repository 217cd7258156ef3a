"""The probability that a cohort selects each gene, and the genes that are called drivers."""

import numpy as np
from scipy.special import expit

from oncowalk.model import Flags, Floats, Names
from oncowalk.model.rankings import CANDIDATE, DRIVER
from oncowalk.ranking.driver_model.empirical_bayes import fit_shares, log_share_seen
from oncowalk.ranking.driver_model.hyperparameters import Hyperparameters


def probabilities(
    log_bf: Floats, log_prior: Floats, assayed: Flags, unseen: int, hyper: Hyperparameters
) -> Floats:
    """Posterior probabilities, under a prior that is trusted as far as the cohort bears it out.

    Parameters
    ----------
    log_bf
        For selection in this cohort.
    log_prior
        The score's prior, to within a constant.
    assayed, unseen
        The genes that were tested, and how many more were but are not listed.
    hyper
        The model's constants.

    Notes
    -----
    With x the prior, the odds of selection are ``a + b·√x + c·x``. The cohort's Bayes factors fit
    a, b and c, so drivers that the prior did not expect raise the odds of all such genes.

    Examples
    --------
    >>> log_bf = np.r_[20, 0, np.full(998, -2.0)]
    >>> found = probabilities(log_bf, np.zeros(1000), np.ones(1000, bool), 0, Hyperparameters())
    >>> found[:2].round(1).tolist()
    [1.0, 0.0]
    """
    found = np.zeros(len(log_bf))
    if not assayed.any():
        return found
    powers, strengths, drivers = np.transpose(hyper.probability_mixture)
    prior = log_prior[assayed]
    prior = np.minimum(prior - np.median(prior), hyper.probability_max_prior)
    parts = np.exp(np.outer(prior, powers))
    genes = len(prior) + unseen
    parts /= parts.sum(axis=0) * (genes + hyper.baseline_pseudocount) / genes
    evidence = log_bf[assayed] + log_share_seen(assayed, unseen)
    odds = parts @ fit_shares(parts, evidence, strengths, drivers)
    found[assayed] = expit(np.log(np.minimum(odds, hyper.probability_max_odds)) + evidence)
    return found


def driver_calls(probability: Floats, supported: Flags, hyper: Hyperparameters) -> Names:
    """ "driver", "candidate" or "" for each gene.

    Parameters
    ----------
    probability
        That the gene is selected.
    supported
        Whether the cohort's own calls speak for it; no other gene is called.
    hyper
        The model's constants.

    Examples
    --------
    >>> found = np.array([0.99, 0.99, 0.8, 0.6, 0.01])
    >>> driver_calls(found, np.ones(5, bool), Hyperparameters()).tolist()
    ['driver', 'driver', 'driver', 'candidate', '']
    """
    chance = np.where(supported, probability, 0)
    ordered = np.sort(chance)[::-1]
    false_share = np.cumsum(1 - ordered) / np.arange(1, len(ordered) + 1)
    refused = ordered[(false_share > hyper.driver_fdr) | (ordered < hyper.driver_min_probability)]
    call = np.full(len(chance), "", dtype=object)
    call[chance >= hyper.candidate_min_probability] = CANDIDATE
    call[chance > refused.max(initial=0)] = DRIVER
    return call
