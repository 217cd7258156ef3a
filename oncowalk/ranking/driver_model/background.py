"""The background rate: how many calls a gene would have if nothing selected for them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from oncowalk.model import Flags, Floats, GeneFeatures, Index, Names, positions
from oncowalk.ranking.driver_model.hyperparameters import Hyperparameters
from oncowalk.ranking.driver_model.likelihood import Dispersion, log_marginal
from oncowalk.ranking.driver_model.screens import Screen

_GERMLINE_RATES = ("mu_syn", "mu_mis", "mu_lof")


@dataclass(frozen=True)
class Traits:
    """The covariates of the background rate, one row a gene; NaN where it is not known."""

    length: Floats
    covariates: Floats
    last_residue: Index
    """The furthest residue that a call changes, or 0: the protein is at least this long."""
    rates: Floats | None = None
    """The logs of germline mutation rates per base, by class of variant; 0 for the usual."""

    def residues(self, hyper: Hyperparameters) -> Floats:
        """The protein's length, in the tests for hotspots."""
        known = np.nan_to_num(self.length / 3, nan=hyper.default_residues)
        return np.maximum(known, self.last_residue)

    def likely_length(self, hyper: Hyperparameters) -> Floats:
        """Coding length in bases, corrected where a call lies beyond it."""
        return np.maximum(
            np.nan_to_num(self.length, nan=hyper.typical_length), 3 * self.last_residue
        )

    @classmethod
    def of(
        cls,
        genes: Names,
        features: GeneFeatures | None,
        screens: Iterable[Screen],
        hyper: Hyperparameters,
    ) -> Self:
        last_residue = np.zeros(len(genes), dtype=np.int32)
        for screen in screens:
            np.maximum.at(last_residue, screen.gene, screen.residue)
        if features is None:
            return cls(np.full(len(genes), np.nan), np.empty((len(genes), 0)), last_residue)
        rows = np.vstack([features.values, np.full(len(features.columns), np.nan)])
        columns = dict(zip(features.columns, rows[positions(genes, features.genes)].T, strict=True))
        length = columns.get("coding_length", np.full(len(genes), np.nan))
        ranks = [standardized_ranks(columns[name]) for name in hyper.covariates if name in columns]
        covariates = np.reshape(ranks, (len(ranks), len(genes))).T
        length = np.where(length > 0, length, np.nan)
        rates = [_log_rate(columns[name], length) for name in _GERMLINE_RATES if name in columns]
        return cls(length, covariates, last_residue, np.transpose(rates) if rates else None)


def _log_rate(rate: Floats, length: Floats) -> Floats:
    """Limited, since the two may be of different transcripts."""
    logs = np.log(np.where(rate > 0, rate, np.nan) / length)
    usual = np.nanmedian(logs) if np.isfinite(logs).any() else 0
    return np.nan_to_num(logs - usual).clip(-1, 1)


def standardized_ranks(values: Floats) -> Floats:
    """Ranks with mean 0 and variance near 1, so that a covariate's units do not matter."""
    known, ranks = np.isfinite(values), np.full(len(values), np.nan)
    _, place, ties = np.unique(values[known], return_inverse=True, return_counts=True)
    middle = (np.cumsum(ties) - ties / 2) / max(len(place), 1)
    ranks[known] = (middle[place] - 0.5) * np.sqrt(12)
    return ranks


@dataclass(frozen=True)
class Background:
    """Silent, missense and truncating calls (3 × the genes assayed), observed and expected."""

    assayed: Flags
    counts: Floats
    expected: Floats
    sigma: Floats
    """The standard deviation of each gene's log rate about its expectation."""
    unmeasured: Flags
    """The genes whose length matters, but is neither given nor shown by a call's residue."""
    unseen: float = 0.0
    """How many more genes were likely assayed, with no call to show for it."""

    @property
    def share_seen(self) -> float:
        return len(self.sigma) / (len(self.sigma) + self.unseen)

    @classmethod
    def of_variants(
        cls,
        screen: Screen,
        weights: Floats,
        traits: Traits,
        assayed: Flags,
        hyper: Hyperparameters,
        *,
        complete: bool,
    ) -> Self:
        """Regress the calls on length, the covariates and the gene's non-coding calls.

        Unless ``complete``, the genes ``assayed`` are only those that have a call.
        """
        tallies = screen.tallies(weights, len(assayed))[:, assayed]
        noncoding, counts, covariates = tallies[0], tallies[1:], traits.covariates[assayed]
        unknown = np.isnan(traits.length[assayed])
        length = np.where(unknown, hyper.typical_length, traits.length[assayed])
        filled, gaps = np.nan_to_num(covariates), np.isnan(covariates).any(axis=1)
        squares = filled[:, : hyper.squared_covariates] ** 2
        columns = [np.log(length), unknown, filled, squares, gaps, np.log1p(noncoding)]
        columns += [] if traits.rates is None else [hyper.rate_scale * traits.rates[assayed]]
        design = np.column_stack(columns)
        design -= design.mean(axis=0)
        overall = expected_counts(counts.sum(axis=0), length, design, hyper.ridge, hyper)
        expected = np.array(
            [expected_counts(row, overall, design, hyper.class_ridge, hyper) for row in counts]
        )
        most = unknown if unknown.mean() > 0.5 else ~unknown
        dispersion = Dispersion.fitted(counts[:, most], expected[:, most], hyper, complete=complete)
        sigma = np.hypot(dispersion.sigma, hyper.log_length_sd * (unknown & ~most))
        # A gene's furthest call depends on how many it has, so it corrects the fit afterwards.
        expected *= dispersion.seen * traits.likely_length(hyper)[assayed] / length
        unmeasured = unknown & (traits.last_residue[assayed] == 0)
        return cls(
            assayed, counts, expected, sigma, unmeasured, len(length) * (1 / dispersion.seen - 1)
        )

    @classmethod
    def of_copy_number(cls, screen: Screen, assayed: Flags, hyper: Hyperparameters) -> Self:
        """One rate for all genes, with a fixed σ; the calls go in the missense row."""
        counts, expected = np.zeros((2, 3, int(assayed.sum())))
        counts[1] = np.bincount(screen.gene, minlength=len(assayed))[assayed]
        flat = np.ones(counts.shape[1])
        mean = expected_counts(counts[1], flat, np.empty((len(flat), 0)), hyper.ridge, hyper)
        expected[1] = np.maximum(mean, hyper.copy_number_min_expected)
        return cls(assayed, counts, expected, hyper.copy_number_sigma * flat, flat == 0)

    def expected_patients(self, screen: Screen) -> Floats:
        """In how many patients each gene would be altered, given its silent calls."""
        silent, exposure = self.counts[0], self.expected[0] + 1e-12
        after, before = (log_marginal(silent + more, exposure, self.sigma) for more in (1, 0))
        calls = self.expected[1:].sum(axis=0) * np.exp(after - before)
        patients = np.zeros(len(self.assayed))
        patients[self.assayed] = np.interp(calls, *screen.saturation())
        return patients


def expected_counts(
    counts: Floats, offset: Floats, design: Floats, ridge: float, hyper: Hyperparameters
) -> Floats:
    """An overdispersed Poisson regression of ``counts``, with large residuals capped.

    The mean is ``offset × exp(intercept + design @ slopes)``; ``ridge`` pulls the slopes to 0.
    """
    if not counts.any():
        return np.zeros(len(counts))
    design = np.column_stack([np.ones(len(counts)), design])
    penalty = np.diag(np.r_[1e-9, np.full(design.shape[1] - 1, ridge)])
    slopes = np.zeros(design.shape[1])
    slopes[0] = np.log(counts.sum() / offset.sum())
    cap = hyper.residual_cap
    for _ in range(50):
        mean = offset * np.exp(design @ slopes)
        weight = 1 / (1 + hyper.overdispersion * mean)
        residual = np.minimum(counts - mean, cap + cap * np.sqrt(mean) + cap * mean)
        curvature = (design.T * (mean * weight)) @ design + penalty
        step = np.linalg.solve(curvature, (residual * weight) @ design - penalty @ slopes)
        largest = np.abs(step).max()
        slopes += step / max(largest, 1)
        if largest < 5e-3:
            break
    return offset * np.exp(design @ slopes)
