"""What other cohorts' variants say of each gene, without the variants themselves."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from oncowalk.model.alterations import Alterations
from oncowalk.model.arrays import Flags, Floats, Index, Names, positions, vocabulary

Matrix = NDArray[np.float16]
_MATRICES = ("log_bf", "fast", "missense_led", "silent", "expected_silent", "placed")


@dataclass(frozen=True)
class AtlasInput:
    """One cohort of the atlas as it was loaded: a file's calls, or a loaded cohort's name."""

    calls: Alterations
    cohort: str = ""
    """The loaded cohort whose calls it stands for; then ``calls`` is empty."""

    @property
    def genes(self) -> Names:
        return self.calls.genes

    def __len__(self) -> int:
        return len(self.calls)

    def renamed(self, symbols: Names) -> Self:
        return replace(self, calls=self.calls.renamed(symbols))


@dataclass(frozen=True)
class Selected:
    """A row for each gene that a cohort selects."""

    cohort: Index
    gene: Index
    q_value: Floats
    role: Names
    patients: Index


@dataclass(frozen=True)
class Residues:
    """A row for each residue at which a cohort has missense calls."""

    cohort: Index
    gene: Index
    residue: Index
    hits: NDArray[np.float32]
    """Patients; a heavily mutated one counts as a fraction."""


@dataclass(frozen=True)
class Tumors:
    """A row for each tumour, by which it can be recognised in another cohort."""

    cohort: Index
    patient: Names
    sketch: NDArray[np.uint32]
    """Hashes of a few of its own calls; 0 where it has too few."""


Rows = TypeVar("Rows", Selected, Residues, Tumors)


@dataclass(frozen=True)
class Atlas:
    """Each cohort's own evidence, so that any of them can be left out.

    Parameters
    ----------
    cohorts, genes
        The rows and columns of the matrices, which hold 0 where a gene was not assayed.
    selected, residues, tumors
        Tables that refer to ``cohorts`` and ``genes`` by position.
    log_bf
        The log Bayes factor for selection, with an upper limit.
    fast
        Cohorts × factors × genes: the log Bayes factor for a background rate that many times
        higher and no selection, less whatever that limit took from ``log_bf``.
    missense_led
        If it is selected, the chance that this favours missense over truncating variants.
    silent, expected_silent
        Its silent calls, and those that the background regression expects.
    placed
        Its missense calls at known residues, as in ``Residues.hits``.
    """

    cohorts: Names
    genes: Names
    selected: Selected
    residues: Residues
    tumors: Tumors
    log_bf: Matrix
    fast: Matrix
    missense_led: Matrix
    silent: Matrix
    expected_silent: Matrix
    placed: Matrix

    def __len__(self) -> int:
        return len(self.cohorts)

    @classmethod
    def joined(cls, parts: Sequence["Atlas"]) -> "Atlas":
        """The cohorts of several atlases, in the order given."""
        genes = vocabulary(np.concatenate([part.genes for part in parts]))[0]
        columns = [positions(part.genes, genes) for part in parts]
        starts = np.cumsum([0, *map(len, parts)], dtype=np.int32)
        matrices = {}
        for name in _MATRICES:
            shape = (starts[-1], *getattr(parts[0], name).shape[1:-1], len(genes))
            matrix = matrices[name] = np.zeros(shape, np.float16)
            for part, start, column in zip(parts, starts, columns, strict=False):
                matrix[start : start + len(part), ..., column] = getattr(part, name)

        def stacked(name: str) -> Any:
            tables = []
            for part, start, column in zip(parts, starts, columns, strict=False):
                table = getattr(part, name)
                moved = {"gene": column[table.gene]} if hasattr(table, "gene") else {}
                tables.append(vars(table) | moved | {"cohort": table.cohort + start})
            return type(table)(*(np.concatenate([it[key] for it in tables]) for key in tables[0]))

        cohorts = np.concatenate([part.cohorts for part in parts])
        selected, residues, tumors = map(stacked, ("selected", "residues", "tumors"))
        return cls(cohorts, genes, selected, residues, tumors, **matrices)

    def about(self, genes: Names) -> "Atlas":
        """Only the cohorts that assayed any of these genes; simulated ones share none with real."""
        columns = positions(self.genes, genes) >= 0
        return self.of_cohorts(np.count_nonzero(self.log_bf[:, columns], axis=1) > 0)

    def of_cohorts(self, kept: Flags) -> "Atlas":
        """Only the cohorts that ``kept`` marks."""
        if kept.all():
            return self
        moved = (np.cumsum(kept) - 1).astype(np.int32)

        def cut(table: Rows) -> Rows:
            rows = rows_where(table, kept[table.cohort])
            return replace(rows, cohort=moved[rows.cohort])

        matrices = {name: getattr(self, name)[kept] for name in _MATRICES}
        tables = cut(self.selected), cut(self.residues), cut(self.tumors)
        return Atlas(self.cohorts[kept], self.genes, *tables, **matrices)


def rows_where(table: Rows, kept: Flags) -> Rows:
    return type(table)(*(getattr(table, field.name)[kept] for field in fields(table)))
