"""A workspace's database, and the rules by which commands share it.

Every reader sees the state before a change or the state after it, never a mix.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from oncowalk.errors import BusyError, OncowalkError, ServerError
from oncowalk.model import Progress
from oncowalk.queries.store.connection import Connection
from oncowalk.queries.store.lock import Writer, locked
from oncowalk.queries.store.marker import ensure_marker
from oncowalk.queries.store.settle import settle


class Database:
    def __init__(
        self,
        connection: Connection,
        patience: float,
        progress: Progress,
        after_write: Callable[[], None] = lambda: None,
    ) -> None:
        self._after_write = after_write
        self.connection = connection
        self.progress = progress
        self._patience = patience
        self._held = threading.local()

    def await_settled(self) -> int:
        """Wait out a change, or clear what a killed one left; the number of changes so far."""
        while (marker := ensure_marker(self.connection)).unsettled:
            with self.writing():
                pass
        return marker.changes

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """Readers hold no lock; if a change begins meanwhile, they end with ``BusyError``."""
        before = self.await_settled()

        def require_unchanged() -> None:
            if ensure_marker(self.connection).changes != before:
                raise BusyError(
                    "The database was busy: another command changed it meanwhile. Try again."
                )

        try:
            yield self.connection
        except OncowalkError:
            require_unchanged()  # Then the change is the likelier cause.
            raise
        require_unchanged()

    @contextmanager
    def writing(self) -> Iterator[Writer]:
        """Keep every other writer out, on a settled database. A thread may nest these."""
        if held := getattr(self._held, "writer", None):
            yield held
            return
        ensure_marker(self.connection)
        with locked(self.connection, self._patience, self.progress) as writer:
            if writer.unsettled:
                self.progress("Clearing what an interrupted command left", 0, 0)
                _recover(writer)
            self._held.writer = writer
            try:
                yield writer
            finally:
                self._held.writer = None
        self._after_write()


def _recover(writer: Writer) -> None:
    try:
        settle(writer)
    except ServerError:
        # The server may still have been ending the last deletions of the command that died.
        settle(writer)


@contextmanager
def changing(writer: Writer) -> Iterator[None]:
    """Keep readers out; on leaving, finish what was switched in and undo what was not.

    After Ctrl-C or a failure of the server, that is left to the next command.
    """
    writer.run("marker.begin_change")
    try:
        yield
    except Exception:
        with suppress(OncowalkError):
            settle(writer)
        raise
    settle(writer)
