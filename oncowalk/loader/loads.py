"""A request to load files: which reader takes them, and what identifies their content."""

import hashlib
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

from oncowalk.errors import InputError
from oncowalk.model import InputKind, Loaded

_READERS = {
    InputKind.CATALOG: "genes.read_catalog",
    InputKind.FEATURES: "gene_features.read_features",
    InputKind.NETWORK: "networks.read_network",
    InputKind.GO: "go.read_ontology",
    InputKind.EXPRESSION: "expression.read_expression",
    InputKind.COEXPRESSION: "coexpression.read_coexpression",
    InputKind.ALTERATIONS: "alterations.read_alterations",
    InputKind.SEEDS: "seeds.read_gene_list",
    InputKind.SUBTYPES: "subtypes.read_subtypes",
}
FILE_OPTIONS = frozenset({"info", "annotations", "normal", "samples", "platform", "panel"})


def reader_of(kind: InputKind) -> Callable[..., Loaded[Any]]:
    module, function = _READERS[kind].split(".")
    return getattr(import_module(f"oncowalk.loader.{module}"), function)


@dataclass(frozen=True)
class Load:
    kind: InputKind
    file: Path
    options: Mapping[str, Any]
    """The reader's keywords; None and False stand for one that is left out."""
    cohort: str | None = None
    name: str | None = None

    @property
    def title(self) -> str:
        """Its name, or the default: a workspace has one HGNC table and, as a rule, one GO."""
        if self.kind == InputKind.CATALOG:
            return "hgnc"
        if self.name is not None:
            return self.name
        if self.kind == InputKind.GO:
            return "go"
        part = self.options.get("column") or self.options.get("gene_set")
        return self.file.name + (f":{part}" if part else "")

    @property
    def files(self) -> dict[str, Path]:
        extra = {
            key: Path(path).expanduser() for key, path in self._given.items() if key in FILE_OPTIONS
        }
        return {"file": self.file, **extra}

    @property
    def settings(self) -> dict[str, Any]:
        return {key: value for key, value in self._given.items() if key not in FILE_OPTIONS}

    @property
    def _given(self) -> dict[str, Any]:
        pairs = sorted(self.options.items())
        return {key: value for key, value in pairs if value is not None and value is not False}

    def require_usable(self) -> None:
        """Catch a wrong path or keyword before any server is started for it."""
        for path in self.files.values():
            if not path.is_file():
                cause = "is not a regular file" if path.exists() else "does not exist"
                raise InputError(f"{path} {cause}; check the path.")
        _, *known = inspect.signature(reader_of(self.kind)).parameters
        if unknown := self._given.keys() - set(known):
            choices = ", ".join(known)
            raise InputError(f"{self.kind} has no option {min(unknown)!r}; choose from {choices}.")

    @cached_property
    def hashes(self) -> dict[str, str]:
        return {role: _sha256(path) for role, path in self.files.items()}

    def read(self) -> Loaded[Any]:
        extra = {role: path for role, path in self.files.items() if role != "file"}
        return reader_of(self.kind)(self.file, **extra, **self.settings)


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
