"""What Neo4j returns, as plain values that print readably and outlive the connection."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd
from neo4j import graph, spatial, time

_SCALARS = frozenset({type(None), bool, int, float, str})
_CAPTIONS = ("symbol", "id", "name", "score_property", "exemplar", "key")
_BRIEF_OF_NODE = 2
_BRIEF_OF_EDGE = 4
_BRIEF_ITEMS = 20


class Node(dict[str, Any]):
    """A node's properties, the one that names it first, with its labels under ``_labels``."""

    @property
    def _head(self) -> str:
        return "".join(f":{label}" for label in self["_labels"])

    @property
    def name(self) -> str:
        return str(next((self[key] for key in ("symbol", "name", *_CAPTIONS) if key in self), ""))

    @property
    def caption(self) -> str:
        return f"({self.name if self['_labels'] == ['Gene'] else _words(self._head, self.name)})"

    def written(self, most: int | None = None) -> str:
        return f"({_words(self._head, _map(self, '_labels', most))})"

    def __repr__(self) -> str:
        return self.written()


class Relationship(dict[str, Any]):
    """A relationship's properties, with its type under ``_type``."""

    def written(self, most: int | None = None) -> str:
        return f"[:{_words(self['_type'], _map(self, '_type', most))}]"

    def __repr__(self) -> str:
        return self.written()


class GraphPath(str):
    """A path as it is drawn in Cypher, such as ``(TP53)<-[:INTERACTS]-(MDM2)``."""

    nodes: list[Node]
    relationships: list[Relationship]


def _path(path: graph.Path) -> GraphPath:
    nodes = list(map(plain, path.nodes))
    steps = [nodes[0].caption]
    for start, link, end in zip(path.nodes, path.relationships, nodes[1:], strict=False):
        arrow = f"-[:{link.type}]-"
        steps += [f"{arrow}>" if link.start_node == start else f"<{arrow}", end.caption]
    drawn = GraphPath("".join(steps))
    drawn.nodes, drawn.relationships = nodes, list(map(plain, path.relationships))
    return drawn


def _words(*words: object) -> str:
    return " ".join(str(word) for word in words if word != "")


def _map(entity: Mapping[str, Any], own_key: str, most: int | None) -> str:
    keys = [key for key in entity if key != own_key]
    shown = [
        f"{key}: {json.dumps(brief(entity[key]) if most else entity[key], ensure_ascii=False)}"
        for key in keys[:most]
    ]
    shown += [f"… {len(keys) - len(shown)} more"] * (len(shown) < len(keys))
    return f"{{{', '.join(shown)}}}" if shown else ""


def brief(value: Any) -> Any:
    """For a screen: a gene may have hundreds of properties, and a run lists a thousand genes."""
    if isinstance(value, Node | Relationship):
        return value.written(_BRIEF_OF_NODE if isinstance(value, Node) else _BRIEF_OF_EDGE)
    if isinstance(value, float):
        return float(f"{value:.4g}") if abs(value) < 1e4 else value
    if type(value) is dict:
        return {key: brief(item) for key, item in value.items()}
    if isinstance(value, list):
        left_out = len(value) - _BRIEF_ITEMS
        return [*map(brief, value[:_BRIEF_ITEMS]), *[f"… {left_out:,} more"] * (left_out > 0)]
    return value


def plain(value: Any) -> Any:
    if type(value) in _SCALARS:
        return value
    match value:
        case graph.Node():
            return Node(_labels=sorted(value.labels), **_properties(value))
        case graph.Relationship():
            return Relationship(_type=value.type, **_properties(value))
        case graph.Path():
            return _path(value)
        case bytes() | bytearray():
            return f"<{len(value):,} bytes>"
        case time.Date() | time.Time() | time.DateTime() | time.Duration():
            return value.iso_format()
        case list() | spatial.Point():
            return list(map(plain, value))
        case dict():
            return {key: plain(item) for key, item in value.items()}
    return str(value)


def _properties(entity: graph.Node | graph.Relationship) -> dict[str, Any]:
    keys = [key for key in _CAPTIONS if key in entity] + sorted(entity.keys())
    return {key: plain(entity[key]) for key in keys if key not in ("_labels", "_type")}


def frame_of(columns: Sequence[str], rows: Sequence[Iterable[Any]]) -> pd.DataFrame:
    cells = list(zip(*rows, strict=True)) or [()] * len(columns)
    return pd.DataFrame(dict(zip(columns, map(_column, cells), strict=True)))


def _column(cells: Sequence[Any]) -> pd.Series:
    """A null does not turn ranks into floats."""
    kinds = set(map(type, cells))
    if not kinds <= _SCALARS:
        return pd.Series(list(map(plain, cells)), dtype=object)
    gaps, kinds = type(None) in kinds, kinds - {type(None)}
    dtypes = {
        int: "Int64" if gaps else "int64",
        bool: "boolean" if gaps else "bool",
        float: "float64",
        str: "str",
    }
    return pd.Series(cells, dtype=dtypes[kinds.pop()] if len(kinds) == 1 else object)
