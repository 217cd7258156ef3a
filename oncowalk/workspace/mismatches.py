"""Warn of a load that has almost nothing in common with the others.

These are not errors, since a later load may mend them; a ranking refuses such inputs.
"""

from collections.abc import Iterator

from oncowalk.model import InputKind
from oncowalk.queries.store.sources import Source
from oncowalk.workspace.holdings import listing, share_enough
from oncowalk.workspace.pending import Pending


def mismatches(pending: Pending, source: Source) -> Iterator[str]:
    if source.kind in (InputKind.NETWORK, InputKind.CATALOG):
        return
    own, networks = pending.manifest(source), pending.current(InputKind.NETWORK)
    fitting = (share_enough(own.genes, pending.manifest(network).genes) for network in networks)
    if networks and len(own.genes) and not any(fitting):
        yield (
            f"it shares almost no genes with {listing(network.title for network in networks)}. "
            "If it holds ids, `oncowalk load genes` maps them; probes need --platform."
        )
    others = [s for s in pending.current() if s.cohort == source.cohort and s.tumors]
    # Expression data sets are expected to be of different people; nothing joins them.
    others = [
        o for o in others if o is not source and {o.kind, source.kind} != {InputKind.EXPRESSION}
    ]
    if others and (source.tumors or source.kind == InputKind.SUBTYPES):
        after = pending.after()
        patients = after.patients(source) if source.tumors else after.value(source).patient
        known = [after.patients(other) for other in others]
        if not any(share_enough(patients, theirs) for theirs in known):
            yield (
                f"it shares almost no patients with {listing(other.title for other in others)} "
                f"({patients[0]!r} here, {known[0][0]!r} there), so they count as other people."
            )
