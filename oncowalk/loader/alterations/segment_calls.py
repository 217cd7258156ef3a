"""The calls of a table of segments: the genes that its gains and losses reach."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from oncowalk.errors import InputError
from oncowalk.loader.alterations.calls import Calls
from oncowalk.loader.alterations.segment_table import SegmentTable
from oncowalk.loader.alterations.thresholds import Thresholds, shallow_kinds
from oncowalk.loader.builds import build_of, overshoot
from oncowalk.loader.table import limits
from oncowalk.loader.table.accounting import Tally
from oncowalk.loader.table.columns import Column
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table
from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Flags, Floats, GeneFeatures
from oncowalk.model.alterations import COPY_NUMBER, SHALLOW
from oncowalk.model.genome import (
    BUILD_NAMES,
    BUILDS,
    CENTROMERES,
    Coordinates,
    along_genome,
    builds_fitting,
)

Features = Callable[[], Sequence[GeneFeatures]]
"""Gives the tables of gene features; it is called only if there are segments to place."""

_FEWEST_MARKERS = 4
_SHALLOW_MARKERS, _SHALLOW_BASES = 20, 100_000
"""A shallow change that is any smaller is mostly noise, or inherited."""
_X, _Y, _ARMS = 23, 24, 50
_BIN, _WIDEST_BIN = 10_000, 1_000_000
_NAMED_BUILD = re.compile("|".join(BUILD_NAMES))


class NoCoordinates(InputError):
    """No table of gene features places genes on the segments' build."""


@dataclass(frozen=True)
class Placing:
    """What it takes to find the genes in segments."""

    features: Features
    build: str | None

    @cached_property
    def _choices(self) -> list[Coordinates]:
        found = [it for table in self.features() for it in Coordinates.in_features(table)]
        return sorted(found, key=len, reverse=True)

    @cached_property
    def _columns(self) -> dict[str | None, Column]:
        return {it.build: Column.of(it.genes) for it in reversed(self._choices)}

    def genes(self, build: str, stream: Stream) -> tuple[Coordinates, Column]:
        """The fullest coordinates on the build, and their genes as a column."""
        for found in self._choices:
            if found.build == build:
                return found, self._columns[build]
        others = sorted({it.build or "an unknown build" for it in self._choices})
        held = f"those loaded are on {' and '.join(others)}" if others else "none are loaded"
        raise NoCoordinates(
            f"{stream.origin} has segments on {build}, which need gene coordinates on {build};"
            f" {held}. Load a table of gene, chromosome, start and end with"
            " `oncowalk load gene-features` first."
        )


def segment_calls(table: Table, placing: Placing, thresholds: Thresholds) -> Calls:
    rows, stream = SegmentTable.read(table), table.stream
    limits.SAMPLES.check(len(rows.sample.distinct), stream.origin)
    usable = (rows.chromosome > 0) & (rows.start >= 0) & np.isfinite(rows.end + rows.value)
    if not usable.any():
        raise stream.error("has no segment with a value on chromosomes 1 to 22 or X.")
    build = _build(rows, usable, placing.build, stream)
    usable &= (rows.chromosome != _Y) & ~(rows.markers < _FEWEST_MARKERS)
    kind = _kinds(rows, usable, build, thresholds, stream) * usable
    genes, named = placing.genes(build, stream)
    gene, sample, kinds = _reached(rows, kind, genes, stream)
    tally = Tally.of(stream, "segments", "calls", len(gene))
    tally.notes.append(
        f"{COPY_NUMBER.mask(kind).sum():,} of {len(kind):,} segments are called, on {build}."
        f" {thresholds.note(rows.absolute)}"
    )
    if shallow := SHALLOW.mask(kind).sum():
        tally.notes.append(
            f"{shallow:,} more are focal but shallow. Their {SHALLOW.mask(kinds).sum():,} calls"
            " help to find peaks, and make no gene altered."
        )
    if unusable := np.count_nonzero(~usable):
        tally.notes.append(
            f"{unusable:,} segments were not used: they have no value, under {_FEWEST_MARKERS}"
            " markers, or lie on Y or off the main chromosomes."
        )
    samples = Column(rows.sample.distinct, sample)
    return Calls("copy-number", named.at(gene), samples, kinds, Column.blank(len(gene)), tally)


def _build(rows: SegmentTable, usable: Flags, given: str | None, stream: Stream) -> str:
    """By the option, the chromosomes' ends, or else the file's name."""
    chromosome, end = rows.chromosome[usable], rows.end[usable]
    # A program that works in bins runs the last one past the chromosome's end.
    end = np.where(end.astype(np.int64) % _BIN == 0, end - _WIDEST_BIN, end)
    if build := build_of(chromosome, end, given, stream):
        return build
    if not (fitting := builds_fitting(chromosome, end)):
        raise stream.error(
            f"is on no human build, or mixes two: {overshoot(chromosome, end, 'GRCh37')}, and"
            f" {overshoot(chromosome, end, 'GRCh38')}. Load each build's samples apart."
        )
    named = {BUILD_NAMES[name] for name in _NAMED_BUILD.findall(stream.origin.name.lower())}
    if len(named) == 1 and named <= set(fitting):
        return named.pop()
    raise stream.error(f"has segments that fit {' and '.join(fitting)}. Say which with --build.")


def _kinds(
    rows: SegmentTable, usable: Flags, build: str, thresholds: Thresholds, stream: Stream
) -> np.ndarray:
    sample, count = rows.sample.code, len(rows.sample.distinct)
    low, arms, high = _arm_levels(rows, usable, build)
    middle = (rows.start + rows.end) / 2
    arm = sample, 2 * rows.chromosome + (middle > CENTROMERES[rows.chromosome - 1])
    autosomes = arms[:, : 2 * _X]
    if rows.absolute:
        if (rows.value[usable] < -1).any():
            raise stream.error(
                f"has negative copies in {rows.heading!r}. For log2 ratios, name it seg.mean."
            )
        ploidy, seen = np.full(count, 2.0), np.isfinite(autosomes).sum(axis=1) > _ARMS / 4
        ploidy[seen] = np.nanmedian(autosomes[seen], axis=1)
        deep = thresholds.of_copies(rows.value, ploidy[sample])
        levels = np.array([rows.value, low[arm], high[arm]])
        levels = np.log2(np.maximum(levels, 0.1) / np.maximum(ploidy, 1)[sample])
    else:
        _require_ratios(rows, usable, stream)
        # A man's one X reads as a loss against a reference with two.
        own_x = np.fmin(np.fmax(arms[:, 2 * _X], arms[:, 2 * _X + 1]), 0)
        levels = np.array([rows.value, low[arm], high[arm]])
        levels -= np.where(rows.chromosome == _X, own_x[sample], 0)
        lowest, highest = (it.reduce(autosomes, axis=1, initial=0) for it in (np.fmin, np.fmax))
        deep = thresholds.of_ratios(levels[0], lowest[sample], highest[sample])
    wide = (rows.end - rows.start >= _SHALLOW_BASES) & ~(rows.markers < _SHALLOW_MARKERS)
    return np.where(deep > 0, deep, shallow_kinds(*levels) * wide)


def _require_ratios(rows: SegmentTable, usable: Flags, stream: Stream) -> None:
    value, length = rows.value[usable], (rows.end - rows.start + 1)[usable]
    if (value < 0).any() or length[value > 0.7].sum() <= length.sum() / 2:
        return
    if length.sum() > 2e8 * len(rows.sample.distinct) or (value == value.round()).all():
        raise stream.error(
            f"has no negative value in {rows.heading or 'its last column'!r}, and most lie above"
            " 0.7: they are absolute copies or plain ratios, not log2 ratios. For absolute copies,"
            " name the column copy_number; of plain ratios, take log2."
        )


def _arm_levels(rows: SegmentTable, usable: Flags, build: str) -> Floats:
    """Quartiles by length × tumours × ``Coordinates.arm``; NaN where under half is covered."""
    at = np.flatnonzero(usable)
    at = at[np.argsort(rows.value[at])]
    chromosome, start, end = rows.chromosome[at], rows.start[at], rows.end[at]
    middle = CENTROMERES[chromosome - 1]
    lengths = np.column_stack([np.minimum(end, middle) - start, end - np.maximum(start, middle)])
    row, long = np.divmod(np.flatnonzero(lengths > 0), 2)
    group = rows.sample.code[at[row]] * _ARMS + 2 * chromosome[row] + long
    order = np.sort(group.astype(np.int64) << 32 | np.arange(len(group))) & 0xFFFFFFFF
    length, groups = lengths[row, long][order], len(rows.sample.distinct) * _ARMS
    total = np.bincount(group[order], length, groups)
    found = np.searchsorted(np.cumsum(length), np.cumsum(total) - np.outer([3, 2, 1], total / 4))
    sizes = np.r_[1, 1, np.column_stack([CENTROMERES, BUILDS[build] - CENTROMERES]).ravel()]
    levels = np.append(rows.value[at[row[order]]], np.nan)[found].reshape(3, -1, _ARMS)
    return np.where(total.reshape(-1, _ARMS) >= sizes / 2, levels, np.nan)


def _reached(
    rows: SegmentTable, kind: np.ndarray, genes: Coordinates, stream: Stream
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Gene, sample and kind: a loss of any part of a gene, or a gain of half."""
    called = np.flatnonzero(kind)
    low, high = (along_genome(rows.chromosome[called], it[called]) for it in (rows.start, rows.end))
    start, end = (along_genome(genes.chromosome, it) for it in (genes.start, genes.end))
    first = np.searchsorted(np.maximum.accumulate(end), low)
    count = np.maximum(np.searchsorted(start, high, "right") - first, 0)
    limits.CALLS.check(int(count.sum()), stream.origin)
    segment = np.repeat(np.arange(len(called)), count)
    gene = np.arange(len(segment)) - np.repeat(np.cumsum(count) - count - first, count)
    overlap = np.minimum(high[segment], end[gene]) - np.maximum(low[segment], start[gene]) + 1
    tumor = len(Kind) * rows.sample.code[called].astype(np.int64) + kind[called]
    key = tumor[segment] << 32 | gene
    order = np.argsort(key, kind="stable")
    new = np.flatnonzero(np.diff(key[order], prepend=-1))
    covered = np.add.reduceat(np.maximum(overlap[order], 0), new) if len(new) else np.zeros(0)
    sample, kinds = np.divmod(key[order[new]] >> 32, len(Kind))
    gene, lost = gene[order[new]], (kinds == Kind.DELETION) | (kinds == Kind.LOSS)
    kept = covered >= np.where(lost, 1, (end - start + 1)[gene] / 2)
    return gene[kept], sample[kept].astype(np.int32), kinds[kept].astype(np.int8)
