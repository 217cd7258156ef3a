"""Give a query's parameters their types, and spell the names among them as the database does."""

import shlex
from collections.abc import Mapping
from functools import cached_property

from oncowalk.analyses import result_kind
from oncowalk.errors import InputError
from oncowalk.model import InputKind
from oncowalk.queries.adhoc.library import Question
from oncowalk.queries.adhoc.parameters import (
    NAME_KINDS,
    CommandText,
    Parameter,
    defaults_of,
    values_for,
)
from oncowalk.queries.store.runs import Run
from oncowalk.ranking import DEFAULT_METHOD
from oncowalk.workspace import lookup
from oncowalk.workspace.contents import Contents, Part
from oncowalk.workspace.inputs import INPUTS
from oncowalk.workspace.naming import folded, listing, one_subtype


class Binding:
    """A question's values: of the right types at once, and with ``resolve`` of the right names."""

    def __init__(self, question: Question, given: Mapping[str, object]) -> None:
        self.question = question
        self.given = values_for(question.parameters, given)
        self.values = defaults_of(question.parameters) | self.given
        self.notes: list[str] = []
        self.if_empty = question.if_empty
        known = [parameter.name for parameter in question.parameters]
        self.guessed_numbers = [
            name
            for name, value in self.given.items()
            if isinstance(given.get(name), CommandText)
            and name not in known
            and type(value) in (int, float)
        ]
        for name in self.given:
            if question.name and name not in known:
                raise InputError(
                    f"{question.name} has no parameter {name!r}; choose from {listing(known)}."
                )

    @property
    def missing(self) -> list[Parameter]:
        required = (it for it in self.question.parameters if it.default is None)
        return [it for it in required if self.values.get(it.name, "") == ""]

    def require_complete(self) -> None:
        if self.missing:
            wanted = " and ".join(f"--param {it.name}=… ({it.meaning})" for it in self.missing)
            raise InputError(f"{self.question.name or 'The query'} needs {wanted}.")

    @property
    def is_about_names(self) -> bool:
        return any(it.kind in NAME_KINDS for it in self.question.parameters)

    @property
    def cohorts(self) -> list[str] | None:
        """The cohorts that it names; None if it may be about any."""
        parameters = self.question.parameters
        return [self.values[it.name] for it in parameters if it.kind == "cohort"] or None

    def resolve(self, contents: Contents) -> None:
        """Spell each name as the database does."""
        named = [it for it in self.question.parameters if it.kind in NAME_KINDS]
        kinds = {it.kind: self.values[it.name] for it in reversed(named)}
        finder = _Finder(contents, kinds.get("cohort"), kinds.get("subtype") or None)
        if (analysis := self.question.analysis) and kinds.get("cohort"):
            named = self._resolve_result(contents, analysis, named)
        for parameter in named:
            typed = self.values[parameter.name]
            if typed == "" and parameter.kind not in ("method", "subtype"):
                continue
            chosen = parameter.name in self.given
            found = self.values[parameter.name] = finder.find(parameter.kind, typed, chosen)
            if parameter.kind in ("gene", "method") and folded(found) != folded(typed):
                self.notes.append(f"Using the {parameter.kind} {found}.")
        # Where call has a default, the query itself falls back on the top genes.
        filters = (it for it in self.question.parameters if it.kind == "calls" and not it.default)
        labels = [self.values[it.name] for it in named if it.kind == "method"]
        if kinds.get("cohort") and labels and any(self.values.get(it.name) for it in filters):
            finder.require_calls(labels[0])
        self.notes += map(lookup.staleness, finder.stale)
        if cohort := kinds.get("cohort"):
            parts = [Part.of(kind, contents.cohort(cohort)) for kind in INPUTS]
            shown = [
                it
                for it in parts
                if any(e.name in self.question.cypher for e in INPUTS[it.kind].edges)
            ]
            self.notes += contents.edit_notes([s for it in shown for s in contents.of(*it)], shown)

    def _resolve_result(
        self, contents: Contents, analysis: str, named: list[Parameter]
    ) -> list[Parameter]:
        """Find the stored result; return the names still to resolve. No ranking is needed."""
        cohort, subtype = contents.cohort(self.values["cohort"]), self.values.get("subtype", "")
        command = ["oncowalk", "analyze", analysis, cohort, *["--subtype", subtype] * bool(subtype)]
        results = contents.of(result_kind(analysis), cohort)
        wanted = one_subtype(subtype, [it.subtype for it in results]) if subtype else None
        stored = [it for it in results if it.subtype == wanted]
        self.if_empty = self.question.if_empty
        if not stored:
            self.if_empty = (
                f"No rows: {cohort} has no such result yet; run `{shlex.join(command)}`."
            )
        elif stored[0].stale:
            self.notes.append(
                f"{stored[0].full_title} is stale: its inputs have changed since. "
                f"Run `{shlex.join(command)}` again."
            )
        self.values["subtype"] = (stored[0].subtype or "") if stored else subtype
        ranked = self.given.keys() & {"method", "top"}
        return [it for it in named if it.kind != "subtype" and (ranked or it.kind != "method")]


class _Finder:
    def __init__(self, contents: Contents, cohort: str | None, subtype: str | None) -> None:
        self._contents = contents
        self._cohort = contents.cohort(cohort) if cohort else None
        self._subtype = subtype
        self.stale: list[Run] = []

    def find(self, kind: str, typed: str, chosen: bool) -> str:
        match kind:
            case "cohort":
                return self._contents.cohort(typed)
            case "subtype":
                return self._runs[0].subtype or typed if self._cohort else typed
            case "method":
                return self._label(typed, chosen)
            case "groups":
                return "\t".join(map(self._group, filter(None, map(str.strip, typed.split(",")))))
            case "network":
                return self._contents.named(InputKind.NETWORK, None, typed).name
            case "gene":
                return lookup.gene_named(self._contents, typed)
            case "patient" if self._cohort:
                return lookup.patient_named(self._contents, self._cohort, typed)
            case "term":
                return lookup.term_named(self._contents, typed)
        return typed

    def require_calls(self, label: str) -> None:
        run = lookup.run_labelled(self._runs, label, self._cohort or "")
        (found,) = self._contents.connection.run("runs.calls_drivers", score=run.score_property)
        if not found["calls"]:
            raise InputError(
                f"The {run.label} ranking of {run.cohort} calls no drivers. Leave out call, or "
                f"rank the cohort anew with the {DEFAULT_METHOD} method."
            )

    def _group(self, typed: str) -> str:
        """A ranked cohort as ``COHORT/``, or a subtype as ``COHORT/SUBTYPE``."""
        whole = folded(typed) in map(folded, self._contents.cohorts)
        cohort, _, subtype = (typed, "", "") if whole else typed.partition("/")
        run = self._contents.runs_of(self._contents.cohort(cohort), subtype or None)[0]
        return f"{run.cohort}/{run.subtype or ''}"

    @cached_property
    def _runs(self) -> list[Run]:
        if self._cohort:
            return self._contents.runs_of(self._cohort, self._subtype)
        return [run for run in self._contents.runs if run.subtype is None] or self._contents.runs

    def _label(self, typed: str, chosen: bool) -> str:
        """Where the default method has ranked nothing, the one that has will do."""
        wanted = typed if chosen or any(run.label == typed for run in self._runs) else None
        label = lookup.run_labelled(
            self._runs, wanted or None, self._cohort or "The workspace"
        ).label
        self.stale += [run for run in self._runs if run.label == label and run.stale]
        return label
