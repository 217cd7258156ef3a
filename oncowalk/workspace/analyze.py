"""``analyze``: run a registered analysis, and store its result as a source."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import pandas as pd

from oncowalk.analyses import ANALYSES, Findings, analysis_named
from oncowalk.errors import InputError
from oncowalk.figures import FIGURE_EXTENSIONS, Figure
from oncowalk.outputs import require_target
from oncowalk.queries.store.database import Database
from oncowalk.queries.store.lock import Writer
from oncowalk.queries.store.sources import Source, switch
from oncowalk.queries.store.staging import stage
from oncowalk.report.tables import require_writable, write_table
from oncowalk.workspace.contents import Contents
from oncowalk.workspace.planning.execution import compute_and_store
from oncowalk.workspace.planning.extractor import Extractor
from oncowalk.workspace.planning.jobs import Job, jobs_of
from oncowalk.workspace.planning.staleness import readers_of
from oncowalk.workspace.requests import AnalyzeRequest
from oncowalk.workspace.schema import stored_kind


@dataclass(frozen=True)
class Analyzed:
    """One cohort's result."""

    source: Source
    findings: Findings
    reused: bool
    """Whether the stored one was up to date, and was not made again."""
    requests: Sequence[AnalyzeRequest] = ()
    """Those that asked for it."""

    @property
    def figure(self) -> Figure:
        """Its figure, titled with its cohort."""
        source = self.source
        cohort = " against ".join(filter(None, (source.cohort, source.against)))
        cohort += f", {source.subtype}" if source.subtype else ""
        return Figure((analysis_named(self.source.kind).spec(self.findings, cohort),))


@dataclass(frozen=True)
class AnalysisResult:
    """What ``analyze`` did. ``str()`` gives its notes."""

    results: list[Analyzed]
    removed: list[Source]
    """The results that a study made before, and no longer asks for."""
    written: list[str] = field(default_factory=list)
    """A sentence for each file."""

    @property
    def figure(self) -> Figure:
        """Each cohort's figure, one below another; a notebook shows it."""
        return Figure(tuple(spec for it in self.results for spec in it.figure.specs))

    def _repr_svg_(self) -> str | None:
        return self.figure.svg() if self.results else None

    @property
    def table(self) -> pd.DataFrame:
        """All the findings; several cohorts are told apart by a ``cohort`` column."""
        if len(self.results) == 1:
            return self.results[0].findings.table
        tables = [it.findings.table.assign(cohort=it.source.cohort) for it in self.results]
        return pd.concat(tables, ignore_index=True)

    def __str__(self) -> str:
        lines = []
        for it in self.results:
            done = (
                f"{it.source.full_title}: {len(it.findings):,} {stored_kind(it.source.kind).unit}."
            )
            notes = (
                [f"{it.source.full_title}: up to date."]
                if it.reused
                else [done, *it.findings.notes]
            )
            lines.append("\n  ".join(notes))
        lines += [f"Removed {source.full_title}." for source in self.removed]
        return "\n".join(lines + self.written)


def summaries() -> list[str]:
    """A line on what each analysis does."""
    width = max(map(len, ANALYSES))
    return [f"{name:{width}}  {summary}" for name, summary in ANALYSES.items()]


def writing_in(folder: Path, request: AnalyzeRequest) -> AnalyzeRequest:
    """The request with its files relative to a folder."""
    files = {"output": request.output, "figure": request.figure}
    return request.model_copy(update={key: folder / it for key, it in files.items() if it})


def stored_result(contents: Contents, source: Source) -> Analyzed:
    """An analysis's result as the database keeps it, with all that its figure needs."""
    return Analyzed(source, contents.findings(source), reused=True)


def check(request: AnalyzeRequest) -> None:
    """A mistyped name, option or path shows before any server starts."""
    analysis = analysis_named(request.analysis)
    try:
        analysis.options.parse(request.options)
    except InputError as error:
        lines = [f"{error}\nThe options of {analysis.name}:", *analysis.options.described()]
        raise InputError("\n  ".join(lines)) from None
    if request.output:
        require_writable(request.output, FIGURE_EXTENSIONS)
    if request.figure:
        require_target(request.figure, FIGURE_EXTENSIONS)


def analyze(
    database: Database, requests: Sequence[AnalyzeRequest], study: str | None = None
) -> AnalysisResult:
    """A ``study``'s results are made again only if their inputs or options have changed."""
    cohorts = [cohort for request in requests for cohort in request.cohort]
    plan = partial(jobs_of, requests)
    # Analyses that read others' results come second. The first pass also clears up after a study.
    late = {bool(analysis_named(request.analysis).reads) for request in requests}
    passes = [
        compute_and_store(database, cohorts, plan, partial(_compute, study, readers), _store)
        for readers in sorted(late | {False} if study else late)
    ]
    result = AnalysisResult([it for done in passes for it in done.results], passes[0].removed)
    written = []
    for request in requests:
        own = [it for it in result.results if any(asker is request for asker in it.requests)]
        written += _write(request, AnalysisResult(own, []))
    return replace(result, written=written)


def _write(request: AnalyzeRequest, result: AnalysisResult) -> list[str]:
    paths = [path for path in (request.output, request.figure) if path]
    figures = [path for path in paths if path.suffix.lower() in FIGURE_EXTENSIONS]
    written = []
    if request.output and request.output not in figures:
        write_table([result.table], request.output)
        written.append(f"Wrote {len(result.table):,} rows to {request.output}.")
    if figures:
        result.figure.save(*figures)
    return written + [f"Wrote the figure to {path}." for path in figures]


def _compute(
    study: str | None, readers: bool, contents: Contents, jobs: list[Job]
) -> AnalysisResult:
    extractor, results, asked = Extractor(contents), [], []
    for job in jobs:
        source = job.source(study)
        asked.append(stored := _stored(contents, source))
        if bool(analysis_named(source.kind).reads) != readers:
            continue
        if study and stored and not stored.stale and stored.fingerprint == source.fingerprint:
            results.append(replace(stored_result(contents, stored), requests=job.requests))
            continue
        findings = _findings(extractor, job, source.full_title)
        source = replace(source, account=list(findings.notes))
        results.append(Analyzed(source, findings, False, job.requests))
    own = [it for it in contents.sources if study and it.is_result and it.study == study]
    return AnalysisResult(results, [source for source in own if source not in asked])


def _findings(extractor: Extractor, job: Job, title: str) -> Findings:
    analysis, options = analysis_named(job.plans[0].computation.name), job.plans[0].options
    inputs, notes = {}, []
    for plan in job.plans:
        inputs[plan.cohort] = extractor.extract(plan)
        own = (*plan.notes, *extractor.warnings(plan))
        notes += [f"{plan.cohort}: {note}" if job.against else note for note in own]
    extractor.database.progress(f"Analysing {title}", 0, 0)
    if job.against:
        findings = analysis.findings_between(inputs, options)
    else:
        findings = analysis.findings(inputs[job.plans[0].cohort], options)
    return replace(findings, notes=(*notes, *findings.notes))


def _stored(contents: Contents, like: Source) -> Source | None:
    return next((it for it in contents.of(like.kind, like.cohort) if it.name == like.name), None)


def _store(writer: Writer, contents: Contents, result: AnalysisResult) -> None:
    fresh = [it for it in result.results if not it.reused]
    changed = [it.source for it in fresh] + result.removed
    if not changed:
        return
    going = list(filter(None, (_stored(contents, source) for source in changed)))
    stale = [{"id": it.id, "stale": True} for it in readers_of(contents, changed)]
    with contents.database.changing(writer):
        added = []
        for it in fresh:
            kind, columns = stored_kind(it.source.kind), it.findings.columns()
            added.append(stage(writer, kind, it.source, it.findings, None, columns)[0])
        switch(writer, added, going, updates=stale)
