"""The figure of ``pairs``: a triangle with a cell for each pair of genes."""

import numpy as np
import pandas as pd

from oncowalk.analyses.analysis import Findings
from oncowalk.figures.specs import BLUE, INK, ORANGE, Spec, inline, vega_lite

_MOST_GENES = 20
_DEEPEST = 6
"""Colour saturates at this −log₁₀ p."""


def triangle(findings: Findings) -> Spec:
    """The genes of the strongest pairs, the most often altered first."""
    table = findings.table
    named = pd.Series(table[["gene1", "gene2"]].to_numpy().ravel())
    altered = pd.Series(table[["altered1", "altered2"]].to_numpy().ravel()).groupby(named).max()
    shown = altered[named.unique()[:_MOST_GENES]].sort_values(ascending=False, kind="stable")
    genes = shown.index
    rows = table[table["gene1"].isin(genes) & table["gene2"].isin(genes)]
    ends = np.sort([genes.get_indexer(rows[end]) for end in ("gene1", "gene2")], axis=0)
    labels = np.array([f"{gene} ({patients:,})" for gene, patients in shown.items()])
    sign = np.where(rows["direction"] == "exclusive", -1, 1)
    cells = pd.DataFrame(
        {
            "column": labels[ends[0]],
            "row": labels[ends[1]],
            "strength": sign * np.minimum(-np.log10(rows["p_value"].to_numpy()), _DEEPEST),
            "significant": rows["significant"].to_numpy(),
        }
    )
    color = {
        "field": "strength",
        "type": "quantitative",
        "scale": {
            "domain": [-_DEEPEST, 0, _DEEPEST],
            "range": [BLUE, "#f3f5f8", ORANGE],
            "interpolate": "lab",
        },
        "legend": {
            "title": "−log10 p",
            "values": [-_DEEPEST, -_DEEPEST / 2, 0, _DEEPEST / 2, _DEEPEST],
            "labelExpr": f"abs(datum.value) < {_DEEPEST} ? abs(datum.value) : "
            f"'≥ {_DEEPEST}, ' + (datum.value < 0 ? 'exclusive' : 'co-occurring')",
            "gradientLength": 130,
        },
    }
    part = f"The {len(genes)} genes of the strongest pairs. " if len(genes) < len(altered) else ""
    return vega_lite(
        "Mutual exclusivity and co-occurrence",
        f"{part}Dots mark significant pairs; altered patients are in brackets.",
        data=inline(cells),
        width={"step": 26},
        height={"step": 26},
        encoding={
            "x": {"field": "column", "title": None, "scale": {"domain": labels[:-1].tolist()}},
            "y": {"field": "row", "title": None, "scale": {"domain": labels[1:].tolist()}},
        },
        layer=[
            {"mark": {"type": "rect", "stroke": "white"}, "encoding": {"color": color}},
            {
                "transform": [{"filter": "datum.significant"}],
                "mark": {
                    "type": "circle",
                    "color": INK,
                    "stroke": "white",
                    "opacity": 1,
                    "size": 70,
                },
            },
        ],
    )
