"""Failures in reaching a publisher: which are tried again, and how each is named."""

import ssl

import pytest
import trustme

from oncowalk.downloads import download
from oncowalk.errors import DownloadError
from tests.fetching.publishers import Mirror
from tests.servers import free_port


@pytest.fixture
def server(offline):
    with Mirror({"file": b"whole"}) as server:
        yield server


@pytest.mark.parametrize("failures", [[503, 429], [None, 500]])
def test_a_passing_failure_is_tried_again(server, tmp_path, failures):
    server.failures["file"] = list(failures)
    assert download(f"{server.url}/file", tmp_path / "file", None, "").read_bytes() == b"whole"
    assert len(server.asked) == 3


@pytest.mark.parametrize(("status", "attempts"), [(503, 3), (403, 1), (404, 1)])
def test_a_lasting_failure_is_given_up(server, tmp_path, status, attempts):
    server.failures["file"] = [status] * 5
    with pytest.raises(DownloadError, match=f"answered {status}"):
        download(f"{server.url}/file", tmp_path / "file", None, "")
    assert len(server.asked) == attempts


@pytest.mark.parametrize("cause", ["answered 407", "cannot be reached"])
def test_a_proxy_is_named_without_its_password(server, tmp_path, monkeypatch, cause):
    port = server.server_port if "407" in cause else free_port()
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("https_proxy", f"http://me:secret@127.0.0.1:{port}")
    with pytest.raises(DownloadError, match=f"The proxy for .* {cause}") as caught:
        download(f"https://127.0.0.1:{server.server_port}/file", tmp_path / "file", None, "")
    assert "secret" not in str(caught.value)


def test_an_untrusted_certificate_is_named_with_a_remedy_that_works(offline, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    with Mirror({"file": b"whole"}, context) as server:
        with pytest.raises(DownloadError, match=r"TLS certificate .* REQUESTS_CA_BUNDLE"):
            download(f"{server.url}/file", tmp_path / "file", None, "")
        authority.cert_pem.write_to_path(tmp_path / "ca.pem")
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "ca.pem"))
        assert download(f"{server.url}/file", tmp_path / "file", None, "").read_bytes() == b"whole"
