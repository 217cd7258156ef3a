"""How a kind of value appears in the graph, declared as data.

``queries/store`` writes, checks and deletes nodes and edges from these declarations alone.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from numpy.typing import NDArray

from oncowalk.model.arrays import Index, Names
from oncowalk.model.samples import Samples

Columns = Mapping[str, NDArray[Any]]
"""Properties by name; NaN and "" stand for an absent one."""


@dataclass(frozen=True, eq=False)
class NodeType:
    """A label, and the property that tells its nodes apart."""

    label: str
    key: str
    fixed: Mapping[str, str] = field(default_factory=dict)
    """Further identifying properties, the same on every node."""
    per_cohort: bool = False
    """Whether each cohort has its own nodes, which then hold ``cohort``."""
    per_source: bool = False
    """Whether each source has its own nodes, which then hold ``source_id`` and go with it."""
    named_by: str | None = None
    """For a source's own nodes, the property that holds the source's name."""


DOMAIN = NodeType("Domain", "name")
GENE = NodeType("Gene", "symbol")
TERM = NodeType("GOTerm", "id")
PATHWAY = NodeType("Pathway", "name")
COHORT = NodeType("Cohort", "name")
TUMOR = NodeType("Sample", "id", {"tissue": "tumor"}, per_cohort=True)
NORMAL = NodeType("Sample", "id", {"tissue": "normal"}, per_cohort=True)


class Ends(NamedTuple):
    """One end of each edge: that of edge ``i`` is the node with the key ``keys[index[i]]``."""

    keys: Names
    index: Index  # type: ignore[assignment]


@dataclass(frozen=True)
class Edges:
    """Edges of one type."""

    start: Ends
    end: Ends | None
    """None where every edge ends at the cohort."""
    columns: Columns = field(default_factory=dict)
    """A property that no edge has may be left out."""

    def __len__(self) -> int:
        return len(self.start.index)


@dataclass(frozen=True, eq=False)
class EdgeType:
    """A relationship type. Each of its edges also holds the ``source_id`` that supplied it."""

    name: str
    start: NodeType
    end: NodeType
    of: Callable[[Any], Edges]
    """The edges that a value stands for."""
    properties: Mapping[str, type] = field(default_factory=dict)
    """The type of each column: ``str``, ``bool``, ``float``, or ``int`` (NaN may stand in one)."""
    named_by: str | None = None
    """The property that holds the source's name."""


@dataclass(frozen=True)
class Nodes:
    """Properties of the nodes with these keys."""

    keys: Names
    columns: Columns


@dataclass(frozen=True)
class NodeProperties:
    """What a kind of value sets on nodes."""

    type: NodeType
    of: Callable[[Sequence[Any]], Nodes]
    """From the values of all the kind's sources; from just one, if the nodes are its own."""
    names: Sequence[str] = ()
    """On shared nodes, the properties to warn an analyst about who sets one."""


@dataclass(frozen=True, eq=False, kw_only=True)
class StoredKind:
    """A kind of value that the database keeps: as packed bytes, and as the graph declared here."""

    name: str
    value: type
    """A dataclass of arrays. A field added later needs a default, which older data then takes."""
    unit: str = "genes"
    """What ``len()`` of a value counts."""
    edges: Sequence[EdgeType] = ()
    nodes: NodeProperties | None = None
    patients: Callable[[Sequence[Any]], Nodes] | None = None
    """Properties by patient, from all of a cohort's values; each goes on the patient's samples."""
    samples: Callable[[Sequence[Any], Samples], Columns] | None = None
    """Properties for each of a cohort's samples, from all its values."""
    tumors: Callable[[Any], Nodes] | None = None
    """Properties by tumour, which take precedence."""
    calls: Callable[[Any], Columns] | None = None
    """The calls to flag on their edges, as ``store/flags.py`` takes them."""

    @property
    def other_nodes(self) -> NodeType | None:
        """The shared nodes that it brings, if any, besides genes, samples and the cohort."""
        types = [end for edge in self.edges for end in (edge.start, edge.end)]
        types += [self.nodes.type] if self.nodes else []
        usual = (GENE, COHORT, TUMOR, NORMAL)
        return next((it for it in types if it not in usual and not it.per_source), None)
