"""The statistical parts of the oncowalk method, against plain versions."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, optimize, stats
from scipy.special import expit, logit

from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Samples, names
from oncowalk.ranking.driver_model import excess as model
from oncowalk.ranking.driver_model.background import Background, expected_counts
from oncowalk.ranking.driver_model.empirical_bayes import Hyperprior, fit_weights
from oncowalk.ranking.driver_model.hotspots import Sites, hotspots, log_dirichlet_multinomial
from oncowalk.ranking.driver_model.hyperparameters import DEFAULTS as HYPER
from oncowalk.ranking.driver_model.likelihood import Dispersion, log_marginal, precise_log_marginal
from oncowalk.ranking.driver_model.screens import Screen, screens_of
from oncowalk.ranking.driver_model.segments import Segment, segments, shared_calls
from oncowalk.ranking.driver_model.verdict import q_values
from tests.ranking.simulated_cohorts import alterations, gene_names, with_segments


def screen(gene, patient, kind, residue=0):
    gene, patient, kind, residue = np.broadcast_arrays(gene, patient, kind, residue)
    whole = (column.astype(np.int32) for column in (gene, patient))
    return Screen(*whole, kind.astype(np.int8), residue.astype(np.int32), None)


def integrated(count, expected, spread):
    z = np.linspace(-25, 12, 40_001)
    logs = count * z - expected * np.exp(z) + stats.norm.logpdf(z, -(spread**2) / 2, spread)
    return logs.max() + np.log(integrate.trapezoid(np.exp(logs - logs.max()), z))


@given(st.integers(0, 400), st.floats(0.01, 300), st.floats(0.2, 1.5))
def test_the_marginal_likelihood_is_the_integral(count, expected, spread):
    exact = integrated(count, expected, spread)
    arguments = np.array([float(count)]), np.array([expected]), spread
    assert log_marginal(*arguments)[0] == pytest.approx(exact, abs=0.03)
    assert precise_log_marginal(*arguments)[0] == pytest.approx(exact, abs=2e-4)


@pytest.mark.parametrize(
    ("mean", "spread", "complete"),
    [(0.15, 0.75, True), (4, 0.3, True), (4, 0.9, True), (1, 0.75, False), (4, 0.3, False)],
)
def test_sigma_is_recovered_despite_drivers_and_missing_genes(mean, spread, complete):
    random = np.random.default_rng(0)
    total = random.poisson(mean * random.lognormal(-(spread**2) / 2, spread, 40_000))
    silent = random.binomial(total, 0.25)
    counts = np.array([silent, total - silent, 0 * total], dtype=float)
    counts = counts[:, (total > 0) | complete]
    expected = np.broadcast_to(counts.mean(axis=1, keepdims=True), counts.shape)
    counts[1, :40] += random.poisson(60 * mean, 40)
    found = Dispersion.fitted(counts, expected, HYPER, complete=complete)
    assert 0.8 * spread < found.sigma < 1.3 * spread
    assert found.seen == pytest.approx(1 if complete else (total > 0).mean(), rel=0.3)


def test_the_regression_finds_the_slopes_and_ignores_outliers():
    random = np.random.default_rng(0)
    design, offset = random.normal(size=(5000, 2)), random.lognormal(size=5000)
    mean = 2 * offset * np.exp(design @ [0.4, -0.2])
    counts = random.poisson(mean).astype(float)
    counts[:10] += 2000
    assert (
        np.abs(np.log(expected_counts(counts, offset, design, HYPER.ridge, HYPER) / mean)).max()
        < 0.1
    )


def test_the_bayes_factor_is_the_weighted_mean_over_omegas():
    kinds = [Kind.MISSENSE] * 3 + [Kind.NONSENSE] * 4
    ratios = np.array([0.2, 1, 1.5, 0.7, 2, 1, 1.1])
    counts, expected = np.array([[1.0], [4], [4]]), np.array([[0.8], [2], [0.3]])
    background = Background(np.array([True]), counts, expected, np.array([0.4]), np.array([False]))
    found = model.excess(background, screen(0, np.arange(7), kinds), ratios, np.ones(7), HYPER)

    def likelihood(missense, truncating):
        return np.exp(integrated(9, 0.8 + 2 * missense + 0.3 * truncating, 0.4))

    neutral = sum(share * (m * t) ** 4 * likelihood(m, t) for m, t, share in HYPER.neutral_mixture)
    selected, total = 0, 0
    for i, j in list(product(range(len(HYPER.omegas)), repeat=2))[1:]:
        m, t = HYPER.omegas[i], HYPER.omegas[j]
        apart = np.prod(1 + (np.repeat([m, t], [3, 4]) - 1) * ratios)
        gain = (1 - HYPER.burden_linked_share) * apart + HYPER.burden_linked_share * (m * t) ** 4
        share = HYPER.missense_weights[i] * HYPER.truncating_weights[j]
        selected, total = selected + share * gain * likelihood(m, t), total + share
    plain = HYPER.unselected_share + (1 - HYPER.unselected_share) * selected / total / neutral
    assert found.frequency[0] + found.truncation[0] == pytest.approx(np.log(plain), abs=0.01)


def test_a_call_in_a_hypermutated_tumor_has_a_lower_burden_ratio():
    calls = screen(np.arange(1020), np.repeat([0, 1, 2], [1000, 10, 10]), Kind.MISSENSE)
    found = model.burden_ratios(calls, calls, HYPER)
    assert found[0] < 1 < found[-1]
    assert found.mean() == pytest.approx(1)


def test_a_patient_has_one_candidate_in_a_gene_and_it_is_the_most_disruptive():
    kinds = [Kind.MISSENSE, Kind.FRAMESHIFT, Kind.SILENT, Kind.MISSENSE]
    assert screen(0, [0, 0, 1, 2], kinds).most_disruptive().tolist() == [1, 3]


@given(st.lists(st.integers(0, 5), min_size=1, max_size=12), st.floats(0.5, 100))
def test_the_dirichlet_multinomial_is_the_product_of_its_draws(draws, concentration):
    plain = sum(
        np.log((concentration / 40 + draws[:done].count(site)) / (concentration + done))
        for done, site in enumerate(draws)
    )
    hits = np.unique(draws, return_counts=True)[1].astype(float)
    found = log_dirichlet_multinomial(
        np.zeros(len(hits), dtype=np.int32), hits, np.array([40.0]), np.array([concentration])
    )
    assert found[0] == pytest.approx(plain)


def test_only_missense_variants_at_one_residue_make_a_hotspot():
    residue = np.r_[np.full(8, 12), np.arange(8) * 50 + 1, np.full(8, 12)]
    kind = np.repeat([Kind.MISSENSE, Kind.MISSENSE, Kind.FRAMESHIFT], 8)
    calls = screen(np.repeat([0, 1, 2], 8), np.arange(24), kind, residue)
    residues = np.full(3, 500.0)
    clustered, scattered, truncated = hotspots(Sites.of_calls(calls, np.ones(24)), residues, HYPER)
    assert clustered > 8
    assert scattered < 0
    assert truncated == pytest.approx(0)
    assert hotspots(Sites.of_calls(calls, np.full(24, 0.1)), residues, HYPER)[0] < 1


def test_the_fitted_weights_are_the_constrained_optimum():
    random = np.random.default_rng(0)
    design = np.column_stack([np.ones(4000), random.normal(size=(4000, 2))])
    offset = random.normal(size=4000) / 2
    driver = random.random(4000) < expit(offset + design @ [-4, 1.5, -1])
    log_bf = 3 * random.normal(3 * driver) - 4.5
    hyperpriors = [Hyperprior(-2, 2, -np.inf), Hyperprior(0.5, 1), Hyperprior(0.5, 1)]

    def loss(weights):
        prior = expit(offset + design @ weights)
        log_prior = stats.norm.logpdf(weights, [-2, 0.5, 0.5], [2, 1, 1]).sum()
        return -np.log(1 - prior + prior * np.exp(log_bf)).sum() - log_prior

    best = optimize.minimize(loss, [-2, 0.5, 0.5], bounds=[(None, None), (0, None), (0, None)]).x
    found = fit_weights(design, hyperpriors, offset, log_bf)
    assert found == pytest.approx(best, abs=2e-3)
    assert found[1] == pytest.approx(1.5, abs=0.3)
    assert found[2] == 0


def test_q_values_count_the_unseen_genes_and_not_the_unread():
    log_bf, read = np.array([12.0, 6, -1, 0]), np.array([True, True, True, False])
    p_values = [np.exp(-12) / 12, np.exp(-6) / 6, *[1] * 8]
    plain = stats.false_discovery_control(p_values)
    assert q_values(log_bf, read, 7) == pytest.approx([*plain[:3], 1])


class TestScreens:
    genes = gene_names(3)

    def file(self, gene, patient, kind=Kind.MISSENSE, residue=0, assay="variants"):
        return alterations(assay, self.genes, 3, gene, patient, kind, residue)

    def test_a_call_repeated_by_a_second_sample_or_file_counts_once(self):
        file = self.file([0, 0, 1, 1], [0, 1, 0, 0], residue=[5, 5, 0, 0])
        patients = names(["A", "A", "B"])
        file = replace(file, samples=Samples(file.samples.id, patients, file.samples.normal))
        (pooled,) = screens_of([file, file], self.genes).variants
        assert pooled.gene.tolist() == [0, 1, 1]

    @pytest.mark.parametrize("other", [[0, 0], [9, 0]])
    def test_a_file_with_fewer_or_other_residues_adds_no_second_call(self, other):
        placed = self.file([0, 1], [0, 0], residue=[5, 7])
        for files in ([placed, self.file([0, 1], [0, 0], residue=other)],) * 2:
            files.reverse()
            (pooled,) = screens_of(files, self.genes).variants
            assert pooled.residue.tolist() == [5, 7]

    def test_a_panel_adds_what_the_exome_missed(self):
        panel = replace(self.file([0, 1], [0, 0]), panel=np.array([True, True, False]))
        (exome,) = screens_of([self.file([0, 2], [0, 0]), panel], self.genes).variants
        assert sorted(exome.gene) == [0, 1, 2]

    def test_a_matrix_adds_only_what_no_other_file_tells(self):
        matrix = self.file([0, 1], [0, 0], Kind.UNSPECIFIED, assay="matrix")
        (left,) = screens_of([self.file([0], [0]), matrix], self.genes).matrices
        assert left.gene.tolist() == [1]

    def test_a_second_panel_adds_the_genes_that_the_first_did_not_read(self):
        first = replace(self.file([0, 1], [0, 0]), panel=np.array([True, True, False]))
        second = replace(self.file([1, 2, 1], [0, 0, 1]), panel=np.array([False, True, True]))
        _, later = screens_of([second, first], self.genes).variants
        assert sorted(zip(later.gene, later.patient, strict=True)) == [(1, 1), (2, 0)]

    def test_truncations_at_one_residue_count_as_their_square_root(self):
        calls = screen(0, np.arange(10), Kind.FRAMESHIFT, [7] * 9 + [20])
        assert calls.weights(HYPER).sum() == pytest.approx(4)


class TestSegments:
    def test_each_event_is_one_segment(self):
        gene, patient = with_segments(np.random.default_rng(0), 2000, 200, {300: 0.4, 1500: 0.3})
        counts = np.bincount(gene, minlength=2000)
        found = segments(screen(gene, patient, Kind.DELETION), counts / 10 - 3, "suppressor", HYPER)
        peaks = [segment.genes[np.argmax(segment.log_bf)] for segment in found]
        assert peaks == pytest.approx([300, 1500], abs=2)
        assert all(np.ptp(segment.genes) < 60 and len(segment.genes) > 10 for segment in found)

    def test_the_likeliest_driver_gains_what_its_rivals_leave(self):
        chance, factors = np.array([0.001, 0.05, 0.002]), np.array([900.0, 300, 800])
        (found,) = Segment(np.arange(3), np.log(factors), "").targets(logit(chance), HYPER)
        rivals = 1 + chance[0] * factors[0] + chance[2] * factors[2]
        assert (found.gene, np.exp(found.log_bf)) == (1, pytest.approx(300))
        assert np.exp(found.net_log_bf) == pytest.approx(300 / rivals)

    def test_a_sure_driver_at_the_edge_does_not_take_the_segment_from_its_peak(self):
        segment = Segment(np.arange(3), np.array([27.0, 26.5, 6]), "")
        assert [each.gene for each in segment.targets(np.array([-7.0, -7, 40]), HYPER)] == [0, 1]

    def test_a_matrix_is_parted_into_segments_and_variants(self):
        random = np.random.default_rng(0)
        gained = np.zeros((2000, 200), dtype=bool)
        gained[with_segments(random, 2000, 200, {300: 0.4})] = True
        variants = random.random(gained.shape) < 0.003
        variants[[300, 900]] = random.random((2, 200)) < 0.3
        order = random.permutation(2000)
        gene, patient = np.nonzero((gained | variants)[order])
        shared = shared_calls(screen(gene, patient, Kind.UNSPECIFIED), 2000, HYPER)
        in_segment = gained[order[gene], patient]
        assert shared[in_segment].mean() > 0.85
        assert shared[~in_segment].mean() < 0.05
