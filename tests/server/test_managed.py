import json
import os
import shutil
import socket
import stat
import subprocess
import sys

import psutil
import pytest

from oncowalk import Workspace
from oncowalk.errors import InputError, ServerError
from oncowalk.server.managed import ManagedServer
from tests.servers import Cli, cypher, wipe
from tests.toy import Toy, snapshot


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("a home, with spaces é")
    yield home
    ManagedServer(home / "server").stop()


@pytest.fixture
def server(home):
    return ManagedServer(home / "server")


@pytest.fixture
def cli(home, tmp_path):
    return Cli(tmp_path, ONCOWALK_HOME=home)


def servers_of(server):
    marker = f"--home-dir={server.folder}"
    return [p for p in psutil.process_iter(["cmdline"]) if marker in (p.info["cmdline"] or [])]


def test_two_first_commands_start_one_server_and_leave_it_running(cli, server, toy):
    assert "stopped" in cli("db", "status").stdout
    both = [cli.start("load", "network", toy.network) for _ in range(2)]
    messages = [process.communicate()[1] for process in both]
    assert [process.returncode for process in both] == [0, 0], messages
    assert sum("already loaded" in message for message in messages) == 1
    (process,) = servers_of(server)
    assert f"process\t{process.pid}\n" in cli("db", "status").stdout


def test_the_server_listens_on_loopback_alone_and_calls_no_one(server):
    running = server.start()
    sockets = psutil.Process(running.pid).net_connections("inet")
    listening = {s.laddr.port for s in sockets if not s.raddr}
    assert listening == {running.bolt, running.http}
    hosts = {end.ip for s in sockets for end in (s.laddr, s.raddr) if end}
    assert {host.removeprefix("::ffff:") for host in hosts} == {"127.0.0.1"}
    (server.folder / "import" / "own.csv").write_text("a\n")
    for url in ("file:///own.csv", f"http://127.0.0.1:{running.http}/"):
        with pytest.raises(Exception, match=r"(?i)not permitted|blocked|configuration"):
            cypher(server.address(), "LOAD CSV FROM $url AS row RETURN row", url=url)


def test_only_the_user_can_read_the_password(cli, server):
    password = server.address().password
    assert len(password) >= 32
    assert stat.S_IMODE(server.password_file.stat().st_mode) == 0o600
    assert stat.S_IMODE(server.folder.stat().st_mode) == 0o700
    (process,) = servers_of(server)
    done = cli("db", "status")
    shown = [*process.cmdline(), *process.environ().values(), done.stdout, repr(server.address())]
    assert not any(password in text for text in shown)
    files = [file for file in server.folder.rglob("*") if file.is_file()]
    assert [file for file in files if password.encode() in file.read_bytes()] == [
        server.password_file
    ]


def test_a_backup_brings_everything_back(cli, home, server, toy, tmp_path):
    wipe(server.address())
    with Workspace(home) as workspace:
        toy.load(workspace, *toy.loads(workspace))
        workspace.rank("TOY", ["oncowalk", "dawnrank"])
        cypher(server.address(), "CREATE (:Note {text: 'mine'})")
        saved = snapshot(server.address(), exact=True)
        cli("db", "backup", "lab.dump")
        assert "--yes" in cli.error("db", "backup", "lab.dump")
        Toy(tmp_path / "changed", seed=1).load(workspace)
        changed = snapshot(server.address(), exact=True)

        assert "--yes" in cli.error("db", "restore", "lab.dump")
        whole = (tmp_path / "lab.dump").read_bytes()
        (tmp_path / "cut.dump").write_bytes(whole[: len(whole) // 2])
        for bad in (tmp_path / "cut.dump", toy.network):
            with pytest.raises(InputError, match="damaged or is not a backup"):
                workspace.db_restore(bad)
        assert snapshot(server.address(), exact=True) == changed != saved

        cli("db", "restore", "lab.dump", stdin="y\n")
        assert snapshot(server.address(), exact=True) == saved
    assert not (server.folder / "trial").exists()


def test_a_restore_killed_between_its_renames_is_finished(tmp_path):
    server = ManagedServer(tmp_path)
    for folder in ("data.replaced", "data.restored"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "origin").write_text(folder)
    server.adopt_restored_data()
    assert [path.name for path in tmp_path.iterdir()] == ["data"]
    assert (server.data / "origin").read_text() == "data.restored"


def test_a_reused_process_id_is_never_signalled(cli, server):
    server.start()
    stranger = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    record = server.folder / "server.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"pid": stranger.pid}))
    assert "has stopped" in cli("db", "stop").stderr
    assert stranger.poll() is None
    stranger.communicate(b"\n")
    assert not servers_of(server)
    assert "was not running" in cli("db", "stop").stderr


def test_a_port_that_is_taken(cli, server):
    server.stop()
    last = json.loads((server.folder / "server.json").read_text())["bolt"]
    with socket.create_server(("127.0.0.1", last)):
        assert f"Port {last} is taken" in cli.error("db", "start", "--bolt-port", last)
        assert f":{last}\n" not in cli("db", "start").stdout
    assert server.running()


def test_too_little_memory_is_named(cli, server):
    server.stop()
    assert "too little memory" in cli.with_variables(ONCOWALK_HEAP="12m").error("status")
    assert "ONCOWALK_HEAP takes a size" in cli.with_variables(ONCOWALK_HEAP="lots").error("status")
    assert not servers_of(server)


def test_a_full_disk_is_named_and_loses_nothing(tmp_path, toy):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=160m", "tmpfs", disk]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("mounting a small disk takes root")
    filler = disk / "filler"

    def fill(task, done, total):
        if task.startswith("Writing mutations"):
            with filler.open("wb") as file:
                os.posix_fallocate(file.fileno(), 0, shutil.disk_usage(disk).free)

    workspace = Workspace(disk, progress=fill)
    try:
        toy.load(workspace, "network")
        before = snapshot(ManagedServer(disk / "server").address())
        with pytest.raises(Exception, match="is full"):
            toy.load(workspace, "mutations", "expression")
        cli = Cli(tmp_path, ONCOWALK_HOME=disk)
        assert "is full" in cli.error("status")
        filler.unlink()
        cli("db", "stop")
        assert workspace.status()["kind"].tolist() == ["network"]
        assert snapshot(ManagedServer(disk / "server").address()) == before
    finally:
        workspace.db_stop()
        subprocess.run(["umount", "--lazy", disk], check=True)


def test_db_commands_leave_an_external_server_alone(address):
    with Workspace(address=address) as workspace:
        assert not workspace.db_status().managed
        with pytest.raises(ServerError, match="Unset NEO4J_URI"):
            workspace.db_stop()
