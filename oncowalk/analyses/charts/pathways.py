"""The figure of ``pathways``: each one's excess of calls, with and without its drivers."""

import numpy as np
import pandas as pd

from oncowalk.analyses.analysis import Findings
from oncowalk.analyses.charts.forest import q_text
from oncowalk.figures.specs import BLUE, GRAY, INK, ORANGE, Spec, inline, vega_lite

_WIDTH, _NAMED_GENES, _FEWEST_ROWS, _MOST_ROWS = 220, 4, 5, 20
_TESTS = {"": ("All genes", ORANGE), "tail_": ("Without drivers", BLUE)}
_RATIOS = (0.25, 100.0)


def with_and_without_drivers(findings: Findings) -> Spec:
    """The sets that either test finds best."""
    table, found = findings.table, findings.significant or 0
    place = table[["q_value", "tail_q_value"]].rank(method="first")
    place += len(table) * ~table[["significant", "tail_significant"]].to_numpy()
    shown = place.min(axis=1).nsmallest(min(max(found, _FEWEST_ROWS), _MOST_ROWS))
    rows = table.loc[shown.index].sort_index()
    points = pd.concat(_points(rows, prefix) for prefix in _TESTS).dropna()
    genes = (rows["drivers"] + ", " + rows["tail_genes"]).str.strip(", ").str.split(", ")
    texts = {
        "q": rows["q_value"].map(q_text),
        "q without": rows["tail_q_value"].map(q_text),
        "Leading genes": genes.str[:_NAMED_GENES].str.join(", "),
    }
    y = {
        "field": "pathway",
        "scale": {"domain": rows["pathway"].tolist()},
        "axis": {"title": None, "labelLimit": 290},
    }
    reach = [min([0.7, *points["low"]]), max([3, *points["high"]])]
    scale = {"type": "log", "domain": reach, "nice": False}

    def x(field: str) -> Spec:
        axis = {"values": [0.3, 1, 3, 10, 30, 100], "format": "~g", "grid": False}
        title = "Calls, observed over expected"
        return {
            "field": field,
            "type": "quantitative",
            "scale": scale,
            "axis": axis,
            "title": title,
        }

    tests, colors = zip(*_TESTS.values(), strict=True)
    shared = {
        "y": y,
        "yOffset": {"field": "test", "scale": {"domain": tests}},
        "color": {
            "field": "test",
            "scale": {"domain": tests, "range": colors},
            "legend": {"title": None, "orient": "bottom", "symbolOpacity": 1},
        },
        "opacity": {"field": "opacity", "type": "quantitative", "scale": None},
    }
    layers: list[Spec] = [
        {
            "data": {"values": [{"at": 1}]},
            "mark": {"type": "rule", "color": GRAY, "strokeDash": [2, 3]},
            "encoding": {"x": x("at")},
        },
        {
            "mark": {"type": "rule", "strokeWidth": 2},
            "encoding": shared | {"x": x("low"), "x2": {"field": "high"}},
        },
        {"mark": {"type": "circle", "size": 50}, "encoding": shared | {"x": x("ratio")}},
    ]
    for (heading, column), left in zip(texts.items(), (12, 62, 130), strict=True):
        mark = {"type": "text", "align": "left", "x": _WIDTH + left, "limit": 220, "fill": INK}
        layers += [
            {
                "data": inline(pd.DataFrame({"pathway": rows["pathway"], "text": column})),
                "mark": mark,
                "encoding": {"y": y, "text": {"field": "text"}},
            },
            {
                "data": {"values": [{}]},
                "mark": mark | {"text": heading, "y": -10, "fontWeight": "bold"},
            },
        ]
    lead = f"{len(rows)} of the {found:,} significant sets. " if found > len(rows) else ""
    return vega_lite(
        "Pathways under selection",
        f"{lead if found else 'No set is significant. '}95% intervals, pale where not significant.",
        data=inline(points),
        width=_WIDTH,
        height=28 * len(rows),
        layer=layers,
    )


def _points(rows: pd.DataFrame, prefix: str) -> pd.DataFrame:
    ends = {"ratio": "ratio", "low": "ratio_low", "high": "ratio_high"}
    return pd.DataFrame({end: rows[prefix + it].clip(*_RATIOS) for end, it in ends.items()}).assign(
        pathway=rows["pathway"],
        test=_TESTS[prefix][0],
        opacity=np.where(rows[f"{prefix}significant"], 1, 0.35),
    )
