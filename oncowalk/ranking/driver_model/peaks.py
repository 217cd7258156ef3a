"""Peaks of focal gains or losses, where the genes' positions are known.

Neutral events fall anywhere, so a short one that covers a gene says more than a long one, and one
that covers an arm says nothing.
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
from oncowalk.ranking.driver_model.focal_events import FocalEvents
from oncowalk.ranking.driver_model.hyperparameters import Hyperparameters
from oncowalk.ranking.driver_model.loci import Loci
from oncowalk.ranking.driver_model.screens import Screen
from oncowalk.ranking.driver_model.segments import Segment

_RATES = np.linspace(-2, 3.5, 8)
"""The grid, in standard deviations, of a region's log rate."""
_EXTRA_EVENTS = 8
"""The size of the grid of a driver's extra events."""
_TIE_BREAK = 0.001
"""Keeps the order of genes that count as tied."""

ROLES = {Kind.AMPLIFICATION: "oncogene", Kind.DELETION: "suppressor"}
_SHALLOW = {Kind.AMPLIFICATION: Kind.GAIN, Kind.DELETION: Kind.LOSS}
_UNPLACED = (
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
    coarse: dict[Kind, Screen]
    """The calls that cannot place a peak: unplaced, on a panel, or from a list of lesions."""
    notes: list[str]

    @classmethod
    def of(
        cls,
        screen: Screen,
        assayed: Flags | None,
        loci: Loci,
        fused: Sequence[Screen],
        hyper: Hyperparameters,
    ) -> "Peaks":
        """``assayed`` are the ``placed_genes``, and ``fused`` the cohort's screens of fusions."""
        if assayed is None:
            return cls([], {kind: screen.take(screen.kind == kind) for kind in ROLES}, [_UNPLACED])
        order = np.flatnonzero(assayed).astype(np.int32)
        order = order[np.argsort((loci.arm + loci.along_arm)[order])]
        ends = np.flatnonzero(np.diff(loci.arm[order], prepend=-1, append=-1))
        found, coarse, arms = [], {}, 0
        for kind, role in ROLES.items():
            calls = screen.take(np.isin(screen.kind, [kind, _SHALLOW[kind]]) & assayed[screen.gene])
            events = FocalEvents.of(calls, order, loci, fused, hyper)
            arms += events.arms
            spans = len(np.unique(events.ends, axis=0))
            if screen.panel is not None or spans <= hyper.distinct_event_share * len(events.ends):
                coarse[kind] = events.deep_calls
                continue
            test = _Test.of(events, hyper)
            found += [
                Segment(order[first + genes], log_bf, role, located=True)
                for first, last in pairwise(ends)
                for genes, log_bf in _peeled(events.covers[first:last], test, hyper)
            ]
        note = (
            f"Of {len(np.unique(screen.patient)):,} patients' gains and losses, {arms:,} cover "
            "most of an arm, and so are no evidence for any gene."
        )
        return cls(found, coarse, [note] * bool(arms))


@dataclass(frozen=True)
class _Test:
    """The likelihood of the events that cover a gene, on a grid of rates λ and extra events D."""

    terms: Floats
    """Events × grid: log(λ + D·r). D is 0 in the first row, then runs once for each pattern."""
    constant: Floats
    """D × λ: the log prior, less the events expected."""
    ends: Index
    """As in ``FocalEvents``."""

    @classmethod
    def of(cls, events: FocalEvents, hyper: Hyperparameters) -> "_Test":
        genes, size = events.covers.shape
        rate = np.exp(hyper.peak_sigma * _RATES)
        extra = np.geomspace(2, max(events.patients, 4), _EXTRA_EVENTS)
        added = np.c_[np.zeros(size), (events.ratio[:, :, None] * extra).reshape(size, -1)]
        terms = np.log(rate + added[:, :, None]).reshape(size, -1)
        extra = np.r_[0, np.tile(extra, events.ratio.shape[1])]
        expected = rate * events.covers.nnz / genes + extra[:, None]
        return cls(terms, -(_RATES**2) / 2 - expected, events.ends)

    def log_bf(self, covers: csr_array) -> Floats:
        logs = (covers @ self.terms).reshape(-1, *self.constant.shape) + self.constant
        by_extra = logsumexp(logs, axis=2)
        mean: Floats = logsumexp(by_extra[:, 1:], axis=1) - np.log(by_extra.shape[1] - 1)
        return mean - by_extra[:, 0]

    def of_varied(self, taken: Flags) -> float:
        """The log Bayes factor of those events that span several genes, with ends of their own.

        Inherited variants, fragile sites and deletions that fuse two genes keep to the same ends.
        """
        ends = self.ends[taken]
        spans, counts = np.unique(ends, axis=0, return_counts=True)
        alike = (np.abs(ends - spans[counts.argmax()]) <= 1).all(axis=1) & (counts.max() > 2)
        varied = taken.astype(float)
        varied[taken] = ~alike & (ends[:, 1] - ends[:, 0] > 1)
        return float(self.log_bf(csr_array([varied]))[0])


def _peeled(covers: csr_array, test: _Test, hyper: Hyperparameters) -> list[tuple[Index, Floats]]:
    """An arm's peaks, the highest first; each takes the events that cover it from the rest."""
    found, share = [], np.log(hyper.peak_share)
    tied, most, per_event = hyper.peak_resolution
    while len(genes := np.flatnonzero(np.diff(covers.indptr) > 1).astype(np.int32)):
        log_bf = test.log_bf(covers[genes]) + share
        if (top := log_bf.max()) <= 0:
            break
        taken = covers[[genes[log_bf.argmax()]]].toarray()[0]
        members = np.flatnonzero(covers @ taken).astype(np.int32)
        own = test.log_bf(csr_array(covers[members] * taken)) + share
        # Boundaries are noisy, and some events aim at a neighbour, so the best gene wins less.
        gap = np.maximum((1 - tied) * top - own, _TIE_BREAK * (top - own))
        behind = gap * min(most / top, per_event)
        limit = test.of_varied(taken > 0) + share - np.log(hyper.fragile_odds)
        found.append((members, -np.logaddexp(-top, -limit) - behind))
        covers = csr_array(covers * (1 - taken))
        covers.eliminate_zeros()
    return found
