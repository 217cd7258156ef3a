"""``query``, ``browse`` and ``export``."""

import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from oncowalk.commands import options as shared
from oncowalk.commands.terminal import pairs, printable, say, show, workspace
from oncowalk.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from oncowalk.workspace.asking import Answer

app = typer.Typer()

Method = Annotated[
    str | None,
    Option("--method", "-m", metavar="M", help="A stored ranking; default: oncowalk's, if any."),
]
_ON_TERMINAL = 200
_LONGEST_QUERY = 10_000_000


@app.command()
def query(
    cypher: Annotated[
        str | None,
        Argument(
            metavar="CYPHER|NAME|FILE",
            help="Cypher, a saved query's name, a .cypher file, or - for standard input.",
        ),
    ] = None,
    parameters: Annotated[
        list[str] | None,
        Option("--param", "-p", metavar="NAME=VALUE", help="Repeatable; NAME:text=2020 is text."),
    ] = None,
    file: Annotated[
        Path | None, Option("--file", "-f", metavar="FILE", help="Read the Cypher from a file.")
    ] = None,
    write: Annotated[bool, Option("--write", help="Let the query change the database.")] = False,
    timeout: Annotated[
        float | None, Option(metavar="SECONDS", help="Default: 120; 0 for no limit.")
    ] = None,
    output: shared.Output = None,
    listing: Annotated[bool, Option("--list", help="List the saved queries.")] = False,
    printing: Annotated[
        bool, Option("--print", help="Print a saved query, with any --param written in.")
    ] = False,
) -> None:
    """Ask the graph a question, in Cypher or by a saved query's name."""
    from oncowalk.queries.adhoc.parameters import CommandText
    from oncowalk.report.tables import require_writable, write_table, write_text
    from oncowalk.workspace.api.querying import TIMEOUT

    given = {name: CommandText(text) for name, text in pairs("--param", parameters).items()}
    if output is not None:
        if printing or listing:
            raise InputError("--output takes a query's rows; with --list or --print, use > FILE.")
        require_writable(output)
    with workspace() as opened:
        if listing:
            _list(opened.saved_queries())
            return
        text = _cypher(cypher, file)
        if printing:
            saved = opened.saved_cypher(text, given)
            say("")
            print(saved.rstrip())
            return
        limit = TIMEOUT if timeout is None else timeout
        answer = opened.query_stream(text, given, write=write, timeout=limit)
        if output is not None:
            write_table(answer, output)
        elif sys.stdout.isatty():
            _show(answer, to_the_end=write)
        else:
            write_text(_without_meter(answer), sys.stdout)
    for note in answer.notes:
        say(note)
    if write:
        changes = [f"{name}: {count:,}" for name, count in answer.outcome.changes.items()]
        say(f"{', '.join(changes).capitalize()}." if changes else "Nothing was changed.")
    if output is not None:
        say(f"Wrote {answer.outcome.rows:,} rows to {output}.")


def _cypher(argument: str | None, file: Path | None) -> str:
    if argument is not None and file is not None:
        raise InputError("Give the query itself or --file, not both.")
    if argument and argument.lower().endswith((".cypher", ".cql", ".txt")):
        file = Path(argument) if " " not in argument or Path(argument).is_file() else None
    if file is None and argument != "-" and (argument is not None or sys.stdin.isatty()):
        return argument or ""
    try:
        with open(file or sys.stdin.fileno(), encoding="utf-8-sig", closefd=bool(file)) as stream:
            text = stream.read(_LONGEST_QUERY + 1)
    except UnicodeDecodeError:
        raise InputError(f"{file or 'The query'} is not UTF-8 text; save it as that.") from None
    if len(text) > _LONGEST_QUERY:
        raise InputError(f"A query takes at most {_LONGEST_QUERY:,} characters; check the file.")
    return text


def _without_meter(answer: "Answer") -> Iterator["pd.DataFrame"]:
    """Rows may reach the terminal through a pipe, where the spinner would overwrite them."""
    for frame in answer:
        say("")
        yield frame


def _show(answer: "Answer", to_the_end: bool) -> None:
    from oncowalk.queries.adhoc.values import brief
    from oncowalk.report.cells import text_of

    def cell(value: object) -> object:
        return text_of(brief(value)) if isinstance(value, list | dict) else value

    frames = answer.frames(10 * _ON_TERMINAL)
    table = next(frames).head(_ON_TERMINAL)
    whole = to_the_end or answer.outcome.rows < 10 * _ON_TERMINAL
    if whole:
        for _ in frames:
            pass
    frames.close()
    if len(table):
        for name in table.columns[table.dtypes == "object"]:
            table[name] = table[name].map(cell)
        show(table)
    if (rows := answer.outcome.rows) > _ON_TERMINAL:
        count = f"{rows:,}" if whole else f"at least {rows:,}"
        say(f"These are the first {_ON_TERMINAL} of {count} rows; for all, use --output or a pipe.")


def _list(saved: "pd.DataFrame") -> None:
    if not sys.stdout.isatty():
        show(saved)
        return
    width = max(map(len, saved["name"])) + 2
    for name, summary, parameters in saved.itertuples(index=False):
        print(typer.style(name.ljust(width), bold=True) + summary)
        typer.secho(textwrap.indent(parameters, " " * width), dim=True)
    print("\nRun one:  oncowalk query top-genes --param cohort=NAME")
    print("Read one: oncowalk query top-genes --print")


@app.command()
def browse(
    cohort: Annotated[
        str | None, Argument(metavar="COHORT", help="Default: the one ranked last.")
    ] = None,
    method: Method = None,
    subtype: shared.Subtype = None,
    launch: Annotated[
        bool, Option("--open/--no-open", help="Open a web browser, or only print the address.")
    ] = True,
) -> None:
    """Open Neo4j Browser on the best-ranked genes."""
    import webbrowser

    with workspace() as opened:
        link = opened.browse(cohort, method, subtype=subtype)
    print(printable(link.url), flush=True)
    say(link.instructions)
    if launch and not webbrowser.open(link.url):
        say("No web browser could be started here; open the address above yourself.")


@app.command()
def export(
    cohort: Annotated[str, Argument(metavar="COHORT", help="A ranked cohort.")],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="A .graphml file.")],
    method: Method = None,
    subtype: shared.Subtype = None,
    top: Annotated[
        int | None, Option(metavar="K", min=1, help="Only the best K genes; default: all.")
    ] = None,
) -> None:
    """Write the ranked subgraph as GraphML, for Cytoscape."""
    with workspace() as opened:
        graph = opened.export(cohort, output, method, top=top, subtype=subtype)
    for note in graph.notes:
        say(note)
    say(f"Wrote {graph.name} to {output}: {len(graph.nodes):,} genes, {len(graph.edges):,} edges.")
