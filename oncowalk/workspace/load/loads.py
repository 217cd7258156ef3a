"""A request to load files. Each kind's is made from its reader, so the two cannot drift apart."""

import inspect
import json
import re
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, create_model, model_validator

from oncowalk import __version__
from oncowalk.errors import InputError
from oncowalk.loader.table.file_sets import Files, FileSet, as_inputs, files_of, members_of, stem
from oncowalk.loader.table.origin import Data, LoadedCohort, Origin, origin_of
from oncowalk.model import Loaded, Part, Progress, no_progress
from oncowalk.workspace.inputs import InputSpec, LoadSpec
from oncowalk.workspace.naming import fingerprint, path_text
from oncowalk.workspace.requests.base import Name, Request, field

IN_MEMORY = "table"
"""The name of a load that has no file, unless it is given one."""
_NAMING = "Default: {}. Loading a name again replaces that load."
_SUPPLIED = ("progress", "features")
"""The parameters of a reader that the workspace gives, and no user."""
_SEVERAL = Annotated[list[Any], BeforeValidator(as_inputs)]


class LoadRequest(Request):
    """The base of each kind's request."""

    spec: ClassVar[LoadSpec]
    files: ClassVar[tuple[str, ...]]
    """The fields that take a file or a table, the main one first."""
    several: ClassVar[frozenset[str]]
    """Those of them that take folders, globs and lists too."""

    @model_validator(mode="before")
    @classmethod
    def _none_is_left_out(cls, given: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in given.items() if value is not None}


@cache
def load_request(spec: LoadSpec) -> type[LoadRequest]:
    """Its fields are the reader's parameters, described as in the reader's docstring."""
    reader = spec.read()
    text = inspect.getdoc(reader) or ""
    described = dict(re.findall(r"^(\w+) : .*\n((?: +.*\n?)+)", text, re.MULTILINE))
    signature = inspect.signature(reader, eval_str=True)
    parameters = [it for it in signature.parameters.values() if it.name not in _SUPPLIED]
    required = [it for it in parameters if it.default is it.empty]
    fields: dict[str, Any] = {}
    for it in parameters:
        help, alone = " ".join(described.get(it.name, "").split()), required == [it]
        annotation, metavar = it.annotation, None
        if annotation in (Files, Files | None) or (alone and spec.each_file):
            annotation, metavar = _SEVERAL, "PATH..." if alone else "PATH"
        elif annotation in (Data, Data | None):
            annotation, metavar = Any, "FILE"
        declared = field(... if it in required else it.default, help, metavar, argument=alone)
        fields["file" if alone else it.name] = (annotation, declared)
    positional = list(fields)[: len(required)]
    several = frozenset(name for name in fields if fields[name][0] is _SEVERAL)
    files = [name for name in fields if fields[name][0] is Any or name in several]
    if spec.per_cohort:
        fields["cohort"] = (Name, field(..., "The cohort's name.", "C"))
        positional.append("cohort")
    if not spec.single:
        default = spec.default_name or ("each file's stem" if spec.each_file else "the file's")
        fields["name"] = (Name | None, field(None, _NAMING.format(default), "N"))
    summary = text.partition("\n")[0]
    request = create_model(spec.name, __base__=LoadRequest, __doc__=summary, **fields)
    request.spec, request.files, request.positional = spec, tuple(files), tuple(positional)
    request.several = several
    return request


@dataclass(frozen=True, eq=False)
class Load:
    """A request with its files found, and its name decided."""

    spec: LoadSpec
    files: dict[str, Origin | FileSet]
    """By the reader's parameter; the main one comes first."""
    settings: dict[str, Any]
    """The reader's other keywords, where they are not its defaults."""
    cohort: str | None
    name: str
    named: bool
    """Whether the user chose the name."""
    batch: str | None = None
    """As on a Source."""

    @property
    def kind(self) -> str:
        return self.spec.name

    @property
    def title(self) -> str:
        """As a Source's ``load_title``."""
        return f"{self.kind} {self.name}"

    @property
    def file(self) -> Origin | FileSet:
        return next(iter(self.files.values()))

    @cached_property
    def paths(self) -> list[str]:
        """Those of its main files."""
        members = members_of(self.file).values()
        return [path_text(origin.path.resolve()) for origin in members if origin.path]

    @property
    def place(self) -> dict[str, Any]:
        """Where it comes from, as a Source records that."""
        path = self.file.path
        return {
            "file": path_text(", ".join(origin.name for origin in self.files.values())),
            "path": path_text(path.resolve()) if path else None,
            "members": self.paths if isinstance(self.file, FileSet) else None,
            "batch": self.batch,
        }

    @property
    def content(self) -> tuple[str, str]:
        """The hashes of its files, and its options; as a Source's ``sha256`` and ``options``."""
        return ", ".join(it.sha256 for it in self.files.values()), json.dumps(self.settings)

    @cached_property
    def fingerprint(self) -> str:
        """Equal for loads that give the same value; another version may read a file otherwise."""
        return fingerprint(__version__, self.kind, list(self.files), self.content)

    def read(self, progress: Progress = no_progress, **supplied: Any) -> tuple[Part, ...]:
        (_, main), *others = self.files.items()
        reader = self.spec.read()
        takes, supplied = inspect.signature(reader).parameters, supplied | {"progress": progress}
        told = {name: it for name, it in supplied.items() if name in takes}
        if "features" in told:
            told["features"] = cache(told["features"])
        loaded: Loaded[Any] = reader(main, **dict(others), **self.settings, **told)
        parts = loaded.parts or (Part(self.kind, "", {"": loaded.value}, loaded.account),)
        placed = "features" in told and told["features"].cache_info().misses > 0
        return tuple(replace(part, placed=placed) for part in parts)


def loads_of(request: LoadRequest) -> list[Load]:
    """One load, or one for each file. Catches a wrong path before any server is started for it."""
    spec, given = request.spec, dict(sorted(dict(request).items()))
    if spec.takes_cohorts and any(map(is_cohort_name, given["file"])):
        each = [LoadedCohort.named(it) if is_cohort_name(it) else it for it in given["file"]]
        if len(each) > 1 and given["name"]:
            raise InputError("--name names one cohort of the atlas; give the others apart.")
        requests = (request.model_copy(update={"file": [it]}) for it in each)
        return [replace(load, named=True) for it in requests for load in loads_of(it)]
    cohort, name = given.pop("cohort", None), given.pop("name", None)
    main, files = request.files[0], {}
    for role in (main, *sorted(request.files[1:])):
        if (data := given.pop(role)) is not None or role == main:
            find = files_of if role in request.several else origin_of
            files[role] = find(data, name or IN_MEMORY if role == main else role)
            files[role].require_readable()
    settings = {key: it for key, it in given.items() if it is not None and it is not False}
    part = settings.get("column") or settings.get("gene_set")
    default = spec.default_name or _default_name(spec, files[main]) + (f":{part}" if part else "")
    load = Load(spec, files, settings, cohort, default if name is None else name, bool(name))
    if not (spec.each_file and isinstance(many := load.file, FileSet)):
        return [load]
    batch = name or (None if many.listed else load.place["path"])
    return [
        replace(load, files=files | {main: it}, name=_default_name(spec, it), batch=batch)
        for it in many.members.values()
    ]


def is_cohort_name(typed: object) -> bool:
    """Whether it is a plain name, which no file or folder has."""
    return (
        isinstance(typed, str)
        and not re.search(r"[./\\*?[~]|^$", typed)
        and not Path(typed).exists()
    )


def _default_name(spec: LoadSpec, file: Origin | FileSet) -> str:
    """A study's archive has the name of its folder."""
    by_stem = isinstance(file, Origin) and (spec.each_file or not isinstance(spec, InputSpec))
    return path_text(stem(file.name) if by_stem else file.name)
