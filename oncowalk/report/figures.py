"""The tables behind each figure. ``page/figures/NAME.json`` says how Vega draws them."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from oncowalk.report.content import Benchmark, Calls, CohortReport, Interactions
from oncowalk.report.kinds import COPY_NUMBER, KIND_COLORS

Tables = Mapping[str, pd.DataFrame]
Figures = Mapping[str, Tables]

_ROWS = 25
_POINTS = 1500
_LABELS = 12
_WORDS = {"go": "GO", "length": "gene length"}


def part_title(column: str) -> str:
    words = column.removesuffix("_part").replace("_", " ")
    return _WORDS.get(words, words)


def cohort_figures(cohort: CohortReport) -> Figures:
    """Those that the cohort's data allow."""
    figures = {}
    rows = _numbered(cohort.top_genes.head(_ROWS))
    if cohort.parts and len(rows):
        figures["evidence"] = _evidence(rows, cohort.parts)
    elif len(rows):
        figures["scores"] = {"rows": rows[["gene", "order", "score", "seed"]]}
    if cohort.calls and cohort.calls.covered:
        figures["oncoprint"] = _oncoprint(cohort, cohort.calls)
        if "expected_patients" in rows:
            figures["excess"] = _excess(cohort)
    if cohort.interactions and len(cohort.interactions.edges):
        figures["network"] = _network(cohort, cohort.interactions)
    if len(cohort.rankings) > 1 and len(rows):
        figures["overlap"] = overlap(cohort.tops)
        figures["ranks"] = _ranks(rows, cohort.ranks)
    if cohort.processes and len(terms := cohort.processes.terms):
        figures["terms"] = {"rows": _numbered(terms.assign(genes=terms["genes"].str.join(", ")))}
    if cohort.benchmark:
        figures |= _curves(cohort.benchmark, list(cohort.tops))
    return figures


def comparison_figures(cohorts: Sequence[CohortReport]) -> Figures:
    figures = {
        "landscape": _landscape(cohorts),
        "overlap": overlap({cohort.name: cohort.tops[cohort.primary.label] for cohort in cohorts}),
    }
    scores = [c.benchmark.scores.assign(cohort=c.name) for c in cohorts if c.benchmark]
    if scores:
        rows = _numbered(pd.concat(scores).dropna())
        figures |= {f"recovery {key}": {"rows": part} for key, part in rows.groupby("reading")}
    return figures


def overlap(tops: Mapping[str, Sequence[str]]) -> Tables:
    cells = [
        (first, second, len(set(one) & set(other)), first == second)
        for first, one in tops.items()
        for second, other in tops.items()
    ]
    return {"rows": _numbered(pd.DataFrame(cells, columns=["first", "second", "shared", "same"]))}


def _numbered(table: pd.DataFrame) -> pd.DataFrame:
    """Figures sort by ``order``, so that no name has to be written into one."""
    return table.assign(order=np.arange(len(table)))


def _evidence(rows: pd.DataFrame, parts: list[str]) -> Tables:
    cells = rows.melt(["gene"], parts, "part", "points")
    return {"rows": _numbered(cells.assign(part=cells["part"].map(part_title)))}


def _ranks(rows: pd.DataFrame, ranks: pd.DataFrame) -> Tables:
    table = ranks.head(len(rows)).set_axis(pd.Index(rows["gene"], name="gene"))
    cells = table.rename_axis(columns="method").stack().rename("rank").reset_index()
    return {"rows": _numbered(cells)}


def _excess(cohort: CohortReport) -> Tables:
    """The top genes, against the most altered and an even sample of the rest."""
    genes = cohort.genes.assign(top=cohort.genes.index < len(cohort.top_genes))
    genes = genes[(genes["altered_patients"] > 0) & (genes["expected_patients"] > 0)]
    common = genes["altered_patients"].rank(method="first", ascending=False)
    sampled = common % max(len(genes) // _POINTS, 1) == 0
    passed_over = common.where(~genes["top"]).rank() <= _LABELS // 4
    genes = genes.assign(named=(genes["top"] & (genes.index < _LABELS)) | passed_over)
    columns = ["gene", "rank", "altered_patients", "expected_patients", "seed", "top", "named"]
    return {"rows": genes.loc[genes["top"] | sampled | (common <= _POINTS // 10), columns]}


def _oncoprint(cohort: CohortReport, calls: Calls) -> Tables:
    rows = pd.DataFrame({"gene": calls.drawn}).merge(cohort.genes[["gene", "frequency"]])
    blocks, copies = calls.blocks, calls.blocks["kind"].isin(list(COPY_NUMBER))
    kinds = pd.DataFrame(KIND_COLORS.items(), columns=["kind", "color"])
    return {
        "rows": rows.assign(patients=calls.patients),
        "blocks": blocks.assign(inset=~copies & bool(copies.any())),
        "kinds": kinds[kinds["kind"].isin(blocks["kind"])],
    }


def _network(cohort: CohortReport, interactions: Interactions) -> Tables:
    genes, edges = cohort.top_genes, interactions.edges
    links = pd.concat([edges["source"], edges["target"]]).value_counts()
    nodes = genes[["gene", "rank", "seed"]].assign(
        links=links.reindex(genes["gene"], fill_value=0).to_numpy(),
        patients=genes.get("altered_patients", 0),
    )
    return {"nodes": nodes, "edges": edges}


def _curves(benchmark: Benchmark, methods: list[str]) -> Figures:
    curves = benchmark.curves.assign(order=benchmark.curves["method"].map(methods.index))
    return {f"curves {key}": {"rows": part} for key, part in curves.groupby("reading")}


def _landscape(cohorts: Sequence[CohortReport]) -> Tables:
    """Each cohort's very best genes and the most widely shared, wherever they are top genes."""
    cells = pd.concat(
        cohort.top_genes[["gene", "rank"]].assign(
            cohort=cohort.name,
            column=column,
            share=cohort.top_genes["frequency"] if cohort.calls else np.nan,
        )
        for column, cohort in enumerate(cohorts)
    ).rename_axis("place")
    cells = cells.reset_index().sort_values(["place", "column"])
    genes = cells.groupby("gene").agg(
        cohorts=("cohort", "size"), column=("column", "first"), place=("place", "min")
    )
    shared = genes.sort_values(["cohorts", "place"], ascending=[False, True]).head(_ROWS)
    best = genes[genes["place"] < max(_ROWS // len(cohorts), 2)]
    shown = genes.loc[shared.index.union(best.index)]
    shown = shown.sort_values(["cohorts", "column", "place"], ascending=[False, True, True])
    return {"rows": cells.merge(_numbered(shown)["order"].reset_index())}
