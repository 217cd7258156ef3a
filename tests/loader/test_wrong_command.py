"""A file of another kind is refused as what it is."""

import pytest

from oncowalk.errors import InputError
from oncowalk.loader.alterations import read_alterations
from oncowalk.loader.clinical import read_clinical
from tests.loader.files import write


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("protein1 protein2 combined_score\n9606.A 9606.B 490\n9606.C 9606.D 198\n", "network"),
        ("index  chromosome  peak_start  peak_end  genes_in_peak\n1  8  10  90  MYC\n", "GISTIC"),
        (
            "cytoband  8q24  1p33\nq value  0.01  0.02\nwide peak boundaries  chr8:1-9  chr1:1-9\n",
            "GISTIC",
        ),
    ],
)
def test_as_calls(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read_alterations(write(tmp_path, text))


@pytest.mark.parametrize(
    "text",
    [
        ",CA.1,CA.2\nTP53,0.9,4.1\nKRAS,2.5,3\n",
        "#1.2\n2  2\nName  Description  A_1  A_2\n1007_s_at  DDR1  20  31\n1053_at  RFC2  5  7\n",
        "sample  TCGA-ZZ-0001-01  TCGA-ZZ-0002-01\nTP53  9.1  8.7\nKRAS  7  7.5\n",
        "sample  " + "  ".join(f"G{i}X" for i in range(600)) + "\nS1" + "  1.5" * 600 + "\n",
    ],
    ids=["unnamed", "GCT", "Xena", "by sample"],
)
def test_expression_as_clinical_data(tmp_path, text):
    with pytest.raises(InputError, match="load expression"):
        read_clinical(write(tmp_path, text))


@pytest.mark.parametrize("header", [",age,stage", "sample,PC1,PC2"])
def test_a_clinical_table_of_numbers_is_no_matrix(tmp_path, header):
    assert len(read_clinical(write(tmp_path, f"{header}\nS1,61,2\nS2,70,3\n")).value.rows) == 2
