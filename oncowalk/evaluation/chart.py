"""What a protocol's figure shows, apart from how it is drawn."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

SUBSETS = ("all", "new")
"""Every metric is computed twice: on all genes, and on the new ones, which are not seeds."""
_TITLES = {"all": "all genes", "new": "seeds removed"}


@dataclass(frozen=True)
class Axis:
    column: str
    """``{}`` in it stands for "all" or "new"."""
    label: str
    log: bool = False


@dataclass(frozen=True)
class PanelPair:
    """Two panels side by side, with the seeds and without."""

    x: Axis
    y: Axis
    spread: str | None = None
    """The column that holds the half-width of a band around each line."""
    chance: float | None = None
    """The value of y that is expected by chance, drawn as a dotted line."""


@dataclass(frozen=True)
class Chart:
    """One line for each value of the column ``series``, and the ``pairs`` for each of ``rows``."""

    data: pd.DataFrame
    pairs: tuple[PanelPair, ...]
    series: str = "method"
    rows: tuple[str, ...] = ("cohort",)
    ordered: bool = False
    """Whether the series are steps along a scale, to be shaded from dark to light."""
    titles: Mapping[str, str] = field(default_factory=_TITLES.copy)
