"""A workspace's database, and the rules by which commands share it.

Every reader sees the state before a change or the state after it, never a mix.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import TypeVar

from oncowalk.errors import BusyError, OncowalkError, ServerError
from oncowalk.model import Progress
from oncowalk.queries.store.connection import Connection
from oncowalk.queries.store.lock import Writer, locked
from oncowalk.queries.store.marker import Marker, ensure_marker
from oncowalk.queries.store.migrations import migrate
from oncowalk.queries.store.settle import Schema, Settled, settle

T = TypeVar("T")
_ATTEMPTS_WITHOUT_LOCK = 2


class OvertakenError(BusyError):
    """Another command changed what this one was reading."""

    def __init__(self) -> None:
        super().__init__("The database was busy: another command changed it meanwhile. Try again.")


class _ThreadState(threading.local):
    writer: Writer | None = None
    changes = 0


class Database:
    """``after_write`` is called each time that the lock has been held and released."""

    def __init__(
        self,
        connection: Connection,
        schema: Schema,
        patience: float,
        progress: Progress,
        after_write: Callable[[], None] = lambda: None,
    ) -> None:
        self.connection = connection
        self.progress = progress
        self._schema = schema
        self._patience = patience
        self._after_write = after_write
        self._own = _ThreadState()

    def await_settled(self) -> Marker:
        """Wait out a change, clear what a killed one left, or migrate; then the marker."""
        while not (marker := self._marker()).ready and self._own.writer is None:
            with self.writing():
                pass
        return marker

    def _marker(self) -> Marker:
        """Its ``changes`` leave out this thread's own, which overtake no read of its."""
        marker = ensure_marker(self.connection, locked=self._own.writer is not None)
        return replace(marker, changes=marker.changes - self._own.changes)

    def require_unchanged(self, since: Marker) -> None:
        if self._marker().changes != since.changes:
            raise OvertakenError

    def repeating(self, attempt: Callable[[Marker], T]) -> T:
        """Run ``attempt`` without the lock, and again if it is overtaken; in the end, under it.

        It says so with ``OvertakenError``. Any other failure during a change is put down to that.
        """
        for _ in range(_ATTEMPTS_WITHOUT_LOCK):
            marker = self.await_settled()
            try:
                return attempt(marker)
            except OvertakenError:
                continue
            except Exception as error:
                if isinstance(error, BusyError) or self._marker().changes == marker.changes:
                    raise
        with self.writing():
            return attempt(self._marker())

    @contextmanager
    def writing(self) -> Iterator[Writer]:
        """Keep every other writer out, on a settled database. A thread may nest these."""
        if self._own.writer is not None:
            yield self._own.writer
            return
        ensure_marker(self.connection)
        with locked(self.connection, self._patience, self.progress) as writer:
            marker = ensure_marker(self.connection)
            migrate(writer, marker.format)
            if marker.unsettled:
                self._recover(writer)
            self._own.writer = writer
            try:
                yield writer
            finally:
                self._own.writer = None
        self._after_write()

    def _recover(self, writer: Writer) -> None:
        self.progress("Clearing what an interrupted command left", 0, 0)
        try:
            settle(writer, self._schema)
        except ServerError:
            # The server may still have been ending the last deletions of the command that died.
            settle(writer, self._schema)

    @contextmanager
    def changing(self, writer: Writer) -> Iterator[Settled]:
        """Keep readers out; on leaving, finish what was switched in and undo what was not.

        After Ctrl-C or a failure of the server, that is left to the next command.
        """
        writer.run("marker.begin_change")
        self._own.changes += 1
        outcome = Settled()
        try:
            yield outcome
        except Exception:
            with suppress(OncowalkError):
                settle(writer, self._schema)
            raise
        settle(writer, self._schema, outcome)
