"""Pairs of patients who share more identical variants than chance and hotspots explain."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import gammaln

from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Alterations, Flags, Floats
from oncowalk.model.alterations import CODING
from oncowalk.ranking.quality.incidence import incidence
from oncowalk.ranking.quality.profiles import too_silent
from oncowalk.ranking.quality.thresholds import Thresholds

Integers = NDArray[np.integer[Any]]


class Link(NamedTuple):
    """Two patients, as positions in ``Alterations.patients``, and the variants that they share."""

    share: float
    """Of the variants of the one that has fewer."""
    variants: int
    first: int
    second: int


class Sharing(NamedTuple):
    """Who shares calls with whom."""

    links: list[Link]
    """The closest first."""
    mixed: list[int]
    """Patients who share calls with several others that have nothing in common."""


def find_sharing(calls: Alterations, limits: Thresholds, *, by_protein: bool) -> Sharing:
    """The pairs of patients whose calls come from one cancer.

    Parameters
    ----------
    calls
        A cohort's variants, which are matched by gene, position and allele.
    limits
        The constants.
    by_protein
        Match them by gene and protein change as well, for files that lack positions or may differ
        in genome build.

    Examples
    --------
    >>> from oncowalk.ranking.quality import THRESHOLDS
    >>> calls = Alterations.from_pairs((gene, sample) for gene in "ABCDE" for sample in "xy")
    >>> find_sharing(replace(calls, residue=calls.gene + 1), THRESHOLDS, by_protein=True).links
    [Link(share=1.0, variants=5, first=0, second=1)]
    """
    identities: list[tuple[Integers, ...]] = []
    if calls.variants is not None:
        identities.append((calls.variants.position, calls.variants.alt))
    if by_protein:
        change = pd.factorize(calls.changes)[0][calls.change]
        identities.append((calls.residue, calls.kind, change))
    links: list[Link] = []
    mixed: set[int] = set()
    for identity in identities:
        candidates = _Pairs.of(calls, identity, limits)
        partners = candidates.related(limits.mixed_share)
        if len(partners.first):
            mixture = partners.mixed()
            links += candidates.related(limits.related_share).links(mixture)
            mixed.update(np.flatnonzero(mixture).tolist())
    return Sharing(sorted(links, reverse=True), sorted(mixed))


@dataclass(frozen=True)
class _Pairs:
    """Pairs of patients, the one with fewer variants first, and the cohort's recurrent variants."""

    limits: Thresholds
    carried: csr_array
    """Patients × recurrent variants."""
    gene: Integers
    kind: NDArray[np.int8]
    altered: Floats
    """For each recurrent variant, the patients with any variant in its gene."""
    burden: Integers
    first: Integers
    second: Integers

    @classmethod
    def of(cls, calls: Alterations, identity: tuple[Integers, ...], limits: Thresholds) -> Self:
        known = identity[0] > 0
        gene, patient = calls.gene[known], calls.patients[1][calls.sample[known]]
        site = gene.astype(np.int64)
        for column in identity:
            site = pd.factorize(site << 32 | column[known])[0]
        size, sites = len(calls.patients[0]), int(site.max(initial=0)) + 1
        carried = incidence(patient, site, (size, sites))
        burden = np.diff(carried.indptr)
        recurrent = np.flatnonzero(np.bincount(carried.indices) > 1)
        gene_of, kind_of = np.zeros(sites, dtype=np.int64), np.zeros(sites, dtype=np.int8)
        gene_of[site] = gene
        np.maximum.at(kind_of, site, calls.kind[known])
        altered = incidence(patient, gene, (size, len(calls.genes))).sum(axis=0)
        carried, gene_of = carried[:, recurrent], gene_of[recurrent]
        candidates = _candidates(carried, burden, limits)
        return cls(
            limits, carried, gene_of, kind_of[recurrent], altered[gene_of], burden, *candidates
        )

    def take(self, which: Flags) -> Self:
        return replace(self, first=self.first[which], second=self.second[which])

    @cached_property
    def shared(self) -> csr_array:
        """Pairs × recurrent variants."""
        return self.carried[self.first] * self.carried[self.second]

    @property
    def count(self) -> Integers:
        return np.diff(self.shared.indptr)

    @property
    def pair(self) -> Integers:
        """The pair of each entry of ``shared``."""
        return np.repeat(np.arange(len(self.first)), self.count)

    def genes_among(self, entries: Flags | slice) -> Integers:
        """For each pair, the genes of these entries of ``shared``: one gene's are often linked."""
        shape = len(self.first), int(self.gene.max()) + 1
        genes = incidence(self.pair[entries], self.gene[self.shared.indices[entries]], shape)
        return np.diff(genes.indptr)

    def related(self, least_share: float) -> Self:
        alike = self.take(self.alike(least_share)) if len(self.first) else self
        return alike.take(alike.improbable()) if len(alike.first) else alike

    def alike(self, least_share: float) -> Flags:
        """Whether enough of a pair's variants are shared, beyond what a stranger would share.

        A variant with k carriers weighs 1/√(k − 1), as a batch spreads its artefacts widely.
        """
        limits, carriers = self.limits, self.carried.sum(axis=0)
        weight = np.maximum((carriers - 1) ** -0.5, limits.related_min_weight)
        frequency = (carriers - 2) / (np.count_nonzero(self.burden) - 2 + limits.unseen_strangers)
        usual, usual_weight = ((self.carried @ (frequency * by))[self.first] for by in (1, weight))
        fewer, more = self.burden[self.first], self.burden[self.second]
        share = (self.shared @ weight - usual_weight) / np.sqrt((fewer - usual) * (more - usual))
        fewest = limits.related_growth * np.sqrt(fewer)
        alike: Flags = (share >= least_share) & (
            self.genes_among(slice(None)) >= np.minimum(fewest, limits.related_ample_genes)
        )
        return alike & ~self.inherited()

    def inherited(self) -> Flags:
        """Whether a pair shares what any two genomes do: many silent variants, but far from all."""
        silent, coding = (
            (self.shared @ which).astype(int)
            for which in (self.kind == Kind.SILENT, CODING.mask(self.kind))
        )
        partly = self.count < self.limits.germline_share * self.burden[self.first]
        return too_silent(silent, coding, self.limits) & partly

    def improbable(self) -> Flags:
        """Whether no two strangers would share so many variants, and such rare ones.

        A variant's frequency is taken outside the group that these pairs form, so that a patient's
        other samples do not make it look like a hotspot.
        """
        from scipy.sparse.csgraph import connected_components  # slow to import

        limits, size, site = self.limits, len(self.burden), self.shared.indices
        graph = incidence(self.first, self.second, (size, size))
        group = connected_components(graph, directed=False)[1]
        members = incidence(group, np.arange(size), (size, size))
        within = _entries(members @ self.carried, group[self.first][self.pair], site)
        outside = self.carried.sum(axis=0)[site] - within
        called = np.count_nonzero(self.burden)
        strangers = called - np.bincount(group)[group[self.first]] + limits.unseen_strangers
        heavier = np.maximum(self.burden[self.second] * called / self.burden.sum(), 1)
        unseen = np.minimum(limits.hotspot_chance * self.altered[site], 1)
        rate = (outside + unseen) * (heavier / strangers)[self.pair]
        own, count = self.burden[self.first], self.count
        log_choices = gammaln(own + 1) - gammaln(count + 1) - gammaln(own - count + 1)
        log_chance = log_choices + np.bincount(self.pair, np.log(-np.expm1(-rate)))
        improbable: Flags = log_chance < np.log(limits.related_false_pairs / (called**2 / 2))
        several = self.genes_among(slice(None)) >= limits.related_genes
        improbable &= several | (log_chance < np.log(limits.rare_chance))
        return improbable & (self.genes_among(within > outside) >= limits.trunk_variants)

    def mixed(self) -> Flags:
        """Patients with no trunk: variants that most of their partners have too."""
        patient, pair = np.r_[self.first, self.second], np.tile(np.arange(len(self.first)), 2)
        pairs_of = incidence(patient, pair, (len(self.burden), len(self.first)))
        partners, held = np.diff(pairs_of.indptr), (pairs_of @ self.shared).tocoo()
        trunk = np.bincount(held.row[2 * held.data > partners[held.row]], minlength=len(partners))
        return (partners > 0) & (trunk < self.limits.trunk_variants)

    def links(self, mixed: Flags) -> list[Link]:
        """The pairs, but for those that hold only a small part of a mixed sample."""
        fewest = mixed * self.limits.mixed_link_share * self.burden
        kept = self.count >= np.maximum(fewest[self.first], fewest[self.second])
        columns = self.count / self.burden[self.first], self.count, self.first, self.second
        return [
            Link(*row) for row in zip(*(column[kept].tolist() for column in columns), strict=True)
        ]


def _entries(matrix: csr_array, row: Integers, column: Integers) -> Floats:
    matrix.sum_duplicates()
    return np.asarray(matrix[row, column])


def _candidates(
    carried: csr_array, burden: Integers, limits: Thresholds
) -> tuple[Integers, Integers]:
    """Pairs worth comparing, the one with fewer variants first.

    Each carrier of a variant votes only for the next few, so a hotspot costs no more than its
    calls, while a chain of votes still joins all of one patient's samples.
    """
    by_site = carried.tocsc()
    carrier = by_site.indices.astype(np.int64)
    site = np.repeat(np.arange(carried.shape[1]), np.diff(by_site.indptr))
    ballots = [
        (carrier[:-step] << 32 | carrier[step:])[site[:-step] == site[step:]]
        for step in range(1, limits.compared_carriers + 1)
    ]
    pairs, votes = np.unique(np.concatenate(ballots), return_counts=True)
    one, other = pairs >> 32, pairs & 0xFFFFFFFF
    first, second = np.where(burden[one] <= burden[other], (one, other), (other, one))
    typical = np.sqrt(burden[first]) * np.sqrt(burden[second])
    enough = votes >= np.maximum(limits.trunk_variants, limits.mixed_share * typical)
    return first[enough], second[enough]
