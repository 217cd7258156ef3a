"""Keep computed coexpression in step with the networks and expression that are loaded."""

from collections.abc import Iterator
from functools import lru_cache

from oncowalk.model import InputKind, Network
from oncowalk.queries.store.sources import Source
from oncowalk.workspace.holdings import fingerprint
from oncowalk.workspace.pending import Pending
from oncowalk.workspace.staging import draft


def correlate(pending: Pending) -> Iterator[Source]:
    """Stage what each data set with tumours and normals now lacks: every interacting pair's r."""
    rewired = pending.touches(InputKind.NETWORK)
    datasets = [s for s in pending.current(InputKind.EXPRESSION) if rewired or s in pending.added]
    if not datasets:
        return
    from oncowalk.ranking.numerics.coexpression import differential_coexpression, has_both_groups

    @lru_cache(maxsize=1)
    def union(*networks: Source) -> Network:
        return Network.union([pending.holdings.value(network) for network in networks])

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
        pairs = differential_coexpression(union(*networks), pending.holdings.value(dataset))
        source = draft(
            InputKind.COEXPRESSION,
            dataset.name,
            fingerprint(inputs),
            cohort=dataset.cohort,
            derived_from=inputs,
            account=[
                f"{int(pairs.differential.sum()):,} of {len(pairs):,} pairs are differential."
            ],
        )
        yield pending.add(source, pairs, None, pairs)
