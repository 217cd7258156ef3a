"""Lay a cohort's patients out as the columns of an oncoprint, leaving them unnamed."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Alterations, Clinical, Names, positions
from oncowalk.report.content import Oncoprint
from oncowalk.report.kinds import COPY_NUMBER, VARIANTS
from oncowalk.workspace.report.tracks import clinical_tracks, pooled_burdens

_GENES = 25


def oncoprint(
    calls: Alterations, genes: Names, tiers: NDArray[np.intp], clinical: Clinical | None = None
) -> Oncoprint:
    """Of the first ``genes``, those of a lower tier first and then the most often altered."""
    chosen = np.argsort(tiers, kind="stable")[:_GENES]
    drawn = genes[chosen][np.lexsort((-calls.patients_with(genes[chosen]), tiers[chosen]))]
    layers = [_layer(calls, drawn, classes) for classes in (COPY_NUMBER, VARIANTS)]
    altered = (layers[0] + layers[1]) > 0
    burden = np.nan_to_num(pooled_burdens(calls)).astype(np.intp)

    def ordered(*tracks: NDArray[np.intp]) -> NDArray[np.intp]:
        """By nothing but what is drawn, so that the order tells nothing more of the patients."""
        keys = np.vstack([~altered, -layers[1], -layers[0], *tracks, -burden])
        return np.unique(keys.T, axis=0, return_inverse=True)[1]

    tracks = clinical_tracks(clinical, calls.patients[0], ordered()) if clinical else {}
    order = np.argsort(ordered(*(codes for _, codes in tracks.values())))
    blocks = [
        _runs(layer[:, order], "gene", drawn.tolist()).assign(
            kind=lambda runs, kinds=kinds: np.array(["", *kinds])[runs.pop("code")]
        )
        for layer, kinds in zip(layers, (COPY_NUMBER, VARIANTS), strict=True)
    ]
    stretches = [
        (name, values[code - 1], start, end)
        for name, (values, codes) in tracks.items()
        for _, code, start, end in _runs(codes[None, order] + 1, "track", [name]).to_numpy()
    ]
    return Oncoprint(
        genes=drawn.tolist(),
        covered=int(altered.any(axis=0).sum()),
        blocks=pd.concat(blocks, ignore_index=True),
        burden=burden[order],
        tracks=pd.DataFrame(stretches, columns=["track", "value", "start", "end"]),
    )


def _layer(calls: Alterations, genes: Names, classes: dict[str, list[Kind]]) -> NDArray[np.int8]:
    """Genes × patients: the class of each one's alteration, counted from 1, or 0."""
    patients, patient = calls.patients
    row = positions(calls.genes, genes)[calls.gene]
    layer = np.zeros((len(genes), len(patients)), dtype=np.int8)
    for code, members in enumerate(classes.values(), start=1):
        kept = (row >= 0) & np.isin(calls.kind, members)
        layer[row[kept], patient[calls.sample[kept]]] = code
    return layer


def _runs(codes: NDArray[Any], column: str, rows: Sequence[str]) -> pd.DataFrame:
    """Each stretch of adjacent patients who have the same code in a row, unless that is 0."""
    changes = np.diff(np.pad(codes, ((0, 0), (1, 1))), axis=1) != 0
    row, start = np.nonzero(changes[:, :-1] & (codes > 0))
    end = np.nonzero(changes[:, 1:] & (codes > 0))[1] + 1
    named = np.array(rows, dtype=object)[row]
    return pd.DataFrame({column: named, "code": codes[row, start], "start": start, "end": end})
