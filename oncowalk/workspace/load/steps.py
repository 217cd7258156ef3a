"""Decide what each load amounts to: something new, a replacement, or what is there already."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from oncowalk.errors import InputError
from oncowalk.queries.store.sources import Source
from oncowalk.workspace.contents import Contents
from oncowalk.workspace.inputs import INPUTS
from oncowalk.workspace.load.loads import Load
from oncowalk.workspace.naming import checked_name, cohort_for_load, folded


@dataclass(frozen=True)
class Step:
    load: Load
    namesake: Source | None
    """The source that has the load's name."""
    same: Source | Load | None
    """What supplies its content already; None if the load has to be read."""


def named(loads: Sequence[Load], contents: Contents) -> list[Load]:
    """The loads with checked names and cohorts, in the order of their kinds."""
    cohorts, checked = contents.cohorts, {}
    for load in sorted(loads, key=lambda load: list(INPUTS).index(load.kind)):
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
    return _is_sibling(source, load) and folded(source.name) == folded(load.name)


def _is_sibling(source: Source, load: Load) -> bool:
    return (source.kind, source.cohort) == (load.kind, load.cohort)


def steps_for(
    loads: Sequence[Load], contents: Contents, dropped: Collection[Source], respell: bool
) -> list[Step]:
    """``loads`` are as ``named`` gives them. With ``respell``, a name in another case is new."""
    namesakes = [next((s for s in contents.loads if is_namesake(s, load)), None) for load in loads]
    staying = [s for s in contents.loads if s not in namesakes and s not in dropped]
    steps: list[Step] = []
    for load, namesake in zip(loads, namesakes, strict=True):
        same = _copied(load, staying, steps) if load.spec.adds_up else None
        if same is None and namesake and _is_current(namesake, load, contents):
            same = None if respell and namesake.name != load.name else namesake
        steps.append(Step(load, namesake, same))
    return steps


def _copied(load: Load, staying: list[Source], earlier: list[Step]) -> Source | Load | None:
    """Only what will be there after the change can stand in for the load."""
    for source in staying:
        if _is_sibling(source, load) and (source.sha256, source.options) == load.content:
            return source
    identity = (load.kind, load.cohort, load.content)
    others = (step.load for step in earlier)
    return next((it for it in others if (it.kind, it.cohort, it.content) == identity), None)


def _is_current(source: Source, load: Load, contents: Contents) -> bool:
    """Loading a file again restores the edges that it supplied, or that were computed from it."""
    computed = [
        s for s in contents.sources if source.id in s.derived_from and s.name == source.name
    ]
    return source.fingerprint == load.fingerprint and not any(s.edits for s in (source, *computed))
