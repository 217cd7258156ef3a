"""A new kind of input, or a new analysis, is one entry: all else follows from it."""

import sys
from dataclasses import dataclass, replace

import pandas as pd
import pytest
from typer.testing import CliRunner

from oncowalk import analyses
from oncowalk.analyses import Analysis, Findings
from oncowalk.cli import app
from oncowalk.errors import MissingDataError
from oncowalk.figures.specs import inline, vega_lite
from oncowalk.loader.table.origin import Data, origin_of
from oncowalk.model import Account, Index, Loaded, Names, names
from oncowalk.model.arrays import vocabulary
from oncowalk.model.graph import GENE, Edges, EdgeType, Ends, NodeType
from oncowalk.ranking.options import BaseOptions, option
from oncowalk.workspace.inputs import INPUTS, InputSpec
from tests.servers import cypher, variables_for
from tests.toy import Toy, snapshot

DRUG = NodeType("Drug", "name")


@dataclass(frozen=True)
class Targets:
    genes: Names
    drugs: Names
    gene: Index
    drug: Index

    def __len__(self):
        return len(self.gene)

    def renamed(self, symbols):
        genes, position = vocabulary(symbols)
        return replace(self, genes=genes, gene=position[self.gene])


def read_targets(path: Data, *, most: int | None = None) -> Loaded[Targets]:
    """Drugs and their targets.

    Parameters
    ----------
    path : Data
        A table with the columns gene and drug.
    most : int, optional
        Read only this many rows.
    """
    table = pd.read_csv(origin_of(path).path, nrows=most)
    (genes, gene), (drugs, drug) = (vocabulary(names(table[it])) for it in ("gene", "drug"))
    return Loaded(Targets(genes, drugs, gene, drug), Account("CSV", "targets", len(table)))


TARGETS = InputSpec(
    name="drug-targets",
    reader="drug_targets:read_targets",
    value=Targets,
    unit="targets",
    edges=[
        EdgeType(
            "TARGET_OF",
            GENE,
            DRUG,
            lambda it: Edges(Ends(it.genes, it.gene), Ends(it.drugs, it.drug)),
        )
    ],
)


class DruggableOptions(BaseOptions):
    least: int = option(1, "the fewest patients")


def druggable(inputs, options):
    (targets,) = inputs.other["drug-targets"]
    table = pd.DataFrame({"gene": targets.genes[targets.gene], "drug": targets.drugs[targets.drug]})
    table["patients"] = inputs.calls.patients_with(names(table["gene"]))
    return Findings(table[table["patients"] >= options.least], ("A note.",), {"all": table})


def bars(findings):
    encoding = {"y": {"field": "drug"}, "x": {"field": "patients", "type": "quantitative"}}
    data = inline(findings.extras["all"])
    return vega_lite("Targets", "", data=data, mark="bar", encoding=encoding)


def treatments(findings):
    ends = [vocabulary(names(findings.table[it])) for it in ("drug", "gene")]
    return Edges(
        Ends(*ends[0]), Ends(*ends[1]), {"patients": findings.table["patients"].to_numpy()}
    )


ANALYSIS = Analysis(
    name="druggable",
    options=DruggableOptions,
    run=druggable,
    figure=bars,
    needs=frozenset({"mutations", "drug-targets"}),
    unit="targets",
    edges=[EdgeType("COULD_TREAT", DRUG, GENE, treatments, {"patients": int})],
)


@pytest.fixture
def targets(monkeypatch, toy):
    for name in ("drug_targets", "oncowalk.analyses.druggable"):
        monkeypatch.setitem(sys.modules, name, sys.modules[__name__])
    monkeypatch.setitem(INPUTS, TARGETS.name, TARGETS)
    monkeypatch.setitem(analyses.ANALYSES, ANALYSIS.name, "Which targets are altered.")
    (toy.folder / "targets.csv").write_text("gene,drug\nOLD1,anib\nGENE2,bmab\nGENE39,bmab\n")
    return toy.folder / "targets.csv"


def edges(address, type):
    rows = cypher(
        address, f"MATCH (g:Gene)-[:{type}]-(d:Drug) RETURN g.symbol, d.name ORDER BY g.symbol"
    )
    return [tuple(row.values()) for row in rows]


def test_a_kind_of_input_gets_its_command_edges_status_and_removal(
    workspace, address, toy, targets
):
    def oncowalk(*words):
        done = CliRunner().invoke(app, list(map(str, words)), env=variables_for(address))
        assert done.exit_code == 0, done.exception
        return done.output

    assert "Read only this many rows" in oncowalk("load", "drug-targets", "--help")
    assert "loaded, 2 targets" in oncowalk("load", "drug-targets", targets, "--most", 2)
    toy.load(workspace, "genes")
    assert edges(address, "TARGET_OF") == [("GENE1", "anib"), ("GENE2", "bmab")]
    cypher(address, "MATCH (d:Drug {name: 'anib'}) DETACH DELETE d")
    assert "2 targets; 1 edge deleted\tedited" in oncowalk("status")
    oncowalk("remove", "drug-targets", "--yes")
    workspace.remove("genes")
    assert not snapshot(address)


def test_an_analysis_is_stored_goes_stale_and_runs_from_a_study(
    workspace, address, toy, targets, tmp_path
):
    def state():
        return workspace.status().query("kind == 'druggable'")["state"].tolist()

    toy.load(workspace, "mutations")
    with pytest.raises(MissingDataError, match="oncowalk load drug-targets"):
        workspace.analyze("druggable", "TOY")
    study, text = toy.folder / "study.toml", 'rank = []\ndrug_targets = "targets.csv"\n'
    text += '[cohorts.TOY]\nmutations = "calls.maf"\nsubtypes = "subtypes.tsv"\n'
    study.write_text(text + '[[analyze]]\nanalysis = "druggable"\nfigure = "drugs.svg"')
    first = workspace.run_result(study).analyses
    title, panel, note, _ = str(first).splitlines()
    assert (title, note) == ("druggable of TOY: 1 targets.", "  A note.")
    assert "taken for a targeted panel" in panel
    assert (edges(address, "COULD_TREAT"), state()) == ([("GENE2", "bmab")], ["current"])
    drawn = (toy.folder / "drugs.svg").read_text("utf-8")
    assert ">Targets: TOY<" in drawn
    assert ">anib<" in drawn
    (toy.folder / "drugs.svg").unlink()
    again = workspace.run_result(study).analyses
    assert again.results[0].reused
    assert (toy.folder / "drugs.svg").read_text("utf-8") == drawn
    assert again.table.to_numpy().tolist() == first.table.to_numpy().tolist()

    second = workspace.load_mutations(Toy(tmp_path / "more", 1).mutations, "TOY", name="second")
    assert "Now stale, until made again: druggable of TOY." in second.effects
    workspace.analyze("druggable", "toy", subtype="HPV+", options={"least": 0})
    assert sorted(state()) == ["current", "stale"]
    by_subtype = (
        "MATCH ()-[r:COULD_TREAT {cohort: 'TOY'}]->() RETURN r.subtype, count(*) ORDER BY r.subtype"
    )
    assert [tuple(row.values()) for row in cypher(address, by_subtype)] == [("HPV+", 3), (None, 1)]
    cypher(address, "MATCH ()-[r:ALTERED_IN]->() WITH r LIMIT 1 DELETE r")
    assert state() == ["stale", "stale"]

    study.write_text(text)
    assert str(workspace.run_result(study).analyses) == "Removed druggable of TOY."
    workspace.remove("cohort", "TOY")
    workspace.remove("drug-targets")
    assert not snapshot(address)
