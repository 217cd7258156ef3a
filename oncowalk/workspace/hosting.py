"""Which Neo4j a workspace uses, its own or the one in NEO4J_URI, and the ``db`` commands."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import platformdirs

from oncowalk.errors import InputError, OncowalkError, ServerError
from oncowalk.model import Address, Progress
from oncowalk.queries.store.connection import Connection
from oncowalk.queries.store.database import Database
from oncowalk.queries.store.marker import read_marker
from oncowalk.server import backups
from oncowalk.server.managed import ManagedServer
from oncowalk.system import clear_drafts
from oncowalk.workspace.schema import SCHEMA

_PATIENCE = 600.0


@dataclass(frozen=True)
class ServerStatus:
    managed: bool
    running: bool
    uri: str | None = None
    username: str | None = None
    browser: str | None = None
    pid: int | None = None
    folder: Path | None = None
    password_file: Path | None = None
    host: str | None = None
    """The machine that holds the workspace, if that is not this one."""


def address_from_environment() -> Address | None:
    if not (uri := os.environ.get("NEO4J_URI")):
        return None
    if (password := os.environ.get("NEO4J_PASSWORD")) is None:
        raise ServerError("NEO4J_URI is set, but NEO4J_PASSWORD is not; set both, or neither.")
    username = os.environ.get("NEO4J_USERNAME") or "neo4j"
    return Address(uri, username, password, os.environ.get("NEO4J_DATABASE") or None)


def _patience() -> float:
    text = os.environ.get("ONCOWALK_WAIT") or str(_PATIENCE)
    try:
        return float(text)
    except ValueError:
        raise InputError(f"ONCOWALK_WAIT takes a number of seconds, not {text!r}.") from None


class Host:
    def __init__(self, home: Path | None, address: Address | None, progress: Progress) -> None:
        self.progress = progress
        self.external = address or (address_from_environment() if home is None else None)
        folder = home or os.environ.get("ONCOWALK_HOME") or platformdirs.user_data_dir("oncowalk")
        self.server = ManagedServer(Path(folder).expanduser() / "server", progress)
        self._database: Database | None = None

    def database(self) -> Database:
        """The database, after starting the managed server if it is the one used and is down."""
        self._clear_leftovers()
        address = self.external or self.server.address()
        if self._database is None or self._database.connection.address != address:
            self.close()
            if self.external:
                self._database = Database(Connection(address), SCHEMA, _patience(), self.progress)
            else:
                connection = self._connect(address)
                confirm = partial(self._confirm, connection)
                self._database = Database(connection, SCHEMA, _patience(), self.progress, confirm)
                if not self.server.recovery.record.exists():
                    confirm()
        if not self.external:
            self.server.require_disk()
        return self._database

    def _clear_leftovers(self) -> None:
        """Remove what killed commands left outside the database."""
        clear_drafts()
        if not self.external:
            self.server.clear_trial()

    def _confirm(self, connection: Connection) -> None:
        """Note what is stored, so that a start can tell if the transaction log has lost any."""
        with suppress(OncowalkError):  # The change is stored, so its command must not fail.
            (row,) = connection.run("server.contents")
            self.server.recovery.confirm(
                (f"{kind} {name}" + (f" of {cohort}" if cohort else ""), time)
                for kind, name, cohort, time in row["contents"]
            )

    def _connect(self, address: Address) -> Connection:
        return Connection(address, self.server.require_disk)

    def close(self) -> None:
        if self._database is not None:
            self._database.connection.close()
            self._database = None

    def status(self) -> ServerStatus:
        if self.external:
            connection = self.database().connection
            read_marker(connection)
            return ServerStatus(False, True, connection.place, self.external.username)
        running = self.server.running()
        if running is None and (host := self.server.other_holder()):
            return ServerStatus(True, True, folder=self.server.folder, host=host)
        self._clear_leftovers()
        if running is None:
            return ServerStatus(True, False, folder=self.server.folder)
        return ServerStatus(
            managed=True,
            running=True,
            uri=self.server.address().uri,
            username="neo4j",
            browser=f"http://127.0.0.1:{running.http}/browser/",
            pid=running.pid,
            folder=self.server.folder,
            password_file=self.server.password_file,
        )

    def managed(self, command: str, instead: str) -> ManagedServer:
        if self.external:
            raise ServerError(
                f"`db {command}` acts on the managed server, but NEO4J_URI names another.\n"
                f"Unset NEO4J_URI, or {instead}."
            )
        self._clear_leftovers()
        return self.server

    def start(self, bolt: int | None, http: int | None, accept_loss: bool) -> ServerStatus:
        self.managed("start", "start that server yourself").start(bolt, http, accept_loss)
        self.database().await_settled()
        return self.status()

    def stop(self) -> bool:
        server = self.managed("stop", "stop that server yourself")
        self.close()
        return server.stop()

    def backup(self, target: Path) -> None:
        server = self.managed("backup", "run `neo4j-admin database dump` on that server")
        if not target.parent.is_dir() or target.is_dir():
            raise InputError(f"Cannot write {target}: name a file in a folder that exists.")
        was_up = server.running() is not None
        with server.exclusive():
            # Wait for other commands to finish. Starting also recovers from a crash, which a dump
            # needs. A change that slips in before the stop is settled when the backup is opened.
            with self.database().writing():
                self.progress("Stopping Neo4j for the backup", 0, 0)
            self.close()
            try:
                backups.write_backup(server, target)
            except KeyboardInterrupt:
                was_up = False  # End promptly; the next command starts the server.
                raise
            finally:
                if was_up:
                    server.start()

    def restore(self, backup: Path, confirm: Callable[[], None]) -> None:
        server = self.managed("restore", "run `neo4j-admin database load` on that server")
        if not backup.is_file():
            raise InputError(f"There is no file {backup}.")
        with server.exclusive():  # This refuses another machine's workspace before any question.
            would_replace = server.data.exists()
        if would_replace:
            confirm()
        self.close()
        with server.exclusive():
            backups.restore_backup(server, backup, self._check_backup)
            server.start()

    def _check_backup(self, address: Address) -> None:
        connection = self._connect(address)
        try:
            if read_marker(connection) is None:
                raise InputError("That is a Neo4j dump, but not of an oncowalk workspace.")
            Database(connection, SCHEMA, 0, self.progress).await_settled()
        finally:
            connection.close()
