"""The ``oncowalk`` command: parse, call the workspace, print. Nothing heavy is imported here."""

import atexit
import errno
import gc
import io
import logging
import os
import signal
import sys
from importlib import import_module
from typing import Annotated

import typer

from oncowalk import __version__
from oncowalk.commands.groups import SETTINGS, lazy_group
from oncowalk.commands.terminal import say
from oncowalk.errors import OncowalkError

COMMANDS = {
    "demo": "Load, rank and report a simulated study with planted drivers.",
    "fetch": "Download public data, with a study file for `run`.",
    "run": "Load what changed in a study file, then rank.",
    "load": "Load a file. Its format is told from its content.",
    "status": "List what is loaded and ranked.",
    "names": "List the renamed, ambiguous and unknown gene names.",
    "remove": "Remove a cohort, a study, scores or loads. What you added in Cypher stays.",
    "qc": "Check a cohort's calls: burden, related samples, panels, artefacts.",
    "rank": "Rank a cohort's genes, and write the scores onto them.",
    "methods": "List the methods with their inputs, options and citations.",
    "explain": "Say why a gene ranks where it does.",
    "analyze": "Test a cohort for something other than single drivers, and store the result.",
    "evaluate": "Measure methods on a cohort, as the papers do. Stored scores stay as they are.",
    "query": "Ask the graph a question, in Cypher or by a saved query's name.",
    "browse": "Open Neo4j Browser on the best-ranked genes.",
    "export": "Write the ranked subgraph as GraphML, for Cytoscape.",
    "report": "Write the stored rankings as one HTML file. It works offline and names no patient.",
    "serve": "Serve the workspace to a browser and as a JSON API, read-only.",
    "db": "Start, stop, back up or restore the managed Neo4j.",
}
"""Each is in the file of its name in ``commands/``."""

app = typer.Typer(
    cls=lazy_group(
        lambda: COMMANDS, lambda name: import_module(f"oncowalk.commands.{name}").command
    ),
    help="Rank cancer driver genes on a Neo4j graph. New here? Try `oncowalk demo`.",
    no_args_is_help=True,
    **SETTINGS,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"oncowalk {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    # The driver logs, to stderr by default, each failure that it also raises.
    logging.getLogger("neo4j").addHandler(logging.NullHandler())


def main() -> None:
    # Imports make many objects and no garbage; sweeping them costs a tenth of a second or more.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Tidy up, as after Ctrl-C.
    _prepare_streams()
    try:
        try:
            app()
        finally:
            _flush()
    except BrokenPipeError:
        sys.exit(1)
    except OncowalkError as error:
        _fail(str(error))
    except MemoryError:
        _fail("This machine has too little free memory for that. Close other programs and retry.")
    except OSError as error:
        place = f" ({os.fsdecode(error.filename)})" if error.filename else ""
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            _fail(f"The disk is full{place}. Free some space and try again.")
        _fail(f"{error.strerror or error}{place}.")


def _prepare_streams() -> None:
    """A closed stream takes and gives nothing. A pipe gets UTF-8, as files do."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115, PTH123
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            if stream.isatty():
                stream.reconfigure(errors="backslashreplace")
            else:
                stream.reconfigure(encoding="utf-8", errors="surrogateescape")


def _flush() -> None:
    """Raise what Python would otherwise print, with a traceback, as it exits."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _fail(message: str) -> None:
    say(f"Error: {message}")
    sys.exit(1)
