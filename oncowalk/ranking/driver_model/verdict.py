"""What a ranking says of each gene besides its score."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import logit

from oncowalk.model import Flags, Floats, Names
from oncowalk.model.rankings import CANDIDATE, DRIVER
from oncowalk.ranking.driver_model.evidence import Evidence
from oncowalk.ranking.driver_model.posterior import Posterior
from oncowalk.ranking.driver_model.probability import driver_calls, probabilities
from oncowalk.ranking.driver_model.roles import roles
from oncowalk.ranking.numerics.fdr import false_discovery_rates


@dataclass(frozen=True)
class Verdict:
    """One entry for each gene of the genome."""

    q_value: Floats
    """From the cohort's evidence alone; a segment's evidence counts for its likeliest target."""
    role: Names
    probability: Floats
    call: Names

    @classmethod
    def of(cls, evidence: Evidence, posterior: Posterior, patients: np.ndarray) -> Self:
        """``evidence`` is the cohort's alone, and ``patients`` those with each gene altered."""
        hyper, assayed, unseen = evidence.hyper, evidence.assayed, evidence.unseen
        log_bf, credit = evidence.log_bf, posterior.credit
        q_value = q_values(log_bf, assayed, unseen)
        if evidence.segments:
            share = hyper.segment_share
            log_bf = log_bf + np.logaddexp(0, credit.log_bf + logit(share)) + np.log1p(-share)
            # An event's significance is a gene's only as far as the gene is known to drive it.
            q_value = np.maximum(q_values(log_bf, assayed, unseen), np.fmin(q_value, credit.doubt))
        probability = probabilities(
            posterior.selected_log_bf, posterior.prior, assayed, unseen, hyper
        )
        by_variants = (probability >= hyper.driver_min_probability) & (
            credit.probability < probability
        )
        probability += (1 - probability) * credit.probability * assayed
        supported = np.maximum(log_bf, posterior.by_events) > hyper.call_min_log_bf
        supported &= patients >= hyper.call_min_patients
        call = driver_calls(probability, supported, hyper)
        # An event's rival genes must not each pass for its driver.
        call[(call == DRIVER) & ~by_variants & (probability < 1 - hyper.driver_fdr)] = CANDIDATE
        by_count = log_bf - evidence.parts.get("frequency_part", 0) < hyper.oncogene_log_bf
        maybe_long = np.isnan(evidence.traits.length) & by_count & (q_value >= hyper.selected_q)
        call[(call == DRIVER) & maybe_long] = CANDIDATE
        return cls(q_value, roles(evidence, q_value, credit.role), probability, call)


def q_values(log_bf: Floats, assayed: Flags, unseen: int) -> Floats:
    """Benjamini and Hochberg's q-values, taking p as 1 / (BF · max(ln BF, 1)), at most 1.

    A Bayes factor rarely exceeds 1 / (e · p · ln(1/p)) (Sellke, Bayarri & Berger 2001), so this p
    errs on the large side, which leaves room for a background that fits imperfectly.
    """
    p_value = np.exp(-np.maximum(log_bf, 0)) / np.maximum(log_bf, 1)
    tests = np.append(np.where(assayed, p_value, np.nan), np.ones(unseen))
    return np.nan_to_num(false_discovery_rates(tests)[: len(assayed)], nan=1)
