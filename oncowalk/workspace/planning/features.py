"""Join tables of gene features, which may disagree."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np

from oncowalk.model import GeneFeatures


def disagreement(tables: Mapping[str, GeneFeatures]) -> str | None:
    """The first feature for which two of the named tables give a gene different values."""
    for (name, table), (other_name, other) in combinations(sorted(tables.items()), 2):
        for column in sorted(set(table.columns) & set(other.columns)):
            ours, theirs = (it.column(column, table.genes) for it in (table, other))
            differing = np.flatnonzero(np.abs(ours - theirs) > 1e-6 * np.abs(ours))
            if len(differing):
                first = differing[0]
                return (
                    f"{name} and {other_name} disagree on the {column} of {len(differing):,} genes "
                    f"({table.genes[first]}: {ours[first]:g} or {theirs[first]:g})"
                )
    return None
