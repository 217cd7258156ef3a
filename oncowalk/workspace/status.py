"""``status``: what a workspace holds."""

import pandas as pd

from oncowalk.queries.store.sources import Source
from oncowalk.workspace.atlas.kinds import SUMMARY
from oncowalk.workspace.contents import Contents
from oncowalk.workspace.load.accounts import content
from oncowalk.workspace.qc.marks import QC

_STATUS_COLUMNS = ["cohort", "kind", "name", "content", "state", "from", "when"]


def status_table(contents: Contents) -> pd.DataFrame:
    rows = [
        (
            source.cohort or "",
            source.kind,
            source.name,
            content(source) + (f"; {source.edits}" if source.edits else ""),
            _state(source),
            source.file or "",
            source.loaded,
        )
        for source in contents.sources
        if source.kind not in (QC.name, SUMMARY.name)
    ]
    rows += [
        (part.cohort or "", part.kind, "added in Cypher", added.summary, "edited", "", "")
        for part, added in contents.additions.items()
    ]
    rows += [
        (
            run.cohort,
            "scores",
            run.score_property,
            f"{run.genes:,} genes",
            "stale" if run.stale else "current",
            run.label + (f" ({run.subtype})" if run.subtype else ""),
            run.created,
        )
        for run in contents.runs
    ]
    return pd.DataFrame(sorted(rows, key=lambda row: row[0]), columns=_STATUS_COLUMNS)


def _state(source: Source) -> str:
    if source.is_result:
        return "stale" if source.stale else "current"
    if source.edits:
        return "edited"
    return "computed" if source.derived_from else "loaded"
