"""Everything that a method may be given."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any

from oncowalk.model.accounts import Progress, no_progress
from oncowalk.model.alterations import Alterations
from oncowalk.model.arrays import Floats, Names, names
from oncowalk.model.atlas import Atlas
from oncowalk.model.clinical import Clinical
from oncowalk.model.expression import Clusters, Expression
from oncowalk.model.genes import GeneCatalog, GeneFeatures
from oncowalk.model.networks import Coexpression, Network
from oncowalk.model.ontology import Ontology


class InputKind(StrEnum):
    """Names, as in ``oncowalk load``, for the kinds of input that the code refers to."""

    NETWORK = "network"
    SEEDS = "seeds"
    ALTERATIONS = "mutations"
    EXPRESSION = "expression"
    COEXPRESSION = "coexpression"
    DOMAINS = "domains"
    GO = "go"
    FEATURES = "gene-features"
    CATALOG = "genes"
    SUBTYPES = "subtypes"
    CLINICAL = "clinical"
    ATLAS = "atlas"


class Memo:
    """Slow results that the seeds do not affect, for one network and one cohort's data sets.

    This one lasts as long as the object; the workspace's keeps them in the database.
    """

    def __init__(self) -> None:
        self._betweenness: dict[bool, Floats] = {}
        self._clusters: dict[tuple[str, str], Clusters] = {}

    def betweenness(self, compute: Callable[[], Floats], *, directed: bool = False) -> Floats:
        """Betweenness, with or without edge directions, in the order of the network's genes."""
        if directed not in self._betweenness:
            self._betweenness[directed] = compute()
        return self._betweenness[directed]

    def clusters(self, dataset: str, settings: str, compute: Callable[[], Clusters]) -> Clusters:
        """A data set's clusters; ``settings`` spells out the options that they depend on."""
        if (dataset, settings) not in self._clusters:
            self._clusters[dataset, settings] = compute()
        return self._clusters[dataset, settings]


@dataclass(frozen=True)
class Inputs:
    """One cohort's data under official symbols; a method reads only what it declares."""

    network: Network | None = None
    """The cohort's differential subgraph or the whole network, as the ranking asked."""
    seeds: Names = field(default_factory=lambda: names([]))
    alterations: tuple[Alterations, ...] = ()
    """One value a file, since files may cover different patients and genes."""
    expression: Mapping[str, Expression] = field(default_factory=dict)
    coexpression: Coexpression | None = None
    ontology: Ontology | None = None
    features: GeneFeatures | None = None
    catalog: GeneCatalog | None = None
    atlas: Atlas | None = None
    clinical: Clinical | None = None
    """A row for each tumour, joined over the cohort's clinical tables and its subtypes."""
    other: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)
    """The values of each kind of input that has no field of its own, by the kind's name."""
    memo: Memo = field(default_factory=Memo)
    progress: Progress = no_progress

    @cached_property
    def calls(self) -> Alterations:
        """All the cohort's alterations together."""
        return Alterations.joined(self.alterations)

    @property
    def present(self) -> frozenset[InputKind]:
        held = {
            InputKind.NETWORK: self.network is not None,
            InputKind.SEEDS: len(self.seeds) > 0,
            InputKind.ALTERATIONS: bool(self.alterations),
            InputKind.EXPRESSION: bool(self.expression),
            InputKind.COEXPRESSION: self.coexpression is not None,
            InputKind.GO: self.ontology is not None,
            InputKind.FEATURES: self.features is not None,
            InputKind.CATALOG: self.catalog is not None,
            InputKind.ATLAS: self.atlas is not None,
            InputKind.CLINICAL: self.clinical is not None,
        }
        return frozenset(need for need, there in held.items() if there)
