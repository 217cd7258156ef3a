"""Which genes are altered more often in one cohort or group than in another, given burden."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oncowalk.analyses.analysis import Analysis, Findings
from oncowalk.analyses.candidates import RULES, GeneOptions
from oncowalk.analyses.carriers import Assays, Carriers
from oncowalk.analyses.charts.compare import odds_ratios
from oncowalk.analyses.effects import effect_table, gene_edges
from oncowalk.analyses.groups import two_groups
from oncowalk.analyses.layers import most_genes
from oncowalk.analyses.numerics.likelihood import effect_of, with_prior
from oncowalk.analyses.numerics.logistic import logistic
from oncowalk.errors import InputError, MissingDataError
from oncowalk.model import Alterations, Flags, Floats, InputKind, Inputs, Names, positions
from oncowalk.model.arrays import vocabulary
from oncowalk.model.clinical import SUBTYPE, property_name
from oncowalk.ranking.options import option

_SLOPE_PRIORS = [(0.5, 2.0), (0.0, 1.0)]
"""The mean and precision of each burden term's slope. The first is near 0 for a pure driver and 1
for a passenger, which settles it where burden differs between the groups but not within them."""
_NOTABLE_FOLD = 1.25
_LEAST_RATE = 0.25
_COLUMNS: dict[str, type] = {
    "enriched_in": str,
    **dict.fromkeys(("odds_ratio", "odds_ratio_low", "odds_ratio_high", "p_value"), float),
    **{"group1": str, "altered1": int, "patients1": int},
    **{"group2": str, "altered2": int, "patients2": int},
    "assays": str,
}


class CompareOptions(GeneOptions):
    by: str = option("", "the clinical column that divides one cohort; by default, its subtypes")
    groups: str = option("", "two of its values with a comma between, or one against the rest")


def compare(inputs: Inputs, options: CompareOptions) -> Findings:
    """An odds ratio for each gene between two groups of a cohort's samples.

    Parameters
    ----------
    inputs
        The cohort's alterations, and its clinical table or subtypes.
    options
        The column, its values and the genes.

    Notes
    -----
    ``logit P(altered) = α + β·[first group] + γ·log(burden)``, with a further slope among the
    hypermutated. A patient who is in both groups is compared with themself.

    Examples
    --------
    >>> from oncowalk.model import Clinical
    >>> ids = [f"p{n}" for n in range(40)]
    >>> pairs = [("TTN", p) for p in ids] + [("TP53", p) for p in ids[15:35]]
    >>> calls = Alterations.from_pairs(pairs)
    >>> table = Clinical.of({"HPV": ["positive"] * 20 + ["negative"] * 20}, ids)
    >>> inputs = Inputs(alterations=(calls,), clinical=table)
    >>> row = compare(inputs, CompareOptions(by="hpv", genes="TP53")).table.iloc[0]
    >>> row["enriched_in"], round(float(row["odds_ratio"]), 1)
    ('negative', 9.0)
    """
    if not options.by and not (inputs.clinical and inputs.clinical.find(SUBTYPE)):
        raise MissingDataError(
            "compare needs a second cohort, a clinical column (--set by=NAME), or subtypes "
            "(`oncowalk load subtypes`)."
        )
    members = two_groups(inputs, options.by or SUBTYPE, options.groups)
    sides = {name: _of_samples(inputs.alterations, ids) for name, ids in members.items()}
    either = _of_samples(inputs.alterations, np.concatenate(list(members.values())))
    return _compared(replace(inputs, alterations=either), sides, options)


def compare_cohorts(cohorts: Mapping[str, Inputs], options: CompareOptions) -> Findings:
    """As :func:`compare`, between two cohorts that are given by name."""
    if options.by or options.groups:
        raise InputError("The options by and groups divide one cohort; name only that one.")
    first, second = cohorts.values()
    pooled = replace(first, alterations=first.alterations + second.alterations)
    sides = {name: it.alterations for name, it in cohorts.items()}
    if pooled.catalog is not None or options.genes.lower() not in RULES:
        return _compared(pooled, sides, options)
    return _compared(pooled, sides, options, {*first.calls.genes} ^ {*second.calls.genes})


def _of_samples(files: Sequence[Alterations], ids: Names) -> tuple[Alterations, ...]:
    parts = (file.of_samples(positions(file.samples.id, ids) >= 0) for file in files)
    return tuple(part for part in parts if len(part.samples))


def _compared(
    pooled: Inputs,
    sides: Mapping[str, Sequence[Alterations]],
    options: CompareOptions,
    unmatched: Collection[str] = (),
) -> Findings:
    """Each patient is a unit on each side that they have a sample on.

    ``unmatched`` symbols occur on one side only, and may be the other's genes under other names.
    """
    if empty := [name for name, files in sides.items() if not files]:
        raise MissingDataError(f"No sample is in {empty[0]} alone; choose groups that differ.")
    files = [
        replace(file, samples=replace(file.samples, patient=f"{side}" + file.samples.patient))
        for side, own in enumerate(sides.values())
        for file in own
    ]
    units = vocabulary(np.concatenate([file.samples.patient for file in files]))[0]
    groups = np.array([[unit[0] == side for unit in units] for side in "01"])
    twin = positions(np.array([f"1{unit[1:]}" for unit in units], dtype=object), units)
    both = np.flatnonzero(groups[0] & (twin >= 0))
    assays, labels = Assays(pooled, files, units, groups), list(sides)
    notes = _on_assays(labels, assays.by_group())
    tested, limited = assays.tested(options)
    symbols = pooled.calls.genes[[it.genes[0] for it in tested]]
    rows = [
        {"gene": symbol, "group1": labels[0], "group2": labels[1]}
        | _tested(it, groups[0], assays.burdens(it), np.array([both, twin[both]]))
        for symbol, it in zip(symbols, tested, strict=True)
        if symbol not in unmatched
    ]
    if lone := ", ".join(symbol for symbol in symbols if symbol in unmatched):
        limited.append(
            f"Not tested, as one cohort never names them and may use other symbols: {lone}. "
            "Make symbols agree with `oncowalk load genes`, or name the genes with --set genes=A,B."
        )
    table = effect_table(rows, _COLUMNS, options.fdr, ("odds_ratio", 1), (labels[1], labels[0]))
    sizes = [f"{name} ({size:,})" for name, size in zip(labels, groups.sum(axis=1), strict=True)]
    more = [f"{(table['enriched_in'] == name).sum():,} more often in {name}" for name in labels]
    summary = (
        f"Tested {len(table):,} genes in patients of {' against '.join(sizes)}. "
        f"At q ≤ {options.fdr:g}, altered: {', '.join(more)}."
    )
    if len(both):
        notes.append(f"Patients in both groups, each compared with themself: {len(both):,}.")
    for it in tested[:1]:
        notes += _on_burdens(labels, assays.burdens(it)[:, 0], groups[0][it.covered])
    return Findings(table, (summary, *notes, *limited))


def _on_assays(labels: Sequence[str], assays: Sequence[Sequence[str]]) -> list[str]:
    if not (shared := set(assays[0]) & set(assays[1])):
        had = (
            f"{name} has {', '.join(it) or 'none'}" for name, it in zip(labels, assays, strict=True)
        )
        raise MissingDataError(
            f"The groups have no sort of altering call in common: {'; '.join(had)}. Load the same "
            "sort for both with `oncowalk load mutations`."
        )
    lone = sorted({*assays[0], *assays[1]} - shared)
    return [f"Left out, as only one group has it: {', '.join(lone)}."] if lone else []


def _on_burdens(labels: Sequence[str], burden: Floats, first: Flags) -> list[str]:
    medians = [np.median(burden[group]) for group in (first, ~first)]
    if max(medians) <= _NOTABLE_FOLD * min(medians):
        return []
    return [
        f"The median burden is {medians[0]:g} in {labels[0]} and {medians[1]:g} in {labels[1]}. "
        f"At equal burden, a gene of equal frequency may count as enriched in "
        f"{labels[int(np.argmin(medians))]}; see the counts too."
    ]


def _tested(
    carriers: Carriers, first: Flags, burdens: Floats, pairs: NDArray[np.intp]
) -> dict[str, Any]:
    covered = carriers.covered
    altered, first = carriers.altered[covered], first[covered]
    terms = np.array([term for burden in burdens.T for term in _burden_terms(burden, first)])
    design = np.column_stack([first, np.ones(len(first)), terms.T - terms.mean(axis=1)])
    # An assay's burden can matter only as far as the gene's calls come from that assay.
    shares = np.divide(carriers.found, sum(carriers.found))
    priors = [(mean * it, precision / it**2) for it in shares for mean, precision in _SLOPE_PRIORS]
    mean, precision = np.array([(0, 0), (0, 0), *priors]).T
    pairs = (covered.cumsum() - 1)[pairs[:, covered[pairs].all(axis=0)]]
    effect = effect_of(with_prior(logistic(design, altered, pairs), mean, precision), len(mean))
    return effect.columns("odds_ratio") | {
        "altered1": altered[first].sum(),
        "patients1": first.sum(),
        "altered2": altered[~first].sum(),
        "patients2": (~first).sum(),
        "assays": ", ".join(carriers.assays),
    }


def _burden_terms(burden: Floats, first: Flags) -> tuple[Floats, Floats]:
    """The log of the burden, and how far that is into the hypermutated range.

    A count is a noisy measure of a tumour's rate, and adjusting for it as it is would leave part
    of the groups' difference in rate to the gene. So the share of each group's variance that is
    Poisson noise is shrunk away, towards the group's mean.
    """
    most, rate = most_genes(burden), burden.copy()
    for group in (first, ~first):
        if (own := burden[usual := group & (burden <= most)]).any():
            reliability = 1 - own.mean() / max(own.var(), own.mean())
            rate[usual] = own.mean() + reliability * (own - own.mean())
    return np.log(rate + _LEAST_RATE), np.log(np.maximum(rate / most, 1))


def _variant(options: CompareOptions) -> str:
    by = f"by {property_name(options.by)}" if options.by else ""
    return f"{by} {options.groups.casefold()}".strip()


ANALYSIS = Analysis(
    name="compare",
    options=CompareOptions,
    run=compare,
    between=compare_cohorts,
    variant=_variant,
    figure=odds_ratios,
    needs=frozenset({InputKind.ALTERATIONS}),
    uses=frozenset({InputKind.FEATURES, InputKind.CATALOG, InputKind.CLINICAL}),
    unit="genes",
    edges=[gene_edges("COMPARED_IN", _COLUMNS)],
)
