"""The tables behind each figure. ``page/figures/NAME.json`` says how Vega draws them."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from oncowalk.model.rankings import CANDIDATE, DRIVER
from oncowalk.report.content import (
    Benchmark,
    CohortReport,
    Interactions,
    Report,
)
from oncowalk.report.oncoprint import oncoprint_tables

Tables = Mapping[str, pd.DataFrame]
Figures = Mapping[str, Tables]

_ROWS = 25
_POINTS = 1500
_PASSED_OVER = 3
"""The most altered of the other genes are named too."""
_WORDS = {
    "go": "GO",
    "length": "gene length",
    "atlas": "atlas, gene",
    "atlas calls": "atlas, calls",
}
_TITLES = {
    "excess": "Altered more often than expected",
    "evidence": "What each score is made of",
    "scores": "The best scores",
    "lollipop": "Variants along the protein",
    "oncoprint": "Alterations in each patient",
    "network": "How the top genes interact",
    "ranks": "The best genes under every method",
    "overlap": "Top genes in common",
    "overlap drivers": "Drivers in common",
    "terms": "Biological processes under selection",
    "curves all": "Known drivers found",
    "curves new": "Known drivers found, without the seeds",
    "landscape": "Where each gene is a top gene",
    "landscape drivers": "Where each gene is a driver",
    "recovery all": "Average precision",
    "recovery new": "Average precision, without the seeds",
}
_STATUSES = pd.DataFrame(
    [
        ("Driver", "#b02a45", "circle"),
        ("Candidate", "#ec9fae", "circle"),
        ("Not called", "#b4bdc9", "circle"),
        ("Not a seed", "#2166ac", "circle"),
        ("Seed", "#d9771c", "diamond"),
    ],
    columns=["status", "color", "shape"],
)


def title_of(name: str) -> str:
    """A figure's name is that of its specification, and maybe a word more."""
    return _TITLES[name]


def part_title(column: str) -> str:
    words = column.removesuffix("_part").replace("_", " ")
    return _WORDS.get(words, words)


def cohort_figures(cohort: CohortReport) -> Figures:
    """Those that the cohort's data allow."""
    figures = {}
    rows = _numbered(cohort.top_genes.head(_ROWS))
    if cohort.parts and len(rows):
        figures["evidence"] = _evidence(cohort)
    elif len(rows):
        figures["scores"] = {"rows": rows[["gene", "order", "score", "seed"]]}
    if cohort.calls and len(cohort.calls.lollipops["proteins"]):
        figures["lollipop"] = cohort.calls.lollipops
    if cohort.calls and cohort.calls.oncoprint.covered:
        figures["oncoprint"] = oncoprint_tables(cohort, cohort.calls)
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


def comparison_figures(report: Report) -> Figures:
    cohorts, figures = report.cohorts, {}
    if any(len(cohort.leading) for cohort in cohorts):
        sort = "" if report.without_calls else " drivers"
        figures[f"landscape{sort}"] = _landscape(cohorts)
        leading = {cohort.name: cohort.leading["gene"].tolist() for cohort in cohorts}
        figures[f"overlap{sort}"] = overlap(leading)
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


def added_up(cohort: CohortReport) -> pd.DataFrame:
    """The baseline and each part, rounded to a tenth so that they still add up to the score."""
    parts = cohort.genes[cohort.parts]
    baseline = (cohort.genes["score"] - parts.sum(axis=1)).rename("baseline")
    totals = pd.concat([baseline, parts], axis=1).cumsum(axis=1).round(1)
    return (totals - totals.shift(axis=1, fill_value=0)).round(1)


def _evidence(cohort: CohortReport) -> Tables:
    """The figure draws as many of these as fit, after the reader's cut to one call or another."""
    status = _status(cohort.genes)
    shown = status.index < min(_ROWS, len(cohort.top_genes))
    shown |= status.isin(["Driver", "Candidate"]) & (status.groupby(status).cumcount() < _ROWS)
    genes, points = cohort.genes[shown].assign(status=status), added_up(cohort)[shown]
    points = points.loc[:, points.any()].assign(score=points.sum(axis=1))
    table = genes[["gene", "status"]].join([points, genes.filter(["probability"])])
    cells = table.reset_index(names="place").melt(
        ["place", "gene", "status"], None, "part", "points"
    )
    return {"rows": _numbered(cells.assign(part=cells["part"].map(part_title)))}


def _status(genes: pd.DataFrame) -> pd.Series:
    """What colours a gene: its call, or under a method that makes none, being a seed."""
    if "call" not in genes:
        return genes["seed"].map({True: "Seed", False: "Not a seed"}).rename("status")
    words = {DRIVER: "Driver", CANDIDATE: "Candidate"}
    return genes["call"].map(words).fillna("Not called").rename("status")


def _legend(genes: pd.DataFrame) -> pd.DataFrame:
    """Beside calls, a seed is told by its shape alone."""
    seeds = ["Seed"] if genes["seed"].any() else []
    legend = _STATUSES[_STATUSES["status"].isin([*_status(genes).unique(), *seeds])]
    hollow = legend["status"].isin(seeds) & ("call" in genes)
    return legend.assign(color=legend["color"].mask(hollow, "white"))


def _ranks(rows: pd.DataFrame, ranks: pd.DataFrame) -> Tables:
    table = ranks.head(len(rows)).set_axis(pd.Index(rows["gene"], name="gene"))
    cells = table.rename_axis(columns="method").stack().rename("rank").reset_index()
    return {"rows": _numbered(cells)}


def _excess(cohort: CohortReport) -> Tables:
    """The top and the called genes, against the most altered and an even sample of the rest."""
    genes = cohort.genes.assign(status=_status(cohort.genes))
    top = genes["call"] != "" if cohort.has_calls else genes.index < len(cohort.top_genes)
    genes = genes.assign(top=top)
    genes = genes[(genes["altered_patients"] > 0) & (genes["expected_patients"] > 0)]
    common = genes["altered_patients"].rank(method="first", ascending=False)
    sampled = common % max(len(genes) // _POINTS, 1) == 0
    genes = genes.assign(named=common.where(~genes["top"]).rank() <= _PASSED_OVER)
    genes = genes[genes["top"] | sampled | (common <= _POINTS // 10)]
    columns = ["gene", "rank", "altered_patients", "expected_patients", "probability"]
    columns += ["seed", "status", "top", "named"]
    return {"rows": genes.filter(columns), "statuses": _legend(genes)}


def _network(cohort: CohortReport, interactions: Interactions) -> Tables:
    genes = cohort.top_genes
    nodes = genes.filter(["gene", "rank", "seed", "probability"]).assign(
        status=_status(genes), patients=genes.get("altered_patients", 0)
    )
    return {"nodes": nodes, "edges": interactions.edges, "statuses": _legend(genes)}


def _curves(benchmark: Benchmark, methods: list[str]) -> Figures:
    curves = benchmark.curves.assign(order=benchmark.curves["method"].map(methods.index))
    return {f"curves {key}": {"rows": part} for key, part in curves.groupby("reading")}


def _landscape(cohorts: Sequence[CohortReport]) -> Tables:
    """Each cohort's best drivers and the most widely shared, wherever they are drivers."""
    cells = pd.concat(
        cohort.leading.reindex(columns=["gene", "rank", "frequency", "probability"])
        .assign(cohort=cohort.name, column=column)
        .reset_index(drop=True)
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
