"""Write a source's value as edges, each tagged with the source's id."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oncowalk.model import (
    AlterationKind,
    Alterations,
    Clusters,
    Coexpression,
    Expression,
    GeneList,
    Index,
    Names,
    Network,
    Ontology,
    Samples,
    names,
)
from oncowalk.model.arrays import in_use
from oncowalk.queries.store.lock import Writer
from oncowalk.queries.store.sources import Source

# A transaction holds about 1 KB of heap for each new edge.
_BATCH = 50_000
_KIND_NAMES = names(kind.name.lower() for kind in AlterationKind)
_STATISTICS = ("differential", "r_tumor", "p_tumor", "r_normal", "p_normal", "q_change")


def listed(column: NDArray[Any]) -> list[Any]:
    """A column as a Cypher list, with null for NaN and for the empty string."""
    if column.dtype.kind not in "fOU":
        return column.tolist()
    absent = np.isnan(column) if column.dtype.kind == "f" else column == ""
    if absent.all():
        return []  # Indexing past the end of a list gives null.
    return np.where(absent, None, column.astype(object)).tolist()  # type: ignore[call-overload]


def sample_keys(samples: Samples) -> list[tuple[str, str]]:
    """The id and tissue that, with the cohort, identify each Sample node."""
    tissues = ("normal" if normal else "tumor" for normal in samples.normal)
    return list(zip(samples.id, tissues, strict=True))


@dataclass(frozen=True)
class EdgeWriter:
    writer: Writer
    source: Source

    def write(self, value: object) -> None:
        if self.source.cohort is not None:
            self._run("cohort")
        match value:
            case Network(genes, source, target, weight):
                weights = np.ones(len(value), dtype=np.int8) if weight is None else weight
                self._batches("interacts", genes, source, None, target, {"weight": weights})
            case Coexpression(genes, source, target):
                columns = {name: getattr(value, name) for name in _STATISTICS}
                self._batches("coexpressed", genes, source, None, target, columns)
            case Alterations():
                self._samples(value.samples)
                self._alterations(value.of_calls(value.altering))
            case Expression():
                self._samples(value.samples)
            case GeneList(genes):
                self._run("seed_of", genes=genes.tolist())
            case Ontology():
                self._ontology(value)
            case Clusters():
                self._clusters(value)

    def _samples(self, samples: Samples) -> None:
        self._run("samples", samples=sorted(set(sample_keys(samples))))

    def _alterations(self, calls: Alterations) -> None:
        # Taking genes in turn, a batch touches fewer nodes, and so writes faster.
        order = np.argsort(calls.gene, kind="stable")
        columns = {
            "kind": _KIND_NAMES[calls.kind[order]],
            "protein_change": calls.changes[calls.change[order]],
        }
        ends = (calls.genes, calls.gene[order], calls.samples.id, calls.sample[order])
        self._batches("altered_in", *ends, columns)

    def _ontology(self, go: Ontology) -> None:
        for statement, links in (("is_a", ~go.part_of), ("part_of", go.part_of)):
            self._batches(statement, go.terms, go.child[links], None, go.parent[links], {})
        evidence = {"evidence": go.evidence_codes[go.evidence]}
        self._batches("annotated", go.genes, go.gene, go.terms, go.term, evidence)

    def _clusters(self, clusters: Clusters) -> None:
        members = {exemplar: [clusters.genes[exemplar]] for exemplar in set(clusters.exemplar)}
        for position, exemplar in enumerate(clusters.exemplar):
            if position != exemplar:
                members[exemplar].append(clusters.genes[position])
        self._run("clusters", clusters=list(members.values()))

    def _batches(
        self,
        statement: str,
        left: Names,
        start: Index,
        right: Names | None,
        end: Index,
        columns: Mapping[str, NDArray[Any]],
    ) -> None:
        """Edges ``left[start] → right[end]``; with no ``right``, both ends are among ``left``."""
        task = f"Writing {self.source.title} as {statement.upper()} edges"
        for first in range(0, len(start), _BATCH):
            self.writer.progress(task, first, len(start))
            rows = slice(first, first + _BATCH)
            if right is None:
                lefts, to_left = rights, to_right = in_use(left, start[rows], end[rows])
            else:
                lefts, to_left = in_use(left, start[rows])
                rights, to_right = in_use(right, end[rows])
            ends = {"left": lefts, "from": to_left[start[rows]], "to": to_right[end[rows]]}
            ends |= {} if right is None else {"right": rights}
            batch = ends | {name: column[rows] for name, column in columns.items()}
            self._run(statement, **{name: listed(column) for name, column in batch.items()})

    def _run(self, statement: str, /, **parameters: Any) -> None:
        source = {"id": self.source.id, "name": self.source.name, "cohort": self.source.cohort}
        self.writer.run(f"edges.{statement}", **source, **parameters)
