"""A cohort's gains, or its losses, as *events*: runs of neighbouring genes in one patient."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, hstack

from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Flags, Floats, Index
from oncowalk.model.alterations import SHALLOW
from oncowalk.ranking.driver_model.hyperparameters import Hyperparameters
from oncowalk.ranking.driver_model.loci import Loci
from oncowalk.ranking.driver_model.screens import Screen


@dataclass(frozen=True)
class FocalEvents:
    """The deep events, then the shallow ones. A deep one within a wider shallow one makes two."""

    covers: csr_array
    """The genes, in their order along the genome, × events."""
    ends: Index
    """Events × the rows of their first and last genes."""
    ratio: Floats
    """Events × patterns: how much likelier as a driver's extra event than as a neutral one."""
    patients: int
    deep_calls: Screen
    arms: int
    """How many changes were left out as arm-level."""

    @classmethod
    def of(
        cls,
        calls: Screen,
        order: Index,
        loci: Loci,
        fused: Sequence[Screen],
        hyper: Hyperparameters,
    ) -> Self:
        """``calls`` are in one direction, and in the genes that ``order`` lists by position."""
        row = np.zeros(len(loci.arm), dtype=np.int32)
        row[order] = np.arange(len(order))
        place = calls.patient.astype(np.int64) << 32 | row[calls.gene]
        by_place = np.argsort(2 * place + SHALLOW.mask(calls.kind))
        calls = calls.take(by_place[np.diff(place[by_place], prepend=-1) != 0])
        shallow = SHALLOW.mask(calls.kind)
        deep_share, power = np.transpose(hyper.event_patterns)
        layers = [(calls.take(~shallow), deep_share), (calls, 1 - deep_share)]
        if not shallow.any():
            layers, power = [(calls, np.ones(1))], power[:1]
        covers, ends, ratio, kept_calls = [], [], [], list[Screen]()
        for own, share in layers:
            broad, arms = _arm_level(own, order, loci, hyper)
            own = own.take(~broad)
            event = _numbered(own, row, loci, hyper)
            kept = ~_fusing(own, event, fused)
            if kept_calls:
                kept &= np.bincount(event, SHALLOW.mask(own.kind))[event] > 0
            own, event = own.take(kept), np.unique(event[kept], return_inverse=True)[1]
            size = np.bincount(event)
            first = np.cumsum(size) - size
            cells = np.ones(len(own)), (row[own.gene], event)
            covers.append(csr_array(cells, (len(order), len(size))))
            ends.append(row[own.gene[np.column_stack([first, first + size - 1])]])
            length = np.maximum(size, _room(ends[-1], order, loci))
            favored = _favored(ends[-1], _lost(own)[first] & (size <= 2), order, loci, hyper)
            shares = _shares(own.patient[first], length[:, None] ** power, hyper)
            ratio.append(share * shares * len(order) / np.maximum(length, favored)[:, None])
            kept_calls.append(own)
        patients = len(np.unique(calls.patient))
        joined = csr_array(hstack(covers)), np.concatenate(ends), np.concatenate(ratio)
        return cls(*joined, patients, kept_calls[0], arms)


def _new_arm(calls: Screen, loci: Loci) -> Flags:
    arm = calls.patient.astype(np.int64) << 8 | loci.arm[calls.gene]
    return np.diff(arm, prepend=-1).astype(bool)


def _arm_level(
    calls: Screen, order: Index, loci: Loci, hyper: Hyperparameters
) -> tuple[Flags, int]:
    """The calls on an arm that the patient has mostly gained or lost, and how many such arms."""
    first, along = np.flatnonzero(_new_arm(calls, loci)), loci.along_arm[calls.gene]
    count = np.diff(first, append=len(calls))
    seen = np.bincount(loci.arm[order])[loci.arm[calls.gene[first]]]
    span = along[first + count - 1] - along[first]
    least = hyper.arm_shares[calls.panel is not None]
    broad = (count >= least * seen) & (span >= least)
    return np.repeat(broad, count), int(broad.sum())


def _numbered(calls: Screen, row: Index, loci: Loci, hyper: Hyperparameters) -> np.ndarray:
    """Each call's event."""
    widest = np.where((loci.end > loci.start)[calls.gene], *hyper.event_gap_bases)
    apart = np.diff(loci.offset[calls.gene], prepend=0) > widest
    apart &= np.diff(row[calls.gene], prepend=0) > 1
    return np.cumsum(apart | _new_arm(calls, loci))


def _lost(calls: Screen) -> Flags:
    return np.isin(calls.kind, [Kind.DELETION, Kind.LOSS])


def _fusing(calls: Screen, event: np.ndarray, fused: Sequence[Screen]) -> Flags:
    """The calls of the losses that hold two genes which are fused in that patient."""
    found = np.zeros(len(calls), dtype=bool)
    for screen in fused:
        found |= np.bincount(event, np.isin(calls.pairs, screen.pairs) & _lost(calls))[event] > 1
    return found


def _room(ends: Index, order: Index, loci: Loci) -> Floats:
    """How many genes of the usual spacing would fit in each event; 0 with only bands."""
    bases = (loci.end - loci.start)[order]
    gaps = np.diff(loci.offset[order] + bases / 2) * (np.diff(loci.arm[order]) == 0)
    gaps = np.maximum(gaps, 0) * (bases[1:] > 0)
    before = np.r_[0, np.cumsum(np.r_[0, gaps] + np.r_[gaps, 0])]
    room: Floats = (before[ends[:, 1] + 1] - before[ends[:, 0]]) * len(order) / max(before[-1], 1)
    return room


def _favored(
    ends: Index, small_loss: Flags, order: Index, loci: Loci, hyper: Hyperparameters
) -> Floats:
    """The length at which each event would be as likely, given the places that neutral ones favour.

    Those are the ends of arms, where many events stop, and long genes, as at fragile sites.
    """
    genes, bases = len(order), (loci.end - loci.start)[order]
    at_end = (np.abs(loci.along_arm[order][ends] - 0.5) > 0.5 - hyper.arm_end_share).any(axis=1)
    usual, unknown = hyper.fragile_gene_bases
    longest = np.where(bases > 0, bases, unknown)[ends].max(axis=1)
    fragile = small_loss * (longest / usual) ** 2 / hyper.exome_genes
    length: Floats = genes * np.maximum(at_end / (2 * len(np.unique(loci.arm[order]))), fragile)
    return length


def _shares(patient: Index, weights: Floats, hyper: Hyperparameters) -> Floats:
    """Each event's share of a driver's, for each column of weights; less in a tumour with many."""
    weights = weights * np.bincount(patient)[patient, None] ** (hyper.burden_power - 1)
    shares: Floats = weights / weights.sum(axis=0)
    return shares * len(patient) / (len(patient) + hyper.event_pseudocount)
