"""Each expression data set's clusters, computed once and kept by the memo."""

from bisect import bisect_right
from functools import partial

import numpy as np

from oncowalk import system
from oncowalk.errors import ConvergenceError, ResourceError
from oncowalk.model import Clusters, Expression, Flags, Inputs, Names, names, positions
from oncowalk.ranking.numerics.affinity import Schedule, exemplars, memory_needed

MIN_SAMPLES = 5
MIN_GENES = 2


def clusters_of(inputs: Inputs, genes: Names, schedule: Schedule) -> dict[str, Clusters]:
    """The clusters of ``genes`` in each data set; one too small to cluster gets empty ones.

    Expression values are read only when the memo lacks a data set's clusters.
    """
    datasets, rows = sorted(inputs.expression), dict[str, Flags]()

    def compute(name: str) -> Clusters:
        if not rows:
            for later in datasets[datasets.index(name) :]:
                rows[later] = _usable(inputs.expression[later], genes)
                _require_memory(later, int(rows[later].sum()), inputs.expression[later])
        return _clustered(name, inputs, rows[name], schedule)

    return {
        name: inputs.memo.clusters(name, schedule.settings, partial(compute, name))
        for name in datasets
    }


def _usable(expression: Expression, genes: Names) -> Flags:
    """The rows to cluster: network genes with every value present, and not all alike."""
    usable = positions(expression.genes, genes) >= 0
    if len(expression.samples) < MIN_SAMPLES:
        return np.zeros_like(usable)
    spread = np.ptp(expression.values, axis=1)
    usable &= np.isfinite(spread) & (spread > 0)
    return usable & (usable.sum() >= MIN_GENES)


def _require_memory(name: str, genes: int, expression: Expression) -> None:
    needed, free = partial(memory_needed, samples=len(expression.samples)), system.free_memory()
    if genes and needed(genes) > free:
        fitting = max(bisect_right(range(genes), free, key=needed) - 1, 0)
        raise ResourceError(
            f"Clustering the {genes:,} genes of data set {name} needs {needed(genes) / 1e6:,.0f} "
            f"MB, and {free / 1e6:,.0f} MB is free: {fitting:,} genes would fit. Free some memory, "
            "load fewer genes, or do without clusters: --set lambda=0."
        )


def _clustered(name: str, inputs: Inputs, rows: Flags, schedule: Schedule) -> Clusters:
    if not rows.any():
        return Clusters(names([]), np.empty(0, np.int32))
    expression = inputs.expression[name]
    progress = partial(inputs.progress, f"Clustering {name} ({rows.sum():,} genes)")
    try:
        exemplar = exemplars(expression.values[rows], schedule, progress)
    except ConvergenceError as error:
        raise ConvergenceError(f"Data set {name}: {error}") from None
    return Clusters(expression.genes[rows], exemplar)
