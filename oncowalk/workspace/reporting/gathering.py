"""Put a report's content together, cohort by cohort."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from oncowalk import __version__
from oncowalk.model import Alterations, InputKind, Names, Network, names, positions
from oncowalk.queries.extraction import extract_seeds
from oncowalk.queries.store.database import Database
from oncowalk.queries.store.runs import Run, read_table
from oncowalk.ranking import method_named
from oncowalk.report.content import CohortReport, InputFile, Interactions, Report, StoredRanking
from oncowalk.workspace.accounts import content
from oncowalk.workspace.benchmarks import BenchmarkFile
from oncowalk.workspace.extracting import Extractor
from oncowalk.workspace.holdings import Holdings
from oncowalk.workspace.lookup import run_labelled
from oncowalk.workspace.provenance import alterations_of, pairs_of, sources_of
from oncowalk.workspace.reporting.alterations import counted_calls
from oncowalk.workspace.reporting.context import interactions, processes, recovery
from oncowalk.workspace.staging import now


@dataclass(frozen=True)
class ReportRequest:
    cohorts: Sequence[str]
    method: str | None
    subtype: str | None
    benchmark: BenchmarkFile | None
    top: int


def gather(database: Database, request: ReportRequest) -> Report:
    with database.reading() as connection:
        holdings = Holdings(connection)
        cohorts = dict.fromkeys(map(holdings.cohort, request.cohorts))
        stored = [holdings.runs_of(cohort, request.subtype) for cohort in cohorts]
        method = request.method or _common_label(stored)
        ordered = [_led_by(method, runs) for runs in stored]
        gatherer = _Gatherer(database, holdings, request)
        reports = [gatherer.cohort(runs) for runs in ordered]
    benchmark = request.benchmark.path.name if request.benchmark else None
    return Report(reports, request.top, benchmark, now(), __version__)


def _common_label(stored: Sequence[Sequence[Run]]) -> str | None:
    """A ranking that every cohort has, so that a comparison sets like beside like."""
    shared = set.intersection(*({run.label for run in runs} for runs in stored))
    return next((run.label for run in stored[0] if run.label in shared), None)


def _led_by(method: str | None, runs: list[Run]) -> list[Run]:
    lead = run_labelled(runs, method, runs[0].cohort)
    return [lead, *(run for run in runs if run is not lead)]


class _Gatherer:
    """Reads what the cohorts share once."""

    def __init__(self, database: Database, holdings: Holdings, request: ReportRequest) -> None:
        self.database = database
        self.holdings = holdings
        self.request = request
        self.shared = cache(holdings.value)
        self.network = cache(lambda *sources: Network.union(list(map(self.shared, sources))))
        catalog = holdings.catalog
        self.gene_names = pd.Series(catalog.name, catalog.genes) if catalog else pd.Series()

    def cohort(self, runs: Sequence[Run]) -> CohortReport:
        lead, connection = runs[0], self.holdings.connection
        self.database.progress(f"Reporting on {lead.cohort}", 0, 0)
        tables = {run.label: read_table(connection, run) for run in runs}
        genes = tables[lead.label]
        ranked = names(genes["gene"])
        top = ranked[: self.request.top]
        seeds = extract_seeds(connection, sources_of(self.holdings, lead, InputKind.SEEDS))
        genes = genes.assign(
            name=self.gene_names.reindex(ranked, fill_value="").to_numpy(),
            seed=genes["gene"].isin(seeds),
        ).drop(columns=["altered_patients", "rare"] if lead.stale else [], errors="ignore")
        if calls := self._calls(lead):
            genes["altered_patients"] = calls.patients_with(ranked)
        benchmark = None
        if self.request.benchmark is not None:
            listed = self.request.benchmark.genes(lead.cohort, self.holdings)
            genes["listed"] = genes["gene"].isin(listed)
            every_seed = extract_seeds(connection, self.holdings.of(InputKind.SEEDS, lead.cohort))
            benchmark = recovery(tables, listed, every_seed, len(top))
        ontology = next(map(self.shared, sources_of(self.holdings, lead, InputKind.GO)), None)
        return CohortReport(
            name=lead.cohort + (f" ({lead.subtype})" if lead.subtype else ""),
            rankings=[_described(run) for run in runs],
            genes=genes,
            ranks=pd.DataFrame({label: _ranks(table, ranked) for label, table in tables.items()}),
            tops={k: table["gene"].head(self.request.top).tolist() for k, table in tables.items()},
            seeds=len(seeds),
            inputs=self._inputs(runs),
            calls=counted_calls(calls, ranked, top) if calls else None,
            interactions=self._interactions(lead, top, seeds),
            processes=processes(ontology, top, ranked) if ontology else None,
            benchmark=benchmark,
        )

    def _calls(self, run: Run) -> Alterations | None:
        files = alterations_of(Extractor(self.database, self.holdings), run)
        return Alterations.joined(files) if files else None

    def _interactions(self, run: Run, top: Names, seeds: Names) -> Interactions | None:
        if not (networks := sources_of(self.holdings, run, InputKind.NETWORK)):
            return None
        cut = None if run.stale or run.subtype else pairs_of(self.holdings, run)
        pairs = self.holdings.value(cut) if cut else None
        titles = [source.name for source in networks]
        return interactions(titles, self.network(*networks), pairs, top, seeds)

    def _inputs(self, runs: Sequence[Run]) -> list[InputFile]:
        shown = (
            InputKind.CATALOG,
            InputKind.NETWORK,
            InputKind.GO,
            InputKind.ALTERATIONS,
            InputKind.SEEDS,
        )
        used = {source.id for need in shown for source in sources_of(self.holdings, runs[0], need)}
        used |= {source for run in runs for source in run.source_ids}
        used |= {i for s in self.holdings.sources if s.id in used for i in s.derived_from}
        return [
            InputFile(s.title, s.file or "", content(s), s.sha256 or "")
            for s in self.holdings.sources
            if s.id in used
        ]


def _ranks(table: pd.DataFrame, genes: Names) -> pd.arrays.IntegerArray:
    place = positions(genes, names(table["gene"]))
    return pd.arrays.IntegerArray(np.append(table["rank"], 0)[place], place < 0)


def _described(run: Run) -> StoredRanking:
    method = method_named(run.method)
    return StoredRanking(
        label=run.label,
        summary=method.summary,
        citation=method.citation,
        options=json.loads(run.options),
        inputs=run.inputs,
        notes=run.notes,
        created=run.created,
        version=run.version,
        genes=run.genes,
        stale=run.stale,
    )
