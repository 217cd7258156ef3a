"""What release 0.1.0 wrote must open whole. Never renew these fixtures.

format-1.dump is its backup of the toy study. format-1.json.gz is every node and edge of a workspace
in which it ranked that study, and to which an analyst added notes, nodes and edges.
"""

import base64
import gzip
import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from oncowalk import Workspace
from oncowalk.model import Samples, names
from oncowalk.queries.store.migrations import FORMAT
from oncowalk.queries.store.packing import pack, rebuilt, unpack
from tests.crashing import Crash, before_statement, crash
from tests.servers import cypher, wipe
from tests.toy import snapshot

HERE = Path(__file__).parent


@pytest.fixture
def format_1(workspace, address):
    """Puts the old workspace into the test server, as often as it is called."""
    graph = json.loads(gzip.decompress((HERE / "format-1.json.gz").read_bytes()))
    for node in graph["nodes"]:
        if "bytes" in node["properties"]:
            node["properties"]["bytes"] = base64.b64decode(node["properties"]["bytes"])
    workspace.status()  # The indexes are those of format 1.

    def put():
        wipe(address)
        cypher(
            address,
            """UNWIND $nodes AS node CREATE (n:$(node.labels)) SET n = node.properties
            WITH collect(n) AS nodes UNWIND $edges AS edge
            WITH nodes[edge[0]] AS a, nodes[edge[2]] AS b, edge
            CREATE (a)-[r:$(edge[1])]->(b) SET r = edge[3]""",
            **graph,
        )

    put()
    return put


def marker(address):
    return cypher(address, "MATCH (m:Oncowalk) RETURN m")[0]["m"]


def edge_types(graph):
    return Counter(json.loads(it[1])[0][0] for it in graph.elements() if isinstance(it, tuple))


def test_a_workspace_opens_with_its_scores_and_additions(format_1, workspace, address):
    assert marker(address)["format"] == 1
    before = snapshot(address, exact=True)
    status = workspace.status()
    assert marker(address)["format"] == FORMAT
    after = snapshot(address, exact=True)

    def nodes(changed):
        return [json.loads(it) for it in changed if isinstance(it, str)]

    def runs(graph):
        found = (it | {"stale": None} for labels, it in nodes(graph) if labels == ["Run"])
        return {it["score_property"]: it for it in found}

    # Rankings may go stale, and samples get the flags of quality control.
    assert {labels[0] for labels, _ in nodes(before - after)} == {"Run", "Sample"}
    assert runs(before) == runs(after)
    # What is new besides is each cohort's quality control.
    new = {(*labels, it.get("kind")) for labels, it in nodes(after - before)}
    assert new - {("Run", None), ("Sample", None)} == {
        ("Source", "qc"),
        ("Packed", None),
        ("Assay", "variants"),
    }
    assert edge_types(after) == edge_types(before) + Counter(ASSAYED=48)
    # One ranking ignored an added seed; those of TOY were made before its calls passed for a panel.
    stale = set(status.query("state == 'stale'")["name"])
    assert {"edited_rwr_score", "toy_oncowalk_score"} <= stale
    assert status.query("state == 'edited'")["name"].tolist() == ["added in Cypher"]
    assert cypher(address, "MATCH (s:Sample {cohort: 'GONE'}) RETURN s.note, s.sequenced") == [
        {"s.note": "ask the lab", "s.sequenced": None}
    ]


def test_a_migrated_workspace_ranks_as_it_did(format_1, workspace, address, toy):
    runs = "MATCH (r:Run {cohort: 'TOY'}) WHERE r.subtype IS NULL RETURN r.label, r.top_genes"
    stored = {row["r.label"]: row["r.top_genes"] for row in cypher(address, runs)}
    assert "oncowalk: " in str(workspace.explain("GENE5", "TOY"))
    again = workspace.rank("TOY", "all")
    ranked = {name: part["gene"].tolist() for name, part in again.groupby("method")}
    assert set(ranked.pop("oncowalk")) == set(stored.pop("oncowalk"))  # now as a panel
    assert ranked == stored
    copy = toy.folder / "copy.maf"
    copy.write_bytes(toy.mutations.read_bytes())
    assert workspace.load_mutations(copy, "TOY").loads[0].outcome == "unchanged"
    workspace.remove("cohort", "TOY")
    assert len(cypher(address, "MATCH (:Drug)-->(g:Favorite {note: 'follow up'}) RETURN g")) == 1
    assert (
        len(cypher(address, "MATCH (s {stage: 2})-->(:Cohort {name: 'responders'}) RETURN s")) == 1
    )


def test_a_migration_that_is_cut_short_loses_nothing(format_1, workspace, address):
    """The old workspace is also in the middle of replacing its seeds."""

    def reset():
        format_1()
        cypher(
            address,
            "MATCH (m:Oncowalk), (s:Source {kind: 'seeds', cohort: 'EDITED'}) "
            "SET m.unsettled = true, s.state = 'retired'",
        )

    reset()
    with before_statement(0, None) as sent:
        workspace.db_status()
        workspace._database().await_settled()
    workspace.status()
    expected, formats = snapshot(address), set()
    for point in [*range(6, 22, 2), *range(22, len(sent), 9)]:
        reset()
        with before_statement(point, crash), pytest.raises(Crash):
            workspace.status()
        formats.add((marker(address)["format"], marker(address).get("migrated")))
        workspace.status()
        assert snapshot(address) == expected, point
    assert formats == {(1, None), (2, 1), (2, None)}


def test_lengths_that_two_tables_disputed_pass_for_no_ones_own(workspace, address):
    workspace.load_gene_features([("gene", "length"), ("AA", 300), ("BB", 600)], name="first")
    workspace.load_gene_features([("gene", "length"), ("AA", 900), ("BB", 600)], name="second")
    as_format_1_left_it = "SET m.format = 1 MERGE (g:Gene {symbol: 'AA'}) SET g.coding_length = 300"
    cypher(address, f"MATCH (m:Oncowalk) {as_format_1_left_it}")
    workspace.remove("gene-features", "first")
    lengths = cypher(address, "MATCH (g:Gene) RETURN g.coding_length AS bases ORDER BY g.symbol")
    assert [row["bases"] for row in lengths] == [900, 600]


@pytest.mark.database
def test_a_backup_opens_whole(tmp_path):
    with Workspace(tmp_path) as workspace:
        try:
            workspace.db_restore(HERE / "format-1.dump")
            status = workspace.status()
            kinds = (
                "genes gene-features network go expression coexpression mutations seeds subtypes"
            )
            assert set(status["kind"]) == {*kinds.split(), "betweenness", "clusters", "scores"}
            # The rankings were made before quality control took the calls for a panel's.
            assert set(status["state"]) == {"loaded", "computed", "stale"}
            stored = "MATCH (g:Gene) WHERE g.toy_driver_irw_rank > 0 RETURN g.symbol AS gene"
            stored = workspace.query(f"{stored} ORDER BY g.toy_driver_irw_rank, gene")
            again = workspace.rank("TOY", "driver-irw")
            assert again["gene"].tolist() == stored["gene"].tolist()
            assert "Resolved gene names again" in str(workspace.remove("genes"))
        finally:
            workspace.db_stop()


def test_a_field_added_to_a_packed_value_takes_its_default():
    @dataclass
    class Old:
        genes: np.ndarray

    @dataclass
    class New:
        genes: np.ndarray
        depth: np.ndarray | None = None
        samples: Samples | None = None

    opened = rebuilt(New, unpack(pack(Old(names(["A"])))))
    assert (opened.genes.tolist(), opened.depth, opened.samples) == (["A"], None, None)
    samples = Samples(names(["s"]), names(["p"]), np.array([False]))
    assert rebuilt(New, unpack(pack(New(names([]), None, samples)))).samples.patient[0] == "p"
