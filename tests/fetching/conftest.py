import pytest

from oncowalk import Workspace
from tests.fetching.publishers import Mirror, published
from tests.servers import free_port


@pytest.fixture(scope="session")
def _published(data):
    return published(data)


@pytest.fixture
def offline(tmp_path, monkeypatch):
    """An empty cache, and a mirror that does not answer."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("oncowalk.downloads.PAUSES", (0, 0))
    monkeypatch.setenv("ONCOWALK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("ONCOWALK_DATA_MIRROR", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def mirror(offline, _published, monkeypatch):
    with Mirror(dict(_published)) as server:
        monkeypatch.setenv("ONCOWALK_DATA_MIRROR", server.url)
        yield server


@pytest.fixture
def fetch(offline):
    """``Workspace.fetch``, which needs no database."""
    return Workspace().fetch
