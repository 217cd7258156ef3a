"""One gene across every cohort and the atlas."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from oncowalk.model import Alterations, InputKind, names
from oncowalk.model.arrays import vocabulary
from oncowalk.model.rankings import CANDIDATE, DRIVER
from oncowalk.queries.adhoc.values import frame_of
from oncowalk.queries.store.runs import Run
from oncowalk.report.lollipop import lollipops
from oncowalk.workspace.explain.evidence import selections
from oncowalk.workspace.live.calls import cohort_calls, driver_in, leading_runs, subject_of
from oncowalk.workspace.live.state import Snapshot
from oncowalk.workspace.live.view import View, table_of
from oncowalk.workspace.lookup import gene_named, staleness

_COUNTS = ["altered_patients", "assayed_patients", "frequency"]
_CALL = ["call", "probability", "rank", *_COUNTS, "q_value", "role"]
_EFFECTS = ("dnds_", "excess_", "expected_")


def gene_view(snapshot: Snapshot, typed: str, cohort: str | None = None) -> View:
    """``cohort`` limits the variants that are drawn and listed."""
    contents = snapshot.contents
    gene, cohort = gene_named(contents, typed.strip()), cohort and contents.cohort(cohort)
    (found,) = contents.connection.run("live.gene", gene=gene)
    scores, working = found["scores"], dict(found["working"])
    evidence = {
        run.score_property: {
            "rank": scores.get(run.rank_property),
            "score": scores.get(run.score_property),
            **working.get(run.score_property, {}),
        }
        for run in contents.runs
    }
    leads = leading_runs(contents)
    cohorts = _cohorts(snapshot, gene, leads, evidence)
    calls = _calls(snapshot, gene, [cohort] if cohort else contents.cohorts)
    tables = {
        "cohorts": cohorts,
        "evidence": _evidence(leads, evidence),
        "atlas": selections(contents, gene),
        "changes": _changes(calls),
        "carriers": None if snapshot.hide_ids else calls[["cohort", "patient", "kind", "change"]],
        "neighbors": _neighbors(snapshot, gene),
        "pairs": table_of(
            contents,
            "pairs",
            "gene direction cohort subtype both expected q_value stale",
            gene=gene,
        ),
        "pathways": table_of(contents, "pathways", "pathway genes collections", gene=gene),
        "terms": table_of(contents, "terms", "term id namespace", gene=gene),
        "rankings": frame_of(
            ["cohort", "method", "rank", "genes", "score", "stale"],
            [
                (subject_of(run), run.label, it["rank"], run.genes, it["score"], run.stale)
                for run in contents.runs
                if (it := evidence[run.score_property])["rank"] is not None
            ],
        ),
    }
    about = {
        "title": gene,
        "gene": gene,
        **found["facts"],
        "other_names": _other_names(snapshot, gene),
        "driver_in": cohorts["cohort"][cohorts["call"] == DRIVER].tolist(),
        "candidate_in": cohorts["cohort"][cohorts["call"] == CANDIDATE].tolist(),
        "seed_of": sorted(found["seed_of"]),
        "cohort": cohort,
        "cohorts": contents.cohorts,
        "atlas_cohorts": len(contents.of(InputKind.ATLAS)),
    }
    notes = [f"{typed} is {gene}."] * (typed.strip().upper() != gene.upper())
    notes += [staleness(run) for run in leads.values() if run.stale]
    present = {name: table for name, table in tables.items() if table is not None}
    return View(about, present, notes, _lollipop(snapshot, gene, calls))


def _other_names(snapshot: Snapshot, gene: str) -> list[str]:
    if (catalog := snapshot.contents.catalog) is None:
        return []
    row = catalog.genes == gene
    lists = (*catalog.previous[row], *catalog.aliases[row])
    return [name for joined in lists for name in joined.split("|") if name]


def _cohorts(
    snapshot: Snapshot, gene: str, leads: Mapping[str, Run], evidence: Mapping[str, dict[str, Any]]
) -> pd.DataFrame:
    """A whole cohort's counts are of the calls now loaded; a subtype's are its ranking's."""
    rows, cohorts = [], snapshot.contents.cohorts
    for name in sorted({*cohorts, *leads}):
        run = leads.get(name)
        row = dict(evidence[run.score_property]) if run else {}
        if name in cohorts and (found := cohort_calls(snapshot, name)):
            place = found.place(gene)
            row |= {column: found.counts[column].iat[place].item() for column in _COUNTS}
        state = "not ranked" if run is None else "stale" if run.stale else None
        rows.append((name, *(row.get(it) if row.get(it) != "" else None for it in _CALL), state))
    table = frame_of(["cohort", *_CALL, "ranking"], rows)
    tier = table["call"].map({DRIVER: 0, CANDIDATE: 1}).fillna(2).astype(int)
    order = np.lexsort((-table["frequency"].astype(float).fillna(-1), tier))
    return table.iloc[order].reset_index(drop=True)


def _evidence(leads: Mapping[str, Run], evidence: Mapping[str, dict[str, Any]]) -> pd.DataFrame:
    rows = {name: evidence[run.score_property] for name, run in leads.items()}
    rows = {name: row for name, row in rows.items() if "q_value" in row}
    known = sorted({column for row in rows.values() for column in row})
    columns = [it for it in known if it.startswith(_EFFECTS)] + ["score"]
    parts = [it for it in known if it.endswith("_part")]
    columns += ["baseline", *parts, "flags"]
    for name, row in rows.items():
        if row["score"] is not None and row.keys() & parts:
            rows[name] = row | {"baseline": row["score"] - sum(row.get(it, 0) for it in parts)}
    ordered = sorted(rows.items(), key=lambda it: -(it[1]["score"] or 0))
    return frame_of(["cohort", *columns], [(name, *map(row.get, columns)) for name, row in ordered])


def _calls(snapshot: Snapshot, gene: str, cohorts: list[str]) -> pd.DataFrame:
    rows: list[tuple[object, ...]] = []
    for cohort in cohorts:
        if found := cohort_calls(snapshot, cohort):
            own = found.calls.of_calls(found.calls.gene == found.place(gene))
            patients, changes = own.samples.patient[own.sample], own.changes[own.change]
            columns = patients, own.kind_names, changes, own.kind.tolist(), own.residue.tolist()
            rows += ((cohort, *row) for row in zip(*columns, strict=True))
    table = frame_of(["cohort", "patient", "kind", "change", "code", "residue"], rows)
    return table.assign(person=[f"{row[0]}\t{row[1]}" for row in rows])


def _changes(calls: pd.DataFrame) -> pd.DataFrame:
    found: dict[tuple[str, str], list[str]] = {}
    distinct = calls.drop_duplicates(["change", "kind", "person"])
    for change, kind, cohort in distinct[["change", "kind", "cohort"]].to_numpy():
        found.setdefault((change, kind), []).append(cohort)
    rows = [(*key, len(cohorts), sorted(set(cohorts))) for key, cohorts in found.items()]
    rows.sort(key=lambda row: (-row[2], row[0]))
    return frame_of(["change", "kind", "patients", "cohorts"], rows)


def _lollipop(
    snapshot: Snapshot, gene: str, calls: pd.DataFrame
) -> dict[str, dict[str, pd.DataFrame]]:
    if not (calls["residue"] > 0).any():
        return {}
    contents = snapshot.contents
    changes, change = vocabulary(names(it or "p." for it in calls["change"]))
    variants = replace(
        Alterations.from_pairs((gene, person) for person in calls["person"]),
        kind=calls["code"].to_numpy(np.int8),
        residue=calls["residue"].to_numpy(np.int32),
        change=change,
        changes=np.where(changes == "p.", "", changes),
    )
    domains = None
    for source in contents.of(InputKind.DOMAINS):
        domains = snapshot.kept(source, lambda: contents.value(source))  # noqa: B023
    return {"lollipop": lollipops(variants, names([gene]), domains)}


def _neighbors(snapshot: Snapshot, gene: str) -> pd.DataFrame:
    drivers = driver_in(snapshot)
    rows = [
        (partner, drivers.get(partner, []), name, networks)
        for partner, name, networks in snapshot.contents.connection.run("live.neighbors", gene=gene)
    ]
    rows.sort(key=lambda row: (-len(row[1]), row[0]))
    return frame_of(["gene", "driver_in", "name", "networks"], rows)
