"""The data that the page's script reads: JSON, gzipped and in base64, so that it is small and
no name in it can be taken for markup."""

import base64
import gzip
import json
from collections.abc import Sequence
from typing import Any

import pandas as pd
from pandas.api.types import is_float_dtype

from oncowalk.report.content import CohortReport
from oncowalk.report.figures import Figures, part_title
from oncowalk.report.kinds import KIND_COLORS

_NAMED = ["gene", "name"]


def as_json(value: object) -> str:
    """Each DataFrame in it becomes an object of columns, which the script's ``rowsOf`` reads."""
    return json.dumps(value, default=_columns, separators=(",", ":"), allow_nan=False)


def encoded(value: object) -> str:
    """What the script's ``unpacked`` reads."""
    packed = gzip.compress(as_json(value).encode(), compresslevel=5, mtime=0)
    return base64.b64encode(packed).decode()


def gene_names(cohorts: Sequence[CohortReport]) -> pd.DataFrame:
    table = pd.concat([pd.DataFrame(columns=_NAMED), *(it.genes[_NAMED] for it in cohorts)])
    return table[table["name"] != ""].drop_duplicates("gene").sort_values("gene")


def cohort_payload(cohort: CohortReport, figures: Figures) -> dict[str, object]:
    calls, interactions, processes = cohort.calls, cohort.interactions, cohort.processes
    return {
        "name": cohort.name,
        "figures": figures,
        "genes": cohort.genes.drop(columns="name"),
        "parts": {part: part_title(part) for part in cohort.parts},
        "ranks": cohort.ranks.set_axis(range(len(cohort.rankings)), axis="columns"),
        "rankings": [
            {"label": r.label, "genes": r.genes, "stale": r.stale} for r in cohort.rankings
        ],
        "patients": calls and calls.patients,
        "kinds": calls and calls.kinds,
        "colors": KIND_COLORS,
        "recurrent": calls and calls.recurrent,
        "edges": interactions and interactions.edges,
        "neighbors": interactions and interactions.neighbors,
        "terms": processes and processes.terms,
    }


def _columns(table: pd.DataFrame) -> dict[str, list[Any]]:
    return {str(name): _values(str(name), column) for name, column in table.items()}


def _values(name: str, column: pd.Series) -> list[Any]:
    """Numbers keep only the digits that the page shows."""
    if not is_float_dtype(column):
        return column.to_numpy(dtype=object, na_value=None).tolist()
    codes, distinct = pd.factorize(column.round(1) if name.endswith("_part") else column)
    digits = 4 if name == "score" else 3
    rounded = [
        float(f"{value:.{digits}g}") for value in distinct.to_numpy().clip(-1e308, 1e308).tolist()
    ]
    return pd.Series([*rounded, None], dtype=object).to_numpy()[codes].tolist()
