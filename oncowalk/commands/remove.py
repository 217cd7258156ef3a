"""``remove``."""

from oncowalk.commands.options import Yes, from_request
from oncowalk.commands.terminal import confirm, say, workspace
from oncowalk.workspace.requests import RemoveRequest


@from_request
def command(request: RemoveRequest, yes: Yes = False) -> None:
    def ask(lines: list[str]) -> None:
        confirm("\n  ".join(["This will remove:", *lines]), yes)

    with workspace() as opened:
        say(opened.remove(request, confirm=ask))
