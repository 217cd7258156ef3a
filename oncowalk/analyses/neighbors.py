"""Which genes may be altered together only because one gain, loss or fusion involves both."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from oncowalk.analyses.layers import Layer
from oncowalk.analyses.numerics.overlaps import shared_columns
from oncowalk.model import Flags, GeneCatalog, Index, Names, names, positions
from oncowalk.model.arrays import vocabulary

_ONE_EVENT_CORRELATION = 0.5


def chromosome_names(genes: Names, catalog: GeneCatalog | None) -> Names:
    """Each gene's chromosome, or "" where it is not known."""
    if catalog is None:
        return names([""] * len(genes))
    bands = np.append(catalog.location, "")[positions(genes, catalog.genes)]
    return names(re.sub(r"[^\dXY].*", "", band) for band in bands)


def chromosomes(genes: Names, catalog: GeneCatalog | None) -> Index:
    """A number for each gene's chromosome, or -1 where it is not known."""
    return vocabulary(chromosome_names(genes, catalog))[1]


def possible_neighbors(
    layers: Sequence[Layer], genes: NDArray[np.intp], chromosome: Index
) -> Flags:
    """For each pair of ``genes``, whether one copy-number event or fusion could have altered both.

    It could if some patient may have a gain or loss of both, unless they are known to lie on
    different chromosomes. Gains and losses that correlate above 0.5 overrule that knowledge,
    since an ambiguous symbol can put a gene on the wrong chromosome.

    Parameters
    ----------
    layers
        The cohort's calls; at least one layer.
    genes
        The rows to compare.
    chromosome
        From :func:`chromosomes`, for every row.

    Examples
    --------
    >>> from scipy.sparse import csr_array
    >>> calls, every = csr_array([[1.0, 1, 0], [0, 1, 1], [1, 0, 1]]), np.ones((1, 3), dtype=bool)
    >>> gains = Layer("amplifications", calls, every, every, segmental=True)
    >>> possible_neighbors([gains], np.arange(3), np.array([8, 8, 17]))[0, 1:].tolist()
    [True, False]
    """
    surely, maybe = np.zeros((2, len(genes), layers[0].calls.shape[1]), dtype=bool)
    for layer in layers:
        surely |= layer.altered(genes) & layer.segmental
        maybe |= layer.altered(genes) & (layer.segmental or layer.mixed)
    centered = surely - surely.mean(axis=1, keepdims=True)
    spread = np.linalg.norm(centered, axis=1)
    alike = centered @ centered.T > _ONE_EVENT_CORRELATION * np.outer(spread, spread)
    for partners in (layer.partners for layer in layers if layer.partners is not None):
        alike |= partners[genes][:, genes].toarray() > 0
    own = chromosome[genes]
    apart = (own[:, None] != own) & np.outer(own >= 0, own >= 0)
    return alike | ((shared_columns(maybe, maybe) > 0) & ~apart)
