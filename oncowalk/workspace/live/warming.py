"""Read what the first pages need before anyone asks for them."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from oncowalk.errors import OncowalkError
from oncowalk.workspace.live.calls import leading_runs
from oncowalk.workspace.live.cohorts import cohort_view, cohorts_view
from oncowalk.workspace.live.genes import gene_view
from oncowalk.workspace.live.search import search_view
from oncowalk.workspace.live.state import MOST_REPORTS, LiveWorkspace, Snapshot


def warm(live: LiveWorkspace, stopped: Callable[[], bool] = lambda: False) -> None:
    """A failure ends it quietly, since the reader who meets the same one is told."""
    with suppress(OncowalkError):
        steps: list[Callable[[Snapshot], object]] = [cohorts_view, _a_gene]
        steps += [
            partial(cohort_view, name=name, subtype=None, method=None)
            for name in live.read(lambda it: list(leading_runs(it.contents)))[:MOST_REPORTS]
        ]
        for step in steps:
            if not stopped():
                live.read(step)


def _a_gene(snapshot: Snapshot) -> object:
    genes = cohorts_view(snapshot).tables["cohorts"]["best_genes"].explode().dropna()
    return [(gene_view(snapshot, it), search_view(snapshot, it)) for it in genes[:1]]


@contextmanager
def warming(live: LiveWorkspace) -> Iterator[None]:
    """Warm in a thread, which begins no further step once this is left."""
    left = threading.Event()
    thread = threading.Thread(target=warm, args=(live, left.is_set), daemon=True)
    thread.start()
    try:
        yield
    finally:
        left.set()
        thread.join(3)
