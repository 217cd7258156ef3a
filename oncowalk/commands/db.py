"""The ``db`` commands."""

from typing import TYPE_CHECKING

import typer

from oncowalk.commands.options import Yes, from_request
from oncowalk.commands.terminal import confirm, say, workspace
from oncowalk.workspace.requests import BackupRequest, StartRequest

if TYPE_CHECKING:
    from oncowalk.workspace.hosting import ServerStatus

command = typer.Typer()


def _print(server: "ServerStatus") -> None:
    rows = {
        "state": "running" if server.running else "stopped",
        "server": "managed" if server.managed else "external (NEO4J_URI)",
        "host": server.host,
        "uri": server.uri,
        "browser": server.browser,
        "user": server.username,
        "password file": server.password_file,
        "process": server.pid,
        "folder": server.folder,
    }
    for key, value in rows.items():
        if value is not None:
            print(
                f"{key:<13}\t{value}"
                if typer.get_text_stream("stdout").isatty()
                else f"{key}\t{value}"
            )


@command.command()
@from_request
def start(request: StartRequest) -> None:
    """Start the server. Any command that needs it does so too."""
    with workspace() as opened:
        server = opened.db_start(request)
    _print(server)


@command.command()
def stop() -> None:
    """Stop the server. Its data stays."""
    with workspace() as opened:
        say("Neo4j has stopped." if opened.db_stop() else "Neo4j was not running.")


@command.command()
def status() -> None:
    """Say whether the server is running, and where."""
    with workspace() as opened:
        server = opened.db_status()
    _print(server)


@command.command()
@from_request
def backup(request: BackupRequest, yes: Yes = False) -> None:
    """Write the whole database to one file. The server stops meanwhile."""
    file = request.file
    if file.is_file():
        confirm(f"This will replace {file}.", yes)
    with workspace() as opened:
        opened.db_backup(request)
    say(f"Wrote {file} ({file.stat().st_size / 1e6:,.1f} MB).")


@command.command()
@from_request
def restore(request: BackupRequest, yes: Yes = False) -> None:
    """Replace the whole database with a backup, once that is known to open."""

    def ask() -> None:
        confirm(f"This will replace everything in the workspace with {request.file}.", yes)

    with workspace() as opened:
        opened.db_restore(request, confirm=ask)
    say(f"Restored {request.file}.")
