"""Decide what each load amounts to: something new, a replacement, or what is there already."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from oncowalk.errors import InputError
from oncowalk.model import InputKind
from oncowalk.queries.store.sources import Source
from oncowalk.workspace.contents import Contents
from oncowalk.workspace.inputs import load_specs
from oncowalk.workspace.load.loads import Load
from oncowalk.workspace.naming import checked_name, cohort_for_load, folded


@dataclass(frozen=True)
class Step:
    load: Load
    namesakes: list[Source]
    """The sources of the earlier load of that name: one, or each of its parts."""
    same: list[Source] | Load | None
    """What supplies its content already; None if the load has to be read."""


def named(loads: Sequence[Load], contents: Contents) -> list[Load]:
    """The loads with checked names and cohorts, in the order of their kinds."""
    cohorts, checked = contents.cohorts, {}
    for load in sorted(loads, key=lambda load: list(load_specs()).index(load.kind)):
        cohort = load.cohort
        if cohort is not None:
            cohort = cohort_for_load(checked_name("cohort", cohort), cohorts)
            cohorts.append(cohort)
        name = checked_name(load.kind, load.name)
        if (key := (load.kind, cohort, folded(name))) in checked:
            raise InputError(f"Two {load.kind} loads are named {name!r}; give each its own name.")
        checked[key] = replace(load, cohort=cohort, name=name)
    return list(checked.values())


def is_namesake(source: Source, load: Load) -> bool:
    return is_sibling(source, load) and folded(source.load_name) == folded(load.name)


def is_sibling(source: Source, load: Load) -> bool:
    return (source.command, source.cohort) == (load.kind, load.cohort)


def steps_for(
    loads: Sequence[Load], contents: Contents, dropped: Collection[Source], respell: bool
) -> list[Step]:
    """``loads`` are as ``named`` gives them. With ``respell``, a name in another case is new."""
    namesakes = [[s for s in contents.loads if is_namesake(s, load)] for load in loads]
    going = {source for sources in (dropped, *namesakes) for source in sources}
    staying = [source for source in contents.loads if source not in going]
    tables: list[Source | Load] = [*staying, *loads]
    features = sorted(it.fingerprint for it in tables if it.kind == InputKind.FEATURES)
    steps: list[Step] = []
    for load, old in zip(loads, namesakes, strict=True):
        same = _copied(load, staying, steps) if load.spec.adds_up else None
        placed_alike = all(source.placed_by in (None, features) for source in old)
        if same is None and placed_alike and _are_current(old, load, contents):
            same = None if respell and old[0].load_name != load.name else old
        steps.append(Step(load, old, same))
    return steps


def _copied(load: Load, staying: list[Source], earlier: list[Step]) -> list[Source] | Load | None:
    """Only what will be there after the change can stand in for the load."""
    content = load.content
    if twins := [s for s in staying if is_sibling(s, load) and (s.sha256, s.options) == content]:
        return [source for source in twins if source.load_name == twins[0].load_name]
    identity = (load.kind, load.cohort, content)
    others = (step.load for step in earlier)
    return next((it for it in others if (it.kind, it.cohort, it.content) == identity), None)


def _are_current(sources: list[Source], load: Load, contents: Contents) -> bool:
    """Loading a file again restores the edges that it supplied, or that were computed from it.

    It restores a part that was removed, too.
    """
    computed = [
        it
        for source in sources
        for it in contents.sources
        if source.id in it.derived_from and it.name == source.name
    ]
    return (
        bool(sources)
        and all((it.fingerprint, it.parts) == (load.fingerprint, len(sources)) for it in sources)
        and not any(it.edits for it in (*sources, *computed))
    )
