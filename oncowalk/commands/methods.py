"""``methods``."""

import sys
import textwrap

import typer

from oncowalk.commands.terminal import show, workspace


def command() -> None:
    with workspace() as opened:
        table = opened.methods()
    if not sys.stdout.isatty():
        show(table.assign(options=table["options"].str.replace("\n", "; ")))
        return
    for row in table.to_dict("records"):
        typer.secho(row["method"], bold=True)
        lines = [row["summary"], f"Needs: {row['needs']}"]
        lines += [f"Uses, if loaded: {row['uses']}"] if row["uses"] else []
        lines += [f"--set {option}" for option in row["options"].splitlines()]
        for line in (*lines, row["citation"]):
            print(textwrap.fill(line, 98, initial_indent="  ", subsequent_indent="      "))
        print()
