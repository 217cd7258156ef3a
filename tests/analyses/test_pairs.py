from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from oncowalk.analyses.pairs import ANALYSIS, PairsOptions, pairs
from oncowalk.errors import InputError, MissingDataError
from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Alterations, Clinical, GeneCatalog, Inputs, names
from tests.analyses.cohorts import calls_of, passengers, significant, texts_of
from tests.servers import cypher


def planted():
    n = np.arange(200)
    rows = {"A": n < 90, "B": n >= 120, "C": n % 5 == 0, "D": n % 5 == 0}
    return calls_of(rows | passengers(np.full(200, 0.03)))


def inputs_of(*files, **bands):
    blank = names([""] * len(bands))
    catalog = GeneCatalog(names(bands), *[blank] * 4, names(bands.values()), *[blank] * 4)
    return Inputs(alterations=files, catalog=catalog if bands else None)


def row_of(inputs, genes):
    (row,) = pairs(inputs, PairsOptions(genes=genes)).table.itertuples()
    return row


@pytest.mark.parametrize("genes", ["selected", "frequent", "a, b,C,D"])
def test_planted_pairs_are_found_and_no_others(genes):
    found = significant(inputs_of(planted()), genes=genes, max_genes=20)
    assert found == {"A B": "exclusive", "C D": "co-occurring"}


def test_one_direction_halves_the_p_value_and_finds_only_its_own():
    inputs = inputs_of(planted())
    one = pairs(inputs, PairsOptions(genes="A,B,C,D", direction="exclusive")).table
    assert one["significant"].sum() == 1
    assert 2 * one["p_value"][0] == pytest.approx(row_of(inputs, "A,B").p_value, abs=0)


def test_a_patient_counts_once_however_many_samples_and_files_repeat_them():
    calls = planted()
    again = replace(calls, samples=replace(calls.samples, id=calls.samples.id + "-metastasis"))
    matrix = replace(calls, kind=np.full_like(calls.kind, Kind.UNSPECIFIED), assay="matrix")
    once, thrice = (row_of(inputs_of(*it), "A,B") for it in ([calls], [calls, again, matrix]))
    assert (once.patients, once.altered1, once.altered2, once.both) == (200, 90, 80, 0)
    assert thrice == once


def test_a_patient_counts_for_a_pair_only_if_both_genes_were_covered():
    def panel(rows, prefix):
        calls = calls_of(rows, prefix=prefix)
        return replace(calls, panel=np.ones(len(calls.genes), dtype=bool))

    n = np.arange(100)
    wide = panel({"A": n % 2 == 0, "B": n < 50, "C": n % 3 == 0}, "wide")
    narrow = panel({"A": n < 90, "D": n % 2 == 0}, "narrow")
    table = pairs(inputs_of(wide, narrow), PairsOptions(genes="A,B,D")).table
    counts = table.set_index(["gene1", "gene2"])[["patients", "altered1", "both"]]
    assert counts.T.to_dict("list") == {("A", "B"): [100, 50, 25], ("A", "D"): [100, 90, 45]}
    assert not table["significant"].any()


def test_a_small_panel_does_not_make_independent_genes_exclusive():
    inputs = inputs_of(calls_of(passengers(np.full(2000, 0.3), genes=5)))
    findings = pairs(inputs, PairsOptions(genes="frequent"))
    assert findings.table["ratio"].mean() == pytest.approx(1, abs=0.05)
    assert not findings.table["significant"].any()
    assert "shrunk" in findings.notes[-1]


@pytest.mark.parametrize("keep", [False, True])
def test_hypermutators_make_no_pairs(keep):
    inputs = inputs_of(calls_of(passengers(np.where(np.arange(200) < 20, 0.6, 0.05))))
    options = PairsOptions(genes="frequent", max_genes=30, keep_hypermutated=keep)
    table = pairs(inputs, options).table
    assert table["patients"].tolist() == [200 if keep else 180] * 435
    assert not table["significant"].any()


def test_a_burden_of_gains_is_not_taken_for_a_burden_of_variants():
    variants = calls_of(passengers(np.full(200, 0.3), genes=100))
    gains = calls_of({f"N{n}": np.arange(200) < 60 for n in range(300)}, Kind.AMPLIFICATION)
    assert row_of(inputs_of(variants, gains), "G0,G1").expected == pytest.approx(
        row_of(inputs_of(variants), "G0,G1").expected
    )


@pytest.mark.parametrize("kind", [Kind.AMPLIFICATION, Kind.UNSPECIFIED])
def test_genes_gained_together_are_a_finding_only_on_different_chromosomes(kind):
    n = np.arange(1000)
    events = {"A": n < 200, "B": (n >= 100) & (n < 300), "C": n % 4 == 0}
    rows = {name + copy: hit for name, hit in events.items() for copy in ("", "2", "3")}
    calls = calls_of(rows, kind)

    def found(genes, **bands):
        return significant(inputs_of(calls, **bands), genes=genes)

    assert found("A,B", A="8q24.21", B="17q12", C="1p36") == {"A B": "co-occurring"}
    assert not found("A,B", A="8q24.21", B="8p11")
    assert not found("A,B")
    assert not found("A,A2", A="8q24.21", A2="19q13")


def test_the_figure_names_the_genes_or_says_that_there_are_none():
    found, none = (pairs(inputs_of(planted()), PairsOptions(min_patients=n)) for n in (5, 500))
    assert {"A (90)", "D (40)"} <= texts_of(ANALYSIS, found)
    assert {"Pairs: X", "There are no pairs to show."} == texts_of(ANALYSIS, none)


def test_within_strata_genes_that_only_mark_subtypes_are_no_pair():
    n = np.arange(300)
    basal, marked = n % 2 == 0, n % 10 < 8
    rows = {"A": basal & marked, "B": ~basal & marked, "C": n % 3 == 0, "D": n % 3 == 1}
    inputs = inputs_of(calls_of(rows | passengers(np.full(300, 0.03))))
    kinds = np.where(n < 30, None, np.where(basal, "Basal", "Luminal"))
    inputs = replace(inputs, clinical=Clinical.of({"PAM50": kinds}, [f"p{it}" for it in n]))
    assert set(significant(inputs, genes="A,B,C,D")) == {"A B", "C D"}
    findings = pairs(inputs, PairsOptions(genes="A,B,C,D", strata="pam50"))
    assert findings.table.query("significant")[["gene1", "gene2"]].to_numpy().tolist() == [
        ["C", "D"]
    ]
    assert set(findings.table["patients"]) == {270}
    with pytest.raises(MissingDataError, match="load subtypes"):
        significant(inputs, strata="subtypes")


def test_what_cannot_be_tested_is_said():
    inputs = inputs_of(planted())
    findings = pairs(inputs, PairsOptions(genes="A,C", min_patients=50))
    assert findings.table.empty
    assert "under 50 patients: C." in findings.notes[1]
    with pytest.raises(InputError, match="no call in NOPE"):
        significant(inputs, genes="A,nope")
    with pytest.raises(MissingDataError, match="silent"):
        significant(inputs_of(Alterations.from_pairs([("A", "s")], Kind.SILENT)))


@pytest.mark.slow
def test_significant_pairs_are_edges_until_replaced(workspace, address, tmp_path):
    def edges():
        query = "MATCH (a)-[r:EXCLUSIVE_WITH|COOCCURS_WITH {cohort: 'X'}]->(b) "
        query += "WHERE r.q_value < 0.05 RETURN a.symbol, type(r), b.symbol, r.both"
        return sorted(tuple(row.values()) for row in cypher(address, query))

    def saved():
        return workspace.query("gene-pairs", {"cohort": "x"})

    calls = planted()
    maf = {
        "Hugo_Symbol": calls.genes[calls.gene],
        "Tumor_Sample_Barcode": calls.samples.id[calls.sample],
        "Variant_Classification": "Missense_Mutation",
    }
    pd.DataFrame(maf).to_csv(tmp_path / "calls.maf", sep="\t", index=False)
    workspace.load_mutations(tmp_path / "calls.maf", "X")
    with pytest.raises(InputError, match=r"(?s)no option 'altered_only'.*max_genes=100: test"):
        workspace.analyze("pairs", "X", options={"altered_only": True})
    assert "run `oncowalk analyze pairs X`" in str(saved().attrs["notes"])
    workspace.analyze("pairs", "X")
    assert saved().iloc[:, :6].to_numpy().tolist() == [
        ["A", "B", "exclusive", 90, 80, 0],
        ["C", "D", "co-occurring", 40, 40, 40],
    ]
    assert edges() == [("A", "EXCLUSIVE_WITH", "B", 0), ("C", "COOCCURS_WITH", "D", 40)]
    assert workspace.analyze("pairs", "X", options={"min_patients": 500}).table.empty
    assert not edges()
    assert "no pair is significant" in str(saved().attrs["notes"])
