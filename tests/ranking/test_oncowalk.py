"""The oncowalk method as a whole, on simulated and real cohorts."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oncowalk.errors import MissingDataError
from oncowalk.evaluation.metrics import average_precision
from oncowalk.loader.alterations import read_alterations
from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Inputs, Network, names
from oncowalk.model.alterations import ALTERING
from oncowalk.ranking.driver_model.influence import influences
from oncowalk.ranking.methods.oncowalk import METHOD, OncowalkOptions
from tests.ranking import tcga_cohorts as tcga
from tests.ranking.breast_study import resolved
from tests.ranking.simulated_cohorts import (
    SCENARIOS,
    Design,
    alterations,
    gene_names,
    with_segments,
)

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

DESIGN = Design(genes=1500, patients=200, burden=15, oncogenes=5, suppressors=5)
GENES = gene_names(DESIGN.genes)
DRIVERS, PARTNERS = GENES[:10], GENES[10:20]


def rank(inputs, **options):
    return METHOD.rank(inputs, OncowalkOptions(**options))


def by_gene(inputs, **options):
    return rank(inputs, **options).table().set_index("gene")


def random_pairs(seed):
    return GENES[np.random.default_rng(seed).integers(len(GENES), size=(5000, 2))].tolist()


@cache
def study():
    """The drivers and their unselected partners form a module; half the drivers are seeds."""
    module = [(a, b) for n, a in enumerate(GENES[:20]) for b in DRIVERS[n % 2 :: 2]]
    network = Network.from_pairs(random_pairs(0) + module)
    return replace(DESIGN.draw(0), network=network, seeds=names([*DRIVERS[::2], *GENES[700:715]]))


def test_planted_drivers_lead_with_their_roles():
    table = by_gene(study())
    assert set(table.index[:10]) == set(table.index[table["q_value"] < 0.1]) == set(DRIVERS)
    assert table.loc[DRIVERS, "role"].tolist() == ["oncogene"] * 5 + ["suppressor"] * 5
    assert set(table.index[table["seed"]]) <= set(study().seeds)


def test_exactly_the_altered_genes_are_ranked_and_the_parts_add_up():
    ranking = rank(study())
    assert set(ranking.genes) == set(study().calls.altered_genes)
    parts = sum(column for name, column in ranking.working.items() if name.endswith("_part"))
    assert ranking.score == pytest.approx(ranking.facts["baseline"] + parts)


def test_expected_patients_match_a_neutral_cohort():
    inputs = Design(genes=1500, burden=100).draw(0)
    expected, calls = by_gene(inputs)["expected_patients"], inputs.calls
    seen = pd.Series(calls.altered_patients, calls.genes)[expected.index]
    assert expected.sum() == pytest.approx(seen.sum(), rel=0.05)
    assert expected[GENES[-1]] == pytest.approx(seen[GENES[-1]], rel=0.2)


def test_the_network_lifts_the_drivers_partners_but_no_q_value():
    whole, alone = by_gene(study()), by_gene(study(), prior=False)
    partners = whole.index.intersection(PARTNERS)
    assert whole.loc[partners, "rank"].median() < 30 < alone.loc[partners, "rank"].median()
    assert whole["q_value"].sort_index().equals(alone["q_value"].sort_index())


def test_the_cohort_gives_noise_little_weight():
    inputs = replace(DESIGN, oncogenes=30, suppressors=30).draw(0)
    module = [(GENES[a], GENES[b]) for a in range(60) for b in range(a % 12, 60, 12)]
    telling = replace(
        inputs, seeds=GENES[:80:2], network=Network.from_pairs(random_pairs(0) + module)
    )
    noisy = replace(inputs, seeds=GENES[::3], network=Network.from_pairs(random_pairs(0)))
    informative, uninformative = rank(telling).facts, rank(noisy).facts
    assert uninformative["seed_weight"] < 0.7 < 2 < informative["seed_weight"]
    assert uninformative["network_weight"] < 0.5 < 1 < informative["network_weight"]


@pytest.mark.parametrize(("option", "gone"), [("seeds", "seed_part"), ("network", "network_part")])
def test_a_part_switched_off_is_as_if_never_loaded(option, gone):
    unloaded = replace(study(), **{option: names([]) if option == "seeds" else None})
    switched = by_gene(study(), **{option: False})
    assert gone not in switched
    assert switched["score"].equals(by_gene(unloaded)["score"])


def test_many_seed_sets_rank_as_each_would_alone():
    seed_sets = [study().seeds, names([]), names(["NOT-A-GENE", GENES[3]])]
    together = METHOD.rank_each(study(), OncowalkOptions(), seed_sets)
    for seeds, ranking in zip(seed_sets, together, strict=True):
        assert ranking.table().equals(rank(replace(study(), seeds=seeds)).table())


@pytest.mark.parametrize("matrix", [False, True])
def test_the_order_of_files_rows_and_patients_does_not_matter(matrix):
    inputs = replace(study(), alterations=replace(DESIGN, matrix=matrix).draw(0).alterations)
    random, calls = np.random.default_rng(0), inputs.calls
    rows, samples = random.permutation(len(calls)), random.permutation(len(calls.samples))
    columns = {name: getattr(calls, name)[rows] for name in ("gene", "kind", "residue")}
    moved = np.argsort(samples).astype(np.int32)[calls.sample[rows]]
    mixed = replace(calls, samples=calls.samples.take(samples), sample=moved, **columns)
    half = np.arange(len(samples)) % 2 == 0
    files = (mixed.of_samples(~half), mixed.of_samples(half))
    shuffled = replace(inputs, alterations=files, seeds=inputs.seeds[::-1])
    pd.testing.assert_frame_equal(by_gene(shuffled, bootstrap=2), by_gene(inputs, bootstrap=2))


def test_the_bootstrap_tells_firm_ranks_from_loose_ones():
    table = by_gene(study(), bootstrap=10)
    assert table["score"].equals(by_gene(study())["score"])
    assert (table.loc[DRIVERS, "rank_high"] <= 15).all()
    assert (table.loc[DRIVERS, "top100_share"] == 1).all()
    assert (table["rank_high"] - table["rank_low"])[100:200].median() > 50


@pytest.mark.slow
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_cohorts_without_drivers_yield_none_and_those_with_them_do(scenario):
    design = SCENARIOS[scenario]
    if design.genes > 4000:
        design = replace(design, genes=4000, burden=design.burden * 4000 / design.genes)
    false = sum((rank(design.draw(seed)).working["q_value"] < 0.1).any() for seed in range(8))
    assert false <= 1
    driven = replace(design, oncogenes=5, suppressors=5, driven=0.4).draw(0)
    assert len(set(by_gene(driven).index[:15]) & set(DRIVERS)) >= 9


def test_notes_say_what_was_used_and_what_was_lacking():
    full = " ".join(rank(study()).notes)
    assert "recurrent residues" in full
    assert "the network (weight" in full
    assert "without the atlas, GO terms, differential coexpression" in full
    poor = replace(DESIGN, features=False, silent=False, residues=False).draw(0)
    lacking = " ".join(rank(poor).notes)
    assert "without coding lengths, covariates, silent variants" in lacking
    assert "No variant gives a protein change" in lacking


def test_a_panel_that_was_not_named_is_recognized():
    inputs = replace(DESIGN, genes=4000, burden=100, panel=300).draw(0)
    unnamed = rank(replace(inputs, alterations=(replace(inputs.calls, panel=None),)))
    assert "targeted panel" in " ".join(unnamed.notes)
    assert set(unnamed.genes[unnamed.working["q_value"] < 0.1]) <= set(DRIVERS)


def test_features_of_other_genes_change_nothing():
    inputs = replace(DESIGN, burden=3).draw(0)
    foreign = replace(inputs.features, genes=GENES + "-OTHER")
    scores = (by_gene(replace(inputs, features=given))["score"] for given in (foreign, None))
    pd.testing.assert_series_equal(*scores)


def test_genes_that_the_features_miss_are_not_selected_for_it():
    for seed in range(4):
        inputs = Design(genes=4000, patients=60, burden=10).draw(seed)
        known = np.arange(4000) % 20 > 0
        features = inputs.features.renamed(np.where(known, inputs.features.genes, ""))
        assert by_gene(replace(inputs, features=features))["q_value"].min() > 0.1


def test_a_cohort_of_silent_variants_is_refused():
    calls = alterations("variants", GENES, 2, [0, 1], [0, 1], Kind.SILENT)
    with pytest.raises(MissingDataError, match="altered"):
        rank(Inputs(alterations=(calls,)))


CALLS = st.tuples(*(st.integers(0, most) for most in (5, 3, len(Kind) - 1, 3)))


@pytest.mark.slow
@given(st.lists(CALLS, max_size=25), st.sampled_from(sorted(ALTERING)), st.booleans())
def test_any_handful_of_calls_gives_finite_results(calls, kind, bare):
    file = alterations("mixed", GENES[:6], 4, *np.transpose([*calls, (0, 0, kind, 0)]))
    ranking = rank(replace(Inputs() if bare else study(), alterations=(file,)), bootstrap=1)
    assert set(ranking.genes) == set(file.altered_genes)
    table = ranking.table().select_dtypes("number")
    unexpected_classes = dict.fromkeys(table.filter(like="dnds"), 0)
    assert np.isfinite(table.fillna(unexpected_classes)).all(axis=None)
    assert np.isfinite(ranking.calls.probability).all()


class TestCopyNumber:
    def gains(self, events, seed=0):
        calls = with_segments(np.random.default_rng(seed), len(GENES), 200, events, passengers=1)
        return alterations("copy-number", GENES, 200, *calls, Kind.AMPLIFICATION)

    def test_a_segment_is_one_event_at_its_peak(self):
        table = by_gene(Inputs(alterations=(self.gains({400: 0.4}),)))
        assert table.index[0] in GENES[399:402]
        assert table.iloc[0]["call"] == "candidate"
        assert table["q_value"].min() > 0.1
        assert 1 <= table["copy_number_part"][GENES[380:420]].gt(0).sum() <= 5

    def test_other_evidence_chooses_the_driver(self):
        table = by_gene(Inputs(seeds=GENES[[401]], alterations=(self.gains({400: 0.4}),)))
        assert table["copy_number_part"].idxmax() == GENES[401]

    def test_scattered_segments_are_not_selected(self):
        for seed in range(5):
            table = by_gene(Inputs(alterations=(self.gains({}, seed),)))
            assert table["q_value"].min() > 0.1

    def test_copy_number_adds_to_variants(self):
        both = replace(study(), alterations=(*study().alterations, self.gains({400: 0.4})))
        table = by_gene(both)
        assert set(DRIVERS) == set(table.index[:10])
        assert table["copy_number_part"].idxmax() in GENES[397:404]


class TestInfluences:
    def test_shares_add_up_and_paths_follow_edges(self):
        inputs, network = study(), study().network
        found = influences(network, rank(inputs).table(), inputs.seeds, PARTNERS[0], top=1000)
        shares = [each.share for each in found]
        assert sum(shares) == pytest.approx(1)
        assert shares == sorted(shares, reverse=True)
        assert {each.gene for each in found[:5]} == set(DRIVERS[::2])
        ends = zip(network.genes[network.source], network.genes[network.target], strict=True)
        edges = set(map(frozenset, ends))
        for each in found:
            assert (each.path[0], each.path[-1]) == (each.gene, PARTNERS[0])
            assert all(frozenset(each.path[n : n + 2]) in edges for n in range(len(each.path) - 1))
            assert each.seed == (each.gene in inputs.seeds)
        assert {len(each.path) for each in found} == {2, 3}

    def test_no_gene_is_its_own_source_and_an_outsider_has_none(self):
        explain = study().network, rank(study()).table(), study().seeds
        sources = {each.gene for each in influences(*explain, DRIVERS[0], top=1000)}
        assert DRIVERS[2] in sources
        assert DRIVERS[0] not in sources
        assert influences(*explain, "NOT-A-GENE") == []


@pytest.mark.usefixtures("data")
class TestRealCohorts:
    def test_kidney_cancer(self):
        table = by_gene(tcga.cohort("KIRC"))
        assert set(table.index[:4]) == {"VHL", "PBRM1", "BAP1", "SETD2"}
        assert set(table["role"][:4]) == {"suppressor"}
        assert not tcga.passengers(table.index[:50])

    def test_the_prior_adds_to_selection_in_breast_cancer(self):
        inputs = tcga.cohort("BRCA")
        whole, alone = rank(inputs), rank(inputs, prior=False)
        for genes in tcga.benchmarks("BRCA"):
            assert average_precision(whole, genes) > 1.1 * average_precision(alone, genes)
        table = whole.table().set_index("gene")
        assert table.loc[["PIK3CA", "GATA3"], "role"].tolist() == ["oncogene", "suppressor"]
        assert not tcga.passengers(table.index[:50])

    @pytest.mark.parametrize("name", ["KIRC", "THCA"])
    def test_no_arm_floods_the_papers_matrices(self, name):
        inputs = tcga.matrix_cohort(name)
        for given_inputs in (inputs, Inputs(alterations=inputs.alterations)):
            genes = by_gene(given_inputs).index
            assert tcga.MATRIX_DRIVERS[name] in genes[:10]
            assert tcga.fullest_arm(genes[:100])[1] <= 15

    def test_many_drivers_among_few_variants_do_not_pass_for_background(self, data):
        calls = resolved(read_alterations(data / "formats/tcga_laml.maf.gz"))
        table = by_gene(replace(tcga.reference(), alterations=(calls,)))
        drivers = ["FLT3", "DNMT3A", "NPM1", "TP53", "RUNX1", "CEBPA"]
        assert (table.loc[drivers, "q_value"] < 0.01).all()
        assert table.loc["FLT3", "role"] == "oncogene"
