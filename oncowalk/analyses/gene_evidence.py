"""What a cohort's own calls say of each gene, for the analyses that test sets of genes.

No seed, network, ontology or other cohort enters it, so a test of any of those is not circular.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oncowalk.analyses.added_calls import added_log_bf
from oncowalk.analyses.numerics.shared_rates import FACTORS, factor_posterior
from oncowalk.errors import MissingDataError
from oncowalk.model import Flags, Floats, Inputs, Names, names
from oncowalk.ranking.driver_model.background import Background
from oncowalk.ranking.driver_model.credit import Credit
from oncowalk.ranking.driver_model.evidence import Evidence, Genome
from oncowalk.ranking.driver_model.hyperparameters import DEFAULTS
from oncowalk.ranking.driver_model.likelihood import sums
from oncowalk.ranking.driver_model.variant_fit import VariantFit
from oncowalk.ranking.driver_model.verdict import q_values

_SURE_TARGET = 0.5
"""A segment counts for a gene that is its target with at least this probability."""
_AFTER_ROOT = re.compile(r"[\d-].*")
"""HGNC names a family's members by one root and a number."""
_LONGEST_ROOT = 4
_SMALL_FAMILY, _LARGE_FAMILY = 4, 15
_FAMILY_SPREADS = ((0.1, 0.8), (0.35, 0.15), (1.0, 0.05))
"""The prior on the log of a family's factor: normals' SDs and weights."""


@dataclass(frozen=True)
class GeneEvidence:
    """One entry for each gene that was assayed, sorted by symbol."""

    genes: Names
    log_bf: Floats
    """The log Bayes factor for selection, against a background that allows for its family."""
    added_log_bf: Floats
    """The same for calls in a few more patients, which suits weak selection in a longer gene."""
    driver: Flags
    """Whether the gene is significant alone."""
    target: Flags
    """Whether ``log_bf`` is that of a gain, loss or fusion, which counts for this gene only."""
    observed: Floats
    """Altering variants; for a ``target``, altered patients."""
    expected: Floats
    """The same without selection, given the gene's silent calls."""
    uncertainty: Floats
    """The variance of ``expected``."""
    exposure: Floats
    """The coding calls that length and covariates predict, before any of the gene's are seen."""
    rate_score: Floats
    """The derivative of the altering calls' log likelihood by the log of the background rate."""
    silent: Floats
    silent_expected: Floats
    """Both weighed down so that their sums over genes scatter as a Poisson count does."""

    def __len__(self) -> int:
        return len(self.genes)

    def take(self, which: Flags | NDArray[np.integer[Any]]) -> Self:
        return type(self)(*(getattr(self, column.name)[which] for column in fields(self)))

    @classmethod
    def of(cls, inputs: Inputs, *, count_all: bool = False) -> Self:
        """From the driver model's background and likelihood, without its prior or atlas.

        Examples
        --------
        >>> from oncowalk.model import Alterations
        >>> calls = Alterations.from_pairs([("KRAS", "s1"), ("TP53", "s1"), ("TP53", "s2")])
        >>> GeneEvidence.of(Inputs(alterations=(calls,))).observed.tolist()
        [1.0, 2.0]
        """
        genome = Genome.of(inputs, DEFAULTS)
        alone = Evidence.of(
            inputs.alterations, genome, inputs.features, DEFAULTS, count_all=count_all
        )
        if not alone.altered.any():
            raise MissingDataError(
                "No gene is altered in the cohort: every call is silent or non-coding. Check the "
                "file given to `oncowalk load mutations`."
            )
        as_target = _segment_log_bf(alone)
        target = as_target > np.maximum(alone.log_bf, 0)
        q_value = q_values(np.where(target, as_target, alone.log_bf), alone.assayed, alone.unseen)
        driver = q_value < DEFAULTS.selected_q
        rates = _family_rates(genome.genes, alone.fits, driver)
        fits = [_at_rates(fit, rates) for fit in alone.fits]
        log_bf = np.where(target, as_target, replace(alone, fits=fits).weighed().selected_log_bf)
        columns, added = np.zeros((7, len(rates))), np.zeros(len(rates))
        for fit in fits:
            columns += (own := fit.on_genome(_moments(fit.background)))
            added += added_log_bf(fit, own[1], own[2])
        added[target] = log_bf[target]
        observed, expected, uncertainty = columns[:3]
        observed[target] = inputs.calls.patients_with(genome.genes[target])
        expected[target] = alone.expected_patients[target]
        uncertainty[target] = expected[target] ** 2 * np.expm1(DEFAULTS.copy_number_sigma**2)
        return cls(genome.genes, log_bf, added, driver, target, *columns).take(alone.assayed)


def families(genes: Names) -> NDArray[np.intp]:
    """A number for each gene's family, known by the root of its symbol.

    Examples
    --------
    >>> families(names(["OR2M3", "H3C2", "OR4L1", "H1-2", "KRAS"])).tolist()
    [0, 1, 0, 1, 2]
    """
    return pd.factorize(names(_AFTER_ROOT.sub("", gene[:_LONGEST_ROOT]) for gene in genes))[0]


def _moments(background: Background) -> Floats:
    """``GeneEvidence``'s columns from ``observed`` on, with a gene's rate taken as gamma."""
    shape = 1 / np.expm1(background.sigma**2)
    silent, altering = background.counts[0], background.counts[1:].sum(axis=0)
    of_silent, of_altering = background.expected[0], background.expected[1:].sum(axis=0)
    expected, exposure = (
        of_altering * (shape + silent) / (shape + of_silent),
        of_silent + of_altering,
    )
    score = shape * (altering - expected) / (shape + exposure)
    neutral = _as_poisson(silent, of_silent, background.sigma)
    return np.array([altering, expected, expected**2 / (shape + silent), exposure, score, *neutral])


def _as_poisson(count: Floats, expected: Floats, sigma: Floats) -> Floats:
    """Both over the count's overdispersion, and with no one gene able to speak for a group."""
    capped = np.minimum(count, 3 + 6 * expected)
    return np.array([capped, expected]) / (1 + expected * np.expm1(sigma**2))


def _family_rates(genes: Names, fits: Sequence[VariantFit], driver: Flags) -> Floats:
    """The factor by which each gene's family shares a rate.

    It is judged by silent calls. A large family is not selected as a whole, so there the missense
    calls of all but drivers count too.
    """
    family = families(genes)
    size = np.bincount(family)[family]
    with_missense = (size >= _LARGE_FAMILY) & ~driver
    neutral = np.zeros((2, len(genes)))
    for fit in fits:
        it = fit.background
        own = with_missense[it.assayed]
        count, expected = (rows[0] + own * rows[1] for rows in (it.counts, it.expected))
        neutral += fit.on_genome(_as_poisson(count, expected, it.sigma))
    count, expected = (sums(family, row, 0) for row in neutral)
    factor = factor_posterior(count, expected, _FAMILY_SPREADS) @ FACTORS
    return np.where(size >= _SMALL_FAMILY, factor[family], 1.0)


def _at_rates(fit: VariantFit, rates: Floats) -> VariantFit:
    old = fit.background
    return replace(fit, background=replace(old, expected=old.expected * rates[old.assayed]))


def _segment_log_bf(evidence: Evidence) -> Floats:
    """A segment whose target is in doubt counts for no gene."""
    log_odds = evidence.log_bf + np.log(DEFAULTS.source_odds)
    credit = Credit.of(evidence.segments, log_odds, log_odds, DEFAULTS)
    return np.where(credit.doubt < 1 - _SURE_TARGET, credit.log_bf, 0)
