"""The best connected set of high-scoring genes, in a network and with its scores permuted.

A set's score is its log likelihood ratio plus the log chance that a random walk assembles it. A
gene v that joins it adds

    score(v) + log Σ over its neighbours m among the members of 1/degree(m)

The sum is the heat that one step of diffusion brings it. A hub has little for each neighbour, and
a member's own score does not enter, so neither a hub nor a strong driver draws in passengers.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from oncowalk.model import Flags, Floats, Index
from oncowalk.ranking.kernels.compilation import kernel

_STARTS = 100
"""Modules grow from this many of the best genes."""
_GIVE_UP = 5.0
"""Growth stops once the score is this far below its best."""
_BATCH, _ENOUGH = 100, 50
"""Permutations stop after the batch in which so many have done as well as the real scores."""


@dataclass(frozen=True)
class Subnetwork:
    members: Index
    p_value: float
    """The share of permutations whose best module is as good, which allows for the search."""


def best_subnetwork(
    edges: csr_array,
    score: Floats,
    usable: Flags,
    stratum: NDArray[np.intp],
    *,
    of_size: Floats,
    permutations: int,
    random: np.random.Generator,
) -> Subnetwork | None:
    """Grow modules greedily, then do the same with scores permuted within each stratum.

    Parameters
    ----------
    edges
        A symmetric adjacency matrix without self-loops.
    score
        Each gene's log likelihood ratio.
    usable
        The genes that may be in a module; the time taken grows with their edges.
    stratum
        Genes of one number are exchangeable.
    of_size
        What is added to the score of a module of 0, 1, 2… genes; −∞ rules a size out.
    permutations, random
        The size of the null, and its source.

    Examples
    --------
    >>> ring = csr_array(np.roll(np.eye(90), 1, 0) + np.roll(np.eye(90), -1, 0))
    >>> hot, alike, random = np.arange(90) < 4, np.zeros(90, int), np.random.default_rng(0)
    >>> found = best_subnetwork(
    ...     ring, 3.0 * hot, hot, alike, of_size=np.zeros(9), permutations=99, random=random
    ... )
    >>> sorted(found.members.tolist()), found.p_value
    ([0, 1, 2, 3], 0.01)
    """
    hot = np.flatnonzero(usable)[np.argsort(-score[usable], kind="stable")].astype(np.int32)
    given = edges.indptr.astype(np.int32), edges.indices.astype(np.int32), np.exp(score[hot])
    found, members = _search(*given, hot, of_size)
    if not len(members):
        return None
    pools = [
        (np.flatnonzero(stratum == number).astype(np.int32), np.flatnonzero(stratum[hot] == number))
        for number in np.unique(stratum[hot])
    ]
    done = as_good = 0
    while done < permutations and as_good < _ENOUGH:
        places = np.empty((min(_BATCH, permutations - done), len(hot)), dtype=np.int32)
        for pool, own in pools:
            places[:, own] = _draws(pool, random.random((len(places), len(own))))
        as_good += sum(_search(*given, row, of_size)[0] >= found - 1e-9 for row in places)
        done += len(places)
    return Subnetwork(hot[members], (as_good + 1) / (done + 1))


def core(edges: csr_array, score: Floats, members: Index, least: float, fewest: int) -> Index:
    """The members less those that add under ``least`` to the rest, unless they hold it together.

    Examples
    --------
    >>> path = csr_array(np.eye(4, k=1) + np.eye(4, k=-1))
    >>> core(path, np.array([5.0, 0, 5, 0]), np.arange(4), 1, 2).tolist()
    [0, 1, 2]
    """
    degree = np.diff(edges.indptr)
    while len(members) > fewest:
        links = edges[members][:, members].toarray()
        heat = links @ (1 / degree[members])
        gain = score[members] + np.log(heat)
        for weakest in np.argsort(gain)[: np.count_nonzero(gain < least)]:
            rest = np.arange(len(members)) != weakest
            if connected_components(csr_array(links[rest][:, rest]), directed=False)[0] == 1:
                members = members[rest]
                break
        else:
            break
    return members


@kernel()
def _draws(pool: Index, uniform: Floats) -> Index:
    """A sample without replacement for each row, by partial shuffles of ``pool``."""
    drawn = np.empty(uniform.shape, dtype=np.int32)
    for row in range(uniform.shape[0]):
        for at in range(uniform.shape[1]):
            other = at + int(uniform[row, at] * (len(pool) - at))
            pool[at], pool[other] = pool[other], pool[at]
            drawn[row, at] = pool[at]
    return drawn


@kernel()
def _search(
    starts: Index, neighbors: Index, odds: Floats, places: Index, of_size: Floats
) -> tuple[float, Index]:
    """The best score and its members, with the genes of these ``odds`` at these ``places``."""
    count, reach = len(places), 0
    slot, degree = np.full(len(starts) - 1, -1, dtype=np.int32), np.empty(count)
    for gene in range(count):
        slot[places[gene]] = gene
        degree[gene] = starts[places[gene] + 1] - starts[places[gene]]
        reach += int(degree[gene])
    first, linked = np.zeros(count + 1, dtype=np.int32), np.empty(reach, dtype=np.int32)
    for gene in range(count):
        end = first[gene]
        for edge in range(starts[places[gene]], starts[places[gene] + 1]):
            if slot[neighbors[edge]] >= 0:
                linked[end] = slot[neighbors[edge]]
                end += 1
        first[gene + 1] = end

    members = np.empty(len(of_size) - 1, dtype=np.int32)
    heat, reached = np.zeros(count), np.empty(count, dtype=np.int32)
    best, kept = -np.inf, members[:0].copy()
    for start in range(min(count, _STARTS)):
        members[0] = start
        score, size = _grow(first, linked, odds, degree, members, of_size, heat, reached)
        if score > best:
            best, kept = score, members[:size].copy()
    return best, kept


@kernel()
def _grow(
    first: Index,
    linked: Index,
    odds: Floats,
    degree: Floats,
    members: Index,
    of_size: Floats,
    heat: Floats,
    reached: Index,
) -> tuple[float, int]:
    """Fill ``members`` from its first; the best score on the way, and how many genes gave it.

    ``heat`` and ``reached`` are working space. A walk starts at a gene in proportion to its degree.
    """
    newest, size, touched = members[0], 1, 1
    total, best, best_size = np.log(odds[newest] * max(degree[newest], 1.0)), -np.inf, 0
    reached[0] = newest
    while size < len(members) and total + of_size[-1] > best - _GIVE_UP:
        heat[newest] = -np.inf
        for edge in range(first[newest], first[newest + 1]):
            gene = linked[edge]
            if heat[gene] == 0:
                reached[touched] = gene
                touched += 1
            heat[gene] += 1 / degree[newest]
        gain = 0.0
        for at in range(touched):
            if odds[reached[at]] * heat[reached[at]] > gain:
                gain, newest = odds[reached[at]] * heat[reached[at]], reached[at]
        if gain == 0:
            break
        members[size] = newest
        total, size = total + np.log(gain), size + 1
        if total + of_size[size] > best:
            best, best_size = total + of_size[size], size
    for at in range(touched):
        heat[reached[at]] = 0
    return best, best_size
