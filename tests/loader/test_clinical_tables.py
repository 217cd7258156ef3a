"""Reading clinical tables, and joining them to a cohort's samples."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oncowalk.errors import InputError, MissingDataError
from oncowalk.loader.clinical import read_clinical
from oncowalk.loader.samples import identify, identify_cells
from oncowalk.model import Clinical, Samples, names
from oncowalk.model.clinical import OWN_PROPERTIES, property_name


@pytest.fixture
def read(tmp_path):
    def read(*lines, **options):
        path = tmp_path / "clinical.tsv"
        path.write_text("".join(line.replace("|", "\t") + "\n" for line in lines), "utf-8")
        return read_clinical(path, **options)

    return read


def cells(column):
    return [None if cell is pd.NA else cell for cell in column.tolist()]


def tumors(*pairs):
    ids, patients = zip(*(pair.split() for pair in pairs), strict=True)
    return Samples(names(ids), names(patients), np.zeros(len(ids), dtype=bool))


@pytest.mark.parametrize(
    ("header", "typed", "type", "expected"),
    [
        ("age", "58.0;-3;[Not Available]", "integer", [58, -3, None]),
        ("purity", "0.5;1e-05;'--", "number", [0.5, 1e-5, None]),
        ("purity", "0,5;12;-", "number", [0.5, 12, None]),
        ("smoker", "TRUE;false;NA", "boolean", [True, False, None]),
        ("site", "007;12;Unknown", "text", ["007", "12", None]),
        ("well", "12E3;15;16", "text", ["12E3", "15", "16"]),
        ("card", "12345678901234567;1;2", "text", ["12345678901234567", "1", "2"]),
        ("ICD9 code", "174.10;174.1;", "text", ["174.10", "174.1", None]),
        ("reads", "1,234;5;6", "text", ["1,234", "5", "6"]),
        ("days", "1,250.5;13,000;6", "number", [1250.5, 13000, 6]),
        ("days", "1.250,5;13.000;6", "number", [1250.5, 13000, 6]),
        ("days", "1 250;13 000;6", "integer", [1250, 13000, 6]),
        ("age", ">89;50;60", "text", [">89", "50", "60"]),
        ("ER", "+;-;NA", "text", ["+", "-", None]),
        ("therapy", "None;Taxol;-", "text", ["None", "Taxol", None]),
        ("sex", "Male;MALE;Male", "text", ["Male"] * 3),
        ("sex", "F;F;T", "text", ["F", "F", "T"]),
    ],
)
def test_a_column_takes_the_narrowest_type_that_loses_nothing(read, header, typed, type, expected):
    rows = (f"P{number}|{cell}" for number, cell in enumerate(typed.split(";")))
    table = read(f"patient|{header}", *rows).value
    assert (table.type_of(header), cells(table.column(header))) == (type, expected)


@pytest.mark.parametrize("mark", ",.")
def test_a_mark_that_may_be_for_thousands_is_not_guessed(read, mark):
    loaded = read("patient|days", "P|845", *(f"P{n}|1{mark}25{n}" for n in range(5)))
    assert (
        f"The column days is text, since '1{mark}250' is no plain number." in loaded.account.notes
    )


def test_cbioportals_types_keep_codes_as_text(read):
    above = ("#Patient|Grade|Age", "#Who.|Grade.|Age.", "#STRING|STRING|NUMBER", "#1|1|1")
    table = read(*above, "PATIENT_ID|GRADE|AGE", "P1|3|61").value
    assert table.types.tolist() == ["text", "integer"]


def test_names_are_distinct_and_spare_oncowalks_own(read):
    loaded = read("sample|Tissue|ID|OS.time|OS time|ER+|ER-|5y|Empty", "S1|a|b|1|2|x|y|z|NA")
    assert loaded.value.columns.tolist() == [
        *("clinical_tissue", "clinical_id", "os_time", "os_time_2", "er_pos", "er_neg", "_5y")
    ]
    assert cells(loaded.value.of_samples("TISSUE", ["S1"])) == ["a"]
    assert "Columns with no value were passed over: Empty." in loaded.account.notes
    with pytest.raises(MissingDataError, match="choose from clinical_tissue, clinical_id"):
        loaded.value.column("stage")


@settings(derandomize=True, max_examples=50)
@given(st.text() | st.sampled_from(OWN_PROPERTIES).map(str.title))
def test_any_header_gives_a_plain_property_that_is_not_oncowalks(header):
    assert property_name(header).isidentifier()
    assert property_name(header) not in OWN_PROPERTIES


@settings(derandomize=True, max_examples=40)
@given(
    st.lists(
        st.text(max_size=4)
        | st.from_regex(r"(TCGA|tcga)[-.]A1[-.]A0SD(-[01][16]A?)?(\.1)?", fullmatch=True)
        | st.sampled_from(["P-0000001-T01-IM3", "p.0000001", "gtex-1117F-0226", "s1"])
    )
)
def test_a_column_is_identified_as_each_name_would_be(typed):
    ids, patients, normal = identify_cells(pa.array(typed, pa.string()))
    found = list(zip(ids.to_pylist(), patients.to_pylist(), normal.tolist(), strict=True))
    assert found == [(it.id, it.patient, it.normal) for it in map(identify, typed)]


def test_repeated_rows_keep_what_they_agree_on(read):
    loaded = read("patient|age|drug|stage", "P1|61|A|", "p1|61|B|II", "P2|50|A|I", "NA|1|A|I")
    assert [cells(loaded.value.column(name)) for name in ("age", "drug", "stage")] == [
        *([61, 50], [None, "A"], ["II", "I"])
    ]
    assert loaded.account.dropped == {"without a name": 1, "repeats": 1}
    assert "such as P1, have rows that disagree, and so no value, in drug" in str(loaded.account)


def test_a_barcode_tells_its_own_patient_and_case_may_mean_not_a_control(read):
    table = read("sample|patient_id|x", "TCGA-A1-A0SD-01A|A0SD|1").value
    assert (table.rows.id[0], table.rows.patient[0]) == ("TCGA-A1-A0SD-01", "TCGA-A1-A0SD")
    table = read("sample|case", "S1|1", "S2|1", "S3|0").value
    assert (table.rows.patient.tolist(), table.columns.tolist()) == (["S1", "S2", "S3"], ["case"])
    table = read("Proband|Biopsy|x", "p1|b1|1", patient_column="proband", sample_column="biopsy")
    assert (table.value.sheet.id[0], table.value.sheet.patient[0]) == ("b1", "P1")


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (("sample|patient|x", "S1|P1|1", "S1|P2|1"), "line 2: the sample 'S1' belongs to both"),
        (("TCGA-A1-A0SD|61", "TCGA-A1-A0SE|62"), "has no header"),
        (("age|stage", "61|II"), "Name one with --sample-column or --patient-column"),
        (("patient", "P1"), "no other column"),
        (("patient|age", "NA|61"), "no patients to load"),
        (("patient|" + "|".join(f"c{i}" for i in range(5001)), "P1" + "|1" * 5001), "limit of"),
    ],
)
def test_a_table_that_is_not_understood_is_refused(read, lines, cause):
    with pytest.raises(InputError, match=cause):
        read(*lines)


def test_tables_by_patient_and_by_sample_join(read):
    by_patient = read("patient|Age|Stage", "p1|61|II", "p2|50|I", "p3|40|I").value
    by_sample = read(
        "sample|patient|site|AGE|stage",
        *("T1|P1|breast|61.5|ii", "M1|P1|liver|NA|II", "T2|P2|breast|50|I", "T3|P3|skin|NA|NA"),
    ).value
    cohort = tumors("t1 P1", "M1 P1", "X1 P1", "P2 P2", "Q Q")
    joined = Clinical.joined([by_patient, by_sample], cohort)
    assert cells(joined.column("site")) == ["breast", "liver", None, "breast", None]
    assert cells(joined.column("age")) == [None, 61, 61, 50, None]
    assert cells(joined.column("stage")) == ["II", "II", "II", "I", None]
    assert cells(joined.of_patients("site", ["P1", "P2"])) == [None, "breast"]
    assert Clinical.conflicts([by_patient, by_sample], cohort) == {"age": 1}


def test_a_sample_named_as_its_patient_does_not_speak_for_the_others(read):
    table = read("sample|type", "P1|Primary", "P2|Primary").value
    joined = Clinical.joined([table], tumors("P1 P1", "P1_met P1", "P2_a P2"))
    assert cells(joined.column("type")) == ["Primary", None, "Primary"]


def test_a_patients_row_does_not_make_a_metastasis_primary(read):
    table = read("patient|Sample Type", "TCGA-A1-A0SD|Primary").value
    cohort = tumors("TCGA-A1-A0SD-01 TCGA-A1-A0SD", "TCGA-A1-A0SD-06 TCGA-A1-A0SD")
    for tables in ([], [table]):
        found = Clinical.joined(tables, cohort).column("sample_type")
        assert cells(found) == ["Primary", "Metastasis"]


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("clinical/tcga_cdr.tsv.gz", 32),
        ("cohorts/metabric.patients.tsv.gz", 12),
        ("subtypes/HNSC_hpv_clinical.txt", 3),
    ],
)
def test_real_tables_hold_what_pandas_reads(data, name, count):
    table = read_clinical(data / name).value
    theirs = pd.read_csv(data / name, sep="\t", skiprows=4 * name.endswith(".txt"), index_col=0)
    assert len(table.columns) == count
    for header, column in theirs.items():
        ours = table.of_patients(header, theirs.index)
        if table.type_of(header) == "text":
            column = column.mask(column.str.match(r"(?i)\[[\w ]*\]$|unknown$|not applicable$"))
            ours, column = ours.str.lower(), column.str.lower()
        assert ours.dropna().to_dict() == column.dropna().to_dict(), header


def test_a_maftools_object_gives_its_survival(data):
    table, theirs = read_clinical(data / "atlas/UVM.RDs").value, data / "clinical/tcga_cdr.tsv.gz"
    expected = pd.read_csv(theirs, sep="\t", index_col=0).query("type == 'UVM'")["OS.time"]
    assert table.of_patients("CDR_OS.time", expected.index).tolist() == expected.tolist()
