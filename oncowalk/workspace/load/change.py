"""One change to a workspace: loads and removals that take effect together, or not at all."""

import shlex
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from oncowalk.errors import InputError
from oncowalk.model import Alterations, Clinical, InputKind, Names, Naming, Network, Part, names
from oncowalk.queries.store.lock import Writer
from oncowalk.queries.store.runs import Run
from oncowalk.queries.store.sources import Source, read_as_typed, switch
from oncowalk.queries.store.staging import draft
from oncowalk.system import thread_pool
from oncowalk.workspace.atlas.building import build_atlas
from oncowalk.workspace.contents import Contents
from oncowalk.workspace.inputs import INPUTS
from oncowalk.workspace.load.accounts import (
    ChangeResult,
    LoadResult,
    Outcome,
    account_lines,
    naming_line,
    settled_lines,
    titles,
)
from oncowalk.workspace.load.coexpression import correlate
from oncowalk.workspace.load.mismatches import mismatches
from oncowalk.workspace.load.pending import Pending
from oncowalk.workspace.load.replacing import require_replaceable, was_renamed
from oncowalk.workspace.naming import folded, listing
from oncowalk.workspace.planning.staleness import outdated_by_change
from oncowalk.workspace.qc.checking import Checker

if TYPE_CHECKING:
    from oncowalk.loader.identity import Resolver
    from oncowalk.workspace.load.loads import Load
    from oncowalk.workspace.load.reading import Reader
    from oncowalk.workspace.load.steps import Step

REACH_EVERY_COHORT = (InputKind.CATALOG, InputKind.NETWORK)
"""Changing one of these may write any cohort's edges anew, so all edits must be known first."""


class Change:
    """``study`` is the path of the study file that asks for the loads, if one does."""

    def __init__(self, writer: Writer, contents: Contents, study: str | None = None) -> None:
        self.writer = writer
        self.contents = contents
        self.study = study
        self.pending = Pending(writer, contents)
        self.updates: list[dict[str, Any]] = []
        self.effects: list[str] = []
        self._doubted: list[Source] = []

    def apply(
        self,
        steps: Sequence["Step"] = (),
        read: "Reader" = lambda load: load.read(),
        *,
        removals: Collection[Source] = (),
        removed_runs: Collection[Run] = (),
        recorrelate: Collection[Source] = (),
        recheck: Collection[str] = (),
    ) -> ChangeResult:
        """``recorrelate`` names coexpression to compute again, and ``recheck`` cohorts to check."""
        pending = self.pending
        self._remove(removals)
        self.effects += [f"Removed the scores {run.score_property}." for run in removed_runs]
        results = {step.load: self._keep(step) for step in steps if step.same is not None}
        unread = [step for step in steps if step.same is None]
        if unread or pending.retired or removed_runs or recorrelate or recheck or self.updates:
            with self.contents.database.changing(self.writer) as settled, thread_pool(1) as pool:
                checker = Checker(pending, pool)
                results |= {step.load: self._load(step, read, checker) for step in unread}
                if pending.touches(InputKind.CATALOG):
                    self._resolve_again()
                for computed in correlate(pending, recorrelate):
                    self.effects.append(f"Computed {computed.full_title}: {computed.account[0]}")
                self._check(checker, recheck)
                self.effects += build_atlas(pending)
                for step in unread:
                    for result in results[step.load]:
                        result.warnings.extend(mismatches(pending, result.sources))
                self._switch(removals, removed_runs)
            self.effects += settled_lines(settled)
        return ChangeResult([it for step in steps for it in results[step.load]], self.effects)

    def _remove(self, sources: Collection[Source]) -> None:
        self.pending.retire(sources)
        self.effects += [f"Removed {title}." for title in titles(sources)]

    def _keep(self, step: "Step") -> list[LoadResult]:
        """A load whose content is there already."""
        load, old = step.load, step.namesakes
        same = step.same if isinstance(step.same, list) else []
        if step.same is not old:
            if old:
                patients = self._patients(old), self._patients(same or old)
                require_replaceable(old[0], load, self.study, patients)
                self._remove(old)
            if same and not self.study and was_renamed(same[0], load):
                self.updates.append({"id": same[0].id, "name": load.name} | load.place)
                self.effects.append(
                    f"{same[0].full_title} is now named {load.name}, as its file is."
                )
            else:
                twin = same[0].load_name if same else getattr(step.same, "name", "")
                self.effects.append(
                    f"{load.name} is a copy of {twin}, so it is not loaded twice; "
                    f"its calls go if {twin} is replaced."
                )
        else:
            # A study's load follows the study when that moves, and is the user's once they load it.
            update = load.place | {"study": self.study}
            self.updates += [
                {"id": source.id} | update
                for source in same
                if source.study or (not self.study and (load.batch or source.members))
                if any(getattr(source, name) != value for name, value in update.items())
            ]
        return [LoadResult(same[0], "unchanged", siblings=same[1:])] if same else []

    def _load(self, step: "Step", read: "Reader", checker: Checker) -> list[LoadResult]:
        load, old = step.load, step.namesakes
        parts = read(load)
        values = [value for part in parts for value in part.values.values()]
        outcome: Outcome = "loaded"
        if old:
            patients = names(
                p for it in values if hasattr(it, "samples") for p in it.samples.patient
            )
            require_replaceable(old[0], load, self.study, (self._patients(old), patients))
            self.pending.retire(old)
            same = (old[0].fingerprint, old[0].load_name) == (load.fingerprint, load.name)
            outcome = "restored" if same else "replaced"
        results = []
        for part in parts:
            first, *others = self._stage(load, part, len(values), checker)
            typed = (gene for it in (first, *others) for gene in self.pending.manifest(it).typed)
            naming = naming_line(self._resolver.resolve(names(set(typed)))) if others else None
            results.append(LoadResult(first, outcome, part.account, [], others, naming))
        return results

    def _stage(self, load: "Load", part: Part, parts: int, checker: Checker) -> Iterator[Source]:
        """A source for each of a part's values, of the ``parts`` that the load has in all."""
        sha256, options = load.content
        features = sorted(it.fingerprint for it in self.pending.current(InputKind.FEATURES))
        for panel, typed in part.values.items():
            name = ":".join(filter(None, (load.name, part.label, panel)))
            self._require_free(part.kind, name, load)
            source = draft(
                part.kind,
                name,
                load.fingerprint,
                cohort=load.cohort,
                sheet="samples" in load.files or _names_patients(typed),
                sha256=sha256,
                options=options,
                account=list(account_lines(part.account)),
                study=self.study,
                kept=part.account.kept if len(part.values) == 1 else len(typed),
                assay=getattr(typed, "assay", None),
                bundle=None if (part.kind, name) == (load.kind, load.name) else load.title,
                parts=parts,
                placed_by=features if part.placed else None,
                **load.place,
            )
            if isinstance(typed, Network):
                source = replace(source, directed=typed.directed, weighted=typed.weight is not None)
            value, naming = typed, self._naming(typed)
            if naming is not None:
                value = typed.renamed(naming.symbols)
                source = replace(source, naming=naming_line(naming))
            begin = partial(checker.begin, source, value) if parts == 1 else lambda: None
            yield self.pending.add(source, value, naming, typed, begin)

    def _naming(self, typed: Any) -> Naming | None:
        ids = getattr(typed, "gene_ids", None)
        return self._resolver.resolve(typed.genes, ids) if hasattr(typed, "renamed") else None

    def _require_free(self, kind: str, name: str, load: "Load") -> None:
        """A part's name may be that of another load."""
        for other in self.pending.current(kind):
            taken = other.cohort == load.cohort and folded(other.name) == folded(name)
            if taken and not other.derived_from:
                raise InputError(
                    f"{other.full_title} came with {other.load_title}, and {load.file} would give "
                    "another of that name.\nLoad that again, or give this another --name."
                )

    def _check(self, checker: Checker, more: Collection[str]) -> None:
        touched = {source.cohort for source in self.pending.added + self.pending.retired}
        for cohort, warnings in checker.finish({*filter(None, touched), *more}):
            self.effects += [f"Warning for {cohort}: {warning}" for warning in warnings]
            if warnings:
                self.effects.append(f"For the details: oncowalk qc {shlex.quote(cohort)}")
            if warnings and cohort in more:  # Its rankings were made without these findings.
                self._doubted += self.contents.of(InputKind.ALTERATIONS, cohort)

    def _patients(self, sources: Sequence[Source]) -> Names:
        return np.concatenate([self.pending.manifest(it).samples.patient for it in sources])

    @cached_property
    def _resolver(self) -> "Resolver":
        from oncowalk.loader.identity import Resolver

        catalogs = map(self.contents.value, self.pending.current(InputKind.CATALOG))
        return Resolver(next(catalogs, None))

    def _resolve_again(self) -> None:
        """Rewrite, from their packed values, the sources whose names the new table changes."""
        rewritten = []
        for source in self.pending.current():
            if source in self.pending.added or source.derived_from:
                continue
            if not hasattr(kind := INPUTS[source.kind].value, "renamed"):
                continue
            before = self.pending.manifest(source)
            naming = self._resolver.resolve(before.typed, before.ids)
            if np.array_equal(naming.symbols, before.symbols):
                self.updates.append({"id": source.id, "naming": naming_line(naming)})
                continue
            typed: Any = read_as_typed(self.writer.connection, source, kind)
            self.pending.retire([source])
            pending = {k: v for it in self.updates if it["id"] == source.id for k, v in it.items()}
            successor = replace(source, **pending, naming=naming_line(naming))
            self.pending.add(successor, typed.renamed(naming.symbols), naming, None)
            rewritten.append(source.full_title)
        if rewritten:
            self.effects.append(f"Resolved gene names again in {listing(rewritten)}.")

    def _switch(self, removals: Collection[Source], removed_runs: Collection[Run]) -> None:
        pending = self.pending
        self.effects += [
            f"Undid the edits made in Cypher to {source.full_title} ({source.edits})."
            for source in pending.retired
            if source.edits and source not in removals
        ]
        lost = pending.retired + self._doubted
        stale = outdated_by_change(self.contents, pending.after(), pending.added, lost)
        stale.runs[:] = [run for run in stale.runs if run not in removed_runs]
        stale.results[:] = [result for result in stale.results if result not in pending.retired]
        switch(
            self.writer,
            pending.added,
            pending.retired,
            updates=self.updates + [{"id": result.id, "stale": True} for result in stale.results],
            stale_runs=[run.score_property for run in stale.runs],
            removed_runs=[run.score_property for run in removed_runs],
        )
        if stale.names:
            again = "made" if stale.results else "ranked"
            self.effects.append(f"Now stale, until {again} again: {listing(stale.names)}.")


def _names_patients(value: object) -> bool:
    """Whether a file gives its samples patients that their ids do not tell, as a sheet does."""
    from oncowalk.loader.samples import identify

    if not isinstance(value, Alterations | Clinical):
        return False
    samples = value.sheet if isinstance(value, Clinical) else value.samples
    pairs = zip(samples.id, samples.patient, strict=True)
    return any(patient != identify(id).patient for id, patient in pairs)
