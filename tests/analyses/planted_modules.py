"""Weak selection, planted in connected genes of a cohort."""

from dataclasses import replace

import numpy as np

from oncowalk.model import Alterations, names, positions
from tests.ranking.planted_faults import taken


def connected(edges, allowed, size, random):
    """Genes grown from any allowed one: each is a random neighbour of a random member."""
    while True:
        members = [random.choice(np.flatnonzero(allowed))]
        for _ in range(20 * size):
            member = random.choice(members)
            neighbors = edges.indices[edges.indptr[member] : edges.indptr[member + 1]]
            if len(neighbors) and allowed[new := random.choice(neighbors)] and new not in members:
                members.append(new)
            if len(members) == size:
                return np.array(members)


def with_selection(calls, genes, lengths, share, random):
    """Each gene altered in that share more of the tumours, by the cohort's usual kinds of call."""
    count = round(share * len(calls.samples))
    own = positions(genes, calls.genes)
    tumors = [
        random.choice(
            np.setdiff1d(np.arange(len(calls.samples)), calls.sample[calls.gene == gene]),
            count,
            replace=False,
        )
        for gene in own
    ]
    which = np.repeat(np.arange(len(genes)), count)
    extra = replace(
        taken(calls, random.choice(np.flatnonzero(calls.altering), len(which))),
        flags=None,
        genes=names(genes),
        gene=which.astype(np.int32),
        sample=np.concatenate(tumors).astype(np.int32),
        residue=random.integers(1, np.maximum(lengths[which] // 3, 2)).astype(np.int32),
    )
    return replace(Alterations.joined([calls, extra]), assay="variants")


def scrambled(calls, spared, seed=0):
    """Each call moved to a random gene, but for those of ``spared``."""
    kept = positions(calls.genes, names(spared)) >= 0
    moved = np.random.default_rng(seed).choice(np.flatnonzero(~kept), len(calls))
    return replace(calls, gene=np.where(kept[calls.gene], calls.gene, moved).astype(np.int32))
