"""What is computed from the atlas's loads, and how that appears in the graph."""

from collections.abc import Sequence

import numpy as np

from oncowalk.model import Atlas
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


def _cohort_nodes(summaries: Sequence[Atlas]) -> Nodes:
    (atlas,) = summaries
    return Nodes(atlas.cohorts, {"patients": np.array([len(set(atlas.tumors.patient))])})


def _selections(atlas: Atlas) -> Edges:
    rows = atlas.selected
    columns = {"q_value": rows.q_value, "role": rows.role, "patients": rows.patients}
    return Edges(Ends(atlas.genes, rows.gene), Ends(atlas.cohorts, rows.cohort), columns)


_COHORT = NodeType("AtlasCohort", "name", per_source=True)
_ON_EDGES = {"q_value": float, "role": str, "patients": int}
SUMMARY = StoredKind(
    name="atlas-summary",
    value=Atlas,
    unit="cohorts",
    edges=[EdgeType("SELECTED_IN", GENE, _COHORT, _selections, _ON_EDGES)],
    nodes=NodeProperties(_COHORT, _cohort_nodes),
)
"""One cohort's, so that adding another does not compute it again."""
POOLED = StoredKind(name="pooled-atlas", value=Atlas, unit="cohorts")
"""All that a ranking reads."""
