from dataclasses import replace

import pytest

from oncowalk.analyses.pairs import PairsOptions, pairs
from oncowalk.loader.alterations import read_alterations
from oncowalk.loader.genes import read_catalog
from oncowalk.model import Inputs
from tests.analyses import cohorts
from tests.analyses.cohorts import shuffled, significant
from tests.ranking.planted_faults import silent_null


def inputs_of(path):
    return Inputs(alterations=(read_alterations(path).value,))


def test_agrees_with_discover(data):
    table = pairs(cohorts.discover_input(), PairsOptions(**cohorts.AS_DISCOVER)).table
    both = cohorts.beside_discover(table)
    assert len(table) == len(both)
    assert (both["p_value"] / both["p_exclusive"]).between(0.999, 1.001).all()
    assert both["significant"].tolist() == (both["q_exclusive_DBH"] <= 0.01).tolist()
    assert both["significant"].sum() == 24


@pytest.mark.parametrize(("cohort", "pair"), [("THCA", "BRAF NRAS"), ("BRCA", "CDH1 TP53")])
def test_known_pairs_appear_and_passengers_do_not(data, cohort, pair):
    inputs = inputs_of(data / f"mutations/{cohort}.maf.gz")
    found = significant(inputs)
    assert found[pair] == "exclusive"
    assert not {"TTN", "MUC16"} & set(" ".join(found).split())
    assert not significant(Inputs(alterations=(silent_null(inputs.calls),)), genes="frequent")


def test_a_shuffled_cohort_with_many_hypermutators_has_no_pairs(data):
    null = Inputs(alterations=(shuffled(inputs_of(data / "noisy/STAD.maf.gz").calls),))
    assert not significant(null, genes="frequent", max_genes=50, keep_hypermutated=True)


def test_a_mixed_matrix_has_no_co_occurrence_within_a_chromosome(data):
    catalog = read_catalog(data / "genes/hgnc_complete_set.txt.gz").value
    inputs = replace(inputs_of(data / "driver_irw/BRCA.mutations.tsv.gz"), catalog=catalog)
    band = dict(zip(catalog.genes, catalog.location, strict=True))
    found = significant(inputs)
    together = [pair.split() for pair, direction in found.items() if direction == "co-occurring"]
    assert together
    assert found["CDH1 TP53"] == "exclusive"
    for pair in together:
        one, other = (band.get(gene, gene).replace("q", "p").split("p")[0] for gene in pair)
        assert one != other


def test_a_batch_of_artefacts_makes_no_pairs(data):
    inputs = inputs_of(data / "noisy/STAD.maf.gz")
    found, unchecked = (list(significant(inputs, count_all=it).values()) for it in (False, True))
    assert found.count("co-occurring") <= 2 < 50 < unchecked.count("co-occurring")
