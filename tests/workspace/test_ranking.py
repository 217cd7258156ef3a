import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oncowalk import __version__
from oncowalk.errors import InputError, MissingDataError
from oncowalk.ranking import METHOD_NAMES
from oncowalk.workspace.naming import property_stem
from tests.servers import cypher
from tests.toy import PATIENTS, Toy, snapshot


def stored(address, stem):
    """Written into the query as a user would type it, with no backticks."""
    rows = cypher(
        address,
        f"MATCH (g:Gene) WHERE g.{stem}_rank IS NOT NULL OR g.{stem}_score IS NOT NULL "
        f"RETURN g.{stem}_rank AS rank, g.symbol AS gene, g.{stem}_score AS score "
        "ORDER BY rank, gene",
    )
    return [list(row.values()) for row in rows]


def rows(table):
    return table[["rank", "gene", "score"]].to_numpy().tolist()


def test_write_back_replaces_the_earlier_scores_whole(workspace, address, toy):
    toy.load(workspace)
    everything = workspace.rank("TOY", "rwr")
    assert stored(address, "toy_rwr") == rows(everything)
    fewer = workspace.rank("TOY", "rwr", options={"altered_only": True})
    assert len(fewer) < len(everything)
    assert stored(address, "toy_rwr") == rows(fewer)
    (run,) = cypher(address, "MATCH (r:Run)-[:USED]->(s) RETURN r, collect(s.file) AS files")
    assert json.loads(run["r"]["options"])["altered_only"] is True
    assert run["r"]["version"] == __version__
    assert sorted(run["files"]) == ["calls.maf", "net.tsv", "seeds.txt"]


def test_the_working_on_edges_is_replaced_whole_too(workspace, address, toy, tmp_path):
    toy.load(workspace)
    Toy(tmp_path / "earlier", seed=1).load(workspace, "mutations")
    workspace.rank("TOY", options={"bootstrap": 2})
    calls = pd.read_csv(toy.mutations, sep="\t").replace("GENE3", "GENE33")
    workspace.load_mutations(toy.write("calls.maf", calls), "TOY")
    table = workspace.rank("TOY").set_index("gene")
    edges = cypher(
        address, "MATCH (:Run)-[s:SCORED]->(g) RETURN g.symbol AS gene, properties(s) AS working"
    )
    assert sorted(edge["gene"] for edge in edges) == sorted(table.index)
    for edge in edges:
        assert set(edge["working"]) <= set(table.columns)
        for column in ("q_value", "altered_patients", "expected_patients", "seed"):
            assert edge["working"][column] == table.loc[edge["gene"], column]


def test_the_subgraph_from_cypher_is_the_differential_interactions(workspace, address, toy):
    workspace.load_network(toy.network, directed=True)
    toy.load(workspace, "mutations", "seeds", "expression")
    pairs = cypher(
        address, "MATCH (a)-[:COEXPRESSED {differential: true}]-(b) RETURN a.symbol, b.symbol"
    )
    edges = set(map(tuple, pd.read_csv(toy.network, sep="\t").to_numpy()))
    kept = sorted(edges & {tuple(pair.values()) for pair in pairs})
    assert 0 < len(kept) < len(edges)
    differential = workspace.rank("TOY", "driver-irw")
    by_hand = toy.write("kept.tsv", pd.DataFrame(kept, columns=["source", "target"]))
    workspace.load_network(by_hand, directed=True)
    whole = workspace.rank("TOY", "driver-irw", network="kept", subgraph="whole", label="kept")
    assert rows(whole) == rows(differential)


def test_a_subtype_ranks_as_its_patients_would_alone(workspace, address, toy):
    toy.load(workspace, *toy.loads(workspace))
    members = PATIENTS[0::2]
    calls, matrix = pd.read_csv(toy.mutations, sep="\t"), pd.read_csv(toy.expression, sep="\t")
    calls = calls[calls["Tumor_Sample_Barcode"].str[:12].isin(members)]
    matrix = matrix[[c for c in matrix if c[:12] in members or not c.endswith("-01")]]
    workspace.load_mutations(toy.write("alone.maf", calls), "ALONE")
    workspace.load_expression(toy.write("alone.tsv", matrix), "ALONE")
    workspace.load_seeds(toy.seeds, "ALONE")
    whole = workspace.rank("TOY", "driver-irw")
    subtype = workspace.rank("TOY", "all", subtype="hpv+")
    alone = workspace.rank("ALONE", "all")
    assert set(subtype["method"]) == set(METHOD_NAMES)
    for method in set(METHOD_NAMES) - {"oncowalk"}:
        ours, theirs = (t[t["method"] == method].set_index("gene") for t in (subtype, alone))
        np.testing.assert_allclose(ours["score"], theirs["score"][ours.index], atol=1e-9)
    own = subtype[subtype["method"] == "driver-irw"]
    assert stored(address, "toy_hpv_pos_driver_irw") == rows(own) != rows(whole)
    assert stored(address, "toy_driver_irw") == rows(whole)


def test_all_runs_what_the_data_allows_and_says_what_it_left_out(workspace, toy):
    toy.load(workspace, "network", "mutations")
    table = workspace.rank("TOY", "all")
    ran = {"oncowalk", "frequency", "muffinn-max", "muffinn-sum"}
    assert set(table["method"]) == ran
    assert len(table.attrs["skipped"]) == len(METHOD_NAMES) - len(ran)
    assert any("dawnrank" in line and "load expression" in line for line in table.attrs["skipped"])


def test_a_gene_off_the_panel_is_counted_among_the_exomes(workspace, toy, tmp_path):
    rows = [f"GENE1\tS{number}\tMissense_Mutation\n" for number in range(500)]
    header = "Hugo_Symbol\tTumor_Sample_Barcode\tVariant_Classification\n"
    (tmp_path / "panel.maf").write_text(header + "".join(rows))
    (tmp_path / "panel.txt").write_text("GENE1\nGENE2\n")
    toy.load(workspace, "mutations")
    workspace.load_mutations(tmp_path / "panel.maf", "TOY", panel=tmp_path / "panel.txt")
    assert workspace.rank("TOY", "frequency").query("rare")["gene"].tolist() == ["GENE2"]
    assert [workspace.explain(gene, "TOY").patients for gene in ("GENE0", "GENE2")] == [24, 524]


def test_patients_have_their_own_rankings(workspace, address, toy):
    toy.load(workspace)
    one = workspace.rank("TOY", patient="tcga.zz.0003.01a")
    everyone = workspace.rank("TOY", "dawnrank", patient="all")
    assert rows(everyone[everyone["patient"] == "TCGA-ZZ-0003"]) == rows(one)
    assert everyone["patient"].nunique() == len(PATIENTS)
    top = cypher(
        address,
        "MATCH (:Sample {patient: 'TCGA-ZZ-0003'})-[t:TOP_GENE]->(g) "
        "RETURN g.symbol ORDER BY t.rank",
    )
    assert [row["g.symbol"] for row in top] == one[one["altered"]]["gene"].tolist()[:10] != []


def test_betweenness_and_clusters_are_kept_until_their_input_changes(
    workspace, address, toy, tmp_path
):
    def kept():
        found = cypher(address, "MATCH (s:Source) WHERE s.file IS NULL RETURN s.kind, s.id")
        return {row["s.kind"]: row["s.id"] for row in found if row["s.kind"] != "coexpression"}

    toy.load(workspace, "network", "seeds", "expression", "go")
    first = workspace.rank("TOY", "noise-tolerant")
    ids = kept()
    assert set(ids) == {"betweenness", "clusters"}
    assert len(cypher(address, "MATCH (g:Gene)-[:IN_CLUSTER]->(:Cluster) RETURN g")) == 39
    assert cypher(address, "MATCH (:Run)-[e:ENRICHED]->(:GOTerm) RETURN e")
    assert rows(workspace.rank("TOY", "noise-tolerant")) == rows(first)
    changed = Toy(tmp_path / "changed", seed=1)
    changed.load(workspace, "seeds")
    workspace.rank("TOY", "noise-tolerant", options={"lambda": 0.5})
    assert kept() == ids
    changed.load(workspace, "expression")
    assert kept() == {"betweenness": ids["betweenness"]}
    assert not cypher(address, "MATCH (c:Cluster) RETURN c")
    changed.load(workspace, "network")
    assert kept() == {}


def test_directed_betweenness_is_kept_apart_from_undirected(workspace, toy, monkeypatch):
    workspace.load_network(toy.network, directed=True)
    toy.load(workspace, "mutations", "seeds", "expression", "go")
    first = workspace.rank("TOY", ["noise-tolerant", "driver-irw"], subgraph="whole")
    kept = workspace.status().query("kind == 'betweenness'")["name"]
    assert kept.tolist() == ["net.tsv", "net.tsv (directed)"]
    monkeypatch.delattr("oncowalk.ranking.methods.driver_irw.betweenness")
    assert workspace.rank("TOY", ["noise-tolerant", "driver-irw"], subgraph="whole").equals(first)


def test_an_interrupted_first_run_keeps_each_finished_data_set(address, workspace, toy, tmp_path):
    from oncowalk import Workspace

    def interrupt(task, done, total):
        if "second" in task and "lustering" in task:
            raise KeyboardInterrupt

    toy.load(workspace, "network", "seeds", "go")
    workspace.load_expression(toy.expression, "TOY", name="first")
    workspace.load_expression(toy.tumors, "TOY", name="second")
    with Workspace(address=address, progress=interrupt) as own, pytest.raises(KeyboardInterrupt):
        own.rank("TOY", "noise-tolerant")
    assert workspace.status().query("kind == 'clusters'")["name"].tolist() == ["first"]


def test_bad_requests_get_a_remedy_and_change_nothing(workspace, address, toy, cli, tmp_path):
    toy.load(workspace)
    workspace.rank("TOY", "driver-irw")
    toy.load(workspace, "mutations", "seeds", cohort="FLAT")
    workspace.load_expression(toy.tumors, "FLAT")
    (tmp_path / "pairs.txt").write_text("source\ttarget\nGENE1\tELSE1\nGENE2\tELSE2\n")
    toy.load(workspace, "mutations", "seeds", cohort="EMPTY")
    workspace.load_coexpression(tmp_path / "pairs.txt", "EMPTY")
    (tmp_path / "outside.txt").write_text("OLD0\n")
    workspace.load_seeds(tmp_path / "outside.txt", "TOY")
    before = snapshot(address, exact=True)
    irw = ("--method", "driver-irw")
    for arguments, expected in [
        (("NOPE",), "choose from EMPTY, FLAT, TOY"),
        (("TOY", "--method", "magic"), "choose from oncowalk, driver-irw"),
        (("TOY", *irw, "--seeds", "outside"), "seed"),
        (("TOY", "FLAT", *irw), "no normals.\nLoad it with --normal"),
        (("EMPTY", *irw), "subgraph of EMPTY is empty"),
        (
            ("TOY", "--method", "noise-tolerant"),
            "`oncowalk load go`, or do without: --set lambda=0",
        ),
        (("TOY", *irw, "--set", "sped=1"), "no option 'sped'"),
        (("TOY", *irw, "--output", "ranks.docx"), ".tsv"),
    ]:
        assert expected in cli.error("rank", *arguments)
    for request, error, expected in [
        ({"network": "string"}, MissingDataError, "choose from net.tsv"),
        ({"subtype": "LumA"}, MissingDataError, "load subtypes"),
        ({"patient": "TCGA-YY-0000"}, MissingDataError, "named like TCGA-ZZ"),
        ({"method": "frequency", "patient": "all"}, InputError, "--method dawnrank"),
        ({"method": "rwr", "label": "driver_irw"}, InputError, "would pass for"),
        ({"annotate": tmp_path / "none.txt"}, InputError, "none.txt"),
    ]:
        with pytest.raises(error, match=expected):
            workspace.rank("TOY", **request)
    assert snapshot(address, exact=True) == before


def test_several_networks_or_data_sets_need_a_choice(workspace, toy, tmp_path):
    toy.load(workspace)
    other = Toy(tmp_path / "other", seed=1)
    workspace.load_expression(other.expression, "TOY", name="other")
    with pytest.raises(MissingDataError, match="choose with --expression"):
        workspace.rank("TOY", "driver-irw")
    (run,) = workspace.rank("TOY", "driver-irw", expression="OTHER").attrs["runs"]
    assert "coexpression other (computed)" in run.inputs
    workspace.load_network(other.network, name="other")
    with pytest.raises(MissingDataError, match="choose with --network"):
        workspace.rank("TOY", "rwr")
    union = workspace.rank("TOY", "rwr", network=["net", "other"])
    both = pd.concat([pd.read_csv(file, sep="\t") for file in (toy.network, other.network)])
    workspace.load_network(toy.write("both.tsv", both))
    assert rows(workspace.rank("TOY", "rwr", network="both")) == rows(union)


@pytest.mark.parametrize(
    "name", ["a'b\"c `d` \\ $x //", "乳がん 2027", "2020 cohort", "}) DELETE g //"]
)
def test_odd_names_are_stored_as_text(workspace, address, toy, name):
    workspace.load_network(toy.network, name=name)
    toy.load(workspace, "mutations", "seeds", "expression", cohort=name)
    table = workspace.rank(name, "driver-irw", network=name, label=name)
    (run,) = table.attrs["runs"]
    assert stored(address, run.rank_property.removesuffix("_rank")) == rows(table)
    assert cypher(address, "MATCH (c:Cohort) RETURN c.name") == [{"c.name": name}]


def test_names_that_would_share_a_property_are_refused(workspace, toy):
    toy.load(workspace, "mutations", "subtypes")
    with pytest.raises(InputError, match="would share the score properties toy_"):
        toy.load(workspace, "mutations", cohort="toy!")
    for name in ("", "a\nb", "***"):
        with pytest.raises(InputError, match="name"):
            toy.load(workspace, "mutations", cohort=name)
    workspace.rank("TOY", "frequency", subtype="HPV+")
    toy.load(workspace, "mutations", cohort="TOY HPV+")
    with pytest.raises(InputError, match="toy_hpv_pos_frequency_score already holds"):
        workspace.rank("TOY HPV+", "frequency")


@given(st.text(min_size=1), st.none() | st.text(min_size=1))
def test_any_name_gives_a_plain_property_or_a_clear_error(cohort, subtype):
    try:
        stem = property_stem(cohort, subtype, "driver-irw")
    except InputError as error:
        assert "needs a letter or a digit" in str(error)
    else:
        assert stem.isidentifier()
        assert stem.endswith("_driver_irw")


def test_piped_output_is_plain_tsv_and_a_file_holds_every_gene(workspace, toy, cli, tmp_path):
    toy.load(workspace)
    (tmp_path / "known.txt").write_text("gene3\nGENE4\n")
    arguments = ("--top", "3", "--output", "all.tsv", "--annotate", "known.txt")
    done = cli("rank", "toy", "-m", "rwr", *arguments)
    written = (tmp_path / "all.tsv").read_text().splitlines()
    assert done.stdout.splitlines() == written[:4]
    assert written[0].split("\t") == [
        *["rank", "gene", "score", "altered_patients", "rare"],
        *["assayed_patients", "frequency", "status"],
    ]
    assert len(written) == 41
    assert {line.split("\t")[1] for line in written if line.endswith("listed")} == {
        "GENE3",
        "GENE4",
    }
    assert "Used network net.tsv, seeds seeds.txt, mutations calls.maf." in done.stderr
