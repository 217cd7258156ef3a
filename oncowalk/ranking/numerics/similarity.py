"""Correlations between all genes, a block at a time: the matrix is never held whole."""

from concurrent.futures import Executor

import numpy as np
from numpy.typing import NDArray

from oncowalk.model import Floats, Index

Singles = NDArray[np.float32]
BLOCK_CELLS = 1 << 21
SAMPLED_PAIRS = 1 << 17


def unit_profiles(values: NDArray[np.floating]) -> Floats:
    """The rows centred and of length 1, so that their dot products are Pearson correlations."""
    profiles = values - values.mean(axis=1, keepdims=True, dtype=np.float64)
    profiles /= np.linalg.norm(profiles, axis=1, keepdims=True)
    return profiles


def row_blocks(rows: Index, columns: int) -> list[Index]:
    """``rows`` in runs whose correlations with ``columns`` genes take a few megabytes."""
    height = max(min(BLOCK_CELLS // columns, columns // 16), 16)
    return [rows[first : first + height] for first in range(0, len(rows), height)]


def median_correlation(profiles: Singles, pool: Executor) -> float:
    """The exact median over all pairs of different genes.

    A sample of pairs brackets it; one pass then counts the pairs below and keeps those inside.
    """
    size = len(profiles)
    pairs = size * (size - 1) // 2
    low, high = _bracket(profiles) if pairs > SAMPLED_PAIRS else (-2.0, 2.0)

    def split(rows: Index) -> tuple[int, Singles]:
        block = profiles[rows] @ profiles[rows[0] :].T
        block[:, : len(rows)][np.tri(len(rows), dtype=bool)] = np.inf
        return int(np.count_nonzero(block < low)), block[(block >= low) & (block <= high)]

    while True:
        parts = list(pool.map(split, row_blocks(np.arange(size, dtype=np.int32), size)))
        inside = np.concatenate([values for _, values in parts])
        middle = np.array([(pairs - 1) // 2, pairs // 2]) - sum(below for below, _ in parts)
        if middle[0] >= 0 and middle[1] < len(inside):
            inside.partition(middle)
            return float(inside[middle].mean(dtype=np.float64))
        low, high = low - 0.1, high + 0.1


def _bracket(profiles: Singles) -> tuple[float, float]:
    random, sample = np.random.default_rng(0), []
    for _ in range(SAMPLED_PAIRS // len(profiles) + 1):
        sample.append(np.einsum("ij,ij->i", profiles, random.permutation(profiles)))
    low, high = np.quantile(sample, [0.49, 0.51])
    return float(low) - 1e-6, float(high) + 1e-6


def closest(
    profiles: Singles, rows: Index, count: int, known: Index
) -> tuple[NDArray[np.intp], Singles]:
    """For each of ``rows``, the ``count`` most correlated other genes not in its row of ``known``.

    Returns the genes and their correlations, closest first.
    """
    block = profiles[rows] @ profiles.T
    np.put_along_axis(block, np.column_stack([rows, known]), -2, axis=1)
    genes = np.argpartition(block, -count, axis=1)[:, -count:]
    values = np.take_along_axis(block, genes, axis=1)
    order = np.argsort(-values, axis=1)
    return np.take_along_axis(genes, order, axis=1), np.take_along_axis(values, order, axis=1)
