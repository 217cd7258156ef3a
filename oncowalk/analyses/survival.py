"""Whether patients with an altered driver or module live longer or shorter than the others."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from oncowalk.analyses.analysis import Analysis, Findings
from oncowalk.analyses.carriers import Assays, Carriers
from oncowalk.analyses.charts.survival import curves_and_hazards
from oncowalk.analyses.effects import effect_table, gene_edges
from oncowalk.analyses.endpoints import Endpoint, EndpointOptions, endpoint_of
from oncowalk.analyses.groups import column_named
from oncowalk.analyses.numerics.hazards import cox, kaplan_meier, log_rank, median_time
from oncowalk.analyses.numerics.likelihood import effect_of
from oncowalk.errors import InputError, MissingDataError
from oncowalk.model import Clinical, Floats, InputKind, Inputs, names, positions
from oncowalk.model.clinical import ColumnType, property_name
from oncowalk.ranking.options import option

_EVENTS_PER_TERM = 5
_FEWEST_EXPECTED = 5
"""With fewer events expected on one side, the log-rank test's p-values are too low."""
_MOST_LEVELS = 20
_BURDEN = "burden"
_COLUMNS: dict[str, type] = {
    "prognosis": str,
    **dict.fromkeys(("hazard_ratio", "hazard_ratio_low", "hazard_ratio_high"), float),
    **dict.fromkeys(("p_value", "logrank_p"), float),
    **dict.fromkeys(("patients", "events", "altered", "events_altered"), int),
    **dict.fromkeys(("median_altered", "median_unaltered"), float),
    "assays": str,
    "genes": str,
}


class SurvivalOptions(EndpointOptions):
    covariates: str = option("", "clinical columns to adjust for, or burden, joined by commas")


def survival(inputs: Inputs, options: SurvivalOptions) -> Findings:
    """Kaplan–Meier curves, the log-rank test and Cox's model, for each driver and module.

    Parameters
    ----------
    inputs
        The cohort's alterations and clinical table, and any ``Findings`` of ``modules`` in
        ``other``.
    options
        The endpoint, the covariates and the genes.

    Notes
    -----
    The hazard is ``h(t)·exp(β·[altered] + γ·covariates)``, and ``p_value`` is that of the
    likelihood ratio for β. The curves are in ``extras["curves"]``.

    Examples
    --------
    >>> from oncowalk.model import Alterations
    >>> ids = [f"p{n}" for n in range(40)]
    >>> pairs = [("TTN", p) for p in ids] + [("IDH1", p) for p in ids[20::2]]
    >>> calls = Alterations.from_pairs(pairs)
    >>> table = Clinical.of({"OS.time": range(40), "OS": [1] * 40}, ids)
    >>> inputs = Inputs(alterations=(calls,), clinical=table)
    >>> row = survival(inputs, SurvivalOptions(genes="IDH1")).table.iloc[0]
    >>> float(row["median_altered"]), float(row["median_unaltered"])
    (28.0, 14.0)
    """
    if inputs.clinical is None:
        raise MissingDataError("survival needs a clinical table; use `oncowalk load clinical`.")
    patients = inputs.calls.patients[0]
    endpoint = endpoint_of(inputs.clinical, patients, options)
    covariates, adjusted = _covariates(inputs, inputs.clinical, options.covariates)
    known = ~np.isnan(endpoint.time) & ~np.isnan(covariates).any(axis=1)
    if not known.any():
        raise MissingDataError(
            f"No patient with calls has a time, an event and every covariate. {endpoint.note} "
            "Choose other columns with --set."
        )
    assays = Assays(inputs, inputs.alterations, patients, known[None])
    genes, limited = assays.tested(options)
    tested = [(inputs.calls.genes[it.genes[0]], "", it) for it in genes]
    rows, curves, thin = [], [], []
    for name, members, carriers in [*tested, *_modules(inputs, assays, options.min_patients)]:
        own = covariates[carriers.covered]
        if _BURDEN in adjusted and not inputs.clinical.find(_BURDEN):
            own = np.hstack([own, np.log1p(assays.burdens(carriers))])
        own = own[:, np.ptp(own, axis=0) > 0]
        own = (own - own.mean(axis=0)) / own.std(axis=0)
        spared = np.sum(carriers.covered & ~carriers.altered)
        events = endpoint.event[carriers.covered].sum()
        if events < _EVENTS_PER_TERM * (1 + own.shape[1]) or spared < options.min_patients:
            thin.append(name)
            continue
        row, curve = _tested(carriers, endpoint, own)
        rows.append({"gene": name, "genes": members} | row)
        curves.append(curve.assign(gene=name))
    table = effect_table(rows, _COLUMNS, options.fdr, ("hazard_ratio", 1), ("better", "worse"))

    found, modules = table["prognosis"].tolist(), np.count_nonzero(table["genes"] != "")
    notes = [
        f"Tested {len(table) - modules:,} genes{f' and {modules:,} modules' * bool(modules)} in "
        f"{known.sum():,} patients with {endpoint.event[known].sum():,} events. At q ≤ "
        f"{options.fdr:g}: {found.count('worse'):,} worse, {found.count('better'):,} better.",
        endpoint.note,
        f"Adjusted for {', '.join(adjusted)}."
        if adjusted
        else "Not adjusted for age, stage or subtype; --set covariates=A,B does that.",
        *limited,
    ]
    if not known.all():
        notes.append(f"Patients left out for a missing or negative value: {np.sum(~known):,}.")
    if thin:
        notes.append(
            f"Not tested, with under {_EVENTS_PER_TERM} events for each term of the model or "
            f"{options.min_patients} unaltered patients: {', '.join(thin)}."
        )
    about = {"title": [endpoint.title], "unit": [endpoint.unit], "adjusted": [", ".join(adjusted)]}
    extras = {"curves": pd.concat(curves, ignore_index=True)} if curves else {}
    return Findings(table, tuple(notes), extras | {"endpoint": pd.DataFrame(about)})


def _covariates(inputs: Inputs, clinical: Clinical, typed: str) -> tuple[Floats, list[str]]:
    """Patients × terms, NaN where unknown, and the columns' names. Text has a term a value."""
    patients = inputs.calls.patients[0]
    terms, adjusted = {"": np.empty((len(patients), 0))}, []
    for word in filter(None, map(str.strip, typed.split(","))):
        if word.lower() == _BURDEN and not clinical.find(_BURDEN):
            adjusted.append(_BURDEN)
            continue
        name = column_named(inputs, word)[1]
        cells = clinical.of_patients(name, patients)
        adjusted.append(name)
        if clinical.type_of(name) != ColumnType.TEXT:
            terms[name] = cells.to_numpy(float, na_value=np.nan)[:, None]
            continue
        level, levels = pd.factorize(cells.str.casefold(), sort=True)
        if len(levels) > _MOST_LEVELS:
            raise InputError(
                f"The covariate {name} is text with {len(levels):,} values. Give one of numbers "
                f"only, or with up to {_MOST_LEVELS} values."
            )
        terms[name] = np.where(
            level[:, None] < 0, np.nan, level[:, None] == np.arange(1, max(len(levels), 2))
        )
    return np.hstack(list(terms.values())), list(dict.fromkeys(adjusted))


def _modules(inputs: Inputs, assays: Assays, fewest: int) -> Iterator[tuple[str, str, Carriers]]:
    for stored in inputs.other.get("modules", ()):
        found = stored.table[stored.table["significant"]]
        for module, members in zip(found["module"], found["genes"], strict=True):
            genes = positions(names(members.split(", ")), inputs.calls.genes)
            if carriers := assays.carriers(genes[genes >= 0].astype(np.intp), fewest):
                yield f"module {module}", members, carriers


def _tested(
    carriers: Carriers, endpoint: Endpoint, covariates: Floats
) -> tuple[dict[str, Any], pd.DataFrame]:
    covered = carriers.covered
    time, event, altered = (
        endpoint.time[covered],
        endpoint.event[covered],
        carriers.altered[covered],
    )
    design = np.column_stack([altered, covariates])
    effect = effect_of(cox(design, time, event), design.shape[1])
    expected, p = log_rank(time, event, altered)
    curves = [
        kaplan_meier(time[altered == side], event[altered == side]).assign(altered=side)
        for side in (True, False)
    ]
    return effect.columns("hazard_ratio") | {
        "logrank_p": p if min(expected, event.sum() - expected) >= _FEWEST_EXPECTED else np.nan,
        "patients": len(time),
        "events": event.sum(),
        "altered": altered.sum(),
        "events_altered": event[altered].sum(),
        "median_altered": median_time(curves[0]),
        "median_unaltered": median_time(curves[1]),
        "assays": ", ".join(carriers.assays),
    }, pd.concat(curves)


def _variant(options: SurvivalOptions) -> str:
    if options.endpoint != "auto":
        return options.endpoint
    return property_name(options.event) if options.event else ""


ANALYSIS = Analysis(
    name="survival",
    options=SurvivalOptions,
    run=survival,
    variant=_variant,
    figure=curves_and_hazards,
    needs=frozenset({InputKind.ALTERATIONS, InputKind.CLINICAL}),
    uses=frozenset({InputKind.FEATURES, InputKind.CATALOG}),
    reads=frozenset({"modules"}),
    unit="tests",
    edges=[
        gene_edges("SURVIVAL_IN", _COLUMNS),
        gene_edges("MODULE_SURVIVAL_IN", _COLUMNS, of_modules=True),
    ],
)
