"""What a stored ranking was made from, or the nearest thing to it that is loaded now."""

import json
from functools import cache

from oncowalk.errors import MissingDataError
from oncowalk.model import Alterations, InputKind, Inputs, Names, Network
from oncowalk.queries.store.runs import Run, read_table
from oncowalk.queries.store.sources import Source
from oncowalk.ranking.quality import checked
from oncowalk.workspace.contents import Contents, share_enough
from oncowalk.workspace.planning.extractor import Extractor
from oncowalk.workspace.planning.planner import Planner
from oncowalk.workspace.planning.subtypes import Subtype
from oncowalk.workspace.requests import Selection


def sources_of(contents: Contents, run: Run, need: InputKind) -> list[Source]:
    """Those that the run used, or their successors; if it used none, all about its genes."""
    loaded = contents.of(need, run.cohort)
    titles = run.input_titles if run.stale else []
    used = [source for source in loaded if source.id in run.source_ids or source.title in titles]
    ranked = cache(lambda: set(read_table(contents.connection, run)["gene"]))
    return used or [
        source
        for source in loaded
        if source.cohort or share_enough(contents.manifest(source).genes, ranked())
    ]


def seeds_of(contents: Contents, run: Run) -> Names:
    return contents.seeds(run.cohort, sources_of(contents, run, InputKind.SEEDS))


def pairs_of(contents: Contents, run: Run) -> Source | None:
    """The coexpression that cut the run's subgraph; None if it ranked a whole network."""
    pairs = sources_of(contents, run, InputKind.COEXPRESSION)
    return next((source for source in pairs if source.name == run.subgraph_from), None)


def subtype_of(contents: Contents, run: Run) -> Subtype | None:
    return Planner(contents, run.cohort, Selection.of(subtype=run.subtype)).subtype


def alterations_of(extractor: Extractor, run: Run) -> tuple[Alterations, ...]:
    """The cohort's calls now, cut to the run's subtype and flagged as the run would have them."""
    try:
        subtype = subtype_of(extractor.contents, run)
    except MissingDataError:  # The subtype has been removed.
        return ()
    files = extractor.calls(extractor.contents.of(InputKind.ALTERATIONS, run.cohort), subtype)
    count_all = json.loads(run.options).get("count_all", False)
    inputs, _ = checked(Inputs(alterations=files), count_all=count_all, keep_discounted=True)
    return inputs.alterations


def network_of(extractor: Extractor, run: Run) -> Network | None:
    contents = extractor.contents
    if not (networks := sources_of(contents, run, InputKind.NETWORK)):
        return None
    pairs = pairs_of(contents, run)
    return extractor.network(networks, pairs, subtype_of(contents, run) if pairs else None)
