"""Keep computed coexpression in step with the networks and expression that are loaded."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

from oncowalk.model import InputKind, Network
from oncowalk.queries.store.sources import Source
from oncowalk.queries.store.staging import draft
from oncowalk.workspace.contents import Contents, Part
from oncowalk.workspace.load.pending import Pending
from oncowalk.workspace.naming import fingerprint, folded


def lags_edits(contents: Contents, cohorts: Sequence[str]) -> list[Source]:
    """The cohorts' computed pairs whose networks have been edited since; not ones edited too."""
    wanted = set(map(folded, cohorts))
    return [
        source
        for source in contents.sources
        if source.kind == InputKind.COEXPRESSION
        and source.derived_from
        and folded(source.cohort or "") in wanted
        and not source.edits
        and source.fingerprint != _fingerprint(contents, source.derived_from)
    ]


def _fingerprint(contents: Contents, inputs: list[int]) -> str:
    networks = [source for source in contents.of(InputKind.NETWORK) if source.id in inputs]
    return fingerprint(inputs, *contents.revisions(networks, [Part.of(InputKind.NETWORK, None)]))


def correlate(pending: Pending, again: Collection[Source]) -> Iterator[Source]:
    """Stage what each data set with tumours and normals now lacks: every interacting pair's r."""
    pending.retire(again)
    rewired = pending.touches(InputKind.NETWORK)
    datasets = [
        source
        for source in pending.current(InputKind.EXPRESSION)
        if rewired or source in pending.added or any(source.id in it.derived_from for it in again)
    ]
    if not datasets:
        return
    from oncowalk.ranking.numerics.coexpression import differential_coexpression, has_both_groups

    @lru_cache(maxsize=1)
    def union(*networks: Source) -> Network:
        return pending.after().network(networks)

    for dataset in datasets:
        manifest = pending.manifest(dataset)
        measured = set(manifest.genes)
        networks = [
            network
            for network in pending.current(InputKind.NETWORK)
            if not measured.isdisjoint(pending.manifest(network).genes)
        ]
        if not networks or not has_both_groups(manifest.samples):
            continue
        inputs = sorted(source.id for source in (dataset, *networks))
        stored = [
            s for s in pending.current(InputKind.COEXPRESSION) if dataset.id in s.derived_from
        ]
        if any(source.derived_from == inputs for source in stored):
            continue
        pending.retire(stored)
        pending.writer.progress(f"Correlating {dataset.full_title}", 0, 0)
        pairs = differential_coexpression(union(*networks), pending.contents.value(dataset))
        source = draft(
            InputKind.COEXPRESSION,
            dataset.name,
            _fingerprint(pending.after(), inputs),
            cohort=dataset.cohort,
            derived_from=inputs,
            account=[
                f"{int(pairs.differential.sum()):,} of {len(pairs):,} pairs are differential."
            ],
        )
        yield pending.add(source, pairs, None, pairs)
