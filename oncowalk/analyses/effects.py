"""What the analyses share whose table has an effect for each gene."""

from collections.abc import Mapping

import pandas as pd

from oncowalk.analyses.analysis import Findings
from oncowalk.model import names
from oncowalk.model.arrays import vocabulary
from oncowalk.model.graph import COHORT, GENE, Edges, EdgeType, Ends
from oncowalk.ranking.numerics.fdr import false_discovery_rates


def with_q_values(table: pd.DataFrame, fdr: float) -> pd.DataFrame:
    """Best first, with ``q_value`` and ``significant`` after ``p_value``.

    Examples
    --------
    >>> with_q_values(pd.DataFrame({"gene": ["A", "B"], "p_value": [0.5, 0.01]}), 0.05)
      gene  p_value  q_value  significant
    0    B     0.01     0.02         True
    1    A     0.50     0.50        False
    """
    table = table.sort_values(["p_value", "gene"], ignore_index=True)
    q = false_discovery_rates(table["p_value"].to_numpy(float))
    place = list(table.columns).index("p_value")
    table.insert(place + 1, "q_value", q)
    table.insert(place + 2, "significant", q <= fdr)
    return table


def gene_edges(name: str, own: Mapping[str, type]) -> EdgeType:
    """An edge from each tested gene to the cohort, with its test and its ``own`` columns."""
    properties = {**own, "p_value": float, "q_value": float, "significant": bool}

    def edges(findings: Findings) -> Edges:
        table = findings.table
        columns = {column: table[column].to_numpy() for column in properties}
        return Edges(Ends(*vocabulary(names(table["gene"]))), None, columns)

    return EdgeType(name, GENE, COHORT, edges, properties, named_by="result")
