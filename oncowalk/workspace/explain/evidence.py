"""Gather why a gene ranks where it does."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from oncowalk.model import Alterations, InputKind, Ontology, names, positions
from oncowalk.model.coverage import by_assay, frequency
from oncowalk.model.variants import CallFlag
from oncowalk.queries.store.runs import read_table
from oncowalk.ranking import DEFAULT_METHOD
from oncowalk.ranking.driver_model.influence import Influence, influences
from oncowalk.workspace.contents import Contents, Part
from oncowalk.workspace.explain.explanation import Explanation
from oncowalk.workspace.inputs import INPUTS
from oncowalk.workspace.lookup import gene_named
from oncowalk.workspace.planning.extractor import Extractor
from oncowalk.workspace.planning.provenance import alterations_of, network_of, seeds_of, sources_of
from oncowalk.workspace.requests import ExplainRequest

_TERMS = 4
_ROOT_PROCESS = "GO:0008150"


def explain(contents: Contents, request: ExplainRequest) -> Explanation:
    extractor, subtype = Extractor(contents), request.subtype
    connection, cohort = contents.connection, contents.cohort(request.cohort)
    runs = contents.runs_of(cohort, subtype)
    gene = gene_named(contents, request.gene.strip())
    properties = [name for run in runs for name in (run.rank_property, run.score_property)]
    (found,) = connection.run("explain.gene", gene=gene, properties=properties)
    values = found["values"]
    ranks = pd.DataFrame(
        {
            "method": [run.label for run in runs],
            "rank": pd.array(values[0::2], dtype="Int64"),
            "genes": [run.genes for run in runs],
            "score": pd.array(values[1::2], dtype="Float64"),
            "stale": [run.stale for run in runs],
        }
    )

    files = alterations_of(extractor, runs[0])
    calls = _calls(files, gene, _hypermutators(extractor, cohort))
    altered, assayed, assays = _frequencies([file.counted() for file in files], gene)

    own = next((run for run in runs if run.method == DEFAULT_METHOD), None)
    seeds = seeds_of(contents, own or runs[0])
    working: dict[str, object] = {}
    sources: list[Influence] = []
    if own is not None:
        table = read_table(connection, own)
        working = next(iter(table[table["gene"] == gene].to_dict("records")), {})
        if "network_part" in table and not own.stale and (network := network_of(extractor, own)):
            sources = influences(network, table, seeds if "seed_part" in table else names([]), gene)
    partners = sorted({*seeds, *(source.gene for source in sources)})
    ontology = next(map(contents.value, sources_of(contents, own or runs[0], InputKind.GO)), None)
    parts = [Part.of(kind, cohort) for kind in INPUTS]
    return Explanation(
        gene=gene,
        description=", ".join(filter(None, map(found["facts"].get, ("name", "location")))),
        cohort=cohort + (f" ({runs[0].subtype})" if subtype else ""),
        seed=gene in set(seeds),
        altered=altered,
        patients=assayed,
        assays=assays,
        alterations=calls[calls["flags"] == ""].drop(columns="flags").reset_index(drop=True),
        discounted=calls[calls["flags"] != ""].reset_index(drop=True),
        working=working,
        influences=sources,
        terms=_shared_terms(ontology, gene, partners),
        ranks=ranks,
        atlas=selections(contents, gene),
        notes=contents.edit_notes([s for part in parts for s in contents.of(*part)], parts),
    )


def selections(contents: Contents, gene: str) -> pd.DataFrame | None:
    if not contents.of(InputKind.ATLAS):
        return None
    rows = contents.connection.run("explain.atlas", gene=gene)
    return pd.DataFrame(rows, columns=["cohort", "q_value", "role", "patients"])


def _hypermutators(extractor: Extractor, cohort: str) -> set[str]:
    if not (files := extractor.contents.of(InputKind.ALTERATIONS, cohort)):
        return set()
    tumors = extractor.quality(files).tumors
    return set(tumors["sample"][tumors["flags"].str.contains("hypermutator")])


def _calls(files: Sequence[Alterations], gene: str, hypermutators: set[str]) -> pd.DataFrame:
    """Those that alter the gene."""
    rows: list[tuple[str, str | None, str, bool, str]] = []
    for file in files:
        calls = file.of_calls(file.altering & (file.gene == positions(names([gene]), file.genes)))
        tumors = calls.samples.take(calls.sample)
        rows += zip(
            calls.kind_names,
            (change or None for change in calls.changes[calls.change]),
            tumors.patient,
            (id in hypermutators for id in tumors.id),
            [""] * len(calls) if calls.flags is None else CallFlag.words(calls.flags),
            strict=True,
        )
    return pd.DataFrame(rows, columns=["kind", "change", "patient", "hypermutator", "flags"])


def _frequencies(files: Sequence[Alterations], gene: str) -> tuple[int, int, pd.DataFrame]:
    genes = names([gene])
    rows = [(name, it.altered[0], it.assayed[0]) for name, it in by_assay(files, genes).items()]
    altered, assayed = (int(count[0]) for count in frequency(files, genes)) if files else (0, 0)
    return altered, assayed, pd.DataFrame(rows, columns=["assay", "altered", "patients"])


def _shared_terms(go: Ontology | None, gene: str, partners: Sequence[str]) -> pd.DataFrame:
    """The gene's processes; those that many partners and few other genes share come first."""
    rows = []
    if go is not None:
        for term in np.unique(go.term[go.gene == positions(names([gene]), go.genes)]):
            if go.namespace[term] == "biological_process" and go.terms[term] != _ROOT_PROCESS:
                members = set(go.genes[go.gene[go.term == term]])
                if shared := sorted(members.intersection(partners) - {gene}):
                    rows.append((go.terms[term], go.term_name[term], len(members), shared))
    rows.sort(key=lambda row: (-(len(row[3]) ** 2) / row[2], row[0]))
    return pd.DataFrame(rows[:_TERMS], columns=["id", "name", "genes", "shared"])
