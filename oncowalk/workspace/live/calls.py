"""What several views ask of each cohort: its calls by gene, and the genes that it calls drivers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from oncowalk.model import Alterations, InputKind, names
from oncowalk.model.coverage import frequency
from oncowalk.model.rankings import DRIVER
from oncowalk.queries.store.runs import Run, read_table
from oncowalk.queries.store.sources import Source
from oncowalk.workspace.contents import Contents
from oncowalk.workspace.live.state import Snapshot

_UNLISTED = ""


@dataclass(frozen=True)
class CohortCalls:
    calls: Alterations
    """Those that alter a gene, and that quality control did not discount."""
    counts: pd.DataFrame
    """By gene, in the order of ``calls.genes``: altered_patients, assayed_patients, frequency."""

    def place(self, gene: str) -> int:
        """The gene's row in ``counts``; the last stands for any gene that no file names."""
        known = self.counts.index
        return int(known.get_loc(gene if gene in known else _UNLISTED))


def cohort_calls(snapshot: Snapshot, cohort: str) -> CohortCalls | None:
    contents = snapshot.contents
    if not (files := contents.of(InputKind.ALTERATIONS, cohort)):
        return None
    bearing = [it for it in contents.loads if it.cohort == cohort] + contents.of(InputKind.CATALOG)
    key = ("calls", cohort, *((it.id, it.loaded, it.fingerprint) for it in bearing))
    return snapshot.lasting(key, lambda: _counted(contents, files))


def _counted(contents: Contents, sources: Sequence[Source]) -> CohortCalls:
    files = [replace(it.counted(), variants=None) for it in contents.quality(sources).files]
    calls = Alterations.joined(files)
    genes = names([*calls.genes, _UNLISTED])
    found = frequency(files, genes)
    counts = {
        "altered_patients": found.altered,
        "assayed_patients": found.assayed,
        "frequency": found.share,
    }
    return CohortCalls(
        calls.of_calls(calls.altering), pd.DataFrame(counts, pd.Index(genes, object))
    )


def subject_of(run: Run) -> str:
    """As the report names it."""
    return run.cohort + (f" ({run.subtype})" if run.subtype else "")


def leading_runs(contents: Contents) -> dict[str, Run]:
    """The ranking that speaks for each ranked cohort and subtype."""
    groups = sorted({(run.cohort, run.subtype or "") for run in contents.runs})
    leads = (contents.runs_of(cohort, subtype or None)[0] for cohort, subtype in groups)
    return {subject_of(run): run for run in leads}


def called(snapshot: Snapshot, run: Run) -> pd.Series:
    """The call of each gene that has one, best first. If the method calls none, its best five."""

    def read() -> pd.Series:
        table = read_table(snapshot.contents.connection, run).set_index("gene")
        if "call" not in table:
            return pd.Series(np.nan, table.index[:5], dtype=object)
        return table["call"][table["call"].fillna("") != ""]

    return snapshot.lasting(("called", run.score_property, run.created, run.fingerprint), read)


def driver_in(snapshot: Snapshot) -> dict[str, list[str]]:
    """For each gene, the whole cohorts that call it a driver."""

    def gather() -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for run in leading_runs(snapshot.contents).values():
            calls = called(snapshot, run)
            for gene in () if run.subtype else calls.index[calls == DRIVER]:
                found.setdefault(gene, []).append(run.cohort + " (stale)" * run.stale)
        return found

    return snapshot.kept("driver in", gather)
