"""Clinical columns on Sample nodes, and the parts of a cohort that they select."""

import gzip
import re
from base64 import b64decode

import pandas as pd
import pytest

from oncowalk.errors import InputError, MissingDataError
from oncowalk.workspace.naming import property_stem, subtypes_meant
from tests.servers import cypher

CALLS = pd.DataFrame(
    [
        (gene, sample, "Missense_Mutation")
        for gene, samples in {"TP53": "A1 A2 B1 C1", "AR": "A2 D1", "SPOP": "A1"}.items()
        for sample in samples.split()
    ],
    columns=["Hugo_Symbol", "Tumor_Sample_Barcode", "Variant_Classification"],
)
SAMPLES = pd.DataFrame(
    {
        "sample": ["A1", "A2", "B1", "C1", "D1", "Z1"],
        "patient": ["ANN", "ANN", "BEN", "CAL", "DOV", "ZED"],
        "Sample Type": ["Primary", "Metastasis", "Primary", "Primary", "Metastasis", "Primary"],
        "Tissue": ["prostate", "Ossuary", "prostate", "prostate", "Ossuary", "prostate"],
        "ER": ["POS", "POS", "NEG", "POS", "NEG", "NEG"],
        "PR": ["POS", "POS", "NEG", "NEG", "NEG", "NEG"],
    }
)
PATIENTS = pd.DataFrame(
    {"patient": ["ann", "ben"], "age": [61, 50], "smoker": [True, False], "ward": ["007", "012"]}
)


def properties(address, id, cohort="C"):
    statement = "MATCH (s:Sample {cohort: $cohort, id: $id}) RETURN properties(s) AS p"
    return [row["p"] for row in cypher(address, statement, cohort=cohort, id=id)]


def altered(table):
    return dict(zip(table["gene"], table["altered_patients"], strict=True))


def test_columns_reach_the_samples_in_any_order_and_leave_with_their_table(workspace, address):
    workspace.load_clinical(PATIENTS, "C", name="patients")
    assert "describes none" in str(workspace.load_mutations(CALLS, "C"))
    (bare,) = properties(address, "A2")
    workspace.load_clinical(SAMPLES, "C", name="samples")
    added = {"sample_type": "Metastasis", "clinical_tissue": "Ossuary", "er": "POS", "pr": "POS"}
    added |= {"patient": "ANN", "age": 61, "smoker": True, "ward": "007"}
    (found,) = properties(address, "A2")
    assert found == bare | added
    assert [type(found[name]) for name in ("age", "smoker")] == [int, bool]
    assert not properties(address, "Z1")

    edit = "MATCH (s:Sample {id: 'A2'}) SET s.age = 62, s.note = 'mine'"
    with pytest.warns(UserWarning, match="Sample.age is a name"):
        workspace.query(edit, write=True)
    replaced = workspace.load_clinical(PATIENTS[["patient"]].assign(age=70), "C", name="patients")
    assert "Kept the Sample.age set by hand on A2" in str(replaced)
    assert {"age": 70}.items() <= properties(address, "A1")[0].items()
    assert "ward" not in properties(address, "A1")[0]
    other = workspace.load_clinical(PATIENTS, "C", name="other")
    assert "other, patients disagree on age for 3 samples" in str(other)
    workspace.remove("clinical", cohort="C")
    assert properties(address, "A2") == [bare | {"age": 62, "note": "mine"}]


def test_a_column_selects_samples_wherever_a_subtype_does(workspace, tmp_path):
    workspace.load_mutations(CALLS, "C")
    workspace.load_clinical(SAMPLES, "C", name="samples")
    workspace.load_clinical(PATIENTS, "C", name="patients")
    both = workspace.rank("C", "frequency", split="sample type")
    assert {name: altered(part) for name, part in both.groupby("subtype")} == {
        "sample_type=Metastasis": {"AR": 2, "TP53": 1},
        "sample_type=Primary": {"TP53": 3, "SPOP": 1},
    }
    assert both.attrs["runs"][1].rank_property == "c_sample_type_primary_frequency_rank"
    assert workspace.explain("AR", "C", subtype="primary").altered == 0
    asked = {"cohort": "C", "subtype": "SampleType=metastasis"}
    assert altered(workspace.query("top-genes", asked)) == {"AR": 2, "TP53": 1}
    assert altered(workspace.rank("C", "frequency", subtype="smoker=FALSE")) == {"TP53": 1}
    assert altered(workspace.query("top-genes", asked | {"subtype": "false"})) == {"TP53": 1}
    page = workspace.report("C", tmp_path / "report.html", subtype="Metastasis").read_text()
    assert "sample_type=Metastasis" in page
    data = [gzip.decompress(b64decode(it)).decode() for it in re.findall(r"H4sI[\w+/=]+", page)]
    assert '"AR"' in "".join(data)
    assert not re.search(r"Ossuary|clinical_tissue|[\s>\"]DOV[\s<\"]", page + "".join(data))

    for request, error, expected in [
        ({"subtype": "pos"}, InputError, "ambiguous; choose from er=POS, pr=POS"),
        ({"subtype": "er=maybe"}, MissingDataError, "choose from er=NEG, er=POS"),
        ({"subtype": "er"}, MissingDataError, "choose from er=NEG, er=POS"),
        ({"subtype": "grade=3"}, MissingDataError, "no column 'grade'; .* age, smoker"),
        ({"split": "er", "subtype": "er=POS"}, InputError, "not both"),
    ]:
        with pytest.raises(error, match=expected):
            workspace.rank("C", "frequency", **request)

    study = tmp_path / "study.toml"
    study.write_text('[[rank]]\ncohorts = "C"\nmethods = "frequency"\nsplit = "er"\n')
    assert [run.subtype for run in workspace.run(study).attrs["runs"]] == ["er=NEG", "er=POS"]
    assert len(workspace.run(study).attrs["reused"]) == 2

    removed = str(workspace.remove("clinical", "patients", cohort="C"))
    assert "again: c_smoker_false_frequency_score." in removed


def test_barcodes_select_until_a_table_says_otherwise(workspace):
    barcodes = {"A1": "0001-01", "A2": "0001-06", "B1": "0002-01", "C1": "0003-01", "D1": "0004-06"}
    ids = "TCGA-ZZ-" + CALLS["Tumor_Sample_Barcode"].map(barcodes)
    workspace.load_mutations(CALLS.assign(Tumor_Sample_Barcode=ids), "C")
    assert altered(workspace.rank("C", "frequency", subtype="primary")) == {"TP53": 3, "SPOP": 1}
    words = pd.DataFrame({"sample": ids.unique(), "sample_type": "Biopsy"})
    assert "stale" in str(workspace.load_clinical(words, "C"))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("luma", {"LumA"}),
        ("Age = <50", {"age=<50"}),
        (">=50", {"age=>=50"}),
        ("tissue=bone", {"clinical_tissue=Bone"}),
        ("E.R.=-", {"er=-"}),
        ("+", {"er=+", "pr=+"}),
        ("50", set()),
    ],
)
def test_a_subtype_is_found_in_any_spelling_but_keeps_its_signs(typed, meant):
    names = ["LumA", "pam50=LumA", "age=<50", "age=>=50", "clinical_tissue=Bone"]
    names += ["er=-", "er=+", "pr=+"]
    assert subtypes_meant(typed, names) == meant
    assert len({property_stem("C", name, "x") for name in names}) == len(names)
