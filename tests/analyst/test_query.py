"""Ad-hoc Cypher, names in saved queries, and the export, on a toy cohort with awkward names."""

import json
import os
import pty
import re
import subprocess
import sys
from contextlib import suppress
from xml.etree import ElementTree

import networkx as nx
import pandas as pd
import pytest

from oncowalk.errors import BusyError, InputError, MissingDataError, QueryError
from oncowalk.queries.adhoc.parameters import CommandText
from tests.servers import Cli, cypher, variables_for
from tests.toy import PATIENTS, Toy, snapshot

ODD = "a'b\"c\\u0022 $top // <d> &"
ODD_GENES = ["1E5", "TRUE", 'A<B&"C']


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    return Toy(tmp_path_factory.mktemp("toy"))


@pytest.fixture(scope="module")
def loaded(module_workspace, toy):
    workspace = module_workspace
    toy.load(workspace, "network", "mutations", "seeds", "expression", "subtypes", cohort="2020")
    workspace.rank("2020", ["oncowalk", "driver-irw"])
    workspace.rank("2020", "driver-irw", subtype="HPV+")
    calls = {"Hugo_Symbol": ODD_GENES, "Tumor_Sample_Barcode": PATIENTS[:3]}
    odd = toy.write("odd.maf", pd.DataFrame(calls).assign(Variant_Classification="Splice_Site"))
    workspace.load_mutations(odd, ODD)
    workspace.rank(ODD, "frequency")
    return workspace


def test_values_keep_their_types(loaded):
    table = loaded.query(
        "UNWIND [1, null] AS n RETURN n, n > 0 AS b, n / 2.0 AS f, $text AS s, $genes AS genes, "
        "date('2020-01-02') AS day",
        {"text": "10", "genes": {"A"}},
    )
    assert table.dtypes.astype(str).tolist()[:4] == ["Int64", "boolean", "float64", "str"]
    assert table.iloc[0].tolist() == [1, True, 0.5, "10", ["A"], "2020-01-02"]


def test_nodes_paths_and_bytes_are_readable(loaded):
    node, edge, path, packed = loaded.query(
        "MATCH path = (c:Cohort {name: '2020'})<-[r:SEED_OF]-(g) MATCH (p:Packed) "
        "RETURN c, r, path, p LIMIT 1"
    ).iloc[0]
    assert (str(node), node["name"]) == ('(:Cohort {name: "2020"})', "2020")
    assert str(edge).startswith('[:SEED_OF {set: "seeds.txt"')
    assert path == f"(:Cohort 2020)<-[:SEED_OF]-({path.nodes[1]['symbol']})"
    assert re.fullmatch(r"<[\d,]+ bytes>", packed["bytes"])


def test_nothing_changes_without_write(loaded, address):
    before = snapshot(address, exact=True)
    for text in (
        "MATCH (n) DETACH DELETE n",
        "MATCH (g:Gene) SET g.note = 1 RETURN g",
        "UNWIND [1] AS x CALL (x) { CREATE (:Note) } IN TRANSACTIONS",
        "CREATE INDEX note FOR (n:Note) ON n.text",
        "CALL db.createLabel('Note')",
        "CREATE USER reader SET PASSWORD 'not-a-secret'",
    ):
        with pytest.raises(QueryError, match="Add --write"):
            loaded.query(text)
    assert snapshot(address, exact=True) == before


def test_a_write_says_what_it_did_and_a_failed_one_does_nothing(loaded, cli):
    with pytest.raises(QueryError, match="by zero"):
        loaded.query("UNWIND [1, 0] AS n CREATE (:Note {n: 1 / n})", write=True)
    done = cli("query", "--write", "UNWIND [1, 2] AS n CALL (n) { CREATE (:Note) } IN TRANSACTIONS")
    assert done.stdout == ""
    assert "nodes created: 2" in done.stderr.lower()
    gone = loaded.query("MATCH (n:Note) DELETE n", write=True)
    assert gone.attrs["changes"] == {"nodes deleted": 2}


def test_a_runaway_query_is_stopped(loaded):
    endless = "UNWIND range(1, 1000000000) AS x UNWIND range(1, 1000) AS y RETURN sum(x * y % 7)"
    with pytest.raises(QueryError, match=r"time limit of 0\.5 s"):
        loaded.query(endless, timeout=0.5)
    with pytest.raises(InputError, match="--timeout"):
        loaded.query("RETURN 1", timeout=-1)


def test_a_syntax_error_points_at_its_place(loaded, cli):
    cause, line, caret = cli.error("query", f"MATCH (g)\n{'WITH g ' * 40}RETRUN g").splitlines()
    assert "line 2, column 281" in cause
    assert line[caret.index("^") :].startswith("RETRUN")
    assert len(line) <= 100


def test_a_mistyped_name_gets_a_hint(loaded):
    with pytest.warns(UserWarning, match="did you mean") as caught:
        loaded.query("MATCH (g:gene)-[:INTERACT]-() RETURN g._2020_driverirw_rank")
    meant = {str(warning.message).split()[-1] for warning in caught}
    assert meant == {"Gene?", "INTERACTS?", "_2020_driver_irw_rank?"}


def test_a_large_result_comes_in_parts(loaded):
    parts = list(loaded.query_stream("UNWIND range(1, 25000) AS n RETURN n"))
    assert list(map(len, parts)) == [10_000, 10_000, 5_000]
    assert pd.concat(parts).n.tolist() == list(range(1, 25_001))


def test_a_change_during_a_read_is_noticed(loaded, address):
    parts = iter(loaded.query_stream("UNWIND range(1, 15000) AS n RETURN n"))
    next(parts)
    cypher(address, "MATCH (m:Oncowalk) SET m.changes = m.changes + 1")
    with pytest.raises(BusyError):
        list(parts)


def test_cypher_comes_from_a_file_or_standard_input(loaded, cli, tmp_path):
    text = "// $gene (text): a symbol\r\nRETURN $gene AS gene, $n + 1 AS n, '=1' AS f;\r\n"
    (tmp_path / "my query.cypher").write_text(text, encoding="utf-8-sig")
    parameters = ("--param", "gene=1e5", "--param", "n=-3")
    assert cli("query", "my query.cypher", *parameters).stdout == "gene\tn\tf\n1e5\t-2\t'=1\n"
    cli("query", *parameters, "--output", "out.json", stdin=text)
    assert json.loads((tmp_path / "out.json").read_text()) == [{"gene": "1e5", "n": -2, "f": "=1"}]


def test_a_query_that_fails_midway_leaves_the_earlier_file(loaded, cli, tmp_path):
    (tmp_path / "out.csv").write_text("earlier")
    failing = "UNWIND range(15000, 0, -1) AS n RETURN 1 / n"
    assert "by zero" in cli.error("query", failing, "--output", "out.csv")
    assert (tmp_path / "out.csv").read_text() == "earlier"


def test_an_empty_answer_doubts_a_guessed_number(loaded, cli):
    done = cli("query", "MATCH (c:Cohort {name: $name}) RETURN c", "--param", "name=2020")
    assert done.stdout == "c\n"
    assert "--param name:text=" in done.stderr


def test_a_terminal_gets_a_short_table(loaded, address):
    text = "MATCH (g:Gene {symbol: 'GENE1'}) UNWIND range(1, 1000000000) AS n RETURN n, g"
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [sys.executable, "-m", "oncowalk", "query", text],
        env=os.environ | variables_for(address) | {"COLUMNS": "200"},
        stdout=terminal,
        stderr=subprocess.PIPE,
    ) as process:
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # Linux ends a terminal's output with an error.
            while chunk := os.read(screen, 1 << 16):
                shown += chunk
        os.close(screen)
        assert b"first 200 of at least" in process.stderr.read()
    assert len(re.findall(r'\(:Gene \{symbol: "GENE1", .* more\}\)', shown.decode())) == 200


def test_names_that_look_like_numbers_stay_names(loaded, cli):
    assert len(cli("query", "top-genes", "--param", "cohort=2020").stdout.splitlines()) == 21
    for gene in ("1e5", "TRUE"):
        found = loaded.query("gene-alterations", {"cohort": ODD, "gene": CommandText(gene)})
        assert found.patients.tolist() == [1]


def test_a_printed_query_quotes_its_values(loaded, address):
    printed = loaded.saved_cypher("top-genes", {"cohort": ODD.upper()})
    assert {row["gene"] for row in cypher(address, printed)} == set(ODD_GENES)


def test_listing_and_printing_need_no_server(tmp_path):
    cli = Cli(tmp_path, ONCOWALK_HOME=tmp_path / "home")
    assert "\ntop-genes\t" in cli("query", "--list").stdout
    assert "// $cohort (cohort)" in cli("query", "top_genes", "--print").stdout
    assert not (tmp_path / "home").exists()


@pytest.mark.parametrize(
    ("name", "given", "message"),
    [
        ("top-genes", {"cohort": "2021"}, "no cohort '2021'; choose from 2020"),
        ("top-genes", {"method": "rwr"}, "no stored ranking 'rwr'; choose from oncowalk"),
        ("top-genes", {"subtype": "HPV-"}, "no stored ranking"),
        ("neighbourhood", {"gene": "NAN"}, "mentions the gene 'NAN'"),
        ("paths-to-seeds", {"gene": "gene1", "network": "string"}, "no network 'string'"),
        ("patient-drivers", {"patient": "P1"}, "named like TCGA-ZZ"),
        ("go-term-genes", {"term": "GO:0006281"}, "no GO term"),
    ],
)
def test_what_does_not_exist_is_named(loaded, name, given, message):
    with pytest.raises(MissingDataError, match=message):
        loaded.query(name, {"cohort": "2020"} | given)


def test_a_subtype_counts_only_its_own_patients(loaded, toy):
    calls = pd.read_csv(toy.mutations, sep="\t").query("Variant_Classification != 'Silent'")
    calls = calls[calls.Tumor_Sample_Barcode.str[:12].isin(PATIENTS[::2])]
    counts = calls.groupby("Hugo_Symbol").Tumor_Sample_Barcode.nunique()
    found = loaded.query("top-genes", {"cohort": 2020, "subtype": "hpv+"})
    assert found.attrs["notes"] == ["Using the method driver-irw."]
    assert found.altered_patients.tolist() == counts.reindex(found.gene, fill_value=0).tolist()

    subtype, patients = {"cohort": "2020", "subtype": "HPV+"}, calls.Tumor_Sample_Barcode.nunique()
    rare = loaded.query("rare-genes", subtype | {"percent": 101})
    assert rare.percent.tolist() == pytest.approx((100 * counts[rare.gene] / patients).tolist())
    unexplained = loaded.query("unexplained-patients", subtype | {"top": 1})
    assert len(unexplained) == patients - counts[found.gene[0]]


@pytest.mark.parametrize("subtype", [None, "HPV+"])
def test_the_export_has_the_edges_that_the_run_had(loaded, tmp_path, subtype):
    label = f"again {subtype}"
    ranked = loaded.rank("2020", "rwr", subgraph="differential", subtype=subtype, label=label)
    loaded.export("2020", tmp_path / "out.graphml", label, subtype=subtype)
    graph = nx.read_graphml(tmp_path / "out.graphml")
    assert not graph.is_directed()
    assert list(graph) == ranked.gene.tolist()
    assert f"{len(graph)} genes, {len(graph.edges)} edges" in ranked.attrs["runs"][0].notes[0]


def test_the_export_suits_cytoscape_whatever_the_names(loaded, cli, tmp_path):
    cli("export", ODD, "--output", "odd.GraphML")
    graph = nx.read_graphml(tmp_path / "odd.GraphML")
    assert (set(graph), graph.graph["cohort"]) == (set(ODD_GENES), ODD)

    loaded.export("2020", tmp_path / "top.graphml", top=10)
    *keys, body = ElementTree.parse(tmp_path / "top.graphml").getroot()
    assert len({key.get("id") for key in keys}) == len(keys)
    assert {key.get("attr.type") for key in keys} == {"string", "int", "double", "boolean"}
    tags = [child.tag.partition("}")[2] for child in body]
    assert tags == sorted(tags, key=["data", "node", "edge"].index)
    assert tags.count("node") == 10
    with pytest.raises(InputError, match=r"should end in \.graphml"):
        loaded.export("2020", tmp_path / "out.sif")


def test_a_stale_ranking_says_so(loaded, toy, tmp_path):
    toy.load(loaded, "mutations", cohort="OLD")
    loaded.rank("OLD", "frequency")
    Toy(tmp_path, seed=1).load(loaded, "mutations", cohort="OLD")
    assert "stale" in loaded.query("top-genes", {"cohort": "old"}).attrs["notes"][-1]
    assert "at the time" in set(loaded.query("provenance", {"cohort": "old"}).item)
    assert "stale" in loaded.export("old", tmp_path / "old.graphml").notes[0]


def test_a_write_may_delete_everything(loaded):
    """This must stay the last test here."""
    loaded.query("MATCH (n) DETACH DELETE n", write=True, timeout=60)
    assert loaded.status().empty
