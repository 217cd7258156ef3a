"""Evidence that a gene has more calls than its background explains.

A neutral gene's calls are Poisson, at a rate that is log-normal about a regression, and fall on
tumours in proportion to their burden. Selection multiplies the missense and the truncating rate,
each by a factor ω, and its extra calls depend far less on burden. The Bayes factor is a weighted
mean over the pairs of ω.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from oncowalk.model import Flags, Floats
from oncowalk.model.alterations import POINT_VARIANTS
from oncowalk.ranking.driver_model.background import Background
from oncowalk.ranking.driver_model.hyperparameters import Hyperparameters
from oncowalk.ranking.driver_model.likelihood import log_marginal, sums
from oncowalk.ranking.driver_model.screens import Screen
from oncowalk.ranking.numerics.mixtures import log_mixture

_LEAST_LOG = -600.0


@dataclass(frozen=True)
class Excess:
    """Log Bayes factors, one a gene of the background; the first two add up."""

    frequency: Floats
    truncation: Floats
    """What is gained by letting truncating variants be favoured over missense ones."""
    loss_of_function: Floats
    """The evidence that truncating variants are selected at all."""
    selected: Floats
    """The first two together, but for selection in this very cohort, and so without a floor."""
    missense_led: Floats
    """Not a factor: if it is selected, the chance that this favours missense variants."""


def burden_ratios(screen: Screen, calls: Screen, hyper: Hyperparameters) -> Floats:
    """For each of ``calls``, its tumour's share of selected calls over its share of neutral ones.

    Indels and substitutions have separate burdens, as mismatch repair and POLE raise one each.
    A 0/1 matrix hides a gene's repeated calls in one tumour, so there all tumours count alike.
    """
    if not POINT_VARIANTS.mask(screen.kind).all():
        return np.ones(len(calls))
    coding = screen.take(screen.coding)
    size = int(screen.patient.max()) + 1
    counts = np.bincount(coding.indel * size + coding.patient, minlength=2 * size).reshape(2, size)
    burden = counts.sum(axis=0)
    usual = np.maximum(counts.sum(axis=1, keepdims=True), 1e-9) / burden.sum()
    pseudocount = hyper.indel_pseudocount
    neutral = burden * (counts + pseudocount * usual) / (burden + pseudocount)
    selected = burden**hyper.burden_power * (burden > 0)
    is_indel = calls.indel.astype(np.intp)
    share = neutral[is_indel, calls.patient] / neutral.sum(axis=1)[is_indel]
    return selected[calls.patient] / selected.sum() / share


def omega_pairs(
    hyper: Hyperparameters, *, truncations: bool = True
) -> tuple[NDArray[np.intp], NDArray[np.intp], Floats]:
    """Every pair of ω but (1, 1), as two positions in ``omegas``, and each pair's prior weight."""
    truncating_shares = hyper.truncating_weights if truncations else (1.0,)
    shares = np.outer(hyper.missense_weights, truncating_shares).ravel()[1:]
    return *np.divmod(np.arange(len(shares)) + 1, len(truncating_shares)), shares / shares.sum()


def usual_missense_led(hyper: Hyperparameters) -> float:
    """The prior chance that selection favours missense variants over truncating ones."""
    missense, truncating, shares = omega_pairs(hyper)
    return float(shares[truncating < missense].sum())


def excess(
    background: Background,
    calls: Screen,
    ratios: Floats,
    weights: Floats,
    hyper: Hyperparameters,
    missense_led: Floats | None = None,
) -> Excess:
    """Each gene's Bayes factor for selection against its background rate.

    Parameters
    ----------
    background
        Fitted to the whole screen.
    calls
        That screen's most disruptive call for each gene and patient.
    ratios, weights
        For each of ``calls``, its ``burden_ratios`` and its ``Screen.weights``.
    hyper
        The model's constants.
    missense_led
        Each gene's own value in place of ``usual_missense_led``.
    """
    assayed, counts, expected = background.assayed, background.counts, background.expected
    total, size = counts.sum(axis=0), len(assayed)

    def likelihood(factors: Floats) -> Floats:
        exposure = expected[0] + factors @ expected[1:]
        return log_marginal(total, exposure, background.sigma)

    mixture, omegas = np.array(hyper.neutral_mixture), np.array(hyper.omegas)
    neutral_omegas, neutral_shares = mixture[:, :2], mixture[:, 2]
    neutral = log_mixture(
        np.log(neutral_omegas) @ counts[1:] + likelihood(neutral_omegas), neutral_shares
    )
    if (unsure := background.unmeasured).any():
        sigma = background.sigma[unsure]
        exposure = np.exp(hyper.giant_sigmas * sigma) * expected.sum(axis=0)[unsure]
        giant = total[unsure] * hyper.giant_sigmas * sigma
        giant += log_marginal(total[unsure], exposure, sigma)
        neutral[unsure] = np.logaddexp(neutral[unsure], giant + np.log(hyper.giant_share))
    missense, truncating, shares = omega_pairs(hyper, truncations=bool(expected[2].any()))
    pairs = omegas[np.column_stack([missense, truncating])]

    slot = calls.truncating * size + calls.gene
    gains = [sums(slot, weights * np.log1p((omega - 1) * ratios), 2 * size) for omega in omegas]
    gain = np.reshape(gains, (-1, 2, size))[:, :, assayed]
    marginal = likelihood(pairs)
    unlinked = gain[missense, 0] + gain[truncating, 1] + marginal
    linked = np.log(pairs) @ counts[1:] + marginal
    top = np.maximum(unlinked.max(axis=0), linked.max(axis=0))
    factor = (1 - hyper.burden_linked_share) * np.exp(np.maximum(unlinked - top, _LEAST_LOG))
    factor += hyper.burden_linked_share * np.exp(np.maximum(linked - top, _LEAST_LOG))
    led = truncating < missense
    tilt = np.ones((2, 1))
    if missense_led is not None and not led.all():
        own, usual = missense_led[assayed], shares[led].sum()
        tilt = np.array([own / usual, (1 - own) / (1 - usual)])

    def summed(kept: Flags) -> Floats:
        return (tilt * (shares * kept * np.array([led, ~led]) @ factor)).sum(axis=0)

    def spread(values: Floats) -> Floats:
        every = np.zeros(size)
        every[assayed] = values
        return every

    def averaged(kept: Flags) -> Floats:
        floor, rest = hyper.unselected_share, 1 - hyper.unselected_share
        logs = np.logaddexp(np.log(floor), np.log(rest * summed(kept)) + top - neutral)
        return spread(logs - np.log(floor + rest * shares[kept].sum()))

    whole, unfavored = averaged(shares > 0), averaged(truncating <= missense)
    loss_of_function = whole - averaged(truncating == 0)
    loss_of_function[assayed] *= counts[2] >= hyper.suppressor_min_share * counts[1:].sum(axis=0)
    every_pair = summed(shares > 0)
    selected, share_led = np.log(every_pair) + top - neutral, summed(led) / every_pair
    return Excess(
        unfavored, whole - unfavored, loss_of_function, spread(selected), spread(share_led)
    )
