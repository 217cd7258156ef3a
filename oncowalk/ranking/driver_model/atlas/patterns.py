"""How each gene is selected in other cancers, and how fast it mutates there."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import expit, logit

from oncowalk.model import Atlas, Flags, Floats, Names, positions
from oncowalk.model.atlas import Residues, rows_where
from oncowalk.ranking.driver_model.background import Background, expected_counts
from oncowalk.ranking.driver_model.hotspots import Sites
from oncowalk.ranking.driver_model.hyperparameters import Hyperparameters
from oncowalk.ranking.driver_model.likelihood import sums


def recurrent(rows: Residues, hyper: Hyperparameters) -> Residues:
    """Without the residues that these cohorts hit too seldom for a hotspot."""
    sites, site = Sites.of(rows.gene, rows.residue, rows.hits.astype(float))
    return rows_where(rows, sites.hits[site] > hyper.hotspot_floor)


@dataclass(frozen=True)
class Patterns:
    """The atlas's cohorts pooled, with an entry for each gene of a genome."""

    log_rate: Floats
    """The log of its silent calls over those expected, shrunk towards 0."""
    votes: Floats
    """The cohorts that select it: through missense variants (row 0), and in all (row 1)."""
    placed: Floats
    sites: Sites
    """The missense calls at known residues: each gene's in all, and those that recur."""
    hyper: Hyperparameters

    @classmethod
    def of(cls, atlas: Atlas, genes: Names, hyper: Hyperparameters) -> Self:
        column = positions(genes, atlas.genes)

        def total(matrix: np.ndarray) -> Floats:
            return np.append(matrix.sum(axis=0, dtype=float), 0)[column]

        pseudocount = hyper.atlas_rate_pseudocount
        rate = (total(atlas.silent) + pseudocount) / (total(atlas.expected_silent) + pseudocount)
        selected = expit(
            atlas.log_bf.astype(np.float32) + np.float32(logit(hyper.atlas_vote_prior))
        )
        selected *= atlas.log_bf > 0
        votes = np.array([total(selected * atlas.missense_led), total(selected)])
        rows = recurrent(atlas.residues, hyper)
        gene = positions(atlas.genes, genes)[rows.gene]
        kept = gene >= 0
        sites, _ = Sites.of(gene[kept], rows.residue[kept], rows.hits[kept].astype(float))
        return cls(np.log(rate), votes, total(atlas.placed), sites, hyper)

    def missense_led(self, usual: float) -> Floats:
        """The chance that selection favours missense variants; ``usual`` counts as one vote."""
        return (self.votes[0] + usual) / (self.votes[1] + 1)

    @property
    def truncation_led(self) -> Flags:
        """Whether truncating variants win the vote by over half a cohort, which noise does not."""
        missense, every = self.votes
        return np.asarray(every - missense > missense + 0.5)

    def adjusted(self, background: Background) -> Background:
        """With the atlas's rates as a further covariate, whose slope this cohort sets."""
        overall = background.expected.sum(axis=0)
        covariate = self.hyper.rate_scale * self.log_rate[background.assayed]
        design = (covariate - np.average(covariate, weights=overall))[:, None]
        counts = background.counts.sum(axis=0)
        factor = expected_counts(counts, overall, design, self.hyper.ridge, self.hyper) / overall
        factor /= np.average(factor, weights=overall)
        return replace(background, expected=background.expected * factor)

    def at_hotspots(self, own: Sites, residues: Floats) -> Floats:
        """Each gene's log Bayes factor from its calls' lying at the atlas's hotspots, or not.

        Notes
        -----
        With x a hotspot's excess hits, T the gene's hits in the atlas plus a pseudocount, R its
        residues and m the allowance for a mutable site, a call's likelihood ratio is::

            1 − Σx / T + x·R / (T·m)

        A hotspot counts once; ``hotspots`` weighs its recurrence in this cohort.
        """
        hyper, size = self.hyper, len(residues)
        excess = self.sites.excess(self.placed, residues, hyper)
        total = self.placed + hyper.atlas_residue_pseudocount
        elsewhere = 1 - sums(self.sites.gene, excess, size) / total
        there = self.sites.at(own.places, excess)
        ratio = (
            elsewhere[own.gene] + there * (residues / total)[own.gene] / hyper.hotspot_mutability
        )
        hits = np.where(there > 0, np.minimum(own.hits, 1), own.hits)
        share = hyper.atlas_hotspot_share
        gain = sums(own.gene, hits * np.log(ratio), size)
        return np.logaddexp(np.log1p(-share), np.log(share) + gain)
