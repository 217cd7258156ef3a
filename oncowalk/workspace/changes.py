"""One change to a workspace: loads and removals that take effect together, or not at all."""

import json
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from oncowalk import __version__
from oncowalk.errors import InputError
from oncowalk.loader.identity import Resolver
from oncowalk.loader.loads import Load
from oncowalk.model import Alterations, InputKind, Network
from oncowalk.queries.store.database import changing
from oncowalk.queries.store.lock import Writer
from oncowalk.queries.store.runs import Run
from oncowalk.queries.store.sources import Source, read_as_typed, switch
from oncowalk.workspace.accounts import ChangeResult, LoadResult, account_lines, naming_line
from oncowalk.workspace.correlating import correlate
from oncowalk.workspace.holdings import (
    VALUE_TYPES,
    Holdings,
    cohort_for_load,
    fingerprint,
    folded,
    listing,
)
from oncowalk.workspace.labels import checked_name
from oncowalk.workspace.mismatches import mismatches
from oncowalk.workspace.pending import Pending
from oncowalk.workspace.staging import draft
from oncowalk.workspace.staleness import outdated_runs


def named(loads: Sequence[Load], holdings: Holdings) -> list[Load]:
    """The loads with checked names and cohorts, the HGNC table first so that all others use it."""
    cohorts, checked = holdings.cohorts, {}
    for load in sorted(loads, key=lambda load: list(VALUE_TYPES).index(load.kind)):
        cohort = load.cohort
        if cohort is not None:
            cohort = cohort_for_load(checked_name("cohort", cohort), cohorts)
            cohorts.append(cohort)
        name = checked_name(load.kind, load.title)
        if (key := (load.kind, cohort, folded(name))) in checked:
            raise InputError(f"Two {load.kind} loads are named {name!r}; give each its own name.")
        checked[key] = replace(load, cohort=cohort, name=name)
    return list(checked.values())


def is_namesake(source: Source, load: Load) -> bool:
    return _is_sibling(source, load) and folded(source.name) == folded(load.title)


def _is_sibling(source: Source, load: Load) -> bool:
    return (source.kind, source.cohort) == (load.kind, load.cohort) and not source.derived_from


def _fingerprint(load: Load) -> str:
    return fingerprint(__version__, load.hashes, load.settings)


class Change:
    """``study`` is the path of the study file that asks for the loads, if one does."""

    def __init__(self, writer: Writer, holdings: Holdings, study: str | None = None) -> None:
        self.writer = writer
        self.holdings = holdings
        self.study = study
        self.pending = Pending(writer, holdings)
        self.updates: list[dict[str, Any]] = []
        self.effects: list[str] = []

    def apply(
        self,
        loads: Sequence[Load] = (),
        removals: Collection[Source] = (),
        removed_runs: Collection[Run] = (),
    ) -> ChangeResult:
        """``loads`` are as ``named`` returns them."""
        pending = self.pending
        pending.retire(removals)
        self.effects += [f"Removed {source.full_title}." for source in removals]
        self.effects += [f"Removed the scores {run.score_property}." for run in removed_runs]
        unchanged = [result for load in loads if (result := self._unchanged(load))]
        if self.study is not None:  # so that a study still owns its loads after it is moved
            adopted = [result.source for result in unchanged if result.source.study != self.study]
            self.updates += [{"id": source.id, "study": self.study} for source in adopted]
        if len(unchanged) == len(loads) and not (removals or removed_runs or self.updates):
            return ChangeResult(unchanged, [])

        with changing(self.writer):
            results = [self._unchanged(load) or self._load(load) for load in loads]
            if pending.touches(InputKind.CATALOG):
                self._resolve_again()
            self.effects += [f"Computed {s.full_title}: {s.account[0]}" for s in correlate(pending)]
            for result in results:
                if result.source in pending.added:
                    result.warnings.extend(mismatches(pending, result.source))
            stale = [
                run.score_property for run in outdated_runs(pending) if run not in removed_runs
            ]
            switch(
                self.writer,
                pending.added,
                pending.retired,
                updates=self.updates,
                stale_runs=stale,
                removed_runs=[run.score_property for run in removed_runs],
            )
        if stale:
            self.effects.append(f"Now stale, until ranked again: {listing(stale)}.")
        return ChangeResult(results, self.effects)

    def _unchanged(self, load: Load) -> LoadResult | None:
        """Mutation files add up, so a copy of one under a new name is not loaded twice."""
        siblings = [source for source in self.pending.current() if _is_sibling(source, load)]
        namesakes = [source for source in siblings if is_namesake(source, load)]
        for source in namesakes or (siblings if load.kind == InputKind.ALTERATIONS else []):
            if source.fingerprint == _fingerprint(load):
                return LoadResult(source, "unchanged")
        return None

    def _load(self, load: Load) -> LoadResult:
        self.writer.progress(f"Reading {load.file.name}", 0, 0)
        loaded = load.read()
        typed = value = loaded.value
        naming = None
        source = draft(
            load.kind,
            load.title,
            _fingerprint(load),
            cohort=load.cohort,
            file=", ".join(path.name for path in load.files.values()),
            path=str(load.file.resolve()),
            sheet="samples" in load.files,
            sha256=", ".join(load.hashes.values()),
            options=json.dumps(load.settings),
            account=list(account_lines(loaded.account)),
            study=self.study,
            kept=loaded.account.kept,
        )
        if isinstance(typed, Network):
            source = replace(source, directed=typed.directed, weighted=typed.weight is not None)
        if hasattr(typed, "renamed"):
            naming = self._resolver.resolve(typed.genes)
            value, source = (
                typed.renamed(naming.symbols),
                replace(source, naming=naming_line(naming)),
            )
        namesakes = [source for source in self.pending.current() if is_namesake(source, load)]
        for namesake in namesakes:
            self._require_replaceable(namesake, source, load, typed)
        self.pending.retire(namesakes)
        source = self.pending.add(source, value, naming, typed)
        return LoadResult(source, "replaced" if namesakes else "loaded", loaded.account)

    def _require_replaceable(self, old: Source, new: Source, load: Load, value: object) -> None:
        """A file from another folder may share a name by chance, as all of cBioPortal's do."""
        if old.path == new.path or old.sha256 == new.sha256:
            return
        rival = self.study and old.study not in (None, self.study) and Path(old.study).exists()
        if rival and old.kind not in (InputKind.CATALOG, InputKind.GO):
            raise InputError(
                f"{old.full_title} is from another study, {old.study}, and {load.file} would "
                f"replace it.\nGive this one another {'cohort' if old.cohort else 'name'}."
            )
        if isinstance(value, Alterations) and new.name == load.file.name:
            patients = self.pending.manifest(old).samples.patient
            if set(patients).isdisjoint(value.samples.patient):
                raise InputError(
                    f"{load.file} would replace {old.path}, which has other patients.\n"
                    "To add it, give it another --name; to replace that load, remove it first."
                )

    @cached_property
    def _resolver(self) -> Resolver:
        return Resolver(
            next(map(self.holdings.value, self.pending.current(InputKind.CATALOG)), None)
        )

    def _resolve_again(self) -> None:
        """Rewrite, from their packed values, the sources whose names the new table changes."""
        rewritten = []
        for source in self.pending.current():
            kind = VALUE_TYPES.get(source.kind)
            if source in self.pending.added or source.derived_from or not hasattr(kind, "renamed"):
                continue
            before = self.pending.manifest(source)
            naming = self._resolver.resolve(before.typed)
            if np.array_equal(naming.symbols, before.symbols):
                self.updates.append({"id": source.id, "naming": naming_line(naming)})
                continue
            typed: Any = read_as_typed(self.writer.connection, source, VALUE_TYPES[source.kind])
            self.pending.retire([source])
            successor = replace(source, naming=naming_line(naming))
            self.pending.add(successor, typed.renamed(naming.symbols), naming, None)
            rewritten.append(source.full_title)
        if rewritten:
            self.effects.append(f"Resolved gene names again in {listing(rewritten)}.")
