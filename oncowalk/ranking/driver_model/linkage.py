"""Gains or losses that keep to the same patients, and so have one cause.

On a panel, an arm's genes are called only now and then, so their rows are far from equal. Probes
that one bias misleads make their genes look changed together too, on whatever chromosome.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array
from scipy.special import pdtrc

from oncowalk.ranking.driver_model.hyperparameters import Hyperparameters
from oncowalk.ranking.driver_model.screens import Screen
from oncowalk.ranking.driver_model.segments import Segment


def linked(segments: Sequence[Segment], calls: Screen, hyper: Hyperparameters) -> list[Segment]:
    """Join each segment to a more frequent one whose patients it shares far beyond chance."""
    if len(segments) < 2:
        return list(segments)
    carriers = csr_array((np.ones(len(calls)), (calls.gene, calls.patient))).sign()
    count = carriers[[it.genes[it.log_bf.argmax()] for it in segments]].sum(axis=1)
    altered = np.sign([carriers[it.genes].sum(axis=0) for it in segments])
    group, order = np.arange(len(segments)), np.argsort(-count, kind="stable")
    least_share, least_fold, level = hyper.linkage_limits
    burden = altered.sum(axis=0)
    for number, at in enumerate(order[1:], 1):
        own, earlier = altered[at], altered[order[:number]]
        # Unstable genomes have more of everything: weigh patients by their other segments.
        weight = 1 + burden - own - earlier
        chance = (weight**2).sum(axis=1) / weight.sum(axis=1) ** 2
        shared, expected = earlier @ own, earlier.sum(axis=1) * own.sum() * chance
        p_value = pdtrc(np.maximum(shared - 1, 0), expected)
        p_value[shared < np.maximum(least_share * own.sum(), least_fold * expected)] = 1
        if p_value.min() < level / number:
            group[at] = group[order[p_value.argmin()]]
    return [
        _joined([segments[at] for at in members], count[members])
        for members in (order[group[order] == first] for first in np.unique(group))
    ]


def _joined(segments: Sequence[Segment], count: np.ndarray) -> Segment:
    """Each one's best gene trails the first's only as far as their counts differ beyond chance."""
    if len(segments) == 1:
        return segments[0]
    top = max(it.log_bf.max() for it in segments) - (count[0] - count) ** 2 / (2 * count[0])
    factors = [it.log_bf - it.log_bf.max() + own for it, own in zip(segments, top, strict=True)]
    genes = np.concatenate([it.genes for it in segments])
    return replace(segments[0], genes=genes, log_bf=np.concatenate(factors))
