"""Choose the genes that an analysis of patients' alterations is worth running on."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from oncowalk.analyses.layers import Layer
from oncowalk.errors import InputError
from oncowalk.model import Floats, Inputs, Names, names, positions
from oncowalk.ranking.driver_model.evidence import Evidence, Genome
from oncowalk.ranking.driver_model.hyperparameters import DEFAULTS

RULES = ("selected", "frequent")
"""The ways to choose genes other than by name."""
_SELECTED_LOG_BF = 4.0


def candidates(inputs: Inputs, layers: Sequence[Layer], choice: str) -> NDArray[np.intp]:
    """Positions in ``inputs.calls.genes``, the best claim first.

    Parameters
    ----------
    inputs, layers
        The cohort, and its calls by patient.
    choice
        ``selected`` for the genes whose own calls give a log Bayes factor for selection over 4,
        with no prior; ``frequent`` for any, by their patients; or symbols joined by commas.
        Under either word, one gene stands for each copy-number segment.

    Examples
    --------
    >>> from oncowalk.model import Alterations
    >>> calls = Alterations.from_pairs([("KRAS", "s1"), ("TP53", "s1")])
    >>> candidates(Inputs(alterations=(calls,)), [], "tp53").tolist()
    [1]
    """
    genes = inputs.calls.genes
    if choice.lower() not in RULES:
        return _named(choice, genes)
    if choice.lower() == "selected":
        claim = np.maximum(*_log_bayes_factors(inputs)) - _SELECTED_LOG_BF
    else:
        claim = np.zeros(len(genes))
        segmental = any(layer.segmental for layer in layers)
        target = _log_bayes_factors(inputs)[1] > 0 if segmental else False
        for layer in layers:
            claim += layer.calls.sum(axis=1) * (target if layer.segmental else True)
    return np.argsort(-claim, kind="stable")[: np.count_nonzero(claim > 0)]


def _log_bayes_factors(inputs: Inputs) -> tuple[Floats, Floats]:
    """For each gene, that of its variants, and that of a segment whose likeliest target it is."""
    genome = Genome.of(inputs, DEFAULTS)
    evidence = Evidence.of(inputs.alterations, genome, inputs.features, DEFAULTS)
    variants, as_target = evidence.log_bf, np.zeros(len(genome.genes))
    log_odds = variants + np.log(DEFAULTS.source_odds)
    for segment in evidence.segments:
        target = segment.targets(log_odds, DEFAULTS)[0]
        as_target[target.gene] = max(as_target[target.gene], target.log_bf)
    called = positions(inputs.calls.genes, genome.genes)
    return variants[called], as_target[called]


def _named(typed: str, genes: Names) -> NDArray[np.intp]:
    position = {gene.upper(): number for number, gene in enumerate(genes)}
    wanted = names(dict.fromkeys(typed.upper().replace(",", " ").split()))
    if unknown := [gene for gene in wanted if gene not in position]:
        raise InputError(
            f"The cohort has no call in {', '.join(unknown)}. Option genes takes selected, "
            "frequent, or current symbols joined by commas."
        )
    return np.array([position[gene] for gene in wanted], dtype=np.intp)
