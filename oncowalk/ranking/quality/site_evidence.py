"""How well real mutation explains each recurrent site, judged by the calls that do not recur."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from oncowalk.model import Floats
from oncowalk.ranking.numerics.mixtures import log_mixture
from oncowalk.ranking.quality.site_calls import (
    CHANGES,
    CODING,
    FRAMESHIFT,
    GROUPS,
    INFRAME,
    SPLICE,
    Codes,
    Sites,
)
from oncowalk.ranking.quality.site_constants import SiteConstants


def shares(counts: Any) -> Floats:
    """Each row over its sum."""
    values = np.asarray(counts, dtype=float)
    return values / values.sum(axis=-1, keepdims=True)


class Trait(NamedTuple):
    """Each recurrent site's label, and each label's share of real sites and of artefacts."""

    label: Codes
    real: Floats
    artifact: Floats
    """Before any artefact is seen."""
    most: float = np.inf
    """The highest log likelihood ratio that it may give for an artefact."""


class SiteEvidence:
    """Log likelihoods of the recurrent ``sites``, one entry each, that need no fitting.

    Those of a site's carriers and allele fractions are sums over its n calls, times
    1 / (1 + (n − 1)·ρ), since a site's calls share whatever the model leaves out.
    """

    def __init__(self, every: Sites, constants: SiteConstants) -> None:
        self.constants, self.sites = constants, every.take(every.patients > 1)
        sites, lone = self.sites, every.take(every.patients == 1)
        self.patients = int(every.patient.max()) + 1
        self.lone_sites = np.bincount(lone.group, minlength=len(GROUPS)) + 0.5
        self.silent_share = (lone.silent.sum() + 0.5) / (self.lone_sites[CODING] + 1)
        self.has_silent = lone.silent.sum() > constants.min_silent_share * self.lone_sites[CODING]
        self.coding = sites.group == CODING
        self.neutral_kind = self.coding * np.log(
            np.where(sites.silent, self.silent_share, 1 - self.silent_share)
        )
        called = np.count_nonzero(np.bincount(every.gene))
        self.least_recurrence = self.lone_sites[CODING] / (constants.sites_per_gene * called)

        self.carrier_weight = 1 / (1 + (sites.patients - 1) * constants.carrier_correlation)
        self.hotspot_carriers, self.chance_carriers = self._real_carriers(lone)

        self._vaf_bin, self._has_vaf = self._vaf_bins(sites), np.isfinite(sites.vaf)
        self.vafs_known = sites.total(self._has_vaf)
        hotspot_vafs, self.usual_vafs = self._real_vafs(lone)

        self.traits = self._traits(every)
        self.spectrum = shares(np.bincount(lone.change, lone.group == CODING, CHANGES) + 1)

        any_change, twice = shares(np.sqrt(self.spectrum)), shares(self.spectrum**2)
        twice += constants.even_change_share * (self.spectrum - twice)
        kinds, n = np.array(constants.hotspot_kinds), sites.patients
        self.hotspot = (
            np.log(self.patients * kinds[sites.kind] / (n * (n - 1)))
            + (self.hotspot_carriers + hotspot_vafs)
            + self.coding * np.log(any_change[sites.change])
        )
        self._chance = (
            np.log(self.lone_sites[sites.group])
            + (self.neutral_kind + self.chance_carriers + self.usual_vafs)
            + self.coding * np.log(twice[sites.change])
        )

    def carriers(self, chances: Floats) -> Floats:
        """The log likelihood of each site's carriers, given the chance of each."""
        return self.sites.total(np.log(chances * self.patients)) * self.carrier_weight

    def vafs(self, chances: Floats) -> Floats:
        """The same for allele fractions, given each bin's chance, or each patient's for each."""
        table = np.broadcast_to(chances, (self.patients, chances.shape[-1]))
        logs = np.log(table[self.sites.patient, self._vaf_bin * self._has_vaf]) * self._has_vaf
        others = np.maximum(self.vafs_known - 1, 0)
        return self.sites.total(logs) / (1 + others * self.constants.vaf_correlation)

    def chance(self, recurrence: Floats) -> Floats:
        """The log intensity of passengers that coincide.

        With r the ``recurrence`` of a site's group, N(n + 1) / N(n) = r·n^growth, up to a limit.
        """
        constants, n = self.constants, np.arange(1, self.sites.patients.max())
        limit = np.full((len(GROUPS), len(n)), constants.chance_max_ratio)
        limit[FRAMESHIFT] = n / (n + constants.slippage_tail)
        least = np.maximum(recurrence, self.least_recurrence)
        logs = np.log(np.minimum(np.outer(least, n**constants.chance_growth), limit)).cumsum(axis=1)
        return np.asarray(self._chance + logs[self.sites.group, self.sites.patients - 2])

    def _traits(self, every: Sites) -> list[Trait]:
        """A site's depth, its gene's other silent sites, and whether its calls have close company.

        Reads from a paralogue or a repeat bring several differences at once, whereas one change at
        a hotspot is enough.
        """
        constants, recurrent = self.constants, every.patients > 1
        depth = every.mean(np.log(every.depth))
        known = depth[np.isfinite(depth)]
        depth_edges = np.log(constants.depth_edges) + (np.median(known) if len(known) else 0)
        silent = np.bincount(every.gene, every.silent).astype(float)[every.gene] - every.silent
        traits = []
        # Silent sites already count against a hotspot, in the gene's Bayes factor.
        for values, edges, most in (
            (depth, depth_edges, np.inf),
            (silent, constants.silent_edges, 0),
        ):
            label = _bins(values, edges)
            usual = shares(np.bincount(label[~recurrent], minlength=len(edges) + 2) + 1)
            traits.append(Trait(label[recurrent], usual, usual, most))
        accompanied = every.accompanied(constants.company_bases)[recurrent] >= 0.5
        real, artifact = (np.array([1 - share, share]) for share in constants.company_shares)
        return [*traits, Trait(accompanied.astype(np.intp), real, artifact)]

    def _real_carriers(self, lone: Sites) -> tuple[Floats, Floats]:
        sites = self.sites
        changes = self._histograms(lone, lone.change, CHANGES)
        burden = np.bincount(lone.patient, minlength=self.patients) + 1.0
        indels = np.bincount(lone.patient, lone.group >= INFRAME, self.patients) + burden / 100
        by_change = shares(changes.T * burden)[sites.change[sites.site], sites.patient]
        weights = (burden**0, np.sqrt(burden), burden, indels)
        logs = [self.carriers(shares(it)[sites.patient]) for it in weights]
        indel, alike = logs[-1], self.carriers(by_change)
        chance = np.select(
            [sites.group >= INFRAME, sites.group == SPLICE],
            [indel, log_mixture([indel, alike], [1, 1])],
            alike,
        )
        return log_mixture([*logs, alike], self.constants.hotspot_carriers), chance

    def _real_vafs(self, lone: Sites) -> tuple[Floats, Floats]:
        edges = np.r_[0, self.constants.vaf_edges, 1]
        middle = np.minimum((edges[1:] + edges[:-1]) / 2, self.constants.clonal_vaf)
        own = self._histograms(lone, self._vaf_bins(lone), len(middle))
        weighted, unweighted, anywhere = self.constants.hotspot_vafs
        hotspot = weighted * shares(own * middle) + unweighted * own + anywhere * np.diff(edges)
        return self.vafs(hotspot), self.vafs(own)

    def _vaf_bins(self, sites: Sites) -> Codes:
        return _bins(sites.vaf, self.constants.vaf_edges)

    def _histograms(self, lone: Sites, bins: Codes, size: int) -> Floats:
        """Each patient's share of lone calls in the first ``size`` bins."""
        cells = np.bincount(lone.patient * (size + 1) + bins, minlength=self.patients * (size + 1))
        counts = cells.reshape(self.patients, size + 1)[:, :size]
        return shares(counts + self.constants.pseudocount * shares(counts.sum(axis=0) + 1))


def _bins(values: Floats, edges: ArrayLike) -> Codes:
    """Each value's bin; unknown values have one of their own, after the last."""
    return np.searchsorted(np.append(edges, np.inf), values)
