"""Starting, stopping, backing up and restoring the managed server."""

import json
import os
import shutil
import signal
import socket
import stat
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from oncowalk import Workspace
from oncowalk.errors import InputError, ServerError
from oncowalk.server.managed import ManagedServer
from oncowalk.system import cache_folder
from tests.server.homes import contents, java_in, log_files, unshare, wait_until
from tests.servers import Cli, cypher
from tests.toy import snapshot

pytestmark = [pytest.mark.database, pytest.mark.slow]

LATIN_1 = os.fsdecode(b"caf\xe9")


@pytest.fixture(scope="module")
def home(history, tmp_path_factory):
    """Shared: a test may find its server up or down, and must leave its graph as it was."""
    home = tmp_path_factory.mktemp("shared") / "a home, with spaces é"
    shutil.copytree(history["stopped"].home, home)
    yield home
    ManagedServer(home / "server").stop()


@pytest.fixture
def server(home):
    return ManagedServer(home / "server")


@pytest.fixture
def cli(home, tmp_path):
    return Cli(tmp_path, ONCOWALK_HOME=home)


@pytest.fixture(scope="module")
def backup(home, tmp_path_factory):
    file = tmp_path_factory.mktemp("backup") / "lab.dump"
    with Workspace(home) as workspace:
        workspace.db_backup(file)
    return file


def test_two_first_commands_start_one_server_and_leave_it_running(tmp_path, toy):
    home = tmp_path / "new é"
    cli = Cli(tmp_path, ONCOWALK_HOME=home, LC_ALL="C")
    assert "stopped" in cli("db", "status").stdout
    try:
        both = [cli.start("load", "network", toy.network) for _ in range(2)]
        messages = [process.communicate()[1] for process in both]
        assert [process.returncode for process in both] == [0, 0], messages
        assert sum("already loaded" in message for message in messages) == 1
        (process,) = java_in(home)
        assert f"process\t{process.pid}\n" in cli("db", "status").stdout
    finally:
        ManagedServer(home / "server").stop()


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
    (process,) = java_in(server.folder)
    done = cli("db", "status")
    shown = [*process.cmdline(), *process.environ().values(), done.stdout, repr(server.address())]
    assert not any(password in text for text in shown)
    files = [file for file in server.folder.rglob("*") if file.is_file()]
    assert [file for file in files if password.encode() in file.read_bytes()] == [
        server.password_file
    ]


def test_a_backup_brings_back_a_damaged_workspace(backup, history, copy_of, tmp_path):
    home = copy_of("B")
    damaged = log_files(home)[-1]
    os.truncate(damaged, 200)
    cli = Cli(tmp_path, ONCOWALK_HOME=home)
    assert "--yes" in cli.error("db", "backup", backup)
    assert "--yes" in cli.error("db", "restore", backup)
    cli("db", "restore", backup, stdin="y\n")
    assert snapshot(ManagedServer(home / "server").address()) == history["stopped"].graph
    assert [file.stat().st_size for file in home.glob(f"server/damaged/*/{damaged.name}")] == [200]
    assert not (home / "server" / "trial").exists()
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600


def test_a_damaged_backup_replaces_nothing(backup, copy_of, tmp_path):
    home = copy_of("stopped")
    before = contents(home)
    whole = backup.read_bytes()
    for bad in (whole[: len(whole) // 2], b"source\ttarget\n"):
        (tmp_path / "bad.dump").write_bytes(bad)
        with Workspace(home) as workspace, pytest.raises(InputError, match="damaged or is not a"):
            workspace.db_restore(tmp_path / "bad.dump")
    assert contents(home) == before


@pytest.mark.parametrize("sent", [signal.SIGTERM, signal.SIGKILL], ids=lambda sent: sent.name)
def test_an_interrupted_restore_leaves_nothing(backup, copy_of, sent):
    home = copy_of("stopped")
    before = contents(home)
    at_first_statement = [sys.executable, "-m", "tests.crashing", "1", str(int(sent)), "0", ""]
    done = subprocess.run(
        [*at_first_statement, "db", "restore", backup, "--yes"],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"ONCOWALK_HOME": str(home)},
        capture_output=True,
    )
    assert done.returncode in (-sent, 128 + sent, 128 + signal.SIGINT), done.stderr
    wait_until(lambda: not java_in(home))
    with Workspace(home) as workspace:
        assert not workspace.db_status().running
    assert contents(home) == before


def test_a_killed_backup_leaves_nothing(cli, server, tmp_path):
    (folder := tmp_path / LATIN_1).mkdir()
    (folder / "lab.dump").write_text("the last backup")
    process = cli.start("db", "backup", folder / "lab.dump", "--yes")
    wait_until(lambda: any(folder.glob("*/lab.dump")) or process.poll() is not None)
    process.kill()
    assert "Traceback" not in process.communicate()[1]
    wait_until(lambda: not java_in(server.folder))
    cli("db", "status")
    assert [file.read_text() for file in folder.iterdir()] == ["the last backup"]


def test_a_read_only_cache_is_enough(server, home, tmp_path):
    def start(cache):
        script = 'mount --bind -o ro "$ONCOWALK_CACHE" "$ONCOWALK_CACHE" && exec "$@"'
        command = ["sh", "-c", script, "sh", sys.executable, "-m", "oncowalk", "db", "start"]
        return subprocess.run(
            [*unshare("--mount"), *command],
            env=os.environ | {"ONCOWALK_HOME": str(home), "ONCOWALK_CACHE": str(cache)},
            capture_output=True,
            text=True,
        )

    server.stop()
    assert "jars, and cannot be written" in start(tmp_path).stderr
    done = start(cache_folder())
    assert done.returncode == 0, done.stderr


def test_a_stop_is_clean_without_signals(server, monkeypatch):
    cypher(server.address(), "CREATE (:Brief)")
    cypher(server.address(), "MATCH (brief:Brief) DELETE brief")
    monkeypatch.setattr(psutil.Process, "terminate", psutil.Process.kill)
    assert server.stop()
    assert (server.folder / "logs" / "console.log").read_text().endswith(" Stopped.\n")
    assert not server.recovery.is_needed()


@pytest.mark.parametrize(
    ("variable", "name", "fault"),
    [
        ("ONCOWALK_HOME", LATIN_1, r"caf\xe9/server, because its name is not valid UTF-8"),
        ("ONCOWALK_CACHE", LATIN_1, r"caf\xe9, because its name is not valid UTF-8"),
        ("ONCOWALK_CACHE", "a:b", "contains ':'"),
    ],
)
def test_a_folder_that_java_cannot_name_is_refused(tmp_path, variable, name, fault):
    cli = Cli(tmp_path, ONCOWALK_HOME=tmp_path / "home")
    message = cli.with_variables(**{variable: tmp_path / name}).error("db", "start")
    assert fault in message
    assert f"set {variable}" in message
    assert not (tmp_path / name).exists()


def test_a_restore_killed_between_its_renames_is_finished(tmp_path):
    server = ManagedServer(tmp_path)
    for folder in ("data.replaced", "data.restored"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "origin").write_text(folder)
    server.adopt_restored_data()
    assert [path.name for path in tmp_path.iterdir()] == ["data"]
    assert (server.data / "origin").read_text() == "data.restored"


def test_a_port_that_is_taken(cli, server):
    server.stop()
    last = json.loads((server.folder / "server.json").read_text())["bolt"]
    with socket.create_server(("127.0.0.1", last)):
        assert f"Port {last} is taken" in cli.error("db", "start", "--bolt-port", last)
        assert f":{last}\n" not in cli("db", "start").stdout
    assert server.running()


def test_a_reused_process_id_is_never_signalled(cli, server):
    server.start()
    stranger = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    record = server.folder / "server.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"pid": stranger.pid}))
    assert "has stopped" in cli("db", "stop").stderr
    assert stranger.poll() is None
    stranger.communicate(b"\n")
    assert not java_in(server.folder)
    assert "was not running" in cli("db", "stop").stderr


def test_too_little_memory_is_named(cli, server):
    server.stop()
    assert "too little memory" in cli.with_variables(ONCOWALK_HEAP="4m").error("status")
    assert "ONCOWALK_HEAP takes a size" in cli.with_variables(ONCOWALK_HEAP="lots").error("status")
    assert not java_in(server.folder)


def test_a_full_disk_is_named_and_loses_nothing(history, tmp_path, toy):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=160m", "tmpfs", disk]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("mounting a small disk takes root")
    shutil.copytree(history["network"].home, disk, dirs_exist_ok=True)
    filler = disk / "filler"

    def fill(task, done, total):
        if task.startswith("Writing mutations"):
            with filler.open("wb") as file:
                os.posix_fallocate(file.fileno(), 0, shutil.disk_usage(disk).free)

    workspace = Workspace(disk, progress=fill)
    try:
        with pytest.raises(Exception, match="is full"):
            toy.load(workspace, "mutations", "expression")
        cli = Cli(tmp_path, ONCOWALK_HOME=disk)
        assert "is full" in cli.error("status")
        filler.unlink()
        cli("db", "stop")
        assert workspace.status()["kind"].tolist() == ["network"]
        assert snapshot(ManagedServer(disk / "server").address()) == history["network"].graph
    finally:
        workspace.db_stop()
        subprocess.run(["umount", "--lazy", disk], check=True)


def test_db_commands_leave_an_external_server_alone(address):
    with Workspace(address=address) as workspace:
        assert not workspace.db_status().managed
        with pytest.raises(ServerError, match="Unset NEO4J_URI"):
            workspace.db_stop()
