"""Set a ranking's top genes against the network, the Gene Ontology and a benchmark."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from oncowalk.evaluation.metrics import precision_recall
from oncowalk.model import Coexpression, Names, Network, Ontology, Ranking, names, positions
from oncowalk.ranking.numerics.adjacency import adjacency
from oncowalk.ranking.numerics.enrichment import (
    BIOLOGICAL_PROCESS,
    annotation_matrix,
    enriched_terms,
)
from oncowalk.report.content import Benchmark, Interactions, Processes

_TERMS = 15
_SAME_TERM = 0.5
"""A term whose top genes overlap a better term's by more than this (Jaccard) repeats it."""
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


def processes(ontology: Ontology, top: Names, ranked: Names) -> Processes:
    found = enriched_terms(ontology, top, ranked)
    annotated = annotation_matrix(ontology, top, namespace=BIOLOGICAL_PROCESS)
    members = annotated[:, positions(found.terms, ontology.terms)].toarray().T
    kept: list[int] = []
    for row, genes in enumerate(members):
        both, either = (members[kept] & genes).sum(axis=1), (members[kept] | genes).sum(axis=1)
        if len(kept) < _TERMS and not (both > _SAME_TERM * either).any():
            kept.append(row)
    columns = {name: found.columns[name][kept] for name in ("name", "size", "hits", "q_value")}
    listed = [top[members[row]].tolist() for row in kept]
    terms = pd.DataFrame({"id": found.terms[kept], **columns, "genes": listed})
    return Processes(len(found.terms), terms)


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
