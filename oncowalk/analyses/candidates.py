"""Choose the genes that an analysis of patients' alterations is worth running on."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from oncowalk.analyses.layers import Layer
from oncowalk.errors import InputError
from oncowalk.model import Flags, Floats, Inputs, Names, names, positions
from oncowalk.ranking.driver_model.evidence import Evidence, Genome
from oncowalk.ranking.driver_model.hyperparameters import DEFAULTS
from oncowalk.ranking.driver_model.verdict import q_values
from oncowalk.ranking.options import BaseOptions, option

RULES = ("selected", "frequent")
"""The ways to choose genes other than by name."""
_UNMEASURED_LOG_BF = 4.0
"""Enough for a gene of unknown length: it might be a giant, so no number of calls gives it much."""


class GeneOptions(BaseOptions):
    """The options of every analysis that tests a cohort's drivers."""

    genes: str = option(
        "selected",
        "selected (under selection in this cohort), frequent, or symbols joined by commas",
    )
    max_genes: int = option(100, "test at most this many genes", low=1, high=1000)
    min_patients: int = option(5, "test only genes altered in this many patients", low=1)
    fdr: float = option(0.05, "a finding is significant up to this q-value", low=0, high=1)


def chosen_genes(
    inputs: Inputs, claimed: NDArray[np.intp], patients: NDArray[np.int64], options: GeneOptions
) -> tuple[NDArray[np.intp], list[str]]:
    """The genes to test, the most altered first, and what the user should know of the choice.

    ``claimed`` is from :func:`candidates`, and ``patients`` counts every gene's usable carriers.
    """
    rare, notes = patients[claimed] < options.min_patients, []
    if rare.any() and options.genes.lower() not in RULES:
        listed = ", ".join(inputs.calls.genes[claimed[rare]])
        notes.append(f"Not tested, as altered in under {options.min_patients} patients: {listed}.")
    genes = claimed[~rare]
    if len(genes) > options.max_genes:
        notes.append(f"{len(genes):,} genes qualify; --set max_genes=N tests more of them.")
    if not len(genes):
        notes.append(
            f"No gene of genes={options.genes} is altered in {options.min_patients} patients who "
            "can be tested; change genes or min_patients with --set."
        )
    elif options.genes.lower() == "selected" and inputs.features is None:
        notes.append(
            "Long genes may pass for selected; give lengths with `oncowalk load gene-features`."
        )
    genes = np.sort(genes[: options.max_genes])
    return genes[np.argsort(-patients[genes], kind="stable")], notes


def candidates(inputs: Inputs, layers: Sequence[Layer], choice: str) -> NDArray[np.intp]:
    """Positions in ``inputs.calls.genes``, the best claim first.

    Parameters
    ----------
    inputs, layers
        The cohort, and its calls by patient.
    choice
        ``selected`` for the genes whose own calls show selection at q < 0.1, as in a ranking's
        ``q_value``; ``frequent`` for any, by their patients; or symbols joined by commas.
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
        claim = _selection(inputs)[0]
    else:
        claim = np.zeros(len(genes))
        segmental = any(layer.segmental for layer in layers)
        target = segment_targets(inputs) if segmental else False
        for layer in layers:
            claim += layer.calls.sum(axis=1) * (target if layer.segmental else True)
    return np.argsort(-claim, kind="stable")[: np.count_nonzero(claim > 0)]


def segment_targets(inputs: Inputs) -> Flags:
    """Which of ``inputs.calls.genes`` are the likeliest target of a selected gain or loss."""
    return _selection(inputs)[1] > 0


def _selection(inputs: Inputs) -> tuple[Floats, Floats]:
    """Log Bayes factors: each gene's, or 0 unless significant; and that of a segment it leads."""
    genome = Genome.of(inputs, DEFAULTS)
    evidence = Evidence.of(inputs.alterations, genome, inputs.features, DEFAULTS)
    variants, as_target = evidence.log_bf, np.zeros(len(genome.genes))
    log_odds = variants + np.log(DEFAULTS.source_odds)
    for segment in evidence.segments:
        target = segment.targets(log_odds, DEFAULTS)[0]
        as_target[target.gene] = max(as_target[target.gene], target.log_bf)
    log_bf = np.maximum(variants, as_target)
    selected = q_values(log_bf, evidence.assayed, evidence.unseen) < DEFAULTS.selected_q
    for fit in evidence.fits:
        selected |= (
            fit.on_genome(fit.background.unmeasured.astype(float)) * log_bf > _UNMEASURED_LOG_BF
        )
    called = positions(inputs.calls.genes, genome.genes)
    return (log_bf * selected)[called], as_target[called]


def _named(typed: str, genes: Names) -> NDArray[np.intp]:
    position = {gene.upper(): number for number, gene in enumerate(genes)}
    wanted = names(dict.fromkeys(typed.upper().replace(",", " ").split()))
    if unknown := [gene for gene in wanted if gene not in position]:
        raise InputError(
            f"The cohort has no call in {', '.join(unknown)}. Option genes takes selected, "
            "frequent, or current symbols joined by commas."
        )
    return np.array([position[gene] for gene in wanted], dtype=np.intp)
