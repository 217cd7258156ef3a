"""The chance that a gene is altered in a patient, given its frequency and the patient's burden."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from oncowalk.analyses.layers import Layer
from oncowalk.analyses.numerics.maximum_entropy import maximum_entropy, with_row_sums
from oncowalk.model import Flags, Floats, Index

_TOLERATED_BIAS = 0.02
"""The share of an expected overlap that may come from noise in the burdens."""


@dataclass(frozen=True)
class Background:
    """Genes × patients."""

    altered: Flags
    covered: Flags
    probability: Floats
    weak: list[str]
    """The layers in which much of the spread of the burdens is chance."""

    @classmethod
    def joined(cls, parts: Sequence["Background"], order: NDArray[np.intp]) -> "Background":
        """Those of several sets of patients side by side, with the columns in this order."""
        altered, covered, probability = (
            np.hstack([getattr(part, name) for part in parts])[:, order]
            for name in ("altered", "covered", "probability")
        )
        return cls(altered, covered, probability, sorted({it for p in parts for it in p.weak}))


def background_of(
    layers: Sequence[Layer], genes: NDArray[np.intp], chromosome: Index
) -> Background:
    """Fit each layer on all its genes, and combine the layers for ``genes``.

    Parameters
    ----------
    layers
        The cohort's calls; at least one layer.
    genes
        The rows that are wanted.
    chromosome
        A number for every gene's chromosome, or -1.

    Notes
    -----
    ``p = 1 − ∏ over layers (1 − p(layer))``. A gene's odds are then scaled to its number of
    patients, since a variant and a loss of one gene often come together.

    Examples
    --------
    >>> calls, every = csr_array([[1.0, 0.0], [0.0, 1.0]]), np.ones((1, 2), dtype=bool)
    >>> layer = Layer("variants", calls, every, every)
    >>> background_of([layer], np.array([0]), np.array([1, 2])).probability.tolist()
    [[0.5, 0.5]]
    """
    spared, weak = np.ones((len(genes), layers[0].calls.shape[1])), []
    for layer in layers:
        burden = _reliable_burden(layer, chromosome)
        if (burden != layer.calls.sum(axis=0)).any():
            weak.append(layer.name)
        frequency = layer.calls.sum(axis=1)
        spared *= 1 - maximum_entropy(frequency, burden, layer.genes_in, layer.patients_in, genes)
    altered = np.logical_or.reduce([layer.altered(genes) for layer in layers])
    covered = np.logical_or.reduce([layer.covered(genes) for layer in layers])
    return Background(altered, covered, with_row_sums(1 - spared, altered.sum(axis=1)), weak)


def _reliable_burden(layer: Layer, chromosome: Index) -> Floats:
    """Each patient's altered genes b, shrunk to their panel's mean where they are few.

    Expected overlaps grow with E[b²], which includes the variance v that b would have among
    identical patients. Left in, it makes independent genes look exclusive, so deviations from the
    mean are scaled by √(1 − v / Var b). v sums the variances of independent units: genes for
    variants, chromosomes for copy number.
    """
    burden, units = layer.calls.sum(axis=0), layer.calls
    if layer.segmental:
        size = len(chromosome)
        units = csr_array((np.ones(size), (chromosome + 1, np.arange(size)))) @ units
    for alike in layer.alike_patients():
        counts, own = units[:, alike], burden[alike]
        noise = counts.power(2).sum() / len(alike) - np.sum((counts.sum(axis=1) / len(alike)) ** 2)
        if noise > _TOLERATED_BIAS * np.mean(own**2):
            kept = np.sqrt(1 - noise / max(own.var(), noise))
            burden[alike] = own.mean() + kept * (own - own.mean())
    return burden
