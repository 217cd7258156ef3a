"""Which seeds and selected genes a gene's network prior comes from."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from oncowalk.model import Names, Network, names, positions
from oncowalk.ranking.driver_model.evidence import VARIANT_PARTS
from oncowalk.ranking.driver_model.hyperparameters import DEFAULTS, Hyperparameters
from oncowalk.ranking.driver_model.prior import Sources, Walk


@dataclass(frozen=True)
class Influence:
    """One source of the walk that reaches a gene."""

    gene: str
    seed: bool
    """A source that is not a seed is there for its own evidence of selection."""
    share: float
    """Its share of all that reaches the gene."""
    path: tuple[str, ...]
    """From the source to the gene: their link, or else the two steps that carry most."""


def influences(
    network: Network,
    table: pd.DataFrame,
    seeds: Names,
    gene: str,
    top: int = 5,
    hyper: Hyperparameters = DEFAULTS,
) -> list[Influence]:
    """The ``top`` sources, largest share first; none for a gene outside the network.

    ``table`` is the ``Ranking.table()`` of a run on this network, with these seeds and ``hyper``.
    """
    target = int(positions(names([gene]), network.genes)[0])
    if target < 0:
        return []
    evidence = table[[part for part in (*VARIANT_PARTS, "atlas_calls_part") if part in table]].sum(
        axis=1
    )
    sources = Sources.of(names(table["gene"]), evidence.to_numpy(dtype=float), seeds, hyper)
    walk = Walk.on(network, hyper)
    links = walk.links[[target]].toarray().ravel()
    onward = links * walk.per_link
    arriving = walk.mixed(links, walk.links @ onward)
    arriving[target] = 0
    carried = arriving * sources.among(network.genes)
    found, seeded = [], set(seeds)
    for source in np.argsort(-carried, kind="stable")[: min(top, np.count_nonzero(carried))]:
        between = [] if links[source] else [np.argmax(walk.links[[source]].toarray() * onward)]
        path = tuple(network.genes[step] for step in (source, *between, target))
        share = float(carried[source] / carried.sum())
        found.append(Influence(path[0], path[0] in seeded, share, path))
    return found
