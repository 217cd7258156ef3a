"""Search a network for modules under selection: once without strong drivers, and once with them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from oncowalk.analyses.gene_evidence import GeneEvidence, families
from oncowalk.analyses.numerics.strata import split
from oncowalk.analyses.numerics.subnetworks import best_subnetwork, core
from oncowalk.model import Flags, Floats, Index

_LARGEST_LOG_BF, _DRIVER_LOG_BF = 4.0, 6.0
"""No gene counts for more, so it takes several to make a module."""
_SIZE_POWER = 6.0
"""A module of k genes gains this times log k, so that the search reaches through weak genes."""
_LEAST_GAIN = -0.3
"""Those that add less than this are then left out."""
_STRONG_LOG_BF, _CANDIDATES = 12.0, 400
"""One search leaves out the genes this strong, and takes so many of the best of the rest."""
_BESIDE_DRIVERS = 3.0
"""The other takes the drivers, and only the genes above this log Bayes factor."""
_OWN_CLASS = 100
"""A family with this many genes in the network is permuted only within itself."""
_SHRINKAGE = 50
"""Genes' worth of the network's mean that is added to a class's."""
_SEARCHES = 2
_NEAR_MISS_Q = 0.25
"""A search goes on past a module up to this q-value."""
_MOST_MODULES = 20


@dataclass(frozen=True)
class Module:
    members: Index
    p: float
    """Allowing for its own search, and for the modules that this found before it."""

    @property
    def q(self) -> float:
        """Allowing for both searches."""
        return min(_SEARCHES * self.p, 1.0)


@dataclass(frozen=True)
class ModuleSearch:
    """A network of the evidence's genes, each of which has an edge, and how to search it."""

    edges: csr_array
    evidence: GeneEvidence
    sizes: tuple[int, int]
    permutations: int
    fdr: float
    seed: int

    def modules(self) -> list[Module]:
        """The significant ones and each search's best miss, best first, without repeats."""
        driver, log_bf = self.evidence.driver, weak_selection(self.evidence)
        weak, capped = self.evidence.log_bf < _STRONG_LOG_BF, np.minimum(log_bf, _LARGEST_LOG_BF)
        cut = np.sort(log_bf[weak])[::-1][_CANDIDATES : _CANDIDATES + 1].max(initial=0)
        found: list[Module] = []
        if weak.any():
            found += self._step_down(capped, weak, log_bf > min(cut, _BESIDE_DRIVERS))
        if driver.any():
            raised, every = np.where(driver, _DRIVER_LOG_BF, capped), np.ones_like(driver)
            found += self._step_down(raised, every, log_bf > _BESIDE_DRIVERS)
        kept: list[Module] = []
        for it in sorted(found, key=lambda it: (it.p, -len(it.members))):
            if not any(self._repeats(it, better) for better in kept):
                kept.append(it)
        return kept

    def _step_down(self, capped: Floats, among: Flags, usable: Flags) -> Iterator[Module]:
        """Each module's genes leave both search and null, so that it hides no weaker one."""
        classes, stratum = alike_genes(self.edges, self.evidence)
        # Selection is commoner among hubs, and so says less there.
        sums, counts = (np.bincount(classes, it * among) for it in (np.exp(capped), 1.0))
        usual = (sums + _SHRINKAGE * sums.sum() / counts.sum()) / (counts + _SHRINKAGE)
        score = capped - np.log(usual)[classes]
        fewest, most = self.sizes
        of_size = np.r_[np.full(fewest, -np.inf), _SIZE_POWER * np.log(np.arange(fewest, most + 1))]
        free, p, random = among.copy(), 0.0, np.random.default_rng(self.seed)
        for _ in range(_MOST_MODULES):
            best = best_subnetwork(
                *(self.edges, score, usable & free, np.where(free, stratum, -1)),
                of_size=of_size,
                permutations=self.permutations,
                random=random,
            )
            if best is None:
                return
            p, free[best.members] = max(p, best.p_value), False
            module = Module(core(self.edges, score, best.members, _LEAST_GAIN, fewest), p)
            yield module
            if module.q > max(self.fdr, _NEAR_MISS_Q):
                return

    def _repeats(self, module: Module, better: Module) -> bool:
        """A significant module may lie within a much larger one, and still be news."""
        shared = len(np.intersect1d(module.members, better.members))
        either = len(module.members) + len(better.members) - shared
        return 2 * shared > (either if module.q <= self.fdr else len(module.members))


def alike_genes(edges: csr_array, evidence: GeneEvidence) -> tuple[NDArray[np.intp], ...]:
    """Classes by degree, and their strata by background rate.

    A large family has classes of its own, since its members share both partners and artefacts.
    """
    family = families(evidence.genes)
    family = np.where(np.bincount(family)[family] >= _OWN_CLASS, family, -1)
    degree = np.diff(edges.indptr).astype(np.float64)
    classes = split(family, degree, most=6, fewest=100, top=4)
    return classes, split(classes, evidence.exposure, most=4, fewest=15, top=5)


def weak_selection(evidence: GeneEvidence) -> Floats:
    """The mean of a gene's two log Bayes factors, and no less than the cap for a driver."""
    mean = (evidence.log_bf + evidence.added_log_bf) / 2
    return np.where(evidence.driver, np.maximum(mean, _LARGEST_LOG_BF), mean)
