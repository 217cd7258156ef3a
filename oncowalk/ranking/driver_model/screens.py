"""A cohort's files regrouped into screens: calls from one assay of one set of genes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Alterations, Flags, Floats, Index, Names, positions
from oncowalk.model.alterations import (
    ALTERING,
    CODING,
    COPY_NUMBER,
    FUSIONS,
    INDELS,
    POINT_VARIANTS,
    SHALLOW,
    TRUNCATING,
    UNCLASSIFIED,
    KindSet,
)
from oncowalk.model.arrays import first_of_each, vocabulary
from oncowalk.ranking.driver_model.hyperparameters import Hyperparameters
from oncowalk.ranking.driver_model.likelihood import sums

_COLUMNS = ("gene", "patient", "kind", "residue")
BY_SEVERITY = (
    Kind.NONSENSE,
    Kind.FRAMESHIFT,
    Kind.SPLICE,
    Kind.START_LOST,
    Kind.MISSENSE,
    Kind.INFRAME,
    Kind.NONSTOP,
    Kind.AMPLIFICATION,
    Kind.DELETION,
    Kind.FUSION,
    Kind.UNSPECIFIED,
)
"""The altering kinds that a screen may hold, the most disruptive first."""
_SEVERITY = np.zeros(len(Kind), dtype=np.int64)
_SEVERITY[list(BY_SEVERITY)] = np.arange(len(BY_SEVERITY))


@dataclass(frozen=True)
class Screen:
    """Distinct calls, one entry each, with genes and patients as positions in the cohort's."""

    gene: Index
    patient: Index
    kind: NDArray[np.int8]
    residue: Index
    panel: Flags | None
    """The genes that were assayed; None for the whole exome."""

    def __len__(self) -> int:
        return len(self.gene)

    def take(self, which: Flags | NDArray[np.intp]) -> Self:
        return replace(self, **{name: getattr(self, name)[which] for name in _COLUMNS})

    def plus(self, other: "Screen") -> Self:
        both = {name: np.append(getattr(self, name), getattr(other, name)) for name in _COLUMNS}
        return replace(self, **both)

    @property
    def findings(self) -> NDArray[np.int64]:
        """One number for each call's gene, patient and kind."""
        return self.pairs * len(Kind) + self.kind

    @property
    def pairs(self) -> NDArray[np.int64]:
        """One number for each call's gene and patient."""
        return self.gene.astype(np.int64) << 32 | self.patient

    @property
    def places(self) -> NDArray[np.int64]:
        """One number for each call's gene and residue."""
        return self.gene.astype(np.int64) << 32 | self.residue

    @property
    def altering(self) -> Flags:
        return ALTERING.mask(self.kind)

    @property
    def coding(self) -> Flags:
        return CODING.mask(self.kind)

    @property
    def truncating(self) -> Flags:
        return TRUNCATING.mask(self.kind)

    @property
    def missense_like(self) -> Flags:
        """The altering calls that are not truncating, which the model treats as one class."""
        return self.altering & ~self.truncating

    @property
    def indel(self) -> Flags:
        return INDELS.mask(self.kind)

    @property
    def consequence(self) -> NDArray[np.int64]:
        """0 for a non-coding call, 1 for a silent one, 3 for a truncating one, else 2."""
        return np.select([self.truncating, self.altering, self.coding], [3, 2, 1])

    def tallies(self, weights: Floats, genes: int) -> Floats:
        """The calls' total weight, with a row for each ``consequence`` and a column a gene."""
        return sums(self.consequence * genes + self.gene, weights, 4 * genes).reshape(4, genes)

    @property
    def burden(self) -> NDArray[np.int64]:
        """Each patient's coding calls."""
        coding = self.patient[self.coding]
        return np.bincount(coding, minlength=int(self.patient.max()) + 1)

    def saturation(self) -> tuple[Floats, Floats]:
        """A grid of expected calls c, and the patients they alter: Σ 1 − exp(−c·burden share)."""
        calls, burden = np.r_[0, np.geomspace(0.05, 10 * len(self), 200)], self.burden
        return calls, -np.expm1(-np.outer(calls, burden / burden.sum())).sum(axis=1)

    def most_disruptive(self) -> NDArray[np.intp]:
        """The rows that selection may explain: one altering call for each gene and patient."""
        pairs = np.where(self.altering, self.pairs, -1)
        return first_of_each(pairs, _SEVERITY[self.kind] << 32 | self.residue)

    def events(self, hyper: Hyperparameters) -> Self:
        """Of a patient's altering calls that lie close together in a gene, the most disruptive.

        Callers split one complex change into several, and one burst of damage leaves several.
        """
        placed = np.flatnonzero(self.altering & (self.residue > 0))
        placed = placed[np.lexsort((self.residue[placed], self.pairs[placed]))]
        apart = np.diff(self.pairs[placed], prepend=-1) != 0
        apart |= np.diff(self.residue[placed], prepend=0) > hyper.event_residues
        kept = np.ones(len(self), dtype=bool)
        kept[placed] = False
        kept[placed[first_of_each(np.cumsum(apart), _SEVERITY[self.kind[placed]])]] = True
        return self.take(kept)

    def weights(self, hyper: Hyperparameters) -> Floats:
        """1 for most calls, but n truncations at one residue count as less than n.

        A suppressor can be broken anywhere; one site broken again and again is more often a
        slippery repeat or a calling artefact.
        """
        weights = np.ones(len(self))
        placed = np.flatnonzero(self.truncating & (self.residue > 0))
        _, site, repeats = np.unique(self.places[placed], return_inverse=True, return_counts=True)
        weights[placed] = repeats[site] ** (hyper.repeated_truncation_power - 1)
        return weights


@dataclass(frozen=True)
class Screens:
    """Every call of a cohort, in exactly one screen, whichever files repeat it."""

    variants: list[Screen]
    copy_number: list[Screen]
    """Shallow gains and losses too."""
    matrices: list[Screen]
    fusions: list[Screen]


def screens_of(files: Sequence[Alterations], genes: Names) -> Screens:
    """Pool the files that cover the same genes.

    Where two screens cover a gene in one patient, the wider takes whatever the narrower adds.
    """
    patients = vocabulary(np.concatenate([file.samples.patient for file in files]))[0]
    variants, copy_number, fusions, matrices = (
        _pooled(files, genes, patients, kinds)
        for kinds in (POINT_VARIANTS, KindSet(COPY_NUMBER | SHALLOW), FUSIONS, UNCLASSIFIED)
    )
    if matrices and (variants or copy_number):
        classified = [screen.pairs[screen.altering] for screen in variants + copy_number]
        remaining = (
            screen.take(~np.isin(screen.pairs, np.concatenate(classified))) for screen in matrices
        )
        matrices = [screen for screen in remaining if len(screen)]
    return Screens(variants, copy_number, matrices, fusions)


def alike_pooled(screens: Sequence[Screen], hyper: Hyperparameters) -> list[Screen]:
    """Each panel's calls with those of a wider one that is much the same; the widest come first."""
    pools: list[Screen] = []
    for screen in screens:
        for number, pool in enumerate(pools):
            if pool.panel is not None and screen.panel is not None:
                either = pool.panel | screen.panel
                if (pool.panel & screen.panel).sum() >= hyper.pooled_panel_share * either.sum():
                    pools[number] = replace(pool.plus(screen), panel=either)
                    break
        else:
            pools.append(screen)
    return pools


def _pooled(
    files: Sequence[Alterations], genes: Names, patients: Names, kinds: KindSet
) -> list[Screen]:
    alike: dict[tuple[str, ...], list[Alterations]] = {}
    for file in files:
        calls = file.of_calls(kinds.mask(file.kind))
        if len(calls):
            panel = () if file.panel is None else tuple(sorted(file.genes[file.panel]))
            alike.setdefault(panel, []).append(calls)
    screens: list[Screen] = []
    for panel in sorted(alike, key=lambda panel: (bool(panel), -len(panel), panel)):
        covered = positions(genes, np.array(panel, dtype=object)) >= 0 if panel else None
        screen = _distinct(alike[panel], genes, patients, covered)
        for number, wider in enumerate(screens):
            again = np.isin(screen.patient, wider.patient)
            again &= True if wider.panel is None else wider.panel[screen.gene]
            missed = again & ~np.isin(screen.findings, wider.findings)
            screens[number], screen = wider.plus(screen.take(missed)), screen.take(~again)
        if len(screen):
            screens.append(screen)
    return screens


def _distinct(
    files: Sequence[Alterations], genes: Names, patients: Names, panel: Flags | None
) -> Screen:
    """A call that several of a patient's samples or files share counts once.

    Alike calls within one sample stay apart: with no protein change given, they may well differ.
    """
    parts, sources, first = [], [], 0
    for file in files:
        patient = positions(file.samples.patient, patients)[file.sample]
        parts.append((positions(file.genes, genes)[file.gene], patient, file.kind, file.residue))
        sources.append(file.sample + first)
        first += len(file.samples)
    gene, patient, kind, residue = (np.concatenate(column) for column in zip(*parts, strict=True))
    key = (gene.astype(np.int64) * len(patients) + patient) * len(Kind) + kind
    source = np.concatenate(sources)
    if len(files) > 1:
        origin = np.repeat(np.arange(len(files)), [len(file) for file in files])
        best = _best_reported(key, origin, residue)
        gene, patient, kind, residue, key, source = (
            column[best] for column in (gene, patient, kind, residue, key, source)
        )
    key = key * (int(residue.max()) + 1) + residue
    order = np.argsort(key)
    call = np.cumsum(np.diff(key[order], prepend=-1) != 0) - 1
    reported, times = np.unique(call * first + source[order], return_counts=True)
    most = np.zeros(call[-1] + 1, dtype=np.int64)
    np.maximum.at(most, reported // first, times)
    rows = np.repeat(order[np.diff(call, prepend=-1) != 0], most)
    return Screen(gene, patient, kind, residue, panel).take(rows)


def _best_reported(finding: NDArray[np.int64], file: NDArray[np.int64], residue: Index) -> Flags:
    """Of the files that report a finding, the calls of the one that places most of them.

    Files may lack residues, or number them by different transcripts, so calls cannot be matched.
    """
    files = int(file.max()) + 1
    reports, report = np.unique(finding * files + file, return_inverse=True)
    placed, calls = np.bincount(report, residue > 0), np.bincount(report)
    best = first_of_each(reports // files, -placed, -calls, np.bincount(report, residue))
    return np.isin(report, best)
