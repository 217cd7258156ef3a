"""A stored ranking with the network that it was made on, as a graph to export."""

import numpy as np
import pandas as pd

from oncowalk.model import Coexpression, InputKind, Names, Network, positions
from oncowalk.queries.store.runs import Run, read_table
from oncowalk.report.graphml import Graph
from oncowalk.workspace.contents import Contents
from oncowalk.workspace.lookup import staleness, stored_run
from oncowalk.workspace.naming import listing, slug
from oncowalk.workspace.planning.extractor import Extractor
from oncowalk.workspace.planning.provenance import network_of, seeds_of, sources_of
from oncowalk.workspace.requests import ExportRequest

_CORRELATIONS = ("differential", "r_tumor", "r_normal", "q_change")


def ranked_graph(contents: Contents, request: ExportRequest) -> Graph:
    run = stored_run(contents, request.cohort, request.method, request.subtype)
    nodes = _nodes(contents, run, request.top)
    notes = [f"{staleness(run)} The edges are those now loaded."] if run.stale else []
    network = network_of(Extractor(contents), run)
    if network is None:
        network = Network.from_pairs([])
        notes.append("No network is loaded, so there are no edges.")
    network = _among(network, nodes["name"].to_numpy(dtype=object))
    ends = {"source": network.genes[network.source], "target": network.genes[network.target]}
    edges = pd.DataFrame(ends).assign(interaction="interacts")
    if network.weight is not None:
        edges["weight"] = network.weight
    pairs = sources_of(contents, run, InputKind.COEXPRESSION)
    if len(pairs) == 1 and run.subtype is None:
        edges = edges.join(_correlations(network, contents.coexpression(pairs[0])))
    facts = {
        "cohort": run.cohort,
        "subtype": run.subtype or "",
        "method": run.label,
        "options": run.options,
        "networks": listing(source.name for source in sources_of(contents, run, InputKind.NETWORK)),
        "inputs": "; ".join(run.inputs),
        "ranked": f"{run.created} by oncowalk {run.version}",
    }
    name = run.score_property.removesuffix("_score")
    return Graph(name, nodes, edges, network.directed, facts, notes)


def _nodes(contents: Contents, run: Run, top: int | None) -> pd.DataFrame:
    table = read_table(contents.connection, run).iloc[:top]
    genes = table.pop("gene").to_numpy(dtype=object)
    seeds = seeds_of(contents, run)
    table.insert(0, "name", genes)
    table["seed"] = positions(genes, seeds) >= 0
    if (catalog := contents.catalog) is not None:
        table["description"] = np.append(catalog.name, "")[positions(genes, catalog.genes)]
    for other in contents.runs_of(run.cohort, run.subtype):
        if other is not run:
            ranks = read_table(contents.connection, other).set_index("gene")["rank"]
            table[f"{slug(other.label)}_rank"] = table["name"].map(ranks).astype("Int64")
    return table


def _among(network: Network, genes: Names) -> Network:
    return network.renamed(np.where(positions(network.genes, genes) >= 0, network.genes, ""))


def _correlations(network: Network, pairs: Coexpression) -> pd.DataFrame:
    """A row for each edge, empty where its pair was not measured."""
    place = positions(pairs.genes, network.genes)

    def keys(one: np.ndarray, other: np.ndarray) -> list[np.ndarray]:
        return [np.minimum(one, other), np.maximum(one, other)]

    index = pd.MultiIndex.from_arrays(keys(place[pairs.source], place[pairs.target]))
    known = pd.DataFrame({name: getattr(pairs, name) for name in _CORRELATIONS}, index)
    known = known[index.get_level_values(0) >= 0].astype({"differential": "boolean"})
    table = known.reindex(pd.MultiIndex.from_arrays(keys(network.source, network.target)))
    return table.reset_index(drop=True).dropna(axis=1, how="all")
