"""What a method returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oncowalk.model.alterations import Alterations
from oncowalk.model.arrays import Flags, Floats, Names
from oncowalk.model.samples import Samples

DRIVER, CANDIDATE = "driver", "candidate"
"""The words in a ranking's column ``call``."""


def tied_ranks(score: Floats) -> NDArray[np.int64]:
    """Rank 1 for the highest score; tied scores share the best rank among them.

    Parameters
    ----------
    score
        One value a gene, in any order.

    Examples
    --------
    >>> tied_ranks(np.array([0.5, 0.9, 0.5, 0.1])).tolist()
    [2, 1, 2, 4]
    """
    return np.searchsorted(np.sort(-score), -score) + 1


@dataclass(frozen=True)
class EnrichedTerms:
    """GO terms that a ranking rests on.

    Parameters
    ----------
    terms
        Their ids, most enriched first.
    columns
        Their names, sizes, p-values and the like, one entry a term.
    """

    terms: Names
    columns: Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class PatientScores:
    """A ranking for each tumour.

    Parameters
    ----------
    genes, samples
        The rows and the columns of the two matrices.
    score
        Genes × samples; higher is better.
    altered
        Genes × samples: whether the gene is altered in the tumour.
    """

    genes: Names
    samples: Samples
    score: Floats
    altered: Flags


@dataclass(frozen=True)
class CallScores:
    """The probability that each of some calls drives its tumour.

    Parameters
    ----------
    calls
        Those that alter a gene which may well be selected.
    probability
        One for each call.
    """

    calls: Alterations
    probability: Floats

    def table(self) -> pd.DataFrame:
        """A row for each call: gene, sample, patient, kind, protein_change and probability."""
        calls, tumors = self.calls, self.calls.samples.take(self.calls.sample)
        columns = {"gene": calls.genes[calls.gene], "sample": tumors.id, "patient": tumors.patient}
        columns |= {"kind": calls.kind_names, "protein_change": calls.changes[calls.change]}
        return pd.DataFrame(columns).assign(probability=self.probability)


@dataclass(frozen=True)
class Ranking:
    """Scores for genes, in any order; higher is better.

    Parameters
    ----------
    genes, score
        The genes ranked, and a score for each.
    working
        Further results for each gene, stored on SCORED edges; NaN and "" stand for none.
    facts
        What the method found or chose along the way, stored on the Run node.
    notes
        Sentences that the user should see with the ranking.
    terms
        The GO terms that it rests on, if any.
    patients
        Each tumour's own ranking, if the method makes one.
    calls
        Which calls drive, if the method says.
    details
        Columns of ``working`` that SCORED edges hold for the best 1,000 genes only, since the
        server's memory for a write-back grows with every property.

    Examples
    --------
    >>> from oncowalk.model import names
    >>> Ranking(names(["TTN", "TP53"]), np.array([0.5, 9.0])).table()
       rank  gene  score
    0     1  TP53    9.0
    1     2   TTN    0.5
    """

    genes: Names
    score: Floats
    working: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    facts: Mapping[str, float | int | str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    terms: EnrichedTerms | None = None
    patients: PatientScores | None = None
    calls: CallScores | None = None
    details: tuple[str, ...] = ()

    def of_genes(self, kept: Flags) -> "Ranking":
        """Only the genes that ``kept`` marks."""
        working = {name: column[kept] for name, column in self.working.items()}
        return replace(self, genes=self.genes[kept], score=self.score[kept], working=working)

    def table(self) -> pd.DataFrame:
        """``rank``, ``gene``, ``score`` and the working, best first; ties in symbol order."""
        columns = {"rank": tied_ranks(self.score), "gene": self.genes, "score": self.score}
        table = pd.DataFrame(columns | dict(self.working))
        return table.sort_values(["rank", "gene"], ignore_index=True)
