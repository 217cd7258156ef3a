"""Run nodes, and the scores that they write onto the genes."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oncowalk.model import CallScores, Ranking
from oncowalk.model.graph import GENE
from oncowalk.queries.store.connection import Connection, Transaction
from oncowalk.queries.store.lock import Writer
from oncowalk.queries.store.packing import pack, read_packed, write_parts
from oncowalk.queries.store.patterns import listed, release_statement
from oncowalk.queries.store.sources import from_properties

_ALL_PARTS = 1_000_000
_TOP_GENES = 1000
"""How many symbols ``Run.top_genes`` lists: a quick way in for queries over many runs."""


@dataclass(frozen=True)
class Run:
    """One stored ranking. A method's ``facts`` are further properties of its node."""

    cohort: str
    method: str
    label: str
    """The method's name, or the one given with ``--as``."""
    score_property: str
    rank_property: str
    options: str
    """Every option's value, as JSON."""
    selection: str
    """The networks, seeds, data set and subgraph that were asked for, as JSON."""
    fingerprint: str
    version: str
    created: str
    genes: int
    inputs: list[str] = field(default_factory=list)
    """Each source's kind, name and hash; unlike USED edges, these outlast a reload."""
    source_ids: list[int] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    subtype: str | None = None
    subtype_column: str | None = None
    subtype_value: str | float | None = None
    """The property of its samples, if a clinical column chose them."""
    subgraph_from: str | None = None
    """The name of the coexpression that cut its subgraph; None for a whole network."""
    study: str | None = None
    """The path of the study file that asked for it, if one did."""
    scores_calls: bool = False
    """Whether the ``probability`` on its cohort's ALTERED_IN edges is its own."""
    stale: bool = False
    removed: bool = False

    @property
    def input_titles(self) -> list[str]:
        return [described.rpartition(" (")[0] for described in self.inputs]

    def __deepcopy__(self, memo: object) -> "Run":
        return self  # pandas copies a table's attrs at every step

    @property
    def table_key(self) -> str:
        return f"table {self.score_property}"


def mark_study(writer: Writer, runs: Collection[Run], study: str) -> None:
    writer.run("runs.set_study", scores=[run.score_property for run in runs], study=study)


def list_runs(connection: Connection) -> list[Run]:
    return [from_properties(Run, row["run"]) for row in connection.run("runs.list")]


def read_table(connection: Connection, run: Run) -> pd.DataFrame:
    """The run's whole ranking, as it was written."""
    return pd.DataFrame(read_packed(connection, run.table_key))


def write_run(
    writer: Writer,
    run: Run,
    ranking: Ranking,
    table: pd.DataFrame,
    *,
    patient_genes: pd.DataFrame | None,
) -> None:
    """Replace the earlier scores under these property names, whole, in one transaction."""
    columns = {str(name): table[name].to_numpy() for name in table}
    genes, score = columns["gene"].tolist(), run.score_property
    properties = dict(ranking.facts) | asdict(run) | {"removed": None}
    properties["top_genes"] = genes[:_TOP_GENES]
    working = {}
    if ranking.working:
        every = {name: columns[name] for name in table.columns[3:]}
        top = np.arange(len(genes)) < _TOP_GENES
        rows = _rows(every | {name: np.where(top, every[name], np.nan) for name in ranking.details})
        working = dict(zip(genes, rows, strict=True))
    with writer.transaction() as transaction:
        working = _overwrite(transaction, run, genes, working)
        transaction.run("runs.record", score=score, run=properties)
        write_parts(transaction, run.table_key, pack(columns))
        scores = {"scores": columns["score"].tolist(), "ranks": columns["rank"].tolist()}
        transaction.run(
            "runs.set_scores", genes=genes, score=score, rank=run.rank_property, **scores
        )
        if working:
            rows = list(working.values())
            transaction.run("runs.add_working", genes=list(working), score=score, rows=rows)
        if run.scores_calls and ranking.calls is not None:
            transaction.run("runs.score_calls", cohort=run.cohort, genes=_by_gene(ranking.calls))
        if ranking.terms is not None:
            terms, rows = ranking.terms.terms.tolist(), _rows(ranking.terms.columns)
            transaction.run("runs.set_terms", terms=terms, score=score, rows=rows)
        if patient_genes is not None:
            rows = _rows({str(name): patient_genes[name].to_numpy() for name in patient_genes})
            transaction.run(
                "runs.set_patient_genes", rows=rows, cohort=run.cohort, score=score, label=run.label
            )


def delete_run(writer: Writer, run: Run) -> None:
    with writer.transaction() as transaction:
        _overwrite(transaction, run, [], {})
        transaction.run("runs.delete", score=run.score_property)


def _overwrite(
    transaction: Transaction, run: Run, genes: Collection[str], working: dict[str, Any]
) -> dict[str, Any]:
    """Clear all of an earlier run that the new one will not set; the working still to be added.

    Rewriting a SCORED edge takes half as long as deleting it and making another.
    """
    score = run.score_property
    done: set[str] = set()
    if transaction.run("runs.has_working", score=score):
        done.update(
            transaction.run("runs.rewrite_working", score=score, rows=working)[0]["symbols"]
        )
    transaction.run("runs.clear_calls", score=score)
    transaction.run("runs.delete_links", score=score)
    transaction.run("runs.delete_patient_genes", cohort=run.cohort, score=score)
    transaction.run("packed.delete", key=run.table_key, limit=_ALL_PARTS)
    (scored,) = transaction.run("runs.scored_genes", score=score)
    if dropped := list(set(scored["symbols"]).difference(genes)):
        transaction.run("runs.clear_scores", genes=dropped, score=score, rank=run.rank_property)
        transaction.run(release_statement(GENE), keys=dropped)
    return {gene: row for gene, row in working.items() if gene not in done}


def _by_gene(scores: CallScores) -> list[dict[str, Any]]:
    """For each gene, the probability of each call, under the key that the query makes too."""
    found: dict[str, dict[str, float]] = {}
    for gene, sample, _, kind, change, probability in scores.table().itertuples(index=False):
        found.setdefault(gene, {})[f"{sample} {kind} {change}"] = probability
    return [{"symbol": gene, "calls": calls} for gene, calls in found.items()]


def _rows(columns: Mapping[str, NDArray[Any]]) -> list[dict[str, Any]]:
    lists = {name: values for name, column in columns.items() if (values := listed(column))}
    return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
