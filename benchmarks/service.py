"""The service on twenty real cohorts: its pages' times, alone and while all else goes wrong.

    python -m benchmarks.service HOME

HOME is a workspace for this benchmark alone. It is built on the first run, and kept.
"""

import argparse
import json
import random
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from os import environ
from pathlib import Path
from statistics import median

import requests

from benchmarks.timing import print_table
from oncowalk import Workspace
from tests.real_data import require_data
from tests.servers import free_port

COHORTS = 20
READERS = 20
WARMING_SECONDS = 20
RUNAWAYS = {
    "time": "MATCH (a:Gene), (b:Gene), (c:Gene) WHERE a.name < b.name + c.name RETURN count(*)",
    "memory": "UNWIND range(1, 2000000000) AS n RETURN size(collect([n, 'x' + n]))",
}


def build(home: Path) -> list[str]:
    """The names of the smallest cohorts, now loaded and ranked, with the smallest as an atlas."""
    data = require_data()
    found = [*data.glob("mutations/*.maf.gz"), *data.glob("atlas/*.RDs")]
    smallest = sorted(found, key=lambda file: file.stat().st_size)[:COHORTS]
    files = {file.name.partition(".")[0]: file for file in smallest}

    def path(name: str | Path) -> str:
        return json.dumps(str(data / name))

    study = f"""
genes = {path("genes/hgnc_complete_set.txt.gz")}
gene_features = [{path("genes/gene_length.txt")}]
network = {{ file = {path("networks/dawnrank_network.csv")}, name = "dawnrank", directed = true, reverse = true }}
domains = {path("genes/protein_domains.RDs")}
pathways = {path("pathways/reactome.gmt.gz")}
atlas = {json.dumps(list(files)[:12])}
"""  # noqa: E501
    study += "".join(
        f"[cohorts.{name}]\nmutations = {path(file)}\n" for name, file in files.items()
    )
    home.mkdir(parents=True, exist_ok=True)
    (home / "study.toml").write_text(study, encoding="utf-8")
    with Workspace(home) as workspace:
        workspace.run(home / "study.toml")
    return list(files)


class Site:
    def __init__(self, link: str) -> None:
        self._root, _, self._token = link.strip().partition("/?token=")

    def get(self, path: str, **query: str) -> tuple[int, float]:
        """The status, and the milliseconds that the whole answer took."""
        start, signed = time.perf_counter(), {"Authorization": f"Bearer {self._token}"}
        status = requests.get(self._root + path, query, headers=signed, timeout=600).status_code
        return status, 1000 * (time.perf_counter() - start)

    def row(self, what: str, paths: list[str]) -> dict[str, object]:
        return _row(what, list(map(self.get, paths)))

    def row_during(
        self, what: str, paths: list[str], work: Callable[[], object]
    ) -> dict[str, object]:
        """Each reader asks for a page about every second."""
        ended = threading.Event()

        def read(seed: int) -> list[tuple[int, float]]:
            answers, chance = [], random.Random(seed)
            while not ended.wait(2 * chance.random()):
                answers.append(self.get(chance.choice(paths)))
            return answers

        with ThreadPoolExecutor(READERS) as pool:
            readers = pool.map(read, range(READERS))
            try:
                work()
            finally:
                ended.set()
            return _row(what, [answer for answers in readers for answer in answers])


def _row(what: str, answers: list[tuple[int, float]]) -> dict[str, object]:
    times = sorted(ms for _, ms in answers)
    return {
        "what": what,
        "requests": len(times),
        "errors": sum(status != 200 for status, _ in answers),
        "median ms": median(times),
        "95% ms": times[len(times) * 95 // 100],
        "slowest ms": times[-1],
    }


@contextmanager
def serving(home: Path) -> Iterator[Site]:
    command = [sys.executable, "-m", "oncowalk", "serve", "--port", "0"]
    variables = environ | {"ONCOWALK_HOME": str(home)}
    with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Site(process.stdout.readline())
        finally:
            process.terminate()


def measure(home: Path, cohorts: list[str]) -> Iterator[dict[str, object]]:
    with Workspace(home) as workspace, serving(home) as site:
        best = workspace.query("shared-genes", {"cohorts": 1})["gene"].head(38)
        genes = [f"/genes/{gene}" for gene in (*best, "TTN", "MUC16")]
        pages = [f"/cohorts/{cohort}" for cohort in cohorts]
        yield site.row("The first gene page, at once after a start", ["/genes/NRAS?cohort="])
        time.sleep(WARMING_SECONDS)
        yield site.row("Gene pages, each for the first time", genes)
        yield site.row("Gene pages again", genes)
        yield site.row("Cohort pages, each for the first time", pages)
        yield site.row("Cohort pages again", pages)

        def run_away() -> None:
            with ThreadPoolExecutor() as pool:
                asked = pool.map(lambda it: site.get("/api/query", cypher=it), RUNAWAYS.values())
                for name, (status, ms) in zip(RUNAWAYS, asked, strict=True):
                    print(f"The query that runs out of {name}: {status} after {ms / 1000:.1f} s")

        def load_and_rank() -> None:
            workspace.load_mutations(require_data() / "mutations/LAML.maf.gz", "ADDED")
            workspace.rank("ADDED")

        yield site.row_during("20 readers, during two runaway queries", genes + pages, run_away)
        yield site.row_during(
            "20 readers, during a load and a ranking", genes + pages, load_and_rank
        )
        yield site.row("The new cohort", ["/api/cohorts/ADDED?table=drivers"])
        workspace.remove("cohort", "ADDED")
        workspace.db_stop()
        workspace.db_start(bolt_port=free_port())
        yield site.row("After Neo4j restarted on another port", genes[:5])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    folder = parser.parse_args().home
    print_table(list(measure(folder, build(folder))))
