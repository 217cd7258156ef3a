"""Turn a plan into a method's inputs, reading each thing from the database once."""

from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from oncowalk.errors import MissingDataError
from oncowalk.model import (
    Alterations,
    Coexpression,
    Expression,
    GeneFeatures,
    InputKind,
    Inputs,
    Names,
    Network,
    positions,
)
from oncowalk.queries.extraction import extract_network, extract_seeds
from oncowalk.queries.store.database import Database
from oncowalk.queries.store.sources import Source
from oncowalk.workspace.holdings import Holdings, listing
from oncowalk.workspace.memo import StoredMemo
from oncowalk.workspace.planning import Plan, Subtype

T = TypeVar("T")


class Extractor:
    """Keeps what all cohorts share for its whole life, and a cohort's own until the next one."""

    def __init__(self, database: Database, holdings: Holdings) -> None:
        self.database = database
        self.holdings = holdings
        self._kept: dict[tuple[str | None, Hashable], Any] = {}

    def extract(self, plan: Plan) -> Inputs:
        self._kept = {key: it for key, it in self._kept.items() if key[0] in (None, plan.cohort)}
        self.database.progress(f"Extracting {plan.cohort}", 0, 0)

        def values(need: InputKind) -> list[Any]:
            return [self.value(source, plan.subtype) for source in plan.sources.get(need, [])]

        networks = plan.sources.get(InputKind.NETWORK)
        datasets = [source.name for source in plan.sources.get(InputKind.EXPRESSION, [])]
        with ThreadPoolExecutor(
            1
        ) as pool:  # The server walks the graph while the rest is unpacked.
            walk = networks and pool.submit(self.network, networks, plan.pairs, plan.subtype)
            alterations = tuple(
                calls for calls in values(InputKind.ALTERATIONS) if len(calls.samples)
            )
            features = values(InputKind.FEATURES)
            inputs = Inputs(
                seeds=self._seeds(plan),
                alterations=alterations,
                expression=dict(zip(datasets, values(InputKind.EXPRESSION), strict=True)),
                ontology=next(iter(values(InputKind.GO)), None),
                features=GeneFeatures.joined(features) if features else None,
                catalog=self.holdings.catalog if InputKind.CATALOG in plan.sources else None,
                progress=self.database.progress,
            )
            network = walk.result() if walk else None
        if plan.subtype and InputKind.ALTERATIONS in plan.needed and not alterations:
            raise MissingDataError(
                f"No patient of subtype {plan.subtype.name} is in the mutations of {plan.cohort}; "
                "check that the files name patients alike."
            )
        memo = StoredMemo(self.database, plan, network)
        return replace(inputs, network=network, coexpression=self._coexpression(plan), memo=memo)

    def value(self, source: Source, subtype: Subtype | None = None) -> Any:
        """A source's value; of a subtype, only its tumours, and all the normals."""
        value = self._once(source.cohort, source, lambda: self.holdings.value(source))
        if subtype is None or not isinstance(value, Alterations | Expression):
            return value
        member = positions(value.samples.patient, subtype.patients) >= 0
        return value.of_samples(member | value.samples.normal)

    def network(
        self, networks: Sequence[Source], pairs: Source | None, subtype: Subtype | None
    ) -> Network:
        """The union of the networks; given ``pairs``, its differential subgraph."""
        extract = partial(extract_network, self.database.connection, networks, pairs)
        if pairs is None:
            return self._once(None, tuple(networks), extract)
        if subtype and pairs.derived_from:
            whole = self.network(networks, None, None)
            subgraph = whole.differential(self._recomputed(networks, pairs, subtype))
        else:
            subgraph = self._once(pairs.cohort, (pairs, *networks), extract)
        if not len(subgraph):
            titles = listing(network.title for network in networks)
            raise MissingDataError(
                f"The subgraph of {pairs.cohort} is empty: no pair of {titles} is differential "
                f"in {pairs.title}.\n"
                "Check that both name genes alike, or rank with --subgraph whole."
            )
        return subgraph

    def _seeds(self, plan: Plan) -> Names:
        sets, connection = plan.sources.get(InputKind.SEEDS, []), self.database.connection
        return self._once(plan.cohort, ("seeds", *sets), lambda: extract_seeds(connection, sets))

    def _coexpression(self, plan: Plan) -> Coexpression | None:
        networks = plan.sources.get(InputKind.NETWORK)
        for pairs in plan.sources.get(InputKind.COEXPRESSION, []):
            if not (plan.subtype and pairs.derived_from):
                return self.value(pairs)
            with suppress(MissingDataError):  # too few of the subtype's tumours
                return self._recomputed(networks, pairs, plan.subtype) if networks else None
        return None

    def _dataset(self, pairs: Source, subtype: Subtype) -> Expression:
        datasets = self.holdings.of(InputKind.EXPRESSION, pairs.cohort)
        return self.value(next(s for s in datasets if s.id in pairs.derived_from), subtype)

    def _recomputed(
        self, networks: Sequence[Source], pairs: Source, subtype: Subtype
    ) -> Coexpression:
        from oncowalk.ranking.numerics.coexpression import differential_coexpression

        def compute() -> Coexpression:
            whole = self.network(networks, None, None)
            return differential_coexpression(whole, self._dataset(pairs, subtype))

        return self._once(pairs.cohort, (pairs, subtype, *networks), compute)

    def _once(self, cohort: str | None, key: Hashable, make: Callable[[], T]) -> T:
        if (cohort, key) not in self._kept:
            self._kept[cohort, key] = make()
        return self._kept[cohort, key]
