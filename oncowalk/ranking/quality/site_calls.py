"""A cohort's variants gathered by site, with each patient counted once at each."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Alterations, Flags, Floats, Index, names, positions
from oncowalk.model.alterations import POINT_VARIANTS
from oncowalk.model.variants import Variants

Codes = NDArray[np.intp]
CHANGES = 7
"""C>A, C>G, C>T, T>A, T>C and T>G, on either strand, and then any other change."""
_CHANGE = np.array(
    [[6, 5, 4, 3, 6], [0, 6, 1, 2, 6], [2, 1, 6, 0, 6], [3, 4, 5, 6, 6], [6, 6, 6, 6, 6]]
)
CODING, SPLICE, NONCODING, INFRAME, FRAMESHIFT = GROUPS = range(5)
"""Sites that recur for like reasons. Only ``CODING``, the substitutions, has silent members."""
_GROUP = np.full(len(Kind), CODING)
_GROUP[[Kind.SPLICE, Kind.NONCODING, Kind.INFRAME, Kind.FRAMESHIFT]] = GROUPS[1:]
_OF_SITES = ("call", "gene", "kind", "position", "residue", "change", "patients")
_OF_CARRIERS = ("patient", "vaf", "depth")


@dataclass(frozen=True)
class Sites:
    """Sites, one entry each from ``call`` to ``patients``, and their carriers, from ``site`` on.

    A site is a gene, a kind, a position and alleles; without a position, a protein change.
    """

    call: Codes
    """The position of one of the site's calls among the cohort's."""
    gene: Codes
    kind: NDArray[np.int8]
    position: Index
    residue: Index
    change: Codes
    """Which of the ``CHANGES`` it is."""
    patients: Codes
    site: Codes
    patient: Codes
    vaf: Floats
    """The highest among the patient's samples, as is ``depth``; NaN when unknown."""
    depth: Floats

    def __len__(self) -> int:
        return len(self.call)

    @classmethod
    def of(cls, calls: Alterations) -> tuple[Self, Codes]:
        """The sites, and each call's; -1 for a call that has neither position nor residue."""
        details, (patients, patient) = calls.details, calls.patients
        located = (details.position > 0) | (calls.residue > 0)
        rows = np.flatnonzero(located & POINT_VARIANTS.mask(calls.kind))
        site_of_call = np.full(len(calls), -1)
        site_of_call[rows] = _site_codes(calls, rows)
        pair = site_of_call[rows] * len(patients) + patient[calls.sample[rows]]
        order = np.argsort(pair)
        rows, starts = rows[order], np.flatnonzero(np.diff(pair[order], prepend=-1))
        site, carrier = np.divmod(pair[order[starts]], max(len(patients), 1))
        call = rows[starts[np.diff(site, prepend=-1) != 0]]
        vaf, depth = (
            np.fmax.reduceat(column[rows].astype(float), starts)
            for column in (details.vaf, np.where(details.depth > 0, details.depth, np.nan))
        )
        assayed = np.cumsum(np.bincount(carrier) > 0) - 1
        sites = cls(
            call=call,
            gene=calls.gene[call].astype(np.intp),
            kind=calls.kind[call],
            position=details.position[call],
            residue=calls.residue[call],
            change=_changes(details)[call],
            patients=np.bincount(site),
            site=site,
            patient=assayed[carrier],
            vaf=vaf,
            depth=depth,
        )
        return sites, site_of_call

    def take(self, kept: Flags) -> "Sites":
        rows = kept[self.site]
        return Sites(
            **{name: getattr(self, name)[kept] for name in _OF_SITES},
            **{name: getattr(self, name)[rows] for name in _OF_CARRIERS},
            site=(np.cumsum(kept) - 1)[self.site[rows]],
        )

    @cached_property
    def group(self) -> Codes:
        return _GROUP[self.kind]

    @cached_property
    def silent(self) -> Flags:
        return np.equal(self.kind, Kind.SILENT)

    @cached_property
    def altering(self) -> Flags:
        return self.kind > Kind.SILENT

    def accompanied(self, reach: int) -> Floats:
        """For each site, the share of carriers with another call within ``reach`` bases."""
        position = self.position[self.site]
        pair = self.gene[self.site] * (self.patient.max() + 1) + self.patient
        rows = np.flatnonzero(pd.Index(pair).duplicated(keep=False) & (position > 0))
        rows = rows[np.lexsort((position[rows], pair[rows]))]
        gap = np.diff(position[rows])
        close = (np.diff(pair[rows]) == 0) & (gap > 0) & (gap <= reach)
        near = np.zeros(len(pair))
        near[rows[1:][close]] = near[rows[:-1][close]] = 1
        return self.total(near) / self.patients

    def total(self, values: NDArray[Any]) -> Floats:
        """For each site, the sum of its carriers' values."""
        return np.bincount(self.site, values, len(self)).astype(np.float64, copy=False)

    def mean(self, values: Floats) -> Floats:
        """For each site, the mean of its carriers' known values; NaN if there are none."""
        known = self.total(np.isfinite(values))
        return self.total(np.nan_to_num(values)) / np.where(known > 0, known, np.nan)


def _site_codes(calls: Alterations, rows: Codes) -> Codes:
    details = calls.details
    place = details.position[rows].astype(np.int64)
    if not place.all():
        change = pd.factorize(calls.changes)[0][calls.change[rows]]
        change = pd.factorize(change << 32 | calls.residue[rows])[0]
        place = np.where(place > 0, place, change + 2**31)
    alleles = details.ref[rows].astype(np.int64) * len(details.words) + details.alt[rows]
    allele, distinct = pd.factorize(alleles * len(Kind) + calls.kind[rows])
    locus = pd.factorize(calls.gene[rows].astype(np.int64) << 32 | place)[0]
    return np.asarray(pd.factorize(locus * len(distinct) + allele)[0], dtype=np.intp)


def _changes(details: Variants) -> Codes:
    base = positions(details.words, names("ACGT"))
    return np.asarray(_CHANGE[base[details.ref], base[details.alt]], dtype=np.intp)
