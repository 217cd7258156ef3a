"""Whether a sample carries an allele, and the reads that show it, as each caller writes them."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from oncowalk.loader.alterations.filters import passes
from oncowalk.loader.table.columns import Column, flags
from oncowalk.loader.table.spans import Fields, Offsets, Spans
from oncowalk.model import Flags, Floats

_FRACTIONS = ("AF", "VAF", "FA", "FREQ", "PM")
_NOT_CARRIED, _UNCALLED, _CARRIED = range(3)


@dataclass(frozen=True)
class Reads:
    """NaN where unknown."""

    alt: Floats
    depth: Floats
    fraction: Floats

    def at(self, rows: Flags) -> "Reads":
        return Reads(self.alt[rows], self.depth[rows], self.fraction[rows])


@dataclass(frozen=True)
class Genotypes:
    """One entry for each pair of an allele and a sample."""

    cells: Fields
    format: Column
    number: Offsets
    """The allele's place in ALT, from 1."""
    alleles: Offsets
    """How many alleles ALT has."""
    alt: Column

    def at(self, rows: Offsets) -> "Genotypes":
        parts = self.cells.at(rows), self.format.at(rows), self.number[rows], self.alleles[rows]
        return Genotypes(*parts, self.alt.at(rows))

    def carriers(self, *, alone: bool) -> tuple[Offsets, Reads, Flags]:
        """The entries that carry their allele, their reads, and which of them have a genotype.

        A genotype decides, unless no read shows the allele. Without one, a read decides. With
        neither, any value will do in a sample that is ``alone`` or whose caller writes no GT.
        """
        state = self._states()
        rows = np.flatnonzero(state != _NOT_CARRIED)
        some, called = self.at(rows), state[rows] == _CARRIED
        reads = some._reads()
        shown = np.where(np.isnan(reads.alt), reads.fraction, reads.alt)
        carried = (shown > 0) | (called & np.isnan(shown))
        unsure = np.isnan(shown) & ~called & (alone | (some._places("GT") < 0))
        if unsure.any():
            text = some.cells.whole.at(unsure).strings()
            carried[unsure] = flags(pc.match_substring_regex(text, "[1-9]"))
        return rows[carried], reads.at(carried), called[carried]

    def passed(self) -> Flags:
        """By FT, a sample's own filter."""
        own = self._get("FT")
        return np.ones(len(self.number), dtype=bool) if own is None else own.column().where(passes)

    def _places(self, *keys: str) -> Offsets:
        """For each entry, the place in FORMAT of the first of these keys that it has, or -1."""
        layouts = (layout.split(":") for layout in self.format.values)
        places = [next((it.index(key) for key in keys if key in it), -1) for it in layouts]
        return np.array(places, dtype=np.intp)[self.format.code]

    def _get(self, *keys: str) -> Spans | None:
        if not any(key in layout.split(":") for layout in self.format.values for key in keys):
            return None
        return self.cells.get(self._places(*keys))

    def _states(self) -> Offsets:
        if (typed := self._get("GT")) is None:
            return np.full(len(self.number), _UNCALLED)
        genotype = typed.column()
        named = [set(re.findall(r"\d+", it)) for it in genotype.values]
        state = np.empty(len(self.number), dtype=np.intp)
        for number in np.flatnonzero(np.bincount(self.number)):
            states = [
                _CARRIED if str(number) in it else _NOT_CARRIED if it else _UNCALLED for it in named
            ]
            rows = self.number == number
            state[rows] = np.array(states)[genotype.code[rows]]
        return state

    def _reads(self) -> Reads:
        alt, depth, fraction = np.full((3, len(self.number)), np.nan)

        def fill(own: Floats, total: Floats) -> None:
            new = np.isnan(alt) & ~np.isnan(own)
            alt[new], depth[new] = own[new], total[new]

        if (counts := self._get("AD", "AO", "NV")) is not None:
            each = counts.fields(",")
            with_ref = each.count == self.alleles + 1
            own = each.get(np.where(each.count == self.alleles, self.number - 1, self.number))
            others = np.where(with_ref, 0, self._first("RD", "RO"))  # VarScan's and FreeBayes's
            usable = with_ref | (each.count == self.alleles)
            fill(np.where(usable, own.numbers(), np.nan), _sums(each) + others)
        if self._get("AU") is not None:  # Strelka counts each base, in two tiers
            bases = np.array([self._first(f"{base}U") for base in "ACGT"] + [alt * np.nan])
            base = self.alt.each(lambda it: "ACGT".find(it.upper()) if len(it) == 1 else -1, int)
            fill(bases[base, np.arange(len(base))], bases[:4].sum(axis=0))
        if self._get("TIR") is not None:
            own_reads = self._first("TIR")
            fill(own_reads, own_reads + self._first("TAR"))
        if (strands := self._get("DP4")) is not None:
            each = strands.fields(",")
            fill(each.get(2).numbers() + each.get(3).numbers(), _sums(each))
        if np.isnan(depth).any():
            depth = np.where(np.isnan(depth), self._first("DP", "NR"), depth)
        if np.isnan(alt + depth).any() and (shares := self._get(*_FRACTIONS)) is not None:
            each = shares.fields(",")
            fraction = each.get(self.number - (each.count <= self.alleles)).numbers()
        return Reads(alt, depth, fraction)

    def _first(self, *keys: str) -> Floats:
        values = self._get(*keys)
        if values is None:
            return np.full(len(self.number), np.nan)
        return values.fields(",").get(0).numbers()


def _sums(lists: Fields) -> Floats:
    values, parent = lists.every()
    return np.bincount(parent, np.nan_to_num(values.numbers()), len(lists.count)).astype(float)
