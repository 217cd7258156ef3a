"""Evidence and prior added up, as the log odds that each gene drives the cohort."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from oncowalk.model import Floats, Names
from oncowalk.ranking.driver_model.empirical_bayes import Hyperprior, fit_weights
from oncowalk.ranking.driver_model.evidence import Evidence


@dataclass(frozen=True)
class Posterior:
    """``baseline`` plus the ``parts`` makes each gene's log odds."""

    baseline: float
    parts: dict[str, Floats]
    weights: dict[str, float]
    prior: Floats
    """The log prior odds of selection in this cohort, to within a constant."""
    selected_log_bf: Floats
    """The log Bayes factor that goes with them, from calls of every kind."""
    event: Floats
    """The log Bayes factor of a segment whose likeliest target it is."""
    role: Names
    """What that segment makes it."""

    @property
    def log_odds(self) -> Floats:
        return sum(self.parts.values(), np.full(len(self.role), self.baseline))

    @property
    def by_events(self) -> Floats:
        """What calls other than variants add to the log odds."""
        return self.parts.get("copy_number_part", np.zeros(len(self.role)))

    @classmethod
    def of(cls, evidence: Evidence, measures: Mapping[str, Floats]) -> "Posterior":
        """Fit the weights of ``measures``, the prior's raw parts, and add the evidence."""
        hyper, size = evidence.hyper, len(evidence.assayed)
        length = np.clip(evidence.traits.likely_length(hyper), *hyper.length_limits)
        # Length makes a gene a larger target for variants, but not for a gain or a loss.
        length_part = (
            hyper.length_weight * np.log(length / hyper.typical_length) * bool(evidence.parts)
        )
        baseline, weights, parts = _fitted(evidence, measures, length_part)
        prior = sum(parts.values(), length_part)
        if "seed" in weights:
            # A seed is listed for this cancer, which speaks for its being selected here.
            parts["seed_part"] = np.log1p(evidence.p_selected * np.expm1(parts["seed_part"]))
        event, role = np.zeros(size), np.full(size, "", dtype=object)
        selected = evidence.selected_log_bf
        if evidence.segments:
            log_odds = sum(parts.values(), baseline + evidence.log_bf)
            gain, event, role = _segment_targets(evidence, log_odds, role)
            parts["copy_number_part"] = gain
            selected = _or_by_events(evidence, gain)
        parts = evidence.parts | ({"length_part": length_part} if length_part.any() else {}) | parts
        return cls(baseline, parts, weights, prior, selected, event, role)


def _fitted(
    evidence: Evidence, measures: Mapping[str, Floats], offset: Floats
) -> tuple[float, dict[str, float], dict[str, Floats]]:
    """The baseline, and the weight and the part of each measure that tells genes apart."""
    hyper, assayed = evidence.hyper, evidence.assayed
    deviations = {
        name: 1 if name in ("seed", "atlas") else m[assayed].std() for name, m in measures.items()
    }
    scaled = {name: measures[name] / each for name, each in deviations.items() if each > 1e-9}
    design = np.column_stack([np.ones(len(assayed)), *scaled.values()])[assayed]
    driver_share = hyper.expected_drivers / (assayed.sum() + hyper.baseline_pseudocount)
    shift, deviation = hyper.baseline_prior
    share = hyper.atlas_graph_share if "atlas" in measures else 1
    normals = {
        "seed": hyper.seed_weight_prior,
        "atlas": hyper.atlas_weight_prior,
        "network": (share * hyper.network_weight_prior[0], hyper.network_weight_prior[1]),
        "go": (share * hyper.go_weight_prior[0], hyper.go_weight_prior[1]),
        "coexpression": hyper.coexpression_weight_prior,
    }
    hyperpriors = [Hyperprior(np.log(driver_share) + shift, deviation, -np.inf)]
    hyperpriors += [Hyperprior(*normals[name]) for name in scaled]
    # Where genes without a call are missing, merely having one must not pass for evidence.
    seen = -np.log1p(evidence.unseen / max(assayed.sum(), 1))
    log_bf = evidence.log_bf[assayed] + seen
    baseline, *fitted = fit_weights(design, hyperpriors, offset[assayed], log_bf)
    weights = dict(zip(scaled, map(float, fitted), strict=True))
    parts = {f"{name}_part": weight * scaled[name] for name, weight in weights.items()}
    return float(baseline + seen), weights, parts


def _or_by_events(evidence: Evidence, gain: Floats) -> Floats:
    """A gene that other calls select need not be selected through its variants too."""
    with np.errstate(divide="ignore"):
        by_events = gain + np.log(-np.expm1(-gain))
    return np.logaddexp(evidence.selected_log_bf, evidence.log_bf + by_events)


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
