"""Gather why a gene ranks where it does."""

import pandas as pd

from oncowalk.model import InputKind, names
from oncowalk.model.alterations import assayed_patients
from oncowalk.queries.extraction import extract_seeds
from oncowalk.queries.store.runs import read_table
from oncowalk.ranking import DEFAULT_METHOD
from oncowalk.ranking.driver_model.influence import Influence, influences
from oncowalk.workspace.explanation import Explanation
from oncowalk.workspace.extracting import Extractor
from oncowalk.workspace.lookup import gene_named
from oncowalk.workspace.provenance import alterations_of, network_of, sources_of

_TERMS = 4


def explain(extractor: Extractor, typed: str, cohort: str, subtype: str | None) -> Explanation:
    holdings = extractor.holdings
    connection, cohort = holdings.connection, holdings.cohort(cohort)
    runs = holdings.runs_of(cohort, subtype)
    gene = gene_named(holdings, typed.strip())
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
    patients = sorted({patient for file in files for patient in file.patients[0]})
    calls = connection.run("explain.alterations", gene=gene, cohort=cohort, patients=patients)

    own = next((run for run in runs if run.method == DEFAULT_METHOD), None)
    seeds = extract_seeds(connection, sources_of(holdings, own or runs[0], InputKind.SEEDS))
    working: dict[str, object] = {}
    sources: list[Influence] = []
    if own is not None:
        table = read_table(connection, own)
        working = next(iter(table[table["gene"] == gene].to_dict("records")), {})
        if "network_part" in table and not own.stale and (network := network_of(extractor, own)):
            sources = influences(network, table, seeds if "seed_part" in table else names([]), gene)
    partners = sorted({*seeds, *(source.gene for source in sources)})
    terms = connection.run("explain.shared_terms", gene=gene, partners=partners, limit=_TERMS)
    return Explanation(
        gene=gene,
        description=", ".join(filter(None, map(found["facts"].get, ("name", "location")))),
        cohort=cohort + (f" ({runs[0].subtype})" if subtype else ""),
        seed=gene in set(seeds),
        patients=int(assayed_patients(files, names([gene]))[0]),
        alterations=pd.DataFrame(calls, columns=["kind", "change", "patient"]),
        working=working,
        influences=sources,
        terms=pd.DataFrame(terms, columns=["id", "name", "genes", "shared"]),
        ranks=ranks,
    )
