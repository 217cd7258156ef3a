"""``remove``."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from oncowalk.analyses import ANALYSES, result_kind
from oncowalk.errors import BusyError, InputError, MissingDataError
from oncowalk.queries.store.database import Database
from oncowalk.queries.store.runs import Run
from oncowalk.queries.store.sources import Source
from oncowalk.workspace import edits
from oncowalk.workspace.contents import Contents, share_enough
from oncowalk.workspace.inputs import load_specs
from oncowalk.workspace.load.accounts import ChangeResult, content
from oncowalk.workspace.load.change import REACH_EVERY_COHORT, Change
from oncowalk.workspace.naming import folded, listing, path_text, pick, slug
from oncowalk.workspace.requests import RemoveRequest


@dataclass(frozen=True)
class Removal:
    sources: list[Source]
    runs: list[Run]

    def lines(self) -> list[str]:
        lines = [f"{source.full_title} ({content(source)})" for source in self.sources]
        return lines + [f"the scores {run.score_property}" for run in self.runs]


def remove(
    database: Database, request: RemoveRequest, confirm: Callable[[list[str]], None] | None
) -> ChangeResult:
    agreed = None
    if confirm is not None:
        agreed = edits.read(database, [], partial(_removal, request)).lines()
        confirm(agreed)
    with database.writing() as writer:
        reach_all = folded(request.what) in ("study", *REACH_EVERY_COHORT)
        contents = edits.current(database, None if reach_all else [])
        going = _removal(request, contents)
        if agreed not in (None, going.lines()):
            raise BusyError("The database was busy and has changed since you agreed. Try again.")
        return Change(writer, contents).apply(removals=going.sources, removed_runs=going.runs)


def _removal(request: RemoveRequest, contents: Contents) -> Removal:
    """With no name, everything of that kind (in the cohort)."""
    what, cohort = folded(request.what), request.cohort
    name = None if request.name is None else str(request.name)
    specs = load_specs()
    removable = ("cohort", "study", "scores", *specs, *ANALYSES)
    if what not in (*removable, *map(result_kind, ANALYSES)):
        raise InputError(f"Cannot remove {what!r}; choose from {listing(removable)}.")
    what = result_kind(what) if cohort else what
    shared = what in specs and not specs[what].per_cohort
    if cohort is not None and (shared or what == "study"):
        raise InputError(f"All cohorts share what `remove {what}` removes; leave out --cohort.")
    loads = contents.loads + [source for source in contents.sources if source.is_result]
    if what == "study":
        found = _of_study(contents, loads, name)
    elif shared:
        found = Removal(_named(loads, what, name), [])
    else:
        typed = (name if what == "cohort" else None) or cohort
        if typed is None:
            raise InputError(f"Say which cohort: `oncowalk remove {what} --cohort NAME`.")
        cohort = contents.cohort(typed)
        loads = [source for source in loads if cohort in (source.cohort, source.against)]
        runs = [run for run in contents.runs if run.cohort == cohort]
        if what == "cohort":
            found = Removal(loads, runs)
        elif what == "scores":
            found = Removal([], _named_runs(runs, name))
        else:
            found = Removal(_named(loads, what, name), [])
    if not found.lines():
        raise MissingDataError(
            f"There is no {what} to remove; `oncowalk status` lists what is there."
        )
    return found


def _named(sources: list[Source], kind: str, name: str | None) -> list[Source]:
    """A load's name stands for all its parts."""
    sources = [source for source in sources if kind in (source.kind, source.command)]
    if name is None:
        return sources
    known = dict.fromkeys(it for source in sources for it in (source.load_name, source.name))
    wholes = dict.fromkeys(source.load_name for source in sources)
    chosen = pick(kind, name, list(known if ":" in name else wholes), str)
    return [source for source in sources if chosen in (source.name, source.load_name)]


def _named_runs(runs: list[Run], name: str | None) -> list[Run]:
    if name is None:
        return runs
    labelled = [run for run in runs if run.subtype is None and slug(run.label) == slug(name)]
    return labelled or [pick("ranking", name, runs, lambda run: run.score_property)]


def _of_study(contents: Contents, loads: list[Source], file: str | None) -> Removal:
    if file is None:
        raise InputError("Say which study: `oncowalk remove study STUDY.toml`.")
    own = [source for source in loads if source.study == path_text(Path(file).resolve())]
    staying = [source for source in contents.loads if source.cohort and source not in own]
    own = of_no_use_to(staying, own, contents)
    emptied = {s.cohort for s in own if s.cohort} - {source.cohort for source in staying}
    own += [it for it in loads if emptied & {it.cohort, it.against} and it not in own]
    return Removal(own, [run for run in contents.runs if run.cohort in emptied])


def of_no_use_to(staying: list[Source], sources: list[Source], contents: Contents) -> list[Source]:
    """The sources, less the shared ones that are about the genes of a load that stays."""
    return [
        source
        for source in sources
        if source.cohort
        or not any(
            share_enough(contents.manifest(source).genes, contents.manifest(other).genes)
            for other in staying
        )
    ]
