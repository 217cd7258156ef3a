"""Peaks of focal gains or losses, where the genes' positions are known.

An *event* is a run of genes that one patient has gained or lost. Neutral events fall anywhere, so
a short one that covers a gene says more than a long one, and one that covers an arm says nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array
from scipy.special import logsumexp

from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Alterations, Flags, Floats, Index, Names, positions
from oncowalk.model.alterations import COPY_NUMBER
from oncowalk.ranking.driver_model.hyperparameters import Hyperparameters
from oncowalk.ranking.driver_model.loci import Loci
from oncowalk.ranking.driver_model.screens import Screen
from oncowalk.ranking.driver_model.segments import Segment

_RATES = np.linspace(-2, 3.5, 8)
"""The grid, in standard deviations, of a region's log rate."""
_EXTRA_EVENTS = 8
"""The size of the grid of a driver's extra events."""


ROLES = {Kind.AMPLIFICATION: "oncogene", Kind.DELETION: "suppressor"}
UNPLACED = (
    "Gains and losses were grouped by their patients alone. To tell focal from arm-level ones, "
    "load gene coordinates with `oncowalk load gene-features`."
)
_FEWEST_LISTED = 100
"""A file that lists fewer genes is taken to list only the altered ones."""


def placed_genes(
    screen: Screen, files: Sequence[Alterations], genes: Names, coding: Flags, loci: Loci
) -> Flags | None:
    """The coding genes with a position that a screen assayed; None if most calls have none."""
    listed = screen.panel
    if listed is None:
        listed = np.zeros(len(genes), dtype=bool)
        for file in files:
            if file.panel is None and COPY_NUMBER.mask(file.kind).any():
                listed[positions(file.genes, genes)] = True
        listed |= listed.sum() < _FEWEST_LISTED
    placed = listed & loci.placed & (coding | ~coding.any())
    return placed if 3 * placed[screen.gene].sum() >= len(screen) else None


@dataclass(frozen=True)
class Peaks:
    """The peaks that speak for selection, and what to tell the user."""

    segments: list[Segment]
    notes: list[str]

    @classmethod
    def of(
        cls,
        screen: Screen,
        assayed: Flags,
        loci: Loci,
        fused: Sequence[Screen],
        hyper: Hyperparameters,
    ) -> "Peaks":
        """``assayed`` are the ``placed_genes``, and ``fused`` the cohort's screens of fusions."""
        order = np.flatnonzero(assayed)[np.argsort((loci.arm + loci.along_arm)[assayed])]
        rank = np.zeros(len(assayed), dtype=np.int64)
        rank[order] = np.arange(len(order))
        ends = np.flatnonzero(np.diff(loci.arm[order], prepend=-1, append=-1))
        found, arms = [], 0
        for kind, role in ROLES.items():
            calls = screen.take((screen.kind == kind) & assayed[screen.gene])
            place = calls.patient.astype(np.int64) << 32 | rank[calls.gene]
            calls = calls.take(np.unique(place, return_index=True)[1])
            broad, count = _arm_level(calls, assayed, loci, hyper)
            calls, event = _focal_events(calls.take(~broad), rank, loci, fused, hyper)
            arms += count
            if not len(calls):
                continue
            test, cells = _Test.of(calls, event, len(order), loci, hyper), (rank[calls.gene], event)
            covers = csr_array((np.ones(len(calls)), cells), (len(order), test.size))
            found += [
                Segment(order[first + genes].astype(np.int32), log_bf, role, located=True)
                for first, last in pairwise(ends)
                for genes, log_bf in _peeled(covers[first:last], test, hyper)
            ]
        note = (
            f"{arms:,} gains or losses cover most of an arm, and so are no evidence for any gene."
        )
        return cls(found, [note] * bool(arms))


def _arm_level(
    calls: Screen, assayed: Flags, loci: Loci, hyper: Hyperparameters
) -> tuple[Flags, int]:
    """The calls on an arm that the patient has mostly gained or lost, and how many such arms."""
    arm, along = loci.arm[calls.gene], loci.along_arm[calls.gene]
    new = np.diff(calls.patient.astype(np.int64) << 8 | arm, prepend=-1) != 0
    first = np.flatnonzero(new)
    count = np.diff(first, append=len(calls))
    seen, span = np.bincount(loci.arm[assayed])[arm[first]], along[first + count - 1] - along[first]
    broad = (count >= hyper.arm_share * seen) & (span >= hyper.arm_share)
    return np.repeat(broad, count), int(broad.sum())


def _focal_events(
    calls: Screen, rank: np.ndarray, loci: Loci, fused: Sequence[Screen], hyper: Hyperparameters
) -> tuple[Screen, np.ndarray]:
    """A number for each call's event, without the deletions that join two fused genes."""
    widest = np.where((loci.end > loci.start)[calls.gene], *hyper.event_gap_bases)
    apart = np.diff(loci.offset[calls.gene], prepend=0) > widest
    apart &= np.diff(rank[calls.gene], prepend=0) > 1
    apart |= np.diff(calls.patient.astype(np.int64) << 8 | loci.arm[calls.gene], prepend=-1) != 0
    event, kept = np.cumsum(apart), np.ones(len(calls), dtype=bool)
    for screen in fused:
        ends = np.isin(calls.pairs, screen.pairs) & (calls.kind == Kind.DELETION)
        kept &= np.bincount(event, ends)[event] < 2
    return calls.take(kept), np.unique(event[kept], return_inverse=True)[1]


def _lengths(
    calls: Screen, event: np.ndarray, genes: int, loci: Loci, hyper: Hyperparameters
) -> Floats:
    """Each event's genes. A deletion within one long gene, as at a fragile site, is longer."""
    length = np.bincount(event)
    last = np.cumsum(length) - 1
    usual, unknown = hyper.fragile_gene_bases
    bases = (loci.end - loci.start)[calls.gene[last]]
    fragile = (np.where(bases > 0, bases, unknown) / usual) ** 2 * genes / hyper.exome_genes
    return np.maximum(length, fragile * ((length == 1) & (calls.kind[last] == Kind.DELETION)))


@dataclass(frozen=True)
class _Test:
    """The likelihood of the events that cover a gene, on a grid of rates λ and extra events D."""

    terms: Floats
    """Events × grid: log(λ + D·r). D is 0 in the grid's first row."""
    constant: Floats
    """D × λ: the log prior, less the events expected."""
    confined: Flags
    """The deletions of a gene or two, which a fragile site or an inherited variant may explain."""
    log_fragile: float
    """The log odds that a gene lies at such a site."""

    @property
    def size(self) -> int:
        return len(self.terms)

    @classmethod
    def of(
        cls, calls: Screen, event: np.ndarray, genes: int, loci: Loci, hyper: Hyperparameters
    ) -> "_Test":
        length = _lengths(calls, event, genes, loci, hyper)
        patient = calls.patient[np.cumsum(np.bincount(event)) - 1]
        burden = np.bincount(patient)
        selected = burden**hyper.burden_power * (burden > 0)
        events = len(length) + hyper.event_pseudocount
        share = selected[patient] / selected.sum() * len(length) / burden[patient]
        ratio = share * genes / (events * length)
        rate = np.exp(hyper.copy_number_sigma * _RATES)
        extra = np.r_[0, np.geomspace(2, max(int(np.count_nonzero(burden)), 4), _EXTRA_EVENTS)]
        terms = np.log(rate + extra[:, None] * ratio[:, None, None]).reshape(len(length), -1)
        expected = rate * len(calls) / genes + extra[:, None]
        confined = (np.bincount(event) <= 2) & (calls.kind[0] == Kind.DELETION)
        fragile = np.log(hyper.fragile_odds * genes / hyper.exome_genes)
        return cls(terms, -(_RATES**2) / 2 - expected, confined, fragile)

    def log_bf(self, covers: csr_array) -> Floats:
        logs = (covers @ self.terms).reshape(-1, *self.constant.shape) + self.constant
        by_extra = logsumexp(logs, axis=2)
        mean: Floats = logsumexp(by_extra[:, 1:], axis=1) - np.log(_EXTRA_EVENTS)
        return mean - by_extra[:, 0]


def _peeled(covers: csr_array, test: _Test, hyper: Hyperparameters) -> list[tuple[Index, Floats]]:
    """An arm's peaks, the highest first; each takes the events that cover it from the rest."""
    found, share = [], np.log(hyper.peak_share)
    most, per_event = hyper.peak_resolution
    while len(genes := np.flatnonzero(np.diff(covers.indptr) > 1).astype(np.int32)):
        log_bf = test.log_bf(covers[genes]) + share
        if (top := log_bf.max()) <= 0:
            break
        taken = covers[[genes[log_bf.argmax()]]].toarray()[0]
        members = np.flatnonzero(covers @ taken).astype(np.int32)
        own = test.log_bf(csr_array(covers[members] * taken)) + share
        fragile = test.log_bf(csr_array([taken * test.confined]))[0] + test.log_fragile
        # Boundaries are noisy, and some events aim at a neighbour, so the best gene wins less.
        missed = np.minimum(1 - (covers[members] @ taken) / taken.sum(), 1 - own / top)
        own = top - np.minimum(most * missed, per_event * (top - own))
        found.append((members, own - np.logaddexp(0, fragile)))
        covers = csr_array(covers * (1 - taken))
        covers.eliminate_zeros()
    return found
