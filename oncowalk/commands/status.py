"""``status``."""

import sys

from oncowalk.commands.terminal import say, show, workspace


def command() -> None:
    with workspace() as opened:
        table = opened.status()
    if table.empty:
        say("Nothing is loaded. Try `oncowalk demo`, `oncowalk fetch paper` or `oncowalk load`.")
    if not sys.stdout.isatty():
        show(table)
    elif not table.empty:
        show(table.drop(columns=["from", "when"]), whole=["kind", "name"])
