"""A cohort's tumours with both their expression and their alterations."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from oncowalk.errors import InputError, MissingDataError
from oncowalk.model import Expression, Flags, Inputs, Names, Samples, positions
from oncowalk.model.arrays import vocabulary
from oncowalk.ranking.inputs import network_of


@dataclass(frozen=True)
class AlteredTumors:
    """Which genes are altered in which tumours."""

    altered: Flags
    """Tumours × genes."""
    assayed: Flags
    """Which tumours any file of alterations covers."""

    @property
    def notes(self) -> tuple[str, ...]:
        if self.assayed.all():
            return ()
        return (
            f"Only {self.assayed.sum():,} of the {len(self.assayed):,} tumours with expression "
            "have alteration data; the cohort's ranking rests on those.",
        )


def expression_of(inputs: Inputs) -> Expression:
    """The one data set that a method takes, which must have a tumour and meet the network."""
    if len(inputs.expression) != 1:
        raise InputError(
            "This method takes one expression data set; choose among "
            f"{', '.join(inputs.expression)} with --expression."
        )
    ((name, expression),) = inputs.expression.items()
    if expression.samples.normal.all():
        raise MissingDataError(
            f"The expression data set {name} has no tumours. Load it again, saying which samples "
            "are normal with --normal FILE or --samples SHEET."
        )
    network = network_of(inputs)
    measured = positions(network.genes, expression.genes) >= 0
    if not (measured[network.source] & measured[network.target]).any():
        raise MissingDataError(
            f"No interaction joins two genes of the expression data set {name}. If it is keyed by "
            "probe, load it with --platform FILE; if by another identifier, `oncowalk load genes`."
        )
    return expression


def counterparts(tumors: Samples, others: Samples) -> csr_array:
    """Tumours × others: 1 for the sample of the same id or, lacking one, all the patient's."""
    by_id, by_patient = _same(tumors.id, others.id), _same(tumors.patient, others.patient)
    lacking = np.diff(by_id.indptr) == 0
    matched = (by_id + by_patient * lacking[:, None]).tocsr()
    matched.eliminate_zeros()
    return matched


def _same(left: Names, right: Names) -> csr_array:
    """Left × right: 1 where the names are equal."""
    distinct, position = vocabulary(np.concatenate([left, right]))
    named = np.flatnonzero(position >= 0)
    shape = (len(position), len(distinct))
    naming = csr_array((np.ones(len(named)), (named, position[named])), shape=shape)
    return (naming[: len(left)] @ naming[len(left) :].T).tocsr()


def altered_tumors(inputs: Inputs, tumors: Samples, genes: Names) -> AlteredTumors:
    """Match each file of alterations on its own: one may name samples and another patients."""
    altered = np.zeros((len(tumors), len(genes)), dtype=bool)
    assayed = np.zeros(len(tumors), dtype=bool)
    for calls in inputs.alterations:
        matched = counterparts(tumors, calls.samples)
        assayed |= np.diff(matched.indptr) > 0
        gene = positions(calls.genes, genes)[calls.gene]
        kept = calls.altering & (gene >= 0)
        cells = (np.ones(kept.sum(), dtype=bool), (calls.sample[kept], gene[kept]))
        by_sample = csr_array(cells, shape=(len(calls.samples), len(genes)))
        altered |= (matched.astype(bool) @ by_sample).toarray()
    if not assayed.any():
        example = ", ".join(inputs.calls.samples.id[:1])
        raise MissingDataError(
            f"No patient has both expression (such as {tumors.id[0]}) and alterations (such as "
            f"{example}). Load files of the same patients, or name each sample's patient with "
            "`oncowalk load expression --samples SHEET`."
        )
    if not altered.any():
        raise MissingDataError(
            f"None of the {len(genes):,} genes to be ranked is altered in a tumour with expression "
            "data. If the files spell genes differently, `oncowalk load genes` reconciles them."
        )
    return AlteredTumors(altered, assayed)
