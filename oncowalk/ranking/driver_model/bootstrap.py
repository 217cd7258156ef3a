"""How far ranks move when the patients are resampled."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from oncowalk.model import Alterations, Flags, Floats, Names, positions
from oncowalk.model.arrays import vocabulary
from oncowalk.model.rankings import tied_ranks
from oncowalk.ranking.driver_model.evidence import Evidence

TOP = 100


class Resampler:
    """Draws patients with replacement, each kept once: a copy's variants would look recurrent."""

    def __init__(self, files: Sequence[Alterations], genes: Names) -> None:
        self._files, self._genes = files, len(genes)
        self._patients = vocabulary(np.concatenate([file.samples.patient for file in files]))[0]
        self._owners = [positions(file.samples.patient, self._patients) for file in files]
        carried = (
            (
                owner[file.sample[file.altering]],
                positions(file.genes, genes)[file.gene[file.altering]],
            )
            for file, owner in zip(files, self._owners, strict=True)
        )
        self._carrier, self._gene = map(np.concatenate, zip(*carried, strict=True))

    def draws(self, count: int, seed: int) -> Iterator[Flags]:
        """Which patients each resample holds; some of them has an altered gene."""
        random, size = np.random.default_rng(seed), len(self._patients)
        while count:
            drawn = np.zeros(size, dtype=bool)
            drawn[random.integers(size, size=size)] = True
            if drawn[self._carrier].any() or not len(self._carrier):
                count -= 1
                yield drawn

    def altered(self, drawn: Flags) -> Flags:
        return np.bincount(self._gene[drawn[self._carrier]], minlength=self._genes) > 0

    def evidence(
        self, whole: Evidence, drawn: Flags, weigh: Callable[[Sequence[Alterations]], Evidence]
    ) -> Evidence:
        """Yet to be ``weighed``. Variants keep their background; ``weigh`` serves other calls."""
        fits = [fit.of_patients(drawn) for fit in whole.fits if drawn[fit.calls.patient].any()]
        others = [
            file.of_samples(drawn[owner])
            for file, owner in zip(self._files, self._owners, strict=True)
            if file.assay != "variants"
        ]
        rest = weigh(others) if others else whole
        return replace(
            rest, fits=fits, traits=whole.traits, assayed=whole.assayed, unseen=whole.unseen
        )


def resampled_ranks(score: Floats, altered: Flags) -> NDArray[np.int32]:
    """Ranks in one resample; the genes that it leaves unaltered all come last."""
    ranks = tied_ranks(np.where(altered, score, -np.inf))
    return np.where(altered, ranks, len(score)).astype(np.int32)


def stability(ranks: Sequence[NDArray[np.int32]]) -> dict[str, NDArray[np.generic]]:
    """The 5th and 95th percentiles of each gene's ranks, and how often it is in the top 100."""
    table = np.array(ranks)
    low, high = np.quantile(table, [0.05, 0.95], axis=0, method="nearest").astype(np.int64)
    return {"rank_low": low, "rank_high": high, f"top{TOP}_share": (table <= TOP).mean(axis=0)}
