"""What quality control puts in the graph: assays, tumours' patients and flags, and calls' flags."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from oncowalk.model import Alterations, Index, Names, names, positions
from oncowalk.model.graph import (
    TUMOR,
    Columns,
    Edges,
    EdgeType,
    Ends,
    NodeProperties,
    Nodes,
    NodeType,
    StoredKind,
)
from oncowalk.model.variants import CallFlag

if TYPE_CHECKING:
    from oncowalk.ranking.quality import Quality


@dataclass(frozen=True)
class Assays:
    """The distinct ways in which a cohort's tumours were read."""

    name: Names
    kind: Names
    panel: Names
    """The genes covered, joined by tabs; "" for all."""
    assay: Index
    tumor: Index
    """With ``assay``, a pair for each tumour that each one read."""

    @classmethod
    def of(cls, files: Sequence[Alterations], tumors: Names) -> "Assays":
        read: dict[tuple[str, str], set[int]] = {}
        for file in files:
            panel = "" if file.panel is None else "\t".join(sorted(file.genes[file.panel]))
            read.setdefault((file.assay, panel), set()).update(positions(file.samples.id, tumors))
        keys = sorted(read)
        panels = [key for key in keys if key[1]]
        titles = (key[0] + (f", panel {panels.index(key) + 1}" if key[1] else "") for key in keys)
        pairs = [(number, tumor) for number, key in enumerate(keys) for tumor in sorted(read[key])]
        assay, tumor = np.array(pairs, dtype=np.int32).reshape(-1, 2).T
        return cls(
            names(titles), names(k[0] for k in keys), names(k[1] for k in keys), assay, tumor
        )


@dataclass(frozen=True)
class FlaggedCalls:
    sample: Names
    gene: Names
    kind: Names
    change: Names
    position: Index
    alt: Names
    flags: Names

    @classmethod
    def of(cls, files: Sequence[Alterations]) -> "FlaggedCalls":
        calls = Alterations.joined(
            [file.of_calls(file.discounted & file.altering) for file in files]
        )
        return cls(
            calls.samples.id[calls.sample],
            calls.genes[calls.gene],
            calls.kind_names,
            calls.changes[calls.change],
            calls.details.position,
            calls.details.text("alt"),
            names([]) if calls.flags is None else CallFlag.words(calls.flags),
        )


@dataclass(frozen=True)
class Marks:
    tumor: Names
    patient: Names
    flags: Names
    assays: Assays
    calls: FlaggedCalls

    def __len__(self) -> int:
        return len(self.tumor)

    @classmethod
    def of(cls, quality: "Quality") -> "Marks":
        table, files = quality.tumor_flags, quality.files
        tumor, patient, flags = (names(table[it]) for it in ("sample", "patient", "flags"))
        return cls(tumor, patient, flags, Assays.of(files, tumor), FlaggedCalls.of(files))


def _assay_nodes(found: Sequence[Marks]) -> Nodes:
    assays = found[0].assays
    genes = np.empty(len(assays.name), dtype=object)
    for number, panel in enumerate(assays.panel):
        genes[number] = panel and panel.split("\t")
    return Nodes(assays.name, {"kind": assays.kind, "genes": genes})


def _assayed(marks: Marks) -> Edges:
    assays = marks.assays
    return Edges(Ends(assays.name, assays.assay), Ends(marks.tumor, assays.tumor))


def _tumors(marks: Marks) -> Nodes:
    return Nodes(marks.tumor, {"patient": marks.patient, "flags": marks.flags})


def _calls(marks: Marks) -> Columns:
    return vars(marks.calls)


_ASSAY = NodeType("Assay", "name", per_source=True)
QC = StoredKind(
    name="qc",
    value=Marks,
    unit="tumours",
    edges=[EdgeType("ASSAYED", _ASSAY, TUMOR, _assayed)],
    nodes=NodeProperties(_ASSAY, _assay_nodes),
    tumors=_tumors,
    calls=_calls,
)
