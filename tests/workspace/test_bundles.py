"""One request may give several loads, which come and go together."""

import pytest

from oncowalk.errors import InputError
from oncowalk.model import GeneList
from oncowalk.workspace.inputs import INPUTS, InputSpec
from oncowalk.workspace.load.loads import load_request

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
