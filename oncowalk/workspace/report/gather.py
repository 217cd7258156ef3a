"""Put a report's content together, cohort by cohort."""

import json
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from oncowalk import __version__
from oncowalk.model import Alterations, GeneFeatures, InputKind, Inputs, Names, names, positions
from oncowalk.model.coverage import frequency
from oncowalk.queries.store.database import Database
from oncowalk.queries.store.runs import Run, read_table
from oncowalk.queries.store.staging import now
from oncowalk.ranking import method_named
from oncowalk.ranking.driver_model.hyperparameters import DEFAULTS
from oncowalk.report.content import (
    AtlasEvidence,
    Calls,
    CohortReport,
    InputFile,
    Interactions,
    Processes,
    Report,
    StoredRanking,
)
from oncowalk.report.html import write_report
from oncowalk.system import thread_pool
from oncowalk.workspace import edits
from oncowalk.workspace.atlas.kinds import POOLED
from oncowalk.workspace.benchmarks import BenchmarkFile
from oncowalk.workspace.contents import Contents
from oncowalk.workspace.load.accounts import content
from oncowalk.workspace.lookup import run_labelled
from oncowalk.workspace.naming import path_text
from oncowalk.workspace.planning.clinical import clinical_table, with_patients_of
from oncowalk.workspace.planning.extractor import Extractor
from oncowalk.workspace.planning.provenance import alterations_of, pairs_of, seeds_of, sources_of
from oncowalk.workspace.rank.record import count_columns
from oncowalk.workspace.report.alterations import counted_calls
from oncowalk.workspace.report.analyses import stored_analyses
from oncowalk.workspace.report.context import atlas_evidence, interactions, processes, recovery
from oncowalk.workspace.report.masking import masker
from oncowalk.workspace.requests import FiguresRequest, ReportRequest

_COUNTS = ["altered_patients", "rare", "assayed_patients", "frequency"]


def write(database: Database, request: ReportRequest) -> Path:
    write_report(gathered(database, request), request.output)
    return request.output


def gathered(database: Database, request: FiguresRequest) -> Report:
    def gather(contents: Contents) -> Report:
        file = BenchmarkFile(request.benchmark, request.cancer_type) if request.benchmark else None
        gatherer = Gatherer(contents, request.top, file)
        return gatherer.report(request.cohort, request.method, request.subtype)

    return edits.read(database, request.cohort, gather)


def _common_label(stored: Sequence[Sequence[Run]]) -> str | None:
    """A ranking that every cohort has, so that a comparison sets like beside like."""
    shared = set.intersection(*({run.label for run in runs} for runs in stored))
    return next((run.label for run in stored[0] if run.label in shared), None)


def _led_by(method: str | None, runs: list[Run]) -> list[Run]:
    lead = run_labelled(runs, method, runs[0].cohort)
    return [lead, *(run for run in runs if run is not lead)]


class Gatherer:
    """Reads each thing once, so keep it for as long as ``contents.version`` stays the same."""

    def __init__(
        self, contents: Contents, top: int = 50, benchmark: BenchmarkFile | None = None
    ) -> None:
        self.database = contents.database
        self.contents = contents
        self.top = top
        self.benchmark = benchmark
        self.shared = cache(contents.value)
        self.network = cache(lambda *sources: contents.network(sources))
        self._cohorts: dict[tuple[str, ...], CohortReport] = {}

    def report(
        self, cohorts: Sequence[str], method: str | None = None, subtype: str | None = None
    ) -> Report:
        """On one cohort or several, named as a user would type them."""
        named = dict.fromkeys(map(self.contents.cohort, cohorts))
        return self.report_on([self.contents.runs_of(it, subtype) for it in named], method)

    def report_on(self, stored: Sequence[list[Run]], method: str | None) -> Report:
        """On any cohorts and subtypes, given the stored rankings of each."""
        method = method or _common_label(stored)
        reports = [self.cohort(_led_by(method, runs)) for runs in stored]
        benchmark = path_text(self.benchmark.path.name) if self.benchmark else None
        return Report(reports, self.top, benchmark, now(), __version__, self.contents.catalog)

    def cohort(self, runs: Sequence[Run]) -> CohortReport:
        """One cohort's content, which follows the first of its stored rankings."""
        if (key := tuple(run.score_property for run in runs)) not in self._cohorts:
            self._cohorts[key] = self._cohort(runs)
        return self._cohorts[key]

    def _cohort(self, runs: Sequence[Run]) -> CohortReport:
        lead, connection = runs[0], self.contents.connection
        self.database.progress(f"Reporting on {lead.cohort}", 0, 0)
        tables = {run.label: read_table(connection, run) for run in runs}
        genes = tables[lead.label]
        ranked = names(genes["gene"])
        top = ranked[: self.top]
        seeds = seeds_of(self.contents, lead)
        genes = genes.assign(seed=genes["gene"].isin(seeds))
        genes = genes.drop(columns=_COUNTS if lead.stale else [], errors="ignore")
        extractor = Extractor(self.contents)
        with thread_pool(1) as pool:  # The server walks the graph while the rest is unpacked.
            walk = pool.submit(self._interactions, lead, top, seeds)
            flagged, analyses = (
                alterations_of(extractor, lead),
                stored_analyses(self.contents, lead),
            )
        files = [file.counted() for file in flagged]
        if has_calls := any(map(len, files)):
            found = frequency(files, ranked)
            genes = genes.assign(**count_columns(files, ranked), altered_of_assayed=found.altered)
        benchmark = None
        if self.benchmark is not None:
            listed = self.benchmark.genes(lead.cohort, self.contents)
            genes["listed"] = genes["gene"].isin(listed)
            every_seed = self.contents.seeds(
                lead.cohort, self.contents.of(InputKind.SEEDS, lead.cohort)
            )
            benchmark = recovery(tables, listed, every_seed, len(top))
        masked = masker(self.contents, lead.cohort)
        return CohortReport(
            name=lead.cohort + (f" ({lead.subtype})" if lead.subtype else ""),
            rankings=[_described(run, masked) for run in runs],
            genes=genes,
            ranks=pd.DataFrame({label: _ranks(table, ranked) for label, table in tables.items()}),
            tops={k: table["gene"].head(self.top).tolist() for k, table in tables.items()},
            seeds=len(seeds),
            inputs=self._inputs(runs, masked),
            calls=self._calls(lead, files, genes) if has_calls else None,
            interactions=walk.result(),
            processes=self._processes(lead, files),
            benchmark=benchmark,
            atlas=self._atlas(flagged, ranked),
            quality=_findings(extractor, lead.cohort),
            analyses=analyses,
            driver_fdr=DEFAULTS.driver_fdr,
        )

    def _calls(self, run: Run, files: Sequence[Alterations], genes: pd.DataFrame) -> Calls:
        kinds, clinical = (InputKind.CLINICAL, InputKind.SUBTYPES), None
        if tables := [it for kind in kinds for it in self.contents.of(kind, run.cohort)]:
            clinical = with_patients_of(files, clinical_table(self.contents, run.cohort, tables))
            assayed = {id for file in files for id in file.samples.id}
            clinical = clinical.take(positions(clinical.rows.id, names(assayed)) >= 0)
        domains = next(map(self.shared, self.contents.of(InputKind.DOMAINS)), None)
        return counted_calls(files, genes, self.top, clinical, domains)

    def _atlas(self, files: Sequence[Alterations], ranked: Names) -> AtlasEvidence | None:
        if not (files and (atlases := self.contents.of(POOLED.name))):
            return None
        return atlas_evidence(self.shared(atlases[0]), Alterations.joined(files), ranked)

    def _interactions(self, run: Run, top: Names, seeds: Names) -> Interactions | None:
        if not (networks := sources_of(self.contents, run, InputKind.NETWORK)):
            return None
        cut = None if run.stale or run.subtype else pairs_of(self.contents, run)
        pairs = self.contents.coexpression(cut) if cut else None
        titles = [source.name for source in networks]
        return interactions(titles, self.network(*networks), pairs, top, seeds)

    def _processes(self, run: Run, files: Sequence[Alterations]) -> Processes | None:
        ontologies = sources_of(self.contents, run, InputKind.GO)
        if not (ontologies and any(file.altering.any() for file in files)):
            return None
        # The run's own order says which table of features it believed first.
        order = {id: place for place, id in enumerate(run.source_ids)}
        tables = sources_of(self.contents, run, InputKind.FEATURES)
        tables.sort(key=lambda source: order.get(source.id, len(order)))
        features = GeneFeatures.joined(list(map(self.shared, tables))) if tables else None
        inputs = Inputs(alterations=tuple(files), features=features, catalog=self.contents.catalog)
        count_all = json.loads(run.options).get("count_all", False)
        return processes(inputs, self.shared(ontologies[0]), count_all)

    def _inputs(self, runs: Sequence[Run], masked: Callable[[str], str]) -> list[InputFile]:
        shown = (
            InputKind.CATALOG,
            InputKind.NETWORK,
            InputKind.GO,
            InputKind.ALTERATIONS,
            InputKind.SEEDS,
        )
        used = {source.id for need in shown for source in sources_of(self.contents, runs[0], need)}
        used |= {source for run in runs for source in run.source_ids}
        used |= {i for s in self.contents.sources if s.id in used for i in s.derived_from}
        return [
            InputFile(masked(s.title), masked(s.file or ""), content(s), s.sha256 or "")
            for s in self.contents.sources
            if s.id in used
        ]


def _findings(extractor: Extractor, cohort: str) -> list[tuple[str, bool]]:
    files = extractor.contents.of(InputKind.ALTERATIONS, cohort)
    return [(it.nameless, it.serious) for it in extractor.quality(files).findings] if files else []


def _ranks(table: pd.DataFrame, genes: Names) -> pd.arrays.IntegerArray:
    place = positions(genes, names(table["gene"]))
    return pd.arrays.IntegerArray(np.append(table["rank"], 0)[place], place < 0)


def _described(run: Run, masked: Callable[[str], str]) -> StoredRanking:
    method = method_named(run.method)
    return StoredRanking(
        label=run.label,
        summary=method.summary,
        citation=method.citation,
        options=json.loads(run.options),
        inputs=list(map(masked, run.inputs)),
        notes=run.notes,
        created=run.created,
        version=run.version,
        genes=run.genes,
        stale=run.stale,
    )
