import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from oncowalk.errors import InputError
from tests.toy import Toy, snapshot


def test_the_demo_finds_drivers_and_its_advice_works_as_printed(workspace, address, cli, tmp_path):
    def shell(line):
        """With the environment's programs off PATH, as after `make demo`."""
        variables = os.environ | cli.variables | {"PATH": os.defpath}
        done = subprocess.run(
            line,
            shell=True,
            cwd=tmp_path,
            env=variables,
            input="y\n",
            text=True,
            capture_output=True,
        )
        assert done.returncode == 0, done.stderr
        return done

    (tmp_path / "bin").symlink_to(Path(sys.executable).parent)
    done = shell("bin/oncowalk demo --to 'my demo'")
    header, *rows = (line.split("\t") for line in done.stdout.splitlines())
    assert (header[:3], len(rows)) == (["rank", "gene", "score"], 30)
    assert "simulated" in done.stderr
    assert rows[0][1] in (tmp_path / "my demo/report.html").read_text(encoding="utf-8")

    planted = pd.read_csv(tmp_path / "my demo/DEMO.planted.tsv", sep="\t")["gene"]
    ranking = workspace.run(tmp_path / "my demo/study.toml")
    best = ranking.groupby("method").head(len(planted))
    found = best["gene"].isin(planted).groupby(best["method"]).sum().to_dict()
    assert {m: int(n) for m, n in re.findall(r"^  (\S+) +(\d+) \(", done.stderr, re.M)} == found
    assert found["oncowalk"] > found["frequency"]
    assert found["driver-irw"] >= 4  # chance gives fewer than one

    status = workspace.status()
    assert {"atlas", "pathways-result", "modules", "pairs", "survival"} <= set(status["kind"])
    fatal = "MATCH (g)-[s:SURVIVAL_IN]->() WHERE s.q_value < 0.01 RETURN g.symbol AS gene"
    assert workspace.query(fatal)["gene"].tolist() == [planted[0]]
    assert workspace.query("atlas-genes")["gene"].isin(planted).sum() >= 10

    advice = re.findall(r"^  (bin/oncowalk .*)", done.stderr, re.M)
    assert [line.split()[1] for line in advice] == [
        "explain",
        "rank",
        "evaluate",
        "fetch",
        "remove",
        "serve",
    ]
    for line in advice:
        if line.split()[1] not in ("fetch", "serve"):
            shell(line)
    assert not snapshot(address)


def test_the_demo_overwrites_nothing_of_the_users(workspace, address, tmp_path):
    for name in ("study.toml", "network.tsv", "report.html"):
        folder = tmp_path / f"has-{name}"
        folder.mkdir()
        (folder / name).write_text("mine")
        with pytest.raises(InputError, match=f"would overwrite .*{name}"):
            workspace.demo(folder)
        assert [path.read_text() for path in folder.iterdir()] == ["mine"]

    toy = Toy(tmp_path / "toy").folder
    for kind, load in (
        ("network", lambda: workspace.load_network(toy / "net.tsv", name="Demo")),
        ("cohort", lambda: workspace.load_seeds(toy / "seeds.txt", "Demo")),
    ):
        load()
        before = snapshot(address, exact=True)
        with pytest.raises(InputError, match="needs the name 'Demo'"):
            workspace.demo(tmp_path / "new")
        assert snapshot(address, exact=True) == before
        assert not (tmp_path / "new").exists()
        workspace.remove(kind, "Demo")


def test_real_data_ranks_as_if_the_demo_were_not_there(workspace, data, tmp_path):
    def ranked():
        table = workspace.rank("BRCA", "all")
        return table, [run.inputs for run in table.attrs["runs"]]

    demo = workspace.demo(tmp_path / "demo")
    example, stages = data / "dawnrank_example", []
    workspace.load_mutations(example / "mutations.tsv.gz", "BRCA")
    stages.append(ranked())
    workspace.load_network(example / "network.tsv", directed=True)
    workspace.load_seeds(data / "seeds/BRCA.txt", "BRCA")
    stages.append(ranked())

    again = workspace.demo(tmp_path / "demo")
    assert len(again.rankings.attrs["reused"]) == 3
    assert again.recovery.equals(demo.recovery)

    workspace.remove("study", str(demo.study))
    stages.append(ranked())
    workspace.remove("network")
    workspace.remove("seeds", cohort="BRCA")
    stages.append(ranked())
    for (beside, used), (alone, needed) in (stages[1:3], stages[::3]):
        assert used == needed
        pd.testing.assert_frame_equal(beside, alone)
