"""Which tumours and patients a file of calls counts."""

import pytest

from oncowalk.errors import InputError
from oncowalk.loader.alterations import read_alterations
from oncowalk.loader.expression import read_expression
from tests.loader.files import variant_table, write


def patients(path, **options):
    samples = read_alterations(path, **options).value.samples
    return dict(zip(samples.id, samples.patient, strict=True))


def sheet(tmp_path, text):
    return write(tmp_path, text.replace(" ", "\n") + "\n", "sheet.csv")


def test_a_patient_column_is_used_but_not_for_barcodes(tmp_path):
    samples = ["R1", "R2", "R2", "X", "TCGA-AA-0001-01A"]
    path = variant_table(tmp_path, sample=samples, case_id=["p", "p", "", "NA", "9f2c-11"])
    assert patients(path) == {"R1": "P", "R2": "P", "X": "X", "TCGA-AA-0001-01": "TCGA-AA-0001"}
    listed = sheet(tmp_path, "sample,patient R1,Q R2,")
    assert patients(path, samples=listed) == {"R1": "Q", "R2": "P"}


def test_a_sample_name_that_patients_share_is_a_tumor_of_each(tmp_path):
    path = variant_table(tmp_path, sample=["T1", "T1", "T2"], Patient_ID=["A", "B", "B"])
    assert patients(path) == {"A_T1": "A", "B_T1": "B", "T2": "B"}


def test_sequenced_samples_count_without_a_call(tmp_path):
    above = "#version 2.4\n#sequenced_samples: s1 S2\tTCGA-AA-0001-01 TCGA-AA-0001-10\n"
    path = variant_table(tmp_path, sample=["S1", "S3"], above=above)
    assert list(patients(path)) == ["S1", "S2", "S3", "TCGA-AA-0001-01"]
    assert list(patients(path, samples=sheet(tmp_path, "sample S1 S2 S9"))) == ["S1", "S2"]


def test_a_tumor_whose_rows_are_all_left_out_stays(tmp_path):
    path = variant_table(
        tmp_path, sample=["A", "B", "C"], gnomAD_AF=[0, 0.3, 0], t_vaf=[0.4, 0.4, 0.01]
    )
    assert list(patients(path, min_vaf=0.05)) == ["A", "B", "C"]


@pytest.mark.parametrize(
    "text",
    [
        "sample S1 S2",
        "sample,patient S1,A S2,B S2_N,B B-normal,B TCGA-AA-0001-11,C",
        "sample,tissue S1,tumor S2,tumor S3,normal",
        "sample,tissue S1,liver S2,colon",
        "sample,assay S1,WXS S2,RNA-Seq S2,WXS S3,RNA-Seq",
        "sample,WES S1,yes S2,TRUE S3,no S4,",
        "sample,file S1,calls.maf S2,data/calls.maf S3,panel.maf",
    ],
)
def test_a_sheet_adds_its_sequenced_tumors(tmp_path, text):
    path = variant_table(tmp_path, sample=["S1"])
    assert list(patients(path, samples=sheet(tmp_path, text))) == ["S1", "S2"]


def test_a_sheet_mostly_of_other_samples_does_not_dilute_exomes(tmp_path):
    path = variant_table(tmp_path, sample=["A", "B"] * 20)
    loaded = read_alterations(path, samples=sheet(tmp_path, "sample A B C D E"))
    assert len(loaded.value.samples) == 2
    assert "3 of the sheet's 5 tumours have no row" in loaded.account.notes[0]
    loaded = read_alterations(path, samples=sheet(tmp_path, "sample A B C"))
    assert len(loaded.value.samples) == 3
    assert "count as sequenced" in loaded.account.warnings[0]
    vouched = sheet(tmp_path, "sample,sequenced A,yes B,yes C,yes D,yes E,yes")
    assert len(patients(path, samples=vouched)) == 5


def test_a_matrix_lists_its_own_tumors(tmp_path):
    path = write(tmp_path, "gene  S1  S2\nTP53  1  0\n")
    listed = sheet(tmp_path, "sample,patient S1,A S2,A S3,B")
    assert patients(path, samples=listed) == {"S1": "A", "S2": "A"}
    with pytest.raises(InputError, match="no column 'tissue'"):
        read_expression(write(tmp_path, "gene  S1  S2\nTP53  1.5  2.5\n"), samples=listed)


def test_a_sheet_of_other_samples_is_refused(tmp_path):
    with pytest.raises(InputError, match="lists none of the samples"):
        patients(variant_table(tmp_path, rows=1), samples=sheet(tmp_path, "sample X Y"))


@pytest.mark.parametrize(
    "ids",
    [
        ["a", "TCGA-AA-0001"],
        b"A 1\r\n# a note\r\nA 2\r\nTCGA-AA-0001-01A-11D\r\n",
        b"A,TCGA.AA.0001\n",
        b"burden\tpatient\n900\tA\n800\tTCGA-AA-0001\n",
    ],
)
def test_samples_are_kept_or_dropped_by_their_id_or_their_patients(tmp_path, ids):
    path = variant_table(
        tmp_path,
        sample=["A 1", "A 2", "B1", "TCGA-AA-0001-01"],
        patient=["A", "A", "B", ""],
        above="#sequenced_samples: B1 C1\n",
    )
    ids = write(tmp_path, ids) if isinstance(ids, bytes) else ids
    assert list(patients(path, keep_samples=ids)) == ["A 1", "A 2", "TCGA-AA-0001-01"]
    loaded = read_alterations(path, drop_samples=ids)
    assert loaded.value.samples.id.tolist() == ["B1", "C1"]
    assert loaded.account.dropped == {"in --drop-samples": 3}


def test_ids_that_match_nothing_are_reported(tmp_path):
    path = variant_table(tmp_path, rows=1)
    assert "'S7'" in read_alterations(path, drop_samples=["S7"]).account.warnings[0]
    assert "'S7'" in read_alterations(path, keep_samples=["S1", "S7"]).account.notes[0]
    with pytest.raises(InputError, match="1 outside --keep-samples"):
        read_alterations(path, keep_samples=["S7"])
