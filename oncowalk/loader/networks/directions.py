"""Which way each edge runs, where a file says so by an arrow, a word or a relation."""

import re
from dataclasses import replace
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from oncowalk.loader.networks.raw import Edges
from oncowalk.loader.table.columns import MISSING, Column, listed
from oncowalk.loader.table.tables import Table


class Direction(IntEnum):
    FORWARD = 1
    BACKWARD = -1
    BOTH = 0


_ARROW = re.compile(r"([<|←↔]?)[-=]*([>|→↔]?)")
_WORDS = {
    **dict.fromkeys(("forward", "directed", "true", "yes"), Direction.FORWARD),
    **dict.fromkeys(("backward", "reverse", "reversed"), Direction.BACKWARD),
    **dict.fromkeys(("both", "undirected", "bidirectional", "false", "no"), Direction.BOTH),
}
_SIGN = re.compile(r"[-+]|[-+]?[01](\.0)?|up|down|pos\w*|neg\w*|(activ|inhib|repress|stimul)\w*")
_SYMMETRIC = re.compile(r".*[ _-]with|neighbou?r.of|in.same.component|co.control")
"""Pathway Commons writes the partners of these relations in alphabetical order."""


def _of_mark(cell: str) -> Direction | None:
    if cell in MISSING or cell == "↔":
        return Direction.BOTH
    if arrow := _ARROW.fullmatch(cell):
        return Direction(bool(arrow[2]) - bool(arrow[1]))
    return _WORDS.get(cell.lower())


def stated_directions(table: Table, column: int, cells: Column) -> NDArray[np.int8] | None:
    """From a column that is headed as directions; None if it gives the signs of effects."""
    if "directed" in table.header[column].lower():
        words = {"0": "no", "0.0": "no", "1": "yes", "1.0": "yes"}
        cells = cells.mapped(lambda cell: words.get(cell, cell))
    given = [cell.lower() for cell in cells.values if cell not in MISSING]
    if given and all(map(_SIGN.fullmatch, given)):
        return None
    if unknown := [cell for cell in cells.values if _of_mark(cell) is None]:
        problem = f"{listed(unknown, 1)} is not a direction. Write ->, <- or - in the column"
        raise table.error_at(unknown[0], f"{problem} {table.header[column]!r}, or remove it.")
    return cells.each(_of_mark, np.int8)


def of_relation(relation: str) -> Direction:
    """A relation reads from left to right, unless it is an arrow, symmetric or passive."""
    if relation not in MISSING and (arrow := _ARROW.fullmatch(relation)) and any(arrow.groups()):
        return _of_mark(relation) or Direction.BOTH
    if _SYMMETRIC.fullmatch(relation.lower()):
        return Direction.BOTH
    return Direction.BACKWARD if re.search(r"(?i)[ _-]by$", relation) else Direction.FORWARD


def oriented(edges: Edges) -> Edges:
    """The edges as they run; one that has no direction becomes two."""
    if edges.direction is None:
        return edges
    tally, source, target = edges.tally, edges.source.code, edges.target.code
    backward = tally.kept & (edges.direction == Direction.BACKWARD)
    both = np.flatnonzero(tally.kept & (edges.direction == Direction.BOTH) & (source != target))
    if backward.any() or len(both):
        tally.notes.append(
            f"By the file's directions, {np.count_nonzero(backward):,} edges run from right to"
            f" left, and {len(both):,} both ways, as two edges each."
        )
    source, target = np.where(backward, target, source), np.where(backward, source, target)
    tally.kept = np.append(tally.kept, np.ones(len(both), dtype=bool))
    return replace(
        edges,
        source=Column(edges.source.distinct, np.append(source, target[both])),
        target=Column(edges.source.distinct, np.append(target, source[both])),
        weight=None if edges.weight is None else np.append(edges.weight, edges.weight[both]),
        direction=None,
    )
