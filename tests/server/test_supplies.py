"""The jars, the launcher, the compose file and the sizing of memory."""

import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from oncowalk.errors import DownloadError
from oncowalk.model import no_progress
from oncowalk.server import jars, settings
from oncowalk.server.java import LAUNCHER_FOLDER
from scripts.compile_launcher import compile_launcher
from scripts.write_compose import COMPOSE, compose_text


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A loopback repository that holds the one jar that is pinned."""
    jar = tmp_path / "org" / "example" / "tool" / "1" / "tool-1.jar"
    jar.parent.mkdir(parents=True)
    jar.write_bytes(b"whole")
    pins = tmp_path / "jars.txt"
    pins.write_text(f"{jars._sha256(b'whole')} {jar.relative_to(tmp_path).as_posix()}\n")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setattr(jars, "PINS", pins)
        monkeypatch.setattr("oncowalk.downloads.PAUSES", (0,))
        monkeypatch.setenv("ONCOWALK_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("ONCOWALK_MAVEN_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        yield jar
        server.shutdown()


def test_a_damaged_download_is_named_and_not_kept(mirror, tmp_path):
    mirror.write_bytes(b"who")
    with pytest.raises(DownloadError, match=r"tool-1\.jar is damaged"):
        jars.ensure_jars(no_progress)
    assert [file.name for file in (tmp_path / "cache").glob("*/*")] in ([], ["lock"])


def test_a_jar_damaged_in_the_cache_is_fetched_again(mirror):
    (cached,) = jars.ensure_jars(no_progress).glob("*.jar")
    cached.write_bytes(b"who")
    jars.ensure_jars(no_progress)
    assert cached.read_bytes() == b"whole"
    mirror.unlink()
    assert jars.ensure_jars(no_progress) == cached.parent


def test_the_pins_and_the_compose_file_are_of_one_version():
    assert f"/neo4j-{jars.NEO4J_VERSION}.jar\n" in jars.PINS.read_text()
    assert COMPOSE.read_text() == compose_text(), "run scripts/write_compose.py"


def test_only_the_user_can_have_neo4j_cut_a_damaged_log():
    assert not any("corrupted" in key for key in settings.shared_settings(7687))
    assert 'corrupted__log__files: "${ONCOWALK_STRICT_LOG:-true}"' in COMPOSE.read_text()


@pytest.mark.slow
def test_the_launcher_is_compiled_from_its_source(tmp_path):
    version = shutil.which("javac") and subprocess.run(["javac", "-version"], capture_output=True)
    if not version or not version.stdout.startswith(b"javac 17."):
        pytest.skip("only javac 17 gives the same bytes")
    compile_launcher(tmp_path)
    compiled = (tmp_path / "Launcher.class").read_bytes()
    assert compiled == (LAUNCHER_FOLDER / "Launcher.class").read_bytes(), "compile it again"


@pytest.mark.parametrize(("gigabytes", "heap", "cache"), [(4, 1024, 512), (24, 4096, 3072)])
def test_memory_follows_the_machine(monkeypatch, gigabytes, heap, cache):
    monkeypatch.delenv("ONCOWALK_HEAP")
    monkeypatch.delenv("ONCOWALK_PAGE_CACHE")
    monkeypatch.setattr(settings, "total_memory", lambda: gigabytes << 30)
    assert settings.Memory.for_machine() == settings.Memory(heap, cache)
