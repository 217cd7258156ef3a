"""The saved queries as forms, and the console with the graph's schema."""

import re
from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from typing import Any

import pandas as pd

from oncowalk.errors import InputError, MissingDataError
from oncowalk.queries.adhoc.bounded import Rows
from oncowalk.queries.adhoc.library import Question, saved_questions
from oncowalk.queries.adhoc.parameters import with_literals
from oncowalk.queries.adhoc.values import frame_of
from oncowalk.queries.statements import filled, statement
from oncowalk.workspace.live.privacy import require_ids, sayable
from oncowalk.workspace.live.state import Snapshot
from oncowalk.workspace.live.view import View
from oncowalk.workspace.naming import listing
from oncowalk.workspace.query.binding import Binding

_NAMELESS = (
    *("atlas-genes", "consensus-genes", "gene-alterations", "gene-pairs", "gene-ranks"),
    *("go-term-genes", "go-terms", "method-agreement", "neighbourhood", "new-genes"),
    *("paths-to-seeds", "rare-genes", "rewired-edges", "shared-genes", "specific-genes"),
    *("top-genes", "top-network"),
)
"""The saved queries that show no patient; only these run where ids are hidden."""
_FILE_NAMES = ["dataset"]
"""Their columns that hold a cohort's file's name."""
_OWN_LABELS = ("Packed", "Oncowalk", "OncowalkLock")
_EDGES_OF_A_TYPE = 8


def saved_list_view(snapshot: Snapshot) -> View:
    rows = [
        (name, question.summary, [it.usage for it in question.parameters])
        for name, question in saved_questions().items()
        if name in _NAMELESS or not snapshot.hide_ids
    ]
    table = frame_of(["query", "summary", "parameters"], rows)
    return View({"title": "Saved queries"}, {"queries": table})


def _question(snapshot: Snapshot, name: str) -> Question:
    if (question := saved_questions().get(name)) is None:
        known = listing(saved_questions())
        raise MissingDataError(f"There is no saved query {name!r}; choose from {known}.")
    if name not in _NAMELESS:
        require_ids(snapshot, f"the query {name}")
    return question


def saved_form(snapshot: Snapshot, name: str, given: Mapping[str, str]) -> View:
    question, contents = _question(snapshot, name), snapshot.contents
    choices = {
        "cohort": contents.cohorts,
        "method": sorted({run.label for run in contents.runs}),
        "subtype": sorted({run.subtype for run in contents.runs if run.subtype}),
        "calls": ["driver", "candidate", "driver,candidate", "any"],
    }
    fields = [
        asdict(it) | {"value": given.get(it.name, ""), "choices": choices.get(it.kind, [])}
        for it in question.parameters
    ]
    complete = all(it["value"] or it["default"] is not None for it in fields)
    about = {"title": name, "summary": question.summary, "parameters": fields}
    return View(about | {"complete": complete, "cypher": None})


def saved_view(snapshot: Snapshot, name: str, given: Mapping[str, str]) -> View:
    """A parameter that is left blank takes its default."""
    form, contents = saved_form(snapshot, name, given), snapshot.contents
    binding = Binding(_question(snapshot, name), {key: it for key, it in given.items() if it})
    if binding.missing:
        wanted = " and ".join(f"{it.name} ({it.meaning})" for it in binding.missing)
        raise InputError(f"{name} needs {wanted}.")
    binding.resolve(contents)
    cypher = binding.question.cypher
    rows = snapshot.saved.run(contents.connection, cypher, binding.values)
    # A remark repeats what was typed, so to withhold one would tell a reader that it is an id.
    notes = sayable(snapshot, dict.fromkeys(binding.notes)) + _remarks(rows, binding.if_empty)
    about = {**form.about, "cypher": with_literals(cypher, binding.values), "cut": bool(rows.cut)}
    about["cohort"] = binding.values.get("cohort")
    table = rows.table.drop(columns=_FILE_NAMES if snapshot.hide_ids else [], errors="ignore")
    return View(about, {"rows": table}, notes)


def _remarks(rows: Rows, if_empty: str | None = None) -> list[str]:
    if rows.cut:
        return [f"This is not the whole answer: it was cut at the limit of {rows.cut}."]
    return rows.hints + [if_empty or "No rows."] * rows.table.empty


def query_view(snapshot: Snapshot, cypher: str, parameters: Mapping[str, Any]) -> View:
    require_ids(snapshot, "the console")
    if not cypher.strip():
        raise InputError("Give some Cypher.")
    rows = snapshot.console.run(snapshot.contents.connection, cypher, parameters)
    about = {"title": "Query", "cut": bool(rows.cut), "graph": rows.drawing()}
    return View(about, {"rows": rows.table}, _remarks(rows))


def around_view(snapshot: Snapshot, node: str) -> View:
    """A few of a node's edges of each type, with the nodes at their other ends."""
    require_ids(snapshot, "the console")
    values = {"node": node, "each": _EDGES_OF_A_TYPE}
    rows = snapshot.saved.run(snapshot.contents.connection, statement("live.around"), values)
    return View({"title": "Around a node", "graph": rows.drawing()})


def schema_view(snapshot: Snapshot) -> View:
    """From the first 200 nodes of each label and edges of each type."""
    require_ids(snapshot, "the console")
    return View(
        {"title": "Schema"},
        snapshot.kept(("schema", snapshot.marker.commit), partial(_schema, snapshot)),
    )


def _schema(snapshot: Snapshot) -> dict[str, pd.DataFrame]:
    run, runs = snapshot.contents.connection.run, snapshot.contents.runs
    scores = {name for it in runs for name in (it.score_property, it.rank_property)}
    example = [name for it in runs[:1] for name in (it.rank_property, it.score_property)]

    def plain_names(listed: str) -> list[str]:
        found = run(listed)[0]["names"]
        return sorted(it for it in found if re.fullmatch(r"[A-Za-z]\w*", it, re.ASCII))

    nodes = [
        (label, count, sorted(set(keys) - scores) + example * (label == "Gene"))
        for label in plain_names("adhoc.labels")
        if label not in _OWN_LABELS
        for keys, count in run(filled("live.sample_nodes", label=label))
    ]
    edges = [
        (type, start, end, count, sorted(keys))
        for type in plain_names("adhoc.types")
        for keys, count, start, end in run(filled("live.sample_edges", type=type))
    ]
    return {
        "nodes": frame_of(["label", "count", "properties"], nodes),
        "edges": frame_of(["type", "start", "end", "count", "properties"], edges),
    }
