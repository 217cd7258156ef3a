"""``query``."""

import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from oncowalk.commands.options import Output, from_request
from oncowalk.commands.terminal import require_output, say, show, workspace
from oncowalk.errors import InputError
from oncowalk.workspace.requests import QueryRequest

if TYPE_CHECKING:
    import pandas as pd

    from oncowalk.workspace.query.answer import Answer

_ON_TERMINAL = 200
_LONGEST_QUERY = 10_000_000


@from_request
def command(
    request: QueryRequest,
    file: Annotated[
        Path | None, Option("--file", "-f", metavar="FILE", help="Read the Cypher from a file.")
    ] = None,
    output: Output = None,
    listing: Annotated[bool, Option("--list", help="List the saved queries.")] = False,
    printing: Annotated[
        bool, Option("--print", help="Print a saved query, with any --param written in.")
    ] = False,
) -> None:
    from oncowalk.workspace.output import CommandText, write_text

    given = {name: CommandText(text) for name, text in request.parameters.items()}
    if output is not None and (printing or listing):
        raise InputError("--output takes a query's rows; with --list or --print, use > FILE.")
    require_output(output)
    with workspace() as opened:
        if listing:
            _list(opened.saved_queries())
            return
        text = _cypher(request.cypher if "cypher" in request.model_fields_set else None, file)
        if printing:
            saved = opened.saved_cypher(text, given)
            say("")
            print(saved.rstrip())
            return
        answer = opened.query_stream(
            request.model_copy(update={"cypher": text, "parameters": given})
        )
        if output is not None:
            answer.save(output)
        elif sys.stdout.isatty():
            _show(answer, to_the_end=request.write)
        else:
            write_text(_without_meter(answer), sys.stdout)
    for note in answer.notes:
        say(note)
    if request.write:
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
    from oncowalk.workspace.output import on_screen

    frames = answer.frames(10 * _ON_TERMINAL)
    table = next(frames).head(_ON_TERMINAL)
    whole = to_the_end or answer.outcome.rows < 10 * _ON_TERMINAL
    if whole:
        for _ in frames:
            pass
    frames.close()
    if len(table):
        for name in table.columns[table.dtypes == "object"]:
            table[name] = table[name].map(on_screen)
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
