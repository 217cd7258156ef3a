"""For each call, the probability that it drives its tumour."""

from collections.abc import Mapping

import numpy as np
from scipy.special import softmax

from oncowalk.model import Alterations, CallScores, Flags, Floats, Names, positions
from oncowalk.model.alterations import COPY_NUMBER, FUSIONS, POINT_VARIANTS, UNCLASSIFIED
from oncowalk.model.arrays import vocabulary
from oncowalk.ranking.driver_model.atlas.patterns import Patterns
from oncowalk.ranking.driver_model.effects import neutral_calls
from oncowalk.ranking.driver_model.evidence import Evidence
from oncowalk.ranking.driver_model.excess import burden_ratios
from oncowalk.ranking.driver_model.hotspots import Sites
from oncowalk.ranking.driver_model.likelihood import sums
from oncowalk.ranking.driver_model.screens import Screen
from oncowalk.ranking.driver_model.segments import COPY_NUMBER_PART, FUSION_PART


def call_probabilities(
    calls: Alterations,
    genes: Names,
    probability: Floats,
    by_events: Mapping[str, Floats],
    evidence: Evidence,
    patterns: Patterns | None,
) -> CallScores:
    """P(the gene is selected) × P(this call is one of its extra ones), for the likelier genes.

    Parameters
    ----------
    calls
        All the cohort's calls that count.
    genes, probability
        The genome, and the probability that each gene is selected.
    by_events
        The genes' log Bayes factors from gains and losses, and from fusions, if they have any.
    evidence, patterns
        The cohort's evidence, and the atlas's if there is one.
    """
    hyper = evidence.hyper
    listed = probability >= hyper.call_probability_from
    gene = positions(calls.genes, genes)[calls.gene]
    kept = calls.altering & listed[gene]
    calls, gene = calls.of_calls(kept), gene[kept]
    patient = vocabulary(calls.samples.patient)[1][calls.sample]
    screen = Screen(gene, patient, calls.kind, calls.residue, None)
    point, unclassified = POINT_VARIANTS.mask(calls.kind), UNCLASSIFIED.mask(calls.kind)
    as_variant = _variant_shares(screen, listed, evidence, patterns) * (point | unclassified)
    changed, fused = (
        -np.expm1(-by_events.get(part, np.zeros(len(genes))))
        for part in (COPY_NUMBER_PART, FUSION_PART)
    )
    as_segment = changed[gene] * (unclassified | _usual_kind(screen, COPY_NUMBER.mask(calls.kind)))
    # A fusion has one driver, so the weaker gene gets no more than its partner leaves.
    fused = np.append(probability * fused, 0)
    own, other = fused[gene], fused[positions(calls.partners, genes)]
    as_fusion = np.where(other > own, np.minimum(own, 1 - other), own) * FUSIONS.mask(calls.kind)
    as_others = probability[gene] * np.maximum(as_variant, as_segment)
    return CallScores(calls, np.maximum(as_others, as_fusion))


def _usual_kind(calls: Screen, among: Flags) -> Flags:
    """Whether at least half of a gene's such calls are of this kind: a loss, where most are."""
    keys = calls.gene.astype(np.int64) << 8 | calls.kind
    _, key, alike = np.unique(keys, return_inverse=True, return_counts=True)
    return among & (2 * alike[key] >= np.bincount(calls.gene, among)[calls.gene])


def _variant_shares(
    calls: Screen, listed: Flags, evidence: Evidence, patterns: Patterns | None
) -> Floats:
    """E[(ω − 1)·s / (1 + (ω − 1)·s)], with ω that of the call's class and s its burden ratio.

    The classes are truncating calls, missense calls at hotspots, and other missense calls.
    """
    hyper, size, own = evidence.hyper, len(listed), evidence.sites
    residues, placed = evidence.traits.residues(hyper), own.totals(size)
    sites = own if patterns is None else Sites.joined(own, patterns.sites)
    placed = placed if patterns is None else placed + patterns.placed
    hot = np.sign(sites.excess(placed, residues, hyper))
    hot_share = np.minimum(sums(sites.gene, hot * hyper.hotspot_mutability, size) / residues, 0.5)
    observed, expected, shape = neutral_calls(evidence)
    at_hot, ratio = np.zeros(size), np.ones(len(calls))
    for fit in reversed(evidence.fits):
        missense = fit.screen.take(fit.screen.missense_like & listed[fit.screen.gene])
        at_hot += sums(missense.gene, sites.at(missense.places, hot), size)
        screened = np.isin(calls.patient, fit.calls.patient)
        ratio[screened] = burden_ratios(fit.screen, calls.take(screened), hyper)
    counts = np.array([np.maximum(observed[0] - at_hot, 0), at_hot, observed[1]])
    means = np.array([expected[0] * (1 - hot_share), expected[0] * hot_share, expected[1]])
    kind = np.where(calls.truncating, 2, sites.at(calls.places, hot)).astype(np.intp)

    omegas = np.array(hyper.omegas)
    weights = np.array([hyper.missense_weights, omegas > 1, hyper.truncating_weights])[kind]
    oncogene = sums(sites.gene, hot * sites.hits, size) >= hyper.oncogene_hit_share * placed
    oncogene &= placed > 0
    if patterns is not None:
        oncogene &= ~patterns.truncation_led
    weights[calls.truncating & oncogene[calls.gene], 1:] *= hyper.oncogene_truncation_odds
    n, mean, k = (
        it[:, None] for it in (counts[kind, calls.gene], means[kind, calls.gene], shape[calls.gene])
    )
    logs = n * np.log(omegas) - (n + k) * np.log1p(omegas * mean / k)
    extra = (omegas - 1) * ratio[:, None]
    return (softmax(logs + np.log(weights + 1e-300), axis=1) * extra / (1 + extra)).sum(axis=1)
