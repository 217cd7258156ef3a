"""Whose server it is: another machine's, an earlier version's, or that of a moved folder."""

import json
import os
import socket
import subprocess
import sys

import pytest

from oncowalk import Workspace
from oncowalk.errors import ServerError
from oncowalk.server.java import SERVER_CLASS
from oncowalk.server.managed import ManagedServer
from tests.server.homes import contents, java_in, unshare, wait_until
from tests.servers import free_port
from tests.toy import snapshot

pytestmark = [pytest.mark.database, pytest.mark.slow]

# Runs each line of its input as an oncowalk command, and answers with one line.
_MACHINE = """
import json, socket, subprocess, sys
socket.sethostname(sys.argv[1])
for line in sys.stdin:
    command = [sys.executable, "-m", "oncowalk", *line.split()]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    print(json.dumps([done.returncode, done.stdout + done.stderr]), flush=True)
"""


class Machine:
    """A host with its own name and processes, which all die when it is switched off."""

    def __init__(self, name, home):
        self._process = subprocess.Popen(
            [
                *unshare("--pid", "--uts", "--fork", "--mount-proc"),
                sys.executable,
                "-c",
                _MACHINE,
                name,
            ],
            cwd=home.parent,
            env=os.environ | {"ONCOWALK_HOME": str(home)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def __call__(self, command):
        print(command, file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._process.communicate()


def records(server):
    """What a running server does not itself change."""
    own = (server.folder / "logs", server.folder / "tmp", server.data)
    files = contents(server.folder)
    return {
        file: digest
        for file, digest in files.items()
        if not any(file.is_relative_to(folder) for folder in own)
    }, server.data.stat().st_ino


def test_a_second_machine_touches_nothing_and_a_move_is_survived(history, copy_of, tmp_path):
    home = copy_of("stopped")
    server = ManagedServer(home / "server")
    running = server.start()
    before = records(server)
    (tmp_path / "old.dump").touch()
    with Machine("node2", home) as second:
        refused = [
            "status",
            "db start",
            "db stop",
            "db backup new.dump",
            "db restore old.dump --yes",
        ]
        for command in refused:
            status, output = second(command)
            assert status == 1
            assert f"running on host {socket.gethostname()}." in output, command
        status, output = second("db status")
        assert status == 0
        assert f"host\t{socket.gethostname()}\n" in output
    assert (records(server), server.running()) == (before, running)

    moved = home.rename(tmp_path / "moved")
    wait_until(lambda: not java_in(moved))
    assert snapshot(ManagedServer(moved / "server").address()) == history["stopped"].graph
    assert not home.exists()


def test_a_holder_keeps_the_workspace_only_while_it_lives(history, copy_of):
    home = copy_of("stopped")
    with Workspace(home) as workspace:
        with Machine("node7", home) as holder:
            assert holder("db start")[0] == 0
            with pytest.raises(ServerError, match="running on host node7"):
                workspace.status()
            # As on a shared file system that keeps its locks to each machine.
            lock = home / "server" / "data" / "databases" / "store_lock"
            lock.unlink()
            lock.touch()
            with pytest.raises(ServerError, match="running on host node7"):
                workspace.db_stop()
            assert workspace.db_status().host == "node7"
        assert workspace.db_start().host is None
    assert snapshot(ManagedServer(home / "server").address()) == history["stopped"].graph


def start_as_version_0_1(server):
    """With no launcher and no lease."""
    ports = {"bolt": free_port(), "http": free_port()}
    log = server.folder / "logs" / "console.log"
    places = [f"--home-dir={server.folder}", f"--config-dir={server.folder / 'conf'}"]
    with log.open("wb") as output:
        java = server.prepared(**ports)
        process = java._start([SERVER_CLASS, *places, "--console-mode"], stdout=output)
    (server.folder / "server.json").write_text(json.dumps({"pid": process.pid} | ports))
    server.recovery.record.unlink()
    wait_until(lambda: " Started." in log.read_text())
    return process


def test_a_server_that_version_0_1_left_running_is_used_and_stopped(copy_of):
    home = copy_of("stopped")
    process = start_as_version_0_1(ManagedServer(home / "server"))
    with Workspace(home) as workspace:
        assert workspace.db_start().pid == process.pid
        assert workspace.db_stop()
    assert process.wait() == 0
