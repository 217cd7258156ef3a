"""Workspace folders for tests of the managed server, and what is running in them."""

import hashlib
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import psutil
import pytest

from oncowalk import Workspace
from oncowalk.server.managed import ManagedServer
from tests.servers import cypher
from tests.toy import Toy, snapshot

_EDGES = "MATCH ()-[edge:INTERACTS]->() RETURN count(edge)"


@dataclass
class Stage:
    """A workspace folder at one moment, the graph that it holds, and where its log ends."""

    home: Path
    graph: object
    log_name: str
    log_size: int


class Interrupted(BaseException):
    pass


def make_history(folder):
    """One workspace after each of its changes. All but "stopped" are as a crash leaves them."""
    toy, home, history = Toy(folder / "toy"), folder / "live", {}
    settings = {"db.checkpoint.interval.time": "10h", "db.tx_log.rotation.size": "1MiB"}
    server = ManagedServer(home / "server", overrides=settings)

    def keep(name, graph):
        shutil.copytree(home, folder / name)
        last = log_files(home)[-1]
        history[name] = Stage(folder / name, graph, last.name, last.stat().st_size)

    def interrupt(task, done, total):
        if cypher(address, _EDGES) != edges:
            raise Interrupted

    try:
        address = server.address()
        with Workspace(home) as workspace:
            workspace.load_network(toy.network)
            keep("network", snapshot(address))
            workspace.load_mutations(toy.mutations, "A")
            cypher(address, "CREATE (:Padding {bytes: $bytes})", bytes=bytes(1 << 20))
            keep("A", snapshot(address))  # The padding has begun the log's second file.
            workspace.load_mutations(toy.mutations, "B")
            keep("B", snapshot(address))
        edges = cypher(address, _EDGES)
        cypher(address, "CREATE (:Note {text: 'written in Browser'})")
        keep("note", snapshot(address))
        with Workspace(home, progress=interrupt) as workspace, pytest.raises(Interrupted):
            workspace.load_network(Toy(folder / "other", seed=1).network)
        keep("replacing", None)
        with Workspace(home) as workspace:
            workspace.status()
        graph = snapshot(address)
    finally:
        server.stop()
    keep("stopped", graph)
    return history


def log_folder(home, database="neo4j"):
    return home / "server" / "data" / "transactions" / database


def log_files(home):
    return sorted(log_folder(home).glob("neostore.*"), key=lambda file: int(file.suffix[1:]))


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and file.name != "lock")
    return {file: hashlib.sha256(file.read_bytes()).digest() for file in files}


def java_in(folder):
    """The Java programs that work in the folder, or below it."""
    return [
        process
        for process in psutil.process_iter(["name", "cwd"])
        if process.info["name"] == "java"
        and Path(process.info["cwd"] or "/").is_relative_to(folder)
    ]


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def unshare(*options):
    """The command that runs another in new namespaces; the test is skipped if that is refused."""
    for user in ([], ["--map-root-user"]) if shutil.which("unshare") else []:
        command = ["unshare", *user, *options]
        if subprocess.run([*command, "true"], capture_output=True).returncode == 0:
            return command
    pytest.skip("this account may not make namespaces with unshare")
