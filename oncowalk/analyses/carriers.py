"""Who carries an alteration of a gene, among the patients in whom it was looked for alike."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from oncowalk.analyses.candidates import GeneOptions, candidates, chosen_genes, segment_targets
from oncowalk.analyses.layers import Layer, layers_of
from oncowalk.analyses.neighbors import chromosomes
from oncowalk.model import Alterations, Flags, Floats, Inputs, Names

_FEWEST_OF_GENOME = 2000
"""A table of copy number or a 0/1 matrix that names fewer genes covers only those."""
_NAMED_IN_NOTE = 10


@dataclass(frozen=True)
class Carriers:
    """Of one gene, or of any gene of a set. The flags are by patient."""

    genes: NDArray[np.intp]
    assays: tuple[str, ...]
    """Those whose calls count."""
    covered: Flags
    """Whom all of those assays covered."""
    altered: Flags
    found: tuple[int, ...]
    """How many of the altered each assay found."""


class Assays:
    """A cohort's calls by sort of assay, for groups of patients that are to be compared.

    Parameters
    ----------
    inputs
        The cohort, whose ``calls.genes`` number the genes.
    files, patients
        Its calls, and the sorted patients that they name.
    groups
        Groups × patients. A patient in none does not count.
    """

    def __init__(
        self, inputs: Inputs, files: Sequence[Alterations], patients: Names, groups: Flags
    ) -> None:
        self._inputs, self._groups = inputs, groups
        genes, sorts = inputs.calls.genes, dict[str, list[Alterations]]()
        for file in map(_as_covered, files):
            sorts.setdefault(_sort(file), []).append(file)
        layers = {name: layers_of(sorts[name], genes, patients) for name in sorted(sorts)[::-1]}
        self._layers = {name: own for name, own in layers.items() if own}
        self._chromosome = chromosomes(genes, inputs.catalog)
        self._burdens: dict[tuple[str, bytes], Floats] = {}

    def by_group(self) -> list[list[str]]:
        """The sorts of assay that each group has had."""
        return [
            [name for name, (layer, *_) in self._layers.items() if _reach(layer, group).any()]
            for group in self._groups
        ]

    def tested(self, options: GeneOptions) -> tuple[list[Carriers], list[str]]:
        """The genes to test, and notes. Their choice does not depend on who is in which group."""
        inputs, every = self._inputs, [it for own in self._layers.values() for it in own]
        claimed = candidates(inputs, every, options.genes)
        shared = np.zeros(len(inputs.calls.genes), dtype=bool)
        patients = np.zeros(len(shared), dtype=np.int64)
        for layers in self._layers.values():
            own = np.all([_reach(layers[0], group) for group in self._groups], axis=0)
            shared |= own
            for layer in layers:
                patients += own * (layer.calls @ self._groups.any(axis=0)).astype(np.int64)
        genes, notes = chosen_genes(inputs, claimed[shared[claimed]], patients, options)
        found = (self.carriers(np.array([gene]), options.min_patients) for gene in genes)
        if len(apart := inputs.calls.genes[claimed[~shared[claimed]]]):
            more = f" and {len(apart) - _NAMED_IN_NOTE:,} more" * (len(apart) > _NAMED_IN_NOTE)
            place = "alike in both groups" if len(self._groups) > 1 else "in these patients"
            notes.append(
                f"Not tested, as not assayed {place}: {', '.join(apart[:_NAMED_IN_NOTE])}{more}."
            )
        return list(filter(None, found)), notes

    def carriers(self, genes: NDArray[np.intp], fewest: int) -> Carriers | None:
        """By the set of assays that shows most carriers in even groups; None if under ``fewest``.

        A patient counts only if every assay of the set covered all those of the genes that it
        covers at all. So one whose copy number is unknown is never taken to have no gain. In a set
        of genes, gains and losses count only for their segments' targets.
        """
        seen, best, most = {}, None, 0.0
        for name, layers in self._layers.items():
            covered = layers[0].covered(genes) & self._groups.any(axis=0)
            if (known := covered.any(axis=1)).any():
                altered = np.any([self._altered(layer, genes) for layer in layers], axis=0)
                seen[name] = covered[known].all(axis=0), altered
        for size in range(1, len(seen) + 1):
            for chosen in combinations(seen, size):
                covered = np.logical_and.reduce([seen[name][0] for name in chosen])
                altered = np.logical_or.reduce([seen[name][1] for name in chosen]) & covered
                shares = (self._groups & covered).sum(axis=1) / max(covered.sum(), 1)
                found = tuple(int(seen[name][1][covered].sum()) for name in chosen)
                worth = altered.sum() * shares.prod()
                if altered.sum() >= fewest and all(found) and worth > most:
                    best, most = Carriers(genes, chosen, covered, altered, found), worth
        return best

    def _altered(self, layer: Layer, genes: NDArray[np.intp]) -> Flags:
        if len(genes) > 1 and layer.segmental:
            genes = genes[self._targets[genes]]
        return np.logical_or.reduce(layer.altered(genes))

    @cached_property
    def _targets(self) -> Flags:
        return segment_targets(self._inputs)

    def burdens(self, carriers: Carriers) -> Floats:
        """Covered patients × its assays: other altered genes, of those assayed in them all.

        A gain or loss alters neighbours too, so for those the genes' chromosomes are left out.
        """
        columns = []
        for name in carriers.assays:
            layers = self._layers[name]
            genes_in, patients_in = layers[0].genes_in, layers[0].patients_in
            used = genes_in[:, carriers.genes].any(axis=1) & (patients_in @ carriers.covered)
            common = np.logical_and.reduce(genes_in[used])
            own = np.zeros(len(common), dtype=bool)
            own[carriers.genes] = True
            if any(layer.segmental for layer in layers):
                own |= np.isin(self._chromosome, self._chromosome[own]) & (self._chromosome >= 0)
            if (key := (name, used.tobytes())) not in self._burdens:
                self._burdens[key] = _calls_in(layers, common)
            columns.append(self._burdens[key] - _calls_in(layers, common & own))
        return np.column_stack(columns)[carriers.covered]


def _calls_in(layers: Sequence[Layer], genes: Flags) -> Floats:
    return np.sum([layer.calls[np.flatnonzero(genes)].sum(axis=0) for layer in layers], axis=0)


def _reach(layer: Layer, patients: Flags) -> Flags:
    """The genes that were assayed in any of these patients."""
    return (layer.patients_in @ patients) @ layer.genes_in


def _as_covered(file: Alterations) -> Alterations:
    listed = file.assay in ("copy-number", "matrix") and len(file.genes) < _FEWEST_OF_GENOME
    if listed and file.panel is None:
        return replace(file, panel=np.ones(len(file.genes), dtype=bool))
    return file


def _sort(file: Alterations) -> str:
    if file.assay != "matrix":
        return file.assay
    mixed = any(layer.segmental for layer in layers_of([file], file.genes, file.patients[0]))
    return "matrix with copy number" if mixed else "matrix"
