"""How many calls a gene would have if nothing selected for them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from oncowalk.model import Flags, Floats, GeneFeatures, Index, Names, positions
from oncowalk.ranking.driver_model.likelihood import Scatter, log_marginal, sums
from oncowalk.ranking.driver_model.screens import Screen

COVARIATES = (
    "expression",
    "replication_time",
    "noncoding_mutation_rate",
    "gc_content",
    "hic_compartment",
    "gene_density",
)
TYPICAL_LENGTH = 1500.0
LENGTH_SPREAD = 0.75
"""The standard deviation of human genes' log coding lengths."""
COPY_NUMBER_SPREAD = 0.5


@dataclass(frozen=True)
class Traits:
    """What sets genes' background rates apart, one row a gene; NaN where it is not known."""

    length: Floats
    covariates: Floats
    reach: Index
    """The furthest residue that a call changes, or 0: the protein is at least this long."""

    @property
    def likely_length(self) -> Floats:
        """Coding length in bases, corrected where a call lies beyond it."""
        return np.maximum(np.nan_to_num(self.length, nan=TYPICAL_LENGTH), 3 * self.reach)

    @classmethod
    def of(cls, genes: Names, features: GeneFeatures | None, screens: Iterable[Screen]) -> Self:
        reach = np.zeros(len(genes), dtype=np.int32)
        for screen in screens:
            np.maximum.at(reach, screen.gene, screen.residue)
        if features is None:
            return cls(np.full(len(genes), np.nan), np.empty((len(genes), 0)), reach)
        rows = np.vstack([features.values, np.full(len(features.columns), np.nan)])
        columns = dict(zip(features.columns, rows[positions(genes, features.genes)].T, strict=True))
        length = columns.get("coding_length", np.full(len(genes), np.nan))
        ranks = [_standardized_ranks(columns[name]) for name in COVARIATES if name in columns]
        covariates = np.reshape(ranks, (len(ranks), len(genes))).T
        return cls(np.where(length > 0, length, np.nan), covariates, reach)


def _standardized_ranks(values: Floats) -> Floats:
    """Ranks with mean 0 and variance near 1, so that a covariate's units do not matter."""
    known, ranks = np.isfinite(values), np.full(len(values), np.nan)
    _, place, ties = np.unique(values[known], return_inverse=True, return_counts=True)
    middle = (np.cumsum(ties) - ties / 2) / max(len(place), 1)
    ranks[known] = (middle[place] - 0.5) * np.sqrt(12)
    return ranks


@dataclass(frozen=True)
class Background:
    """Counts of silent, missense and truncating calls (3 × the genes read), seen and expected."""

    read: Flags
    counts: Floats
    expected: Floats
    spread: Floats
    """The standard deviation of each gene's log rate about its expectation."""
    unmeasured: Flags
    """The genes whose length matters, but is neither given nor shown by a call's residue."""
    unseen: float = 0.0
    """How many more genes were likely read, with no call to show for it."""

    @classmethod
    def of_variants(
        cls, screen: Screen, weights: Floats, traits: Traits, read: Flags, *, complete: bool
    ) -> Self:
        """Regress the calls on length, the covariates and the gene's non-coding calls.

        Unless ``complete``, the genes ``read`` are only those that have a call.
        """
        size = len(read)
        slot = (screen.consequence + 1) * size + screen.gene
        tallies = sums(slot, weights, 4 * size).reshape(4, size)[:, read]
        counts, covariates = tallies[1:], traits.covariates[read]
        unknown = np.isnan(traits.length[read])
        length = np.where(unknown, TYPICAL_LENGTH, traits.length[read])
        filled, gaps = np.nan_to_num(covariates), np.isnan(covariates).any(axis=1)
        columns = [np.log(length), unknown, filled, filled[:, :2] ** 2, gaps, np.log1p(tallies[0])]
        design = np.column_stack(columns)
        design -= design.mean(axis=0)
        overall = expected_counts(counts.sum(axis=0), length, design)
        expected = np.array([expected_counts(row, overall, design, ridge=100) for row in counts])
        most = unknown if unknown.mean() > 0.5 else ~unknown
        scatter = Scatter.fitted(counts[:, most], expected[:, most], complete=complete)
        spread = np.hypot(scatter.spread, LENGTH_SPREAD * (unknown & ~most))
        # A gene's furthest call depends on how many it has, so it corrects the fit afterwards.
        expected *= scatter.seen * traits.likely_length[read] / length
        unmeasured = unknown & (traits.reach[read] == 0)
        return cls(read, counts, expected, spread, unmeasured, len(length) * (1 / scatter.seen - 1))

    @classmethod
    def of_copy_number(cls, screen: Screen, read: Flags) -> Self:
        """One rate for all genes. Its spread is fixed, as selected stretches would inflate it."""
        counts, expected = np.zeros((2, 3, int(read.sum())))
        counts[1] = np.bincount(screen.gene, minlength=len(read))[read]
        flat = np.ones(counts.shape[1])
        expected[1] = np.maximum(expected_counts(counts[1], flat, np.empty((len(flat), 0))), 0.5)
        return cls(read, counts, expected, COPY_NUMBER_SPREAD * flat, flat == 0)

    def expected_patients(self, screen: Screen) -> Floats:
        """In how many patients each gene would be altered, given its silent calls."""
        silent, exposure = self.counts[0], self.expected[0] + 1e-12
        after, before = (log_marginal(silent + more, exposure, self.spread) for more in (1, 0))
        calls = self.expected[1:].sum(axis=0) * np.exp(after - before)
        patients = np.zeros(len(self.read))
        patients[self.read] = np.interp(calls, *screen.saturation())
        return patients


def expected_counts(counts: Floats, offset: Floats, design: Floats, ridge: float = 10.0) -> Floats:
    """An overdispersed Poisson regression of ``counts``, in which outliers count as merely high.

    The mean is ``offset × exp(intercept + design @ slopes)``; ``ridge`` pulls the slopes to 0.
    """
    if not counts.any():
        return np.zeros(len(counts))
    design = np.column_stack([np.ones(len(counts)), design])
    penalty = np.diag(np.r_[1e-9, np.full(design.shape[1] - 1, ridge)])
    slopes = np.zeros(design.shape[1])
    slopes[0] = np.log(counts.sum() / offset.sum())
    for _ in range(50):
        mean = offset * np.exp(design @ slopes)
        damping = 1 / (1 + 0.2 * mean)
        excess = np.minimum(counts - mean, 3 + 3 * np.sqrt(mean) + 3 * mean)
        curvature = (design.T * (mean * damping)) @ design + penalty
        step = np.linalg.solve(curvature, (excess * damping) @ design - penalty @ slopes)
        largest = np.abs(step).max()
        slopes += step / max(largest, 1)
        if largest < 5e-3:
            break
    return offset * np.exp(design @ slopes)
