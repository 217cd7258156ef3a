"""Bring the graph into line with its active sources.

This one step finishes a change that was switched in and undoes one that was not. It can be
repeated from any point, so whichever command comes next runs it after a crash.
"""

from collections.abc import Collection, Iterable, Mapping
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oncowalk.model import GeneCatalog, GeneFeatures, InputKind, Names, Ontology, Subtypes, names
from oncowalk.queries.statements import statements_in
from oncowalk.queries.store.edges import listed, sample_keys
from oncowalk.queries.store.lock import Writer
from oncowalk.queries.store.packing import delete_packed
from oncowalk.queries.store.runs import delete_run, list_runs
from oncowalk.queries.store.sources import (
    Source,
    known_patients,
    list_sources,
    read_as_typed,
    read_manifest,
    read_value,
)

_BATCH = 20_000
_CATALOG_PROPERTIES = ("name", "hgnc_id", "entrez_id", "ensembl_id", "location")


def settle(writer: Writer) -> None:
    _Settling(writer).run()
    writer.run("marker.end_change")


def _of(sources: Iterable[Source], kind: str) -> list[Source]:
    return [source for source in sources if source.kind == kind]


class _Settling:
    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.connection = writer.connection
        sources = list_sources(self.connection)
        self.active = [source for source in sources if source.state == "active"]
        self.dead = [source for source in sources if source.state != "active"]
        self.fresh = [source for source in self.active if not source.settled]
        self.manifest = cache(partial(read_manifest, self.connection))

    def run(self) -> None:
        for run in list_runs(self.connection):
            if run.removed:
                delete_run(self.writer, run)
        for source in self.dead:
            if source.kind in statements_in("sweep"):
                self.writer.progress(f"Clearing the old {source.title}", 0, 0)
                self.connection.run(f"sweep.{source.kind}", id=source.id, cohort=source.cohort)

        touched = self.dead + self.fresh
        if _of(touched, InputKind.CATALOG):
            self._catalog()
        if _of(touched, InputKind.FEATURES):
            self._features()
        if _of(touched, InputKind.GO):
            self._terms()
        for cohort in {source.cohort for source in touched if source.cohort}:
            self._samples(cohort)
        if self.dead:
            self._release_genes()

        for source in self.dead:
            self._delete(source)
        if self.fresh:
            updates = [{"id": source.id, "settled": True} for source in self.fresh]
            self.writer.run("sources.update", updates=updates)

    def _catalog(self) -> None:
        self._in_batches("clear_catalog", self._genes(_of(self.dead, InputKind.CATALOG), "retired"))
        for source in _of(self.active, InputKind.CATALOG):
            catalog = read_as_typed(self.connection, source, GeneCatalog)
            columns = {name: getattr(catalog, name) for name in _CATALOG_PROPERTIES}
            self._in_batches("set_catalog", catalog.genes, columns)

    def _features(self) -> None:
        self._in_batches(
            "clear_features", self._genes(_of(self.dead, InputKind.FEATURES), "retired")
        )
        if tables := _of(self.active, InputKind.FEATURES):
            parts = [read_value(self.connection, source, GeneFeatures) for source in tables]
            features = GeneFeatures.joined(parts)
            length = features.column("coding_length", features.genes)
            known = ~np.isnan(length)
            self._in_batches(
                "set_features", features.genes[known], {"coding_length": length[known]}
            )

    def _terms(self) -> None:
        gone = {term for source in self.dead for term in self.manifest(source).terms}
        for source in _of(self.active, InputKind.GO):
            go = read_as_typed(self.connection, source, Ontology)
            columns = {"name": go.term_name, "namespace": go.namespace}
            self._in_batches("set_terms", go.terms, columns)
            gone -= set(go.terms)
        self._in_batches("release_terms", names(gone))

    def _samples(self, cohort: str) -> None:
        active = [source for source in self.active if source.cohort == cohort]
        known = known_patients(active, self.manifest)
        patients = self._patients(active, known)
        sequenced = self._patients(_of(active, InputKind.ALTERATIONS), known)
        gone = self._patients((source for source in self.dead if source.cohort == cohort), {})
        subtypes: dict[str, list[str]] = {}
        for source in _of(active, InputKind.SUBTYPES):
            table = read_as_typed(self.connection, source, Subtypes).with_patients(known)
            for patient, subtype in zip(table.patient, table.subtype, strict=True):
                subtypes.setdefault(patient, []).append(subtype)
        samples = [
            (*key, patient, "; ".join(subtypes.get(patient, [])) or None, key in sequenced)
            for key, patient in patients.items()
        ]
        self.writer.run("nodes.set_samples", cohort=cohort, samples=samples)
        if released := list(gone.keys() - patients.keys()):
            self.writer.run("nodes.release_samples", cohort=cohort, samples=released)
        if not active:
            self.writer.run("nodes.release_cohort", cohort=cohort)

    def _patients(
        self, sources: Iterable[Source], known: Mapping[str, str]
    ) -> dict[tuple[str, str], str]:
        patients: dict[tuple[str, str], str] = {}
        for source in sources:
            if source.tumors is not None:
                samples = self.manifest(source).samples.with_patients(known)
                patients |= zip(sample_keys(samples), samples.patient, strict=True)
        return patients

    def _release_genes(self) -> None:
        self._in_batches("release_genes", self._genes(self.dead))
        renames: dict[str, str] = {}
        for old in self.dead:
            for new in self.active:
                if new.payload == old.payload and old.state == "retired":
                    symbols = (self.manifest(source).symbols for source in (old, new))
                    renames |= {a: b for a, b in zip(*symbols, strict=True) if a != b and a and b}
        if renames:
            (left,) = self.connection.run("nodes.existing_genes", keys=list(renames))
            with self.writer.transaction() as transaction:
                for symbol in sorted(left["symbols"]):
                    transaction.run("nodes.merge_renamed", old=symbol, new=renames[symbol])
                transaction.run("runs.rename_top_genes", renames=renames)

    def _delete(self, source: Source) -> None:
        if all(source.payload != kept.payload for kept in self.active):
            delete_packed(self.writer, source.payload)
        with self.writer.transaction() as transaction:
            transaction.run("sources.delete", id=source.id)
            transaction.run("packed.delete", key=source.manifest_key, limit=_BATCH)

    def _genes(self, sources: Collection[Source], state: str | None = None) -> Names:
        chosen = [source for source in sources if state in (None, source.state)]
        return names({gene for source in chosen for gene in self.manifest(source).genes})

    def _in_batches(
        self, statement: str, keys: Names, columns: Mapping[str, NDArray[Any]] | None = None
    ) -> None:
        for first in range(0, len(keys), _BATCH):
            batch = {"keys": keys, **(columns or {})}
            rows = {name: listed(column[first : first + _BATCH]) for name, column in batch.items()}
            self.writer.run(f"nodes.{statement}", **rows)
