from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from oncowalk.analyses.candidates import GeneOptions
from oncowalk.analyses.timing import ANALYSIS, timing
from oncowalk.errors import MissingDataError
from oncowalk.loader.alterations import read_alterations
from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Alterations, Clinical, Inputs
from tests.analyses.cohorts import texts_of
from tests.ranking.planted_faults import silent_null

TUMORS = [f"P{n}" for n in range(40)]
PURITY = dict(zip(TUMORS, np.linspace(0.2, 0.9, 40), strict=True))


def cohort(genes, doubled=(), passengers="1 2 3 X"):
    """``genes`` gives each a chromosome, and its share of cells; None draws it as a passenger's."""
    random, rows = np.random.default_rng(0), []
    for tumor in TUMORS:
        others = {f"G{random.integers(500)}C{c}": (c, None) for c in passengers.split() * 6}
        for gene, (chromosome, cells) in (genes | others).items():
            vaf = PURITY[tumor] / 2 * (cells or random.uniform(0.2, 1))
            vaf *= 2 if chromosome in doubled else 1
            rows.append((gene, tumor, "Missense_Mutation", chromosome, len(rows) * 9 + 1, vaf))
    columns = (
        "Hugo_Symbol Tumor_Sample_Barcode Variant_Classification Chromosome Start_Position vaf"
    )
    return Inputs(
        alterations=(read_alterations(pd.DataFrame(rows, columns=columns.split())).value,)
    )


def table_of(inputs, genes):
    return timing(inputs, GeneOptions(genes=genes)).table.set_index("gene")


def test_clonal_genes_are_early_and_subclonal_ones_late_whatever_the_purity():
    inputs = cohort({"A": ("1", 1), "B": ("2", 0.25), "C": ("3", None)})
    findings = timing(inputs, GeneOptions(genes="A,B,C"))
    table = findings.table.set_index("gene")
    assert table["timing"].to_dict() == {"A": "early", "B": "late", "C": ""}
    assert table.loc["A", "percentile"] == 1
    assert table.loc["A", "shift_low"] < 0.5 < table.loc["A", "shift_high"]
    assert any("LOH" in note for note in findings.notes)
    assert {"Early and late drivers: X", "A", "B"} <= texts_of(ANALYSIS, findings)


@pytest.mark.parametrize("chromosome", ["3", "X"])
def test_a_chromosome_with_one_copy_makes_no_gene_early(chromosome):
    row = table_of(cohort({"A": (chromosome, None)}, doubled=[chromosome]), "A").loc["A"]
    assert row["percentile"] > 0.65
    assert row["p_value"] > 0.1


def test_a_gene_alone_on_x_is_tested_only_once_sex_is_known():
    inputs = cohort({"A": ("X", None)}, doubled=["X"], passengers="1 2")
    assert "Give a column sex" in timing(inputs, GeneOptions(genes="A")).notes[-1]
    for sex, expected in (("MALE", ""), ("Female", "early")):
        clinical = Clinical.of({"Gender": [sex] * len(TUMORS)}, TUMORS)
        assert table_of(replace(inputs, clinical=clinical), "A")["timing"].tolist() == [expected]


def test_a_variant_in_a_gain_is_left_out_and_a_second_file_adds_nothing():
    inputs = cohort({"A": ("1", 1)})
    gains = Alterations.from_pairs([("A", it) for it in TUMORS[:15]], Kind.AMPLIFICATION)
    assert table_of(Inputs(alterations=(inputs.calls, gains)), "A")["patients"].tolist() == [25]
    twice = Inputs(alterations=(inputs.calls, inputs.calls))
    pd.testing.assert_frame_equal(table_of(twice, "A"), table_of(inputs, "A"))


def test_inherited_variants_among_the_passengers_make_no_driver_late():
    calls = cohort({f"D{n}": ("4", None) for n in range(8)}, passengers="1 2 3 5").calls
    inherited = np.char.endswith(calls.genes.astype(str), "C1")[calls.gene] | (calls.gene % 3 == 0)
    inherited &= np.char.startswith(calls.genes.astype(str), "G")[calls.gene]
    vaf = np.where(inherited, 0.5, calls.details.vaf)
    inputs = Inputs(alterations=(replace(calls, variants=replace(calls.details, vaf=vaf)),))
    findings = timing(inputs, GeneOptions(genes="D0,D1,D2"))
    assert findings.table["significant"].tolist() == [False] * 3
    assert "only fractions under 0.35" in findings.notes[-1]


def test_calls_without_fractions_or_without_company_are_refused():
    calls = Alterations.from_pairs([("A", it) for it in TUMORS])
    with pytest.raises(MissingDataError, match="needs allele fractions"):
        table_of(Inputs(alterations=(calls,)), "A")
    with pytest.raises(MissingDataError, match="at least 3 others"):
        table_of(cohort({"A": ("1", 1)}, passengers=""), "A")


def test_real_silent_calls_give_even_p_values(data):
    calls = read_alterations(data / "mutations/GBM.maf.gz").value
    table = table_of(Inputs(alterations=(silent_null(calls),)), "frequent")
    assert len(table) == 100
    assert not table["significant"].any()
    assert 0.4 < table["p_value"].mean() < 0.6
