"""A request to load files. Each kind's is made from its reader, so the two cannot drift apart."""

import inspect
import json
import re
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, ClassVar

from pydantic import create_model, model_validator

from oncowalk import __version__
from oncowalk.loader.table.origin import Data, Origin, origin_of
from oncowalk.model import Loaded
from oncowalk.workspace.inputs import InputSpec
from oncowalk.workspace.naming import fingerprint, path_text
from oncowalk.workspace.requests.base import Name, Request, field

IN_MEMORY = "table"
"""The name of a load that has no file, unless it is given one."""
_NAMING = "Default: {}. Loading a name again replaces that load."


class LoadRequest(Request):
    """The base of each kind's request."""

    spec: ClassVar[InputSpec]
    files: ClassVar[tuple[str, ...]]
    """The fields that take a file or a table, the main one first."""

    @model_validator(mode="before")
    @classmethod
    def _none_is_left_out(cls, given: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in given.items() if value is not None}


@cache
def load_request(spec: InputSpec) -> type[LoadRequest]:
    """Its fields are the reader's parameters, described as in the reader's docstring."""
    reader = spec.read()
    text = inspect.getdoc(reader) or ""
    described = dict(re.findall(r"^(\w+) : .*\n((?: +.*\n?)+)", text, re.MULTILINE))
    parameters = list(inspect.signature(reader, eval_str=True).parameters.values())
    required = [it for it in parameters if it.default is it.empty]
    fields: dict[str, Any] = {}
    for it in parameters:
        help, is_file = " ".join(described.get(it.name, "").split()), _is_file(it)
        alone = required == [it]
        declared = field(
            ... if it in required else it.default, help, "FILE" if is_file else None, argument=alone
        )
        fields["file" if alone else it.name] = (Any if is_file else it.annotation, declared)
    positional, files = list(fields)[: len(required)], [n for n in fields if fields[n][0] is Any]
    if spec.per_cohort:
        fields["cohort"] = (Name, field(..., "The cohort's name.", "C"))
        positional.append("cohort")
    if not spec.single:
        default = spec.default_name or "the file's"
        fields["name"] = (Name | None, field(None, _NAMING.format(default), "N"))
    summary = text.partition("\n")[0]
    request = create_model(spec.name, __base__=LoadRequest, __doc__=summary, **fields)
    request.spec, request.files, request.positional = spec, tuple(files), tuple(positional)
    return request


def _is_file(parameter: inspect.Parameter) -> bool:
    return parameter.annotation in (Data, Data | None)


@dataclass(frozen=True, eq=False)
class Load:
    """A request with its files found, and its name decided."""

    spec: InputSpec
    files: dict[str, Origin]
    """By the reader's parameter; the main one comes first."""
    settings: dict[str, Any]
    """The reader's other keywords, where they are not its defaults."""
    cohort: str | None
    name: str
    named: bool
    """Whether the user chose the name."""

    @classmethod
    def of(cls, request: LoadRequest) -> "Load":
        """Catches a wrong path before any server is started for it."""
        spec, given = request.spec, dict(sorted(dict(request).items()))
        cohort, name = given.pop("cohort", None), given.pop("name", None)
        main = request.files[0]
        files = {main: origin_of(given.pop(main), name or IN_MEMORY)}
        for role in [role for role in given if role in request.files]:
            if (data := given.pop(role)) is not None:
                files[role] = origin_of(data, role)
        for origin in files.values():
            origin.require_readable()
        settings = {key: it for key, it in given.items() if it is not None and it is not False}
        part = settings.get("column") or settings.get("gene_set")
        default = spec.default_name or path_text(files[main].name) + (f":{part}" if part else "")
        return cls(spec, files, settings, cohort, default if name is None else name, bool(name))

    @property
    def kind(self) -> str:
        return self.spec.name

    @property
    def file(self) -> Origin:
        return next(iter(self.files.values()))

    @property
    def place(self) -> dict[str, str | None]:
        """Where it comes from, as a Source records that."""
        path = self.file.path
        return {
            "file": path_text(", ".join(origin.name for origin in self.files.values())),
            "path": path_text(path.resolve()) if path else None,
        }

    @property
    def content(self) -> tuple[str, str]:
        """The hashes of its files, and its options; as a Source's ``sha256`` and ``options``."""
        return ", ".join(it.sha256 for it in self.files.values()), json.dumps(self.settings)

    @cached_property
    def fingerprint(self) -> str:
        """Equal for loads that give the same value; another version may read a file otherwise."""
        return fingerprint(__version__, self.kind, list(self.files), self.content)

    def read(self) -> Loaded[Any]:
        (_, main), *others = self.files.items()
        return self.spec.read()(main, **dict(others), **self.settings)
