import shutil

import pytest

from tests.server.homes import java_in, make_history


@pytest.fixture(scope="session")
def history(tmp_path_factory):
    return make_history(tmp_path_factory.mktemp("history"))


@pytest.fixture
def copy_of(history, tmp_path):
    """``copy_of("stopped")`` is a workspace folder of the test's own; its server ends with it."""
    yield lambda stage: shutil.copytree(history[stage].home, tmp_path / stage)
    for process in java_in(tmp_path):
        process.kill()
