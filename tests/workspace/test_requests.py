"""One request serves the CLI, the Python API and study files."""

import inspect
import re

import pandas as pd
import pytest
from typer.testing import CliRunner

from oncowalk import Workspace
from oncowalk.cli import COMMANDS, app
from oncowalk.errors import InputError
from oncowalk.workspace.inputs import INPUTS
from oncowalk.workspace.load.loads import load_request
from oncowalk.workspace.requests import Selection
from oncowalk.workspace.run.study import read_study
from tests.manual import PAGES
from tests.servers import wipe
from tests.toy import snapshot


def help_of(*words):
    done = CliRunner().invoke(app, [*words, "--help"])
    assert done.exit_code == 0, done.output
    return done.output


@pytest.mark.parametrize("name", Selection.model_fields)
def test_a_way_to_select_is_in_every_interface(name, tmp_path):
    for command in ("rank", "evaluate", "analyze"):
        assert Selection.typed(name).flags[0] in help_of(command)
        method = getattr(Workspace, command)
        assert name in inspect.signature(method).parameters
        assert Selection.model_fields[name].description in method.__doc__
    key = Selection.model_fields[name].alias or name
    (tmp_path / "study.toml").write_text(f'[[rank]]\ncohorts = "A"\n{key} = "whole"')
    assert getattr(read_study(tmp_path / "study.toml").ranks[0], name) in ("whole", ["whole"])


def test_every_option_has_help_and_is_in_the_manual():
    manual = "".join(page.read_text() for page in PAGES)
    commands = (
        [[name] for name in COMMANDS] + [["load", kind] for kind in INPUTS] + [["db", "start"]]
    )
    for words in commands:
        for flag in set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", help_of(*words), re.MULTILINE)):
            key = flag[2:].replace("-", "_")
            assert flag in ("--help", "--open") or flag in manual or f"`{key}`" in manual, (
                words,
                flag,
            )
    for spec in INPUTS.values():
        assert all(info.description for info in load_request(spec).model_fields.values()), spec.name


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda it: it.rank([]), "Name a cohort"),
        (lambda it: it.rank("A", subgraph="half"), "--subgraph cannot be 'half'"),
        (lambda it: it.rank("A", netwrk="x"), "no option 'netwrk'; choose from cohort"),
        (lambda it: it.export("A", "a.graphml", top=0), "--top cannot be '0'"),
        (
            lambda it: it.load_network([("A", "B")], min_score="high"),
            "--min-score cannot be 'high'",
        ),
        (lambda it: it.load_seeds(["A"]), "Name a cohort, with --cohort"),
        (lambda it: it.analyze("pears", "A"), "no analysis 'pears'"),
    ],
)
def test_a_mistake_is_named_before_any_server_starts(tmp_path, call, message):
    with pytest.raises(InputError, match=message):
        call(Workspace(tmp_path))
    assert not list(tmp_path.iterdir())


def test_tables_in_memory_load_as_their_files_do(workspace, address, toy):
    def edges_and_scores():
        workspace.rank("TOY", ["oncowalk", "driver-irw"])
        return {
            it: n
            for it, n in snapshot(address).items()
            if "Source" not in str(it) and "Run" not in str(it)
        }

    toy.load(workspace, "network", "mutations", "seeds", "expression", "genes")
    expected = edges_and_scores()
    wipe(address)
    pairs = pd.read_csv(toy.network, sep="\t").to_numpy().tolist()
    workspace.load_network(pairs, name="net.tsv")
    workspace.load_mutations(pd.read_csv(toy.mutations, sep="\t"), "TOY")
    workspace.load_seeds(toy.seeds.read_text().split(), "TOY", name="seeds.txt")
    matrix = pd.read_csv(toy.expression, sep="\t", index_col=0)
    normal = matrix.filter(regex="-11$")
    tumors = matrix.drop(columns=normal.columns)
    workspace.load_expression(tumors, "TOY", normal=normal, name="expression.tsv")
    workspace.load_genes(pd.read_csv(toy.hgnc, sep="\t"))
    assert edges_and_scores() == expected


def test_an_unnamed_table_replaces_no_other(workspace):
    workspace.load_seeds(["TP53"], "TOY")
    assert workspace.load_seeds(["TP53"], "TOY").loads[0].outcome == "unchanged"
    with pytest.raises(InputError, match="give it a name="):
        workspace.load_seeds(["KRAS"], "TOY")
    assert workspace.load_seeds(["KRAS"], "TOY", name="table").loads[0].outcome == "replaced"
