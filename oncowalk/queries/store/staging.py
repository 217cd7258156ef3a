"""Write a value into the database as a staged source, which no reader sees until it is switched."""

import uuid
from collections.abc import Callable, Mapping, Sized
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import numpy as np

from oncowalk.model import Names, Naming, Samples, names
from oncowalk.model.graph import GENE, Edges, EdgeType, NodeType, StoredKind
from oncowalk.queries.store.edges import write_edges
from oncowalk.queries.store.lock import Writer
from oncowalk.queries.store.nodes import rows_of, sample_keys, write_nodes
from oncowalk.queries.store.packing import write_packed
from oncowalk.queries.store.sources import Manifest, Source, create_source, next_id

_NONE = names([])
_NO_SAMPLES = Samples(_NONE, _NONE, np.zeros(0, dtype=bool))


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def draft(kind: str, name: str, fingerprint: str, **details: Any) -> Source:
    """A source that has no id yet, and room for a new packed value."""
    return Source(0, str(kind), name, fingerprint, uuid.uuid4().hex, now(), **details)


def stage(
    writer: Writer,
    kind: StoredKind,
    source: Source,
    value: Any,
    naming: Naming | None,
    packed: object | None,
    before_edges: Callable[[], None] = lambda: None,
) -> tuple[Source, Manifest]:
    """Write ``value`` as nodes and edges, and ``packed`` unless an earlier payload serves.

    Without ``naming``, the value's genes, if it has any, are official already.
    """
    edges = {type: type.of(value) for type in kind.edges}
    genes = value.genes if hasattr(value, "genes") else _keys(GENE, kind, value, edges)
    typed, symbols = (genes, genes) if naming is None else (naming.typed, naming.symbols)
    samples = getattr(value, "samples", None)
    size = len(value if isinstance(value, Sized) else genes)
    source = replace(source, id=next_id(writer), size=size, unit=kind.unit)
    source = replace(source, state="staged", settled=False, edits=None, revision=None)
    if samples is not None:
        normals = int(samples.normal.sum())
        source = replace(source, tumors=len(samples) - normals, normals=normals)
    others = _keys(kind.other_nodes, kind, value, edges)
    listed = samples or getattr(value, "sheet", _NO_SAMPLES)
    manifest = Manifest(typed, symbols, listed, others, naming.ids if naming else None)

    create_source(writer, source, manifest)
    if packed is not None:
        write_packed(writer, source.payload, packed, f"Storing {source.title}")
    if source.cohort is not None:
        writer.run("nodes.cohort", cohort=source.cohort)
    if samples is not None:
        keys = sorted(set(sample_keys(samples)))
        writer.run("nodes.link_samples", cohort=source.cohort, samples=keys)
    if kind.nodes and (type := kind.nodes.type).per_source:
        own = {"cohort": source.cohort, "subtype": source.subtype}
        own |= {type.named_by: source.name} if type.named_by else {}
        rows = {key: row | own for key, row in rows_of(kind.nodes.of([value])).items()}
        write_nodes(writer, type, rows, id=source.id)
    before_edges()
    for edge_type, written in edges.items():
        write_edges(writer, source, edge_type, written)
    return source, manifest


def _keys(
    wanted: NodeType | None, kind: StoredKind, value: Any, edges: Mapping[EdgeType, Edges]
) -> Names:
    """The nodes of one type that a value refers to."""
    keys = {
        key
        for type, written in edges.items()
        for end_type, end in ((type.start, written.start), (type.end, written.end))
        if end is not None and end_type is wanted
        for key in end.keys
    }
    if kind.nodes and kind.nodes.type is wanted:
        keys.update(kind.nodes.of([value]).keys)
    return names(sorted(keys))
