"""What ``remove`` would take away."""

from dataclasses import dataclass
from pathlib import Path

from oncowalk.errors import InputError, MissingDataError
from oncowalk.queries.store.runs import Run
from oncowalk.queries.store.sources import Source
from oncowalk.workspace.accounts import content
from oncowalk.workspace.holdings import (
    SHARED_KINDS,
    VALUE_TYPES,
    Holdings,
    folded,
    listing,
    pick,
    share_enough,
)
from oncowalk.workspace.labels import slug

REMOVABLE = ("cohort", "study", "scores", *VALUE_TYPES)


@dataclass(frozen=True)
class Removal:
    sources: list[Source]
    runs: list[Run]

    def lines(self) -> list[str]:
        lines = [f"{source.full_title} ({content(source)})" for source in self.sources]
        return lines + [f"the scores {run.score_property}" for run in self.runs]


def removal(holdings: Holdings, what: str, name: str | None, cohort: str | None) -> Removal:
    """With no name, everything of that kind (in the cohort)."""
    what = folded(what)
    if what not in REMOVABLE:
        raise InputError(f"Cannot remove {what!r}; choose from {listing(REMOVABLE)}.")
    if cohort is not None and what in (*SHARED_KINDS, "study"):
        raise InputError(f"All cohorts share what `remove {what}` removes; leave out --cohort.")
    loads = [source for source in holdings.sources if not source.derived_from]
    if what == "study":
        found = _of_study(holdings, loads, name)
    elif what in SHARED_KINDS:
        found = Removal(_named([s for s in loads if s.kind == what], what, name), [])
    else:
        typed = (name if what == "cohort" else None) or cohort
        if typed is None:
            raise InputError(f"Say which cohort: `oncowalk remove {what} --cohort NAME`.")
        cohort = holdings.cohort(typed)
        loads = [source for source in loads if source.cohort == cohort]
        runs = [run for run in holdings.runs if run.cohort == cohort]
        if what == "cohort":
            found = Removal(loads, runs)
        elif what == "scores":
            found = Removal([], _named_runs(runs, name))
        else:
            found = Removal(_named([s for s in loads if s.kind == what], what, name), [])
    if not found.lines():
        raise MissingDataError(
            f"There is no {what} to remove; `oncowalk status` lists what is there."
        )
    return found


def _named(sources: list[Source], kind: str, name: str | None) -> list[Source]:
    return sources if name is None else [pick(kind, name, sources, lambda source: source.name)]


def _named_runs(runs: list[Run], name: str | None) -> list[Run]:
    if name is None:
        return runs
    labelled = [run for run in runs if run.subtype is None and slug(run.label) == slug(name)]
    return labelled or [pick("ranking", name, runs, lambda run: run.score_property)]


def _of_study(holdings: Holdings, loads: list[Source], file: str | None) -> Removal:
    if file is None:
        raise InputError("Say which study: `oncowalk remove study STUDY.toml`.")
    own = [source for source in loads if source.study == str(Path(file).resolve())]
    # Reference data stays if it is about the genes of a cohort that stays.
    staying = [holdings.manifest(s).genes for s in loads if s.cohort and s not in own]
    own = [
        source
        for source in own
        if source.cohort
        or not any(share_enough(holdings.manifest(source).genes, genes) for genes in staying)
    ]
    emptied = {s.cohort for s in own} - {s.cohort for s in loads if s not in own}
    return Removal(own, [run for run in holdings.runs if run.cohort in emptied])
