"""The atlas and the calls of drivers, through the database."""

import shutil

import pandas as pd
import pytest

from oncowalk.errors import InputError, MissingDataError
from tests.ranking.test_atlas import GENES, ONCOGENE, SUPPRESSOR, broken, cohort, hotspot, members

SELECTED = "MATCH (g:Gene)-[s:SELECTED_IN]->(c:AtlasCohort {name: $name}) RETURN g.symbol, s.role"
SCORED_CALLS = "MATCH ()-[a:ALTERED_IN]->() RETURN count(a.probability) AS calls"
AS_BEFORE_CALLS = "MATCH (run:Run {cohort: 'OLD'})-[s:SCORED]->() REMOVE run.drivers, s.call"
EFFECTS = {"silent": "Silent", "missense": "Missense_Mutation", "nonsense": "Nonsense_Mutation"}


def rows(inputs):
    calls = inputs.calls
    table = {"gene": calls.genes[calls.gene], "sample": calls.samples.id[calls.sample]}
    table["effect"] = [EFFECTS[kind] for kind in calls.kind_names]
    return pd.DataFrame(table).assign(HGVSp_Short=[f"p.A{it}V" for it in calls.residue])


def test_an_atlas_is_built_used_and_removed(workspace, tmp_path):
    oncogene, suppressor = GENES[[ONCOGENE, SUPPRESSOR]]
    for name in ("colon", "lung"):
        rows(members()[name]).to_csv(tmp_path / f"{name}.tsv", sep="\t", index=False)
    own = cohort(9, hotspot(ONCOGENE, 20), broken(SUPPRESSOR, 3), broken(ONCOGENE, 1))
    workspace.load_mutations(rows(own), "OWN")
    alone = workspace.rank("OWN").set_index("gene")
    assert "Now stale" in str(workspace.load_atlas(tmp_path / "*.tsv"))
    workspace.load_gene_features(pd.DataFrame({"gene": GENES, "coding_length": 1500}))
    assert "The atlas has 3 cohorts with 300 tumours" in str(workspace.load_atlas("own"))
    with pytest.raises(InputError, match=r"would replace atlas own\."):
        workspace.load_atlas(shutil.copy(tmp_path / "lung.tsv", tmp_path / "own.tsv"))
    rows(members()["lung"])[100:].to_csv(tmp_path / "twice.tsv", sep="\t", index=False)
    again = workspace.load_atlas(tmp_path / "twice.tsv")
    assert "most of their tumours are in another cohort: twice." in str(again)
    workspace.remove("atlas", "twice")
    found = workspace.query(SELECTED, {"name": "lung"}).values.tolist()
    assert [oncogene, "oncogene"] in found
    assert [suppressor, "suppressor"] in found
    assert workspace.query("atlas-genes").iloc[0, :2].tolist() == [oncogene, 3]

    drivers = workspace.rank("OWN", drivers=True)
    assert drivers["gene"].tolist() == [oncogene, suppressor]
    assert drivers["probability"][1] > alone["probability"][suppressor]
    assert any(
        "sharing tumours with this cohort: own" in it for it in drivers.attrs["runs"][0].notes
    )
    explained = str(workspace.explain(suppressor, "OWN"))
    assert "driver; the probability" in explained
    assert "colon (suppressor)" in explained
    hit, stray = (
        workspace.query("patient-drivers", {"cohort": "OWN", "patient": it, "call": "driver"})
        for it in ("C9-0", "C9-30")
    )
    assert hit["probability"].tolist() == [pytest.approx(1, abs=0.02)]
    assert stray["gene"].tolist() == [suppressor, oncogene]
    assert stray["probability"][1] < 0.05
    assert set(workspace.status()["state"]) == {"loaded", "computed", "current"}

    with pytest.raises(MissingDataError, match="neither a file nor a loaded cohort"):
        workspace.load_atlas("nowhere")
    with pytest.raises(InputError, match="calls drivers"):
        workspace.rank("OWN", "frequency", drivers=True)
    workspace.rank("OWN", "frequency")
    with pytest.raises(InputError, match="frequency ranking of OWN calls no drivers"):
        workspace.query(
            "unexplained-patients", {"cohort": "OWN", "method": "frequency", "call": "driver"}
        )
    workspace.load_mutations(rows(cohort(8, hotspot(ONCOGENE, 20))), "OLD")
    workspace.rank("OLD")
    workspace.query(AS_BEFORE_CALLS, write=True)
    specific = workspace.query("specific-genes", {"cohort": "OWN", "among": "old,"})
    assert specific["gene"].tolist() == [suppressor]
    workspace.remove("cohort", "OLD")
    workspace.remove("scores", cohort="OWN")
    assert workspace.query(SCORED_CALLS)["calls"][0] == 0
    assert "The atlas has 2 cohorts" in str(workspace.remove("cohort", "OWN"))
    workspace.remove("atlas")
    assert set(workspace.status()["kind"]) == {"gene-features"}
    assert workspace.query("MATCH (c:AtlasCohort) RETURN count(c) AS n")["n"][0] == 0
