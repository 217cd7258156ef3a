"""What analysts do to oncowalk's edges is noticed, and every command sees the same graph."""

import pandas as pd
import pytest

from oncowalk import Workspace
from oncowalk.errors import InputError
from tests.crashing import before_statement
from tests.servers import cypher
from tests.toy import snapshot


def in_state(workspace, state):
    rows = workspace.status().query("state == @state")
    return set(rows["kind"].where(rows["kind"] != "scores", rows["from"]))


def scores(table):
    return table.set_index("gene")["score"].to_dict()


EDITS = {
    "a call deleted": ("mutations", "MATCH ()-[r:ALTERED_IN]->() WITH r LIMIT 1 DELETE r"),
    "a call changed": (
        "mutations",
        "MATCH ()-[r:ALTERED_IN]->() WITH r LIMIT 1 SET r.protein_change = 'p.A1B'",
    ),
    "a sample unlinked": (
        "expression",
        "MATCH ({tissue: 'normal'})-[r:IN_COHORT]->() WITH r LIMIT 1 DELETE r",
    ),
    "an interaction deleted": ("network", "MATCH ()-[r:INTERACTS]->() WITH r LIMIT 1 DELETE r"),
    "a seed deleted": ("seeds", "MATCH ()-[r:SEED_OF]->() WITH r LIMIT 1 DELETE r"),
    "a pair changed": (
        "coexpression",
        "MATCH ()-[r:COEXPRESSED]->() WITH r LIMIT 1 SET r.differential = NOT r.differential",
    ),
    "an annotation deleted": ("go", "MATCH ()-[r:ANNOTATED]->() WITH r LIMIT 1 DELETE r"),
}


def test_each_edit_shows_makes_its_rankings_stale_and_is_undone_by_loading(workspace, address, toy):
    toy.load(workspace, "network", "mutations", "seeds", "expression", "go")
    methods = {"frequency": {"mutations"}, "rwr": {"mutations", "network", "seeds"}}
    methods["oncowalk"] = {"mutations", "network", "seeds", "coexpression", "go"}
    workspace.rank("TOY", list(methods))
    whole = snapshot(address)
    for name, (kind, edit) in EDITS.items():
        cypher(address, edit)
        assert in_state(workspace, "edited") == {kind}, name
        assert in_state(workspace, "stale") == {m for m in methods if kind in methods[m]}, name
        workspace.rank("TOY", list(methods))
        assert not in_state(workspace, "stale"), name
        result = toy.loads(workspace)[kind.replace("coex", "ex")]()
        assert result.loads[0].outcome == "restored", name
        assert "Undid the edits" in str(result), name
        workspace.rank("TOY", list(methods))
        assert snapshot(address) == whole, name


def test_explain_agrees_with_the_ranking_after_calls_are_deleted(workspace, address, toy):
    toy.load(workspace, "mutations")
    first = workspace.rank("TOY")
    gene, altered = first.loc[0, ["gene", "altered_patients"]]
    cypher(address, "MATCH (:Gene {symbol: $gene})-[r:ALTERED_IN]->() DELETE r", gene=gene)
    text = str(workspace.explain(gene, "TOY"))
    assert f"in {altered} of 24 patients" in text
    assert "Edited in Cypher: mutations calls.maf" in text
    notes = workspace.query("gene-alterations", {"gene": gene, "cohort": "TOY"}).attrs["notes"]
    assert any("Edited in Cypher" in note for note in notes)
    again = workspace.rank("TOY")
    assert scores(again) == scores(first)
    assert any("rankings read what was loaded" in note for note in again.attrs["runs"][0].notes)


def test_edited_edges_rank_as_an_edited_file_would(workspace, address, toy, tmp_path):
    toy.load(workspace)
    methods = ["driver-irw", "rwr", "oncowalk"]
    before = workspace.rank("TOY", methods)
    edges, seeds = pd.read_csv(toy.network, sep="\t"), toy.seeds.read_text().split()
    known = set(map(frozenset, edges.to_numpy()))
    added = [("GENE1", f"GENE{n}") for n in range(2, 20) if {"GENE1", f"GENE{n}"} not in known]
    seed = next(f"GENE{n}" for n in range(1, 40) if f"GENE{n}" not in seeds)
    cypher(
        address,
        """UNWIND $added AS pair MATCH (a:Gene {symbol: pair[0]}), (b:Gene {symbol: pair[1]})
        CREATE (a)-[:INTERACTS]->(b) WITH DISTINCT a CREATE (a)-[:INTERACTS]->(:Drug)
        WITH 1 AS once MATCH (g:Gene {symbol: $seed}), (c:Cohort) CREATE (g)-[:SEED_OF]->(c)
        WITH 1 AS once MATCH (:Gene {symbol: 'GENE30'})-[r:INTERACTS]-() DELETE r""",
        added=added,
        seed=seed,
    )
    assert in_state(workspace, "stale") == set(methods)
    by_hand = workspace.rank("TOY", methods)
    graph = workspace.export("TOY", tmp_path / "g.graphml", "rwr")
    assert set(added) <= {tuple(sorted(it)) for it in graph.edges[["source", "target"]].to_numpy()}
    assert "GENE30" not in set(graph.edges["source"]) | set(graph.edges["target"])

    toy.load(workspace, "network", "seeds")
    assert workspace.status().query("state == 'edited'")["name"].tolist() == ["added in Cypher"] * 2
    cypher(address, "MATCH ()-[r:INTERACTS|SEED_OF]->() WHERE r.source_id IS NULL DELETE r")
    edges = edges[(edges != "GENE30").all(axis=1)]
    toy.write("net.tsv", pd.concat([edges, pd.DataFrame(added, columns=edges.columns)]))
    toy.seeds.write_text("\n".join([*seeds, seed]))
    toy.load(workspace, "network", "seeds")
    by_file = workspace.rank("TOY", methods)
    pd.testing.assert_frame_equal(by_hand, by_file, check_flags=False)
    assert not before.equals(by_hand)
    assert not in_state(workspace, "edited")


def test_an_added_edge_that_names_a_network_joins_that_one_alone(workspace, address, toy):
    toy.load(workspace, "seeds")
    for name in ("one", "two"):
        workspace.load_network(toy.network, name=name)
    cypher(
        address,
        "MATCH (a:Gene {symbol: 'GENE1'}) CREATE (a)-[:INTERACTS {network: 'two'}]->"
        "(:Gene {symbol: 'NAMED'}), (a)-[:INTERACTS {network: 'mine'}]->(:Gene {symbol: 'FREE'})",
    )
    for name, expected in (("one", {"FREE"}), ("two", {"FREE", "NAMED"})):
        assert (
            set(workspace.rank("TOY", "rwr", network=name)["gene"]) & {"FREE", "NAMED"} == expected
        )


def test_seeds_may_all_be_added_in_cypher(workspace, address, toy):
    toy.load(workspace, "network", "mutations", "seeds", cohort="OTHER")
    toy.load(workspace, "mutations")
    workspace.rank("TOY", ["oncowalk", "frequency"])
    cypher(
        address,
        "MATCH (g)-[r:SEED_OF]->(), (c:Cohort {name: 'TOY'}) "
        "CREATE (g)-[copy:SEED_OF]->(c) SET copy = properties(r)",
    )
    assert in_state(workspace, "stale") == {"oncowalk"}
    assert scores(workspace.rank("TOY", "rwr")) == scores(workspace.rank("OTHER", "rwr"))


def test_a_negative_weight_is_refused(workspace, address, toy):
    toy.load(workspace, "seeds")
    workspace.load_network(pd.read_csv(toy.network, sep="\t").assign(weight=0.5))
    cypher(address, "MATCH ()-[r:INTERACTS]->() WITH r LIMIT 1 SET r.weight = -1")
    with pytest.raises(InputError, match="negative"):
        workspace.rank("TOY", "rwr")


def test_a_note_is_no_edit_and_only_an_outside_write_is_looked_into(workspace, address, toy):
    def looks():
        with before_statement(0, None) as sent:
            assert not in_state(workspace, "edited") | in_state(workspace, "stale")
        return any("ALTERED_IN" in statement for statement in sent)

    toy.load(workspace, *toy.loads(workspace))
    workspace.rank("TOY", "all")
    toy.load(workspace, "mutations", cohort="SECOND")
    assert not looks()
    cypher(address, "MATCH (g:Gene)-[r:INTERACTS]->() SET g.note = 'x', r.note = 'y'")
    assert looks()
    assert not looks()


def test_an_edit_during_another_commands_load_is_noticed(workspace, address, toy):
    def edit(task, done, total):
        if task.startswith("Writing mutations"):
            cypher(address, "MATCH ()-[r:SEED_OF]->() WITH r LIMIT 1 DELETE r")

    toy.load(workspace, "seeds")
    with Workspace(address=address, progress=edit) as other:
        toy.load(other, "mutations")
    assert in_state(workspace, "edited") == {"seeds"}


def test_weights_set_on_an_unweighted_network_count(workspace, address, toy):
    toy.load(workspace, "network", "mutations")
    before = scores(workspace.rank("TOY", "muffinn-max"))
    cypher(address, "MATCH (:Gene {symbol: 'GENE1'})-[r:INTERACTS]-() SET r.weight = 100")
    after = scores(workspace.rank("TOY", "muffinn-max"))  # weights are shares of the largest
    assert after["GENE1"] == before["GENE1"]
    assert sum(after.values()) < sum(before.values())


def test_a_shared_load_says_which_of_a_cohorts_edits_it_undoes(workspace, address, toy):
    toy.load(workspace, "network", "expression")
    cypher(address, "MATCH ()-[r:COEXPRESSED]->() WITH r LIMIT 2 DELETE r")
    assert "of TOY (2 edges deleted)" in str(workspace.load_network(toy.network, name="second"))


def test_a_ranking_whose_run_was_deleted_is_stored_afresh(workspace, address, toy, tmp_path):
    toy.load(workspace, "network", "seeds")
    workspace.rank("TOY", "rwr")
    cypher(address, "MATCH (r:Run) DETACH DELETE r")
    workspace.load_seeds(["GENE7"], "TOY", name="seeds.txt")
    genes = workspace.rank("TOY", "rwr")["gene"].tolist()
    assert workspace.export("TOY", tmp_path / "g.graphml").nodes["name"].tolist() == genes
