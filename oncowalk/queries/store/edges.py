"""Write, read and delete the edges of any declared type. Each holds the id of its source."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from oncowalk.model import Index, Names, names
from oncowalk.model.arrays import in_use
from oncowalk.model.graph import Edges, EdgeType, Ends, NodeType
from oncowalk.queries.statements import filled
from oncowalk.queries.store import patterns
from oncowalk.queries.store.connection import Connection, Transaction
from oncowalk.queries.store.lock import Writer
from oncowalk.queries.store.sources import Source

# A transaction holds about 1 KB of heap for each new edge.
_BATCH = 50_000
_READ_AT_ONCE = 500_000
_NODES_AT_ONCE = 500
_SCANNED_FOLD = 4
# `collect` drops nulls, which would misalign the columns; and an analyst may set any type.
_READ_AS: dict[type, tuple[str, Any]] = {
    float: ("coalesce(toFloatOrNull(r.{}), NaN)", np.float64),
    int: ("coalesce(toFloatOrNull(r.{}), NaN)", np.float64),
    bool: ("coalesce(toBooleanOrNull(r.{}), false)", np.bool_),
    str: ("coalesce(toStringOrNull(r.{}), '')", object),
}


def write_edges(writer: Writer, source: Source, type: EdgeType, edges: Edges) -> None:
    columns = {
        n: column for n, column in edges.columns.items() if not patterns.absent(column).all()
    }
    properties = {"source_id": "$id"} | {
        name: f"toInteger($columns.{name}[i])"
        if type.properties[name] is int
        else f"$columns.{name}[i]"
        for name in columns
    }
    properties |= {type.named_by: "$name"} if type.named_by else {}
    if patterns.names_cohort(type, source.cohort):
        properties |= {"cohort": "$cohort"}
    properties |= {"subtype": "$subtype"} if source.subtype else {}
    start, end = edges.start, ends_of(edges, source.cohort)
    among_one_list = type.start is type.end and start.keys is end.keys
    statement = filled(
        "templates.create_edges",
        a=patterns.node(type.start, "a"),
        b=patterns.node(type.end, "b"),
        rights="lefts" if among_one_list else "rights",
        type=type.name,
        properties=patterns.property_map(properties),
    )
    for first in range(0, len(edges), _BATCH):
        writer.progress(f"Writing {source.title} as {type.name} edges", first, len(edges))
        rows = slice(first, first + _BATCH)
        if among_one_list:
            left, to_left = in_use(start.keys, start.index[rows], end.index[rows])
            right, to_right = names([]), to_left
        else:
            left, to_left = in_use(start.keys, start.index[rows])
            right, to_right = in_use(end.keys, end.index[rows])
        ends = {"from": to_left[start.index[rows]], "to": to_right[end.index[rows]]}
        writer.run(
            statement,
            **{
                name: part.tolist()
                for name, part in (ends | {"left": left, "right": right}).items()
            },
            columns={name: patterns.listed(column[rows]) for name, column in columns.items()},
            id=source.id,
            name=source.name,
            cohort=source.cohort,
            subtype=source.subtype,
        )


def ends_of(edges: Edges, cohort: str | None) -> Ends:
    return edges.end or Ends(names([cohort or ""]), np.zeros(len(edges), dtype=np.int32))


def delete_edges(writer: Writer, source: Source, type: EdgeType) -> None:
    """A source with much of a type's edges is scanned in the order written, which is quicker."""
    (every,) = writer.run(filled("templates.count_edges", type=type.name))
    anchored = patterns.ends_in_cohort(type) and every["edges"] > _SCANNED_FOLD * source.size
    statement = filled(
        "templates.delete_edges" if anchored else "templates.delete_unanchored_edges",
        anchor=patterns.anchor(type.end),
        edge=patterns.edge(type, source.cohort),
    )
    writer.run_batches(statement, id=source.id, cohort=source.cohort)


@dataclass(frozen=True)
class EdgeFilter:
    """Which edges of a type to read: those of the chosen sources, and those that analysts added.

    An analyst's edge is one that no other source can claim, by its id or by its name.
    """

    chosen: Sequence[Source]
    others: Sequence[Source]
    """The remaining sources of that kind and cohort."""
    newest: int
    """The highest source id known. A higher one is of a load that has begun since."""

    @staticmethod
    def condition(type: EdgeType, edge: str, parameter: str) -> str:
        """Cypher that holds for the edges to read, given ``parameters`` under that name."""
        claims = [
            f"{edge}.source_id IN ${parameter}.others",
            f"{edge}.source_id > ${parameter}.newest",
        ]
        claims += [f"{edge}.{type.named_by} IN ${parameter}.names"] if type.named_by else []
        return (
            f"CASE WHEN {edge}.source_id IN ${parameter}.chosen THEN true "
            f"ELSE NOT coalesce({' OR '.join(claims)}, false) END"
        )

    @property
    def parameters(self) -> dict[str, Any]:
        return {
            "chosen": [source.id for source in self.chosen],
            "others": [source.id for source in self.others],
            "names": list({s.name for s in self.others} - {s.name for s in self.chosen}),
            "newest": self.newest,
        }


class NodeKeys:
    """From element ids to keys. Those ids hold within one transaction only."""

    def __init__(self, transaction: Transaction, type: NodeType, cohort: str | None) -> None:
        statement = filled("templates.node_keys", anchor=patterns.anchor(type), key=type.key)
        (row,) = transaction.run(statement, cohort=cohort)
        self.keys: Names = names(map(str, row["keys"]))
        self._ids = pd.Index(row["ids"], dtype=object)

    def ends(self, near: Sequence[str], far: Sequence[Sequence[str]]) -> Index:
        """The position in ``keys`` of each of ``near``, once for each of its ``far`` ends."""
        return np.repeat(self.positions(near), np.fromiter(map(len, far), np.intp))

    def positions(self, ids: Any) -> Index:
        """-1 for a node that is not of this type."""
        return self._ids.get_indexer(pd.Index(names(ids), dtype=object)).astype(np.int32)


def read_edges(
    connection: Connection, type: EdgeType, cohort: str | None, only: EdgeFilter | None = None
) -> Iterator[Edges]:
    """The type's edges, in parts that share their keys; ``source_id`` is NaN where there is none.

    An edge to a node of another label is passed over.
    """
    backward, kinds = patterns.ends_in_cohort(type), {"source_id": int, **type.properties}
    near_type, far_type = (type.end, type.start) if backward else (type.start, type.end)
    collected = (f"collect({_READ_AS[kind][0].format(name)})" for name, kind in kinds.items())
    unanchored = patterns.names_cohort(type, cohort)
    statement = filled(
        "templates.read_unanchored_edges" if unanchored else "templates.read_edges",
        anchor=patterns.anchor(near_type),
        edge=patterns.edge(type, cohort),
        condition=EdgeFilter.condition(type, "r", "only") if only else "true",
        columns=f"[{', '.join(collected)}]",
    )
    with connection.transaction(fetch_size=_NODES_AT_ONCE) as transaction:
        nears = NodeKeys(transaction, near_type, cohort)
        fars = nears if far_type is near_type else NodeKeys(transaction, far_type, cohort)
        records = transaction.stream(statement, cohort=cohort, only=only and only.parameters)
        for part in _parts(records):
            ids, ends, values = zip(*part, strict=True)
            near, far = nears.ends(ids, ends), fars.positions(chain.from_iterable(ends))
            kept = (near >= 0) & (far >= 0)
            columns = {
                name: np.fromiter(chain.from_iterable(lists), _READ_AS[kind][1], len(kept))[kept]
                for (name, kind), lists in zip(
                    kinds.items(), zip(*values, strict=True), strict=True
                )
            }
            pair = (Ends(nears.keys, near[kept]), Ends(fars.keys, far[kept]))
            yield Edges(pair[backward], pair[not backward], columns)


def _parts(records: Iterator[Any]) -> Iterator[list[Any]]:
    part, edges = [], 0
    for record in records:
        part.append(record)
        if (edges := edges + len(record[1])) >= _READ_AT_ONCE:
            yield part
            part, edges = [], 0
    if part:
        yield part
