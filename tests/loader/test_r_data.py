"""R's objects: matrices, data frames, factors and vectors."""

import numpy as np
import pytest

from oncowalk.errors import InputError
from oncowalk.loader.alterations import read_alterations
from oncowalk.loader.expression import read_expression
from oncowalk.loader.networks import read_network
from oncowalk.loader.seeds import read_gene_list
from oncowalk.loader.table import r_parsing
from tests.loader import r_files as r
from tests.loader.files import calls, edges, write

SHAPE = {
    "dim": r.integers([3, 2]),
    "dimnames": r.generic([r.strings(["TP53", "MYC", "AR"]), r.strings(["S1", "Sé"])]),
}


@pytest.mark.parametrize("large", [0, 100], ids=["streamed", "parsed"])
@pytest.mark.parametrize("save", [r.rds, lambda item: r.rda(x=item)], ids=["rds", "rda"])
@pytest.mark.parametrize(
    "matrix",
    [r.reals([3, 4, np.nan, 6, 7, 8], **SHAPE), r.integers([3, 4, r.NA, 6, 7, 8], **SHAPE)],
    ids=["double", "integer"],
)
def test_a_matrix_is_read_by_column_with_its_missing_values(
    tmp_path, monkeypatch, matrix, save, large
):
    monkeypatch.setattr(r_parsing, "_LARGE", large)
    value = read_expression(write(tmp_path, save(matrix))).value
    assert (value.genes.tolist(), value.samples.id.tolist()) == (
        ["TP53", "MYC", "AR"],
        ["S1", "Sé"],
    )
    np.testing.assert_array_equal(value.values, [[3, 6], [4, 7], [np.nan, 8]])


def test_a_logical_matrix_holds_calls(tmp_path):
    path = write(tmp_path, r.rds(r.integers([1, 0, r.NA, 0, 1, 0], kind=10, **SHAPE)))
    assert calls(read_alterations(path).value) == {("TP53", "S1"), ("MYC", "Sé")}


def test_a_frame_of_factors_and_ids(tmp_path):
    table = r.frame(3, a=r.factor([2, r.NA, 1], ["672", "7157"]), b=r.reals([4193, 472, 675]))
    loaded = read_network(write(tmp_path, r.rda(net=table)))
    assert edges(loaded.value) == {("7157", "4193"), ("672", "675")}
    assert loaded.account.dropped == {"without two genes": 1}


def test_a_character_matrix_is_an_edge_list(tmp_path):
    matrix = r.strings(["TP53", "MYC", "MDM2", "MAX"], dim=r.integers([2, 2]))
    assert edges(read_network(write(tmp_path, r.rds(matrix))).value) == {
        ("TP53", "MDM2"),
        ("MYC", "MAX"),
    }


@pytest.mark.parametrize(
    ("vector", "genes"),
    [
        (r.strings(["TP53", None, "MYC"]), ["TP53", "MYC"]),
        (r.factor([2, 1, r.NA], ["MYC", "TP53"]), ["TP53", "MYC"]),
        (r.integers([7157, r.NA, 672]), ["7157", "672"]),
        (r.sequence(2), ["1", "2"]),
    ],
    ids=["character", "factor", "integer", "sequence"],
)
def test_a_vector_is_a_list(tmp_path, vector, genes):
    assert read_gene_list(write(tmp_path, r.rda(x=vector))).value.genes.tolist() == genes


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (r.rda(a=r.strings(["AR"]), b=r.strings(["MYC"])), "several objects .'a', 'b'"),
        (r.rds(r.reals([1, 0, 0, 1], dim=r.integers([2, 2]))), "no matrix with row and column"),
        (r.rds(r.ints(25)), "no matrix with row and column"),
        (r.rds(r.strings(["AR", "MYC"])[:-12]), "cannot be read"),
    ],
    ids=["two objects", "no names", "S4", "cut short"],
)
def test_other_objects_get_their_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read_network(write(tmp_path, content))
