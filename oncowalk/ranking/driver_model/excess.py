"""Evidence that a gene has more calls than its background explains.

A neutral gene's calls are Poisson, at a rate that is log-normal about a regression, and fall on
tumours in proportion to their burden. Selection multiplies the missense and the truncating rate,
each by one of ``BOOSTS``, and its extra calls depend far less on burden. The Bayes factor
averages over the boosts.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Flags, Floats
from oncowalk.model.arrays import first_of_each
from oncowalk.ranking.driver_model.background import Background
from oncowalk.ranking.driver_model.likelihood import log_marginal, log_mixture, sums
from oncowalk.ranking.driver_model.screens import Screen

BOOSTS = np.array([1.0, 3.0, 9.0, 27.0, 81.0, 243.0])
MISSENSE_SHARES = np.array([1, 1, 0.6, 0.3, 0.1, 0.05])
TRUNCATING_SHARES = np.array([0.5, 0.5, 1, 1, 0.5, 0.2])
DORMANT = 0.2
"""The share of drivers that a given cohort does not select at all."""
DRIFTS = np.array([[1.0, 1.0, 0.96], [1.3, 1.3, 0.02], [1.0, 1.5, 0.02]])
"""Neutral genes stray a little too: factors on missense and truncating calls, and their shares."""
GIANT, GIANT_SHARE = 3.7, 1e-4
"""A gene of unknown length may, with this chance, be a giant: this many spreads above the rest."""
BURDEN_POWER = 0.5
"""A tumour's chance of a selected call grows as this power of its burden."""
FOLLOWING = 0.05
"""The share of drivers whose calls follow burden all the same, as when they raise it."""
DISABLED_SHARE = 0.15
"""Truncations must make up this share of a gene's calls before they count as disabling it."""


@dataclass(frozen=True)
class Excess:
    """Log Bayes factors, one a gene of the background; the first two add up."""

    frequency: Floats
    truncation: Floats
    """What is gained by letting truncating variants be favoured over missense ones."""
    disabled: Floats
    """The evidence that truncating variants are selected at all."""


def candidates(screen: Screen) -> NDArray[np.intp]:
    """The calls that selection may explain: for each gene and patient, the most disruptive."""
    pairs = np.where(screen.kind > Kind.SILENT, screen.pairs, -1)
    severity = screen.kind - screen.consequence * len(Kind)
    return first_of_each(pairs, severity << 32 | screen.residue)


def surprise(screen: Screen, calls: Screen) -> Floats:
    """For each of ``calls``, its tumour's share of selected calls over its share of neutral ones.

    Indels and substitutions have separate burdens, as mismatch repair and POLE raise one each.
    A 0/1 matrix hides a gene's repeated calls in one tumour, so there all tumours count alike.
    """
    if screen.kind.max() > Kind.START_LOST:
        return np.ones(len(calls))
    coding = screen.take(screen.kind >= Kind.SILENT)
    size = int(screen.patient.max()) + 1
    counts = np.bincount(coding.indel * size + coding.patient, minlength=2 * size).reshape(2, size)
    burden = counts.sum(axis=0)
    usual = counts.sum(axis=1, keepdims=True) / burden.sum()
    neutral = burden * (counts + 20 * usual) / (burden + 20)
    selected = burden**BURDEN_POWER * (burden > 0)
    sort = calls.indel.astype(np.intp)
    share = neutral[sort, calls.patient] / neutral.sum(axis=1)[sort]
    return selected[calls.patient] / selected.sum() / share


def excess(background: Background, calls: Screen, surprises: Floats, weights: Floats) -> Excess:
    """Weigh ``calls``, the candidates of the screen that ``background`` was fitted to."""
    read, counts, expected = background.read, background.counts, background.expected
    total, size = counts.sum(axis=0), len(read)

    def likelihood(factors: Floats) -> Floats:
        exposure = expected[0] + factors @ expected[1:]
        return log_marginal(total, exposure, background.spread)

    drifts, drift_shares = DRIFTS[:, :2], DRIFTS[:, 2]
    neutral = log_mixture(np.log(drifts) @ counts[1:] + likelihood(drifts), drift_shares)
    if (unsure := background.unmeasured).any():
        spread = background.spread[unsure]
        exposure = np.exp(GIANT * spread) * expected.sum(axis=0)[unsure]
        giant = total[unsure] * GIANT * spread + log_marginal(total[unsure], exposure, spread)
        neutral[unsure] = np.logaddexp(neutral[unsure], giant + np.log(GIANT_SHARE))
    truncating_shares = TRUNCATING_SHARES if expected[2].any() else np.ones(1)
    shares = np.outer(MISSENSE_SHARES, truncating_shares).ravel()[1:]
    missense, truncating = np.divmod(np.arange(len(shares)) + 1, len(truncating_shares))
    boosts = BOOSTS[np.column_stack([missense, truncating])]

    slot = (calls.consequence - 1) * size + calls.gene
    gains = [sums(slot, weights * np.log1p((b - 1) * surprises), 2 * size) for b in BOOSTS]
    gain = np.reshape(gains, (-1, 2, size))[:, :, read]
    apart = gain[missense, 0] + gain[truncating, 1] + np.log1p(-FOLLOWING)
    following = np.log(boosts) @ counts[1:] + np.log(FOLLOWING)
    factor = np.logaddexp(apart, following) + likelihood(boosts) - neutral

    def averaged(kept: Flags) -> Floats:
        active = (1 - DORMANT) * shares[kept] / shares.sum()
        logs = np.vstack([np.zeros(len(total)), factor[kept]])
        every = np.zeros(size)
        every[read] = log_mixture(logs, np.r_[DORMANT, active])
        return every

    whole, unfavored = averaged(shares > 0), averaged(truncating <= missense)
    disabled = whole - averaged(truncating == 0)
    disabled[read] *= counts[2] >= DISABLED_SHARE * counts[1:].sum(axis=0)
    return Excess(unfavored, whole - unfavored, disabled)
