"""``names``."""

from oncowalk.commands.options import from_request
from oncowalk.commands.terminal import show, workspace
from oncowalk.workspace.requests import NamesRequest


@from_request
def command(request: NamesRequest) -> None:
    with workspace() as opened:
        show(opened.names(request))
