"""The figure of ``modules``: each one drawn as a small network."""

from textwrap import shorten

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.sparse.csgraph import shortest_path

from oncowalk.analyses.analysis import Findings
from oncowalk.analyses.charts.forest import q_text
from oncowalk.figures.specs import BLUE, GRAY, ORANGE, Spec, inline, vega_lite
from oncowalk.model import Floats

_MOST_MODULES, _WIDTH, _HEIGHT = 6, 370, 290
_SORTS = {"Significant alone": ORANGE, "Not significant alone": BLUE}


def subnetworks(findings: Findings) -> Spec:
    """The significant modules, or failing those the best candidate."""
    table, genes, links = findings.table, findings.extras["genes"], findings.extras["links"]
    found = findings.significant or 0
    rows = table[: min(max(found, 1), _MOST_MODULES)]
    most = int(genes["patients"][genes["module"].isin(rows["module"])].max())
    panels = [
        _panel(row, genes[genes["module"] == name], links[links["module"] == name], most)
        for name, row in rows.set_index("module").iterrows()
    ]
    lead = f"The best {len(rows)} of {found}. " if found > len(rows) else ""
    lead = lead if found else "No module is significant; this is the best candidate. "
    return vega_lite(
        "Modules under selection",
        f"{lead}A gene's area shows its altered patients.",
        concat=panels,
        columns=2,
        spacing=28,
    )


def _panel(row: pd.Series, genes: pd.DataFrame, links: pd.DataFrame, most: int) -> Spec:
    ends = [pd.Index(genes["gene"]).get_indexer(pd.Index(links[it])) for it in ("source", "target")]
    at = _layout(csr_array((np.ones(len(links)), tuple(ends)), shape=(len(genes),) * 2))
    radius = np.sqrt(np.maximum(genes["patients"].to_numpy() / most * 320, 12))
    nodes = genes.assign(
        x=at[:, 0],
        y=at[:, 1],
        area=4 * radius**2,
        below=at[:, 1] + radius + 9,
        sort=np.where(genes["driver"], *_SORTS),
    )
    lines = pd.DataFrame(np.hstack([at[end] for end in ends]), columns=["x", "y", "x2", "y2"])

    def place(field: str) -> Spec:
        return {"field": field, "type": "quantitative", "scale": None}

    color = {
        "field": "sort",
        "scale": {"domain": list(_SORTS), "range": list(_SORTS.values())},
        "legend": {"title": None, "orient": "bottom"},
    }
    label = {"x": place("x"), "y": place("below"), "text": {"field": "gene"}}
    facts = (
        f"{row['patients']:,} patients ({row['coverage']:.0%}); {row['ratio']:.1f} times the "
        f"expected calls ({row['ratio_low']:.1f}–{row['ratio_high']:.1f})"
    )
    like = shorten(f"Like: {row['pathway']}", 62, placeholder="…") if row["pathway"] else ""
    return {
        "title": {
            "text": f"{row.name}, q = {q_text(row['q_value'])}",
            "subtitle": [facts, like],
            "fontSize": 14,
        },
        "width": _WIDTH,
        "height": _HEIGHT,
        "data": inline(nodes),
        "layer": [
            {
                "data": inline(lines),
                "mark": {"type": "rule", "color": GRAY, "opacity": 0.7},
                "encoding": {"x": place("x"), "y": place("y")}
                | {end: {"field": end} for end in ("x2", "y2")},
            },
            {
                "mark": {"type": "circle", "opacity": 1, "stroke": "white"},
                "encoding": {
                    "x": place("x"),
                    "y": place("y"),
                    "size": place("area"),
                    "color": color,
                },
            },
            {
                "mark": {"type": "text", "stroke": "white", "strokeWidth": 3, "aria": False},
                "encoding": label,
            },
            {"mark": "text", "encoding": label},
        ],
    }


def _layout(links: csr_array) -> Floats:
    """Pixels whose distances follow those along the edges, by stress majorization."""
    wanted = shortest_path(links, directed=False, unweighted=True) ** 0.7
    size = len(wanted)
    angle = 2 * np.pi * np.arange(size) / size
    at = np.column_stack([np.cos(angle), np.sin(angle)])
    for _ in range(200):
        pull = wanted / np.maximum(np.linalg.norm(at[:, None] - at, axis=2), 1e-9)
        at = (pull.sum(axis=1, keepdims=True) * at - pull @ at) / size
    at = at @ np.linalg.svd(at, full_matrices=False)[2].T
    at -= (at.max(axis=0) + at.min(axis=0)) / 2
    room = np.array([_WIDTH - 70, _HEIGHT - 60])
    return at * np.minimum(room / np.maximum(np.ptp(at, axis=0), 1e-9), 130) + room / 2 + [35, 22]
