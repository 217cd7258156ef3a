"""Per-patient rankings as tables."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oncowalk.errors import MissingDataError
from oncowalk.model import Flags, PatientScores, Ranking

_TOP_GENES = 10


def _sample_table(scores: PatientScores, column: int, kept: Flags | None) -> pd.DataFrame:
    ranking = Ranking(scores.genes, scores.score[:, column], {"altered": scores.altered[:, column]})
    table = (ranking if kept is None else ranking.of_genes(kept)).table()
    return table.assign(sample=scores.samples.id[column], patient=scores.samples.patient[column])


def patient_table(scores: PatientScores, patient: str | None, altered_only: bool) -> pd.DataFrame:
    """The rankings of one patient's tumours, or with None of all, each best first."""
    columns = np.arange(len(scores.samples))
    if patient is not None:
        columns = _columns_of(scores, patient)
    tables = [
        _sample_table(scores, column, scores.altered[:, column] if altered_only else None)
        for column in columns.tolist()
    ]
    return pd.concat(tables, ignore_index=True)


def top_genes_of_patients(scores: PatientScores) -> pd.DataFrame:
    """Each tumour's best altered genes: its likely drivers."""
    gene, column = np.nonzero(scores.altered)
    table = pd.DataFrame({"column": column, "gene": scores.genes[gene]})
    table["score"] = scores.score[gene, column]
    table["rank"] = table.groupby("column")["score"].rank(method="min", ascending=False).astype(int)
    table["sample"] = scores.samples.id[column]
    top = table[table["rank"] <= _TOP_GENES].sort_values(["sample", "rank"])
    return top.drop_duplicates(["sample", "gene"]).drop(columns="column")


def _columns_of(scores: PatientScores, typed: str) -> NDArray[np.intp]:
    from oncowalk.loader.samples import identify

    wanted, samples = identify(typed.strip()), scores.samples
    columns = np.flatnonzero((samples.patient == wanted.patient) | (samples.id == wanted.id))
    if not len(columns):
        raise MissingDataError(
            f"No tumour of patient {typed!r} was ranked; that takes expression and mutations. "
            f"Patients are named like {samples.patient[0]}."
        )
    return columns
