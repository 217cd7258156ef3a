"""Bring the graph into line with its active sources.

This one step finishes a change that was switched in and undoes one that was not. It can be
repeated from any point, so whichever command comes next runs it after a crash.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

import numpy as np

from oncowalk.model import GeneCatalog, InputKind, Names, Samples, names
from oncowalk.model.clinical import SAMPLE_TYPE
from oncowalk.model.graph import GENE, NORMAL, TUMOR, Nodes, StoredKind
from oncowalk.model.samples import barcode_type
from oncowalk.queries.statements import filled
from oncowalk.queries.store.edges import NodeKeys, delete_edges
from oncowalk.queries.store.flags import flag_calls
from oncowalk.queries.store.lock import Writer
from oncowalk.queries.store.merging import Merge, merge_gene
from oncowalk.queries.store.nodes import HandSet, release_nodes, rows_of, sample_keys, update_nodes
from oncowalk.queries.store.packing import MissingBytesError, delete_packed
from oncowalk.queries.store.runs import delete_run, list_runs
from oncowalk.queries.store.sources import (
    Source,
    known_patients,
    list_sources,
    read_manifest,
    read_value,
)

_MANIFEST_PARTS = 20_000


@dataclass(frozen=True)
class Schema:
    """What the store has to be told about the things that it keeps."""

    kind: Callable[[str], StoredKind]
    official: Callable[[GeneCatalog, Names], Names]
    """The symbols that some names stand for under an HGNC table."""


@dataclass
class Settled:
    """What became of analysts' additions."""

    hand_set: list[HandSet] = field(default_factory=list)
    merges: list[Merge] = field(default_factory=list)


def settle(writer: Writer, schema: Schema, outcome: Settled | None = None) -> None:
    _Settling(writer, schema, outcome or Settled()).run()
    writer.run("marker.end_change")


class _Settling:
    def __init__(self, writer: Writer, schema: Schema, outcome: Settled) -> None:
        self.writer = writer
        self.connection = writer.connection
        self.schema = schema
        self.outcome = outcome
        sources = list_sources(self.connection)
        self.active = [source for source in sources if source.state == "active"]
        self.dead = [source for source in sources if source.state != "active"]
        self.fresh = [source for source in self.active if not source.settled]
        self.earlier = [source for source in sources if source.settled]
        """Those whose properties were on the nodes before the change."""
        self.manifest = cache(partial(read_manifest, self.connection))
        self._values: dict[Source, Any] = {}

    def run(self) -> None:
        for run in list_runs(self.connection):
            if run.removed:
                delete_run(self.writer, run)
        for source in self.dead:
            self._sweep(source)

        touched = self.dead + self.fresh
        for kind in map(self.schema.kind, sorted({source.kind for source in touched})):
            self._shared_nodes(kind)
        for cohort in sorted({source.cohort for source in touched if source.cohort}):
            self._samples(cohort)
            self._calls(cohort)
        release_nodes(self.writer, GENE, self._genes(self.dead))
        if any(source.kind == InputKind.CATALOG for source in touched):
            self._merge_renamed_genes()

        for source in self.dead:
            self._delete(source)
        if self.fresh:
            updates = [{"id": source.id, "settled": True} for source in self.fresh]
            self.writer.run("sources.update", updates=updates)

    def _sweep(self, source: Source) -> None:
        kind = self.schema.kind(source.kind)
        if kind.edges:
            self.writer.progress(f"Clearing the old {source.title}", 0, 0)
        for type in kind.edges:
            delete_edges(self.writer, source, type)
        if kind.nodes and kind.nodes.type.per_source:
            statement = filled("templates.delete_own_nodes", label=kind.nodes.type.label)
            self.writer.run(statement, id=source.id)

    def _shared_nodes(self, kind: StoredKind) -> None:
        if (nodes := kind.nodes) and not nodes.type.per_source:
            before, after = (
                rows_of(nodes.of(values)) if (values := self._values_of(kind, sources)) else {}
                for sources in (self.earlier, self.active)
            )
            self.outcome.hand_set += update_nodes(self.writer, nodes.type, before, after)
        if kind.other_nodes:
            dead = (source for source in self.dead if source.kind == kind.name)
            keys = {key for source in dead for key in self.manifest(source).terms}
            release_nodes(self.writer, kind.other_nodes, keys)

    def _values_of(self, kind: StoredKind, sources: Iterable[Source]) -> list[Any]:
        """One whose bytes have gone was being deleted, with its properties cleared already."""
        chosen = [source for source in sources if source.kind == kind.name]
        for source in chosen:
            if source not in self._values:
                with suppress(MissingBytesError):
                    self._values[source] = read_value(self.connection, source, kind.value)
        return [self._values[source] for source in chosen if source in self._values]

    def _samples(self, cohort: str) -> None:
        earlier, active, dead = (
            [source for source in sources if source.cohort == cohort]
            for sources in (self.earlier, self.active, self.dead)
        )
        before, after = self._sample_rows(earlier), self._sample_rows(active)
        gone = self._patients(dead, {}).keys() - after.keys()
        if gone:
            self.writer.run("nodes.unlink_samples", cohort=cohort, samples=list(gone))
        for type in (TUMOR, NORMAL):
            tissue = type.fixed["tissue"]
            old, new = (
                {id: row for (id, its), row in rows.items() if its == tissue}
                for rows in (before, after)
            )
            self.outcome.hand_set += update_nodes(self.writer, type, old, new, cohort=cohort)
            release_nodes(
                self.writer, type, [id for id, its in gone if its == tissue], cohort=cohort
            )
        if not active:
            self.writer.run("nodes.release_cohort", cohort=cohort)

    def _sample_rows(self, sources: Sequence[Source]) -> dict[tuple[str, str], dict[str, Any]]:
        """The properties that these sources of one cohort give each of its samples."""
        known = known_patients(sources, self.manifest)
        sequenced = self._patients((s for s in sources if s.kind == InputKind.ALTERATIONS), known)
        rows: dict[tuple[str, str], dict[str, Any]] = {
            key: {"patient": patient, "sequenced": key in sequenced}
            for key, patient in self._patients(sources, known).items()
        }
        for (id, _), row in rows.items():
            row |= {SAMPLE_TYPE: type} if (type := barcode_type(id)) else {}
        samples = Samples(
            names(id for id, _ in rows),
            names(row["patient"] for row in rows.values()),
            np.array([tissue == "normal" for _, tissue in rows], dtype=bool),
        )
        kinds = list(map(self.schema.kind, sorted({source.kind for source in sources})))
        for kind in kinds:
            if kind.samples and (values := self._values_of(kind, sources)):
                numbers = names(map(str, range(len(rows))))
                found = rows_of(Nodes(numbers, kind.samples(values, samples)))
                for number, row in zip(numbers, rows.values(), strict=True):
                    row |= found.get(number, {})
            if kind.patients and (values := self._values_of(kind, sources)):
                by_patient = rows_of(kind.patients([it.with_patients(known) for it in values]))
                for row in rows.values():
                    row |= by_patient.get(row["patient"], {})
        for kind in kinds:
            if kind.tumors:
                for nodes in map(kind.tumors, self._values_of(kind, sources)):
                    for id, row in rows_of(nodes).items():
                        rows.get((id, "tumor"), {}).update(row)
        return rows

    def _calls(self, cohort: str) -> None:
        """Flag the cohort's calls anew, if what flags them has changed."""
        touched = {s.kind for s in self.dead + self.fresh if s.cohort == cohort}
        for kind in map(self.schema.kind, sorted(touched)):
            if marked := kind.calls:
                before, after = (
                    [
                        marked(it)
                        for it in self._values_of(kind, (s for s in of if s.cohort == cohort))
                    ]
                    for of in (self.earlier, self.active)
                )
                clear = any(len(calls["flags"]) for calls in before)
                flag_calls(self.writer, cohort, after, clear)

    def _patients(
        self, sources: Iterable[Source], known: Mapping[str, str]
    ) -> dict[tuple[str, str], str]:
        patients: dict[tuple[str, str], str] = {}
        for source in sources:
            if source.tumors is not None:
                samples = self.manifest(source).samples.with_patients(known)
                patients |= zip(sample_keys(samples), samples.patient, strict=True)
        return patients

    def _merge_renamed_genes(self) -> None:
        """A gene's node that no load refers to any longer lives on for what else is on it."""
        with self.connection.transaction() as transaction:
            symbols = NodeKeys(transaction, GENE, None).keys
        in_use = self._genes(source for source in self.active if not source.is_result)
        left = names(sorted(set(symbols) - in_use))
        renames: dict[str, str] = {}
        for catalog in self._values_of(self.schema.kind(InputKind.CATALOG), self.active):
            official = zip(left, self.schema.official(catalog, left), strict=True)
            renames |= {old: new for old, new in official if new in in_use}
        # A load that was resolved again also knows its ids, and the names from before any table.
        for old in self.dead:
            for new in self.active:
                if new.payload == old.payload and old.state == "retired":
                    pairs = zip(self.manifest(old).symbols, self.manifest(new).symbols, strict=True)
                    renames |= {a: b for a, b in pairs if a != b and b}
        if merging := [symbol for symbol in left if symbol in renames]:
            # An analyst's edges may be about to change ends.
            self.writer.run("marker.update", properties={"checked": []})
            runs = list_runs(self.connection)
            self.outcome.merges += [merge_gene(self.writer, s, renames[s], runs) for s in merging]

    def _delete(self, source: Source) -> None:
        if all(source.payload != kept.payload for kept in self.active):
            delete_packed(self.writer, source.payload)
        with self.writer.transaction() as transaction:
            transaction.run("sources.delete", id=source.id)
            transaction.run("packed.delete", key=source.manifest_key, limit=_MANIFEST_PARTS)

    def _genes(self, sources: Iterable[Source]) -> set[str]:
        return {gene for source in sources for gene in self.manifest(source).genes}
