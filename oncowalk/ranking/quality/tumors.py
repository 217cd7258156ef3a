"""Each tumour's assay, burden and flags."""

from collections.abc import Mapping, Sequence
from itertools import compress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oncowalk.model import Alterations, Flags, Index, Names, names, positions
from oncowalk.model.alterations import CODING, POINT_VARIANTS
from oncowalk.ranking.quality.thresholds import Thresholds


def variant_calls(files: Sequence[Alterations]) -> Alterations:
    """The cohort's tumours and their variants; one that several files report appears once.

    Examples
    --------
    >>> calls = Alterations.from_pairs([("TP53", "s1"), ("TP53", "s1")])
    >>> len(variant_calls([calls, calls]))
    2
    """
    parts = [file.of_calls(POINT_VARIANTS.mask(file.kind)) for file in files]
    calls = Alterations.joined(parts)
    sizes = [len(part) for part in parts]
    if np.count_nonzero(sizes) < 2:
        return calls
    where = calls.details
    site = np.where(calls.residue > 0, -calls.residue, where.position)
    table = pd.DataFrame({"sample": calls.sample, "gene": calls.gene, "kind": calls.kind})
    table = table.assign(site=site, file=np.repeat(np.arange(len(parts)), sizes))
    table["repeat"] = table.groupby(list(table.columns)).cumcount()
    best_first = np.lexsort((-np.nan_to_num(where.vaf), -where.depth, -where.position))
    repeated = table.drop(columns="file").iloc[best_first].duplicated().sort_index()
    return calls.of_calls(~repeated.to_numpy())


def tumor_table(
    files: Sequence[Alterations],
    calls: Alterations,
    marked: Mapping[str, Names],
    limits: Thresholds,
) -> pd.DataFrame:
    """Each tumour's patient, assay, panel, burden and flags, in the order of ``calls.samples``.

    Parameters
    ----------
    files
        The cohort's files, with their panels.
    calls
        Their ``variant_calls``.
    marked
        The ids of the tumours under each flag that is found elsewhere.
    limits
        The constants.

    Examples
    --------
    >>> from oncowalk.ranking.quality import THRESHOLDS
    >>> calls = Alterations.from_pairs([("TP53", "s1"), ("TTN", "s1")])
    >>> tumor_table([calls], calls, {"batch": names(["s1"])}, THRESHOLDS).values.tolist()
    [['s1', 's1', 'exome', '', 2, 'batch']]
    """
    ids = calls.samples.id
    assays = ("exome", "copy-number", "fusions", "matrix")
    has = {assay: np.zeros(len(ids), dtype=bool) for assay in assays}
    on_panel: dict[tuple[str, ...], Flags] = {}
    for file in files:
        if file.assay in has:
            held = has[file.assay]
        elif file.panel is None:
            held = has["exome"]
        else:
            genes = tuple(sorted(file.genes[file.panel]))
            held = on_panel.setdefault(genes, np.zeros(len(ids), dtype=bool))
        held[positions(file.samples.id, ids)] = True

    panel, screen = np.full(len(ids), "", dtype=object), np.full(len(ids), -1, dtype=np.int32)
    floor = np.full(len(ids), limits.hypermutator_calls)
    widest_first = sorted(on_panel, key=lambda genes: (-len(genes), genes))
    for number, genes in reversed(list(enumerate(widest_first, 1))):
        only = on_panel[genes] & ~has["exome"]
        panel[only], screen[only] = f"panel {number} ({len(genes):,} genes)", number
        floor[only] = limits.hypermutator_panel_calls
    screen[has["exome"]] = 0
    burden = np.bincount(
        calls.sample[CODING.mask(calls.kind) & ~calls.discounted], minlength=len(ids)
    )
    flags = {
        "hypermutator": (burden >= floor) & _outlying(burden, screen, limits),
        **{flag: positions(ids, np.unique(listed)) >= 0 for flag, listed in marked.items()},
        "panel": screen > 0,
    }
    return pd.DataFrame(
        {
            "sample": ids,
            "patient": calls.samples.patient,
            "assay": _words({"panel": screen > 0} | has),
            "panel": panel,
            "burden": pd.Series(burden, dtype="Int64").where(screen >= 0),
            "flags": _words(flags),
        }
    )


def _outlying(burden: NDArray[np.intp], screen: Index, limits: Thresholds) -> Flags:
    """Whether a tumour has several times the median burden of those read alike."""
    median = pd.Series(burden).groupby(screen).transform("median").to_numpy()
    outlying: Flags = burden >= limits.hypermutator_fold * median
    return outlying


def _words(columns: Mapping[str, Flags]) -> Names:
    """For each row, the names of the columns that are true."""
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return names("; ".join(compress(columns, row)) for row in rows)
