"""A ranking as it is stored: its table, and the record of how it was made."""

import json

import pandas as pd

from oncowalk import __version__
from oncowalk.model import Inputs, Ranking, names
from oncowalk.model.alterations import assayed_patients
from oncowalk.queries.store.runs import Run
from oncowalk.queries.store.sources import Source
from oncowalk.queries.store.staging import now
from oncowalk.workspace.planning.planner import Plan

_RARE = 0.02


def ranking_table(ranking: Ranking, inputs: Inputs) -> pd.DataFrame:
    table = ranking.table()
    if inputs.alterations:
        genes = names(table["gene"])
        altered = inputs.calls.patients_with(genes)
        table.insert(3, "altered_patients", altered)
        table.insert(4, "rare", altered < _RARE * assayed_patients(inputs.alterations, genes))
    return table


def run_record(plan: Plan, label: str, stem: str, ranking: Ranking, inputs: Inputs) -> Run:
    return Run(
        cohort=plan.cohort,
        subtype=plan.subtype_name,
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
        inputs=[_described(source) for source in plan.used],
        source_ids=[source.id for source in plan.used],
        notes=[_scope(plan, inputs), *plan.notes, *ranking.notes],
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
