"""A cohort's calls by patient, in layers that each have a burden of their own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from oncowalk.errors import MissingDataError
from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Alterations, Flags, Floats, Index, Inputs, Names, positions
from oncowalk.model.alterations import (
    COPY_NUMBER,
    FUSIONS,
    POINT_VARIANTS,
    UNCLASSIFIED,
    KindSet,
    assayed_patients,
)
from oncowalk.model.arrays import vocabulary
from oncowalk.ranking.driver_model.hyperparameters import DEFAULTS
from oncowalk.ranking.driver_model.screens import Screen, screens_of
from oncowalk.ranking.driver_model.segments import shared_calls
from oncowalk.ranking.quality import THRESHOLDS

_MIXED_SHARE = 0.05
"""A 0/1 matrix holds copy number if genes share this much of its calls with a companion."""
_HYPERMUTATED_FEWEST = 10


@dataclass(frozen=True)
class Layer:
    """One sort of call, such as variants or deletions."""

    name: str
    calls: csr_array
    """Genes × patients, 1 where the gene is altered."""
    genes_in: Flags
    """Panels × genes; the exome counts as a panel."""
    patients_in: Flags
    """Panels × patients."""
    segmental: bool = False
    """Whether these are gains, losses or fusions, which alter several genes at once."""
    mixed: bool = False
    """Whether gains or losses may remain among calls that look like variants."""
    partners: csr_array | None = None
    """Genes × genes, not 0 where some tumour has the two fused."""

    def altered(self, genes: NDArray[np.intp]) -> Flags:
        """These genes × patients."""
        return self.calls[genes].toarray() > 0

    def covered(self, genes: NDArray[np.intp]) -> Flags:
        """These genes × patients: whether the gene was assayed."""
        return self.genes_in[:, genes].T @ self.patients_in

    def of_patients(self, kept: Flags) -> Self:
        return replace(self, calls=self.calls[:, kept], patients_in=self.patients_in[:, kept])

    def alike_patients(self) -> Iterator[NDArray[np.intp]]:
        """Each set of patients who were assayed on the same panels."""
        panels, group = np.unique(self.patients_in, axis=1, return_inverse=True)
        for number in np.flatnonzero(panels.any(axis=0)):
            yield np.flatnonzero(group.ravel() == number)


def layers_of(files: Sequence[Alterations], genes: Names, patients: Names) -> list[Layer]:
    """Variants, gains, losses and fusions apart; a 0/1 matrix is split by the calls genes share.

    Parameters
    ----------
    files
        A cohort's files of calls.
    genes, patients
        At least those that the files name, sorted.

    Examples
    --------
    >>> calls = Alterations.from_pairs([("MYC", "s1")], Kind.AMPLIFICATION)
    >>> [layer.name for layer in layers_of([calls], calls.genes, calls.patients[0])]
    ['amplifications']
    """

    def layer(name: str, kinds: KindSet, parts: Sequence[Screen], **traits: bool) -> Layer:
        calls = csr_array((len(genes), len(patients)))
        for part in parts:
            cells = part.gene[part.altering], column[part.patient[part.altering]]
            calls += csr_array((np.ones(len(cells[0])), cells), shape=calls.shape)
        assays = [file for file in files if kinds.mask(file.kind).any()]
        genes_in, patients_in = _coverage(assays, genes, patients)
        return Layer(name, calls.sign(), genes_in, patients_in, **traits)

    screens = screens_of(files, genes)
    column = positions(
        vocabulary(np.concatenate([it.samples.patient for it in files]))[0], patients
    )
    layers = [layer("variants", POINT_VARIANTS, screens.variants)]
    for name, kind in (("amplifications", Kind.AMPLIFICATION), ("deletions", Kind.DELETION)):
        parts = [screen.take(screen.kind == kind) for screen in screens.copy_number]
        layers.append(layer(name, COPY_NUMBER, parts, segmental=True))
    fusions = layer("fusions", FUSIONS, screens.fusions, segmental=True)
    layers.append(replace(fusions, partners=_partners(files, genes)))
    lone, together = [], []
    for screen in screens.matrices:
        matrix = screen.take(screen.most_disruptive())
        shared = shared_calls(matrix, len(genes), DEFAULTS)
        shared &= shared.mean() >= _MIXED_SHARE
        lone.append(matrix.take(~shared))
        together.append(matrix.take(shared))
    layers.append(layer("0/1 calls", UNCLASSIFIED, lone, mixed=any(map(len, together))))
    layers.append(layer("gains or losses", UNCLASSIFIED, together, segmental=True))
    return [layer for layer in layers if layer.calls.nnz]


def cohort_layers(inputs: Inputs) -> list[Layer]:
    """The layers of ``inputs.calls``' genes and patients; at least one."""
    if layers := layers_of(inputs.alterations, inputs.calls.genes, inputs.calls.patients[0]):
        return layers
    raise MissingDataError(
        "No gene is altered in the cohort: every call is silent or non-coding. Check the file "
        "given to `oncowalk load mutations`."
    )


def hypermutated(layers: Sequence[Layer], patients: int) -> Flags:
    """Who has variants in over ten genes, and in over five times the median for their panel.

    That is more than quality control's hypermutators, as a few such patients make false pairs.
    The median is of those with any variant: a 0/1 matrix may list patients who were not sequenced.
    """
    found = np.zeros(patients, dtype=bool)
    for layer in (layer for layer in layers if not layer.segmental):
        burden = layer.calls.sum(axis=0)
        for alike in layer.alike_patients():
            found[alike] |= burden[alike] > most_genes(burden[alike])
    return found


def _partners(files: Sequence[Alterations], genes: Names) -> csr_array:
    calls = Alterations.joined([file.of_calls(FUSIONS.mask(file.kind)) for file in files])
    own, other = positions(calls.genes, genes)[calls.gene], positions(calls.partners, genes)
    pairs = own[other >= 0], other[other >= 0]
    one_way = csr_array((np.ones(len(pairs[0])), pairs), shape=(len(genes), len(genes)))
    return one_way + one_way.T


def most_genes(burdens: Floats) -> float:
    """The highest of these patients' burdens that would not be hypermutated."""
    typical = np.median(burdens[burdens > 0]) if burdens.any() else 0
    return max(THRESHOLDS.hypermutator_fold * float(typical), _HYPERMUTATED_FEWEST)


def _coverage(files: Sequence[Alterations], genes: Names, patients: Names) -> tuple[Flags, Flags]:
    panels: dict[bytes, tuple[Flags, list[Index]]] = {}
    for file in files:
        covered = assayed_patients([file], genes) > 0
        _, members = panels.setdefault(covered.tobytes(), (covered, []))
        members.append(positions(file.patients[0], patients))
    genes_in = np.zeros((len(panels), len(genes)), dtype=bool)
    patients_in = np.zeros((len(panels), len(patients)), dtype=bool)
    for number, (covered, members) in enumerate(panels.values()):
        genes_in[number], patients_in[number, np.concatenate(members)] = covered, True
    return genes_in, patients_in
