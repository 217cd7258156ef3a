"""A table in memory reads as its file does."""

import hashlib
import inspect
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from oncowalk.errors import InputError
from oncowalk.loader.alterations import read_alterations
from oncowalk.loader.coexpression import read_coexpression
from oncowalk.loader.expression import read_expression
from oncowalk.loader.gene_features import read_features
from oncowalk.loader.genes import read_catalog
from oncowalk.loader.go import read_ontology
from oncowalk.loader.networks import read_network
from oncowalk.loader.seeds import read_gene_list
from oncowalk.loader.subtypes import read_subtypes
from oncowalk.loader.table.frames import Frame
from oncowalk.loader.table.origin import origin_of
from tests.loader.files import calls, edges, write

quick = settings(
    max_examples=30,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
genes = st.sampled_from(["TP53", "KRAS", "NA", "HLA-A", "C1orf112", "MYC", "AR", None])
text_types = st.sampled_from(["str", "object", "category"])
CELLS = {
    "float64": st.floats(-30, 30) | st.just(np.nan),
    "float32": st.floats(-30, 30, width=32) | st.just(np.nan),
    "Int64": st.integers(0, 9999) | st.none(),
    "bool": st.booleans(),
}


def outcome(read, data):
    try:
        loaded = read(data)
    except InputError as error:
        return str(error).replace(str(origin_of(data)), "")
    return asdict(loaded.value), loaded.account.read, loaded.account.dropped


def check_like_its_file(read, frame, folder, *, index):
    frame.to_csv(folder / "table.tsv", sep="\t", index=index)
    np.testing.assert_equal(outcome(read, frame), outcome(read, str(folder / "table.tsv")))


@pytest.mark.slow
@quick
@given(
    data=st.data(),
    kind=st.sampled_from(list(CELLS)),
    text=text_types,
    place=st.sampled_from(["column", "index", "unnamed index"]),
)
def test_a_matrix(tmp_path, data, kind, text, place):
    rows = data.draw(st.lists(st.tuples(genes, *[CELLS[kind]] * 3), min_size=1, max_size=50))
    types = {"gene": text, "S1": kind, "S2": kind, "length": kind}
    frame = pd.DataFrame([("EGFR", 1, 0, 1), *rows], columns=list(types)).astype(types)
    if place != "column":
        frame = frame.set_index("gene").rename_axis("gene" if place == "index" else None)
    for read in (read_expression, read_alterations, read_features):
        check_like_its_file(read, frame, tmp_path, index=place != "column")


@pytest.mark.slow
@quick
@given(
    rows=st.lists(st.tuples(genes, genes, st.floats(0, 1), st.booleans()), min_size=1, max_size=50),
    text=text_types,
    precision=st.sampled_from(["float32", "float64"]),
)
def test_a_filtered_table_of_pairs(tmp_path, rows, text, precision):
    types = {"source": text, "target": text, "weight": precision, "differential": bool}
    frame = pd.DataFrame(rows, columns=list(types)).astype(types)
    for read in (read_network, read_coexpression):
        check_like_its_file(read, frame[frame["weight"] != 0.5][::-1], tmp_path, index=False)


def test_a_variant_table_with_its_panel_and_sheet():
    maf = pd.DataFrame(
        {
            "note": ["one\ntwo", 'a "b"', None],
            "Hugo_Symbol": ["TP53", "KRAS", "MYC"],
            "Tumor_Sample_Barcode": [101, 102, 102],
            "Variant_Classification": pd.Categorical(["Missense_Mutation"] * 3),
        }
    )
    sheet = pd.DataFrame({"sample": [101, 102], "tissue": "tumor", "patient": "P1"})
    value = read_alterations(maf, panel={"TP53", "KRAS"}, samples=sheet).value
    value = value.renamed(value.genes)
    assert calls(value) == {("TP53", "101"), ("KRAS", "102")}
    assert value.samples.patient.tolist() == ["P1", "P1"]


def test_normals_and_a_platform():
    tumors = pd.DataFrame({"A": [1.5, 2.5]}, index=["1_at", "2_at"])
    platform = pd.Series({"1_at": "TP53", "2_at": "MYC"}, name="Gene Symbol")
    value = read_expression(tumors, normal=tumors + 1, platform=platform).value
    assert value.genes.tolist() == ["TP53", "MYC"]
    assert value.values.tolist() == [[1.5, 2.5], [2.5, 3.5]]


@pytest.mark.parametrize(
    "make",
    [
        *(list, tuple, set, np.array, pd.Index, pd.Series, pd.DataFrame),
        lambda names: pd.Series(names, index=[7, 3], name="hits"),
        lambda names: pd.DataFrame({"hits": names}),
        lambda names: pd.Series([0.1, 0.2], index=names),
        lambda names: dict.fromkeys(names).keys(),
    ],
)
def test_any_collection_of_genes_is_a_list(make):
    assert read_gene_list(make(["AR", "TP53"])).value.genes.tolist() == ["AR", "TP53"]


@pytest.mark.parametrize(
    "make",
    [
        *(list, set, np.array, pd.DataFrame),
        lambda pairs: pd.DataFrame(pairs, columns=["A", "B"]),
        lambda pairs: pd.DataFrame(pairs, columns=["x", "y"]).set_index(["x", "y"]),
        lambda pairs: [{"from": a, "to": b} for a, b in pairs],
    ],
)
def test_any_collection_of_pairs_is_an_edge_list(make):
    pairs = [("TP53", "MDM2"), ("MYC", "MAX")]
    assert edges(read_network(make(pairs)).value) == set(pairs)


def test_unnamed_integers_are_genes_only_where_no_column_could_be():
    matrix = pd.DataFrame({"S1": [1.5, 2.0], "S2": [3.0, 4.0]}, index=[7157, 672])
    assert read_expression(matrix).value.genes.tolist() == ["7157", "672"]
    pairs = pd.DataFrame({"a": [7157, 672], "b": [4193, 675]}, index=[9, 4])
    assert edges(read_network(pairs).value) == {("7157", "4193"), ("672", "675")}


def test_taxon_ids_that_a_missing_value_made_floats_are_human():
    table = {"tax_id": [9606, None], "GeneID": 7157, "GO_ID": "GO:1", "Evidence": "IDA"}
    loaded = read_ontology(["[Term]", "id: GO:1"], pd.DataFrame(table).assign(Qualifier="-"))
    assert (loaded.account.kept, loaded.account.dropped) == (1, {"of other species": 1})


def test_one_column_beside_an_unnamed_index_keeps_its_first_row(tmp_path):
    subtypes = pd.Series({"P1": "LumA", "P2": "Basal", "P3": "LumA"}, name="pam50")
    subtypes.to_csv(tmp_path / "a.csv")
    for data in (subtypes, tmp_path / "a.csv"):
        assert read_subtypes(data).value.patient.tolist() == ["P1", "P2", "P3"]


def test_a_matrix_of_numbers_is_not_written_out_as_text(monkeypatch):
    written, text = [], Frame.text
    monkeypatch.setattr(Frame, "text", lambda *a: (written.append(p) or p for p in text(*a)))
    values = np.random.default_rng(0).random((3000, 100))
    frame = pd.DataFrame(values, index=[f"G{i}X" for i in range(3000)]).add_prefix("S")
    np.testing.assert_array_equal(read_expression(frame).value.values, values.astype(np.float32))
    assert sum(map(len, written)) < 2 * values.size


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ([], "is empty"),
        (pd.DataFrame(), "is empty"),
        (pd.DataFrame(columns=["source", "target"]), "no rows"),
        ({"TP53": "MDM2"}, "cannot be read from a dict"),
        (None, "cannot be read from a NoneType"),
        (pd.DataFrame({("a", "b"): ["AR"]}), "several levels"),
        (
            pd.DataFrame({"from": "AR", "to": "MYC", "weight": [1, "high"]}),
            r"table \(in memory\), line 3: 'high'",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_table_gets_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read_network(data)


def test_the_hash_follows_the_content():
    frame = pd.DataFrame({"gene": ["AR", "MYC"], "S1": [1, np.nan]})
    same = [frame.set_index("gene"), frame.astype({"gene": "category", "S1": "Int32"})]
    others = [frame[::-1], frame.fillna(0), frame.replace("AR", "A"), frame.add_prefix("x")]
    assert {origin_of(table, "x").sha256 for table in same} == {origin_of(frame).sha256}
    assert len({origin_of(table).sha256 for table in (frame, *others)}) == 5


def test_an_origin_keeps_the_table_as_it_was_given():
    frame = pd.DataFrame({"gene": ["AR"]})
    origin = origin_of(frame)
    frame.loc[0, "gene"] = "MYC"
    assert read_gene_list(origin).value.genes.tolist() == ["AR"]


def test_a_files_origin(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    path, origin = write(tmp_path, "AR\n"), origin_of("~/input.txt", "unused")
    assert (origin.name, origin.path, str(origin)) == ("input.txt", path, str(path))
    assert origin.sha256 == hashlib.sha256(b"AR\n").hexdigest()
    origin.require_readable()
    for wrong, cause in ((tmp_path, "not a regular file"), (tmp_path / "x", "does not exist")):
        with pytest.raises(InputError, match=cause):
            origin_of(wrong).require_readable()


@pytest.mark.parametrize(
    "read",
    [
        *(read_catalog, read_features, read_network, read_ontology, read_expression),
        *(read_coexpression, read_alterations, read_gene_list, read_subtypes),
    ],
)
def test_a_reader_documents_each_parameter(read):
    for name in inspect.signature(read, eval_str=True).parameters:
        assert f"\n{name} : " in inspect.getdoc(read)
