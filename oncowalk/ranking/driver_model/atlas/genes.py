"""The chance that a further cancer selects each gene, learned from the atlas."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit, logit

from oncowalk.model import Atlas, Floats, GeneFeatures, Names, positions
from oncowalk.ranking.driver_model.background import standardized_ranks
from oncowalk.ranking.driver_model.empirical_bayes import Hyperprior, fit_shares, fit_weights
from oncowalk.ranking.driver_model.evidence import Evidence
from oncowalk.ranking.driver_model.hyperparameters import Hyperparameters
from oncowalk.ranking.driver_model.prior import GoTerms, Walk, values_of
from oncowalk.ranking.numerics.mixtures import log_mixture


@dataclass(frozen=True)
class GenePrior:
    """Each gene's chance of being selected: in any cancer, and in each of the atlas's."""

    cohorts: Names
    chances: Floats
    """The genes of a genome × (any cancer, then ``cohorts``)."""
    hyper: Hyperparameters

    @classmethod
    def of(
        cls,
        atlas: Atlas,
        genes: Names,
        graphs: Mapping[str, Walk | GoTerms],
        features: GeneFeatures | None,
        hyper: Hyperparameters,
    ) -> Self:
        """A gene is a cancer gene or not; one that is has a breadth θ, its share of cancers.

        Notes
        -----
        With π the chance of being a cancer gene, from a regression on the atlas's own genes, and
        L₀ the likelihood of any other gene, which may mutate fast in every cohort::

            L(θ)   = ∏ over cohorts (1 − θ + θ·BF)
            chance = π·E[θ·L] / ((1 − π)·L₀ + π·E[L])
        """
        assayed = np.flatnonzero((atlas.log_bf != 0).any(axis=0))
        known, log_bf = atlas.genes[assayed], atlas.log_bf[:, assayed].astype(np.float32)
        breadths = np.geomspace(*hyper.atlas_breadths)
        shares, factors = breadths**-0.5, np.expm1(log_bf)
        logs = np.array([np.log1p(np.float32(it) * factors).sum(axis=0) for it in breadths], float)
        cancer_gene = log_mixture(logs, shares)
        usual_breadth = np.average(breadths, weights=shares)
        breadth = usual_breadth * np.exp(log_mixture(logs, shares * breadths) - cancer_gene)
        shares = np.array([0, *(share for _, share in hyper.fast_genes)])
        shares[0] = 1 - shares.sum()
        fast = atlas.fast.sum(axis=0, dtype=float)[:, assayed]
        other_gene = log_mixture([0 * cancer_gene, *fast], shares)
        evidence = cancer_gene - other_gene
        chance = expit(evidence + _cancer_gene_log_odds(known, evidence, graphs, features, hyper))
        anywhere = chance * breadth + hyper.atlas_floor
        not_fast = chance + (1 - chance) * np.exp(np.log(shares[0]) - other_gene)
        in_each = not_fast * expit(log_bf + logit(anywhere))
        unknown = expit(hyper.cancer_gene_prior[0]) * usual_breadth
        chances = np.full((len(known) + 1, len(atlas) + 1), unknown)
        chances[:-1] = np.vstack([anywhere, in_each]).T
        return cls(atlas.cohorts, chances[positions(genes, known)], hyper)

    def for_cohort(self, evidence: Evidence) -> tuple[Floats, Floats]:
        """The log of each gene's chance over the median, and each column's share in that chance.

        The cohort's own log Bayes factors decide how far it resembles each of the atlas's.
        """
        hyper, assayed = self.hyper, evidence.assayed
        anywhere, each = hyper.atlas_likeness_prior
        strengths = np.r_[anywhere, np.full(len(self.cohorts), each)]
        totals = self.chances.sum(axis=0)
        means = hyper.expected_drivers * strengths / strengths.sum() / totals
        weights = fit_shares(
            self.chances[assayed], evidence.selected_log_bf[assayed], strengths, means
        )
        log_chance = np.log(self.chances @ weights)
        shares = weights * totals
        return log_chance - np.median(log_chance[assayed]), shares / shares.sum()


def _cancer_gene_log_odds(
    genes: Names,
    log_bf: Floats,
    graphs: Mapping[str, Walk | GoTerms],
    features: GeneFeatures | None,
    hyper: Hyperparameters,
) -> Floats:
    """From what a gene shares with the atlas's other cancer genes, never from its own evidence."""
    sources = expit(log_bf + hyper.cancer_gene_prior[0])
    sources[sources < hyper.source_min_weight] = 0
    measures = {}
    for name, graph in graphs.items():
        enrichment = graph.enrichment(values_of(graph.genes, genes, sources))
        measures[name] = values_of(genes, graph.genes, enrichment)
        if isinstance(graph, Walk):
            measures["degree"] = np.log1p(values_of(genes, graph.genes, graph.degree))
    if features is not None:
        for name, sign in (("coding_length", 1), ("loeuf", -1)):
            measures[name] = sign * np.nan_to_num(standardized_ranks(features.column(name, genes)))
    scaled = {name: (it - it.mean()) / it.std() for name, it in measures.items() if it.std() > 1e-9}
    design = np.column_stack([np.ones(len(genes)), *scaled.values()])
    usual = dict(hyper.cancer_gene_weights)
    hyperpriors = [Hyperprior(*hyper.cancer_gene_prior, -np.inf)]
    hyperpriors += [Hyperprior(usual[name], hyper.cancer_gene_weight_sd) for name in scaled]
    return design @ fit_weights(design, hyperpriors, np.zeros(len(genes)), log_bf)
