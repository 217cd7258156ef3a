"""The figure of ``survival``: the strongest Kaplan–Meier curves, above the hazard ratios."""

import numpy as np
import pandas as pd

from oncowalk.analyses.analysis import Findings
from oncowalk.analyses.charts.forest import forest, q_text, strongest
from oncowalk.figures.specs import INK, Spec, inline, once, vega_lite

_PANELS, _WIDTH, _HEIGHT = 3, 175, 150
_YEAR = 365.25
_MOST_MARKS = 150
"""More marks of censoring would hide their curve."""
_SIDES = {"Altered": "#7b5fb5", "Unaltered": "#5d6877"}


def curves_and_hazards(findings: Findings) -> Spec:
    table, curves = findings.table, findings.extras["curves"]
    about = findings.extras["endpoint"].iloc[0]
    rows, more = strongest(table, "hazard_ratio")
    events = zip(rows["events_altered"], rows["altered"], strict=True)
    columns = [
        ("Events/altered", [f"{k:,}/{n:,}" for k, n in events]),
        ("HR", [f"{ratio:.2f}" for ratio in rows["hazard_ratio"]]),
    ]
    panels = [
        _panel(curves[curves["gene"] == gene], _heading(gene, q), about["unit"], not number)
        for number, (gene, q) in enumerate(table[["gene", "q_value"]][:_PANELS].to_numpy())
    ]
    adjusted = f"adjusted for {about['adjusted']}" if about["adjusted"] else "unadjusted"
    return vega_lite(
        about["title"],
        [
            "Kaplan–Meier curves for the lowest p-values, with the patients at risk below.",
            f"Cox hazard ratios, {adjusted}.",
            f"95% intervals; significant rows are in colour.{more}",
        ],
        spacing=26,
        vconcat=[
            {"hconcat": panels, "spacing": 14},
            forest(rows, "hazard_ratio", "Hazard ratio", ("Better", "Worse"), columns),
        ],
    )


def _heading(gene: str, q: float) -> str:
    return f"{gene}, q = {q_text(q)}".replace("= <", "<")


def _panel(curve: pd.DataFrame, title: str, unit: str, leftmost: bool) -> Spec:
    curve = curve.assign(side=np.where(curve["altered"], *_SIDES))
    if unit == "Days" and curve["time"].max() > 3 * _YEAR:
        curve, unit = curve.assign(time=curve["time"] / _YEAR), "Years"
    few = curve.groupby("side")["censored"].transform("sum") <= _MOST_MARKS
    longest = float(curve["time"].max()) or 1
    power = 10 ** np.floor(np.log10(longest / 5))
    step = next(it * power for it in (1, 2, 5, 10) if longest / (it * power) < 5)
    ticks = np.arange(longest // step + 1) * step
    start = pd.DataFrame({"side": list(_SIDES), "time": 0.0, "survival": 1.0})
    # A report carries these tables, so they hold no patient's time more exactly than it is drawn.
    drawn = curve[list(start)].assign(
        time=np.ceil(curve["time"] / longest * _WIDTH) / _WIDTH * longest
    )
    steps = pd.concat([start, drawn]).assign(order=lambda it: np.arange(len(it)))
    x = {
        "field": "time",
        "type": "quantitative",
        "scale": {"domain": [0, longest], "nice": False},
        "axis": {"values": ticks.tolist(), "grid": False, "title": unit, "labelFlush": False},
    }
    y = {
        "field": "survival",
        "type": "quantitative",
        "scale": {"domain": [0, 1]},
        "axis": {"format": ".0%", "tickCount": 4, "title": None},
    }
    color = {
        "field": "side",
        "type": "nominal",
        "scale": {"domain": list(_SIDES), "range": list(_SIDES.values())},
        "legend": None,
    }
    layers: list[Spec] = [
        {
            "data": inline(steps),
            "mark": {"type": "line", "interpolate": "step-after", "strokeWidth": 2},
            "encoding": {"x": x, "y": y, "stroke": color, "order": {"field": "order"}},
        },
        {
            "data": inline(drawn[few & (curve["censored"] > 0)]),
            "mark": {"type": "point", "shape": "M0,-1V1", "size": 40, "strokeWidth": 0.7},
            "encoding": {"x": x, "y": y, "stroke": color},
        },
    ]
    for number, (side, paint) in enumerate(_SIDES.items()):
        own = curve[curve["side"] == side]
        at_risk = np.append(own["at_risk"], 0)[np.searchsorted(own["time"], ticks)]
        row = {"type": "text", "y": _HEIGHT + 56 + 16 * number, "fill": paint}
        counts = inline(pd.DataFrame({"time": ticks, "n": [f"{n:,}" for n in at_risk]}))
        layers.append({"data": counts, "mark": row, "encoding": {"x": x, "text": {"field": "n"}}})
        if leftmost:
            label = row | {"text": side, "x": -22, "align": "right", "fontWeight": "bold"}
            layers.append(once(label))
    heading = {"text": title, "fontSize": 13, "color": INK, "anchor": "middle", "offset": 8}
    return {
        "title": heading | {"frame": "group"},
        "width": _WIDTH,
        "height": _HEIGHT,
        "layer": layers,
    }
