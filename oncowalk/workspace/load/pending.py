"""The sources as they will be once a change is switched in."""

from collections.abc import Callable, Iterable
from typing import Any

from oncowalk.model import Naming
from oncowalk.queries.store.lock import Writer
from oncowalk.queries.store.sources import Manifest, Source
from oncowalk.queries.store.staging import stage
from oncowalk.workspace.contents import Contents
from oncowalk.workspace.schema import stored_kind


class Pending:
    def __init__(self, writer: Writer, contents: Contents) -> None:
        self.writer = writer
        self.contents = contents
        self.added: list[Source] = []
        self.retired: list[Source] = []
        self._manifests: dict[Source, Manifest] = {}

    def current(self, kind: str | None = None) -> list[Source]:
        sources = [s for s in self.contents.sources + self.added if s not in self.retired]
        return sorted((s for s in sources if kind in (None, s.kind)), key=lambda s: s.name)

    def after(self) -> Contents:
        return self.contents.with_sources(self.current())

    def touches(self, kind: str) -> bool:
        return any(source.kind == kind for source in self.added + self.retired)

    def manifest(self, source: Source) -> Manifest:
        return self._manifests.get(source) or self.contents.manifest(source)

    def add(
        self,
        source: Source,
        value: Any,
        naming: Naming | None,
        packed: object | None,
        before_edges: Callable[[], None] = lambda: None,
    ) -> Source:
        source, manifest = stage(
            self.writer, stored_kind(source.kind), source, value, naming, packed, before_edges
        )
        self._manifests[source] = manifest
        self.added.append(source)
        return source

    def retire(self, sources: Iterable[Source]) -> None:
        """Retire these, and what was computed from them; an analysis's result only goes stale."""
        for source in sources:
            if source not in self.retired:
                self.retired.append(source)
                self.retire(
                    s for s in self.current() if source.id in s.derived_from and not s.is_result
                )
