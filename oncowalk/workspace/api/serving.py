"""The ``db`` commands."""

from collections.abc import Callable

from oncowalk.workspace.api.base import File, Hosted, path_of
from oncowalk.workspace.hosting import ServerStatus


class Serving(Hosted):
    def db_start(
        self,
        *,
        bolt_port: int | None = None,
        http_port: int | None = None,
        accept_loss: bool = False,
    ) -> ServerStatus:
        """Start the managed server, on free ports unless some are named.

        A server whose transaction log is damaged does not start. ``accept_loss`` starts it without
        the changes that cannot be read; the damaged files are kept.
        """
        return self._host.start(bolt_port, http_port, accept_loss)

    def db_stop(self) -> bool:
        """Stop the managed server; whether it was running."""
        return self._host.stop()

    def db_status(self) -> ServerStatus:
        """Whether the server is up, and where. This starts nothing."""
        return self._host.status()

    def db_backup(self, file: File) -> None:
        """Write the whole database to one file. The server stops meanwhile."""
        self._host.backup(path_of(file))

    def db_restore(self, file: File, *, confirm: Callable[[], None] = lambda: None) -> None:
        """Replace the whole database with a backup, once that has opened on a server of its own.

        ``confirm`` is called first if there is a database to replace, and raises to keep it.
        """
        self._host.restore(path_of(file), confirm)
