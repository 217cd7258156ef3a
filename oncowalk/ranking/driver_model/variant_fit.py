"""One screen of variants together with its fitted background."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from oncowalk.model import Flags, Floats
from oncowalk.ranking.driver_model.background import Background
from oncowalk.ranking.driver_model.excess import burden_ratios
from oncowalk.ranking.driver_model.hyperparameters import Hyperparameters
from oncowalk.ranking.driver_model.screens import Screen


@dataclass(frozen=True)
class VariantFit:
    """All that the tests for selection need, so that they can be repeated without fitting."""

    screen: Screen
    weights: Floats
    """One for each call of the screen."""
    rows: NDArray[np.intp]
    """The screen's most disruptive call for each gene and patient."""
    background: Background
    hyper: Hyperparameters

    @cached_property
    def calls(self) -> Screen:
        return self.screen.take(self.rows)

    @cached_property
    def ratios(self) -> Floats:
        return burden_ratios(self.screen, self.calls, self.hyper)

    def on_genome(self, values: Floats) -> Floats:
        """Values of the genes assayed (the last axis), with 0 for all other genes."""
        every = np.zeros((*values.shape[:-1], len(self.background.assayed)))
        every[..., self.background.assayed] = values
        return every

    def of_patients(self, drawn: Flags) -> Self:
        """Only these patients. Genes keep their shares of the expected calls, and σ its value."""
        kept, old = drawn[self.screen.patient], self.background
        screen, weights = self.screen.take(kept), self.weights[kept]
        counts = screen.tallies(weights, len(old.assayed))[1:, old.assayed]
        share = counts.sum(axis=1) / np.maximum(old.counts.sum(axis=1), 1e-9)
        background = replace(old, counts=counts, expected=old.expected * share[:, None])
        rows = (np.cumsum(kept) - 1)[self.rows[kept[self.rows]]]
        return replace(self, screen=screen, weights=weights, rows=rows, background=background)
