"""The ``db`` commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from oncowalk.commands.options import Yes
from oncowalk.commands.terminal import confirm, say, workspace

if TYPE_CHECKING:
    from oncowalk.workspace.hosting import ServerStatus

app = typer.Typer()
db = typer.Typer(help="Start, stop, back up or restore the managed Neo4j.", no_args_is_help=True)
app.add_typer(db, name="db")

Port = Annotated[int | None, Option(metavar="PORT", min=1, max=65535, help="Default: a free one.")]
Backup = Annotated[Path, Argument(metavar="FILE", help="A Neo4j dump, such as lab.dump.")]
AcceptLoss = Annotated[
    bool,
    Option("--accept-loss", help="After damage to the transaction log, go on with what is left."),
]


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


@db.command()
def start(bolt_port: Port = None, http_port: Port = None, accept_loss: AcceptLoss = False) -> None:
    """Start the server. Any command that needs it does so too."""
    with workspace() as opened:
        server = opened.db_start(bolt_port=bolt_port, http_port=http_port, accept_loss=accept_loss)
    _print(server)


@db.command()
def stop() -> None:
    """Stop the server. Its data stays."""
    with workspace() as opened:
        say("Neo4j has stopped." if opened.db_stop() else "Neo4j was not running.")


@db.command()
def status() -> None:
    """Say whether the server is running, and where."""
    with workspace() as opened:
        server = opened.db_status()
    _print(server)


@db.command()
def backup(file: Backup, yes: Yes = False) -> None:
    """Write the whole database to one file. The server stops meanwhile."""
    if file.is_file():
        confirm(f"This will replace {file}.", yes)
    with workspace() as opened:
        opened.db_backup(file)
    say(f"Wrote {file} ({file.stat().st_size / 1e6:,.1f} MB).")


@db.command()
def restore(file: Backup, yes: Yes = False) -> None:
    """Replace the whole database with a backup, once that is known to open."""

    def ask() -> None:
        confirm(f"This will replace everything in the workspace with {file}.", yes)

    with workspace() as opened:
        opened.db_restore(file, confirm=ask)
    say(f"Restored {file}.")
