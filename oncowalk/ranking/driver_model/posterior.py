"""Evidence and prior added up, as the log odds that each gene drives the cohort."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from oncowalk.model import Flags, Floats, Names
from oncowalk.ranking.driver_model.background import TYPICAL_LENGTH
from oncowalk.ranking.driver_model.empirical_bayes import Belief, learned_weights
from oncowalk.ranking.driver_model.evidence import CONVINCING, Evidence
from oncowalk.ranking.numerics.fdr import false_discovery_rates

BELIEFS = {
    "seed": Belief(2.5, 1.0),
    "network": Belief(1.0, 0.25),
    "go": Belief(1.1, 0.2),
    "coexpression": Belief(0.1, 0.2),
}
"""The seed's weight is in log odds; the others' are for each standard deviation of a measure."""
LENGTH_POWER = 2.0
LENGTH_LIMITS = (300.0, 8000.0)
USUAL_DRIVERS = 20


@dataclass(frozen=True)
class Posterior:
    """``baseline`` plus the ``parts`` makes each gene's log odds."""

    baseline: float
    parts: dict[str, Floats]
    weights: dict[str, float]
    q_value: Floats
    """From the evidence alone, a stretch's going to its likeliest driver."""
    role: Names

    @property
    def log_odds(self) -> Floats:
        return sum(self.parts.values(), np.full(len(self.role), self.baseline))

    @classmethod
    def of(cls, evidence: Evidence, measures: Mapping[str, Floats]) -> "Posterior":
        read, log_factor, role = evidence.read, evidence.log_factor, evidence.roles()
        length = np.clip(evidence.traits.likely_length, *LENGTH_LIMITS)
        # Length makes a gene a larger target for variants, but not for a gain or a loss.
        size = LENGTH_POWER * np.log(length / TYPICAL_LENGTH) * bool(evidence.parts)
        deviations = {name: 1 if name == "seed" else m[read].std() for name, m in measures.items()}
        scaled = {name: measures[name] / each for name, each in deviations.items() if each > 1e-9}
        design = np.column_stack([np.ones(len(read)), *scaled.values()])[read]
        usual = Belief(np.log(USUAL_DRIVERS / (read.sum() + 100)) - 1, 2.0, -np.inf)
        beliefs = [usual, *(BELIEFS[name] for name in scaled)]
        # Where genes without a call are missing, merely having one must not pass for evidence.
        seen = -np.log1p(evidence.unseen / read.sum())
        baseline, *learned = learned_weights(design, beliefs, size[read], log_factor[read] + seen)
        baseline += seen
        weights = dict(zip(scaled, map(float, learned), strict=True))
        parts = {f"{name}_part": weight * scaled[name] for name, weight in weights.items()}
        if "seed" in weights:
            # A seed is listed for this cancer, which speaks for its being selected here.
            parts["seed_part"] = np.log1p(evidence.active * np.expm1(parts["seed_part"]))
        parts = evidence.parts | ({"length_part": size} if size.any() else {}) | parts
        if evidence.stretches:
            log_odds = sum(parts.values(), baseline - size)
            gain, event = np.zeros((2, len(read)))
            for stretch in evidence.stretches:
                best, *_ = contenders = stretch.contenders(log_odds)
                for each in contenders:
                    gain[each.gene] = max(gain[each.gene], each.gain)
                event[best.gene] = max(event[best.gene], best.log_factor)
                if best.log_factor > CONVINCING:
                    role[best.gene] = role[best.gene] or stretch.role
            parts["copy_number_part"] = gain
            log_factor = log_factor + np.logaddexp(0, event) - np.log(2)
        return cls(
            float(baseline), parts, weights, q_values(log_factor, read, evidence.unseen), role
        )


def q_values(log_factor: Floats, read: Flags, unseen: int) -> Floats:
    """Benjamini and Hochberg's q-values, taking p as 1 / (BF · ln BF).

    A Bayes factor rarely exceeds 1 / (e · p · ln(1/p)) (Sellke, Bayarri & Berger 2001), so this p
    errs on the large side, which leaves room for a background that fits imperfectly.
    """
    p_value = np.exp(-np.maximum(log_factor, 0)) / np.maximum(log_factor, 1)
    tests = np.append(np.where(read, p_value, np.nan), np.ones(unseen))
    return np.nan_to_num(false_discovery_rates(tests)[: len(read)], nan=1)
