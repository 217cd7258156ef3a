"""How far ranks move when the patients are resampled."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from oncowalk.model import Alterations, Flags, Floats, positions
from oncowalk.model.arrays import vocabulary
from oncowalk.model.rankings import tied_ranks

TOP = 100


def resamples(files: Sequence[Alterations], count: int, seed: int) -> Iterator[list[Alterations]]:
    """Patients drawn with replacement, each kept once: a copy's variants would look recurrent."""
    patients = vocabulary(np.concatenate([file.samples.patient for file in files]))[0]
    owners = [positions(file.samples.patient, patients) for file in files]
    random = np.random.default_rng(seed)
    carriers = np.concatenate(
        [owner[file.sample[file.altering]] for file, owner in zip(files, owners, strict=True)]
    )
    while count:
        drawn = np.zeros(len(patients), dtype=bool)
        drawn[random.integers(len(patients), size=len(patients))] = True
        if drawn[carriers].any() or not len(carriers):
            count -= 1
            yield [file.of_samples(drawn[owner]) for file, owner in zip(files, owners, strict=True)]


def resampled_ranks(score: Floats, altered: Flags) -> NDArray[np.int32]:
    """Ranks in one resample; the genes that it leaves unaltered all come last."""
    ranks = tied_ranks(np.where(altered, score, -np.inf))
    return np.where(altered, ranks, len(score)).astype(np.int32)


def stability(ranks: Sequence[NDArray[np.int32]]) -> dict[str, NDArray[np.generic]]:
    """The 5th and 95th percentiles of each gene's ranks, and how often it is in the top 100."""
    table = np.array(ranks)
    low, high = np.quantile(table, [0.05, 0.95], axis=0, method="nearest").astype(np.int64)
    return {"rank_low": low, "rank_high": high, f"top{TOP}_share": (table <= TOP).mean(axis=0)}
