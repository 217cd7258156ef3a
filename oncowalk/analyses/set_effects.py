"""How large the selection in a set of genes is, and whom it affects."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, diags_array

from oncowalk.analyses.gene_evidence import GeneEvidence
from oncowalk.analyses.layers import layers_of
from oncowalk.model import Inputs, positions
from oncowalk.ranking.driver_model.effects import ratio_limits


def ratios(sets: csr_array, evidence: GeneEvidence) -> pd.DataFrame:
    """Each set's observed and expected calls, and their ratio with a 95% interval.

    The interval allows for the scatter of the calls and for that of the genes' background rates.
    """
    observed, expected = sets @ evidence.observed, sets @ evidence.expected
    known = np.where(expected > 0, expected, np.nan)
    with np.errstate(divide="ignore"):  # A barely known background leaves no upper limit.
        low, high = ratio_limits(observed, known, known**2 / (sets @ evidence.uncertainty))
    columns = {"observed": observed, "expected": expected, "ratio": observed / known}
    return pd.DataFrame(columns | {"ratio_low": low, "ratio_high": high})


def altered_in(inputs: Inputs, evidence: GeneEvidence) -> csr_array:
    """The evidence's genes × patients; a gain or loss counts only for its segment's target."""
    genes, patients = inputs.calls.genes, inputs.calls.patients[0]
    row = positions(genes, evidence.genes)
    cells = row[row >= 0], np.flatnonzero(row >= 0)
    moved = csr_array((np.ones(len(cells[0])), cells), shape=(len(evidence), len(genes)))
    altered = csr_array((len(evidence), len(patients)))
    for layer in layers_of(inputs.alterations, genes, patients):
        counted = evidence.target | (not layer.segmental)
        altered += diags_array(counted.astype(np.float64)) @ moved @ layer.calls
    return altered.sign()


def cautions(inputs: Inputs, evidence: GeneEvidence) -> list[str]:
    """What weakens a test of sets in this cohort."""
    notes = []
    if inputs.features is None:
        notes.append(
            "Without gene lengths, selection is hard to tell from length; give them with "
            "`oncowalk load gene-features`."
        )
    if not evidence.silent_expected.any():
        notes.append(
            "No silent calls check the background, so a group of fast genes may pass for selected."
        )
    return notes
