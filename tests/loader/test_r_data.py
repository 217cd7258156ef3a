"""R's objects: matrices, data frames, factors and vectors."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oncowalk.errors import InputError
from oncowalk.loader.alterations import read_alterations
from oncowalk.loader.expression import read_expression
from oncowalk.loader.networks import read_network
from oncowalk.loader.seeds import read_gene_list
from oncowalk.loader.table import r_parsing
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table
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
        (r.rds(r.s4(x=r.strings(["AR"]))), "holds an S4 object"),
        (r.rds(r.strings(["AR", "MYC"])[:-12]), "cannot be read"),
    ],
    ids=["two objects", "no names", "S4", "cut short"],
)
def test_other_objects_get_their_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read_network(write(tmp_path, content))


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.none() | st.text("A\té9", max_size=10), min_size=14, max_size=30))
def test_long_and_short_character_vectors_keep_every_string(tmp_path_factory, texts):
    like_flags = r.integers([9, 0, 9, -1, 0x40009, 0, *[9] * (len(texts) - 6)])
    table = r.frame(len(texts), a=r.strings(texts), n=like_flags, b=r.strings(texts[::-1]))
    cells = Stream(write(tmp_path_factory.mktemp("r"), r.rds(table))).frame.cells
    assert (cells["a"].tolist(), cells["b"].tolist()) == (texts, texts[::-1])
    assert cells["n"].tolist()[:6] == [9, 0, 9, -1, 0x40009, 0]


def maftools_object():
    def variants(genes, samples, effect):
        return r.frame(
            len(genes),
            Hugo_Symbol=r.strings(genes),
            Tumor_Sample_Barcode=r.factor(samples, ["S1", "S2", "S3"]),
            Variant_Classification=r.strings([effect] * len(genes)),
        )

    return r.s4(
        data=variants(["TP53", "KRAS"], [1, 1], "Missense_Mutation"),
        maf_silent=variants(["TTN"], [2], "Silent"),
        variants_per_sample=r.frame(3, Tumor_Sample_Barcode=r.strings(["S1", "S2", "S3"])),
        clinical_data=r.frame(2, sample=r.strings(["S1", "S3"]), age=r.reals([61, 47.5])),
    )


@pytest.mark.parametrize("save", [r.rds, lambda item: r.rda(x=item)], ids=["rds", "rda"])
def test_a_maftools_object_gives_both_slots_and_its_uncalled_tumors(tmp_path, save):
    value = read_alterations(write(tmp_path, save(maftools_object()))).value
    assert calls(value) == {("TP53", "S1"), ("KRAS", "S1"), ("TTN", "S2")}
    assert value.samples.id.tolist() == ["S1", "S2", "S3"]


def test_a_slot_opens_as_a_table(tmp_path):
    stream = Stream(write(tmp_path, r.rds(maftools_object())))
    table = Table.open(stream.slot("clinical.data"))
    assert (table.header, table.rows) == (["sample", "age"], [["S1", "61"], ["S3", "47.5"]])
    with pytest.raises(InputError, match="no table in the slot 'other'"):
        stream.slot("other")
