"""After any `run`, the database is what a first run of that study gives."""

import json
import random

import pandas as pd
import pytest

from oncowalk.errors import InputError, MissingDataError
from tests.servers import cypher, wipe
from tests.toy import Toy, snapshot

KINDS = {"mutations": "mutations", "seeds": "seeds", "features": "gene_features"}
KINDS |= {"network": "network"}


class ChangingStudy:
    """Files are drawn from few names and few contents, so that both keep meeting again."""

    def __init__(self, folder, seed):
        self.folder, self.random = folder, random.Random(seed)
        toys = [Toy(folder / f"toy{n}", seed=n) for n in range(3)]
        self.contents = {kind: [getattr(toy, kind).read_text() for toy in toys] for kind in KINDS}
        self.contents["mutations"][2] = self.contents["mutations"][2].replace("-ZZ-", "-YY-")
        self.files = {"mutations": {}, "seeds": {}, "features": {}, "network": {}}
        self.path = folder / "study.toml"
        for kind in KINDS:
            self.change(kind, "add")

    def change(self, kind, how):
        files, pick = self.files[kind], self.random.choice
        free = [name for name in (f"{kind}-{it}.txt" for it in "abc") if name not in files]
        if not files or (how == "add" and free and kind != "network"):
            files[pick(free)] = pick(self.contents[kind])
        elif how in ("rename", "rotate") and free:
            old = pick(list(files))
            files[pick(free)] = files.pop(old)
            if how == "rotate" and kind != "network":  # A new file takes the old one's name.
                files[old] = pick(self.contents[kind])
        elif how == "drop":
            del files[pick(list(files))]
        else:
            files[pick(list(files))] = pick(self.contents[kind])

    def step(self):
        for _ in range(2):
            kind = self.random.choice(["mutations", "mutations", *KINDS])
            self.change(kind, self.random.choice(["add", "rename", "rotate", "edit", "drop"]))

    def write(self):
        for old in self.folder.glob("*.txt"):
            old.unlink()
        for files in self.files.values():
            for name, text in files.items():
                (self.folder / name).write_text(text)
        keys = {kind: f"{KINDS[kind]} = {json.dumps(list(it))}" for kind, it in self.files.items()}
        lines = [keys["features"], keys["network"], "[cohorts.TOY]", keys["mutations"]]
        self.path.write_text("\n".join([*lines, keys["seeds"]]))
        return self.path


@pytest.mark.parametrize("seed", range(3))
def test_any_sequence_of_changes_to_the_files(workspace, address, tmp_path, seed):
    study, history = ChangingStudy(tmp_path, seed), []
    for _ in range(6):
        workspace.run(study.write())
        history.append((json.dumps(study.files), snapshot(address)))
        study.step()
    for files, state in history[1:]:
        wipe(address)
        study.files = json.loads(files)
        workspace.run(study.write())
        assert snapshot(address) == state, {kind: list(it) for kind, it in study.files.items()}


@pytest.fixture
def study(toy):
    def write(text):
        (toy.folder / "study.toml").write_text(text)
        return toy.folder / "study.toml"

    return write


def next_batch(toy):
    """Renames the toy's mutations, and puts other patients' under their name."""
    first = toy.mutations.rename(toy.folder / "batch1.maf")
    toy.mutations.write_text(first.read_text().replace("-ZZ-", "-YY-").replace("p.A", "p.C1"))
    return first


def test_a_file_renamed_to_make_room_for_the_next_still_loads(workspace, toy, study):
    workspace.run(study('cohorts.TOY.mutations = "calls.maf"'))
    next_batch(toy)
    both = study('cohorts.TOY.mutations = ["batch1.maf", "calls.maf"]')
    assert workspace.run(both).attrs["runs"][0].notes[0] == "On 48 patients."
    assert workspace.run(both).attrs["reused"] == ["toy_oncowalk_score"]


def test_the_same_by_hand(workspace, toy):
    toy.load(workspace, "mutations")
    assert "is now named batch1.maf" in str(workspace.load_mutations(next_batch(toy), "TOY"))
    toy.load(workspace, "mutations")
    assert workspace.rank("TOY").attrs["runs"][0].notes[0] == "On 48 patients."
    toy.mutations.write_bytes((toy.folder / "batch1.maf").read_bytes())
    assert "is a copy of batch1.maf" in str(workspace.load_mutations(toy.mutations, "TOY"))
    assert workspace.status().query("kind == 'mutations'")["name"].tolist() == ["batch1.maf"]


def test_a_study_takes_back_its_own_rankings_and_no_others(workspace, toy, study):
    text = 'cohorts.TOY.mutations = "calls.maf"\n[[rank]]\nmethods = "frequency"\n'
    workspace.run(study(text + 'as = "first"'))
    workspace.rank("TOY", "frequency", label="mine")
    result = workspace.run_result(study(text + 'as = "second"'))
    assert [run.label for run in result.rankings.removed] == ["first"]
    assert workspace.status().query("kind == 'scores'")["from"].tolist() == ["mine", "second"]


def test_a_study_ranks_with_the_features_that_it_lists(workspace, address, toy, study, tmp_path):
    other = Toy(tmp_path / "other", seed=1).features.rename(toy.folder / "other.tsv")
    text = 'gene_features = "{}"\ncohorts.TOY.mutations = "calls.maf"'
    expected = workspace.run(study(text.format("other.tsv")))
    wipe(address)
    first = workspace.run(study(text.format("lengths.tsv")))
    toy.load(workspace, "mutations", cohort="ELSE")  # for which the old table is kept
    assert workspace.run(study(text.format("other.tsv"))).equals(expected)
    assert not first.equals(expected)

    with pytest.raises(
        MissingDataError, match=r"lengths\.tsv and other\.tsv disagree on the coding"
    ):
        workspace.rank("ELSE")
    assert workspace.rank("ELSE", gene_features=[other.name, "lengths"]).equals(expected)
    assert not cypher(
        address, "MATCH (g:Gene {symbol: 'GENE1'}) WHERE g.coding_length > 0 RETURN g"
    )


def test_tables_that_agree_need_no_choice(workspace, toy):
    toy.load(workspace, "mutations", "features")
    expected = workspace.rank("TOY")
    assert (
        not workspace.load_gene_features(pd.read_csv(toy.features, sep="\t")[:9]).loads[0].warnings
    )
    assert workspace.rank("TOY").equals(expected)


def test_every_file_is_read_before_anything_is_written(workspace, address, toy, study):
    tasks = []
    text = 'network = "net.tsv"\n[cohorts.TOY]\nmutations = "calls.maf"\n'
    text += 'subtypes = { file = "subtypes.tsv", column = "grade" }'
    with type(workspace)(address=address, progress=lambda task, *_: tasks.append(task)) as own:
        own.status()
        tasks.clear()
        with pytest.raises(InputError, match="has no column 'grade'"):
            own.run(study(text))
    assert tasks == ["Reading subtypes.tsv"]


def test_what_a_study_gave_up_has_no_say_though_another_cohort_keeps_it(
    workspace, address, toy, study, tmp_path
):
    Toy(tmp_path / "other", seed=1).network.rename(toy.folder / "net2.tsv")
    cohort = '[cohorts.TOY]\nmutations = "calls.maf"\nexpression = "expression.tsv"'
    expected = workspace.run(study(f'network = "net2.tsv"\n{cohort}'))
    wipe(address)
    workspace.run(study(f'network = "net.tsv"\ngene_features = "lengths.tsv"\n{cohort}'))
    toy.load(workspace, "mutations", cohort="ELSE")
    assert workspace.run(study(f'network = "net2.tsv"\n{cohort}')).equals(expected)
    assert {"net.tsv", "lengths.tsv"} <= set(workspace.status()["name"])


@pytest.mark.parametrize("by_hand_first", [True, False])
def test_what_was_loaded_by_hand_stays_when_a_study_drops_it(workspace, toy, study, by_hand_first):
    text = 'rank = []\n[cohorts.TOY]\nmutations = "calls.maf"\n'
    steps = [
        lambda: workspace.run(study(text + 'seeds = "seeds.txt"')),
        toy.loads(workspace)["seeds"],
    ]
    for step in reversed(steps) if by_hand_first else steps:
        step()
    workspace.run(study(text))
    assert workspace.status()["kind"].tolist() == ["mutations", "seeds"]


def test_a_copy_takes_no_strangers_place(workspace, toy, tmp_path):
    toy.load(workspace, "mutations")
    (tmp_path / "calls.maf").write_text(toy.mutations.read_text().replace("-ZZ-", "-YY-"))
    workspace.load_mutations(tmp_path / "calls.maf", "TOY", name="second", pass_only=None)
    with pytest.raises(InputError, match="has other patients"):
        workspace.load_mutations(tmp_path / "calls.maf", "TOY")
