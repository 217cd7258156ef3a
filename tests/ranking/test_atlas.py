"""What an atlas of other cohorts does to a ranking, and what it must not do."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oncowalk.errors import MissingDataError
from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Alterations, GeneFeatures, Inputs, Samples, names
from oncowalk.ranking import rank
from oncowalk.ranking.driver_model.atlas.overlap import overlapping
from oncowalk.ranking.driver_model.atlas.summary import pooled, summarize
from tests.ranking.simulated_cohorts import alterations, gene_names

SIZE, RESIDUES = 2000, 500
GENES = gene_names(SIZE)
FEATURES = GeneFeatures(GENES, names(["coding_length"]), np.full((SIZE, 1), 3.0 * RESIDUES))
ONCOGENE, SUPPRESSOR, LIVER_GENE, KIDNEY_GENE, UNKNOWN, MUTABLE = range(6)
LIVER, KIDNEY = [LIVER_GENE, *range(10, 20)], [KIDNEY_GENE, *range(20, 30)]


def hotspot(gene, patients, residue=12):
    return gene, np.arange(patients), Kind.MISSENSE, residue


def broken(gene, patients):
    return gene, 30 + np.arange(patients), Kind.NONSENSE, 7 + 11 * np.arange(patients)


def cohort(seed, *drivers, mutable=1):
    """100 patients with 20 passengers each, none of them in the first genes but MUTABLE."""
    random, rate = np.random.default_rng(seed), (np.arange(SIZE) >= 30) * 1.0
    rate[MUTABLE] = mutable
    kinds = random.choice([Kind.SILENT, Kind.MISSENSE, Kind.NONSENSE], 2000, p=[0.3, 0.62, 0.08])
    gene = random.choice(SIZE, 2000, p=rate / rate.sum())
    passengers = gene, np.arange(2000) % 100, kinds, random.integers(1, RESIDUES, 2000)
    columns = np.hstack([np.broadcast_arrays(*np.atleast_1d(*it)) for it in (passengers, *drivers)])
    calls = renamed(alterations("variants", GENES, 100, *columns), f"C{seed}-")
    return Inputs(alterations=(calls,), features=FEATURES)


def renamed(calls, prefix):
    ids = names(f"{prefix}{number}" for number in range(len(calls.samples)))
    return replace(calls, samples=Samples(ids, ids, calls.samples.normal))


@cache
def members():
    common = hotspot(ONCOGENE, 20), broken(SUPPRESSOR, 15)
    own = {"liver": LIVER, "kidney": KIDNEY, "colon": [], "lung": []}
    return {
        name: cohort(seed, *common, *(broken(gene, 12) for gene in genes), mutable=25)
        for seed, (name, genes) in enumerate(own.items(), 1)
    }


@cache
def atlas(*without):
    return pooled([summarize(n, it)[0] for n, it in members().items() if n not in without])


def ranked(inputs, **options):
    return rank(replace(inputs, atlas=atlas()), **options).table().set_index("gene")


def test_an_atlas_cohort_of_quite_other_genes_changes_nothing():
    other = summarize("simulated", cohort(8, hotspot(UNKNOWN, 20)))[0]
    mixed = pooled([atlas(), replace(other, genes=names(f"Z{it}" for it in other.genes))])
    inputs = cohort(9, hotspot(ONCOGENE, 3), broken(LIVER_GENE, 4))
    table = rank(replace(inputs, atlas=mixed)).table().set_index("gene")
    pd.testing.assert_frame_equal(table, ranked(inputs))


def test_the_atlas_lists_each_cohorts_selected_genes_with_their_roles():
    rows = atlas().selected
    colon = (atlas().cohorts[rows.cohort] == "colon") & (rows.gene != MUTABLE)
    found = zip(rows.gene[colon], rows.role[colon], rows.patients[colon], strict=True)
    assert list(found) == [(ONCOGENE, "oncogene", 20), (SUPPRESSOR, "suppressor", 15)]
    assert len(atlas().residues.hits) < 100


def test_the_same_few_calls_count_for_more_in_a_gene_that_other_cancers_select():
    inputs = cohort(9, hotspot(ONCOGENE, 20), broken(SUPPRESSOR, 2), broken(UNKNOWN, 2))
    table, alone = ranked(inputs), ranked(inputs, atlas=False)
    known, unknown = table.loc[GENES[[SUPPRESSOR, UNKNOWN]]].itertuples()
    assert (known.call, unknown.call) == ("driver", "")
    assert known.atlas_part > unknown.atlas_part + 4
    assert alone["probability"][known.Index] == pytest.approx(unknown.probability, abs=0.1)
    own = ["q_value", "frequency_part", "truncation_part", "dnds_truncating", "role"]
    pd.testing.assert_frame_equal(table[own].sort_index(), alone[own].sort_index())
    parts = table.filter(like="_part").sum(axis=1)
    assert np.ptp(table["score"] - parts) < 1e-6


def test_a_call_counts_most_where_and_how_other_cancers_have_it():
    def gain(*calls):
        return ranked(cohort(9, calls))["atlas_calls_part"][GENES[ONCOGENE]]

    assert gain(*hotspot(ONCOGENE, 1)) > gain(*hotspot(ONCOGENE, 1, residue=300)) + 2
    assert gain(*broken(ONCOGENE, 2)) < -0.5


def test_a_famous_gene_is_not_called_without_evidence_here():
    strong = (broken(gene, 12) for gene in LIVER)
    table = ranked(cohort(9, *strong, hotspot(ONCOGENE, 1), hotspot(SUPPRESSOR, 1, residue=99)))
    assert set(table.index[table["call"] != ""]) == set(GENES[LIVER])


def test_a_cancer_like_this_one_counts_for_more():
    inputs = cohort(9, *(broken(it, 8) for it in LIVER[1:]), broken(2, 1), broken(3, 1))
    ranking = rank(replace(inputs, atlas=atlas()))
    part = ranking.table().set_index("gene")["atlas_part"]
    assert part[GENES[LIVER_GENE]] > part[GENES[KIDNEY_GENE]] + 0.3
    assert any("the most like this one: liver" in note for note in ranking.notes)


def test_a_gene_that_mutates_fast_in_every_cancer_is_judged_by_that_rate():
    scattered = MUTABLE, np.arange(14), Kind.MISSENSE, 5 + 30 * np.arange(14)
    inputs = cohort(9, scattered, mutable=25)
    row = ranked(inputs).loc[GENES[MUTABLE]]
    assert row["atlas_calls_part"] < -1
    assert row["atlas_part"] < 2


@pytest.mark.parametrize("ids", ["C1-", "other-"])
def test_a_cohort_that_shares_tumors_is_left_out_as_if_never_loaded(ids):
    liver = members()["liver"]
    inputs = replace(liver, alterations=(renamed(liver.calls, ids),))
    found, clean = (rank(replace(inputs, atlas=it)) for it in (atlas(), atlas("liver")))
    pd.testing.assert_frame_equal(found.table(), clean.table())
    assert "Left out of the atlas, as sharing tumours with this cohort: liver." in found.notes


def test_a_cohort_that_is_left_out_leaves_no_trace_in_the_calls_probabilities():
    own, other = cohort(9, broken(UNKNOWN, 15), hotspot(UNKNOWN, 2)), cohort(1, hotspot(UNKNOWN, 1))
    parts = [summarize(name, it)[0] for name, it in (("other", other), ("own", own))]
    found, clean = (rank(replace(own, atlas=pooled(it))).calls for it in (parts, parts[:1]))
    pd.testing.assert_frame_equal(found.table(), clean.table())


def test_a_cohort_that_repeats_most_of_another_counts_once_but_shared_ids_do_not_matter():
    lung = members()["lung"].calls
    files = {"part": renamed(lung.of_samples(np.arange(100) < 60), "X"), "lung": lung, "copy": lung}
    files["stranger"] = replace(members()["colon"].calls, samples=lung.samples)
    parts = [summarize(name, Inputs(alterations=(calls,)))[0] for name, calls in files.items()]
    assert pooled(parts).cohorts.tolist() == ["lung", "stranger"]


def test_an_atlas_of_nothing_but_the_cohort_itself_changes_nothing():
    liver, itself = members()["liver"], atlas("kidney", "colon", "lung")
    assert rank(replace(liver, atlas=itself)).table().equals(rank(liver).table())


@settings(max_examples=10)
@given(st.integers(10, 1000), st.integers(0, 99))
def test_one_shared_tumor_is_found_among_strangers_and_strangers_are_not(seed, tumor):
    strangers, lung = cohort(seed).calls, renamed(members()["lung"].calls, "X")
    one = lung.of_samples(np.arange(100) == tumor)
    assert not overlapping(atlas(), strangers).any()
    found = overlapping(atlas(), Alterations.joined([strangers, one]))
    assert atlas().cohorts[found].tolist() == ["lung"]


def test_resamples_keep_a_strong_driver_first():
    table = ranked(cohort(9, hotspot(ONCOGENE, 25), broken(UNKNOWN, 1)), bootstrap=8)
    assert table["rank_high"][GENES[ONCOGENE]] == 1
    assert table["rank_high"][GENES[UNKNOWN]] == len(table)


def test_copy_number_alone_gives_the_atlas_nothing():
    gains = Alterations.from_pairs([("MYC", "s1")], Kind.AMPLIFICATION)
    with pytest.raises(MissingDataError, match="no variant"):
        summarize("gains", Inputs(alterations=(gains,)))
