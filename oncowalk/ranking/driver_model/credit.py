"""Share out the evidence of gains, losses and fusions among the genes that may drive them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit, logsumexp, softmax

from oncowalk.model import Floats, Index, Names
from oncowalk.ranking.driver_model.hyperparameters import Hyperparameters
from oncowalk.ranking.driver_model.segments import FUSION_PART, Segment

_EVENTS = {"oncogene": "gain", "suppressor": "loss", "": "gain or loss"}


@dataclass(frozen=True)
class Contest:
    """An event that more likely than not has a driver, but no gene that is clearly it."""

    event: str
    genes: Index
    """The likeliest first: those with a fair share of it, and at least two."""
    among: int
    """How many genes it takes to be as sure of holding the driver as of a gene that is called."""

    @classmethod
    def among_segments(
        cls, segments: Sequence[Segment], log_odds: Floats, hyper: Hyperparameters
    ) -> list[Self]:
        """The surest events come first."""
        found = []
        for segment in segments:
            logs = segment.log_posterior(log_odds)
            order = np.argsort(-logs, kind="stable")
            shares = softmax(logs)[order]
            among = 1 + int(np.searchsorted(np.cumsum(shares), 1 - hyper.driver_fdr))
            if (total := logsumexp(logs)) > 0 and among > 1:
                fair = np.count_nonzero(shares[:among] >= hyper.located_min_probability)
                event = "fusion" if segment.part == FUSION_PART else _EVENTS[segment.role]
                found.append((total, cls(event, segment.genes[order[: max(fair, 2)]], among)))
        return [contest for _, contest in sorted(found, key=lambda it: -it[0])]


@dataclass(frozen=True)
class Credit:
    """What each gene gets from the segments and fused pairs that it is part of."""

    parts: dict[str, Floats]
    """Log Bayes factors, which add up."""
    probability: Floats
    """That it drives one of them."""
    log_bf: Floats
    """That of the event which it most probably drives, if it is that event's likeliest driver."""
    doubt: Floats
    """The chance that this event, if it is selected at all, has another driver."""
    role: Names
    """What that event makes it."""
    contests: list[Contest]

    @classmethod
    def of(
        cls, segments: Sequence[Segment], log_odds: Floats, score: Floats, hyper: Hyperparameters
    ) -> Self:
        """``log_odds`` are for driving such an event, and ``score`` what the parts are added to."""
        size = len(score)
        log_odds = np.logaddexp(log_odds, np.log(hyper.target_odds[0]))
        factors = {segment.part: np.full(size, -np.inf) for segment in segments}
        probability, log_bf, doubt = np.zeros(size), np.zeros(size), np.ones(size)
        role = np.full(size, "", dtype=object)
        led = np.full(size, -np.inf)
        for segment in segments:
            best, *_ = targets = segment.targets(log_odds, hyper)
            for each in targets:
                gene, own = each.gene, factors[segment.part]
                own[gene] = max(own[gene], each.net_log_bf)
                if (chance := expit(min(log_odds[gene], 0) + each.net_log_bf)) > probability[gene]:
                    probability[gene], doubt[gene] = chance, 1 - each.share
                    log_bf[gene] = max(each.log_bf, 0) * (each is best)
            if best.log_bf > hyper.role_log_bf:
                role[best.gene] = role[best.gene] or segment.role
            if segment.part == FUSION_PART:
                led[best.gene] = max(led[best.gene], best.log_bf)
        if FUSION_PART in factors:
            # More evidence changes no probability that is near 1, but it orders those genes.
            sure = probability >= hyper.fusion_sure_probability
            np.maximum(factors[FUSION_PART], led, out=factors[FUSION_PART], where=sure)
        # The score's own prior is exchanged for ``log_odds``, at no cost to a likely driver.
        exchange = np.maximum(log_odds - score, np.where(probability > 0.5, 0, -np.inf))
        parts, total = {}, np.zeros(size)
        for name in sorted(factors):
            parts[name] = np.logaddexp(total, factors[name] + exchange) - total
            total = total + parts[name]
        contests = Contest.among_segments(segments, log_odds, hyper)
        return cls(parts, probability, log_bf, doubt, role, contests)
