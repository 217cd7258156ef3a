"""One request may give several loads, which come and go together."""

import pytest

from oncowalk.errors import InputError
from oncowalk.model import GeneList
from oncowalk.workspace.inputs import INPUTS, InputSpec
from oncowalk.workspace.load.loads import load_request
from oncowalk.workspace.run.study import read_study
from tests.loader.files import write
from tests.loader.studies import COORDINATES, MAF, SEGMENTS, study_folder
from tests.servers import cypher

LISTS = InputSpec(
    name="lists", reader="oncowalk.loader.seeds:read_gene_list", value=GeneList, each_file=True
)


def outcomes(result):
    return {load.source.name: load.outcome for load in result.loads}


def test_each_file_is_a_load_and_one_that_has_gone_is_removed(workspace, monkeypatch, tmp_path):
    def load(*paths, **options):
        return workspace.load(load_request(LISTS).of(list(paths), **options))

    monkeypatch.setitem(INPUTS, LISTS.name, LISTS)
    (folder := tmp_path / "lists").mkdir()
    for path in (folder / "A.txt", folder / "B.v2.txt", folder / "README", tmp_path / "C.txt"):
        path.write_text("TP53\nKRAS\n")
    assert outcomes(load(folder)) == {"A": "loaded", "B.v2": "loaded"}
    assert outcomes(load(tmp_path / "C.txt")) == {"C": "loaded"}

    (folder / "A.txt").rename(folder / "D.txt")
    (folder / "E.txt").write_text("<html>")
    with pytest.raises(InputError, match=r"E\.txt"):
        load(folder)
    assert workspace.status()["name"].tolist() == ["A", "B.v2", "C"]
    (folder / "E.txt").unlink()
    assert outcomes(load(folder)) == {"B.v2": "unchanged", "D": "loaded"}
    assert workspace.status()["name"].tolist() == ["B.v2", "C", "D"]


def loaded(workspace):
    return workspace.status().query("state == 'loaded'")["name"].tolist()


def test_a_folder_is_one_load_that_follows_its_files(workspace, address, tmp_path):
    def load(given, **options):
        return workspace.load_mutations(given, "C", **options)

    (folder := tmp_path / "calls").mkdir()
    a, b, c, d = (
        write(folder, f"{MAF}TP53  {it}  Missense_Mutation\n", f"{it}.maf") for it in "abcd"
    )
    load([a, b])
    assert outcomes(load([c, d])) == {"calls/*.maf (2)": "loaded"}
    with pytest.raises(InputError, match=r"--name 'calls/\*\.maf'"):
        load([a, c])
    with pytest.raises(InputError, match="under other options"):
        load(folder, panel=["TP53"])
    assert "Warning" not in str(load(folder))
    assert (loaded(workspace), outcomes(load(folder))) == (["calls"], {"calls": "unchanged"})

    matrix = write(folder, "Hugo_Symbol  a  b  e\nMYC  2  0  -1\n", "cna.txt")
    assert outcomes(load(folder)) == {"calls:variants": "replaced", "calls:copy-number": "replaced"}
    matrix.unlink()
    assert "1 patients of the load that it replaces are gone" in str(load(folder))
    assert loaded(workspace) == ["calls"]
    assert cypher(address, "MATCH ()-[r:ALTERED_IN]->() RETURN count(r) AS n")[0]["n"] == 4


def test_a_cbioportal_study_is_loaded_ranked_restored_and_removed_whole(
    workspace, address, tmp_path
):
    study_folder(tmp_path)
    study = write(tmp_path, '[cohorts.C]\ncbioportal = "study"\n[[rank]]\nmethods = "frequency"')
    table = workspace.run(study)
    assert table.attrs["loads"].count("loaded,") == 6
    assert "shares almost no" not in table.attrs["loads"]
    every = loaded(workspace)
    assert workspace.run(study).attrs["loads"] == (
        "cbioportal study of C: already loaded, nothing to do."
    )
    workspace.remove("clinical", cohort="C")
    assert set(outcomes(workspace.load_cbioportal(tmp_path / "study", "C")).values()) == {
        "restored"
    }
    assert loaded(workspace) == every
    (sample,) = cypher(
        address, "MATCH (s:Sample {id: 'A2'}) RETURN s.patient, s.age, s.sample_type"
    )
    assert list(sample.values()) == ["P1", 61, "Metastasis"]
    assert "Removed cbioportal study of C." in workspace.remove("cbioportal", cohort="C").effects
    assert loaded(workspace) == []


def test_segments_are_read_again_when_coordinates_arrive(workspace, tmp_path):
    others = dict.fromkeys(["panels.txt", "meta_panels.txt", "who.txt", "ages.txt", "breaks.txt"])
    folder = study_folder(tmp_path, SEGMENTS | others)
    assert list(outcomes(workspace.load_cbioportal(folder, "C", expression="none"))) == [
        "study:variants"
    ]
    workspace.load_gene_features(write(tmp_path, COORDINATES), build="GRCh37")
    for outcome in ("restored", "unchanged"):
        result = workspace.load_cbioportal(folder, "C", expression="none")
        assert outcomes(result)["study:copy-number"] == outcome


def test_a_study_file_takes_folders_globs_and_lists(tmp_path):
    (folder := tmp_path / "calls").mkdir()
    paths = [f"calls/{write(folder, MAF, f'{number}.maf').name}" for number in range(6)]
    for entry, sizes in [
        ('"calls"', [6]),
        ('"calls/[01].maf"', [2]),
        (f"{{file = {paths[:3]}, pass_only = true}}", [3]),
        (paths[:2], [1, 1]),
        (paths, [6]),
    ]:
        study = read_study(write(tmp_path, f"[cohorts.C]\nmutations = {entry}"))
        assert [len(load.paths) for load in study.loads] == sizes
