"""A cohort's stored analyses, as a report shows any of them."""

import re

import pandas as pd

from oncowalk.analyses import ANALYSES, result_kind
from oncowalk.model.clinical import FEWEST_PATIENTS
from oncowalk.queries.store.runs import Run
from oncowalk.queries.store.sources import Source
from oncowalk.report.content import StoredAnalysis
from oncowalk.workspace.analyze import stored_result
from oncowalk.workspace.contents import Contents
from oncowalk.workspace.report.masking import masker
from oncowalk.workspace.schema import stored_kind

_ROWS = 100
_GENE_COLUMN = re.compile(r"gene\d?")


def stored_analyses(contents: Contents, run: Run) -> list[StoredAnalysis]:
    """Those of the run's cohort and subtype, but for any that would single patients out."""
    described = (
        _described(contents, kind, source)
        for kind in ANALYSES
        for source in contents.of(result_kind(kind), run.cohort)
        if source.subtype == run.subtype
    )
    return [it for it in described if has_no_rare_group(it.table)]


def has_no_rare_group(table: pd.DataFrame) -> bool:
    """A comparison names its groups' clinical values, and counts each group's altered genes."""
    return bool((table.filter(regex=r"^patients\d$").max() >= FEWEST_PATIENTS).all())


def _described(contents: Contents, kind: str, source: Source) -> StoredAnalysis:
    result = stored_result(contents, source)
    table, (spec,) = result.findings.table, result.figure.specs
    genes = {
        gene
        for part in (table, *result.findings.extras.values())
        for name in part.columns
        if _GENE_COLUMN.fullmatch(name)
        for gene in part[name].unique()
    }
    return StoredAnalysis(
        kind=kind,
        name=kind
        if source.name in (kind, source.kind, source.subtype)
        else f"{kind} {source.name}",
        summary=ANALYSES[kind],
        created=source.loaded,
        stale=bool(source.stale),
        notes=_nameless_notes(contents, source),
        spec=dict(spec),
        genes=sorted(genes),
        table=table.head(_ROWS),
        rows=len(table),
        unit=stored_kind(source.kind).unit,
        significant=result.findings.significant,
    )


def _nameless_notes(contents: Contents, source: Source) -> list[str]:
    """Notes repeat warnings that name samples; a stale result's samples may no longer be known."""
    if source.stale:
        return []
    masked = masker(contents, source.cohort, source.against)
    return [note for note in source.account if masked(note) == note]
