"""Mutual exclusivity and co-occurrence of pairs of genes, by DISCOVER's test."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oncowalk.analyses.analysis import Analysis, Findings
from oncowalk.analyses.background import Background, background_of
from oncowalk.analyses.candidates import GeneOptions, candidates, chosen_genes
from oncowalk.analyses.charts.pairs import triangle
from oncowalk.analyses.groups import strata_of
from oncowalk.analyses.layers import Layer, cohort_layers, hypermutated
from oncowalk.analyses.neighbors import chromosomes, possible_neighbors
from oncowalk.analyses.numerics.overlaps import Direction, overlaps, shared_columns
from oncowalk.errors import MissingDataError
from oncowalk.model import Index, InputKind, Inputs, Names, names, positions
from oncowalk.model.arrays import vocabulary
from oncowalk.model.graph import GENE, Edges, EdgeType, Ends
from oncowalk.ranking.options import option

_ON_EDGES: dict[str, type] = {
    **dict.fromkeys(("p_value", "q_value", "expected"), float),
    **dict.fromkeys(("altered1", "altered2", "both"), int),
}


class PairsOptions(GeneOptions):
    max_genes: int = option(100, "test at most this many genes", low=2, high=300)
    direction: Direction = option("both", "both, exclusive or co-occurring")
    keep_hypermutated: bool = option(False, "count hypermutated patients too")
    strata: str = option("", "test within the values of a clinical column, such as subtype")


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
    inputs, layers, stratum, notes = _counted(inputs, options)
    claimed = candidates(inputs, layers, options.genes)
    genes, limited = chosen_genes(inputs, claimed, inputs.calls.altered_patients, options)
    if len(genes) == 1:
        limited.append("Fewer than two genes qualify; change genes or min_patients with --set.")
    chromosome = chromosomes(inputs.calls.genes, inputs.catalog)
    background = _background(layers, genes, chromosome, stratum)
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
            f"Pairs left out as possible neighbours in a gain or loss, or as fused: "
            f"{neighbors.sum():,}{remedy}."
        )
    return Findings(table, tuple(notes))


def _counted(inputs: Inputs, options: PairsOptions) -> tuple[Inputs, list[Layer], Index, list[str]]:
    """The inputs, layers and strata of the patients who have a stratum and are not hypermutated."""
    patients, layers = inputs.calls.patients[0], cohort_layers(inputs)
    stratum, notes = strata_of(inputs, options.strata)
    dropped = hypermutated(layers, len(patients)) & (stratum >= 0) & (not options.keep_hypermutated)
    if dropped.any():
        notes.append(
            f"Hypermutated patients left out: {dropped.sum():,} (--set keep_hypermutated=true)."
        )
    dropped |= stratum < 0
    if not dropped.any():
        return inputs, layers, stratum, notes
    if dropped.all():
        raise MissingDataError(f"No patient with a {options.strata} is left. {notes[-1]}")
    files = tuple(
        file.of_samples(positions(file.samples.patient, patients[dropped]) < 0)
        for file in inputs.alterations
    )
    layers = [layer.of_patients(~dropped) for layer in layers]
    return replace(inputs, alterations=files), layers, stratum[~dropped], notes


def _background(
    layers: Sequence[Layer], genes: NDArray[np.intp], chromosome: Index, stratum: Index
) -> Background:
    """Each stratum has its own frequencies of genes."""
    members = (stratum == number for number in np.unique(stratum))
    parts = [
        background_of([layer.of_patients(own) for layer in layers], genes, chromosome)
        for own in members
    ]
    return Background.joined(parts, np.argsort(np.argsort(stratum, kind="stable")))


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
    also_needs=lambda options: [InputKind.CLINICAL] if options.strata else [],
    uses=frozenset({InputKind.FEATURES, InputKind.CATALOG}),
    unit="pairs",
    edges=[
        EdgeType("EXCLUSIVE_WITH", GENE, GENE, partial(_edges, "exclusive"), _ON_EDGES),
        EdgeType("COOCCURS_WITH", GENE, GENE, partial(_edges, "co-occurring"), _ON_EDGES),
    ],
)
