"""Warn of a load that does not fit the others.

These are not errors, since a later load may mend them; a ranking refuses such inputs.
"""

from collections.abc import Iterable, Iterator, Sequence

from oncowalk.model import InputKind
from oncowalk.queries.store.sources import Source
from oncowalk.workspace.contents import share_enough
from oncowalk.workspace.inputs import INPUTS
from oncowalk.workspace.load.accounts import first_few
from oncowalk.workspace.load.pending import Pending
from oncowalk.workspace.naming import listing
from oncowalk.workspace.planning.clinical import clinical_mismatches
from oncowalk.workspace.planning.features import disagreement


def mismatches(pending: Pending, sources: Sequence[Source]) -> Iterator[str]:
    """``sources`` hold one table or assay, with a source for each of its panels."""
    source = sources[0]
    if source.kind in (InputKind.NETWORK, InputKind.CATALOG):
        return
    if source.kind == InputKind.FEATURES:
        tables = {it.name: pending.contents.value(it) for it in pending.current(source.kind)}
        if difference := disagreement(tables):
            yield f"{difference}. A study takes the first that it lists; `rank` will ask which."
    first = next((it for it in pending.added if _place(it) == _place(source)), None)
    if (
        INPUTS[source.kind].adds_up
        and first is source
        and (gone := _lost_patients(pending, source))
    ):
        yield f"{len(gone):,} patients of the load that it replaces are gone, such as {min(gone)}."
    new_tumors = source.tumors and first is source and not pending.touches(InputKind.CLINICAL)
    if source.cohort and (source.kind == InputKind.CLINICAL or new_tumors):
        yield from clinical_mismatches(pending.after(), source.cohort, source)
    genes = {gene for it in sources for gene in pending.manifest(it).genes}
    networks = pending.current(InputKind.NETWORK)
    fitting = (share_enough(genes, pending.manifest(network).genes) for network in networks)
    if networks and genes and not any(fitting):
        yield (
            f"it shares almost no genes with {listing(network.title for network in networks)}. "
            "If it holds ids, `oncowalk load genes` maps them; probes need --platform."
        )
    others = [s for s in pending.current() if s.cohort == source.cohort and s.tumors]
    others = [it for it in others if it not in sources and _may_share_patients(it, source)]
    if others and (source.tumors or source.kind == InputKind.SUBTYPES):
        after = pending.after()
        patients = [patient for it in sources for patient in after.patients(it)]
        patients = patients or after.value(source).patient
        known = [after.patients(other) for other in others]
        if not any(share_enough(patients, theirs) for theirs in known):
            yield (
                f"it shares almost no patients with {_few(others)} "
                f"({patients[0]!r} here, {known[0][0]!r} there), so they count as other people"
                + ", unless their variants show otherwise" * INPUTS[source.kind].adds_up
                + "."
            )


def _may_share_patients(one: Source, other: Source) -> bool:
    """Expression data sets are of different people, as are files of one tumour's calls each."""
    if one.kind == other.kind == InputKind.EXPRESSION:
        return False
    return one.assay is None or one.assay != other.assay or 1 not in (one.tumors, other.tumors)


def _place(source: Source) -> tuple[str | None, ...]:
    return source.kind, source.cohort, source.load_title


def _few(sources: Sequence[Source]) -> str:
    return first_few([source.title for source in sources])


def _lost_patients(pending: Pending, source: Source) -> set[str]:
    def patients(sources: Iterable[Source]) -> set[str]:
        siblings = (it for it in sources if (it.kind, it.cohort) == (source.kind, source.cohort))
        return {patient for it in siblings for patient in pending.manifest(it).samples.patient}

    replaced = patients(old for old in pending.retired if old.load_title == source.load_title)
    return replaced and replaced - patients(pending.current())
