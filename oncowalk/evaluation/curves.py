"""Precision–recall curves with and without the seeds, as the columns of a table."""

from typing import Any

import numpy as np
import pandas as pd

from oncowalk.evaluation.chart import SUBSETS, Axis, PanelPair
from oncowalk.evaluation.metrics import precision_recall
from oncowalk.evaluation.protocol import ProtocolOptions
from oncowalk.model import Floats, Names, Ranking
from oncowalk.ranking.options import option

TOP = Axis("top", "Top N genes")
PAIRS = (
    PanelPair(TOP, Axis("precision_{}", "Precision")),
    PanelPair(Axis("recall_{}", "Recall"), Axis("precision_{}", "Precision")),
)


class CurveOptions(ProtocolOptions):
    top: int = option(100, "follow the ranking down to this many genes", low=1, high=100_000)


def curves(ranking: Ranking, benchmark: Names, seeds: Names, top: int) -> dict[str, Floats]:
    """Each column has an entry for the top 1 … ``top`` genes."""
    found = {
        subset: precision_recall(ranking, benchmark, exclude=exclude, top=top)
        for subset, exclude in zip(SUBSETS, (None, seeds), strict=True)
    }
    fields = {
        "ap": "average_precisions",
        "hits": "hits",
        "precision": "precision",
        "recall": "recall",
    }
    return {
        f"{name}_{subset}": getattr(recovery, field)
        for name, field in fields.items()
        for subset, recovery in found.items()
    }


def curve_table(key: dict[str, Any], columns: dict[str, Floats], top: int) -> pd.DataFrame:
    return pd.DataFrame({**key, "top": np.arange(1, top + 1), **columns})


def last_rows(table: pd.DataFrame) -> pd.DataFrame:
    """Each curve's last row, without the precision, which only restates the hits."""
    last = table[table["top"] == table["top"].max()].reset_index(drop=True)
    return last.drop(columns=["top", "precision_all", "precision_new"], errors="ignore")
