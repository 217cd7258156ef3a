"""``browse``."""

import webbrowser
from typing import Annotated

from typer import Option

from oncowalk.commands.options import from_request
from oncowalk.commands.terminal import printable, say, workspace
from oncowalk.workspace.requests import BrowseRequest

Launch = Annotated[
    bool, Option("--open/--no-open", help="Open a web browser, or only print the address.")
]


@from_request
def command(request: BrowseRequest, launch: Launch = True) -> None:
    with workspace() as opened:
        link = opened.browse(request)
    print(printable(link.url), flush=True)
    say(link.instructions)
    if launch and not webbrowser.open(link.url):
        say("No web browser could be started here; open the address above yourself.")
