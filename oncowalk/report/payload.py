"""The data that the page's script reads: JSON, gzipped and in base64, so that it is small and
no name in it can be taken for markup."""

import base64
import gzip
import json
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_float_dtype

from oncowalk.model import names, positions
from oncowalk.report.content import CohortReport, Report
from oncowalk.report.figures import Figures, added_up, part_title
from oncowalk.report.kinds import KIND_COLORS


def as_json(value: object) -> str:
    """Each DataFrame in it becomes an object of columns, which the script's ``rowsOf`` reads."""
    return json.dumps(value, default=_columns, separators=(",", ":"), allow_nan=False)


def encoded(value: object) -> str:
    """What the script's ``unpacked`` reads."""
    return packed(as_json(value))


def packed(text: str) -> str:
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=5, mtime=0)).decode()


def gene_names(report: Report) -> pd.DataFrame | None:
    """Every approved symbol with its other names; only a ranked gene has its full name."""
    if not (catalog := report.catalog):
        return None
    ranked = names({gene for cohort in report.cohorts for gene in cohort.genes["gene"].tolist()})
    name = np.where(positions(catalog.genes, ranked) >= 0, catalog.name, "")
    columns = {"previous": catalog.previous, "aliases": catalog.aliases}
    return pd.DataFrame({"gene": catalog.genes, "name": name, **columns}, dtype=object)


def comparison_payload(report: Report, figures: Figures) -> dict[str, object]:
    return {"subject": report.name, "figures": figures}


def cohort_payload(cohort: CohortReport, figures: Figures) -> dict[str, object]:
    calls, interactions, processes = cohort.calls, cohort.interactions, cohort.processes
    parts = added_up(cohort) if cohort.parts else pd.DataFrame()
    return {
        "name": cohort.name,
        "subject": cohort.subject,
        "figures": figures,
        "genes": cohort.genes.drop(columns=cohort.parts).join(parts),
        "parts": {part: part_title(part) for part in parts.columns},
        "ranks": cohort.ranks.set_axis(range(len(cohort.rankings)), axis="columns"),
        "rankings": [
            {"label": r.label, "genes": r.genes, "stale": r.stale} for r in cohort.rankings
        ],
        "patients": calls and calls.patients,
        "kinds": calls and calls.kinds,
        "colors": KIND_COLORS,
        "recurrent": calls and calls.recurrent,
        "unranked": calls and calls.unranked,
        "assayed": calls and calls.assayed,
        "atlas": cohort.atlas and vars(cohort.atlas),
        "edges": interactions and interactions.edges,
        "neighbors": interactions and interactions.neighbors,
        "terms": processes and processes.terms,
        "analyses": [
            {name: getattr(it, name) for name in ("name", "subject", "spec", "genes", "table")}
            for it in cohort.analyses
        ],
    }


def _columns(table: pd.DataFrame) -> dict[str, list[Any]]:
    return {str(name): _values(str(name), column) for name, column in table.items()}


def _values(name: str, column: pd.Series) -> list[Any]:
    """Numbers keep only the digits that the page shows."""
    if not is_float_dtype(column):
        return column.to_numpy(dtype=object, na_value=None).tolist()
    if name.endswith(("_part", "excess_patients")) or name == "points":
        column, digits = column.round(3 if name == "points" else 1), 12
    elif name == "probability":
        column, digits = column.round(3), 3
    else:
        digits = 4 if name == "score" else 2 if name.startswith("dnds") else 3
    codes, distinct = pd.factorize(column)
    rounded = [
        float(f"{value:.{digits}g}") for value in distinct.to_numpy().clip(-1e308, 1e308).tolist()
    ]
    return pd.Series([*rounded, None], dtype=object).to_numpy()[codes].tolist()
