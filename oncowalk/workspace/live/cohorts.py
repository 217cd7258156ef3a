"""The workspace's cohorts: all in a list, one alone, or several compared."""

import shlex
from collections.abc import Sequence

import pandas as pd

from oncowalk.analyses import ANALYSES, result_kind
from oncowalk.model import InputKind
from oncowalk.model.rankings import CANDIDATE, DRIVER
from oncowalk.queries.adhoc.values import frame_of
from oncowalk.queries.store.runs import Run
from oncowalk.report.content import CohortReport
from oncowalk.workspace.contents import Contents
from oncowalk.workspace.live.calls import called, cohort_calls, driver_in, leading_runs, subject_of
from oncowalk.workspace.live.privacy import HIDDEN, nameless, sayable
from oncowalk.workspace.live.state import Snapshot
from oncowalk.workspace.live.view import View
from oncowalk.workspace.lookup import staleness
from oncowalk.workspace.naming import folded
from oncowalk.workspace.qc.report import quality_report
from oncowalk.workspace.report.analyses import has_no_rare_group
from oncowalk.workspace.report.gather import Gatherer
from oncowalk.workspace.status import status_table

_BEST = 8
_COLUMNS = ["cohort", "patients", "method", "drivers", "candidates", "best_genes", "stale"]


class _Gatherer(Gatherer):
    """Keeps a cohort's content, in a bounded cache, while only other cohorts change."""

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot.contents)
        self._snapshot = snapshot

    def cohort(self, runs: Sequence[Run]) -> CohortReport:
        contents, own = self.contents, (None, runs[0].cohort)
        key = (
            *((run.score_property, run.created, run.fingerprint, run.stale) for run in runs),
            *(
                (it.id, it.loaded, it.stale, it.revision)
                for it in contents.sources
                if it.cohort in own
            ),
            *(added for part, added in contents.additions.items() if part.cohort in own),
        )
        return self._snapshot.reports(key, lambda: nameless(self._snapshot, self._cohort(runs)))


def _gatherer(snapshot: Snapshot) -> Gatherer:
    return snapshot.kept("gatherer", lambda: _Gatherer(snapshot))


def cohorts_view(snapshot: Snapshot) -> View:
    contents = snapshot.contents
    shared = sorted(driver_in(snapshot).items(), key=lambda it: (-len(it[1]), it[0]))
    drivers = [(gene, len(cohorts), cohorts) for gene, cohorts in shared]
    loads = status_table(contents)
    if snapshot.hide_ids:
        files = loads["kind"] != "scores"
        loads.loc[files & (loads["from"] != ""), "from"] = HIDDEN
        loads.loc[files & (loads["cohort"] != ""), "name"] = HIDDEN
    tables = {
        "cohorts": (listed := _listed(snapshot)),
        "drivers": frame_of(["gene", "cohorts", "driver_in"], drivers),
        "loads": loads,
    }
    about = {
        "title": "Cohorts",
        "cohorts": contents.cohorts,
        "patients": int(listed["patients"][listed["cohort"].isin(contents.cohorts)].sum()),
        "atlas_cohorts": len(contents.of(InputKind.ATLAS)),
    }
    return View(about, tables)


def _listed(snapshot: Snapshot) -> pd.DataFrame:
    contents = snapshot.contents
    sizes = dict(map(tuple, contents.connection.run("live.cohort_sizes")))
    runs, rows = leading_runs(contents), list[tuple[object, ...]]()
    for name in sorted({*contents.cohorts, *runs}, key=folded):
        if (run := runs.get(name)) is None:
            rows.append((name, sizes.get(name), None, None, None, [], False))
            continue
        calls = called(snapshot, run)
        calling = calls.notna().all()
        counts = [int((calls == it).sum()) if calling else None for it in (DRIVER, CANDIDATE)]
        best = calls.index[calls != CANDIDATE][:_BEST].tolist()
        rows.append((name, sizes.get(name), run.label, *counts, best, run.stale))
    return frame_of(_COLUMNS, rows)


def subject_named(contents: Contents, typed: str) -> tuple[str, str | None]:
    """A cohort, or a ranked subtype written as ``BRCA (Basal)``."""
    if folded(typed) not in map(folded, contents.cohorts):
        for run in contents.runs:
            if folded(subject_of(run)) == folded(typed):
                return run.cohort, run.subtype
    return contents.cohort(typed), None


def cohort_view(snapshot: Snapshot, name: str, subtype: str | None, method: str | None) -> View:
    contents = snapshot.contents
    cohort, named = subject_named(contents, name)
    subtype = subtype or named
    related = [subject_of(run) for run in leading_runs(contents).values() if run.cohort == cohort]
    about = {
        "title": cohort,
        "cohort": cohort,
        "subtypes": [it for it in related if it != cohort],
        "has_mutations": bool(contents.of(InputKind.ALTERATIONS, cohort)),
    }
    if not subtype and cohort not in related:
        return _unranked(snapshot, cohort, about)
    runs = contents.runs_of(cohort, subtype)
    report = _gatherer(snapshot).report_on([runs], method)
    (content,) = report.cohorts
    tables = {"genes": content.genes} | ({"drivers": content.leading} if content.has_calls else {})
    for kind in ANALYSES:
        for source in contents.of(result_kind(kind), cohort):
            if source.subtype == runs[0].subtype:
                table = snapshot.kept(source, lambda: contents.findings(source).table)  # noqa: B023
                if not snapshot.hide_ids or has_no_rare_group(table):
                    tables[f"{kind} {source.name}" if kind in tables else kind] = table
    about |= {
        "title": content.name,
        "subtype": runs[0].subtype,
        "method": content.primary.label,
        "methods": [run.label for run in runs],
        "stale": content.primary.stale,
        "patients": content.calls and content.calls.patients,
        "drivers": content.called(DRIVER),
        "candidates": content.called(CANDIDATE),
    }
    notes = [staleness(run) for run in runs if run.stale] + list(content.primary.notes)
    notes += [f"The analysis {it.name} is stale." for it in content.analyses if it.stale]
    return View(about, tables, notes, report=report)


def _unranked(snapshot: Snapshot, cohort: str, about: dict[str, object]) -> View:
    tables = {}
    if found := cohort_calls(snapshot, cohort):
        counts = found.counts[found.counts["altered_patients"] > 0].rename_axis("gene")
        ordered = counts.sort_values("altered_patients", ascending=False, kind="stable")
        tables["genes"] = ordered.reset_index()
    command = shlex.join(["oncowalk", "rank", cohort])
    note = f"{cohort} has not been ranked, so no drivers are called. Run `{command}`."
    return View(about | {"method": None}, tables, [note])


def quality_view(snapshot: Snapshot, name: str) -> View:
    report = quality_report(name, snapshot.contents)
    findings = [
        (text, it.serious)
        for it in report.findings
        for text in sayable(snapshot, [it.nameless if snapshot.hide_ids else it.text])
    ]
    tables = {} if snapshot.hide_ids else {"tumors": report.tumors, "sites": report.sites}
    tables["findings"] = frame_of(["finding", "serious"], findings)
    return View({"title": f"Quality of {report.cohort}", "cohort": report.cohort}, tables)


def comparison_view(snapshot: Snapshot, typed: Sequence[str], method: str | None) -> View:
    """With fewer than two cohorts, only the choice of them."""
    contents = snapshot.contents
    subjects = dict.fromkeys(subject_named(contents, name) for name in typed)
    stored = [contents.runs_of(*subject) for subject in subjects]
    about = {
        "title": "Compare cohorts",
        "chosen": [subject_of(runs[0]) for runs in stored],
        "ranked": list(leading_runs(contents)),
    }
    if len(stored) < 2:
        return View(about, notes=["Choose two or more cohorts."] * len(stored))
    report = _gatherer(snapshot).report_on(stored, method)
    genes = dict.fromkeys(report.shared)
    genes |= dict.fromkeys(gene for cohort in report.cohorts for gene in cohort.leading["gene"])
    wanted = ["gene", "rank", "call", "probability", "q_value", "altered_patients", "frequency"]
    rows = pd.concat(
        it.genes[it.genes["gene"].isin(genes)].filter(wanted).assign(cohort=it.name)
        for it in report.cohorts
    )
    order = {gene: place for place, gene in enumerate(genes)}
    rows = rows.sort_values("gene", key=lambda it: it.map(order), kind="stable", ignore_index=True)
    rows.insert(1, "cohort", rows.pop("cohort"))
    notes = [f"The ranking of {it.name} is stale." for it in report.cohorts if it.primary.stale]
    return View(about | {"shared": report.shared}, {"genes": rows}, notes, report=report)
