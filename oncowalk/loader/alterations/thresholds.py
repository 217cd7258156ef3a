"""How much of a gain is an amplification, and how much of a loss is a deep deletion."""

from dataclasses import dataclass

import numpy as np

from oncowalk.errors import InputError
from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Floats

LEAST_RATIO, MOST_RATIO, BEYOND_ARMS = 0.5, 1.3, 0.15
"""A log2 ratio is called beyond the tumour's most extreme arm, within these bounds."""
NO_COPIES = 0.5
SHALLOW_RATIO = 0.2


def shallow_kinds(value: Floats, low: Floats, high: Floats) -> np.ndarray:
    """Each log2 ratio's kind, or 0: a change from normal that a quarter of its arm does not share.

    ``low`` and ``high`` are the quartiles of its arm; NaN gives no call.
    """
    gained = value >= np.maximum(low, 0) + SHALLOW_RATIO
    lost = value <= np.minimum(high, 0) - SHALLOW_RATIO
    return np.select([gained, lost], [np.int8(Kind.GAIN), np.int8(Kind.LOSS)])


@dataclass(frozen=True)
class Thresholds:
    """The options of ``read_alterations`` that replace the usual limits, in the file's units."""

    amplified: float | None = None
    deleted: float | None = None

    def __post_init__(self) -> None:
        limits = [it for it in (self.deleted, self.amplified) if it is not None]
        if not np.isfinite(limits).all() or sorted(set(limits)) != limits:
            raise InputError("--deleted must be a number below --amplified, such as -0.3 and 0.3.")

    def of_ratios(self, value: Floats, lowest_arm: Floats, highest_arm: Floats) -> np.ndarray:
        """Each log2 ratio's kind, or 0, given the extremes of its tumour's arms.

        Purity and ploidy scale a tumour's ratios, and its arms show what single copies amount to.
        """
        if (self.amplified or 1) < 0 or (self.deleted or -1) > 0:
            raise InputError("For log2 ratios, --amplified must be above 0 and --deleted below.")
        low, high = (
            np.clip(it + BEYOND_ARMS, LEAST_RATIO, MOST_RATIO) for it in (-lowest_arm, highest_arm)
        )
        return self._kinds(value, -low, high)

    def of_copies(self, value: np.ndarray, ploidy: Floats) -> np.ndarray:
        """Each count's kind, or 0: no copy, or more than twice the ploidy and at least five."""
        return self._kinds(value, np.nextafter(NO_COPIES, 0), 2 * np.maximum(ploidy, 2) + 1)

    def _kinds(self, value: Floats, low: Floats, high: Floats) -> np.ndarray:
        gained = value >= (high if self.amplified is None else self.amplified)
        lost = value <= (low if self.deleted is None else self.deleted)
        return np.select([gained, lost], [np.int8(Kind.AMPLIFICATION), np.int8(Kind.DELETION)])

    def note(self, absolute: bool) -> str:
        """The rule, for a load's account."""
        if absolute:
            gained, lost = "over twice the tumour's ploidy", "at no copy"
        else:
            gained, lost = (f"{side} the tumour's arm-level changes" for side in ("above", "below"))
        gained = gained if self.amplified is None else f"from {self.amplified:g}"
        lost = lost if self.deleted is None else f"up to {self.deleted:g}"
        unit = "absolute copies" if absolute else "log2 ratios"
        return f"Values are {unit}: amplified {gained}, deleted {lost}."
