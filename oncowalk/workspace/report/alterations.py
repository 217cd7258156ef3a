"""Count a cohort's alterations for a report, leaving its patients unnamed."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Alterations, Names, positions
from oncowalk.report.content import Calls
from oncowalk.report.kinds import COPY_NUMBER, VARIANTS

_ONCOPRINT_GENES = 25
_CHANGES = 4


def counted_calls(calls: Alterations, ranked: Names, top: Names) -> Calls:
    calls = calls.of_calls(calls.altering)
    kinds = {}
    for name, members in (VARIANTS | COPY_NUMBER).items():
        if (kept := np.isin(calls.kind, members)).any():
            kinds[name] = calls.of_calls(kept).patients_with(ranked)
    drawn = top[:_ONCOPRINT_GENES]
    drawn = drawn[np.argsort(-calls.patients_with(drawn), kind="stable")]
    layers = [_layer(calls, drawn, classes) for classes in (COPY_NUMBER, VARIANTS)]
    altered = (layers[0] + layers[1]) > 0
    # Patients stand in the order of their alterations alone, so the order tells nothing of them.
    order = np.lexsort(np.vstack([~altered, -layers[1], -layers[0]])[::-1])
    blocks = [
        _blocks(layer[:, order], drawn, list(classes))
        for layer, classes in zip(layers, (COPY_NUMBER, VARIANTS), strict=True)
    ]
    return Calls(
        patients=len(calls.patients[0]),
        kinds=pd.DataFrame(kinds),
        recurrent=_recurrent(calls, top),
        blocks=pd.concat(blocks, ignore_index=True),
        drawn=drawn.tolist(),
        covered=int(altered.any(axis=0).sum()),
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


def _blocks(layer: NDArray[np.int8], genes: Names, classes: list[str]) -> pd.DataFrame:
    padded = np.pad(layer, ((0, 0), (1, 1)))
    changes = np.diff(padded, axis=1) != 0
    row, start = np.nonzero(changes[:, :-1] & (layer > 0))
    end = np.nonzero(changes[:, 1:] & (layer > 0))[1] + 1
    kind = np.array(classes)[layer[row, start] - 1]
    return pd.DataFrame({"gene": genes[row], "kind": kind, "start": start, "end": end})


def _recurrent(calls: Alterations, genes: Names) -> pd.DataFrame:
    calls = calls.of_calls(positions(calls.genes, genes)[calls.gene] >= 0)
    table = pd.DataFrame(
        {
            "gene": calls.genes[calls.gene],
            "change": calls.changes[calls.change],
            "patients": calls.patients[1][calls.sample],
        }
    )
    counts = table[table["change"] != ""].groupby(["gene", "change"], as_index=False).nunique()
    common = counts[counts["patients"] > 1].sort_values("patients", ascending=False, kind="stable")
    return common.groupby("gene").head(_CHANGES)
