"""How findings about sets of genes appear in the graph: a node each, with edges from its genes."""

from collections.abc import Callable, Mapping, Sequence

import pandas as pd

from oncowalk.analyses.analysis import Findings
from oncowalk.model import names
from oncowalk.model.arrays import vocabulary
from oncowalk.model.graph import GENE, Edges, EdgeType, Ends, NodeProperties, Nodes, NodeType


def findings_in_graph(
    label: str,
    edge: str,
    key: str,
    stored: Callable[[pd.DataFrame], pd.DataFrame],
    properties: Mapping[str, type],
) -> tuple[NodeProperties, EdgeType]:
    """The nodes hold every column of their rows, with ``key`` as ``name``.

    Parameters
    ----------
    label, edge
        The nodes' label and the edges' type.
    key
        The column that names a set, in the table and in the extra ``genes``.
    stored
        Picks the table's rows that get a node.
    properties
        The columns of ``genes`` that go on the edges.
    """
    node = NodeType(label, "name", per_source=True)

    def nodes(found: Sequence[Findings]) -> Nodes:
        rows = stored(found[0].table)
        return Nodes(
            names(rows[key]), {name: rows[name].to_numpy() for name in rows if name != key}
        )

    def edges(findings: Findings) -> Edges:
        genes = findings.extras["genes"]
        genes = genes[genes[key].isin(stored(findings.table)[key])]
        start, end = (Ends(*vocabulary(names(genes[column]))) for column in ("gene", key))
        return Edges(start, end, {name: genes[name].to_numpy() for name in properties})

    return NodeProperties(node, nodes), EdgeType(edge, GENE, node, edges, properties)
