"""How often a gene is altered, among the patients in whom an assay could have shown that."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oncowalk.model.alterations import Alterations, assayed_patients
from oncowalk.model.arrays import Floats, Names, positions, vocabulary

Counts = NDArray[np.int64]


class Frequency(NamedTuple):
    """For each gene, ``altered`` of ``assayed`` patients."""

    altered: Counts
    assayed: Counts

    @property
    def share(self) -> Floats:
        """NaN for a gene that no assay covered."""
        return self.altered / np.where(self.assayed > 0, self.assayed, np.nan)

    @property
    def least_share(self) -> Floats:
        """The lower end of Wilson's interval for ``share``, at two standard errors."""
        spread = np.sqrt(self.altered * (1 - self.share) + 1)
        return (self.altered + 2 - 2 * spread) / (self.assayed + 4)


def by_assay(files: Sequence[Alterations], genes: Names) -> dict[str, Frequency]:
    """What each sort of assay found, of the patients in whom it covered the gene."""
    return {
        assay: Frequency(Alterations.joined(own).patients_with(genes), assayed_patients(own, genes))
        for assay, own in _grouped(files).items()
    }


def frequency(files: Sequence[Alterations], genes: Names) -> Frequency:
    """One figure for each gene, where assays may cover different patients.

    The patients who count are those covered by the assay with the highest ``least_share``, so
    that a few patients do not decide by chance. Among them, an alteration of any sort counts.

    Parameters
    ----------
    files
        A cohort's files of calls; at least one.
    genes
        The genes to count for.

    Examples
    --------
    >>> from oncowalk.model import AlterationKind, names
    >>> exomes = Alterations.from_pairs([("TP53", "a"), ("TTN", "b")])
    >>> arrays = Alterations.from_pairs([("MYC", s) for s in "abcde"], AlterationKind.AMPLIFICATION)
    >>> frequency([exomes, arrays], names(["TP53", "MYC"])).share.tolist()
    [0.5, 1.0]
    """
    found = by_assay(files, genes)
    if len(found) == 1:
        return next(iter(found.values()))
    assayed = np.array([it.assayed for it in found.values()])
    shares = np.nan_to_num([it.least_share for it in found.values()], nan=-1)
    best = np.lexsort((assayed, shares), axis=0)[-1]

    calls = Alterations.joined(files)
    patients, patient = calls.patients
    gene = positions(calls.genes, genes)[calls.gene].astype(np.int64)
    kept = calls.altering & (gene >= 0)
    gene, patient = np.divmod(
        np.unique(gene[kept] * len(patients) + patient[calls.sample[kept]]), len(patients)
    )
    counts = np.zeros(len(gene), dtype=bool)
    for number, own in enumerate(_grouped(files).values()):
        for file in own:
            covers = best == number
            if file.panel is not None:
                covers &= positions(genes, file.genes[file.panel]) >= 0
            holds = positions(patients, vocabulary(file.samples.patient)[0]) >= 0
            counts |= covers[gene] & holds[patient]
    altered = np.bincount(gene[counts], minlength=len(genes))
    return Frequency(altered, assayed[best, np.arange(len(genes))])


def _grouped(files: Sequence[Alterations]) -> dict[str, list[Alterations]]:
    assays = sorted({file.assay for file in files}, reverse=True)
    return {assay: [file for file in files if file.assay == assay] for assay in assays}
