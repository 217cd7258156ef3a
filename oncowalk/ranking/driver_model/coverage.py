"""Weights that keep the background right where some tumours were read more deeply in some genes.

Deep reading adds calls of every kind to a gene, so its silent calls show it. Left alone, they
raise the gene's background in every tumour and hide its selection in the rest.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from oncowalk.model import Flags, Floats
from oncowalk.ranking.driver_model.background import Background
from oncowalk.ranking.driver_model.hyperparameters import Hyperparameters
from oncowalk.ranking.driver_model.likelihood import sums
from oncowalk.ranking.driver_model.screens import Screen
from oncowalk.ranking.numerics.mixtures import log_mixture

ROUNDS = 30


@dataclass(frozen=True)
class DeepReading:
    """A weight for each call of a screen, and how many genes and patients were read deeply."""

    weights: Floats
    genes: int
    patients: int
    everyone: bool
    """Whether no patients stand out, as when the genes are hypermutated."""


def deep_reading(
    screen: Screen, background: Background, hyper: Hyperparameters
) -> DeepReading | None:
    """None unless several genes have far too many silent calls.

    Notes
    -----
    With z the chance, from their other calls, that a patient was read deeply, and f a gene's extra
    silent calls in such patients over those expected, a call weighs 1 / (1 + z·f). That takes a
    weight L from each class of the gene's calls. If the altering calls lose more than the silent
    ones explain, with r their expected ratio, they get back whatever exceeds::

        r·(L_silent + 1) + deep_margin·√((L_silent + 1)·r·(1 + r))
    """
    size = len(background.assayed)
    expected = np.zeros((3, size))
    # Where genes without a call are missing, the rest have more than their rates predict.
    expected[:, background.assayed] = background.expected / background.share_seen
    silent = screen.take(screen.coding & ~screen.altering)
    if not len(silent):
        return None
    spread = max(float(np.expm1(np.median(background.sigma) ** 2)), hyper.deep_overdispersion)
    counts = sums(silent.gene, np.ones(len(silent)), size)
    genes = _deep_genes(counts, expected[0], spread, hyper) > 0.5
    if genes.sum() < hyper.deep_min_genes:
        return None
    log_odds = _deep_patients(screen, genes, expected[:, genes].sum(axis=1), hyper)
    everyone = log_odds is None
    if log_odds is None:
        if genes.sum() < hyper.deep_min_genes_alike:
            return None
        log_odds = np.tile(np.where(screen.burden > 0, np.inf, -np.inf), (4, 1))
    deep = expit(log_odds[0])
    seen, share = (
        sums(silent.gene, deep[silent.patient], size),
        np.average(deep, weights=screen.burden),
    )
    usual = expected[0] * share
    typical = seen[genes].sum() / usual[genes].sum()
    by_others = expit(log_odds[screen.consequence * genes[screen.gene], screen.patient])
    placed = np.log((1 + by_others * typical) / (1 + share * typical)) * screen.altering
    crowding = np.logaddexp(0, sums(screen.gene, placed, size)) - np.log(2)
    factor = (seen + 1) / (usual + 1 / typical)
    extra = _deep_genes(seen, usual, spread, hyper, crowding) * np.maximum(factor - 1, 0)
    lost = 1 - 1 / (1 + by_others * extra[screen.gene])
    totals = screen.tallies(lost, size)
    ratio, noise = expected[1:] / (expected[0] + 1e-9), totals[1] + 1
    explained = ratio * noise + hyper.deep_margin * np.sqrt(noise * ratio * (1 + ratio))
    kept_off = np.ones((4, size))
    kept_off[2:] = np.minimum(explained / (totals[2:] + 1e-9), 1)
    weights = 1 - lost * kept_off[screen.consequence, screen.gene] * ~_recurrent(screen, hyper)
    return DeepReading(weights, int(genes.sum()), int((deep > 0.5).sum()), everyone)


def _recurrent(screen: Screen, hyper: Hyperparameters) -> Flags:
    """The altering calls at residues that many patients share, which depth does not explain."""
    placed = screen.altering & (screen.residue > 0)
    _, place, calls = np.unique(screen.places[placed], return_inverse=True, return_counts=True)
    fewest = max(2, hyper.deep_exempt_share * np.count_nonzero(screen.burden))
    placed[placed] = calls[place] >= fewest
    return placed


def _deep_genes(
    silent: Floats,
    expected: Floats,
    spread: float,
    hyper: Hyperparameters,
    crowding: Floats | float = 0,
) -> Floats:
    """Each gene's chance that its negative binomial mean is one of ``deep_factors`` too high.

    ``crowding`` is the log Bayes factor from its altering calls' lying in the deeply read patients,
    which is all that shows a short gene.
    """
    shape, factors = 1 / spread, np.array([1, *hyper.deep_factors])[:, None]
    scale = np.log(shape + factors * expected)
    logs = silent * (np.log(factors) - scale) - shape * scale
    log_bf = log_mixture(logs[1:], np.ones(len(logs) - 1)) - logs[0] + crowding
    (share, most), assayed = hyper.deep_gene_shares, expected > 0
    for _ in range(ROUNDS // 3):
        chance = expit(log_bf + logit(share)) * assayed
        share = min(max(chance.sum() / assayed.sum(), 1e-4), most)
    return np.asarray(chance)


def _deep_patients(
    screen: Screen, genes: Flags, expected: Floats, hyper: Hyperparameters
) -> Floats | None:
    """Each patient's log odds of having extra calls in ``genes``; None if all are alike.

    A mixture of two Poisson distributions. Altering calls help to place a patient, which can only
    cost a driver evidence. There is a row for each ``Screen.consequence``, which leaves out one
    such call of the patient's.
    """
    burden = screen.burden
    on, calls = burden > 0, screen.take(genes[screen.gene] & screen.coding)
    silent, altering = (
        sums(calls.patient, kind.astype(float), len(burden))[on]
        for kind in (~calls.altering, calls.altering)
    )
    share, ratio = burden[on] / burden.sum(), expected[1:].sum() / expected[0]
    usual, size = share * expected[0], share**hyper.deep_burden_power
    deep = np.where(silent > 0, 0.9, 0.1)
    for _ in range(ROUNDS):
        prior = float(np.clip(deep.mean(), 0.01, 0.99))
        extra = size * max(deep @ (silent - usual), 1e-6) / max(deep @ size, 1e-9)
        selected = max(np.mean(altering - ratio * (usual + deep * extra)), 0)
        each_silent = np.log1p(extra / usual)
        each_altering = np.log1p(ratio * extra / (ratio * usual + selected + 1e-9))
        log_odds = silent * each_silent + altering * each_altering - (1 + ratio) * extra
        log_odds += logit(prior)
        deep = expit(log_odds)

    def log_likelihood(mean: Floats) -> Floats:
        """Of each patient's calls, if ``mean`` silent ones are expected."""
        other = ratio * mean + selected + 1e-9
        return np.asarray(silent * np.log(mean) - mean + altering * np.log(other) - other)

    mixed = np.logaddexp(
        np.log1p(-prior) + log_likelihood(usual), np.log(prior) + log_likelihood(usual + extra)
    )
    alike = max(
        log_likelihood(usual + prior * extra.sum() * spread / spread.sum()).sum()
        for spread in (share, size)
    )
    if mixed.sum() - alike < hyper.deep_log_ratio:
        return None
    rows = np.full((4, len(burden)), -np.inf)
    rows[:, on] = log_odds - np.array([0 * deep, each_silent, each_altering, each_altering])
    return rows
