"""Which drivers are early and which late, by their allele fractions within each tumour."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from oncowalk.analyses.analysis import Analysis, Findings
from oncowalk.analyses.candidates import GeneOptions, candidates, chosen_genes
from oncowalk.analyses.charts.timing import early_to_late
from oncowalk.analyses.effects import effect_table, gene_edges
from oncowalk.analyses.fractions import FEWEST_OTHERS, leaks_germline, percentiles, technical_bias
from oncowalk.analyses.layers import cohort_layers
from oncowalk.errors import MissingDataError
from oncowalk.model import Floats, InputKind, Inputs

_NEAR_BASES = 20_000_000
_COHORT_WEIGHT = 10
"""Neighbouring variants in all other tumours together weigh as much as this many in carriers."""
_GENE_SPREAD = 0.03
"""How far passenger genes' shifts scatter beyond chance, as some genes' reads map badly."""
_SURELY_SOMATIC = 0.35
_FEWEST_ON_X = 10
_MOST_IMBALANCED = 0.2
_COLUMNS: dict[str, type] = {
    "timing": str,
    "shift": float,
    "shift_low": float,
    "shift_high": float,
    "p_value": float,
    "patients": int,
    "percentile": float,
    "expected": float,
    "vaf_ratio": float,
    "imbalanced": float,
}
_COPY_NUMBER = (
    "Copy number moves allele fractions too: loss of the other allele (LOH), gain of the mutant "
    "one, and a man's single X make a variant look early; gain of the other allele, late."
)


def timing(inputs: Inputs, options: GeneOptions) -> Findings:
    """Test whether each gene's variants have higher or lower fractions than their tumours' others.

    Parameters
    ----------
    inputs
        The cohort's variants, with allele fractions. Gains, losses and a clinical column ``sex``
        or ``gender`` are used if they are there.
    options
        Which genes to test.

    Notes
    -----
    A variant's percentile u is the share of its tumour's other variants with a lower fraction, so
    purity cancels. ``shift`` is the mean over patients of u, less that of passengers of the same
    sort and in the same region. Its variance is that of a rank drawn at random in each tumour.

    Examples
    --------
    >>> from dataclasses import replace
    >>> from oncowalk.model import Alterations
    >>> calls = Alterations.from_pairs((gene, f"p{n}") for n in range(9) for gene in "ABCDE")
    >>> vaf = np.tile(np.float32([0.45, 0.3, 0.25, 0.2, 0.05]), 9)
    >>> inputs = Inputs(alterations=(replace(calls, variants=replace(calls.details, vaf=vaf)),))
    >>> timing(inputs, GeneOptions(genes="A,C,E")).table[["gene", "timing", "percentile"]]
      gene timing  percentile
    0    A  early         1.0
    1    E   late         0.0
    2    C                0.5
    """
    leaks = leaks_germline(inputs)
    variants, gained_or_lost = _ranked(inputs, _SURELY_SOMATIC if leaks else np.inf)
    carried = variants[variants["altering"]]
    carriers = carried.drop_duplicates(["gene", "patient"])["gene"]
    claimed = candidates(inputs, cohort_layers(inputs), options.genes)
    patients = np.bincount(carriers, minlength=len(inputs.calls.genes))
    genes, limited = chosen_genes(inputs, claimed, patients, options)

    passenger = ~(variants["gene"].isin(genes) & variants["altering"]).to_numpy()
    variants["excess"] = variants["percentile"] - 0.5 - technical_bias(variants, passenger)
    placed = variants[passenger & (variants["chromosome"] >= 0)]
    by_chromosome = dict(iter(placed.groupby("chromosome")))
    rows, unsexed = [], []
    for _, own in variants[~passenger].groupby("gene"):
        symbol = inputs.calls.genes[own["gene"].iloc[0]]
        near = _near(own, by_chromosome.get(own["chromosome"].mode()[0], placed[:0]))
        if _maybe_single(own) and len(near) < _FEWEST_ON_X:
            unsexed.append(symbol)
        else:
            rows.append({"gene": symbol} | _tested(own, near))
    table = effect_table(rows, _COLUMNS, options.fdr, ("shift", 0), ("late", "early"))

    early = table[table["timing"] == "early"]
    notes = [
        f"Tested {len(table):,} genes in {variants['patient'].nunique():,} patients. At q ≤ "
        f"{options.fdr:g}: {len(early):,} early, {(table['timing'] == 'late').sum():,} late.",
        *limited,
        _COPY_NUMBER,
        "Allowed for where passengers nearby show it, but not where it is confined to the gene."
        if len(placed)
        else "That is not allowed for, as no chromosomes are known; `oncowalk load genes` helps.",
    ]
    if doubtful := ", ".join(early["gene"][early["imbalanced"] > _MOST_IMBALANCED]):
        notes.append(f"Often too high for one copy of two, so early in part by LOH: {doubtful}.")
    if leaks:
        notes.append(
            "Passengers crowd around a fraction of 0.5 as inherited variants do, so only fractions "
            f"under {_SURELY_SOMATIC} were ranked. Calls against matched normals would tell more."
        )
    if gained_or_lost:
        notes.append(f"Variants left out, as their gene is gained or lost: {gained_or_lost:,}.")
    if unsexed:
        notes.append(
            f"Not tested, as on X or Y with few passengers to compare: {', '.join(unsexed)}. Give "
            "a column sex with `oncowalk load clinical`."
        )
    return Findings(table, tuple(notes))


def _ranked(inputs: Inputs, below: float) -> tuple[pd.DataFrame, int]:
    if not (inputs.calls.details.vaf > 0).any():
        raise MissingDataError(
            "timing needs allele fractions, and the cohort's calls have none. Load variants with "
            "read counts (t_ref_count and t_alt_count) or a column vaf: `oncowalk load mutations`."
        )
    variants, gained_or_lost = percentiles(inputs, below)
    if variants.empty:
        raise MissingDataError(
            f"timing ranks a variant among at least {FEWEST_OTHERS} others of its tumour, and no "
            "tumour has so many with differing allele fractions. Load all the calls, passengers "
            "included, with `oncowalk load mutations`."
        )
    return variants, gained_or_lost


def _near(own: pd.DataFrame, on_chromosome: pd.DataFrame) -> pd.DataFrame:
    """Passengers in other genes of the region; without positions, of the whole chromosome."""
    distance = np.abs(on_chromosome["position"].to_numpy() - own["position"].median())
    other_gene = on_chromosome["gene"].to_numpy() != own["gene"].iloc[0]
    return on_chromosome[(distance <= _NEAR_BASES) & other_gene]


def _weights(own: pd.DataFrame, near: pd.DataFrame) -> Floats:
    """Each neighbour's part in the region's mean. The carriers' own tumours count most.

    Where neighbours are few the mean is shrunk to 0, unless the gene may be on a man's X or Y.
    """
    shared = near["sample"].isin(own["sample"]).to_numpy()
    weights = np.where(shared, 1, _COHORT_WEIGHT / (np.sum(~shared) + _COHORT_WEIGHT))
    return weights / (weights.sum() if _maybe_single(own) else shared.sum() + _COHORT_WEIGHT)


def _maybe_single(own: pd.DataFrame) -> bool:
    """Whether the gene is on X or Y, and over a tenth of its carriers' sex is unknown."""
    return bool(own["copies_unknown"].mean() > 0.1)


def _tested(own: pd.DataFrame, near: pd.DataFrame) -> dict[str, Any]:
    """A patient counts once, by the mean of their variants."""
    measures = ["percentile", "excess", "variance", "imbalanced", "relative"]
    patients, weights = own.groupby("patient")[measures].mean(), _weights(own, near)
    mean = patients.mean()
    shift = mean["excess"] - weights @ near["excess"].to_numpy()
    variance = mean["variance"] / len(patients) + weights**2 @ near["variance"].to_numpy()
    error = np.sqrt(variance + _GENE_SPREAD**2)
    return {
        "shift": shift,
        "shift_low": shift - ndtri(0.975) * error,
        "shift_high": shift + ndtri(0.975) * error,
        "p_value": 2 * ndtr(-abs(shift) / error),
        "patients": len(patients),
        "percentile": mean["percentile"],
        "expected": mean["percentile"] - shift,
        "vaf_ratio": patients["relative"].median(),
        "imbalanced": mean["imbalanced"],
    }


ANALYSIS = Analysis(
    name="timing",
    options=GeneOptions,
    run=timing,
    figure=early_to_late,
    needs=frozenset({InputKind.ALTERATIONS}),
    uses=frozenset({InputKind.FEATURES, InputKind.CATALOG, InputKind.CLINICAL}),
    unit="genes",
    edges=[gene_edges("TIMED_IN", _COLUMNS)],
)
