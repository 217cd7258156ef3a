"""Genes that a ranking is asked to find without being given them."""

from dataclasses import dataclass

import numpy as np

from oncowalk.errors import MissingDataError
from oncowalk.evaluation.protocol import ProtocolOptions, Trial
from oncowalk.model import Names, names
from oncowalk.ranking.options import option


class TopShareOptions(ProtocolOptions):
    top_percent: float = option(10.0, "the top of a ranking, in per cent", low=0.01, high=100)


class SplitOptions(TopShareOptions):
    held_out: float = option(30.0, "the per cent of the seeds to hold out", low=1, high=99)
    repeats: int = option(20, "the number of random splits", low=1, high=1000)


@dataclass(frozen=True)
class Split:
    training: Names
    held_out: Names


def splits(trial: Trial, options: SplitOptions) -> list[Split]:
    """The seeds against the benchmark's other genes or, with no benchmark, random splits."""
    if trial.benchmark is not None:
        held = names(sorted(set(trial.benchmark) - set(trial.seeds)))
        if not len(held):
            raise MissingDataError(
                f"Every benchmark gene is a seed of {trial.cohort}, so none is held out. "
                "Give another list, or leave out --benchmark to split the seeds."
            )
        return [Split(trial.seeds, held)]
    return random_splits(trial, options.held_out, options.repeats, options.random())


def random_splits(
    trial: Trial, percent: float, repeats: int, random: np.random.Generator
) -> list[Split]:
    """Each holds out this share of the seeds: the nearest whole number, but never none or all."""
    seeds = require_seeds(trial, 2)
    held = min(max(int(len(seeds) * percent / 100 + 0.5), 1), len(seeds) - 1)
    orders = (random.permutation(seeds) for _ in range(repeats))
    return [Split(order[held:], order[:held]) for order in orders]


def require_seeds(trial: Trial, parts: int) -> Names:
    seeds = trial.seeds
    if len(seeds) < parts:
        raise MissingDataError(
            f"Splitting the seeds {parts} ways takes {parts} at least, and {trial.cohort} has "
            f"{len(seeds)}. Add more with `oncowalk load seeds`."
        )
    return seeds
