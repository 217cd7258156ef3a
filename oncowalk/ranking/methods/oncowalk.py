"""Evidence of selection in the cohort, joined with a prior from the graph and other cancers.

A gene's score is a baseline, plus the log Bayes factor of its calls, plus a prior whose weights
are learned from the cohort. docs/oncowalk-method.md has the model.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oncowalk.model import Flags, Floats, InputKind, Inputs, Names, Ranking
from oncowalk.model.rankings import DRIVER
from oncowalk.ranking.driver_model.bootstrap import Resampler, resampled_ranks, stability
from oncowalk.ranking.driver_model.call_probability import call_probabilities
from oncowalk.ranking.driver_model.discounts import discounts
from oncowalk.ranking.driver_model.effects import dnds
from oncowalk.ranking.driver_model.evidence import Evidence, Genome
from oncowalk.ranking.driver_model.graph_prior import PARTS, GraphPrior
from oncowalk.ranking.driver_model.hyperparameters import DEFAULTS, Hyperparameters
from oncowalk.ranking.driver_model.notes import atlas_notes, calls_note, evidence_notes, prior_note
from oncowalk.ranking.driver_model.posterior import Posterior
from oncowalk.ranking.driver_model.rivals import rivals_notes, with_rivals
from oncowalk.ranking.driver_model.verdict import Verdict
from oncowalk.ranking.inputs import altered_patients_of
from oncowalk.ranking.method import Method
from oncowalk.ranking.options import Options, option
from oncowalk.system import in_parallel, thread_pool

DECIMALS = 9
"""Scores are rounded, so that genes which differ only by rounding error tie."""


class OncowalkOptions(Options):
    prior: bool = option(True, "use the five sources below; false leaves the cohort's own evidence")
    atlas: bool = option(True, "use the atlas of other cohorts")
    seeds: bool = option(True, "use the seeds")
    network: bool = option(True, "use the walk on the network")
    go: bool = option(True, "use shared GO terms")
    coexpression: bool = option(True, "use differential coexpression")
    bootstrap: int = option(0, "resamples of the patients, for rank stability", low=0, high=1000)
    random_seed: int = option(0, "makes the resamples repeatable", low=0)


def score(
    inputs: Inputs,
    options: OncowalkOptions,
    seed_sets: Sequence[Names],
    hyper: Hyperparameters = DEFAULTS,
) -> Iterator[Ranking]:
    """Rank altered genes by how likely they are to be drivers, and call the drivers.

    Parameters
    ----------
    inputs
        Needs alterations; uses gene features, a catalog, an atlas, a network, GO and coexpression.
    options
        Which parts of the prior to use, and the bootstrap.
    seed_sets
        The seeds of each ranking; a set may be empty.
    hyper
        The model's constants.

    Returns
    -------
    Iterable[Ranking]
        The altered genes, with ``call``, ``probability``, ``q_value``, dN/dS and the score's
        parts, for each set of seeds. A gene stays listed if all its calls are discounted.

    Notes
    -----
    With BF the Bayes factor for selection in the cohort, and x the prior's measures of a gene::

        score = baseline + log BF + Σ_k w_k·x_k

    The baseline and the weights w are fitted to the cohort by empirical Bayes. Being a seed and
    copy number enter otherwise; docs/oncowalk-method.md has every equation.

    Examples
    --------
    >>> from oncowalk.ranking import rank
    >>> from oncowalk.model import Alterations
    >>> passengers = [(f"G{number}", f"s{number % 40}") for number in range(2000)]
    >>> calls = Alterations.from_pairs(passengers + [("KRAS", f"s{n}") for n in range(30)])
    >>> rank(Inputs(alterations=(calls,))).table()["gene"][0]
    'KRAS'
    """
    genome = Genome.of(inputs, hyper)
    genes, every_call = genome.genes, inputs.calls
    altered = altered_patients_of(genes, every_call) > 0
    inputs = replace(inputs, alterations=tuple(file.counted() for file in inputs.alterations))
    weigh = partial(
        Evidence.of,
        genome=genome,
        features=inputs.features,
        hyper=hyper,
        count_all=options.count_all,
    )
    used = [part for part in PARTS if options.prior and getattr(options, part)]
    with thread_pool(1) as pool:
        building = pool.submit(GraphPrior, inputs, used, genes, hyper)
        own = weigh(inputs.alterations)
        effects = pool.submit(dnds, own, altered)
        prior = building.result()
        evidence = own.informed(prior.patterns) if prior.patterns else own
        ratios = effects.result()
    likeness = (prior.atlas.cohorts, prior.atlas.for_cohort(evidence)[1]) if prior.atlas else None
    notes = evidence_notes(inputs, own) + atlas_notes(likeness, prior.left_out)
    patients = inputs.calls.patients_with(genes)
    flags = discounts(every_call, genes, own.deep_calls)

    def resampled(drawn: Flags) -> list[NDArray[np.int32]]:
        found = resampler.evidence(evidence, drawn, weigh).weighed(prior.patterns)
        scores = (prior.posterior(found, seeds).log_odds.round(DECIMALS) for seeds in seed_sets)
        return [resampled_ranks(it[altered], resampler.altered(drawn)[altered]) for it in scores]

    ranks = []
    if options.bootstrap:
        resampler = Resampler(inputs.alterations, genes)
        ranks = list(
            in_parallel(resampled, resampler.draws(options.bootstrap, options.random_seed))
        )
    for number, seeds in enumerate(seed_sets):
        posterior = prior.posterior(evidence, seeds)
        verdict = Verdict.of(own, posterior, patients)
        contests = posterior.credit.contests
        working: dict[str, NDArray[Any]] = {
            "call": verdict.call,
            "probability": verdict.probability,
            "q_value": verdict.q_value,
            "expected_patients": own.expected_patients,
            "excess_patients": np.maximum(patients - own.expected_patients, 0),
            "role": verdict.role,
            "flags": with_rivals(flags, contests, genes),
            "seed": prior.is_seed(seeds),
        } | _parts(own, evidence, posterior)
        yield Ranking(
            genes[altered],
            posterior.log_odds[altered].round(DECIMALS),
            {name: column[altered] for name, column in working.items()}
            | ratios
            | (stability([each[number] for each in ranks]) if ranks else {}),
            _facts(own, posterior, verdict),
            (
                *notes,
                prior_note(posterior.weights),
                calls_note(verdict.call, hyper.driver_fdr),
                *rivals_notes(contests, genes),
            ),
            details=("excess_patients", *ratios),
            calls=call_probabilities(
                inputs.calls,
                genes,
                verdict.probability,
                posterior.credit.parts,
                evidence,
                prior.patterns,
            ),
        )


def _parts(own: Evidence, informed: Evidence, posterior: Posterior) -> dict[str, Floats]:
    """The cohort's own evidence stands as it is, beside what the atlas changes in it."""
    if informed is own:
        return posterior.parts
    others = {name: part for name, part in posterior.parts.items() if name not in informed.parts}
    return own.parts | {"atlas_calls_part": informed.log_bf - own.log_bf} | others


def _facts(
    evidence: Evidence, posterior: Posterior, verdict: Verdict
) -> dict[str, float | int | str]:
    return {
        **{f"{name}_weight": weight for name, weight in posterior.weights.items()},
        "baseline": posterior.baseline,
        "stretches": len(evidence.segments),
        "selected_genes": int((verdict.q_value < evidence.hyper.selected_q).sum()),
        "drivers": int((verdict.call == DRIVER).sum()),
        **({"background_spread": evidence.sigma} if evidence.sigma else {}),
        "hyperparameters": evidence.hyper.model_dump_json(),
    }


METHOD = Method(
    name="oncowalk",
    summary="Selection in the cohort, with a graph prior whose weights the cohort sets",
    citation="",
    options=OncowalkOptions,
    score=score,
    needs=frozenset({InputKind.ALTERATIONS}),
    uses=frozenset(
        {
            InputKind.NETWORK,
            InputKind.SEEDS,
            InputKind.GO,
            InputKind.FEATURES,
            InputKind.CATALOG,
            InputKind.COEXPRESSION,
            InputKind.ATLAS,
        }
    ),
    reads_flags=True,
)


def with_hyperparameters(hyper: Hyperparameters) -> Method[OncowalkOptions]:
    """The method with other constants, to rank or evaluate in memory.

    Parameters
    ----------
    hyper
        The constants to use. They are recorded in each ranking's ``facts``.

    Examples
    --------
    >>> from oncowalk.model import Alterations
    >>> calls = Alterations.from_pairs([("TP53", "s1"), ("TP53", "s2"), ("TTN", "s2")])
    >>> method = with_hyperparameters(Hyperparameters(unselected_share=0.5))
    >>> ranking = method.rank(Inputs(alterations=(calls,)), OncowalkOptions())
    >>> Hyperparameters.model_validate_json(ranking.facts["hyperparameters"]).unselected_share
    0.5
    """
    return replace(METHOD, score=partial(score, hyper=hyper))
