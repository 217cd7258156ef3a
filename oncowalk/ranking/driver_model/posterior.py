"""Evidence and prior added up, as the log odds that each gene drives the cohort."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from oncowalk.model import Flags, Floats, Names
from oncowalk.ranking.driver_model.empirical_bayes import Hyperprior, fit_weights
from oncowalk.ranking.driver_model.evidence import Evidence
from oncowalk.ranking.driver_model.roles import roles
from oncowalk.ranking.numerics.fdr import false_discovery_rates


@dataclass(frozen=True)
class Posterior:
    """``baseline`` plus the ``parts`` makes each gene's log odds."""

    baseline: float
    parts: dict[str, Floats]
    weights: dict[str, float]
    q_value: Floats
    """From the evidence alone; a segment's evidence counts for its likeliest target."""
    role: Names

    @property
    def log_odds(self) -> Floats:
        return sum(self.parts.values(), np.full(len(self.role), self.baseline))

    @classmethod
    def of(cls, evidence: Evidence, measures: Mapping[str, Floats]) -> "Posterior":
        """Fit the weights of ``measures``, the prior's raw parts, and add the evidence."""
        hyper = evidence.hyper
        assayed, log_bf = evidence.assayed, evidence.log_bf
        role = np.full(len(assayed), "", dtype=object)
        length = np.clip(evidence.traits.likely_length(hyper), *hyper.length_limits)
        # Length makes a gene a larger target for variants, but not for a gain or a loss.
        length_part = (
            hyper.length_weight * np.log(length / hyper.typical_length) * bool(evidence.parts)
        )
        deviations = {
            name: 1 if name == "seed" else m[assayed].std() for name, m in measures.items()
        }
        scaled = {name: measures[name] / each for name, each in deviations.items() if each > 1e-9}
        design = np.column_stack([np.ones(len(assayed)), *scaled.values()])[assayed]
        driver_share = hyper.expected_drivers / (assayed.sum() + hyper.baseline_pseudocount)
        shift, deviation = hyper.baseline_prior
        normals = {
            "seed": hyper.seed_weight_prior,
            "network": hyper.network_weight_prior,
            "go": hyper.go_weight_prior,
            "coexpression": hyper.coexpression_weight_prior,
        }
        hyperpriors = [Hyperprior(np.log(driver_share) + shift, deviation, -np.inf)]
        hyperpriors += [Hyperprior(*normals[name]) for name in scaled]
        # Where genes without a call are missing, merely having one must not pass for evidence.
        seen = -np.log1p(evidence.unseen / max(assayed.sum(), 1))
        baseline, *fitted = fit_weights(
            design, hyperpriors, length_part[assayed], log_bf[assayed] + seen
        )
        baseline += seen
        weights = dict(zip(scaled, map(float, fitted), strict=True))
        parts = {f"{name}_part": weight * scaled[name] for name, weight in weights.items()}
        if "seed" in weights:
            # A seed is listed for this cancer, which speaks for its being selected here.
            parts["seed_part"] = np.log1p(evidence.p_selected * np.expm1(parts["seed_part"]))
        parts = evidence.parts | ({"length_part": length_part} if length_part.any() else {}) | parts
        if evidence.segments:
            log_odds = sum(parts.values(), baseline - length_part)
            parts["copy_number_part"], event, role = _segment_targets(evidence, log_odds, role)
            share = hyper.segment_share
            log_bf = log_bf + np.logaddexp(0, event + logit(share)) + np.log1p(-share)
        q_value = q_values(log_bf, assayed, evidence.unseen)
        return cls(float(baseline), parts, weights, q_value, roles(evidence, q_value, role))


def _segment_targets(
    evidence: Evidence, log_odds: Floats, role: Names
) -> tuple[Floats, Floats, Names]:
    """Each gene's gain from segments, the log Bayes factor of one that it leads, and its role."""
    gain, event = np.zeros((2, len(log_odds)))
    role = role.copy()
    for segment in evidence.segments:
        best, *_ = targets = segment.targets(log_odds, evidence.hyper)
        for each in targets:
            gain[each.gene] = max(gain[each.gene], each.gain)
        event[best.gene] = max(event[best.gene], best.log_bf)
        if best.log_bf > evidence.hyper.role_log_bf:
            role[best.gene] = role[best.gene] or segment.role
    return gain, event, role


def q_values(log_bf: Floats, assayed: Flags, unseen: int) -> Floats:
    """Benjamini and Hochberg's q-values, taking p as 1 / (BF · max(ln BF, 1)), at most 1.

    A Bayes factor rarely exceeds 1 / (e · p · ln(1/p)) (Sellke, Bayarri & Berger 2001), so this p
    errs on the large side, which leaves room for a background that fits imperfectly.
    """
    p_value = np.exp(-np.maximum(log_bf, 0)) / np.maximum(log_bf, 1)
    tests = np.append(np.where(assayed, p_value, np.nan), np.ones(unseen))
    return np.nan_to_num(false_discovery_rates(tests)[: len(assayed)], nan=1)
