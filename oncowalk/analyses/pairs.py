"""Mutual exclusivity and co-occurrence of pairs of genes, by DISCOVER's test."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oncowalk.analyses.analysis import Analysis, Findings
from oncowalk.analyses.background import Background, background_of
from oncowalk.analyses.candidates import RULES, candidates
from oncowalk.analyses.charts.pairs import triangle
from oncowalk.analyses.layers import Layer, hypermutated, layers_of
from oncowalk.analyses.neighbors import chromosomes, possible_neighbors
from oncowalk.analyses.numerics.overlaps import Direction, overlaps, shared_columns
from oncowalk.errors import MissingDataError
from oncowalk.model import InputKind, Inputs, Names, names, positions
from oncowalk.model.arrays import vocabulary
from oncowalk.model.graph import GENE, Edges, EdgeType, Ends
from oncowalk.ranking.options import BaseOptions, option

_ON_EDGES = {"q_value": float, "both": int, "expected": float}


class PairsOptions(BaseOptions):
    genes: str = option(
        "selected",
        "selected (under selection in this cohort), frequent, or symbols joined by commas",
    )
    max_genes: int = option(100, "test at most this many genes", low=2, high=300)
    min_patients: int = option(5, "test only genes altered in this many patients", low=1)
    direction: Direction = option("both", "both, exclusive or co-occurring")
    keep_hypermutated: bool = option(False, "count hypermutated patients too")
    fdr: float = option(0.05, "a pair is significant up to this q-value", low=0, high=1)


def pairs(inputs: Inputs, options: PairsOptions) -> Findings:
    """Test each pair of genes for fewer or more shared patients than their burdens predict.

    Parameters
    ----------
    inputs
        The cohort's alterations. Gene features improve the choice of genes, and the HGNC table
        tells copy-number neighbours from distant genes.
    options
        Which genes, patients and directions to test.

    Notes
    -----
    Gene i is altered in patient j with the probability ``p(i, j) = 1 / (1 + exp(−μ(i) − λ(j)))``
    that keeps each gene's frequency and each patient's burden. If genes a and b are independent,
    their overlap is Poisson-binomial with the probabilities ``p(a, j)·p(b, j)``.

    References
    ----------
    Canisius, Martens & Wessels 2016, Genome Biology 17:261.

    Examples
    --------
    >>> from oncowalk.model import Alterations
    >>> calls = Alterations.from_pairs(("BRAF" if n < 50 else "NRAS", f"p{n}") for n in range(80))
    >>> table = pairs(Inputs(alterations=(calls,)), PairsOptions(genes="BRAF,NRAS")).table
    >>> table[["gene1", "gene2", "direction", "both", "significant"]]
      gene1 gene2  direction  both  significant
    0  BRAF  NRAS  exclusive     0         True
    """
    inputs, layers, notes = _counted(inputs, options)
    genes, limited = _tested(inputs, layers, options)
    chromosome = chromosomes(inputs.calls.genes, inputs.catalog)
    background = background_of(layers, genes, chromosome)
    symbols = inputs.calls.genes[genes]
    table = _table(symbols, background, options)
    ends = tuple(positions(names(table[end]), symbols) for end in ("gene1", "gene2"))
    neighbors = possible_neighbors(layers, genes, chromosome)[ends]
    neighbors &= (table["direction"] == "co-occurring").to_numpy()
    table = table[~neighbors].reset_index(drop=True)
    found = table["direction"][table["significant"]].tolist()
    summary = (
        f"Tested {len(genes):,} genes in {background.altered.shape[1]:,} patients. At q ≤ "
        f"{options.fdr:g}: {found.count('exclusive'):,} exclusive, "
        f"{found.count('co-occurring'):,} co-occurring."
    )
    notes = [summary, *notes, *limited]
    if found.count("co-occurring") > len(genes):
        notes.append(
            "So many pairs co-occur that one group of patients probably carries them all. Look "
            "for a sequencing batch or a subtype before reading them as biology."
        )
    if background.weak:
        notes.append(
            "Burdens rest on few events, so they were shrunk towards the mean for: "
            f"{', '.join(background.weak)}."
        )
    if neighbors.any():
        remedy = "" if (chromosome >= 0).any() else "; `oncowalk load genes` tells which are not"
        notes.append(
            f"Pairs left out as possible neighbours in a gain or loss: {neighbors.sum():,}{remedy}."
        )
    return Findings(table, tuple(notes))


def _counted(inputs: Inputs, options: PairsOptions) -> tuple[Inputs, list[Layer], list[str]]:
    """The inputs and their layers, without the hypermutated patients."""
    patients = inputs.calls.patients[0]
    layers = layers_of(inputs.alterations, inputs.calls.genes, patients)
    if not layers:
        raise MissingDataError(
            "No gene is altered in the cohort: every call is silent or non-coding. Check the file "
            "given to `oncowalk load mutations`."
        )
    dropped = hypermutated(layers, len(patients))
    if options.keep_hypermutated or not dropped.any():
        return inputs, layers, []
    files = tuple(
        file.of_samples(positions(file.samples.patient, patients[dropped]) < 0)
        for file in inputs.alterations
    )
    note = f"Hypermutated patients left out: {dropped.sum():,} (--set keep_hypermutated=true)."
    return replace(inputs, alterations=files), [it.of_patients(~dropped) for it in layers], [note]


def _tested(
    inputs: Inputs, layers: Sequence[Layer], options: PairsOptions
) -> tuple[NDArray[np.intp], list[str]]:
    """The genes to test, the most altered first, and what the user should know of the choice."""
    patients, notes = inputs.calls.altered_patients, []
    genes = candidates(inputs, layers, options.genes)
    rare = patients[genes] < options.min_patients
    if rare.any() and options.genes.lower() not in RULES:
        listed = ", ".join(inputs.calls.genes[genes[rare]])
        notes.append(f"Not tested, as altered in under {options.min_patients} patients: {listed}.")
    genes = genes[~rare]
    if len(genes) > options.max_genes:
        notes.append(f"{len(genes):,} genes qualify; --set max_genes=N tests more of them.")
    if len(genes) < 2:
        notes.append(
            f"Fewer than two genes of genes={options.genes} are altered in {options.min_patients} "
            "patients; change genes or min_patients with --set."
        )
    elif options.genes.lower() == "selected" and inputs.features is None:
        notes.append(
            "Long genes may pass for selected; give lengths with `oncowalk load gene-features`."
        )
    genes = np.sort(genes[: options.max_genes])
    return genes[np.argsort(-patients[genes], kind="stable")], notes


def _table(symbols: Names, background: Background, options: PairsOptions) -> pd.DataFrame:
    """A row for each pair whose genes are both altered among the patients assayed for both."""
    altered_in = shared_columns(background.altered, background.covered)
    first, second = np.nonzero(np.triu((altered_in > 0) & (altered_in.T > 0), 1))
    found = overlaps(background.altered, background.probability, first, second, options.direction)
    direction = np.where(found.observed < found.expected, "exclusive", "co-occurring")
    low, high = found.ratio_interval()
    table = pd.DataFrame(
        {
            "gene1": symbols[first],
            "gene2": symbols[second],
            "direction": direction if options.direction == "both" else options.direction,
            "p_value": found.p,
            "q_value": found.q,
            "significant": found.q <= options.fdr,
            "patients": shared_columns(background.covered, background.covered)[first, second],
            "altered1": altered_in[first, second],
            "altered2": altered_in[second, first],
            "both": found.observed,
            "expected": found.expected,
            "ratio": found.observed / found.expected,
            "ratio_low": low,
            "ratio_high": high,
        }
    )
    return table.sort_values(["p_value", "gene1", "gene2"], ignore_index=True)


def _edges(direction: str, findings: Findings) -> Edges:
    table = findings.table
    rows = table[table["significant"] & (table["direction"] == direction)]
    start, end = (Ends(*vocabulary(names(rows[column]))) for column in ("gene1", "gene2"))
    return Edges(start, end, {name: rows[name].to_numpy() for name in _ON_EDGES})


ANALYSIS = Analysis(
    name="pairs",
    options=PairsOptions,
    run=pairs,
    figure=triangle,
    needs=frozenset({InputKind.ALTERATIONS}),
    uses=frozenset({InputKind.FEATURES, InputKind.CATALOG}),
    unit="pairs",
    edges=[
        EdgeType("EXCLUSIVE_WITH", GENE, GENE, partial(_edges, "exclusive"), _ON_EDGES),
        EdgeType("COOCCURS_WITH", GENE, GENE, partial(_edges, "co-occurring"), _ON_EDGES),
    ],
)
