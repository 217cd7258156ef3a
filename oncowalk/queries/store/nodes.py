"""Set and clear the properties that loads put on nodes, sparing those that an analyst has set."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, TypeVar

from oncowalk.model import Samples
from oncowalk.model.graph import Nodes, NodeType
from oncowalk.queries.statements import filled
from oncowalk.queries.store import patterns
from oncowalk.queries.store.connection import Connection
from oncowalk.queries.store.lock import Writer

T = TypeVar("T")
Rows = Mapping[str, Mapping[str, Any]]
"""Each node's properties, by its key."""

_BATCH = 20_000
_PROPERTIES_IN_BATCH = 200_000


@dataclass(frozen=True)
class HandSet:
    """A value that an analyst set under one of oncowalk's names, and that a load left alone."""

    label: str
    name: str
    key: str


def rows_of(nodes: Nodes) -> dict[str, dict[str, Any]]:
    """The nodes that have any property, without the absent ones."""
    columns = [patterns.listed(column) for column in nodes.columns.values()]
    rows = (
        (key, {n: v for n, v in zip(nodes.columns, values, strict=True) if v is not None})
        for key, *values in zip_longest(nodes.keys.tolist(), *columns)
    )
    return {key: row for key, row in rows if row}


def sample_keys(samples: Samples) -> list[tuple[str, str]]:
    """The id and tissue that, with the cohort, identify each Sample node."""
    tissues = ("normal" if normal else "tumor" for normal in samples.normal)
    return list(zip(samples.id, tissues, strict=True))


def read_nodes(
    connection: Connection, type: NodeType, keys: Collection[str], names: list[str], **scope: Any
) -> dict[str, list[Any]]:
    """The named properties of those nodes that exist."""
    statement = filled("templates.read_nodes", n=patterns.node(type, "n"))
    found: dict[str, list[Any]] = {}
    for batch in _batches(list(keys), len(names)):
        found |= dict(connection.run(statement, keys=batch, names=names, **scope)[0]["rows"])
    return found


def write_nodes(writer: Writer, type: NodeType, rows: Rows, **scope: Any) -> None:
    """Make the nodes if need be; None removes a property."""
    statement = filled("templates.set_nodes", n=patterns.node(type, "n"))
    for keys in _batches(list(rows), max(map(len, rows.values()), default=1)):
        writer.run(statement, keys=keys, rows=[rows[key] for key in keys], **scope)


def update_nodes(
    writer: Writer, type: NodeType, before: Rows, after: Rows, **scope: Any
) -> list[HandSet]:
    """Go from what the loads supplied ``before`` to what they supply ``after``.

    A value that is neither is an analyst's, and stays. Those that differ from a new value are
    returned. Repeating this changes nothing more.
    """
    keys = list(dict.fromkeys([*after, *before]))
    names = list({name: None for rows in (after, before) for row in rows.values() for name in row})
    current = read_nodes(writer.connection, type, keys, names, **scope)
    updates, kept = {}, []
    for key in keys:
        old, new = before.get(key, {}), after.get(key, {})
        update = {} if key in current else dict(new)
        for name, value in zip(names, current.get(key, ()), strict=False):
            if value == new.get(name):
                continue
            if value is None or value == old.get(name):
                update[name] = new.get(name)
            elif new.get(name) not in (None, old.get(name)):
                kept.append(HandSet(type.label, name, key))
        if update:
            updates[key] = update
    write_nodes(writer, type, updates, **scope)
    return kept


def release_nodes(writer: Writer, type: NodeType, keys: Collection[str], **scope: Any) -> None:
    """Delete those of the nodes that nothing refers to."""
    for batch in _batches(list(keys)):
        writer.run(patterns.release_statement(type), keys=batch, **scope)


def _batches(items: Sequence[T], properties: int = 1) -> Iterator[Sequence[T]]:
    size = min(_BATCH, _PROPERTIES_IN_BATCH // max(properties, 1) + 1)
    return (items[first : first + size] for first in range(0, len(items), size))
