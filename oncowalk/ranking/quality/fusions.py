"""Fusions as an assay of their own, and the tumours that it covered."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from oncowalk.model import Alterations, Samples, positions
from oncowalk.model.alterations import FUSIONS
from oncowalk.model.arrays import vocabulary
from oncowalk.ranking.quality.findings import Finding, counted


def fusions_apart(files: Sequence[Alterations]) -> list[Alterations]:
    """The files, with the fusions among a file's variants as a file of their own.

    Parameters
    ----------
    files
        A cohort's files of calls.

    Examples
    --------
    >>> from oncowalk.model import AlterationKind
    >>> rows = replace(Alterations.from_fusions([("BCR", "ABL1", "s1")]), assay="variants")
    >>> [(file.assay, len(file)) for file in fusions_apart([rows])]
    [('variants', 0), ('fusions', 2)]
    """
    parts = []
    for file in files:
        if file.assay == "variants" and (fused := FUSIONS.mask(file.kind)).any():
            parts += [file.of_calls(~fused), replace(file.of_calls(fused), assay="fusions")]
        else:
            parts.append(file)
    return parts


def with_unfused_tumors(files: Sequence[Alterations]) -> tuple[list[Alterations], list[Finding]]:
    """Add the cohort's other sequenced tumours to a table that lists only those with a fusion.

    Most tumours have none, so that table's own tumours would make every fusion look common.

    Parameters
    ----------
    files
        A cohort's files of calls.

    Examples
    --------
    >>> fused = replace(Alterations.from_fusions([("BCR", "ABL1", "s1")]), lists_all=False)
    >>> exomes = Alterations.from_pairs([("TP53", "s1"), ("TP53", "s2")])
    >>> with_unfused_tumors([fused, exomes])[0][0].samples.id.tolist()
    ['s1', 's2']
    """
    files = list(files)
    partial = [n for n, file in enumerate(files) if not file.lists_all and file.panel is None]
    sequenced = [file.samples for file in files if file.assay == "variants"]
    if not partial or not sequenced:
        return files, []
    fused = [file.samples.patient for file in files if file.assay == "fusions"]
    named = vocabulary(np.concatenate(fused))[0]
    ids, patients = (
        np.concatenate([getattr(it, field) for it in sequenced]) for field in ("id", "patient")
    )
    new = np.flatnonzero(positions(patients, named) < 0)
    if len(new) in (0, len(ids)):  # a table of other people says nothing of these
        return files, []
    new = new[np.unique(ids[new], return_index=True)[1]]
    own = files[partial[0]].samples
    ids, patients = np.append(own.id, ids[new]), np.append(own.patient, patients[new])
    samples = Samples(ids, patients, np.zeros(len(ids), dtype=bool))
    files[partial[0]] = replace(files[partial[0]], samples=samples, lists_all=True)
    text = (
        f"The table of fusions lists only tumours that have one, so {counted(len(new), 'tumour')} "
        "with variants alone count as having none. If they were not searched for fusions, load it "
        "with `--samples`, a sheet of those that were."
    )
    return files, [Finding(text, serious=False)]
