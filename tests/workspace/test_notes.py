"""What analysts write on nodes outlasts loads, renames and removals."""

import pandas as pd
import pytest

from tests.servers import cypher
from tests.toy import Toy


def one(address, query):
    (row,) = cypher(address, query)
    return next(iter(row.values()))


def test_notes_follow_a_gene_that_hgnc_merges_with_another(workspace, address, toy):
    edges = pd.read_csv(toy.network, sep="\t")
    workspace.load_network(
        pd.concat([edges, pd.DataFrame([("GENE0", "GENE1")], columns=edges.columns)])
    )
    toy.load(workspace, "seeds")
    ranked = workspace.rank("TOY", "rwr").set_index("gene")
    assert ranked.loc["OLD0", "score"] != ranked.loc["GENE0", "score"]
    cypher(
        address,
        """MATCH (old:Gene {symbol: 'OLD0'}), (new:Gene {symbol: 'GENE0'})
        SET old.note = 'of the old', new.note = 'of the new', old.tier = 1, old:Favorite
        CREATE (:Drug)-[:TARGETS {nm: 5}]->(old)""",
    )
    account = str(workspace.load_genes(toy.hgnc))
    assert "that of OLD0 is now its note_OLD0" in account
    assert not cypher(address, "MATCH (g:Gene {symbol: 'OLD0'}) RETURN g")
    gene = one(address, "MATCH (:Drug)-[:TARGETS {nm: 5}]->(g:Favorite) RETURN g")
    assert (gene["note"], gene["note_OLD0"], gene["tier"]) == ("of the new", "of the old", 1)
    assert (gene["symbol"], gene["toy_rwr_score"]) == ("GENE0", ranked.loc["GENE0", "score"])
    assert one(address, "MATCH (r:Run) RETURN r.top_genes") == ranked.index.drop("OLD0").tolist()


def test_notes_follow_a_gene_that_only_a_newer_hgnc_table_renames(workspace, address, toy):
    toy.load(workspace, "genes")
    cypher(address, "MATCH (g:Gene {symbol: 'GENE7'}) SET g.note = 'mine'")
    table = pd.read_csv(toy.hgnc, sep="\t")
    table.loc[7, ["symbol", "prev_symbol"]] = ["NEWER7", "GENE7"]
    workspace.load_genes(table)
    assert one(address, "MATCH (g {note: 'mine'}) RETURN [g.symbol, g.name]") == [
        "NEWER7",
        "gene 7",
    ]


def test_values_set_by_hand_are_kept_and_the_rest_follow_the_files(
    workspace, address, toy, tmp_path
):
    toy.load(workspace, "mutations", "subtypes", "features", "go")
    cypher(
        address,
        """MATCH (g:Gene {symbol: 'GENE5'}), (s:Sample {id: 'TCGA-ZZ-0001-01'}),
        (t:GOTerm {name: 'process 3'})
        SET g.name = 'my name', g.coding_length = 1, s.subtype = 'mine', t.name = 'my term'""",
    )
    assert "Kept the Gene.name set by hand on GENE5" in str(workspace.load_genes(toy.hgnc))
    changed = Toy(tmp_path / "changed", seed=1)
    changed.write("subtypes.tsv", pd.read_csv(toy.subtypes, sep="\t").assign(subtype="new"))
    changed.load(workspace, "mutations", "subtypes", "features", "go")
    lengths = pd.read_csv(changed.features, sep="\t")["coding_length"].tolist()
    genes = "MATCH (g:Gene) WHERE g.symbol IN ['GENE5', 'GENE6'] WITH g ORDER BY g.symbol"
    genes += " RETURN collect([g.name, g.coding_length])"
    assert one(address, genes) == [["my name", 1], ["gene 6", lengths[6]]]
    assert set(one(address, "MATCH (s:Sample) RETURN collect(s.subtype)")) == {"mine", "new"}

    for what in ("genes", "gene-features", "go"):
        workspace.remove(what)
    workspace.remove("cohort", "TOY")
    left = cypher(address, "MATCH (n:Gene|Sample|GOTerm) RETURN n ORDER BY labels(n)")
    assert [row["n"] for row in left] == [
        {"id": "GO:9000003", "name": "my term"},
        {"symbol": "GENE5", "name": "my name", "coding_length": 1},
        {"cohort": "TOY", "id": "TCGA-ZZ-0001-01", "tissue": "tumor", "subtype": "mine"},
    ]


def test_an_analysts_own_cohort_edges_outlast_the_mutations(workspace, address, toy):
    toy.load(workspace, "mutations")
    cypher(
        address,
        """MATCH (s:Sample {id: 'TCGA-ZZ-0001-01'}), (c:Cohort), (g:Gene {symbol: 'GENE1'})
        CREATE (s)-[:IN_COHORT]->(:Cohort {name: 'responders'}), (s)-[:TOP_GENE]->(g)
        WITH c MATCH (s:Sample {id: 'TCGA-ZZ-0002-01'}) CREATE (s)-[:IN_COHORT {why: 'x'}]->(c)""",
    )
    workspace.remove("mutations", cohort="TOY")
    assert one(address, "MATCH (:Sample)-[r]->() RETURN count(r)") == 3
    toy.load(workspace, "mutations")
    assert one(address, "MATCH (s)-[:IN_COHORT]->({name: 'TOY'}) RETURN count(DISTINCT s)") == 24


def test_a_write_under_one_of_oncowalks_names_is_told_its_fate(workspace, toy):
    toy.load(workspace)
    workspace.rank("TOY", "rwr")
    gene = "MATCH (g:Gene {symbol: 'GENE1'})"
    for write, told in [
        (
            f"{gene} SET g.name = 'x'",
            "Gene.name is a name of oncowalk's. You set it on GENE1; loads",
        ),
        (f"{gene} SET g += $values", "Gene.toy_rwr_rank .* the next ranking will overwrite it"),
        ("MATCH (s:Sample) SET s.subtype = 'x'", r"Sample.subtype .* and 33 more"),
        ("MATCH (r:Run) SET r.note = 'x'", "replaces its own Run nodes whole"),
        ("MATCH ()-[r:SEED_OF]->() SET r.note = 'x'", "replaces its own SEED_OF edges whole"),
        (f"{gene}-[r]-(:Gene) SET r.note = 'x'", "its own (INTERACTS|COEXPRESSED) edges whole"),
        (f"{gene}-[r:ALTERED_IN]->() DELETE r", "Edited in Cypher: mutations calls.maf of TOY"),
    ]:
        values = {"values": {"toy_rwr_rank": 0}} if "$" in write else {}
        with pytest.warns(UserWarning, match=told):
            workspace.query(write, values, write=True)
    harmless = "MATCH (g:Gene) WHERE g.toy_rwr_rank < 9 SET g.note = 'x' CREATE (:Drug {name: 'y'})"
    assert workspace.query(harmless, write=True).attrs["notes"] == []
