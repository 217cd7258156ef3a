import pytest

from oncowalk.errors import InputError
from tests.toy import Toy, snapshot

STUDY = """
network = { file = "net.tsv", name = "toy", directed = true }

[cohorts.TOY]
mutations = "calls.maf"
seeds = ["seeds.txt", "more.txt"]
expression = "expression.tsv"

[[rank]]
methods = ["driver-irw", "frequency"]

[[rank]]
methods = "driver-irw"
as = "uniform"
set = { steps = "uniform" }
"""


@pytest.fixture
def study(toy):
    (toy.folder / "more.txt").write_text("GENE7\n")
    (toy.folder / "study.toml").write_text(STUDY)
    return toy.folder / "study.toml"


def test_an_unchanged_study_does_no_work(workspace, address, study, monkeypatch):
    first = workspace.run(study)
    assert set(first["method"]) == {"driver-irw", "frequency", "uniform"}
    before = snapshot(address, exact=True)
    monkeypatch.delattr("oncowalk.workspace.load.loads.Load.read")
    monkeypatch.delattr("oncowalk.ranking.method.Method.rank")
    assert workspace.run(study).equals(first)
    assert snapshot(address, exact=True) == before


def test_only_what_a_change_affects_is_done_again(workspace, study):
    workspace.run(study)
    study.write_text(STUDY.replace(', "more.txt"', ""))
    table = workspace.run(study)
    assert table.attrs["reused"] == ["toy_frequency_score"]
    assert "Removed seeds more.txt of TOY" in table.attrs["loads"]
    assert "stale" not in set(workspace.status()["state"])


def test_a_study_may_move_and_be_removed(workspace, address, study, toy, tmp_path):
    workspace.run(study)
    moved = toy.folder.rename(tmp_path / "moved") / "study.toml"
    assert len(workspace.run(moved).attrs["reused"]) == 3
    workspace.remove("study", str(moved))
    assert not snapshot(address)


def test_removing_a_study_spares_a_network_that_another_cohort_can_use(workspace, study, toy):
    workspace.run(study)
    toy.load(workspace, "mutations", cohort="OTHER")
    workspace.remove("study", str(study))
    assert workspace.status()["kind"].tolist() == ["network", "mutations"]


def test_two_studies_cannot_mix_in_one_cohort(workspace, study, tmp_path):
    workspace.run(study)
    other = Toy(tmp_path / "other", seed=1).folder / "study.toml"
    other.write_text('[cohorts.toy]\nmutations = { file = "calls.maf", name = "other" }')
    with pytest.raises(InputError, match="from another study"):
        workspace.run(other)
    other.write_text('network = { file = "net.tsv", name = "toy" }')
    with pytest.raises(InputError, match="network toy is from another study"):
        workspace.run(other)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("directed", "directd", "network.directd: no such key; choose from directed"),
        ("seeds =", "seed =", "cohorts.TOY.seed: no such key; choose from expression"),
        ("= true", '= "perhaps"', "network.directed: input should be a valid boolean"),
        ('"calls.maf"', '"call.maf"', "call.maf does not exist"),
        ("[cohorts.TOY]", "[cohorts.TOY", r"not valid TOML: .*line 4"),
        ("steps", "step", "no option 'step'"),
        ('"frequency"', '"often"', "no method 'often'"),
        ('"more.txt"', '"seeds.txt"', "Two seeds loads are named"),
    ],
)
def test_a_mistake_is_named_before_anything_is_loaded(workspace, address, study, old, new, message):
    study.write_text(STUDY.replace(old, new))
    with pytest.raises(InputError, match=message):
        workspace.run(study)
    assert not snapshot(address)
