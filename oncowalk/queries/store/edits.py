"""Compare the graph with what its sources supplied, to find what analysts have edited."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pandas.util import hash_array

from oncowalk.model import Samples, names
from oncowalk.model.graph import Edges, EdgeType, StoredKind
from oncowalk.queries.store.connection import Connection
from oncowalk.queries.store.edges import ends_of, read_edges
from oncowalk.queries.store.nodes import read_nodes, rows_of, sample_keys
from oncowalk.queries.store.sources import Manifest, Source

Hashes = NDArray[np.uint64]
_NONE: Hashes = np.empty(0, dtype=np.uint64)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass
class Difference:
    """What the graph lacks of a source, or has beyond it, as a hash of each edge or node."""

    missing: list[Hashes] = field(default_factory=list)
    extra: list[Hashes] = field(default_factory=list)
    missing_nodes: list[Hashes] = field(default_factory=list)

    @property
    def summary(self) -> str | None:
        """Such as "12 edges deleted, 1 edge changed"; None if there is no difference."""
        missing, extra = (sum(map(len, part)) for part in (self.missing, self.extra))
        changed = min(missing, extra)
        counts = (
            (sum(map(len, self.missing_nodes)), "node", "deleted"),
            (missing - changed, "edge", "deleted"),
            (changed, "edge", "changed"),
            (extra - changed, "edge", "added"),
        )
        words = (f"{n:,} {noun}{'s' * (n > 1)} {verb}" for n, noun, verb in counts if n)
        return ", ".join(words) or None

    @property
    def revision(self) -> str | None:
        if self.summary is None:
            return None
        parts = (self.missing, self.extra, self.missing_nodes)
        content = b"|".join(np.sort(np.concatenate([_NONE, *part])).tobytes() for part in parts)
        return hashlib.sha256(content).hexdigest()[:16]


def differences(
    connection: Connection,
    kind: StoredKind,
    cohort: str | None,
    sources: Mapping[Source, Manifest],
    supplied: Callable[[Source], Any],
) -> tuple[dict[Source, Difference], Difference]:
    """How each of a kind's sources in one cohort differs, and the edges that belong to none."""
    found = {type: _hashes_by_source(connection, type, cohort, sources) for type in kind.edges}
    of_sources = {source: Difference() for source in sources}
    for source, difference in of_sources.items():
        if source.tumors is not None:
            difference.missing.append(_unlinked(connection, cohort, sources[source].samples))
        if not (kind.edges or kind.nodes):
            continue
        value = supplied(source)
        for type, hashes in found.items():
            expected = _hashed(type, type.of(value), cohort)
            difference.missing.append(_without(expected, hashes[source.id]))
            difference.extra.append(_without(hashes[source.id], expected))
        if kind.nodes:
            keys = rows_of(kind.nodes.of([value])).keys()
            absent = keys - read_nodes(connection, kind.nodes.type, keys, []).keys()
            difference.missing_nodes.append(hash_array(names(absent)))
    return of_sources, Difference(extra=[hashes[None] for hashes in found.values()])


def _unlinked(connection: Connection, cohort: str | None, samples: Samples) -> Hashes:
    """Those of a source's samples that have lost their IN_COHORT edge."""
    (row,) = connection.run("nodes.linked_samples", cohort=cohort)
    absent = set(sample_keys(samples)) - set(map(tuple, row["samples"]))
    return hash_array(names(map(" ".join, absent)))


def _hashes_by_source(
    connection: Connection, type: EdgeType, cohort: str | None, sources: Iterable[Source]
) -> dict[int | None, Hashes]:
    """Under None, the edges of no source."""
    parts = [
        (edges.columns["source_id"], _hashed(type, edges, cohort))
        for edges in read_edges(connection, type, cohort)
    ]
    owner = np.concatenate([np.empty(0), *(part[0] for part in parts)])
    hashes = np.concatenate([_NONE, *(part[1] for part in parts)])
    ids = [source.id for source in sources]
    return {None: hashes[~np.isin(owner, ids)]} | {id: hashes[owner == id] for id in ids}


def _hashed(type: EdgeType, edges: Edges, cohort: str | None) -> Hashes:
    parts = [hash_array(end.keys)[end.index] for end in (edges.start, ends_of(edges, cohort))]
    for name, kind in type.properties.items():
        unset = np.full(len(edges), "" if kind is str else np.nan)
        column = edges.columns.get(name, unset).astype(object if kind is str else np.float64)
        # NaN has many bit patterns, and zero has two.
        parts.append(hash_array(column if kind is str else np.nan_to_num(column + 0.0, nan=1e308)))
    hashes = np.zeros(len(edges), dtype=np.uint64)
    for part in parts:
        hashes = hashes * _MIXER + part
    return hashes


def _without(hashes: Hashes, others: Hashes) -> Hashes:
    """A difference of multisets."""
    distinct, counts = np.unique(hashes, return_counts=True)
    others = np.sort(others)
    counts -= np.searchsorted(others, distinct, "right") - np.searchsorted(others, distinct)
    return np.repeat(distinct, np.maximum(counts, 0))
