"""Each fetched study, and the manual that builds on them, run on a real database.

The files are small stand-ins; test_published_files.py reads the real ones.
"""

import json
import os
import subprocess
import sys
from dataclasses import astuple
from pathlib import Path
from unittest.mock import patch

import pytest

from oncowalk.errors import InputError
from oncowalk.loader.fetch.cache import pinned
from tests.fetching.stand_ins import stand_ins
from tests.manual import blocks
from tests.workspace.test_paper import TABLE_1

FETCH = """oncowalk() {
    if [ "$1" != fetch ]; then command oncowalk "$@"; return; fi
    python -c '
import json, os
from oncowalk.cli import main
from oncowalk.loader.fetch.cache import Remote, pinned
pinned().clear()
pinned().update((row[0], Remote(*row)) for row in json.loads(os.environ["PINS"]))
main()' "$@"
}
"""
"""Gives the shell's `oncowalk fetch` the pins of the stand-ins."""


@pytest.fixture(scope="module")
def tmp_path(tmp_path_factory):
    """One folder for all these tests, as one user has, so that each study stays the same study."""
    return tmp_path_factory.mktemp("user")


@pytest.fixture(scope="module")
def _small(data, _published):
    return stand_ins(data, _published)


@pytest.fixture(autouse=True)
def _small_files(mirror, _small):
    files, pins = _small
    mirror.files |= files
    with patch.dict(pinned(), pins, clear=True):
        yield


def test_after_the_demo_the_papers_study_ranks_its_cohorts(module_workspace):
    module_workspace.demo()
    table = module_workspace.run(module_workspace.fetch("paper"))
    best = table.groupby(["method", "cohort"])["gene"].agg(list)
    for cohort, genes in TABLE_1.items():
        assert set(best["driver-irw", cohort][:3]) & set(genes.split())
    assert set(best["oncowalk"].index) == set(TABLE_1)


def test_a_tcga_cohort_is_ranked_without_seeds(module_workspace):
    fetched = module_workspace.fetch("TCGA", "tcga-kirp")
    ranking = module_workspace.run(fetched)
    (run,) = ranking.attrs["runs"]
    assert (run.cohort, run.method) == ("KIRP", "oncowalk")
    assert "MET" in ranking["gene"][:10].tolist()
    assert "32 tumours and 32 normals" in ranking.attrs["loads"]
    assert {"dndscv_covariates.rda", "gnomad.v2.1.1.lof_metrics.by_gene.txt.bgz"} <= {
        title.split()[-1] for title in run.input_titles
    }
    assert any("atlas" in title for title in run.input_titles)
    outcomes = "MATCH (s:Sample {cohort: 'KIRP'}) RETURN count(s.cdr_os_time) AS n"
    assert module_workspace.query(outcomes)["n"][0] > 200
    assert any(source.startswith("go (") for source in run.inputs)
    assert not any(source.startswith("seeds") or "demo" in source for source in run.inputs)
    benchmark = fetched.study.parent / "reference/intogen2020_compendium.tsv"
    assert len(
        module_workspace.evaluate("recovery", "KIRP", "frequency", benchmark=benchmark).summary
    )


def test_the_manual_runs_as_it_is_written(module_workspace, cli, monkeypatch):
    for name, value in cli.variables.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    failures = []
    monkeypatch.setenv("PINS", json.dumps([astuple(remote) for remote in pinned().values()]))
    for page, text in blocks("sh"):
        done = subprocess.run(["bash", "-e", "-c", FETCH + text], capture_output=True, text=True)
        failures += [f"{page}: {text}{done.stderr}"] if done.returncode else []
    for page, text in blocks("python"):
        exec(compile(text, page, "exec"), {})
    assert len(blocks("cypher")) > 5
    failures += [text for _, text in blocks("cypher") if module_workspace.query(text).empty]
    assert not failures, "\n".join(failures)


def test_geo_and_atlas_studies_load_and_share_the_reference(module_workspace, mirror):
    ranking = module_workspace.run(module_workspace.fetch("geo", "GDS507"))
    assert ranking.empty
    assert "9 tumours and 8 normals" in ranking.attrs["loads"]
    again = module_workspace.run(module_workspace.fetch("atlas")).attrs["loads"]
    assert again.count("already loaded") == len(again.splitlines()) > 10

    other = module_workspace.fetch("geo", "GSE14520-GPL571", cohort="GDS507")
    with pytest.raises(InputError, match="from another study"):
        module_workspace.run(other)
