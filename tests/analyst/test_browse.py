"""``browse`` on a managed server of its own, followed into Neo4j Browser."""

from urllib.parse import parse_qs, urlsplit

import pytest

from oncowalk import Workspace
from oncowalk.errors import MissingDataError
from tests.browser import chromium
from tests.servers import Cli, variables_for
from tests.toy import Toy

pytestmark = pytest.mark.database


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("browse")
    with Workspace(folder / "home") as workspace:
        try:
            Toy(folder).load(workspace)
            assert "nothing is ranked yet" in workspace.browse().instructions
            workspace.rank("TOY", ["oncowalk", "frequency"])
            yield folder / "home"
        finally:
            workspace.db_stop()


def test_browser_draws_the_ranked_genes_and_asks_nothing_of_other_machines(home, tmp_path):
    with Workspace(home) as workspace:
        link, server = workspace.browse(), workspace.db_status()
        best = set(workspace.query("top-genes", {"cohort": "TOY", "top": 25}).gene)
    with chromium() as visit:
        page = visit.page
        page.set_default_timeout(90_000)
        page.goto(link.url)
        page.get_by_test_id("password").fill(server.password_file.read_text().strip())
        page.get_by_test_id("connect").click()
        page.get_by_text(":style {").first.wait_for()
        page.get_by_test_id("editor-Run").click()
        page.locator("g.node").nth(24).wait_for()
        captions = page.locator("g.node").all_text_contents()
        assert {caption.strip() for caption in captions} == best
        assert page.locator("g.relationship").count() > 0
        assert page.get_by_text("ERROR", exact=True).count() == 0
    assert any(url.startswith("ws://127.0.0.1") for url in visit.requests)
    assert set(visit.outside) <= set(visit.blocked)


def test_the_command_opens_the_address_and_keeps_the_password_out_of_it(home, tmp_path):
    opener = tmp_path / "opener"
    opener.write_text('#!/bin/sh\nprintf %s "$1" > opened\n')
    opener.chmod(0o700)
    done = Cli(tmp_path, ONCOWALK_HOME=home, BROWSER=opener)("browse", "toy", "-m", "Frequency")
    with Workspace(home) as workspace:
        file = workspace.db_status().password_file
    assert (tmp_path / "opened").read_text() == done.stdout.strip()
    assert "g.toy_frequency_rank" in parse_qs(urlsplit(done.stdout).query)["arg"][0]
    assert str(file) in done.stderr
    assert file.read_text().strip() not in done.stdout + done.stderr


def test_an_external_server_says_where_its_browser_is(home, tmp_path):
    with Workspace(home) as workspace:
        server = workspace.db_status()
        address = workspace._database().connection.address
        with pytest.raises(MissingDataError, match="choose from oncowalk, frequency"):
            workspace.browse("TOY", "rwr")
    done = Cli(tmp_path, **variables_for(address))("browse", "--no-open")
    assert done.stdout.startswith(server.browser)
    assert "NEO4J_PASSWORD" in done.stderr
    assert address.password not in done.stdout + done.stderr
