"""A ranking as it is stored: its table, and the record of how it was made."""

import json
from collections.abc import Sequence
from typing import Any

import pandas as pd
from numpy.typing import NDArray

from oncowalk import __version__
from oncowalk.model import Alterations, Inputs, Names, Ranking, names
from oncowalk.model.coverage import frequency
from oncowalk.queries.store.runs import Run
from oncowalk.queries.store.sources import Source
from oncowalk.queries.store.staging import now
from oncowalk.workspace.planning.planner import Plan

_RARE = 0.02


def ranking_table(ranking: Ranking, files: Sequence[Alterations]) -> pd.DataFrame:
    """``files`` hold the calls that count."""
    table = ranking.table()
    if files:
        for place, (name, column) in enumerate(count_columns(files, names(table["gene"])).items()):
            table.insert(3 + place, name, column)
    return table


def count_columns(files: Sequence[Alterations], genes: Names) -> dict[str, NDArray[Any]]:
    found = frequency(files, genes)
    return {
        "altered_patients": Alterations.joined(files).patients_with(genes),
        "rare": found.altered < _RARE * found.assayed,
        "assayed_patients": found.assayed,
        "frequency": found.share,
    }


def run_record(plan: Plan, label: str, stem: str, ranking: Ranking, inputs: Inputs) -> Run:
    return Run(
        cohort=plan.cohort,
        subtype=plan.subtype_name,
        subtype_column=plan.subtype.column if plan.subtype else None,
        subtype_value=plan.subtype.value if plan.subtype else None,
        subgraph_from=plan.pairs.name if plan.pairs else None,
        method=plan.computation.name,
        label=label,
        score_property=f"{stem}_score",
        rank_property=f"{stem}_rank",
        options=json.dumps(plan.options.as_dict()),
        selection=plan.selection_json,
        fingerprint=plan.fingerprint,
        version=__version__,
        created=now(),
        genes=len(ranking.genes),
        scores_calls=ranking.calls is not None
        and label == plan.computation.name
        and not plan.subtype,
        inputs=[_described(source) for source in plan.used],
        source_ids=[source.id for source in plan.used],
        notes=[_scope(plan, inputs), *_discounted(plan, inputs), *plan.notes, *ranking.notes],
    )


def _described(source: Source) -> str:
    origin = f"sha256 {source.sha256[:12]}" if source.sha256 else "computed"
    return f"{source.title} ({origin})"


def _scope(plan: Plan, inputs: Inputs) -> str:
    parts = []
    if (network := inputs.network) is not None:
        extent = "the differential subgraph" if plan.pairs else "the whole network"
        parts.append(f"{extent} ({len(network.genes):,} genes, {len(network):,} edges)")
    if len(inputs.seeds):
        parts.append(f"{len(inputs.seeds):,} seeds")
    if inputs.alterations:
        parts.append(f"{len(inputs.calls.patients[0]):,} patients")
    return f"On {', '.join(parts)}."


def _discounted(plan: Plan, inputs: Inputs) -> list[str]:
    """A run's notes reach the report, so they name no sample."""
    calls = sum(int((file.discounted & file.altering).sum()) for file in inputs.alterations)
    if not calls or plan.options.count_all:
        return []
    return [f"{calls:,} calls that alter a protein look like artefacts, and were not counted."]
