import random

import pandas as pd
import pytest

from oncowalk.errors import InputError, MissingDataError
from tests.servers import cypher, wipe
from tests.toy import Toy, snapshot


def count(address, pattern):
    return cypher(address, f"MATCH {pattern} RETURN count(*) AS n")[0]["n"]


def test_the_graph_holds_what_the_files_say(workspace, address, toy):
    toy.load(workspace, *toy.loads(workspace))
    pairs = {frozenset(row) for row in pd.read_csv(toy.network, sep="\t").to_numpy()}
    calls = pd.read_csv(toy.mutations, sep="\t").query("Variant_Classification != 'Silent'")
    assert count(address, "(:Gene)-[:INTERACTS {network: 'net.tsv'}]->(:Gene)") == len(pairs)
    coexpressed = "()-[:COEXPRESSED {cohort: 'TOY', dataset: 'expression.tsv'}]->()"
    assert count(address, coexpressed) == sum(len(pair) == 2 for pair in pairs)
    assert count(address, "(:Gene)-[:ALTERED_IN]->()-[:IN_COHORT]->(:Cohort)") == len(calls)
    assert count(address, "(:Gene)-[:SEED_OF {set: 'seeds.txt'}]->(:Cohort {name: 'TOY'})") == 8
    assert count(address, "(:Gene)-[:ANNOTATED {evidence: 'IDA'}]->(:GOTerm)") == 80
    assert count(address, "(:GOTerm)-[:IS_A]->(:GOTerm {name: 'process 0'})") == 1
    assert count(address, "(:Sample {tissue: 'normal'})") == 10
    assert count(address, "(:Sample {tissue: 'tumor', subtype: 'HPV+'})") == 12
    assert count(address, "(g:Gene) WHERE g.coding_length > 0 AND g.name STARTS WITH 'gene'") == 40
    assert count(address, "(:Gene)") == 40


def test_the_account_says_what_was_read_kept_and_dropped(workspace, tmp_path):
    (tmp_path / "net.txt").write_text("source target\nAA BB\nBB AA\nBB CC\n")
    result = workspace.load_network(tmp_path / "net.txt")
    (load,) = result.loads
    assert (load.account.read, load.account.kept, load.outcome) == (3, 2, "loaded")
    assert "Read 3 edges" in str(result)
    assert "Dropped 1 " in str(result)


def test_loading_again_changes_nothing(workspace, address, toy):
    toy.load(workspace, *toy.loads(workspace))
    before = snapshot(address, exact=True)
    for load in toy.loads(workspace).values():
        assert [result.outcome for result in load().loads] == ["unchanged"]
    copy = toy.folder / "copy.maf"
    copy.write_bytes(toy.mutations.read_bytes())
    assert workspace.load_mutations(copy, "toy").loads[0].outcome == "unchanged"
    assert snapshot(address, exact=True) == before


def test_a_changed_file_replaces_what_it_supplied(workspace, address, toy, tmp_path):
    changed, kinds = Toy(tmp_path / "changed", seed=1), list(toy.loads(workspace))
    changed.load(workspace, *kinds)
    expected = snapshot(address)
    wipe(address)
    toy.load(workspace, *kinds)
    assert snapshot(address) != expected
    changed.load(workspace, *kinds)
    assert snapshot(address) == expected


def test_the_order_of_loads_changes_nothing(workspace, address, toy):
    outcomes = []
    kinds = list(toy.loads(workspace))
    for order in (kinds, kinds[::-1], random.Random(0).sample(kinds, len(kinds))):
        wipe(address)
        toy.load(workspace, *order)
        workspace.rank("TOY", ["driver-irw", "oncowalk"])
        outcomes.append(snapshot(address))
    assert outcomes[0] == outcomes[1] == outcomes[2]
    assert count(address, "(:Gene {symbol: 'OLD0'})") == 0
    assert count(address, "(g:Gene {symbol: 'GENE0'}) WHERE EXISTS { (g)-[:INTERACTS]-() }") == 1


def test_removing_the_hgnc_table_undoes_it(workspace, address, toy):
    toy.load(workspace)
    before = snapshot(address)
    toy.load(workspace, "genes")
    names = workspace.names("net")
    assert names[["name", "outcome", "gene"]].to_numpy().tolist() == [["OLD0", "renamed", "GENE0"]]
    workspace.remove("genes")
    assert snapshot(address) == before


def test_a_failed_study_leaves_the_database_as_it_was(workspace, address, toy, tmp_path):
    toy.load(workspace)
    workspace.rank("TOY", "driver-irw")
    before = snapshot(address, exact=True)
    other = Toy(tmp_path / "other", seed=1)
    other.seeds.write_text("<html><body>Not found</body></html>")
    (other.folder / "study.toml").write_text(
        'genes = "hgnc.tsv"\nnetwork = "net.tsv"\ngo = {ontology="go.obo", annotations="go.gaf"}\n'
        '[cohorts.NEW]\nmutations = "calls.maf"\nseeds = "seeds.txt"'
    )
    with pytest.raises(InputError, match=r"seeds\.txt"):
        workspace.run(other.folder / "study.toml")
    assert snapshot(address, exact=True) == before


def test_reloading_marks_only_the_runs_that_used_it_stale(workspace, toy, tmp_path):
    def stale():
        return set(workspace.status().query("state == 'stale'")["from"])

    toy.load(workspace)
    workspace.rank("TOY", ["driver-irw", "frequency"])
    changed = Toy(tmp_path / "changed", seed=1)
    assert "toy_driver_irw_score" in str(workspace.load_seeds(changed.seeds, "TOY"))
    assert stale() == {"driver-irw"}
    workspace.rank("TOY", "driver-irw")
    assert stale() == set()
    workspace.load_mutations(changed.mutations, "TOY", name="second batch")
    assert stale() == {"driver-irw", "frequency"}


def test_a_run_goes_stale_when_it_would_take_a_new_input(workspace, toy, tmp_path):
    toy.load(workspace, "mutations")
    workspace.rank("TOY", ["oncowalk", "frequency"])
    (tmp_path / "far.txt").write_text("source\ttarget\nAA\tBB\n")
    assert not workspace.load_network(tmp_path / "far.txt").effects
    (effect,) = workspace.load_seeds(toy.seeds, "TOY").effects
    assert effect == "Now stale, until ranked again: toy_oncowalk_score."


def test_a_run_that_would_have_to_choose_a_network_still_goes_stale(workspace, toy):
    toy.load(workspace, "network", "mutations")
    workspace.rank("TOY")
    assert not workspace.load_network(toy.network, name="second").effects
    assert "toy_oncowalk_score" in workspace.load_seeds(toy.seeds, "TOY").effects[0]


def test_a_second_batch_with_the_same_file_name_does_not_replace_the_first(
    workspace, toy, tmp_path
):
    toy.load(workspace, "mutations")
    (tmp_path / "calls.maf").write_text(toy.mutations.read_text().replace("-ZZ-", "-YY-"))
    with pytest.raises(InputError, match="has other patients"):
        workspace.load_mutations(tmp_path / "calls.maf", "TOY")
    with pytest.raises(InputError, match="leave out --cohort"):
        workspace.remove("network", cohort="TOY")


def test_one_sample_sheet_serves_all_the_cohorts_files(workspace, address, toy, tmp_path):
    calls = pd.read_csv(toy.mutations, sep="\t")
    calls["Tumor_Sample_Barcode"] = "s" + calls["Tumor_Sample_Barcode"].str[10:12]
    ids = sorted(set(calls["Tumor_Sample_Barcode"]))
    sheet = {"sample": ids, "tissue": "tumor", "patient": [f"P{n // 2}" for n in range(len(ids))]}
    sheet = toy.write("sheet.tsv", pd.DataFrame(sheet))
    subtypes = pd.DataFrame({"sample": ids, "subtype": ["A"] * 8 + ["B"] * 16})
    workspace.load_subtypes(toy.write("by-sample.tsv", subtypes), "TOY")
    workspace.load_mutations(toy.write("all.maf", calls), "TOY")
    workspace.load_mutations(toy.write("some.maf", calls[:100]), "TOY", samples=sheet)
    assert workspace.rank("TOY", "frequency").attrs["runs"][0].notes[0] == "On 12 patients."
    workspace.rank("TOY", "frequency", subtype="A")
    assert workspace.explain("GENE0", "TOY", subtype="A").patients == 4
    assert count(address, "(:Sample {patient: 'P0', subtype: 'A'})") == 2


def test_what_analysts_add_outlives_reloads_renames_and_removals(workspace, address, toy, tmp_path):
    toy.load(workspace, "network", "mutations", "go")
    workspace.rank("TOY", "frequency")
    cypher(
        address,
        """MATCH (old:Gene {symbol: 'OLD0'}), (g:Gene {symbol: 'GENE5'})
        MATCH (t:GOTerm {name: 'process 3'}), (s:Sample {id: 'TCGA-ZZ-0001-01'})
        SET old.note = 'follow up', old:Favorite, s.stage = 2, t.note = 'odd'
        CREATE (:Drug {name: 'X'})-[:TARGETS {nm: 5}]->(old), (:Gene {symbol: 'MINE'}),
               (g)-[:INTERACTS {network: 'net.tsv'}]->(old)""",
    )
    Toy(tmp_path / "changed", seed=1).load(workspace, "network", "mutations", "go", "genes")
    renamed = "(:Drug)-[:TARGETS {nm: 5}]->(:Gene:Favorite {symbol: 'GENE0', note: 'follow up'})"
    assert count(address, renamed) == 1
    for what in ("network", "go", "genes"):
        workspace.remove(what)
    workspace.remove("cohort", "TOY")
    assert (
        count(address, "(:Drug)-[:TARGETS]->(:Favorite {note: 'follow up'})<-[:INTERACTS]-()") == 1
    )
    assert count(address, "(:Sample {stage: 2})") == count(address, "(:GOTerm {note: 'odd'})") == 1
    assert count(address, "(:Gene {symbol: 'MINE'})") == 1
    assert count(address, "(n) WHERE NOT n:Oncowalk AND NOT n:OncowalkLock") == 6


def test_removing_everything_leaves_nothing(workspace, address, toy):
    toy.load(workspace, *toy.loads(workspace))
    workspace.rank("TOY", "all")
    workspace.remove("cohort", "toy")
    for what in ("network", "go", "gene-features", "genes"):
        workspace.remove(what)
    assert not snapshot(address)
    with pytest.raises(MissingDataError, match="no network to remove"):
        workspace.remove("network")


def test_remove_asks_first(workspace, address, toy, cli):
    toy.load(workspace, "seeds")
    assert "--yes" in cli.error("remove", "seeds", "--cohort", "TOY")
    assert "Nothing was changed" in cli.error("remove", "cohort", "TOY", stdin="n\n")
    assert count(address, "()-[:SEED_OF]->()") == 8
    assert "seeds seeds.txt of TOY (8 genes)" in cli("remove", "cohort", "TOY", stdin="y\n").stderr
    assert not snapshot(address)


def test_a_load_that_matches_nothing_gets_a_warning(workspace, toy, tmp_path):
    toy.load(workspace)
    (tmp_path / "other.tsv").write_text("gene\tS1\tS2\tS3\nAAA\t1\t0\t0\nBBB\t0\t1\t1\n")
    (load,) = workspace.load_mutations(tmp_path / "other.tsv", "TOY").loads
    assert ["no genes" in load.warnings[0], "no patients" in load.warnings[1]] == [True, True]
    with pytest.raises(MissingDataError, match=r"other\.tsv shares almost no genes"):
        workspace.rank("TOY", "driver-irw")


def test_respelled_ids_and_gene_ids_join_in_any_order(workspace, address):
    header = ("gene", "Entrez_Gene_Id", "sample", "effect")
    workspace.load_mutations([header, ("MLL4", "9757", "7", "Missense")], "C", name="variants")
    workspace.load_mutations([("gene", "X007", "B.1"), ("KMT2B", "-2", "-1")], "C", name="copies")
    workspace.load_clinical([("patient", "grade"), ("B-1", "high")], "C")
    hgnc = [("HGNC:1", "KMT2B", "MLL4", "9757"), ("HGNC:2", "KMT2D", "MLL4", "8085")]
    workspace.load_genes([("hgnc_id", "symbol", "alias_symbol", "entrez_id"), *hgnc])
    calls = "MATCH (g)-[:ALTERED_IN]->(s) RETURN g.symbol AS gene, s.patient AS patient"
    found = [(row["gene"], row["patient"]) for row in cypher(address, calls)]
    assert found == [("KMT2B", "7")] * 2
    assert count(address, "(:Sample {id: 'B.1', grade: 'high'})") == 1
