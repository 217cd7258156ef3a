import os
import pickle
import shutil

import pytest
from filelock import FileLock

from tests.server.homes import java_in, make_history


@pytest.fixture(scope="session")
def history(tmp_path_factory):
    """Made by whichever worker needs it first."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    record = shared / "history.pickle"
    with FileLock(shared / "history.lock"):
        if not record.exists():
            record.write_bytes(pickle.dumps(make_history(tmp_path_factory.mktemp("history"))))
    return pickle.loads(record.read_bytes())


@pytest.fixture
def copy_of(history, tmp_path):
    """``copy_of("stopped")`` is a workspace folder of the test's own; its server ends with it."""
    yield lambda stage: shutil.copytree(history[stage].home, tmp_path / stage)
    for process in java_in(tmp_path):
        process.kill()
