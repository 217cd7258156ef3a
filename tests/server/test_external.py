"""The NEO4J_* variables, against a second server whose default language is Cypher 25."""

import re
from pathlib import Path

import pytest

import oncowalk.queries
from oncowalk import Workspace
from oncowalk.errors import ResourceError
from oncowalk.queries.statements import statements_in
from oncowalk.queries.store.migrations import FORMAT
from oncowalk.server.managed import ManagedServer
from tests.crashing import before_statement
from tests.servers import Cli, cypher, free_port, variables_for, wipe
from tests.toy import snapshot

pytestmark = pytest.mark.database


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    settings = {"db.query.default_language": "CYPHER_25", "db.memory.transaction.max": "16m"}
    server = ManagedServer(tmp_path_factory.mktemp("lab"), overrides=settings)
    yield server.address()
    server.stop()


@pytest.fixture
def cli(lab, tmp_path):
    wipe(lab)
    return Cli(tmp_path, ONCOWALK_HOME=tmp_path / "home", **variables_for(lab))


def test_someone_elses_graph_is_left_untouched(cli, lab, toy):
    cypher(lab, "CREATE (:Movie {title: 'Gattaca'})")
    schema = cypher(lab, "SHOW INDEXES YIELD name RETURN name ORDER BY name")
    assert "did not make" in cli.error("load", "network", toy.network)
    assert cypher(lab, "MATCH (n) RETURN labels(n) AS labels") == [{"labels": ["Movie"]}]
    assert cypher(lab, "SHOW INDEXES YIELD name RETURN name ORDER BY name") == schema


def test_the_same_commands_give_the_same_graph(cli, lab, workspace, address, toy, tmp_path):
    cli("load", "network", toy.network)
    with Workspace(address=lab) as theirs:
        for each in (theirs, workspace):
            toy.load(each, *toy.loads(each))
            each.rank("TOY", "all")
            each.rank("TOY", "all")
            each.remove("subtypes", cohort="TOY")
    assert "GENE" in cli.with_variables(NEO4J_DATABASE="neo4j")("rank", "TOY", "--top", 1).stdout
    assert snapshot(lab) == snapshot(address)
    assert not (tmp_path / "home").exists()


def test_every_statement_suits_both_languages(cli, lab, toy):
    """The templates are tried as a workspace fills them in."""
    with Workspace(address=lab) as workspace, before_statement(0, None) as sent:
        toy.load(workspace, *toy.loads(workspace))
        workspace.rank("TOY", ["driver-irw", "noise-tolerant"])
        workspace.query("MATCH (g:Gene)-[:SEED_OF]->(:Run) SET g.name = ''", write=True)
        workspace.remove("cohort", "TOY")
        workspace.remove("go")
    files = Path(oncowalk.queries.__file__).with_name("cypher").glob("*.cypher")
    texts = [text for file in files for text in statements_in(file.stem).values()]
    for text in {*sent, *(text for text in texts if not re.search(r"<\w+>", text))}:
        unset = dict.fromkeys(re.findall(r"\$(\w+)", text)) | {"limit": 1}
        for version in (5, 25):
            assert cypher(lab, f"CYPHER {version} EXPLAIN {text}", **unset) == [], text


def test_a_newer_format_is_refused_untouched(cli, lab, toy):
    cli("load", "network", toy.network)
    cypher(lab, "MATCH (m:Oncowalk) SET m.format = $newer, m.unsettled = true", newer=FORMAT + 1)
    before = snapshot(lab, exact=True), cypher(lab, "MATCH (m:Oncowalk) RETURN m")
    for command in (["status"], ["remove", "network", "--yes"], ["load", "genes", toy.hgnc]):
        assert "upgrade oncowalk" in cli.error(*command)
    assert (snapshot(lab, exact=True), cypher(lab, "MATCH (m:Oncowalk) RETURN m")) == before


def test_a_server_short_of_memory_says_so_and_keeps_the_old_state(cli, lab, toy, tmp_path):
    edges = (f"G{n % 300}\tH{n // 300}\n" for n in range(60_000))
    (tmp_path / "net.tsv").write_text("source\ttarget\n" + "".join(edges))
    with Workspace(address=lab) as workspace:
        toy.load(workspace)
        before = snapshot(lab, exact=True)
        with pytest.raises(ResourceError, match="too little memory"):
            workspace.load_network(tmp_path / "net.tsv")
    assert snapshot(lab, exact=True) == before


def test_wrong_settings_are_named_without_the_password(cli, lab):
    place = lab.uri.removeprefix("bolt://")
    for variables, expected in [
        ({"NEO4J_PASSWORD": "hunter2-wrong"}, "Check NEO4J_USERNAME and NEO4J_PASSWORD"),
        ({"NEO4J_URI": f"bolt://127.0.0.1:{free_port()}"}, "is down or cannot be reached"),
        ({"NEO4J_URI": f"bolt://neo4j:hunter2@{place}"}, "no user or password in it"),
        ({"NEO4J_URI": f"http://{place}"}, "should look like bolt://"),
        ({"NEO4J_DATABASE": "absent"}, "no database 'absent'"),
    ]:
        message = cli.with_variables(**variables).error("status")
        assert expected in message
        assert "hunter2" not in message
        assert lab.password not in message
