"""Study files: a TOML list of what to load and what to rank."""

import inspect
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, create_model

from oncowalk.errors import InputError
from oncowalk.loader.loads import FILE_OPTIONS, Load, reader_of
from oncowalk.model import InputKind

M = TypeVar("M", bound=BaseModel)
_LARGEST_FILE = 1 << 22
_STRICT = ConfigDict(extra="forbid")


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


_Words = Annotated[list[str], BeforeValidator(_as_list)]
_Entries = Annotated[list[Any], BeforeValidator(_as_list)]


class RankEntry(BaseModel):
    """One ``[[rank]]`` table; its keys are the options of ``oncowalk rank``."""

    model_config = _STRICT
    cohorts: _Words = []
    methods: _Words = []
    networks: _Words = []
    seeds: _Words = []
    expression: str | None = None
    subgraph: Literal["differential", "whole"] | None = None
    subtype: str | None = None
    label: str | None = Field(None, alias="as")
    options: dict[str, Any] = Field({}, alias="set")


class _Cohort(BaseModel):
    model_config = _STRICT
    expression: _Entries = []
    coexpression: _Entries = []
    mutations: _Entries = []
    seeds: _Entries = []
    subtypes: _Entries = []


class _Document(BaseModel):
    model_config = _STRICT
    genes: _Entries = Field([], max_length=1)
    gene_features: _Entries = []
    network: _Entries = []
    go: _Entries = []
    cohorts: dict[str, _Cohort] = {}
    rank: Annotated[list[RankEntry], BeforeValidator(_as_list)] | None = None


_SECTIONS: dict[str, type[BaseModel]] = {"cohorts": _Cohort, "rank": RankEntry}


@dataclass(frozen=True)
class Study:
    loads: list[Load]
    ranks: list[RankEntry]
    """With their cohorts filled in; by default, one that ranks every cohort with mutations."""


def read_study(path: Path) -> Study:
    if not path.is_file() or path.stat().st_size > _LARGEST_FILE:
        raise InputError(f"{path} is not a study file: it is missing, or larger than 4 MB.")
    try:
        content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None
    document = _validated(_Document, content, path, ())
    loads = list(_loads(document, path, None))
    for name, cohort in document.cohorts.items():
        loads += _loads(cohort, path, name)
    for load in loads:
        load.require_usable()
    if not loads and not document.rank:
        raise InputError(f"{path} names nothing to load or rank.")
    rankable = [name for name, cohort in document.cohorts.items() if cohort.mutations]
    if document.rank is None:
        return Study(loads, [RankEntry.model_validate({"cohorts": rankable})] if rankable else [])
    for entry in document.rank:
        entry.cohorts = entry.cohorts or list(document.cohorts)
        if not entry.cohorts:
            raise InputError(f'{path}: a [[rank]] table needs cohorts = ["NAME"].')
    return Study(loads, document.rank)


def _loads(section: BaseModel, path: Path, cohort: str | None) -> Iterator[Load]:
    for kind in InputKind:
        key = kind.replace("-", "_")
        place = ("cohorts", cohort, key) if cohort else (key,)
        main = "ontology" if kind == InputKind.GO else "file"
        for entry in getattr(section, key, []):
            table = entry if isinstance(entry, Mapping) else {main: entry}
            checked = _validated(_entry_model(kind, main), table, path, place)
            options = checked.model_dump(exclude_unset=True)
            for role in (FILE_OPTIONS | {main}) & options.keys():
                options[role] = path.parent / options[role].expanduser()
            file, name = options.pop(main), options.pop("name", None)
            yield Load(kind, file, options, cohort, name)


def _entry_model(kind: InputKind, main: str) -> type[BaseModel]:
    """A load's keys are its reader's keywords, so the two cannot drift apart."""
    _, *keywords = inspect.signature(reader_of(kind), eval_str=True).parameters.values()
    fields: dict[str, Any] = {
        key.name: (key.annotation, ... if key.default is key.empty else key.default)
        for key in keywords
    }
    fields |= {main: (Path, ...), "name": (str | None, None)}
    return create_model(kind.value, __config__=_STRICT, **fields)


def _validated(model: type[M], content: object, path: Path, place: tuple[str, ...]) -> M:
    try:
        return model.model_validate(content)
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(part for part in (*place, *problem["loc"]) if isinstance(part, str))
        cause = problem["msg"].lower()
        if problem["type"] == "extra_forbidden":
            inner = _SECTIONS.get(str(problem["loc"][0]))
            owner = inner if inner and len(problem["loc"]) > 1 else model
            keys = (field.alias or name for name, field in owner.model_fields.items())
            cause = f"no such key; choose from {', '.join(keys)}"
        raise InputError(f"{path}, {where}: {cause}.") from None
