"""Every constant of the checks on tumours."""

from pydantic import BaseModel, ConfigDict, PositiveFloat, PositiveInt


class Thresholds(BaseModel):
    """The constants that find related samples, panels and hypermutators.

    Each run stores them as JSON, and docs/quality.md has the rules that they enter.

    Examples
    --------
    >>> Thresholds(hypermutator_calls=1000).hypermutator_calls
    1000
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    # Hypermutators
    hypermutator_calls: PositiveInt = 300
    """Fewest coding calls of a hypermutator's exome."""
    hypermutator_fold: PositiveFloat = 5.0
    """Least multiple of the median burden that makes a hypermutator."""


THRESHOLDS = Thresholds()
