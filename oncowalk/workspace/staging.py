"""Write a value into the database as a staged source, which no reader sees until it is switched."""

import uuid
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import numpy as np

from oncowalk.model import Naming, Samples, names
from oncowalk.queries.store.edges import EdgeWriter
from oncowalk.queries.store.lock import Writer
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
    writer: Writer, source: Source, value: Any, naming: Naming | None, packed: object | None
) -> tuple[Source, Manifest]:
    """Write ``value`` as edges, and ``packed`` unless an earlier source's payload serves.

    Without ``naming``, the value's genes, if it has any, are official already.
    """
    genes = getattr(value, "genes", _NONE)
    typed, symbols = (genes, genes) if naming is None else (naming.typed, naming.symbols)
    samples = getattr(value, "samples", None)
    source = replace(source, id=next_id(writer), state="staged", settled=False)
    if samples is not None:
        normals = int(samples.normal.sum())
        source = replace(source, tumors=len(samples) - normals, normals=normals)
    manifest = Manifest(typed, symbols, samples or _NO_SAMPLES, getattr(value, "terms", _NONE))
    create_source(writer, source, manifest)
    if packed is not None:
        write_packed(writer, source.payload, packed, f"Storing {source.title}")
    EdgeWriter(writer, source).write(value)
    return source, manifest
