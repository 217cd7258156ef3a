"""The graph prior of the oncowalk method, against plain loops."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from oncowalk.model import Coexpression, Network, names
from oncowalk.ranking.driver_model.hyperparameters import DEFAULTS as HYPER
from oncowalk.ranking.driver_model.prior import GoTerms, Sources, Walk, rewiring
from tests.ranking.simulated_cohorts import gene_names

SEEDS = st.integers(0, 10_000)


def random_network(random, size=15, edges=40, weighted=False):
    genes = gene_names(size)
    network = Network.from_pairs(genes[random.integers(size, size=(edges, 2))], directed=True)
    return replace(network, weight=random.uniform(1, 900, len(network))) if weighted else network


@given(SEEDS, st.booleans())
def test_arrivals_are_the_walks_of_one_and_two_steps_from_other_genes(seed, weighted):
    random = np.random.default_rng(seed)
    walk = Walk.on(random_network(random, weighted=weighted), HYPER)
    links, sources = walk.links.toarray(), random.random(len(walk.genes))
    plain = np.zeros(len(sources))
    for source, between in zip(*np.nonzero(links), strict=True):
        leaving = sources[source] * links[source, between]
        plain[between] += (1 - HYPER.second_step_share) * leaving
        for gene in set(np.flatnonzero(links[between])) - {source}:
            plain[gene] += (
                HYPER.second_step_share * leaving * links[between, gene] / links[between].sum()
            )
    assert walk.arrivals(sources) == pytest.approx(plain)


@given(SEEDS)
def test_edge_direction_does_not_matter(seed):
    random = np.random.default_rng(seed)
    network = random_network(random)
    turned = replace(network, source=network.target, target=network.source).renamed(network.genes)
    sources = random.random(len(network.genes))
    assert Walk.on(turned, HYPER).enrichment(sources) == pytest.approx(
        Walk.on(network, HYPER).enrichment(sources)
    )


def test_a_hub_gains_nothing_from_its_degree_alone():
    random = np.random.default_rng(0)
    genes, pull = gene_names(1000), random.pareto(2, 1000) + 1
    ends = random.choice(1000, (8000, 2), p=pull / pull.sum())
    walk = Walk.on(Network.from_pairs(genes[ends]), HYPER)
    draws = [walk.enrichment(1.0 * (random.random(len(walk.genes)) < 0.05)) for _ in range(50)]
    hubs = np.argsort(-walk.degree)[:20]
    assert abs(np.mean(draws, axis=0)[hubs].mean()) < 0.05


@given(SEEDS)
def test_go_enrichment_leaves_the_gene_itself_out(seed):
    random = np.random.default_rng(seed)
    members = random.random((20, 6)) < 0.4
    members[:2] = True
    sources = random.random(20) * (random.random(20) < 0.4)
    sources[0] = 0.5
    annotated = members.any(axis=1)
    weights = sources[annotated]
    pseudocount, plain = weights @ weights / weights.sum(), np.zeros(20)
    for gene, term in zip(*np.nonzero(members), strict=True):
        others = members[:, term] & (np.arange(20) != gene)
        ratio = (sources[others].sum() + pseudocount) / (
            others.sum() * weights.mean() + pseudocount
        )
        plain[gene] += np.log(ratio) / np.sqrt(members[gene].sum())
    functions = GoTerms(gene_names(20), csr_array(1.0 * members), 1.0 * members.sum(axis=0))
    assert functions.enrichment(sources) == pytest.approx(plain)


def test_seeds_weigh_less_the_longer_their_list_and_selected_genes_weigh_most():
    genes = gene_names(2000)
    log_bf = np.r_[30, 30, np.full(1998, -1)]
    short, long = (
        Sources.of(genes, log_bf, genes[1:stop], HYPER).among(genes) for stop in (11, 1001)
    )
    assert short[:2] == pytest.approx([1, 1])
    assert short[5] > 50 * long[5] > 0
    assert short[20] == 0


class TestRewiring:
    network = Network.from_pairs([(hub, f"{hub}{n}") for hub in "AB" for n in range(20)])
    genes = names(["A", "B", "elsewhere"])

    def pairs(self, kept, differential, q_change):
        source, target = self.network.source[kept], self.network.target[kept]
        unknown = np.full(len(source), np.nan)
        return Coexpression(
            self.network.genes, source, target, differential, *[unknown] * 4, q_change
        )

    def test_the_test_of_change_is_preferred_to_the_papers_rule(self):
        first = np.arange(40) < 20
        pairs = self.pairs(slice(None), ~first, np.where(first, 0.001, 0.9))
        changed, unchanged, unknown = rewiring(pairs, self.network, self.genes, HYPER)
        assert changed > unknown == 0 > unchanged

    def test_a_list_of_changed_pairs_is_set_against_the_network(self):
        pairs = self.pairs(slice(20), np.full(20, True), np.full(20, np.nan))
        changed, unchanged, _ = rewiring(pairs, self.network, self.genes, HYPER)
        assert changed > 0 > unchanged
