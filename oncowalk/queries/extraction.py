"""Read networks, coexpression and seeds out of the graph, with whatever analysts have edited."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from oncowalk.errors import InputError
from oncowalk.model import Coexpression, GeneList, Names, Network, names
from oncowalk.model.arrays import in_use
from oncowalk.model.graph import COHORT, GENE, Edges, EdgeType, Ends
from oncowalk.queries.statements import filled
from oncowalk.queries.store.connection import Connection
from oncowalk.queries.store.edges import EdgeFilter, NodeKeys, read_edges

_STATISTICS = ("r_tumor", "p_tumor", "r_normal", "p_normal", "q_change")


def _interactions(network: Network) -> Edges:
    weight = np.ones(len(network), dtype=np.int8) if network.weight is None else network.weight
    ends = (Ends(network.genes, end) for end in (network.source, network.target))
    return Edges(next(ends), next(ends), {"weight": weight})


def _pairs(pairs: Coexpression) -> Edges:
    columns = {name: getattr(pairs, name) for name in COEXPRESSED.properties}
    return Edges(Ends(pairs.genes, pairs.source), Ends(pairs.genes, pairs.target), columns)


def _seeds(seeds: GeneList) -> Edges:
    return Edges(Ends(seeds.genes, np.arange(len(seeds), dtype=np.int32)), None)


SEED_OF = EdgeType("SEED_OF", GENE, COHORT, _seeds, named_by="set")
INTERACTS = EdgeType("INTERACTS", GENE, GENE, _interactions, {"weight": float}, "network")
COEXPRESSED = EdgeType(
    "COEXPRESSED",
    GENE,
    GENE,
    _pairs,
    {"differential": bool} | dict.fromkeys(_STATISTICS, float),
    "dataset",
)


def extract_network(
    connection: Connection, networks: Sequence[EdgeFilter], pairs: EdgeFilter | None, edited: bool
) -> Network:
    """The union of the networks, a filter each; given ``pairs``, only the differential ones.

    Once networks are ``edited``, one that was loaded without weights may have some.
    """
    statement = filled(
        "extraction.differential" if pairs else "extraction.whole",
        interacts=EdgeFilter.condition(INTERACTS, "r", "network"),
        coexpressed=EdgeFilter.condition(COEXPRESSED, "c", "pairs"),
    )
    cut = {"cohort": pairs.chosen[0].cohort, "pairs": pairs.parameters} if pairs else {}
    parts = []
    with connection.transaction() as transaction:
        genes = NodeKeys(transaction, GENE, None)
        for only in networks:
            (network,) = only.chosen
            (edges,) = transaction.run(
                statement, network=only.parameters, weighted=network.weighted or edited, **cut
            )
            source = genes.ends(edges["sources"], edges["targets"])
            target = genes.positions(chain.from_iterable(edges["targets"]))
            kept, weight = (source >= 0) & (target >= 0), None
            if network.weighted or edited:
                weight = np.fromiter(chain.from_iterable(edges["weights"]), np.float64)[kept]
                if not (np.isfinite(weight) & (weight >= 0)).all():
                    raise InputError(
                        "An INTERACTS edge was given a weight that is negative or not finite.\n"
                        "Mend that edge in Cypher, or delete it."
                    )
                weight = weight if network.weighted or (weight != 1).any() else None
            source, target = source[kept], target[kept]
            symbols, moved = in_use(genes.keys, source, target)
            directed = bool(network.directed)
            parts.append(Network(symbols, moved[source], moved[target], weight, directed))
    return Network.union(parts)


def extract_coexpression(connection: Connection, only: EdgeFilter) -> Coexpression:
    parts = list(read_edges(connection, COEXPRESSED, only.chosen[0].cohort, only))
    genes = parts[0].start.keys if parts else names([])
    none = np.empty(0, dtype=np.int32)
    source = np.concatenate([none, *(part.start.index for part in parts)])
    target = np.concatenate([none, *(part.end.index for part in parts if part.end)])
    columns = {
        name: np.concatenate([none.astype(kind), *(part.columns[name] for part in parts)])
        for name, kind in COEXPRESSED.properties.items()
    }
    return Coexpression(genes, source, target, **columns).renamed(genes)


def extract_seeds(connection: Connection, cohort: str, only: EdgeFilter) -> Names:
    starts = (edges.start for edges in read_edges(connection, SEED_OF, cohort, only))
    return names(sorted({gene for keys, index in starts for gene in keys[index]}))
