"""Rows that a file's own marks, or the user's thresholds, leave out."""

import pytest

from oncowalk.errors import InputError
from oncowalk.loader.alterations import read_alterations
from tests.loader.files import variant_table, write

COMMON, UNREAD = "common in the population", "without a variant read"


def account(tmp_path, columns, **options):
    return read_alterations(variant_table(tmp_path, **columns), **options).account


@pytest.mark.parametrize(
    ("columns", "reason"),
    [
        ({"Mutation_Status": ["Somatic", "GERMLINE"]}, "not somatic"),
        ({"Mutation_Status": ["Somatic", "None"]}, "not somatic"),
        ({"Mutation_Status": ["Unknown", "LOH"]}, "marked LOH"),
        ({"Validation_Status": ["Inconclusive", "Invalid"]}, "that failed validation"),
        ({"Validation_Status": ["Untested", "Redacted"]}, "redacted"),
        ({"FILTER": ["germline_risk", "weak_evidence;germline"]}, "not somatic"),
        ({"FILTER": ["common_in_exac,wga", "common_variant"]}, COMMON),
        ({"FILTER": "PASS", "GDC_FILTER": ["NonExonic", "common_in_gnomAD;ndp"]}, COMMON),
        ({"gnomAD_AF": [0.01, 0.02]}, COMMON),
        ({"gnomAD_AF": [0.0005, ""], "FILTER": "common_variant"}, COMMON),
        ({"t_alt_count": [5, 0], "t_ref_count": [20, 30], "sample": ["S1", "S2"]}, UNREAD),
        ({"t_alt_count": [5, 0], "t_ref_count": [20, 0]}, UNREAD),
    ],
)
def test_the_second_row_is_left_out(tmp_path, columns, reason):
    loaded = read_alterations(variant_table(tmp_path, rows=2, **columns))
    assert loaded.account.dropped == {reason: 1}
    assert loaded.value.altered_genes.tolist() == ["G0X"]


@pytest.mark.parametrize(
    "columns",
    [
        {"Mutation_Status": ["None", "None"]},
        {"t_alt_count": [0, 0], "t_ref_count": [30, 40]},
        {"t_alt_count": [5, 0], "t_ref_count": [20, 0], "sample": ["S1", "S2"]},
        {"t_alt_count": [5, -1], "t_ref_count": [20, -1]},
        {"t_alt_count": [5, 0], "t_ref_count": [20, 0], "t_vaf": [0.2, 0.3]},
        {"t_alt_count": [5, 1], "t_vaf": [0.2, 0]},
        {"i_TumorVAF_WU": [45.2, 0]},
        {"VAF": [0] + [0.3] * 30, "gene": "KRAS", "sample": ["A"] * 2 + ["B"] * 29},
        {"t_vaf": [0.2, 0], "t_depth": "50"},
    ],
)
def test_placeholders_leave_nothing_out(tmp_path, columns):
    assert account(tmp_path, columns).dropped == {}


def test_a_fraction_of_zero_counts_where_every_site_was_read_in_every_region(tmp_path):
    columns = {
        "gene": ["APC", "KRAS"] * 2,
        "sample": ["R1", "R1", "R2", "R2"],
        "VAF": [0.3, 0, 0, 0.2],
    }
    assert account(tmp_path, columns).dropped == {UNREAD: 2}


def test_thresholds_keep_what_reaches_them_and_what_is_unknown(tmp_path):
    columns = {"t_alt_count": [7, 6, 5, "NA"], "t_depth": [100, 100, 19, "NA"]}
    found = account(tmp_path, columns, min_vaf=0.07, min_depth=20)
    assert found.dropped == {"below --min-vaf": 1, "below --min-depth": 1}
    assert [warning[:24] for warning in found.warnings] == ["1 variants have no value"] * 2


@pytest.mark.parametrize(("most", "kept"), [(None, 2), (0.0001, 1), (0.5, 3), (1, 4)])
def test_the_population_threshold(tmp_path, most, kept):
    columns = {"gnomAD_AF": ["", 0.0005, 0.3, ""], "FILTER": ["", "", "", "common_variant"]}
    assert account(tmp_path, columns, max_population_frequency=most).kept == kept


@pytest.mark.parametrize(
    "option",
    [{"min_vaf": 0.1}, {"min_depth": 9}, {"max_population_frequency": 0.01}, {"pass_only": True}],
)
def test_a_filter_without_its_column_says_so(tmp_path, option):
    matrix = write(tmp_path, "gene  S1  S2\nTP53  1  0\n")
    for path in (matrix, variant_table(tmp_path, pos=[5], t_depth=[-1])):
        (warning,) = read_alterations(path, **option).account.warnings
        assert f"--{next(iter(option)).replace('_', '-')} left nothing out" in warning


@pytest.mark.parametrize(
    "option", [{"min_vaf": 5}, {"min_depth": -1}, {"max_population_frequency": float("nan")}]
)
def test_impossible_thresholds_are_refused(tmp_path, option):
    with pytest.raises(InputError, match="must be"):
        account(tmp_path, {"rows": 1}, **option)
