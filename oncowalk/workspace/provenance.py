"""What a stored ranking was made from, or the nearest thing to it that is loaded now."""

from functools import cache

from oncowalk.errors import MissingDataError
from oncowalk.model import Alterations, InputKind, Network
from oncowalk.queries.store.runs import Run, read_table
from oncowalk.queries.store.sources import Source
from oncowalk.workspace.extracting import Extractor
from oncowalk.workspace.holdings import Holdings, share_enough
from oncowalk.workspace.planning import Planner, Selection, Subtype


def sources_of(holdings: Holdings, run: Run, need: InputKind) -> list[Source]:
    """Those that the run used, or their successors; if it used none, all about its genes."""
    loaded = holdings.of(need, run.cohort)
    titles = run.input_titles if run.stale else []
    used = [source for source in loaded if source.id in run.source_ids or source.title in titles]
    ranked = cache(lambda: set(read_table(holdings.connection, run)["gene"]))
    return used or [
        source
        for source in loaded
        if source.cohort or share_enough(holdings.manifest(source).genes, ranked())
    ]


def pairs_of(holdings: Holdings, run: Run) -> Source | None:
    """The coexpression that cut the run's subgraph; None if it ranked a whole network."""
    pairs = sources_of(holdings, run, InputKind.COEXPRESSION)
    return next((source for source in pairs if source.name == run.subgraph_from), None)


def subtype_of(holdings: Holdings, run: Run) -> Subtype | None:
    return Planner(holdings, run.cohort, Selection(subtype=run.subtype)).subtype


def alterations_of(extractor: Extractor, run: Run) -> list[Alterations]:
    """The cohort's files now, cut to the run's subtype; none if that has been removed."""
    try:
        subtype = subtype_of(extractor.holdings, run)
    except MissingDataError:
        return []
    sources = extractor.holdings.of(InputKind.ALTERATIONS, run.cohort)
    return [extractor.value(source, subtype) for source in sources]


def network_of(extractor: Extractor, run: Run) -> Network | None:
    holdings = extractor.holdings
    if not (networks := sources_of(holdings, run, InputKind.NETWORK)):
        return None
    pairs = pairs_of(holdings, run)
    return extractor.network(networks, pairs, subtype_of(holdings, run) if pairs else None)
