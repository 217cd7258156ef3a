"""Keep betweenness and clusters in the database until an input of theirs changes."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from oncowalk.model import Clusters, Floats, InputKind, Memo, Network
from oncowalk.queries.store.database import Database, changing
from oncowalk.queries.store.sources import Source, list_sources, read_value, switch
from oncowalk.workspace.holdings import fingerprint, listing
from oncowalk.workspace.planning import Plan
from oncowalk.workspace.staging import draft, stage


@dataclass(frozen=True)
class _Betweenness:
    values: Floats


T = TypeVar("T", _Betweenness, Clusters)


class StoredMemo(Memo):
    """Stores each result as soon as it is done, so an interrupted run keeps what it finished."""

    def __init__(self, database: Database, plan: Plan, network: Network | None) -> None:
        super().__init__()
        self._database = database
        self._plan = plan
        self._network = network
        self._networks = plan.sources.get(InputKind.NETWORK, [])

    def betweenness(self, compute: Callable[[], Floats]) -> Floats:
        name = listing(source.name for source in self._networks)
        cohort = self._plan.cohort if self._plan.pairs else None
        source = self._draft("betweenness", name, cohort, [], "")
        return super().betweenness(
            lambda: self._stored(source, _Betweenness, lambda: _Betweenness(compute())).values
        )

    def clusters(self, dataset: str, settings: str, compute: Callable[[], Clusters]) -> Clusters:
        inputs = [s for s in self._plan.sources[InputKind.EXPRESSION] if s.name == dataset]
        name = dataset
        if subtype := self._plan.subtype:
            inputs.append(subtype.source)
            name = f"{dataset} ({subtype.name})"
        source = self._draft("clusters", name, self._plan.cohort, inputs, settings)
        return super().clusters(dataset, settings, lambda: self._stored(source, Clusters, compute))

    @cached_property
    def _network_digest(self) -> str:
        """Of the edges as extracted, so that one that an analyst deleted counts as a change."""
        digest = hashlib.sha256()
        if network := self._network:
            for part in ("\n".join(network.genes).encode(), network.source, network.target):
                digest.update(bytes(part))
        return digest.hexdigest()

    def _draft(
        self, kind: str, name: str, cohort: str | None, inputs: list[Source], settings: str
    ) -> Source:
        pairs = [self._plan.pairs] if self._plan.pairs else []
        ids = sorted(source.id for source in (*self._networks, *pairs, *inputs))
        key = fingerprint(kind, name, ids, settings, self._network_digest)
        return draft(kind, name, key, cohort=cohort, derived_from=ids, unit="genes")

    def _stored(self, source: Source, kind: type[T], compute: Callable[[], T]) -> T:
        with self._database.writing() as writer:
            for known in list_sources(writer.connection):
                if known.fingerprint == source.fingerprint:
                    return read_value(writer.connection, known, kind)
        value = compute()
        size = len(value.genes if isinstance(value, Clusters) else value.values)
        with self._database.writing() as writer:
            active = list_sources(writer.connection)
            wanted = all(known.fingerprint != source.fingerprint for known in active)
            if wanted and {known.id for known in active}.issuperset(source.derived_from):
                with changing(writer):
                    sized = replace(source, size=size)
                    switch(writer, [stage(writer, sized, value, None, value)[0]], [])
        return value
