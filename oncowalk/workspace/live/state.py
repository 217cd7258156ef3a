"""One state of the workspace at a time, shared by many threads, with what was computed from it."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache

from oncowalk.errors import BusyError, ServerError
from oncowalk.queries.adhoc.bounded import Bounds, Runner
from oncowalk.queries.store.database import Database
from oncowalk.queries.store.marker import Marker, ensure_marker
from oncowalk.workspace import edits
from oncowalk.workspace.contents import Contents
from oncowalk.workspace.hosting import Host

T = TypeVar("T")
MOST_WAITING = 60
"""Readers that may wait for a change to end. A server needs more threads than this."""
_PATIENCE = 300
_PAGE_BYTES = 128 << 20
_VALUES, MOST_REPORTS = 200, 40
_CONSOLE_SLOTS, _SAVED_SLOTS = 2, 4


class Kept:
    """The values used last. Threads that ask for one at once compute it once."""

    def __init__(self, most: int, size: Callable[[Any], int] = lambda value: 1) -> None:
        self._values: LRUCache[Hashable, Any] = LRUCache(most, size)
        self._making: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Any:
        with self._lock:
            return self._values.get(key)

    def __call__(self, key: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            making = self._making.setdefault(key, threading.Semaphore())
        with making:
            if (value := self.get(key)) is None:
                value = make()
                with self._lock:
                    if self._values.getsizeof(value) <= self._values.maxsize:
                        self._values[key] = value
            return value


@dataclass(frozen=True)
class Snapshot:
    """What a view reads. It stands until anyone commits anything."""

    contents: Contents
    marker: Marker
    hide_ids: bool
    console: Runner
    saved: Runner
    pages: Kept
    kept: Kept
    """For what follows from the loads and rankings; it lasts until one of them changes."""
    lasting: Kept
    """For values whose keys name all that they were made from."""
    reports: Kept
    """Likewise, for the largest of them: the cohorts' reports."""


def _identity(contents: Contents) -> object:
    """A restored backup may have the same ``version`` as the database that it replaced."""
    runs = [(run.score_property, run.created, run.stale) for run in contents.runs]
    return contents.version, [(it.id, it.loaded, it.stale) for it in contents.sources], runs


class LiveWorkspace:
    """No reader works under the write lock, and at most one thread ever waits for it."""

    def __init__(self, host: Host, *, hide_ids: bool, query_seconds: float) -> None:
        self.hide_ids = hide_ids
        self._host = host
        self._database = host.database()
        ensure_marker(self._database.connection)  # A wrong address or password shows at once.
        self._console = Runner(_CONSOLE_SLOTS, Bounds(query_seconds), vetting=True)
        self._saved = Runner(_SAVED_SLOTS, Bounds(3 * query_seconds), vetting=False)
        self._lasting = Kept(_VALUES), Kept(MOST_REPORTS)
        self._snapshot: Snapshot | None = None
        self._renewing, self._connecting = threading.Lock(), threading.Lock()
        self._waiting = threading.Semaphore(MOST_WAITING)

    def read(self, work: Callable[[Snapshot], T]) -> T:
        """Work on the present state; again if a change overtakes it, or Neo4j restarts."""
        return self._repeating(None, work)

    def page(self, key: Hashable, work: Callable[[Snapshot], bytes]) -> bytes:
        """As ``read``, once for each state. During a change, the page from before it will do."""
        return self._repeating(key, work)

    def _repeating(self, key: Hashable, work: Callable[[Snapshot], Any]) -> Any:
        deadline, failures = time.monotonic() + _PATIENCE, 0
        while time.monotonic() < deadline:
            database = self._database
            try:
                if (result := self._attempt(database, key, work)) is not None:
                    return result
            except BusyError:
                raise
            except ServerError as error:
                # Neo4j locks an account out after a few wrong passwords.
                refused = ".Security." in (getattr(error.__cause__, "code", None) or "")
                if (failures := failures + 1) > 3 or refused:
                    raise
                self._reconnect(database, afresh=failures == 2)
            except Exception:
                if database is self._database:
                    raise
        raise BusyError("The workspace keeps changing; try again when its loads have ended.")

    def _attempt(self, database: Database, key: Hashable, work: Callable[[Snapshot], Any]) -> Any:
        """None if it was overtaken."""
        marker, known = ensure_marker(database.connection), self._snapshot
        if known and known.contents.database is not database:
            known = None
        stands = known is not None and _stands(known, marker)
        changing = known and marker.unsettled and marker.changes == known.marker.changes + 1
        if known and key and (stands or changing) and (page := known.pages.get(key)) is not None:
            return page
        snapshot = known if known and stands else self._renewed(database)

        def overtaken() -> bool:
            return ensure_marker(database.connection).changes != snapshot.marker.changes

        def whole() -> Any:
            try:
                result = work(snapshot)
            except Exception:
                if overtaken():
                    return None
                raise
            return None if overtaken() else result

        return snapshot.pages(key, whole) if key else whole()

    @contextmanager
    def _in_turn(self) -> Iterator[None]:
        if not self._waiting.acquire(blocking=False):
            raise BusyError("Many readers are waiting for a load to end; try again shortly.")
        try:
            with self._renewing:
                yield
        finally:
            self._waiting.release()

    def _renewed(self, database: Database) -> Snapshot:
        with self._in_turn():
            old = self._snapshot
            if old and old.contents.database is not database:
                old = None
            if old and _stands(old, ensure_marker(database.connection)):
                return old
            contents = _checked(database)
            pages = Kept(_PAGE_BYTES, lambda page: len(page or b"") + 1024)
            if old and _identity(old.contents) == _identity(contents):
                self._snapshot = replace(old, marker=contents.marker, pages=pages)
            else:
                runners = self._console, self._saved
                caches = pages, Kept(_VALUES), *self._lasting
                self._snapshot = Snapshot(
                    contents, contents.marker, self.hide_ids, *runners, *caches
                )
            return self._snapshot

    def _reconnect(self, failed: Database, afresh: bool) -> None:
        """The managed server is started if it is down, perhaps on another port."""
        with self._connecting:
            if self._database is failed:
                time.sleep(0.2)
                if afresh:
                    self._host.close()
                self._database = self._host.database()


def _stands(snapshot: Snapshot, marker: Marker) -> bool:
    known = snapshot.marker
    return marker.ready and (marker.changes, marker.commit) == (known.changes, known.commit)


def _checked(database: Database) -> Contents:
    """The contents after any change has ended, with analysts' edits recorded."""
    for tries in range(1, 1000):
        contents = edits.current(database, [])
        for cohort in contents.cohorts:  # One at a time, so that a load can get in between.
            if not edits.is_checked(contents, [cohort]):
                contents = edits.current(database, [cohort])
        marker = ensure_marker(database.connection)
        if marker.ready and (marker.checked or marker.commit is None or tries >= 3):
            contents = Contents(database, marker)
            _ = contents.runs
            if ensure_marker(database.connection).changes == marker.changes:
                return contents
    raise BusyError("The workspace keeps changing; try again when its loads have ended.")
