"""The pieces that specifications are built from. Users' text enters one only as data or a title."""

import json
from typing import Any

import pandas as pd

Spec = dict[str, Any]
"""A Vega or Vega-Lite specification, or a part of one."""

BLUE, ORANGE, GRAY, INK = "#2166ac", "#d9771c", "#9aa4b2", "#1c2430"


def vega_lite(title: str, subtitle: str | list[str], **body: Any) -> Spec:
    """A whole Vega-Lite specification."""
    return {
        "$schema": "https://vega.github.io/schema/vega-lite/v6.json",
        "padding": 12,
        "title": {"text": title, "subtitle": subtitle},
        **body,
    }


def inline(table: pd.DataFrame) -> Spec:
    """A table as a specification's ``data``; NaN and infinities become null.

    Examples
    --------
    >>> inline(pd.DataFrame({"p": [1e-30, float("nan")]}))
    {'values': [{'p': 1e-30}, {'p': None}]}
    """
    return {"values": json.loads(table.to_json(orient="records", double_precision=15))}


def once(mark: Spec) -> Spec:
    """A layer that draws a mark once, at the pixels that it names."""
    return {"data": {"values": [{}]}, "mark": mark, "encoding": {}}
