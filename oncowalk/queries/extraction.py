"""Read a cohort's network and seeds out of the graph."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from oncowalk.model import Names, Network, names, positions
from oncowalk.model.arrays import in_use
from oncowalk.queries.store.connection import Connection
from oncowalk.queries.store.sources import Source


def extract_network(
    connection: Connection, networks: Sequence[Source], coexpression: Source | None = None
) -> Network:
    """The union of the networks; given ``coexpression``, only its differential pairs."""
    statement, pairs = "extraction.whole", {}
    if coexpression is not None:
        statement = "extraction.differential"
        pairs = {"cohort": coexpression.cohort, "coexpression": coexpression.id}
    parts = []
    with connection.transaction() as transaction:  # Element ids hold within one transaction only.
        (genes,) = transaction.run("extraction.symbols")
        ids = names(genes["ids"])
        for network in networks:
            (edges,) = transaction.run(
                statement, network=network.id, weighted=network.weighted, **pairs
            )
            degrees = np.array([len(targets) for targets in edges["targets"]], dtype=np.intp)
            source = np.repeat(positions(names(edges["sources"]), ids), degrees)
            target = positions(names(chain.from_iterable(edges["targets"])), ids)
            symbols, moved = in_use(names(genes["symbols"]), source, target)
            weights = chain.from_iterable(edges["weights"])
            weight = np.fromiter(weights, np.float64) if network.weighted else None
            parts.append(
                Network(symbols, moved[source], moved[target], weight, bool(network.directed))
            )
    return Network.union(parts)


def extract_seeds(connection: Connection, sets: Sequence[Source]) -> Names:
    if not sets:
        return names([])
    ids = [source.id for source in sets]
    (row,) = connection.run("extraction.seeds", cohort=sets[0].cohort, sets=ids)
    return names(sorted(row["symbols"]))
