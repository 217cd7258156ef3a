"""Warn of a load that does not fit the others.

These are not errors, since a later load may mend them; a ranking refuses such inputs.
"""

from collections.abc import Iterable, Iterator

from oncowalk.model import InputKind
from oncowalk.queries.store.sources import Source
from oncowalk.workspace.contents import share_enough
from oncowalk.workspace.inputs import INPUTS
from oncowalk.workspace.load.pending import Pending
from oncowalk.workspace.naming import listing
from oncowalk.workspace.planning.features import disagreement


def mismatches(pending: Pending, source: Source) -> Iterator[str]:
    if source.kind in (InputKind.NETWORK, InputKind.CATALOG):
        return
    if source.kind == InputKind.FEATURES:
        tables = {it.name: pending.contents.value(it) for it in pending.current(source.kind)}
        if difference := disagreement(tables):
            yield f"{difference}. A study takes the first that it lists; `rank` will ask which."
    if INPUTS[source.kind].adds_up and (gone := _lost_patients(pending, source)):
        yield f"{len(gone):,} patients of the load that it replaces are gone, such as {min(gone)}."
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
                f"({patients[0]!r} here, {known[0][0]!r} there), so they count as other people"
                + ", unless their variants show otherwise" * INPUTS[source.kind].adds_up
                + "."
            )


def _lost_patients(pending: Pending, source: Source) -> set[str]:
    def patients(sources: Iterable[Source]) -> set[str]:
        siblings = (it for it in sources if (it.kind, it.cohort) == (source.kind, source.cohort))
        return {patient for it in siblings for patient in pending.manifest(it).samples.patient}

    replaced = patients(old for old in pending.retired if old.name == source.name)
    return replaced and replaced - patients(pending.current())
