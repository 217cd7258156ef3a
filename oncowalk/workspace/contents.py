"""What a workspace holds at one moment, and the one way in which each kind of it is read."""

import json
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from oncowalk.analyses import Findings
from oncowalk.errors import MissingDataError
from oncowalk.model import Coexpression, GeneCatalog, InputKind, Names, Network, Samples, names
from oncowalk.queries.extraction import extract_coexpression, extract_network, extract_seeds
from oncowalk.queries.store.database import Database
from oncowalk.queries.store.edges import EdgeFilter
from oncowalk.queries.store.marker import Marker
from oncowalk.queries.store.packing import read_packed
from oncowalk.queries.store.runs import Run, list_runs
from oncowalk.queries.store.sources import (
    Source,
    known_patients,
    list_sources,
    read_manifest,
    read_value,
)
from oncowalk.workspace.inputs import INPUTS
from oncowalk.workspace.naming import folded, listing, one_subtype, pick
from oncowalk.workspace.schema import stored_kind

if TYPE_CHECKING:
    from oncowalk.loader.identity import Resolver
    from oncowalk.ranking.quality import Quality


class Part(NamedTuple):
    """One kind of input, in one cohort or shared: the unit in which edits are looked for."""

    kind: str
    cohort: str | None

    @classmethod
    def of(cls, kind: str, cohort: str | None) -> "Part":
        shared = kind in INPUTS and not INPUTS[kind].per_cohort
        return cls(str(kind), None if shared else cohort)

    def __str__(self) -> str:
        return self.kind if self.cohort is None else f"{self.kind} {self.cohort}"


class Additions(NamedTuple):
    """The edges that analysts have added to a part."""

    summary: str
    revision: str


def share_enough(first: Iterable[str], second: Iterable[str]) -> bool:
    """Whether a twentieth of the smaller set is in the other; less means unrelated names."""
    one, other = (it if isinstance(it, set) else set(it) for it in (first, second))
    return len(one & other) >= max(1, min(len(one), len(other)) / 20)


class Contents:
    """``edits.current`` gives one whose edits are known."""

    def __init__(self, database: Database, marker: Marker) -> None:
        self.database = database
        self.connection = database.connection
        self.marker = marker
        self._written = list_sources(self.connection)
        self.sources = [source for source in self._written if source.state == "active"]
        self.manifest = cache(partial(read_manifest, self.connection))
        self._known = cache(partial(known_patients, manifest=self.manifest))

    def with_sources(self, sources: list[Source]) -> "Contents":
        """As it will be when these are the active sources."""
        after = copy(self)
        after.sources = sources
        after._written = list(dict.fromkeys(self._written + sources))
        return after

    @cached_property
    def runs(self) -> list[Run]:
        return list_runs(self.connection)

    @cached_property
    def additions(self) -> dict[Part, Additions]:
        rows = json.loads(self.marker.additions)
        return {Part(*row[:2]): Additions(*row[2:]) for row in rows}

    @property
    def loads(self) -> list[Source]:
        """The sources that were loaded, not computed."""
        return [source for source in self.sources if not source.derived_from]

    @property
    def cohorts(self) -> list[str]:
        named = [source.cohort for source in self.sources] + [run.cohort for run in self.runs]
        return sorted({cohort for cohort in named if cohort is not None})

    def cohort(self, typed: str) -> str:
        for cohort in self.cohorts:
            if folded(cohort) == folded(typed):
                return cohort
        known = f"choose from {listing(self.cohorts)}, or" if self.cohorts else "to make it,"
        raise MissingDataError(
            f"There is no cohort {typed!r}; {known} load its data with "
            "`oncowalk load mutations FILE --cohort NAME`."
        )

    def of(self, kind: str, cohort: str | None = None) -> list[Source]:
        """The sources of a kind that serve a cohort, in name order."""
        part = Part.of(kind, cohort)
        return [source for source in self.sources if (source.kind, source.cohort) == part]

    def named(self, kind: str, cohort: str | None, typed: str) -> Source:
        place = f" in {cohort}" if Part.of(kind, cohort).cohort else ""
        return pick(kind, typed, self.of(kind, cohort), lambda source: source.name, place)

    def network(self, networks: Sequence[Source], pairs: Source | None = None) -> Network:
        """The union of the networks; given ``pairs``, its differential subgraph."""
        filters = [self._filter(InputKind.NETWORK, None, [network]) for network in networks]
        cut = self._filter(pairs.kind, pairs.cohort, [pairs]) if pairs else None
        edited = bool(self.revisions(networks, [Part.of(InputKind.NETWORK, None)]))
        return extract_network(self.connection, filters, cut, edited)

    def coexpression(self, pairs: Source) -> Coexpression:
        return extract_coexpression(
            self.connection, self._filter(pairs.kind, pairs.cohort, [pairs])
        )

    def seeds(self, cohort: str, sets: Sequence[Source]) -> Names:
        return extract_seeds(self.connection, cohort, self._filter(InputKind.SEEDS, cohort, sets))

    def _filter(self, kind: str, cohort: str | None, chosen: Sequence[Source]) -> EdgeFilter:
        part = (
            source for source in self._written if (source.kind, source.cohort) == (kind, cohort)
        )
        newest = max((source.id for source in self._written), default=0)
        return EdgeFilter(chosen, [source for source in part if source not in chosen], newest)

    def value(self, source: Source) -> Any:
        """A kind that is not read from the graph, with the patients that the sample sheets name."""
        if source.kind in INPUTS and INPUTS[source.kind].read_from_graph:
            raise TypeError(f"Read {source.kind} from the graph, so that edits count.")
        if source.is_result:
            return self.findings(source)
        value = self.as_supplied(source)
        if known := self._known_patients(source):
            if hasattr(value, "with_patients"):
                return value.with_patients(known)
            if hasattr(value, "samples"):
                return replace(value, samples=value.samples.with_patients(known))
        return value

    def findings(self, result: Source) -> Findings:
        """An analysis's stored result."""
        return Findings.from_columns(read_packed(self.connection, result.payload), result.account)

    def quality(self, files: Sequence[Source]) -> "Quality":
        """A cohort's mutations as every command sees them: after quality control."""
        from oncowalk.ranking.quality import check_cohort

        return check_cohort([self.value(source) for source in files])

    def as_supplied(self, source: Source) -> Any:
        """The packed value, under official symbols."""
        manifest = self.manifest(source) if source.naming else None
        return read_value(self.connection, source, stored_kind(source.kind).value, manifest)

    def patients(self, source: Source) -> Names:
        """The patient of each of its samples."""
        return self.manifest(source).samples.with_patients(self._known_patients(source)).patient

    def samples(self, cohort: str) -> Samples:
        """All the cohort's samples, once each, with the patients that the sample sheets name."""
        found: dict[tuple[str, bool], str] = {}
        for source in self.sources:
            if source.cohort == cohort and source.tumors is not None:
                own = self.manifest(source).samples
                keys = zip(own.id, own.normal, strict=True)
                found |= zip(keys, self.patients(source), strict=True)
        normal = np.array([normal for _, normal in found], dtype=bool)
        return Samples(names(id for id, _ in found), names(found.values()), normal)

    def sheets(self, cohort: str | None) -> list[Source]:
        return [source for source in self.sources if source.sheet and source.cohort == cohort]

    def _known_patients(self, source: Source) -> dict[str, str]:
        if source.cohort is None:
            return {}
        own = tuple(it for it in self.sources if it.cohort == source.cohort)
        return self._known(own)

    @cached_property
    def catalog(self) -> GeneCatalog | None:
        return next(map(self.value, self.of(InputKind.CATALOG)), None)

    @cached_property
    def resolver(self) -> "Resolver":
        from oncowalk.loader.identity import Resolver

        return Resolver(self.catalog)

    def revisions(self, sources: Iterable[Source], parts: Iterable[Part]) -> list[str]:
        """Hashes of the edits to these sources, and of the additions to these parts."""
        added = [self.additions[part].revision for part in parts if part in self.additions]
        return [source.revision for source in sources if source.revision] + added

    @property
    def version(self) -> object:
        """Differs once another command has changed anything, or an edit has been noticed."""
        return self.marker.changes, self.revisions(self.sources, self.additions)

    def edit_notes(self, sources: Iterable[Source], parts: Iterable[Part]) -> list[str]:
        """What to tell a user of the edits to these sources and the additions to these parts."""
        found = [(it.kind, it.full_title, it.edits) for it in sources if it.edits]
        for part in parts:
            if added := self.additions.get(part):
                types = listing(type.name for type in INPUTS[part.kind].edges)
                place = f" of {part.cohort}" if part.cohort else ""
                found.append((part.kind, f"{types}{place}", added.summary))
        followed = "Rankings follow the graph."
        ignored = "Queries show that, but rankings read what was loaded; edit the file instead."
        return [
            f"Edited in Cypher: {title} ({summary}). "
            + (followed if INPUTS[kind].read_from_graph else ignored)
            for kind, title, summary in found
        ]

    def runs_of(self, cohort: str, subtype: str | None = None) -> list[Run]:
        """A cohort's or subtype's stored rankings, our own method's first; at least one."""
        runs = [run for run in self.runs if run.cohort == cohort]
        ranked = sorted({run.subtype for run in runs if run.subtype})
        wanted = None if subtype is None else one_subtype(subtype, ranked)
        if not (runs := [run for run in runs if run.subtype == wanted]):
            flag = f" --subtype {subtype!r}" if subtype else ""
            others = f", or give --subtype one of {listing(ranked)}" if ranked else ""
            raise MissingDataError(
                f"{cohort} has no stored ranking yet; run `oncowalk rank {cohort}{flag}`{others}."
            )
        return sorted(runs, key=lambda run: (run.stale, run.label != "oncowalk", run.label))
