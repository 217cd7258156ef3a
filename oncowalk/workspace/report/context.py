"""Set the top genes against the network, the atlas and a benchmark, and the calls against GO."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from oncowalk.analyses.gene_evidence import GeneEvidence
from oncowalk.analyses.gene_sets import GeneSets
from oncowalk.analyses.pathways import PathwaysOptions, found_in, selected_sets
from oncowalk.evaluation.metrics import precision_recall
from oncowalk.model import (
    Alterations,
    Atlas,
    Coexpression,
    Inputs,
    Names,
    Network,
    Ontology,
    Ranking,
    names,
    positions,
)
from oncowalk.ranking.driver_model.atlas.overlap import overlapping
from oncowalk.ranking.numerics.adjacency import adjacency
from oncowalk.ranking.numerics.enrichment import BIOLOGICAL_PROCESS
from oncowalk.report.content import AtlasEvidence, Benchmark, Interactions, Processes

_TERMS = 15
_PLACES = 100


def interactions(
    titles: Sequence[str], network: Network, pairs: Coexpression | None, top: Names, seeds: Names
) -> Interactions:
    """With ``pairs``, the ranking saw only the edges that they call differential."""
    rows = np.flatnonzero(positions(network.genes, top) >= 0)
    genes, seeded = network.genes[rows], positions(network.genes, seeds) >= 0
    links = adjacency(network, directed=False, self_loops=False)[rows]
    partners = np.split(links.indices, links.indptr[1:-1]) if len(rows) else []
    neighbors = {
        "gene": genes,
        "degree": np.diff(links.indptr),
        "seeds": [network.genes[found[seeded[found]]].tolist() for found in partners],
    }
    source, target = np.nonzero(np.triu(links[:, rows].toarray()))
    ends = list(zip(genes[source], genes[target], strict=True))
    seen = set(ends)
    if pairs is not None:
        kept = Network.from_pairs(ends).differential(pairs)
        seen = set(zip(kept.genes[kept.source], kept.genes[kept.target], strict=True))
    edges = pd.DataFrame(
        [(*pair, pair in seen) for pair in ends], columns=["source", "target", "seen"]
    )
    return Interactions(titles, edges, pairs is not None, pd.DataFrame(neighbors))


def processes(inputs: Inputs, ontology: Ontology, count_all: bool) -> Processes:
    """The test of ``analyze pathways``. No ranking enters it, since GO may have shaped that."""
    evidence = GeneEvidence.of(inputs, count_all=count_all)
    sets = GeneSets.of_terms(ontology, evidence.genes, BIOLOGICAL_PROCESS)
    table = found_in(selected_sets(sets, evidence, PathwaysOptions())[0].query("folded_into == ''"))
    best = table[["q_value", "tail_q_value"]].min(axis=1).nsmallest(_TERMS).index
    terms = table[table.index.isin(best)]
    leading = terms[["drivers", "tail_genes"]].to_numpy()
    genes = [", ".join(filter(None, both)).split(", ") if any(both) else [] for both in leading]
    columns = terms[["id", "pathway", "size", "q_value", "tail_q_value"]]
    shown = columns.rename(columns={"pathway": "name"}).reset_index(drop=True)
    return Processes(len(table), shown.assign(hits=list(map(len, genes)), genes=genes))


def atlas_evidence(atlas: Atlas, calls: Alterations, ranked: Names) -> AtlasEvidence:
    atlas = atlas.about(calls.genes)
    others, selected = ~overlapping(atlas, calls), atlas.selected
    genes, cohorts = atlas.genes[selected.gene], atlas.cohorts[selected.cohort]
    rows = np.flatnonzero(others[selected.cohort] & (positions(genes, ranked) >= 0))
    rows = rows[np.argsort(selected.q_value[rows], kind="stable")]
    table = pd.DataFrame({"gene": genes[rows], "cohort": cohorts[rows]})
    return AtlasEvidence(int(others.sum()), table)


def recovery(
    tables: Mapping[str, pd.DataFrame], listed: Names, seeds: Names, top: int
) -> Benchmark:
    """How well each ranking finds the list: whole, and where there are seeds, without them."""
    places = np.arange(1, max(top, _PLACES) + 1)
    readings = {"all": None} | ({"new": seeds} if len(seeds) else {})
    curves, scores = [], []
    for method, table in tables.items():
        best = table[table["rank"] <= len(places) + len(seeds)]
        ranking = Ranking(names(best["gene"]), best["score"].to_numpy())
        for reading, excluded in readings.items():
            found = precision_recall(ranking, listed, exclude=excluded, top=len(places))
            points = {"top": places, "precision": found.precision, "recall": found.recall}
            curves.append(pd.DataFrame({"method": method, "reading": reading} | points))
            scores.append(
                (method, reading, found.hits[-1], found.benchmark_size, found.average_precision)
            )
    columns = ["method", "reading", "hits", "size", "average_precision"]
    return Benchmark(
        len(listed), len(places), pd.concat(curves).dropna(), pd.DataFrame(scores, columns=columns)
    )
