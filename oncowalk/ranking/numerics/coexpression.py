"""How the correlation of each interacting pair differs between tumours and normals."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc, erfc

from oncowalk.errors import MissingDataError
from oncowalk.model import Coexpression, Expression, Floats, Index, Network, Samples, positions
from oncowalk.model.arrays import in_use
from oncowalk.model.networks import is_differential
from oncowalk.ranking.numerics.adjacency import adjacency
from oncowalk.ranking.numerics.fdr import false_discovery_rates
from oncowalk.system import in_parallel

MIN_SAMPLES = 4
"""Fisher's z has variance 1 / (n − 3)."""
_PAIRS_PER_TASK = 1 << 14


@dataclass(frozen=True)
class _Correlations:
    """Each pair's r within one group, its two-sided p, and the number of samples behind them."""

    r: Floats
    p: Floats
    samples: Floats

    @property
    def z(self) -> Floats:
        """Fisher's z, kept finite so that two perfect correlations can be compared."""
        return np.arctanh(np.clip(self.r, -1 + 1e-12, 1 - 1e-12))

    @property
    def z_variance(self) -> Floats:
        return 1 / np.where(self.samples >= MIN_SAMPLES, self.samples - 3, np.nan)


def has_both_groups(samples: Samples) -> bool:
    """Whether there are enough tumours and enough normals to compare correlations."""
    normals = int(samples.normal.sum())
    return min(normals, len(samples) - normals) >= MIN_SAMPLES


def differential_coexpression(pairs: Network, expression: Expression) -> Coexpression:
    """Compare each interacting pair's correlation in tumours with that in normals.

    Parameters
    ----------
    pairs
        The interactions. Each pair of two distinct, measured genes is tested once.
    expression
        At least 4 tumours and 4 normals. A pair uses the samples where both genes have a value.

    Returns
    -------
    Coexpression
        Pearson's r and its p in each group, ``differential`` and ``q_change``.

    Notes
    -----
    A pair is ``differential`` if p < 0.05 in exactly one group. ``q_change`` is the false-discovery
    rate of Fisher's two-sided test::

        z = (atanh r₁ − atanh r₂) / √(1/(n₁ − 3) + 1/(n₂ − 3))

    References
    ----------
    Wei et al. 2020, Front. Genet. 11:377, for ``differential``.

    Examples
    --------
    >>> from oncowalk.model import names
    >>> pairs, ids = Network.from_pairs(["AB"]), names("stuvwxyz")
    >>> values = np.float32([[1, 2, 3, 4, 1, 2, 3, 4], [2, 4, 6, 8, 1, 2, 2, 1]])
    >>> expression = Expression(pairs.genes, Samples(ids, ids, np.arange(8) >= 4), values)
    >>> found = differential_coexpression(pairs, expression)
    >>> found.r_tumor.tolist(), found.r_normal.tolist(), found.differential.tolist()
    ([1.0], [0.0], [True])
    """
    normal = expression.samples.normal
    if not has_both_groups(expression.samples):
        raise MissingDataError(
            f"Differential coexpression needs at least {MIN_SAMPLES} tumours and {MIN_SAMPLES} "
            f"normals, but the expression data has {(~normal).sum():,} and {normal.sum():,}. "
            "Load it with --normal FILE or --samples SHEET, add pairs with "
            "`oncowalk load coexpression`, or use --subgraph whole."
        )
    source, target = adjacency(pairs, directed=False, self_loops=False).tocoo().coords
    measured = positions(pairs.genes, expression.genes) >= 0
    kept = (source < target) & measured[source] & measured[target]
    genes, moved = in_use(pairs.genes, source[kept], target[kept])
    source, target = moved[source[kept]], moved[target[kept]]
    rows = positions(genes, expression.genes)
    tumors, normals = (
        _correlate(expression.values[np.ix_(rows, group)], source, target)
        for group in (~normal, normal)
    )
    change = np.abs(tumors.z - normals.z) / np.sqrt(tumors.z_variance + normals.z_variance)
    differential = is_differential(tumors.p, normals.p)
    q_change = false_discovery_rates(erfc(change / np.sqrt(2)))
    return Coexpression(
        genes, source, target, differential, tumors.r, tumors.p, normals.r, normals.p, q_change
    )


def _correlate(values: NDArray[np.float32], source: Index, target: Index) -> _Correlations:
    from oncowalk.ranking.kernels.correlation import pearson

    values = np.ascontiguousarray(values, dtype=np.float32)
    r, p, samples = np.empty((3, len(source)))

    def fill(first: int) -> None:
        run = slice(first, first + _PAIRS_PER_TASK)
        pearson(values, source[run], target[run], r[run], samples[run])
        r[run] = np.where(samples[run] > 2, np.clip(r[run], -1, 1), np.nan)
        # The tail of t with n − 2 degrees of freedom, in terms of r.
        p[run] = betainc((samples[run] - 2) / 2, 0.5, (1 - r[run]) * (1 + r[run]))

    list(in_parallel(fill, range(0, len(source), _PAIRS_PER_TASK)))
    return _Correlations(r, p, samples)
