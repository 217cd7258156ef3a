"""Study files: a TOML list of what to load, rank and analyse."""

import os
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from oncowalk.errors import InputError
from oncowalk.model import InputKind
from oncowalk.workspace.analyze import check, writing_in
from oncowalk.workspace.inputs import INPUTS, LoadSpec, load_specs
from oncowalk.workspace.load.loads import Load, is_cohort_name, load_request, loads_of
from oncowalk.workspace.planning.computations import configured
from oncowalk.workspace.requests import AnalyzeRequest, RankEntry, Selection
from oncowalk.workspace.requests.base import Request, as_list, cause_of

R = TypeVar("R", bound=Request)
S = TypeVar("S", bound=Selection)
_LARGEST_FILE = 1 << 22
_DEEPEST = 8
_MOST_APART = 5
"""A longer list of plain paths is one load, where the kind takes many files."""


@dataclass(frozen=True)
class Study:
    path: Path
    loads: list[Load]
    ranks: list[RankEntry]
    """By default, one that ranks every cohort with mutations."""
    analyses: list[AnalyzeRequest]


def read_study(path: Path) -> Study:
    """Every key, path and option's name is checked, but no listed file is read."""
    document = _Section(path, (), _parsed(path))
    document.allow([*_keys(per_cohort=False), "cohorts", "rank", "analyze"])
    loads = list(document.loads(None))
    cohorts = document.section("cohorts")
    for name in cohorts.content:
        cohort = cohorts.section(name)
        cohort.allow(_keys(per_cohort=True))
        loads += cohort.loads(name)

    mutated = [load.cohort for load in loads if _brings_calls(load)]
    default = [{"cohorts": list(dict.fromkeys(mutated))}] if mutated else []
    given = {"cohorts": list(cohorts.content)} | _own_inputs(loads)
    ranks = document.requests("rank", RankEntry, given, default)
    analyses = document.requests("analyze", AnalyzeRequest, given, [])
    analyses = [writing_in(path.parent, request) for request in analyses]
    if not (loads or ranks or analyses):
        raise InputError(f"{path} names nothing to load or rank.")
    for entry in ranks:
        configured(entry.method, entry.options)
    for request in analyses:
        check(request)
    return Study(path, loads, ranks, analyses)


def _brings_calls(load: Load) -> bool:
    return load.kind == InputKind.ALTERATIONS or load.kind not in INPUTS


def _parsed(path: Path) -> dict[str, Any]:
    if not path.is_file() or path.stat().st_size > _LARGEST_FILE:
        raise InputError(f"{path} is not a study file: it is missing, or larger than 4 MB.")
    too_deep = InputError(f"{path} is not a study file: it nests over {_DEEPEST} levels deep.")
    try:
        content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None
    except RecursionError:
        raise too_deep from None
    level: list[Any] = [content]
    for _ in range(_DEEPEST):
        nested = (it for it in level if isinstance(it, dict | list))
        level = [item for it in nested for item in (it.values() if isinstance(it, dict) else it)]
    if level:
        raise too_deep
    return content


def _keys(per_cohort: bool) -> list[str]:
    return [spec.key for spec in load_specs().values() if spec.per_cohort == per_cohort]


def _own_inputs(loads: Sequence[Load]) -> dict[str, Any]:
    """A study computes with the shared inputs that it lists, whatever else is loaded."""
    networks, features, ontologies = (
        [load.name for load in loads if load.kind == kind]
        for kind in (InputKind.NETWORK, InputKind.FEATURES, InputKind.GO)
    )
    return {
        "networks": networks if len(networks) == 1 else [],
        "gene_features": features,
        "go": ontologies[0] if len(ontologies) == 1 else None,
    }


@dataclass(frozen=True)
class _Section:
    """A table of the file, with the keys that lead to it."""

    path: Path
    place: tuple[str, ...]
    content: Mapping[str, Any]

    def error(self, keys: Sequence[object], cause: str) -> InputError:
        where = ".".join(key for key in (*self.place, *keys) if isinstance(key, str))
        return InputError(f"{self.path}, {where[:200]}: {cause}.")

    def allow(self, keys: Sequence[str]) -> None:
        for key in self.content:
            if key not in keys:
                raise self.error([key], f"no such key; choose from {', '.join(keys)}")

    def section(self, key: str, content: object = None) -> "_Section":
        content = self.content.get(key, {}) if content is None else content
        if not isinstance(content, dict):
            raise self.error([key], "input should be a table")
        return _Section(self.path, (*self.place, key), content)

    def validated(self, request: type[R], defaults: Mapping[str, Any]) -> R:
        given = {key: it for key, it in self.content.items() if it != [] or key not in defaults}
        try:
            return request.model_validate({**defaults, **given})
        except ValidationError as error:
            problem = error.errors()[0]
            raise self.error(problem["loc"][:1], cause_of(problem)) from None

    def requests(
        self, key: str, request: type[S], defaults: Mapping[str, Any], absent: list[Any]
    ) -> list[S]:
        """The ``[[key]]`` tables."""
        found = []
        for entry in as_list(self.content.get(key, absent)):
            table = self.section(key, entry)
            table.allow([info.alias or name for name, info in request.model_fields.items()])
            if not (entry.get("cohorts") or defaults["cohorts"]):
                raise InputError(f'{self.path}: a [[{key}]] table needs cohorts = ["NAME"].')
            found.append(table.validated(request, defaults))
        return found

    def loads(self, cohort: str | None) -> Iterator[Load]:
        for spec in load_specs().values():
            entries = as_list(self.content.get(spec.key))
            if spec.single and len(entries) > 1:
                raise self.error([spec.key], "a workspace holds just one")
            paths = [entry for entry in entries if isinstance(entry, str)]
            if len(paths) > _MOST_APART and "file" in load_request(spec).several:
                entries = [paths, *(entry for entry in entries if not isinstance(entry, str))]
            for entry in entries:
                yield from self._loads(spec, entry, cohort)

    def _loads(self, spec: LoadSpec, entry: object, cohort: str | None) -> list[Load]:
        request = load_request(spec)
        given: dict[str, Any] = (
            dict(entry) if isinstance(entry, dict) else {request.files[0]: entry}
        )
        if spec.single:
            given.pop("name", None)
        table = self.section(spec.key, given)
        main, *options = (key for key in request.model_fields if key != "cohort")
        table.allow([*options, main])
        for role in given.keys() & request.files:
            typed = as_list(given[role]) if role in request.several else [given[role]]
            if not all(isinstance(it, str) for it in typed):
                raise table.error([role], "input should be a path")
            paths = [self.path.parent / os.path.expanduser(it) for it in typed]  # noqa: PTH111
            if spec.takes_cohorts:
                pairs = zip(typed, paths, strict=True)
                paths = [
                    it if is_cohort_name(it) and not path.exists() else path for it, path in pairs
                ]
            given[role] = paths if role in request.several else paths[0]
        return loads_of(table.validated(request, {} if cohort is None else {"cohort": cohort}))
