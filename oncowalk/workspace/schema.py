"""Every kind of value that the database keeps: the inputs, and what is computed from them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from oncowalk.analyses import Findings, analysis_named
from oncowalk.model import Clusters, Floats, GeneCatalog, Names
from oncowalk.model.graph import (
    GENE,
    Edges,
    EdgeType,
    Ends,
    NodeProperties,
    Nodes,
    NodeType,
    StoredKind,
)
from oncowalk.queries.store.settle import Schema
from oncowalk.workspace.atlas.kinds import POOLED, SUMMARY
from oncowalk.workspace.inputs import INPUTS
from oncowalk.workspace.qc.marks import QC


@dataclass(frozen=True)
class Betweenness:
    values: Floats

    def __len__(self) -> int:
        return len(self.values)


def _cluster_nodes(found: Sequence[Clusters]) -> Nodes:
    (clusters,) = found
    exemplars, sizes = np.unique(clusters.exemplar, return_counts=True)
    return Nodes(clusters.genes[exemplars], {"size": sizes})


def _memberships(clusters: Clusters) -> Edges:
    members = np.arange(len(clusters.genes), dtype=np.int32)
    return Edges(Ends(clusters.genes, members), Ends(clusters.genes, clusters.exemplar))


_CLUSTER = NodeType("Cluster", "exemplar", per_source=True, named_by="dataset")
BETWEENNESS = StoredKind(name="betweenness", value=Betweenness)
CLUSTERS = StoredKind(
    name="clusters",
    value=Clusters,
    edges=[EdgeType("IN_CLUSTER", GENE, _CLUSTER, _memberships)],
    nodes=NodeProperties(_CLUSTER, _cluster_nodes),
)


def stored_kind(name: str) -> StoredKind:
    kinds = (BETWEENNESS, CLUSTERS, QC, SUMMARY, POOLED, *INPUTS.values())
    if kind := {it.name: it for it in kinds}.get(name):
        return kind
    it = analysis_named(name)
    return StoredKind(name=name, value=Findings, unit=it.unit, edges=it.edges, nodes=it.nodes)


def _official(catalog: GeneCatalog, typed: Names) -> Names:
    from oncowalk.loader.identity import Resolver

    return Resolver(catalog).resolve(typed).symbols


SCHEMA = Schema(stored_kind, _official)
