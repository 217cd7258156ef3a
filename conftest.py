import os
import secrets
from pathlib import Path

import neo4j
import pytest
from hypothesis import settings

from oncowalk.model import Address
from tests.real_data import require_data
from tests.schedule import in_turn, is_workspace_example
from tests.servers import Cli, cypher, docker_answers, free_port, variables_for, wipe
from tests.toy import Toy

_UNVERIFIED = "-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"
"""Much of a server's start goes on verifying classes."""

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks follow from the fixtures, so that `make check` can leave the long tests out."""
    for item in items:
        fixtures = getattr(item, "fixturenames", ())
        if "address" in fixtures or is_workspace_example(item):
            item.add_marker("database")
        if "data" in fixtures:
            item.add_marker("slow")
    items[:] = in_turn(items)


@pytest.fixture(autouse=True)
def _workspace_for_examples(request):
    """The examples in ``Workspace``'s docstrings run on the tests' server, in a scratch folder."""
    if is_workspace_example(request.node):
        address, patch = map(request.getfixturevalue, ("address", "monkeypatch"))
        wipe(address)
        patch.chdir(request.getfixturevalue("tmp_path"))
        for name, value in variables_for(address).items():
            patch.setenv(name, value)


@pytest.fixture(scope="session", autouse=True)
def _own_environment(tmp_path_factory):
    """No test reaches the developer's workspace or server, and every server has a small heap."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("NEO4J_")]:
            patch.delenv(name)
        patch.setenv("ONCOWALK_HOME", str(tmp_path_factory.mktemp("unused") / "home"))
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # Hundreds of commands are run.
        patch.setenv("ONCOWALK_HEAP", "1g")
        patch.setenv("ONCOWALK_PAGE_CACHE", "512m")
        # Most servers here live for seconds, too short for Java's second compiler to pay.
        patch.setenv("JAVA_TOOL_OPTIONS", f"{_UNVERIFIED} -XX:TieredStopAtLevel=1")
        yield


@pytest.fixture(scope="session")
def data():
    """The folder of real data."""
    return require_data()


@pytest.fixture(scope="session")
def docker_compose_file():
    return str(Path(__file__).parent / "docker-compose.yml")


@pytest.fixture(scope="session")
def address(request, tmp_path_factory):
    """A real Neo4j: docker-compose.yml's where a Docker engine answers, else a managed one."""
    if docker_answers():
        password, port = secrets.token_hex(8), free_port()
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("NEO4J_PASSWORD", password)
            patch.setenv("ONCOWALK_BOLT_PORT", str(port))
            patch.setenv("ONCOWALK_HTTP_PORT", str(free_port()))
            services = request.getfixturevalue("docker_services")
        # `docker compose down` reads the file too, and it demands a password.
        os.environ["NEO4J_PASSWORD"] = password
        found = Address(f"bolt://127.0.0.1:{port}", "neo4j", password, "neo4j")
        services.wait_until_responsive(lambda: _answers(found), timeout=120, pause=1)
        yield found
    else:
        from oncowalk.server.managed import ManagedServer

        # Each wipe upsets the statistics, so Neo4j would plan every statement again every 10 s.
        seldom = {"dbms.cypher.min_replan_interval": "2m"}
        server = ManagedServer(tmp_path_factory.mktemp("neo4j"), overrides=seldom)
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("JAVA_TOOL_OPTIONS", _UNVERIFIED)
            server.start()
        yield server.address()
        server.stop()


def _answers(address):
    try:
        return bool(cypher(address, "RETURN 1"))
    except (neo4j.exceptions.DriverError, neo4j.exceptions.Neo4jError):
        return False


def _empty_workspace(address, request):
    from oncowalk import Workspace

    wipe(address)
    if "data" in request.fixturenames:  # A plan that suits a toy may be slow on real data.
        cypher(address, "CALL db.clearQueryCaches()")
    with Workspace(address=address) as opened:
        yield opened


workspace = pytest.fixture(_empty_workspace, name="workspace")
# For a module whose tests share what one fixture loads; it must not use `workspace` too.
module_workspace = pytest.fixture(_empty_workspace, name="module_workspace", scope="module")


@pytest.fixture
def cli(address, tmp_path):
    """The CLI, pointed at the same database as the workspace fixtures."""
    return Cli(tmp_path, **variables_for(address))


@pytest.fixture
def toy(tmp_path):
    return Toy(tmp_path / "toy")
