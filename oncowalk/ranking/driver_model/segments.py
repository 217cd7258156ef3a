"""Genes that are gained or lost together, treated as one event.

Neighbours on a chromosome are altered in nearly the same patients, so segments can be found from
the calls alone. Where genes have positions, ``peaks`` does better.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaln, log_expit, softmax

from oncowalk.model import Flags, Floats, Index
from oncowalk.ranking.driver_model.hyperparameters import Hyperparameters
from oncowalk.ranking.driver_model.screens import Screen

Bits = NDArray[np.uint64]
COPY_NUMBER_PART, FUSION_PART = "copy_number_part", "fusion_part"


@dataclass(frozen=True)
class Target:
    """A gene that may be what a segment is selected for."""

    gene: int
    log_bf: float
    net_log_bf: float
    """What the other genes leave of that: log(BF / (1 + Σ over them of π·BF))."""
    share: float
    """The chance that it is the driver, if the segment has one."""


@dataclass(frozen=True)
class Segment:
    """Genes altered together more often than chance allows: gained, lost or fused."""

    genes: Index
    log_bf: Floats
    """The log Bayes factor of the event with each gene as its driver; highest at its peak."""
    role: str
    part: str = COPY_NUMBER_PART
    located: bool = False
    """Whether positions or partners say which genes it holds, and not only alike patients."""

    def log_posterior(self, log_odds: Floats) -> Floats:
        """For each gene as its driver, against none, given the odds from other evidence.

        Odds enter as probabilities: certainty that a gene drives through its variants is no
        reason to hand it a segment that barely covers it.
        """
        found: Floats = log_expit(log_odds[self.genes]) + self.log_bf
        return found

    def targets(self, log_odds: Floats, hyper: Hyperparameters) -> list[Target]:
        """The likeliest driver, then any runners-up."""
        log_posterior = self.log_posterior(log_odds)
        order, shares = np.argsort(-log_posterior, kind="stable"), softmax(log_posterior)
        least = hyper.located_min_probability if self.located else hyper.target_min_probability
        found = []
        for place in order[: max(np.count_nonzero(shares >= least), 1)]:
            others = np.logaddexp.reduce(np.append(np.delete(log_posterior, place), 0))
            factor = float(self.log_bf[place])
            found.append(Target(self.genes[place], factor, factor - others, shares[place]))
        return found


def segments(screen: Screen, log_bf: Floats, role: str, hyper: Hyperparameters) -> list[Segment]:
    """Group the genes that are altered more often than expected into segments.

    The most altered gene left is a peak, and takes the genes whose patients are mostly its own.
    """
    bits = _packed(screen.gene, screen.patient, len(log_bf))
    patients, count = np.count_nonzero(screen.burden), _ones(bits)
    left = np.flatnonzero((log_bf > 0) & (count > 1))
    left = left[np.argsort(-count[left], kind="stable")]
    found = []
    while len(left):
        peak = count[left[0]]
        overlap = hyper.segment_overlap + (1 - hyper.segment_overlap) * (peak / patients)
        inside = _ones(bits[left] & bits[left[0]]) >= np.floor(overlap * count[left] + 0.5)
        members, left = left[inside], left[~inside]
        shortfall = (peak - count[members]) ** 2 / (2 * peak)
        factors = np.minimum(log_bf[members], log_bf[members].max() - shortfall)
        found.append(Segment(members.astype(np.int32), factors, role))
    return found


def shared_calls(screen: Screen, size: int, hyper: Hyperparameters) -> Flags:
    """Which 1s of a 0/1 matrix a gene shares with a companion, as a gain or a loss would make it.

    Sorting genes by their rows, with patients shuffled, brings alike rows side by side. A gene's
    companion is the one so found that shares most patients with it, if too many for chance.
    """
    bits = _packed(screen.gene, screen.patient, size)
    count = _ones(bits)
    companion, most = np.arange(size), np.zeros(size, dtype=np.int64)

    def consider(genes: NDArray[np.intp], others: NDArray[np.intp]) -> None:
        overlap = _ones(bits[genes] & bits[others])
        better = (
            (overlap > most[genes])
            & (overlap >= hyper.companion_overlap * count[others])
            & (genes != others)
        )
        companion[genes[better]], most[genes[better]] = others[better], overlap[better]

    random, recurrent = np.random.default_rng(0), np.flatnonzero(count > 1)
    keys = bits[recurrent].view(np.uint8)
    for _ in range(hyper.companion_shuffles):
        shuffled = np.take(keys, random.permutation(keys.shape[1]), axis=1)
        order = recurrent[np.argsort(_rows(shuffled), kind="stable")]
        for step in (1, -1):
            consider(order, np.roll(order, step))
            consider(order, companion[np.roll(order, step)])
    word, bit = np.divmod(screen.patient, 64)
    shared = (bits[companion[screen.gene], word] >> bit.astype(np.uint64) & np.uint64(1)) > 0
    calls, patients = screen.saturation()
    rate = np.interp(count, patients, calls) / len(screen)
    chance = -np.expm1(-rate[screen.gene] * screen.burden[screen.patient])
    ways = -betaln(most + 1, count[companion] - most + 1) - np.log1p(count[companion])
    coincidence = ways + np.bincount(screen.gene, shared * np.log(chance), size)
    patterns = _rows((bits & bits[companion]).view(np.uint8))
    _, pattern, alike = np.unique(patterns, return_inverse=True, return_counts=True)
    by_chance = np.count_nonzero(count) * np.exp(np.minimum(coincidence, 0))
    return shared & ((most > 0) & (by_chance < hyper.companion_fdr * alike[pattern]))[screen.gene]


def _rows(table: NDArray[np.uint8]) -> NDArray[np.bytes_]:
    """Each row as one string, for sorting."""
    return np.ascontiguousarray(table).view(f"S{table.shape[1]}").ravel()


def _packed(gene: Index, patient: Index, size: int) -> Bits:
    """A row of bits for each gene, one a patient; no pair may be given twice."""
    word, bit = np.divmod(patient, 64)
    bits = np.zeros((size, int(word.max()) + 1), dtype=np.uint64)
    cell = gene.astype(np.intp) * bits.shape[1] + word
    np.add.at(bits.ravel(), cell, np.uint64(1) << bit.astype(np.uint64))
    return bits


def _ones(bits: Bits) -> NDArray[np.int64]:
    return np.bitwise_count(bits).sum(axis=1, dtype=np.int64)
