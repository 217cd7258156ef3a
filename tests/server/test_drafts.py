"""What ``atomic_write`` leaves when its process is killed, and who may remove it."""

import os
import socket
import subprocess
import sys

import pytest

from oncowalk.system import atomic_write, clear_drafts

_WRITER = """
import sys
from pathlib import Path
from oncowalk.system import atomic_write
with atomic_write(Path(sys.argv[1])) as draft:
    draft.write_text("new")
    print(flush=True)
    input()
"""


@pytest.fixture
def target(tmp_path, monkeypatch):
    monkeypatch.setenv("ONCOWALK_CACHE", str(tmp_path / "cache"))
    (tmp_path / "results").mkdir()
    (tmp_path / "results" / "genes.tsv").write_text("old")
    return tmp_path / "results" / "genes.tsv"


@pytest.fixture
def writer(target):
    """A process that is half way through replacing the target."""
    command = [sys.executable, "-c", _WRITER, target]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        yield process
        process.kill()


def kill(process):
    process.kill()
    process.wait()


def test_a_killed_writers_draft_is_found_from_anywhere(writer, target, tmp_path):
    kill(writer)
    assert len(list(target.parent.iterdir())) == 2
    clear_drafts()
    assert [file.read_text() for file in target.parent.iterdir()] == ["old"]
    assert not any((tmp_path / "cache").iterdir())


def test_the_next_write_beside_it_needs_no_cache(writer, target, monkeypatch):
    kill(writer)
    monkeypatch.setenv("ONCOWALK_CACHE", str(target / "not a folder"))
    with atomic_write(target) as draft:
        draft.write_text("newer")
    assert [file.read_text() for file in target.parent.iterdir()] == ["newer"]


def test_a_live_writers_draft_is_left_alone(writer, target):
    clear_drafts()
    clear_drafts(target.parent)
    writer.communicate(b"\n")
    assert [file.read_text() for file in target.parent.iterdir()] == ["new"]


def test_another_machines_draft_is_left_for_a_day(writer, target, monkeypatch):
    kill(writer)
    monkeypatch.setattr(socket, "gethostname", lambda: "another machine")
    clear_drafts()
    (folder,) = target.parent.glob(".*")
    for part in (folder, *folder.iterdir()):
        os.utime(part, (0, 0))
    clear_drafts()
    assert list(target.parent.iterdir()) == [target]
