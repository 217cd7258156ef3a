"""What a workspace holds at one moment, and finding things in it by the names that users type."""

import hashlib
import json
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar

from oncowalk.errors import InputError, MissingDataError
from oncowalk.model import (
    Alterations,
    Coexpression,
    Expression,
    GeneCatalog,
    GeneFeatures,
    GeneList,
    InputKind,
    Names,
    Network,
    Ontology,
    Subtypes,
)
from oncowalk.queries.store.connection import Connection
from oncowalk.queries.store.runs import Run, list_runs
from oncowalk.queries.store.sources import (
    Source,
    known_patients,
    list_sources,
    read_manifest,
    read_value,
)
from oncowalk.workspace.labels import slug

if TYPE_CHECKING:
    from oncowalk.loader.identity import Resolver

T = TypeVar("T")

VALUE_TYPES: dict[str, type] = {
    InputKind.CATALOG: GeneCatalog,
    InputKind.FEATURES: GeneFeatures,
    InputKind.NETWORK: Network,
    InputKind.GO: Ontology,
    InputKind.EXPRESSION: Expression,
    InputKind.COEXPRESSION: Coexpression,
    InputKind.ALTERATIONS: Alterations,
    InputKind.SEEDS: GeneList,
    InputKind.SUBTYPES: Subtypes,
}
SHARED_KINDS = frozenset({InputKind.CATALOG, InputKind.FEATURES, InputKind.NETWORK, InputKind.GO})
"""The kinds that belong to no cohort."""


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()


def share_enough(first: Iterable[str], second: Iterable[str]) -> bool:
    """Whether a twentieth of the smaller set is in the other; less means unrelated names."""
    one, other = (it if isinstance(it, set) else set(it) for it in (first, second))
    return len(one & other) >= max(1, min(len(one), len(other)) / 20)


def listing(words: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(words))


def pick(what: str, typed: str, among: Sequence[T], name: Callable[[T], str], place: str = "") -> T:
    """The one meant by ``typed``: in any letter case, and with or without a file's extensions."""
    wanted = folded(typed)
    tests: tuple[Callable[[str], bool], ...] = (
        lambda known: known == wanted,
        lambda known: known.removesuffix(".gz").rpartition(".")[0] == wanted,
        lambda known: wanted in known.split(".") or known.startswith(f"{wanted}."),
    )
    for test in tests:
        if len(found := [item for item in among if test(folded(name(item)))]) == 1:
            return found[0]
    known = f"choose from {listing(map(name, among))}" if among else "none is loaded"
    raise MissingDataError(f"There is no {what} {typed!r}{place}; {known}.")


class Holdings:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.sources = list_sources(connection)
        self.manifest = cache(partial(read_manifest, connection))

    def with_sources(self, sources: list[Source]) -> "Holdings":
        """As it will be when these are the active sources."""
        after = copy(self)
        after.sources = sources
        return after

    @cached_property
    def runs(self) -> list[Run]:
        return list_runs(self.connection)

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
        cohort = None if kind in SHARED_KINDS else cohort
        return [source for source in self.sources if (source.kind, source.cohort) == (kind, cohort)]

    def named(self, kind: str, cohort: str | None, typed: str) -> Source:
        place = "" if kind in SHARED_KINDS else f" in {cohort}"
        return pick(kind, typed, self.of(kind, cohort), lambda source: source.name, place)

    def value(self, source: Source) -> Any:
        """Under official symbols, and with the patients that the cohort's sample sheets name."""
        kind = VALUE_TYPES[source.kind]
        manifest = self.manifest(source) if source.naming else None
        value: Any = read_value(self.connection, source, kind, manifest)
        if known := self._known_patients(source):
            if isinstance(value, Subtypes):
                return value.with_patients(known)
            if isinstance(value, Alterations | Expression):
                return replace(value, samples=value.samples.with_patients(known))
        return value

    def patients(self, source: Source) -> Names:
        """The patient of each of its samples."""
        return self.manifest(source).samples.with_patients(self._known_patients(source)).patient

    def sheets(self, cohort: str | None) -> list[Source]:
        return [source for source in self.sources if source.sheet and source.cohort == cohort]

    def _known_patients(self, source: Source) -> dict[str, str]:
        return known_patients(self.sheets(source.cohort), self.manifest)

    @cached_property
    def catalog(self) -> GeneCatalog | None:
        return next(map(self.value, self.of(InputKind.CATALOG)), None)

    @cached_property
    def resolver(self) -> "Resolver":
        from oncowalk.loader.identity import Resolver

        return Resolver(self.catalog)

    def runs_of(self, cohort: str, subtype: str | None = None) -> list[Run]:
        """A cohort's or subtype's stored rankings, our own method's first; at least one."""
        wanted = None if subtype is None else slug(subtype)
        runs = [
            run
            for run in self.runs
            if run.cohort == cohort and (run.subtype and slug(run.subtype)) == wanted
        ]
        if not runs:
            flag = f" --subtype {subtype!r}" if subtype else ""
            raise MissingDataError(
                f"{cohort} has no stored ranking yet; run `oncowalk rank {cohort}{flag}`."
            )
        return sorted(runs, key=lambda run: (run.stale, run.label != "oncowalk", run.label))


def cohort_for_load(typed: str, known: Iterable[str]) -> str:
    """The cohort of that name in any letter case, or a new one whose scores cannot clash."""
    for cohort in known:
        if folded(cohort) == folded(typed):
            return cohort
        if slug(cohort) == slug(typed):
            raise InputError(
                f"The cohorts {typed!r} and {cohort!r} would share the score properties "
                f"{slug(typed)}_*; choose another name."
            )
    slug(typed)
    return typed
