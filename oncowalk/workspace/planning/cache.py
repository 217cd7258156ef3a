"""Keep betweenness and clusters in the database until an input of theirs changes."""

import hashlib
from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from oncowalk.model import Clusters, Floats, InputKind, Memo, Network
from oncowalk.model.graph import StoredKind
from oncowalk.queries.store.database import Database
from oncowalk.queries.store.sources import Source, list_sources, read_value, switch
from oncowalk.queries.store.staging import draft, stage
from oncowalk.workspace.naming import fingerprint, listing
from oncowalk.workspace.planning.planner import Plan
from oncowalk.workspace.schema import BETWEENNESS, CLUSTERS, Betweenness

T = TypeVar("T", Betweenness, Clusters)


class StoredMemo(Memo):
    """Stores each result as soon as it is done, so an interrupted run keeps what it finished."""

    def __init__(self, database: Database, plan: Plan, network: Network | None) -> None:
        super().__init__()
        self._database = database
        self._plan = plan
        self._network = network
        self._networks = plan.sources.get(InputKind.NETWORK, [])

    def betweenness(self, compute: Callable[[], Floats], *, directed: bool = False) -> Floats:
        name = listing(source.name for source in self._networks) + " (directed)" * directed
        cohort = self._plan.cohort if self._plan.pairs else None
        source = self._draft(BETWEENNESS, name, cohort, [], "")
        return super().betweenness(
            lambda: self._stored(BETWEENNESS, source, lambda: Betweenness(compute())).values,
            directed=directed,
        )

    def clusters(self, dataset: str, settings: str, compute: Callable[[], Clusters]) -> Clusters:
        inputs = [s for s in self._plan.sources[InputKind.EXPRESSION] if s.name == dataset]
        name, key = dataset, settings
        if subtype := self._plan.subtype:
            inputs += subtype.sources
            name, key = f"{dataset} ({subtype.name})", fingerprint(settings, *subtype.samples)
        source = self._draft(CLUSTERS, name, self._plan.cohort, inputs, key)
        return super().clusters(dataset, settings, lambda: self._stored(CLUSTERS, source, compute))

    @cached_property
    def _network_digest(self) -> str:
        """Of the edges as extracted, so that an analyst's edit counts as a change."""
        digest = hashlib.sha256()
        if network := self._network:
            for part in ("\n".join(network.genes).encode(), network.source, network.target):
                digest.update(bytes(part))
        return digest.hexdigest()

    def _draft(
        self, kind: StoredKind, name: str, cohort: str | None, inputs: list[Source], settings: str
    ) -> Source:
        pairs = [self._plan.pairs] if self._plan.pairs else []
        ids = sorted(source.id for source in (*self._networks, *pairs, *inputs))
        key = fingerprint(kind.name, name, ids, settings, self._network_digest)
        return draft(kind.name, name, key, cohort=cohort, derived_from=ids)

    def _stored(self, kind: StoredKind, source: Source, compute: Callable[[], T]) -> T:
        connection = self._database.connection
        for known in list_sources(connection):
            if (known.fingerprint, known.state) == (source.fingerprint, "active"):
                return read_value(connection, known, kind.value)
        value = compute()
        with self._database.writing() as writer:
            active = list_sources(connection)
            wanted = all(known.fingerprint != source.fingerprint for known in active)
            if wanted and {known.id for known in active}.issuperset(source.derived_from):
                with self._database.changing(writer):
                    switch(writer, [stage(writer, kind, source, value, None, value)[0]], [])
        return value
