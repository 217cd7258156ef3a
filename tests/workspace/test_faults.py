"""Whatever is killed, and whenever, the next command sees the old state or the new one."""

import os
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from oncowalk import Workspace
from oncowalk.errors import ServerError
from tests.crashing import CHANGE_BEGINS, CHANGE_ENDS, Crash, before_statement, crash
from tests.servers import copy_graph, variables_for, wipe
from tests.toy import Toy, snapshot


@dataclass
class Operation:
    """Something done to a loaded, ranked workspace, through the API or the CLI."""

    method: str
    arguments: tuple
    command: tuple

    def __call__(self, workspace):
        getattr(workspace, self.method)(*self.arguments)


def operations(changed):
    return {
        "load": Operation(
            "load_mutations",
            (changed.mutations, "NEW"),
            ("load", "mutations", changed.mutations, "--cohort", "NEW"),
        ),
        "replacement": Operation(
            "load_network", (changed.network,), ("load", "network", changed.network)
        ),
        "renaming": Operation("load_genes", (changed.hgnc,), ("load", "genes", changed.hgnc)),
        "removal": Operation("remove", ("cohort", "TOY"), ("remove", "cohort", "TOY", "--yes")),
        "write-back": Operation("rank", ("TOY",), ("rank", "TOY")),
    }


class Rehearsal:
    """An operation's states before and after, and the points at which to break it."""

    def __init__(self, workspace, folder, name):
        self.workspace, self.toy = workspace, Toy(folder / "toy")
        self.operation = operations(Toy(folder / "changed", seed=1))[name]
        wipe(self.address)
        self.toy.load(workspace)
        workspace.rank("TOY", options={"prior": False})
        self.old = self.state()
        self.put_back = copy_graph(self.address)
        with before_statement(0, None, CHANGE_BEGINS) as sent:
            self.operation(workspace)
        self.new = self.state()
        assert self.new != self.old
        self.first = 1
        self.last = max(n for n, text in enumerate(sent, 1) if CHANGE_ENDS in text)
        self.seen = ["new"]

    @property
    def address(self):
        return self.workspace._database().connection.address

    def reset(self):
        self.put_back(self.address)
        self.workspace.status()  # so that it has been checked for edits, as after a load

    def state(self):
        self.workspace.status()  # any command clears leftovers
        return snapshot(self.address)

    def points(self, step):
        """Yields each point with the old state in place, then checks what the break left."""
        for point in (*range(self.first + 1, self.last, step), self.last):
            if self.seen[-1] == "new":
                self.reset()
            yield point
            state = self.state()
            assert state in (self.old, self.new), f"a mix, after statement {point}"
            self.seen.append("old" if state == self.old else "new")
        assert set(self.seen[1:]) == {"old", "new"}

    def spread(self, count):
        return self.points((self.last - self.first) // (count - 1) + 1)


NAMES = ["load", "replacement", "renaming", "removal", "write-back"]


@pytest.mark.parametrize("name", NAMES)
def test_a_break_between_any_transactions(workspace, tmp_path, name):
    rehearsal = Rehearsal(workspace, tmp_path, name)
    for point in rehearsal.points(5):
        with before_statement(point, crash, CHANGE_BEGINS), pytest.raises(Crash):
            rehearsal.operation(workspace)


def run_until(point, sent, command, address):
    arguments = [point, int(sent), 0, CHANGE_BEGINS, *command]
    return subprocess.run(
        [sys.executable, "-m", "tests.crashing", *map(str, arguments)],
        cwd=Path(__file__).parents[2],
        env=os.environ | variables_for(address),
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize("name", ["load", "replacement", "removal", "write-back"])
def test_killing_the_cli(workspace, address, tmp_path, name):
    rehearsal = Rehearsal(workspace, tmp_path, name)
    for point in rehearsal.spread(3):
        done = run_until(point, signal.SIGKILL, rehearsal.operation.command, address)
        assert done.returncode == -signal.SIGKILL, done.stderr


def test_ctrl_c_exits_cleanly(workspace, address, tmp_path):
    rehearsal = Rehearsal(workspace, tmp_path, "replacement")
    for point in rehearsal.spread(3):
        done = run_until(point, signal.SIGINT, rehearsal.operation.command, address)
        assert (done.returncode, done.stderr.strip()) == (130, "Interrupted.")


@pytest.fixture(scope="module")
def managed(tmp_path_factory):
    with Workspace(tmp_path_factory.mktemp("home")) as own:
        yield own
        own.db_stop()


@pytest.mark.database
def test_killing_the_server(managed, tmp_path):
    def kill():
        os.kill(managed.db_status().pid, signal.SIGKILL)

    rehearsal = Rehearsal(managed, tmp_path, "replacement")
    rehearsal.first += 3  # once something has been written
    for point in rehearsal.spread(2):
        killing = before_statement(point, kill, CHANGE_BEGINS)
        with killing, pytest.raises(ServerError, match="is down"):
            rehearsal.operation(managed)
