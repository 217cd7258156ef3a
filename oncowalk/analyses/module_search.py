"""Search a network for modules under selection: once without the drivers, and once with them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import logsumexp

from oncowalk.analyses.gene_evidence import GeneEvidence, families
from oncowalk.analyses.numerics.strata import split
from oncowalk.analyses.numerics.subnetworks import best_subnetwork, core
from oncowalk.model import Flags, Floats, Index

_EXTRA_SHARES = (0.01, 0.02)
"""The shares of patients in whom weak selection may add a call, equally likely."""
_FEWEST_EXTRA = 2.0
_LARGEST_LOG_BF, _DRIVER_LOG_BF = 4.0, 6.0
"""No gene counts for more, so it takes several to make a module."""
_SIZE_POWER = 7.0
"""A module of k genes gains this times log k, so that the search reaches through weak genes."""
_LEAST_GAIN = -0.3
"""Those that add less than this are then left out."""
_CANDIDATES = 400
"""The search without drivers is among so many of the best genes."""
_BESIDE_DRIVERS = 3.0
"""The search with drivers takes only the genes above this log Bayes factor."""
_OWN_CLASS = 100
_SHRINKAGE = 50
"""Genes' worth of the network's mean that is added to a class's."""
_SEARCHES = 2
_NEAR_MISS_Q = 0.25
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
    patients: NDArray[np.int64]
    """In how many each gene was assayed."""
    sizes: tuple[int, int]
    permutations: int
    fdr: float
    seed: int

    def modules(self) -> list[Module]:
        """The significant ones and each search's best miss, best first, without repeats."""
        driver, log_bf = self.evidence.driver, weak_selection(self.evidence, self.patients)
        cut = np.sort(log_bf[~driver])[::-1][_CANDIDATES : _CANDIDATES + 1].max(initial=0)
        found = [] if driver.all() else list(self._step_down(log_bf, ~driver, log_bf > cut))
        if driver.any():
            every = np.ones(len(driver), dtype=bool)
            found += self._step_down(log_bf, every, log_bf > max(_BESIDE_DRIVERS, cut))
        kept: list[Module] = []
        for it in sorted(found, key=lambda it: (it.p, -len(it.members))):
            if not any(self._repeats(it, better) for better in kept):
                kept.append(it)
        return kept

    def _step_down(self, log_bf: Floats, among: Flags, usable: Flags) -> Iterator[Module]:
        """Each module's genes leave both search and null, so that it hides no weaker one."""
        classes, stratum = alike_genes(self.edges, self.evidence)
        capped = np.where(self.evidence.driver, log_bf, np.minimum(log_bf, _LARGEST_LOG_BF))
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


def weak_selection(evidence: GeneEvidence, patients: NDArray[np.int64]) -> Floats:
    """The mean of two log Bayes factors: for a multiplied rate, and for a few patients more.

    The first is the driver model's, and favours short genes with few calls. In the second, the
    calls are Poisson with the mean ``background + extra``, over a log-normal background.
    All drivers get one value.
    """
    expected = np.maximum(evidence.expected, 1e-3)
    variance = np.log1p(evidence.uncertainty / expected**2)
    nodes, weights = np.polynomial.hermite_e.hermegauss(9)
    background = expected * np.exp(np.outer(nodes, np.sqrt(variance)) - variance / 2)

    def likelihood(extra: Floats | float) -> Floats:
        mean = background + extra
        return logsumexp(evidence.observed * np.log(mean) - mean, b=weights[:, None], axis=0)

    extras = [np.maximum(share * patients, _FEWEST_EXTRA) for share in _EXTRA_SHARES]
    added = logsumexp(list(map(likelihood, extras)), b=1 / len(extras), axis=0) - likelihood(0)
    return np.where(evidence.driver, _DRIVER_LOG_BF, (evidence.log_bf + added) / 2)
