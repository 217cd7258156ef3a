"""What the analyses share whose table has an effect for each gene."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from oncowalk.analyses.analysis import Findings
from oncowalk.model import names
from oncowalk.model.arrays import vocabulary
from oncowalk.model.graph import COHORT, GENE, Edges, EdgeType, Ends
from oncowalk.ranking.numerics.fdr import false_discovery_rates


def effect_table(
    rows: Sequence[Mapping[str, Any]],
    columns: Mapping[str, type],
    fdr: float,
    neutral: tuple[str, float],
    verdicts: tuple[str, str],
) -> pd.DataFrame:
    """The rows, best first, with ``q_value`` and ``significant`` after ``p_value``.

    Parameters
    ----------
    rows, columns
        Each has ``gene``, and all these columns but the first, which is for the verdict.
    fdr
        The highest q-value that is significant.
    neutral
        The effect's column, and its value for no effect.
    verdicts
        The words for a significant effect below that value, and above it.

    Examples
    --------
    >>> rows = [dict(gene="A", shift=0.1, p_value=0.5), dict(gene="B", shift=-1, p_value=0.01)]
    >>> columns = {"timing": str, "shift": float, "p_value": float}
    >>> effect_table(rows, columns, 0.05, ("shift", 0), ("late", "early"))
      gene timing  shift  p_value  q_value  significant
    0    B   late   -1.0     0.01     0.02         True
    1    A           0.1     0.50     0.50        False
    """
    types = {"gene": str, **columns}
    table = pd.DataFrame(list(rows), columns=list(types)).astype(types)
    table = table.sort_values(["p_value", "gene"], ignore_index=True)
    q = false_discovery_rates(table["p_value"].to_numpy())
    place = list(types).index("p_value")
    table.insert(place + 1, "q_value", q)
    table.insert(place + 2, "significant", q <= fdr)
    verdict = np.where(table[neutral[0]] < neutral[1], *verdicts)
    table[next(iter(columns))] = np.where(q <= fdr, verdict, "")
    return table


def gene_edges(name: str, columns: Mapping[str, type], *, of_modules: bool = False) -> EdgeType:
    """An edge to the cohort from each tested gene, or from each of a tested module's ``genes``."""
    properties = {**columns, "q_value": float, "significant": bool}
    properties |= {"module": str} if of_modules else {}

    def edges(findings: Findings) -> Edges:
        table = findings.table
        if "genes" in table:
            table = table[(table["genes"] != "") == of_modules]
        if of_modules:
            members = [genes.split(", ") for genes in table["genes"]]
            table = table.assign(module=table["gene"], gene=members).explode("gene")
        values = {column: table[column].to_numpy() for column in properties}
        return Edges(Ends(*vocabulary(names(table["gene"]))), None, values)

    return EdgeType(name, GENE, COHORT, edges, properties, named_by="result")
