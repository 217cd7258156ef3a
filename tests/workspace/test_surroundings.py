"""Odd folders, streams and study files give a result or a short message, never a traceback."""

import os
import subprocess
import sys

import pytest

from oncowalk.errors import InputError
from oncowalk.workspace.run.study import read_study
from tests.servers import variables_for
from tests.toy import Toy

posix_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's files and shell")


@posix_only
def test_a_study_in_a_folder_with_a_latin_1_name(workspace, address, tmp_path):
    toy = Toy(tmp_path / os.fsdecode(b"donn\xe9es"))
    toy.seeds.rename(toy.folder / os.fsdecode(b"g\xe8nes.txt"))
    study = toy.folder / "study.toml"
    study.write_text('cohorts.TOY.mutations = "calls.maf"')
    steps = ["run study.toml -o $PWD/out.tsv", "load seeds g*.txt --cohort TOY", "status"]
    steps += ["report TOY -o $PWD/r.html", "remove study $PWD/study.toml -y"]
    done = shell(" && ".join(f"$ONCOWALK {step}" for step in steps), address, toy.folder)
    assert done.returncode == 0, done.stderr
    assert (toy.folder / "out.tsv").is_file()
    assert workspace.status()["kind"].tolist() == ["seeds", "scores"]


def shell(script, address, folder, **variables):
    environment = os.environ | variables_for(address) | variables
    environment["ONCOWALK"] = f"{sys.executable} -m oncowalk"
    return subprocess.run(["sh", "-c", script], cwd=folder, env=environment, capture_output=True)


@posix_only
def test_streams_that_are_ascii_closed_or_full(workspace, address, toy, tmp_path):
    toy.load(workspace, "mutations", cohort="乳腺癌")
    done = shell("$ONCOWALK status", address, tmp_path, PYTHONIOENCODING="ascii")
    assert "乳腺癌\tmutations" in done.stdout.decode()
    for script, code, message in [
        ("$ONCOWALK rank 乳腺癌 -m frequency >&- <&-", 0, "genes ranked"),
        ("$ONCOWALK status 2>&-", 0, ""),
        ("$ONCOWALK status > /dev/full", 1, "The disk is full"),
        ("$ONCOWALK query 'UNWIND range(1, 99999) AS n RETURN n' | head -n 1", 0, ""),
    ]:
        done = shell(script, address, tmp_path)
        assert (done.returncode, message in done.stderr.decode()) == (code, True), done.stderr
        assert b"Traceback" not in done.stderr
        assert b"Exception" not in done.stderr


@pytest.mark.parametrize(
    "text",
    [
        "genes = " + "[" * 5000 + "]" * 5000,
        "genes = " + "{a = " * 300 + "1" + "}" * 300,
        "rank = {cohorts = 'A', set = {" + "a." * 500 + "b = 1}}",
    ],
    ids=["lists", "tables", "keys"],
)
def test_a_deeply_nested_study_is_refused(tmp_path, text):
    (tmp_path / "study.toml").write_text(text)
    with pytest.raises(InputError, match="levels deep"):
        read_study(tmp_path / "study.toml")


@pytest.mark.parametrize("name", ["G" * 20_000, "caf\udce9"], ids=["long", "not UTF-8"])
def test_a_name_that_neo4j_cannot_take_is_refused(workspace, name):
    with pytest.raises(InputError, match="The gene cannot be"):
        workspace.explain(name, "TOY")
    with pytest.raises(InputError, match="--cohort cannot be"):
        workspace.load_seeds(["TP53"], name)
