"""Segments and fusions in the graph."""

import pytest

from oncowalk.errors import InputError
from tests.loader.test_copy_number import GENES, HEADER, MB
from tests.servers import cypher


def test_segments_take_the_loaded_coordinates_and_fusions_name_their_partners(workspace, address):
    segments = [HEADER, ("S1", 8, 99 * MB + 5, 102 * MB + 5, 50, -2)]
    with pytest.raises(InputError, match="load gene-features"):
        workspace.load_mutations(segments, "C", name="segments", build="hg19")
    workspace.load_gene_features(GENES, build="hg19")
    workspace.load_mutations(segments, "C", name="segments", build="hg19")
    workspace.load_mutations([("Sample", "Fusion"), ("S1", "A::XGENE")], "C", name="fusions")
    edges = "MATCH (g)-[a:ALTERED_IN]->() RETURN [g.symbol, a.kind, a.partner] AS row ORDER BY row"
    assert [found["row"] for found in cypher(address, edges)] == [
        ["A", "fusion", "XGENE"],
        ["B", "deletion", None],
        ["XGENE", "fusion", "A"],
    ]
