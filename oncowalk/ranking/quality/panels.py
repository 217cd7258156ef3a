"""Targeted panels that no file declares, inferred from where the calls fall."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from oncowalk.model import Alterations, Names, names, positions
from oncowalk.model.alterations import CODING
from oncowalk.model.arrays import Index, vocabulary
from oncowalk.ranking.quality.assays import find_assays
from oncowalk.ranking.quality.findings import Finding, counted, listed
from oncowalk.ranking.quality.incidence import incidence
from oncowalk.ranking.quality.thresholds import Thresholds


@dataclass(frozen=True)
class Panel:
    """Patients who were read on one panel, and the genes in which they have a coding call."""

    patients: Names
    genes: Names

    @property
    def finding(self) -> Finding:
        """What to tell the user."""
        ids = f" ({listed(self.patients.tolist(), 3)})"
        return Finding(
            f"The calls of {counted(len(self.patients), 'patient')}{ids} keep to "
            f"{counted(len(self.genes), 'gene')}, so they are taken for a targeted panel's. "
            "Name its genes with `oncowalk load mutations --panel`.",
            serious=True,
            ids=ids,
        )


def undeclared(file: Alterations) -> bool:
    """Whether it holds variants with no panel named."""
    return file.assay == "variants" and file.panel is None


def find_panels(files: Sequence[Alterations], limits: Thresholds) -> list[Panel]:
    """The panels among the files of variants that name none, the widest first.

    Parameters
    ----------
    files
        A cohort's files. A patient counts once, with the calls of all its samples.
    limits
        The constants.

    Examples
    --------
    >>> from oncowalk.ranking.quality import THRESHOLDS
    >>> calls = Alterations.from_pairs((gene, f"s{n}") for gene in "ABCDE" for n in range(12))
    >>> [panel.genes.tolist() for panel in find_panels([calls], THRESHOLDS)]
    [['A', 'B', 'C', 'D', 'E']]
    """
    files = [replace(file, variants=None) for file in files if undeclared(file)]
    if not files:
        return []
    calls = Alterations.joined(files)
    (patients, owner), coding = calls.patients, CODING.mask(calls.kind)
    genes, gene = vocabulary(calls.genes)
    shape = len(patients), len(genes)
    called = incidence(owner[calls.sample[coding]], gene[calls.gene[coding]], shape)
    panels = [
        Panel(patients[rows], genes[called[rows].sum(axis=0) > 0])
        for rows in find_assays(called, _sources(files, patients), limits)
    ]
    return sorted(panels, key=lambda panel: (-len(panel.genes), panel.patients[0]))


def _sources(files: Sequence[Alterations], patients: Names) -> Index:
    """A number for each patient, the same for those in the same files."""
    held: dict[str, tuple[int, ...]] = dict.fromkeys(patients, ())
    for number, file in enumerate(files):
        for patient in held.keys() & file.patients[0]:
            held[patient] += (number,)
    return pd.factorize(pd.Series(list(held.values())))[0].astype(np.int32)


def split(file: Alterations, panels: Sequence[Panel]) -> list[Alterations]:
    """The file's exomes, and then its tumours on each of the panels; empty parts are left out.

    Examples
    --------
    >>> calls = Alterations.from_pairs([("TTN", "exome"), ("TP53", "targeted")])
    >>> parts = split(calls, [Panel(names(["targeted"]), names(["TP53"]))])
    >>> [(part.samples.id.tolist(), part.panel is None) for part in parts]
    [(['exome'], True), (['targeted'], False)]
    """
    if not undeclared(file):
        return [file]
    parts, rest = [], np.ones(len(file.samples), dtype=bool)
    for panel in panels:
        if (on := positions(file.samples.patient, panel.patients) >= 0).any():
            parts.append(_on_panel(file.of_samples(on), panel.genes))
            rest &= ~on
    if not parts:
        return [file]
    return [file.of_samples(rest), *parts] if rest.any() else parts


def _on_panel(file: Alterations, covered: Names) -> Alterations:
    """It lists every gene of the panel, so that the files of one panel are pooled."""
    genes = names(sorted({*covered, *file.genes[np.unique(file.gene)]}))
    gene = positions(file.genes, genes)[file.gene]
    return replace(file, genes=genes, gene=gene, panel=positions(genes, covered) >= 0)
