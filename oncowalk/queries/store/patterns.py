"""Cypher patterns for declared types of nodes and edges, and arrays as Cypher lists."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oncowalk.model import Flags
from oncowalk.model.graph import COHORT, EdgeType, NodeType
from oncowalk.queries.statements import Filled, filled


def absent(column: NDArray[Any]) -> Flags:
    """Which values stand for no property: NaN and the empty string."""
    if column.dtype.kind in "OU":
        return column == ""
    return np.isnan(column) if column.dtype.kind == "f" else np.zeros(len(column), dtype=bool)


def listed(column: NDArray[Any]) -> list[Any]:
    """A column as a Cypher list, with null for what is absent."""
    gaps = absent(column)
    if gaps.all():
        return []  # Indexing past the end of a list gives null.
    if not gaps.any():
        return column.tolist()
    return np.where(gaps, None, column.astype(object)).tolist()  # type: ignore[call-overload]


def property_map(properties: Mapping[str, str]) -> str:
    """A map literal, from names and Cypher expressions."""
    return "{" + ", ".join(f"{name}: {value}" for name, value in properties.items()) + "}"


def _identity(type: NodeType) -> dict[str, str]:
    """What identifies a node besides its key."""
    scope = {"cohort": "$cohort"} if type.per_cohort else {}
    scope |= {"source_id": "$id"} if type.per_source else {}
    return scope | {name: f"'{value}'" for name, value in type.fixed.items()}


def node(type: NodeType, variable: str) -> str:
    """The node whose key is in the variable ``key``."""
    return f"({variable}:{type.label} {property_map({type.key: 'key'} | _identity(type))})"


def anchor(type: NodeType) -> str:
    """A clause that binds ``near`` to each node of the type, within the cohort if it has one."""
    if type is COHORT:
        return "MATCH (near:Cohort {name: $cohort})"
    return (
        f"MATCH (near:{type.label} {property_map(_identity(type))}) "
        f"WHERE near.{type.key} IS NOT NULL"
    )


def release_statement(type: NodeType) -> Filled:
    """Deletes those of the nodes in ``$keys`` that hold nothing but their identity."""
    return filled(
        "templates.release_nodes", n=node(type, "n"), identifying=1 + len(_identity(type))
    )


def ends_in_cohort(type: EdgeType) -> bool:
    return type.end is COHORT or type.end.per_cohort


def names_cohort(type: EdgeType, cohort: str | None) -> bool:
    """Whether a cohort's edges hold ``cohort``, as they do when neither end tells it."""
    scoped = ends_in_cohort(type) or type.start.per_source or type.end.per_source
    return cohort is not None and not scoped


def edge(type: EdgeType, cohort: str | None) -> str:
    """The edge ``r`` from ``near`` to ``far``; an edge into a cohort is followed from that end."""
    if ends_in_cohort(type):
        return f"(near)<-[r:{type.name}]-(far)"
    scope = " {cohort: $cohort}" if names_cohort(type, cohort) else ""
    return f"(near)-[r:{type.name}{scope}]->(far)"
