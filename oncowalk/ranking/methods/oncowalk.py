"""Evidence of selection in the cohort, joined with a prior from the graph.

A gene's score is the log odds that it is a driver: a baseline, plus the log Bayes factor of its
calls, plus a prior whose weights are learned from the cohort. docs/oncowalk-method.md has the
model.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oncowalk.model import Flags, Floats, InputKind, Inputs, Names, Ranking, names, positions
from oncowalk.ranking.driver_model.bootstrap import resampled_ranks, resamples, stability
from oncowalk.ranking.driver_model.discounts import discounts
from oncowalk.ranking.driver_model.evidence import Evidence, Genome
from oncowalk.ranking.driver_model.hyperparameters import DEFAULTS, Hyperparameters
from oncowalk.ranking.driver_model.notes import evidence_notes, prior_note
from oncowalk.ranking.driver_model.posterior import Posterior
from oncowalk.ranking.driver_model.prior import GoTerms, Sources, Walk, rewiring, values_of
from oncowalk.ranking.inputs import altered_patients_of
from oncowalk.ranking.method import Method
from oncowalk.ranking.options import Options, option
from oncowalk.system import thread_pool

DECIMALS = 9
"""Scores are rounded, so that genes which differ only by rounding error tie."""


class OncowalkOptions(Options):
    prior: bool = option(True, "use seeds, network, GO and coexpression; false leaves selection")
    seeds: bool = option(True, "use the seeds")
    network: bool = option(True, "use the walk on the network")
    go: bool = option(True, "use shared GO terms")
    coexpression: bool = option(True, "use differential coexpression")
    bootstrap: int = option(0, "resamples of the patients, for rank stability", low=0, high=1000)
    random_seed: int = option(0, "makes the resamples repeatable", low=0)


class _GraphPrior:
    """The parts of the prior that neither the seeds nor resampling affects."""

    def __init__(
        self, inputs: Inputs, options: OncowalkOptions, genome: Genome, hyper: Hyperparameters
    ) -> None:
        self.genome = genome
        self.seeded = options.prior and options.seeds
        self.graphs: dict[str, Walk | GoTerms] = {}
        self.fixed: dict[str, Floats] = {}
        if options.prior and options.network and inputs.network is not None:
            self.graphs["network"] = Walk.on(inputs.network, hyper)
        if options.prior and options.go and inputs.ontology is not None:
            self.graphs["go"] = GoTerms.of(inputs.ontology, hyper)
        if options.prior and options.coexpression and inputs.coexpression is not None:
            genes = self.genome.genes
            self.fixed["coexpression"] = rewiring(inputs.coexpression, inputs.network, genes, hyper)

    def posterior(self, evidence: Evidence, seeds: Names) -> Posterior:
        genes, seeds = self.genome.genes, seeds if self.seeded else names([])
        sources = Sources.of(genes, evidence.log_bf, seeds, evidence.hyper)
        measures = {"seed": self.is_seed(seeds).astype(float)} if len(seeds) else {}
        for name, graph in self.graphs.items():
            enrichment = graph.enrichment(sources.among(graph.genes))
            measures[name] = values_of(genes, graph.genes, enrichment)
        return Posterior.of(evidence, measures | self.fixed)

    def is_seed(self, seeds: Names) -> Flags:
        return positions(self.genome.genes, names(set(seeds))) >= 0


def score(
    inputs: Inputs,
    options: OncowalkOptions,
    seed_sets: Sequence[Names],
    hyper: Hyperparameters = DEFAULTS,
) -> Iterator[Ranking]:
    """Rank altered genes by their posterior log odds of being drivers.

    Parameters
    ----------
    inputs
        Needs alterations; uses gene features, a gene catalog, a network, GO and coexpression.
    options
        Which parts of the prior to use, and the bootstrap.
    seed_sets
        The seeds of each ranking; a set may be empty.
    hyper
        The model's constants.

    Returns
    -------
    Iterable[Ranking]
        The altered genes, with ``q_value``, ``role``, ``flags`` and the score's parts, for each
        set of seeds. A gene stays listed even if all its calls are discounted.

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
    altered = altered_patients_of(genome.genes, inputs.calls) > 0
    every_call = inputs.calls
    inputs = replace(inputs, alterations=tuple(file.counted() for file in inputs.alterations))
    weigh = partial(
        Evidence.of,
        genome=genome,
        features=inputs.features,
        hyper=hyper,
        count_all=options.count_all,
    )
    with thread_pool(1) as pool:
        building = pool.submit(_GraphPrior, inputs, options, genome, hyper)
        evidence = weigh(inputs.alterations)
        prior = building.result()
    notes = evidence_notes(inputs, evidence)
    flags = discounts(every_call, genome.genes, evidence.deep_calls)
    ranks: list[list[NDArray[np.int32]]] = [[] for _ in seed_sets]
    for files in resamples(inputs.alterations, options.bootstrap, options.random_seed):
        drawn = weigh(files)
        for seeds, found in zip(seed_sets, ranks, strict=True):
            log_odds = prior.posterior(drawn, seeds).log_odds.round(DECIMALS)
            found.append(resampled_ranks(log_odds[altered], drawn.altered[altered]))
    for seeds, found in zip(seed_sets, ranks, strict=True):
        posterior = prior.posterior(evidence, seeds)
        working: dict[str, NDArray[Any]] = {
            "q_value": posterior.q_value,
            "expected_patients": evidence.expected_patients,
            "role": posterior.role,
            "flags": flags,
            "seed": prior.is_seed(seeds),
        } | posterior.parts
        yield Ranking(
            genome.genes[altered],
            posterior.log_odds[altered].round(DECIMALS),
            {name: column[altered] for name, column in working.items()}
            | (stability(found) if found else {}),
            _facts(evidence, posterior),
            (*notes, prior_note(posterior.weights)),
        )


def _facts(evidence: Evidence, posterior: Posterior) -> dict[str, float | int | str]:
    return {
        **{f"{name}_weight": weight for name, weight in posterior.weights.items()},
        "baseline": posterior.baseline,
        "stretches": len(evidence.segments),
        "selected_genes": int((posterior.q_value < evidence.hyper.selected_q).sum()),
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
