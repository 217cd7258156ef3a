"""Test sets of genes for selection, against genes of the same background rate."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from oncowalk.analyses.gene_evidence import GeneEvidence
from oncowalk.analyses.numerics.folding import folded, folded_q_values, handed_over
from oncowalk.analyses.numerics.set_sums import sum_tails
from oncowalk.analyses.numerics.shared_rates import FACTORS, factor_posterior
from oncowalk.analyses.numerics.strata import strata
from oncowalk.model import Flags, Floats

LEADING_LOG_BF = 1.0
"""A gene above this log Bayes factor is among those that a finding rests on."""
_SELECTED_ODDS = 0.2
"""The odds that a gene of a selected set is itself selected."""
_LARGEST_LOG_BF = 7.0
"""No gene counts for more than one that is just significant alone."""
_STEPS_PER_UNIT = 10
_STRAY_LOG_BF, _STRAY_SHARE = 4.0, 0.0015
"""At least this share of the null's genes score this high. Where few do, luck would join them."""
_SET_SPREADS = ((0.12, 0.93), (0.35, 0.06), (1.0, 0.01))
"""The prior on the log of a factor that a set's rates share: normals' SDs and weights."""
_NOTABLE_P, _MOST_NOTABLE = 0.01, 3000


@dataclass(frozen=True)
class SetSelection:
    """One entry for each set."""

    p: Floats
    q: Floats
    head: NDArray[np.intp]
    """The set that stands for it: itself, or another that says the same."""


def set_selection(
    sets: csr_array, twins: csr_array, evidence: GeneEvidence, misnamed: Flags, fdr: float
) -> SetSelection:
    """Whether each set's genes show more selection than as many genes of their strata.

    Parameters
    ----------
    sets, twins
        Sets × the evidence's genes, and their ``near_identical`` pairs.
    evidence
        Of all the genes that may be drawn for the null.
    misnamed, fdr
        These sets stand for others only if none of those is significant and says the same.

    Notes
    -----
    A gene scores ``log(1 + 0.2·min(BF, e⁷))``, and a set the sum T. If its genes shared a rate φ
    times the background, T would be higher by ``(φ − 1)·Σ dE[score]/dlog φ``. The p-value is the
    mean of T's tail over the posterior of φ, given the set's silent calls, and is then raised for
    a driver that is listed in many sets.
    """
    log_bf, score = evidence.log_bf, _score(evidence.log_bf)
    stratum = strata(evidence.exposure, most=16, fewest=100, top=3)

    def typical(values: Floats) -> Floats:
        """The mean of the stratum's passengers, for each gene."""
        passengers = np.maximum(np.bincount(stratum, ~evidence.driver), 1)
        return (np.bincount(stratum, values * ~evidence.driver) / passengers)[stratum]

    excess = score - typical(score.astype(np.float64))
    slope = sets @ np.maximum(typical(excess * evidence.rate_score), 0)
    shared = factor_posterior(sets @ evidence.silent, sets @ evidence.silent_expected, _SET_SPREADS)
    lacking = max(_STRAY_SHARE - np.count_nonzero(log_bf >= _STRAY_LOG_BF) / max(len(log_bf), 1), 0)
    strays = np.bincount(_score(np.linspace(_STRAY_LOG_BF, _LARGEST_LOG_BF, 20))) * lacking / 20
    tails = sum_tails(sets, score, stratum, np.outer(slope, np.maximum(FACTORS - 1, 0)), strays)
    p = np.clip((shared * tails).sum(axis=1), tails.min(axis=1), tails.max(axis=1))
    p = np.minimum(p * _overlisting(sets, evidence.driver), 1)
    order = np.lexsort((-(sets @ excess) / np.sqrt(np.maximum(np.diff(sets.indptr), 1)), p))
    notable = min(int(np.count_nonzero(p <= _NOTABLE_P)), _MOST_NOTABLE)
    leading = score * (log_bf > LEADING_LOG_BF).astype(float)
    head = folded(sets, twins, leading, order, notable)
    q = folded_q_values(p, head == np.arange(len(p)), len(p))
    heirs = order[(~misnamed & (q <= fdr))[order]]
    return SetSelection(p, q, handed_over(sets, leading, head, misnamed, heirs))


def _overlisting(sets: csr_array, driver: Flags) -> Floats:
    """For each set, in how many times more sets than a usual gene its most listed driver is.

    The null places a driver in a usual number of sets. One that is in hundreds has that many more
    chances to meet a lucky passenger.
    """
    listed = sets.sum(axis=0)
    times = listed[driver] / max(listed.sum() / max(len(listed), 1), 1)
    return (sets[:, driver].toarray() * times).max(axis=1, initial=1)


def _score(log_bf: Floats) -> NDArray[np.intp]:
    odds = _SELECTED_ODDS * np.exp(np.minimum(log_bf, _LARGEST_LOG_BF))
    return np.rint(_STEPS_PER_UNIT * np.log1p(odds)).astype(np.intp)
