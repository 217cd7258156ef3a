"""A scratch workspace, and the time and peak memory of whole commands on it."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from oncowalk import Workspace
from oncowalk.queries.store.sources import list_sources, switch
from oncowalk.workspace.schema import BETWEENNESS

# Linux counts a parent's memory into its child's peak, so a small process stands between.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
# The CLI, which also reports how long it spent in the API: from opening a Workspace to closing it.
_COMMAND = """
import contextlib, sys, time
from oncowalk.commands import terminal
plain = terminal.workspace
@contextlib.contextmanager
def timed():
    with plain() as opened:
        start = time.perf_counter()
        yield opened
    print("API seconds:", time.perf_counter() - start, file=sys.stderr)
terminal.workspace = timed
from oncowalk.cli import main
main()
"""


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    api_seconds: float
    megabytes: int


@dataclass(frozen=True)
class Scratch:
    folder: Path
    workspace: Workspace

    def _once(self, *arguments: object) -> Cost:
        variables = {key: value for key, value in os.environ.items() if "NEO4J" not in key}
        done = subprocess.run(
            [sys.executable, "-c", _MEASURE, sys.executable, "-c", _COMMAND, *map(str, arguments)],
            cwd=self.folder,
            env=variables | {"ONCOWALK_HOME": str(self.folder / "home")},
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise RuntimeError(f"{arguments} failed: {done.stderr}")
        seconds, peak = done.stdout.split()
        megabytes = int(peak) >> (20 if sys.platform == "darwin" else 10)
        api_seconds = sum(map(float, re.findall(r"API seconds: (.*)", done.stderr)))
        return Cost(float(seconds), api_seconds, megabytes)

    def command(self, *arguments: object, repeats: int = 1, afresh: bool = False) -> Cost:
        """The CLI's quickest of ``repeats`` runs; ``afresh``, with no stored betweenness."""
        costs = []
        for _ in range(repeats):
            if afresh:
                self.forget_betweenness()
            costs.append(self._once(*arguments))
        return min(costs)

    def forget_betweenness(self) -> None:
        database = self.workspace._database()
        with database.writing() as writer, database.changing(writer):
            sources = list_sources(writer.connection)
            switch(writer, [], [source for source in sources if source.kind == BETWEENNESS.name])


@contextmanager
def scratch() -> Iterator[Scratch]:
    """An empty workspace on a managed server of its own, gone afterwards."""
    with tempfile.TemporaryDirectory() as folder, Workspace(Path(folder, "home")) as workspace:
        start = time.perf_counter()
        workspace.db_start()
        print(f"(A new server took {time.perf_counter() - start:.1f} s.)", file=sys.stderr)
        try:
            yield Scratch(Path(folder), workspace)
        finally:
            workspace.db_stop()
