"""Take a method's network, seeds and alterations from its inputs, or say what is missing."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from oncowalk.errors import MissingDataError
from oncowalk.model import Alterations, Floats, Index, Inputs, Names, Network, names, positions
from oncowalk.ranking.numerics.walks import blocks


def network_of(inputs: Inputs) -> Network:
    """The network or subgraph to rank on, which must have an edge."""
    if inputs.network is None or not len(inputs.network):
        raise MissingDataError(
            "The network or subgraph has no edges. Check that the network and the cohort's data "
            "name genes alike, or use --subgraph whole."
        )
    return inputs.network


def seeds_in(genes: Names, seeds: Names) -> Index:
    """The positions in ``genes`` of the seeds that are among them, ascending and distinct."""
    found = np.flatnonzero(positions(genes, names(set(seeds))) >= 0)
    if not len(found):
        examples = f" ({', '.join(seeds[:3])}{', ...' * (len(seeds) > 3)})" * (len(seeds) > 0)
        raise MissingDataError(
            f"No seed{examples} is among the {len(genes):,} genes of the network or subgraph. "
            "Load seeds that it holds with `oncowalk load seeds`; if the two spell genes "
            "differently, `oncowalk load genes` reconciles them."
        )
    return found.astype(np.int32)


def seed_blocks(genes: Names, seed_sets: Sequence[Names]) -> Iterator[Floats]:
    """Genes × seed sets, 1 for a seed and 0 otherwise, a block of sets at a time."""
    for block in blocks(len(seed_sets), len(genes)):
        seeded = np.zeros((len(genes), block.stop - block.start))
        for column, seeds in enumerate(seed_sets[block]):
            seeded[seeds_in(genes, seeds), column] = 1
        yield seeded


def altered_patients_of(genes: Names, calls: Alterations) -> NDArray[np.int64]:
    """The number of patients in whom each gene is altered; some gene must have one."""
    patients = calls.patients_with(genes)
    if not patients.any():
        raise MissingDataError(
            f"None of the {len(genes):,} genes to be ranked is altered in the cohort. Check the "
            "file given to `oncowalk load mutations`; if it spells genes differently from the "
            "network, `oncowalk load genes` reconciles them."
        )
    return patients
