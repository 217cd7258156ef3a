"""Evidence and prior added up, as each gene's score."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from oncowalk.model import Floats
from oncowalk.ranking.driver_model.credit import Credit
from oncowalk.ranking.driver_model.empirical_bayes import Hyperprior, fit_weights, log_share_seen
from oncowalk.ranking.driver_model.evidence import Evidence
from oncowalk.ranking.driver_model.segments import Segment


@dataclass(frozen=True)
class Posterior:
    """``baseline`` plus the ``parts`` makes each gene's log odds."""

    baseline: float
    parts: dict[str, Floats]
    weights: dict[str, float]
    prior: Floats
    """The log prior odds of selection in this cohort, to within a constant."""
    selected_log_bf: Floats
    """The log Bayes factor from variants that goes with them."""
    credit: Credit
    """From gains, losses and fusions."""

    @property
    def log_odds(self) -> Floats:
        return sum(self.parts.values(), np.full(len(self.prior), self.baseline))

    @property
    def by_events(self) -> Floats:
        """What calls other than variants add to the log odds."""
        return sum(self.credit.parts.values(), np.zeros(len(self.prior)))

    @classmethod
    def of(cls, evidence: Evidence, measures: Mapping[str, Floats]) -> "Posterior":
        """Fit the weights of ``measures``, the prior's raw parts, and add the evidence."""
        hyper = evidence.hyper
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
        score = sum(parts.values(), baseline + evidence.log_bf + length_part)
        graph = np.minimum(baseline + prior - length_part, np.log(hyper.target_odds[1]))
        # A driver of gains, losses or fusions need have no variants.
        log_odds = graph + np.maximum(evidence.log_bf, 0)
        credit = Credit.of(_plausible(evidence), log_odds, score, hyper)
        parts = evidence.parts | ({"length_part": length_part} if length_part.any() else {}) | parts
        return cls(baseline, parts | credit.parts, weights, prior, evidence.selected_log_bf, credit)


def _plausible(evidence: Evidence) -> list[Segment]:
    """The segments, where a gene whose truncations are selected has less claim on a gained peak."""
    against = np.clip(evidence.loss_of_function, 0, -np.log(evidence.hyper.target_odds[0]))
    return [
        replace(it, log_bf=it.log_bf - against[it.genes])
        if it.located and it.role == "oncogene"
        else it
        for it in evidence.segments
    ]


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
    seen = log_share_seen(assayed, evidence.unseen)
    log_bf = evidence.log_bf[assayed] + seen
    baseline, *fitted = fit_weights(design, hyperpriors, offset[assayed], log_bf)
    weights = dict(zip(scaled, map(float, fitted), strict=True))
    parts = {f"{name}_part": weight * scaled[name] for name, weight in weights.items()}
    return float(baseline + seen), weights, parts
