"""The graph and the atlas, made ready to give the posterior for any evidence and seeds."""

from collections.abc import Collection

import numpy as np

from oncowalk.model import Flags, Floats, Inputs, Names, names, positions
from oncowalk.ranking.driver_model.atlas.genes import GenePrior
from oncowalk.ranking.driver_model.atlas.overlap import overlapping
from oncowalk.ranking.driver_model.atlas.patterns import Patterns
from oncowalk.ranking.driver_model.evidence import Evidence
from oncowalk.ranking.driver_model.hyperparameters import Hyperparameters
from oncowalk.ranking.driver_model.posterior import Posterior
from oncowalk.ranking.driver_model.prior import GoTerms, Sources, Walk, rewiring

PARTS = ("atlas", "seeds", "network", "go", "coexpression")


class GraphPrior:
    """What neither the seeds nor resampling affects; ``used`` names the ``PARTS`` to take."""

    def __init__(
        self, inputs: Inputs, used: Collection[str], genes: Names, hyper: Hyperparameters
    ) -> None:
        self.genes, self._seeded = genes, "seeds" in used
        self._graphs: dict[str, Walk | GoTerms] = {}
        self._fixed: dict[str, Floats] = {}
        if "network" in used and inputs.network is not None:
            self._graphs["network"] = Walk.on(inputs.network, hyper)
        if "go" in used and inputs.ontology is not None:
            self._graphs["go"] = GoTerms.of(inputs.ontology, hyper)
        if "coexpression" in used and inputs.coexpression is not None:
            self._fixed["coexpression"] = rewiring(
                inputs.coexpression, inputs.network, genes, hyper
            )
        self._places = {name: positions(genes, it.genes) for name, it in self._graphs.items()}
        self.atlas: GenePrior | None = None
        self.patterns: Patterns | None = None
        self.left_out = names([])
        if "atlas" in used and (atlas := inputs.atlas) is not None:
            atlas = atlas.about(inputs.calls.genes)
            shared = overlapping(atlas, inputs.calls)
            self.left_out, atlas = atlas.cohorts[shared], atlas.of_cohorts(~shared)
            if len(atlas):
                self.atlas = GenePrior.of(atlas, genes, self._graphs, inputs.features, hyper)
                self.patterns = Patterns.of(atlas, genes, hyper)

    def posterior(self, evidence: Evidence, seeds: Names) -> Posterior:
        genes, seeds = self.genes, seeds if self._seeded else names([])
        sources = Sources.of(genes, evidence.log_bf, seeds, evidence.hyper)
        measures = {"atlas": self.atlas.for_cohort(evidence)[0]} if self.atlas else {}
        measures |= {"seed": self.is_seed(seeds).astype(float)} if len(seeds) else {}
        for name, graph in self._graphs.items():
            enrichment = graph.enrichment(sources.among(graph.genes))
            measures[name] = np.append(enrichment, 0)[self._places[name]]
        return Posterior.of(evidence, measures | self._fixed)

    def is_seed(self, seeds: Names) -> Flags:
        return positions(self.genes, names(set(seeds))) >= 0
