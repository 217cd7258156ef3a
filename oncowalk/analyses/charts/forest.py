"""A forest plot: an estimate with its interval in each row, between columns of text."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from oncowalk.figures.specs import BLUE, GRAY, INK, ORANGE, Spec, inline, once

_FEWEST_ROWS, _MOST_ROWS = 12, 25
_WIDTH, _ROW, _LETTER, _GAP = 340, 21, 7, 18
_WIDEST_RATIO = 1000.0
_RATIO_TICKS = ([0.25, 0.5, 1, 2, 4], [0.1, 0.3, 1, 3, 10], [0.001, 0.01, 0.1, 1, 10, 100, 1000])


def strongest(
    table: pd.DataFrame, effect: str, fewest: int = _FEWEST_ROWS
) -> tuple[pd.DataFrame, str]:
    """The first rows of a table, by falling effect, and a sentence if there are more."""
    shown = max(min(table["significant"].sum(), _MOST_ROWS), fewest)
    rows = table[:shown].sort_values(effect, ascending=False, kind="stable")
    more = f" The {len(rows)} lowest p-values of {len(table):,}." if len(table) > len(rows) else ""
    return rows, more


def forest(
    rows: pd.DataFrame,
    effect: str,
    title: str,
    sides: tuple[str, str],
    columns: Sequence[tuple[str, list[str]]],
    *,
    ratio: bool = True,
) -> Spec:
    """A layered Vega-Lite view, with significant rows in colour.

    Parameters
    ----------
    rows
        With ``gene``, ``q_value``, ``significant``, and ``effect`` with its ``_low`` and ``_high``.
    effect, title
        The column to plot, and what the axis calls it.
    sides
        What a low effect means, and a high one.
    columns
        Text to put on the right, under its heading; the q-values follow.
    ratio
        Whether the effect is drawn around 1 on a logarithmic scale, and not around 0.
    """
    values = rows[[effect, f"{effect}_low", f"{effect}_high"]].to_numpy(float)
    center, axis = (
        float(ratio),
        dict[str, Any](format="~g", grid=False, tickCount=7, labelOverlap=False, labelFlush=False),
    )
    if ratio:
        values = values.clip(1 / _WIDEST_RATIO, _WIDEST_RATIO)
        reach = max(values.max(), 1 / values.min(), 4)
        axis["values"] = next(it for it in _RATIO_TICKS if reach <= 2.5 * it[-1])
        scale = {"type": "log", "domain": [1 / reach, reach], "nice": False}
    else:
        scale = {"domain": [-np.abs(values).max(), np.abs(values).max()]}
    color = np.where(rows["significant"], np.where(values[:, 0] > center, ORANGE, BLUE), GRAY)
    texts = [*columns, ("q", [q_text(q) for q in rows["q_value"]])]
    data = pd.DataFrame(values, columns=["at", "low", "high"]).assign(
        gene=rows["gene"].to_numpy(),
        color=color,
        **{f"text{n}": column for n, (_, column) in enumerate(texts)},
    )
    y = {"field": "gene", "type": "nominal", "sort": None, "title": None}
    paint = {"field": "color", "type": "nominal", "scale": None}

    def x(field: str) -> Spec:
        return {
            "field": field,
            "type": "quantitative",
            "scale": scale,
            "axis": axis,
            "title": title,
        }

    layers = [
        once(
            {
                "type": "rule",
                "color": INK,
                "strokeDash": [2, 3],
                "x": _WIDTH / 2,
                "y": 0,
                "y2": _ROW * len(rows),
            }
        ),
        {
            "mark": {"type": "rule", "strokeWidth": 2},
            "encoding": {"y": y, "x": x("low"), "x2": {"field": "high"}, "color": paint},
        },
        {
            "mark": {"type": "circle", "size": 70, "opacity": 1},
            "encoding": {"y": y, "x": x("at"), "color": paint},
        },
        _heading(f"← {sides[0]}", _WIDTH / 2 - 8, "right", BLUE),
        _heading(f"{sides[1]} →", _WIDTH / 2 + 8, "left", ORANGE),
    ]
    right = max(_WIDTH, _WIDTH / 2 + _LETTER * (len(sides[1]) + 3))
    for number, (heading, column) in enumerate(texts):
        right += _GAP + _LETTER * max(len(heading), *map(len, column))
        encoding = {"y": y, "text": {"field": f"text{number}"}}
        layers.append(
            {"mark": {"type": "text", "align": "right", "x": right}, "encoding": encoding}
        )
        layers.append(_heading(heading, right, "right", INK))
    return {"data": inline(data), "width": _WIDTH, "height": {"step": _ROW}, "layer": layers}


def q_text(q: float) -> str:
    """A q-value in a figure.

    Examples
    --------
    >>> [q_text(q) for q in (0.0314, 2.2e-7, 0.0)]
    ['0.031', '2e-7', '< 1e-99']
    """
    if q < 1e-99:
        return "< 1e-99"
    return f"{q:#.2g}" if q >= 0.001 else f"{q:.0e}".replace("e-0", "e-")


def _heading(text: str, x: float, align: str, color: str) -> Spec:
    style = {"align": align, "fill": color, "fontWeight": "bold"}
    return once({"type": "text", "text": text, "x": x, "y": -10, **style})
