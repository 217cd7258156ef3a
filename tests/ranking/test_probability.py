"""Probabilities of genes and of calls, the drivers called, and dN/dS."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Inputs
from oncowalk.ranking import rank
from oncowalk.ranking.driver_model.atlas.summary import pooled, summarize
from oncowalk.ranking.driver_model.hyperparameters import DEFAULTS as HYPER
from oncowalk.ranking.driver_model.probability import driver_calls, probabilities
from tests.ranking.simulated_cohorts import Design
from tests.ranking.test_atlas import (
    GENES,
    ONCOGENE,
    SUPPRESSOR,
    UNKNOWN,
    atlas,
    broken,
    cohort,
    hotspot,
)


@pytest.mark.parametrize("prior_is_right", [True, False])
def test_probabilities_are_calibrated_whether_or_not_the_prior_knows_the_drivers(prior_is_right):
    random, size = np.random.default_rng(0), 200_000
    log_prior = random.normal(0, 1.5, size)
    odds = 0.003 * np.exp(log_prior if prior_is_right else random.permutation(log_prior))
    selected = random.random(size) < odds / (1 + odds)
    log_bf = 3 * (random.normal(size=size) + 3 * selected) - 4.5
    found = probabilities(log_bf, log_prior, np.ones(size, bool), 0, HYPER)
    for fifth in range(5):
        rows = np.minimum(found * 5, 4).astype(int) == fifth
        assert selected[rows].mean() == pytest.approx(found[rows].mean(), abs=0.07)


@given(st.lists(st.tuples(st.sampled_from([0, 0.2, 0.5, 0.85, 1]), st.booleans()), min_size=1))
def test_drivers_are_the_likeliest_supported_genes_within_the_false_discovery_rate(genes):
    chance, supported = map(np.array, zip(*genes, strict=True))
    call = driver_calls(chance, supported, HYPER)
    drivers = call == "driver"
    assert not (call[~supported] != "").any()
    assert drivers[supported & (chance == 1)].all()
    assert (1 - chance[drivers]).sum() <= HYPER.driver_fdr * drivers.sum() + 1e-9
    assert chance[drivers].min(initial=2) > chance[supported & ~drivers].max(initial=-1)


def test_dnds_intervals_cover_one_in_neutral_genes_and_the_truth_in_drivers():
    inputs = Design(genes=3000, patients=300, burden=40, oncogenes=2, suppressors=2).draw(0)
    table = rank(inputs).table().set_index("gene").sort_index()
    oncogenes, suppressors, neutral = table[:2], table[2:4], table[4:]
    covered = (neutral["dnds_missense_low"] <= 1) & (neutral["dnds_missense_high"] >= 1)
    assert 0.95 < covered.mean() < 1
    assert (oncogenes["dnds_missense_low"] > 1).all()
    assert (oncogenes["dnds_truncating_low"] < 1).all()
    assert (suppressors["dnds_truncating_low"] > 5).all()
    assert table["excess_patients"][:4].mean() == pytest.approx(30, rel=0.25)


@pytest.mark.parametrize("others", [None, atlas])
def test_a_hotspot_drives_and_a_nonsense_call_in_the_oncogene_does_not(others):
    strays = (ONCOGENE, 80, Kind.NONSENSE, 200), (ONCOGENE, 81, Kind.MISSENSE, 400)
    inputs = cohort(9, hotspot(ONCOGENE, 20), broken(SUPPRESSOR, 15), *strays)
    calls = rank(replace(inputs, atlas=others and others())).calls.table()
    oncogene = calls[calls["gene"] == GENES[ONCOGENE]].set_index("sample")["probability"]
    assert oncogene["C9-0"] > 0.95
    assert oncogene["C9-80"] < 0.05
    assert oncogene["C9-81"] < 0.6
    assert (calls["probability"][calls["gene"] == GENES[SUPPRESSOR]] > 0.95).sum() == 15


def test_an_atlas_that_hardly_selects_an_oncogene_does_not_make_its_truncations_drive():
    other = pooled([summarize("other", cohort(1, broken(UNKNOWN, 2)))[0]])
    inputs = cohort(9, hotspot(UNKNOWN, 20), broken(UNKNOWN, 2))
    calls = rank(replace(inputs, atlas=other)).calls.table()
    nonsense = calls[(calls["gene"] == GENES[UNKNOWN]) & (calls["kind"] == "nonsense")]
    assert nonsense["probability"].tolist() == pytest.approx([0, 0], abs=0.2)


@pytest.mark.parametrize("patients", [40, 150])
def test_a_quiet_cohort_with_no_list_of_genes_has_only_its_own_drivers(patients):
    design = Design(patients=patients, burden=40, hypermutators=0, suppressors=2, driven=0.4)
    calls = design.draw(0).calls
    present = np.bincount(calls.gene, minlength=len(calls.genes)) > 0
    ranking = rank(Inputs(alterations=(calls.renamed(np.where(present, calls.genes, "")),)))
    table = ranking.table().set_index("gene").sort_index()
    assert not any("more deeply" in note for note in ranking.notes)
    assert (table["call"][:2] == "driver").all()
    assert table["probability"][2:].sum() < 10
    assert (table["dnds_missense_low"] > 1).mean() < 0.05
    assert np.isfinite(table["dnds_missense_high"]).all()


def test_genes_that_are_listed_only_for_having_a_call_are_not_likelier_for_it():
    log_bf, every = np.full(2000, np.log(3)), np.ones(2000, bool)
    assert probabilities(log_bf, np.zeros(2000), every, 18_000, HYPER).sum() < 10


def test_a_matrix_has_no_dnds():
    calls = cohort(9, hotspot(ONCOGENE, 20)).calls
    matrix = replace(calls, assay="matrix", kind=np.full_like(calls.kind, Kind.UNSPECIFIED))
    assert rank(Inputs(alterations=(matrix,))).table().filter(like="dnds").isna().all(axis=None)
