"""The sources as they will be once a change is switched in."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from oncowalk.model import InputKind, Naming
from oncowalk.queries.store.lock import Writer
from oncowalk.queries.store.sources import Manifest, Source
from oncowalk.workspace.holdings import Holdings
from oncowalk.workspace.staging import stage

_UNITS: dict[str, str] = {
    InputKind.NETWORK: "edges",
    InputKind.GO: "annotations",
    InputKind.COEXPRESSION: "pairs",
    InputKind.ALTERATIONS: "calls",
    InputKind.SUBTYPES: "patients",
}


class Pending:
    def __init__(self, writer: Writer, holdings: Holdings) -> None:
        self.writer = writer
        self.holdings = holdings
        self.added: list[Source] = []
        self.retired: list[Source] = []
        self._manifests: dict[Source, Manifest] = {}

    def current(self, kind: str | None = None) -> list[Source]:
        sources = [s for s in self.holdings.sources + self.added if s not in self.retired]
        return sorted((s for s in sources if kind in (None, s.kind)), key=lambda s: s.name)

    def after(self) -> Holdings:
        return self.holdings.with_sources(self.current())

    def touches(self, kind: str) -> bool:
        return any(source.kind == kind for source in self.added + self.retired)

    def manifest(self, source: Source) -> Manifest:
        return self._manifests.get(source) or self.holdings.manifest(source)

    def add(
        self, source: Source, value: Any, naming: Naming | None, packed: object | None
    ) -> Source:
        source = replace(source, size=len(value), unit=_UNITS.get(source.kind, "genes"))
        source, manifest = stage(self.writer, source, value, naming, packed)
        self._manifests[source] = manifest
        self.added.append(source)
        return source

    def retire(self, sources: Iterable[Source]) -> None:
        """Retire these, and whatever was computed from them."""
        for source in sources:
            if source not in self.retired:
                self.retired.append(source)
                self.retire(s for s in self.current() if source.id in s.derived_from)
