"""Test whether two rows of a 0/1 matrix share fewer or more columns than a background predicts."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaincinv

from oncowalk.analyses.numerics.maximum_entropy import distinct_columns
from oncowalk.model import Flags, Floats
from oncowalk.ranking.numerics.fdr import false_discovery_rates

Direction = Literal["both", "exclusive", "co-occurring"]


@dataclass(frozen=True)
class Overlaps:
    """One entry for each pair of rows."""

    observed: NDArray[np.int64]
    expected: Floats
    p: Floats
    q: Floats

    def ratio_interval(self) -> tuple[Floats, Floats]:
        """Garwood's 95% interval for observed / expected.

        It takes the overlap for a Poisson count, which varies more, so it errs on the wide side.
        """
        low = np.nan_to_num(gammaincinv(self.observed, 0.025))
        return low / self.expected, gammaincinv(self.observed + 1, 0.975) / self.expected


def overlaps(
    altered: Flags,
    background: Floats,
    first: NDArray[np.intp],
    second: NDArray[np.intp],
    direction: Direction,
) -> Overlaps:
    """Exact tests of the pairs of rows ``first`` and ``second``, with discrete q-values.

    Parameters
    ----------
    altered, background
        Genes × patients: what was seen, and its probability.
    first, second
        Each pair's rows.
    direction
        The lower tail, the upper tail, or for ``both`` twice the smaller.

    Notes
    -----
    The overlap of rows a and b is ``X = Σ over j of Bernoulli(p(a, j)·p(b, j))``. With the
    p-values in ascending order, ``q(i) = min over j ≥ i of Σ over tests t of P(p_t ≤ p(j)) / j``.
    That is Benjamini and Hochberg's q-value, except that a test counts only for the p-values that
    it can attain: two rare genes, which could never look exclusive, cost the others nothing.
    No q-value is put below its p-value.

    Examples
    --------
    >>> altered = np.array([[1, 1, 0, 0], [0, 0, 1, 1]], dtype=bool)
    >>> found = overlaps(altered, np.full((2, 4), 0.5), np.array([0]), np.array([1]), "exclusive")
    >>> found.expected.tolist(), found.p.round(3).tolist()
    ([1.0], [0.316])
    """
    from oncowalk.analyses.numerics.poisson_binomial import SMALLEST_P, poisson_binomial

    distinct, _, patients = distinct_columns(background)
    observed = shared_columns(altered, altered)[first, second]
    expected = (background @ background.T)[first, second]
    p, attainable, masses = np.empty(len(first)), [], []
    for pair, (a, b) in enumerate(zip(first, second, strict=True)):
        fewest, mass = poisson_binomial(distinct[a] * distinct[b], patients)
        tails = np.minimum(np.maximum(_tails(mass, direction), SMALLEST_P), 1)
        p[pair] = tails[min(max(observed[pair] - fewest, 0), len(mass) - 1)]
        attainable.append(tails)
        masses.append(mass)
    levels, level = np.unique(p, return_inverse=True)
    by_chance = np.zeros(len(levels) + 1)
    for tails, mass in zip(attainable, masses, strict=True):
        np.add.at(by_chance, levels.searchsorted(tails), mass)
    mean_chance = by_chance.cumsum()[level] / max(len(p), 1)
    return Overlaps(observed, expected, p, false_discovery_rates(mean_chance).clip(p, 1))


def shared_columns(left: Flags, right: Flags) -> NDArray[np.int64]:
    """For each row of ``left`` and each of ``right``, the columns in which both are true."""
    return (left.astype(np.float64) @ right.T.astype(np.float64)).astype(np.int64)


def _tails(mass: Floats, direction: Direction) -> Floats:
    lower, upper = mass.cumsum(), mass[::-1].cumsum()[::-1]
    if direction == "both":
        return 2 * np.minimum(lower, upper)
    return lower if direction == "exclusive" else upper
