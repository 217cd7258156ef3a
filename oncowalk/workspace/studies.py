"""Run a study file: load what changed, then rank what is out of date."""

from dataclasses import dataclass
from pathlib import Path

from oncowalk.errors import InputError
from oncowalk.loader.loads import Load
from oncowalk.loader.study import RankEntry, Study
from oncowalk.model import InputKind
from oncowalk.queries.store.database import Database
from oncowalk.queries.store.sources import Source
from oncowalk.workspace.accounts import ChangeResult
from oncowalk.workspace.changes import Change, is_namesake, named
from oncowalk.workspace.holdings import Holdings
from oncowalk.workspace.planning import Selection
from oncowalk.workspace.requests import RankRequest


@dataclass(frozen=True)
class LoadedStudy:
    change: ChangeResult
    requests: list[RankRequest]


def load_study(database: Database, path: Path, study: Study) -> LoadedStudy:
    """All the study's loads take effect together. A cohort file that it drops is removed."""
    requests = [_request(entry, study) for entry in study.ranks]
    for request in requests:
        request.configured()  # A mistyped option stops it before any work.
    with database.writing() as writer:
        holdings, identity = Holdings(writer.connection), str(path.resolve())
        loads = named(study.loads, holdings)
        dropped = _dropped(holdings, loads, identity)
        return LoadedStudy(Change(writer, holdings, identity).apply(loads, dropped), requests)


def _request(entry: RankEntry, study: Study) -> RankRequest:
    networks = [load.title for load in study.loads if load.kind == InputKind.NETWORK]
    selection = Selection(
        networks=entry.networks or (networks if len(networks) == 1 else []),
        seeds=entry.seeds,
        expression=entry.expression,
        subgraph=entry.subgraph,
        subtype=entry.subtype,
    )
    return RankRequest(entry.cohorts, entry.methods, entry.options, selection, entry.label)


def _dropped(holdings: Holdings, loads: list[Load], identity: str) -> list[Source]:
    """Left in place, these would silently add to the mutations or seeds that the study lists."""
    cohorts = {load.cohort for load in loads if load.cohort}
    unlisted = [
        source
        for source in holdings.sources
        if source.cohort in cohorts
        and source.study
        and not any(is_namesake(source, load) for load in loads)
    ]
    for source in unlisted:
        if source.study != identity:
            raise InputError(
                f"Cohort {source.cohort} holds {source.title} from another study, {source.study}.\n"
                f"Rename the cohort in this study, or run `oncowalk remove cohort {source.cohort}`."
            )
    return unlisted
