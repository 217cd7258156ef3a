"""Lay a chart out as the data of ``figure.json``, the Vega specification that draws it."""

import json
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from oncowalk.evaluation.chart import SUBSETS, Chart, PanelPair

_LETTER_PIXELS = 7
_LEGEND_PIXELS, _LEGEND_KEY_PIXELS = 680, 50
_MOST_MARKERS = 12
_RESOLUTION = 1000
_HEADROOM = 1.04


@dataclass(frozen=True)
class _Grid:
    """The number of panels in a row, and the pixels inside each panel's axes."""

    columns: int
    width: int
    height: int


_ROOMY, _DENSE = _Grid(2, 340, 190), _Grid(4, 152, 120)


def vega_spec(chart: Chart) -> dict[str, Any]:
    """The chart as a Vega specification. Users' names enter it only as data, never as code."""
    groups = chart.data.groupby(list(chart.rows), sort=False)
    grid = _ROOMY if len(groups) * len(chart.pairs) <= 3 else _DENSE
    series = [str(name) for name in chart.data[chart.series].unique()]
    entry = _LEGEND_KEY_PIXELS + _LETTER_PIXELS * max(map(len, series))
    legend_rows = -(-len(series) // max(_LEGEND_PIXELS // entry, 1))
    signals = {
        "columns": grid.columns,
        "panelWidth": grid.width,
        "panelHeight": grid.height,
        "series": series,
        "ordered": chart.ordered,
        "legendColumns": -(-len(series) // legend_rows),
    }
    panels = [
        panel
        for (key, data), pair in product(groups, chart.pairs)
        for panel in _panels(chart, pair, data, ", ".join(map(str, key)), grid)
    ]
    spec = json.loads((files("oncowalk.evaluation") / "figure.json").read_bytes())
    of_series, of_chance = spec["legends"]
    return spec | {
        "legends": [of_series, of_chance] if any(it.chance for it in chart.pairs) else [of_series],
        "signals": [{"name": name, "value": value} for name, value in signals.items()],
        "data": [{"name": "panels", "values": panels}],
    }


def _panels(
    chart: Chart, pair: PanelPair, data: pd.DataFrame, name: str, grid: _Grid
) -> Iterator[dict[str, Any]]:
    """The two panels of a pair, on the same scales."""
    columns = {"x": pair.x.column, "y": pair.y.column, "spread": pair.spread}
    sides = {
        subset: pd.DataFrame({key: data[it.format(subset)] for key, it in columns.items() if it})
        for subset in SUBSETS
    }
    if pair.x.log:
        sides = {subset: side.assign(x=np.log10(side["x"])) for subset, side in sides.items()}
    both = pd.concat(sides.values()).fillna(0)
    x_max = max(both["x"].max(), 1 if pair.x.log else 0) or 1
    y_max = max((both["y"] + both.get("spread", 0)).max(), pair.chance or 0) or 1
    for subset, points in sides.items():
        first = subset == SUBSETS[0]
        title = (
            [f"{name}: {chart.titles[subset]}"] if grid is _ROOMY else [name, chart.titles[subset]]
        )
        lines = points.groupby(data[chart.series].to_numpy(), sort=False)
        yield {
            "title": [
                row for it in title for row in textwrap.wrap(it, grid.width // _LETTER_PIXELS)
            ],
            "x_title": pair.x.label,
            "y_title": pair.y.label.splitlines() if first else "",
            "y_labels": first or grid is _ROOMY,
            "log": pair.x.log,
            "x_max": float(x_max * _HEADROOM),
            "y_max": float(y_max * _HEADROOM),
            "chance": pair.chance,
            "lines": [_line(str(series), line, x_max, y_max) for series, line in lines],
        }


def _line(series: str, points: pd.DataFrame, x_max: float, y_max: float) -> dict[str, Any]:
    markers = points.dropna(subset=["x", "y"]) if len(points) <= _MOST_MARKERS else points[:0]
    if len(points) > _RESOLUTION:
        # Points too close to their predecessor to be told apart would only slow Vega down.
        cells = np.round(points[["x", "y"]].fillna(-1).to_numpy() / (x_max, y_max) * _RESOLUTION)
        points = points[np.diff(cells, axis=0, prepend=np.nan).any(axis=1)]
    return {"series": series, "points": _records(points), "markers": _records(markers)}


def _records(table: pd.DataFrame) -> list[dict[str, float | None]]:
    return json.loads(table.to_json(orient="records"))
