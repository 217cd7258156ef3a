"""Write a network as GraphML, in the form that Cytoscape reads.

Its reader names the network after the graph's id and each node after its own, keeps all keys in
one table, ignores defaults, and takes data for the graph's only before the first node.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

import pandas as pd

from oncowalk.outputs import require_target, xml_characters
from oncowalk.report.cells import text_of, values_of
from oncowalk.system import atomic_write

_TYPES = {"b": "boolean", "i": "int", "u": "int", "f": "double"}
_EDGES_AT_ONCE = 50_000


@dataclass(frozen=True)
class Graph:
    """A ranked network, as ``Workspace.export`` writes and returns it.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> nodes = pd.DataFrame({"name": ["MET", "HGF"], "rank": [1, 2]})
    >>> edges = pd.DataFrame({"source": ["HGF"], "target": ["MET"]})
    >>> graph = Graph("kirp", nodes, edges, directed=False, facts={"cohort": "KIRP"})
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_graphml(graph, f"{folder}/kirp.graphml")
    ...     print(pathlib.Path(folder, "kirp.graphml").read_text().splitlines()[-3])
    <edge source="HGF" target="MET"></edge>
    """

    name: str
    """The network's name in Cytoscape."""
    nodes: pd.DataFrame
    """A row for each gene: ``name`` and any attributes."""
    edges: pd.DataFrame
    """A row for each interaction: ``source``, ``target`` and any attributes."""
    directed: bool
    """Whether an edge runs only from its source to its target."""
    facts: Mapping[str, str]
    """The graph's own attributes."""
    notes: Sequence[str] = ()
    """Warnings for the user, such as that the ranking is stale. They are not written."""


def require_graphml(path: str | os.PathLike[str]) -> Path:
    """Refuse, before any work is done, a path that ``write_graphml`` could not write."""
    return require_target(path, (".graphml", ".xml"))


def write_graphml(graph: Graph, path: str | os.PathLike[str]) -> None:
    """Write a graph as GraphML.

    Parameters
    ----------
    graph
        Its columns become attributes of the nodes and edges; missing values are left out.
    path
        A file ending in ``.graphml`` or ``.xml``, replaced only once the new one is whole.
    """
    with atomic_write(require_graphml(path)) as draft, draft.open("w", encoding="utf-8") as stream:
        stream.writelines(_lines(graph))


def _lines(graph: Graph) -> Iterator[str]:
    facts = pd.DataFrame([dict(graph.facts)])
    attributes = graph.edges.drop(columns=["source", "target"])
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for scope, table in (("graph", facts), ("node", graph.nodes), ("edge", attributes)):
        for place, (name, dtype) in enumerate(table.dtypes.items()):
            yield (
                f'<key id="{scope[0]}{place}" for="{scope}" attr.name="{_xml(str(name))}" '
                f'attr.type="{_TYPES.get(dtype.kind, "string")}"/>\n'
            )
    direction = "directed" if graph.directed else "undirected"
    yield f'<graph id="{_xml(graph.name)}" edgedefault="{direction}">{_data("g", facts)[0]}\n'
    ids = {name: _xml(name) for name in graph.nodes["name"]}
    for id, data in zip(ids.values(), _data("n", graph.nodes), strict=True):
        yield f'<node id="{id}">{data}</node>\n'
    for first in range(0, len(graph.edges), _EDGES_AT_ONCE):
        rows = slice(first, first + _EDGES_AT_ONCE)
        ends = (graph.edges[end].iloc[rows].tolist() for end in ("source", "target"))
        for source, target, data in zip(*ends, _data("e", attributes.iloc[rows]), strict=True):
            yield f'<edge source="{ids[source]}" target="{ids[target]}">{data}</edge>\n'
    yield "</graph>\n</graphml>\n"


def _data(prefix: str, table: pd.DataFrame) -> list[str]:
    """Each row's data elements; a missing value has none."""
    columns = [[""] * len(table)]
    for place, (_, column) in enumerate(table.items()):
        values = values_of(column)
        text = {it: _text(it) for it in set(values) - {None, ""}}
        elements = {it: f'<data key="{prefix}{place}">{text[it]}</data>' for it in text}
        columns.append([elements.get(value, "") for value in values])
    return list(map("".join, zip(*columns, strict=True)))


def _text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).replace("inf", "Infinity")  # As Java spells it.
    return _xml(text_of(value))


def _xml(text: str) -> str:
    return escape(xml_characters(text), {'"': "&quot;"})
