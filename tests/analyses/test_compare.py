from dataclasses import replace

import numpy as np
import pytest

from oncowalk.analyses.compare import ANALYSIS, CompareOptions, compare, compare_cohorts
from oncowalk.errors import InputError, MissingDataError
from oncowalk.loader.genes import read_catalog
from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Clinical, Inputs, names
from tests.analyses.cohorts import calls_of, passengers, texts_of

N = np.arange(200)
SOME = ",".join(f"G{n}" for n in range(20))


def between(first, second, genes, catalog=None):
    cohorts = {"X": Inputs(alterations=first, catalog=catalog), "Y": Inputs(alterations=second)}
    found = compare_cohorts(cohorts, CompareOptions(genes=genes))
    return found.table.set_index("gene"), " ".join(found.notes)


def cohort(prefix, seed, rate=0.05, **rows):
    return calls_of(rows | passengers(np.broadcast_to(rate, 200), seed=seed), prefix=prefix)


def test_a_planted_difference_is_found_unprompted_even_if_one_side_has_no_carrier():
    first = cohort("a", 0, A=N < 80, B=N % 2 == 0, C=N % 10 == 0)
    second = cohort("b", 1, B=N % 2 == 1, C=N % 3 == 0)
    hgnc = read_catalog([("hgnc_id", "symbol"), ("HGNC:1", "A")]).value
    table, _ = between((first,), (second,), "selected", hgnc)
    assert table["enriched_in"].to_dict() == {"A": "X", "C": "Y", "B": ""}
    assert 10 < table.loc["A", "odds_ratio_low"] < table.loc["A", "odds_ratio_high"] < np.inf
    assert table.loc["C", ["altered1", "patients1", "altered2"]].tolist() == [20, 200, 67]


def test_without_hgnc_two_spellings_of_a_gene_make_no_difference_unless_it_is_named():
    first, second = (
        (cohort("a", 0, MLL2=N < 80, B=N < 70),),
        (cohort("b", 1, KMT2D=N < 70, B=N < 9),),
    )
    table, notes = between(first, second, "selected")
    assert table["enriched_in"].to_dict() == {"B": "X"}
    assert "may use other symbols: MLL2, KMT2D." in notes
    assert between(first, second, "MLL2")[0]["enriched_in"].tolist() == ["X"]


@pytest.mark.parametrize("rate", [0.15, np.where(N < 50, 0.6, 0.05)])
def test_a_higher_burden_or_more_hypermutators_make_no_difference(rate):
    table, _ = between((cohort("a", 0, rate),), (cohort("b", 1),), SOME)
    assert (table["altered1"] > table["altered2"]).all()
    assert not table["significant"].any()


def test_a_panel_against_an_exome_tests_only_its_genes_and_counts_burden_on_them():
    small = calls_of(passengers(np.full(200, 0.1), genes=20, seed=1), prefix="b")
    panel = replace(small, panel=np.ones(20, dtype=bool))
    table, notes = between((cohort("a", 0, 0.1, A=N < 90),), (panel,), f"A,{SOME}")
    assert "not assayed alike in both groups: A." in notes
    assert not table["significant"].any()
    assert (table["odds_ratio_high"] / table["odds_ratio_low"]).max() < 6


def test_copy_number_counts_only_where_both_groups_have_it():
    def gains(prefix, size, **rows):
        every = {name: np.ones(size, dtype=bool) for name in ("G1", "G2")}
        return calls_of(every | rows, Kind.AMPLIFICATION, prefix)

    first, second = (cohort("a", 0), gains("a", 200, G0=N < 100)), cohort("b", 1)
    table, notes = between(first, (second,), "G0,G1")
    assert (set(table["assays"]), table["significant"].any()) == ({"variants"}, False)
    assert "only one group has it: copy-number" in notes
    table, _ = between(first, (second, gains("b", 100)), "G0,G1")
    assert table["assays"].to_dict() == {"G0": "variants", "G1": "copy-number"}
    assert table["patients2"].to_dict() == {"G0": 200, "G1": 100}
    assert not table["significant"].any()
    with pytest.raises(MissingDataError, match="X has copy-number; Y has variants"):
        between(first[1:], (second,), "G0")


def test_an_assay_that_finds_no_carrier_costs_no_patients():
    def gains(prefix):
        return calls_of({"B": N[:40] >= 0}, Kind.AMPLIFICATION, prefix)

    few = cohort("b", 1, A=N < 20)
    few = few.of_samples(np.isin(few.samples.id, gains("b").samples.id))
    listed = [replace(gains(it), genes=names(["B", "A"])) for it in "ab"]
    table, _ = between((cohort("a", 0, A=N < 20), listed[0]), (few, listed[1]), "A")
    assert table.loc["A", ["assays", "patients1"]].tolist() == ["variants", 200]


def test_a_patient_with_a_primary_and_a_metastasis_is_compared_with_themself():
    rest = passengers(np.full(200, 0.05))
    primary = calls_of(rest | {"A": N < 80, "B": N < 100})
    later = calls_of(rest | {"A": N < 92, "B": N < 100})
    later = replace(later, samples=replace(later.samples, id=later.samples.id + "m"))
    ids = [*primary.samples.id, *later.samples.id]
    clinical = Clinical.of({"site": ["Primary"] * 200 + ["Metastasis"] * 200}, ids)
    inputs = Inputs(alterations=(primary, later), clinical=clinical)
    findings = compare(inputs, CompareOptions(by="site", genes="A,B"))
    assert findings.table["enriched_in"].tolist() == ["Metastasis", ""]
    assert findings.table["p_value"][1] == pytest.approx(1)
    assert {"Metastasis →", "← Primary", "92/200 (46%)"} <= texts_of(ANALYSIS, findings)


def test_groups_are_named_in_any_case_or_asked_for():
    kinds = np.array(["Basal", "Luminal, A", "Her2", None])[N % 4]
    calls = cohort("p", 0, A=N % 8 < 5)
    inputs = Inputs(
        alterations=(calls,), clinical=Clinical.of({"subtype": kinds}, "p" + N.astype(str))
    )

    def groups(typed):
        row = compare(inputs, CompareOptions(groups=typed, genes="A")).table.iloc[0]
        return row[["group1", "patients1", "group2", "patients2"]].tolist()

    assert groups("luminal, a, BASAL") == ["Luminal, A", 50, "Basal", 50]
    assert groups("her2") == ["Her2", 50, "Other", 100]
    for typed in ("", "basal,basal", "basal,normal"):
        with pytest.raises(InputError, match="It has Basal, Her2, Luminal, A"):
            groups(typed)
    with pytest.raises(MissingDataError, match="needs a second cohort"):
        compare(replace(inputs, clinical=None), CompareOptions())
