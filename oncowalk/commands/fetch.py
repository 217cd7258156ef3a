"""``fetch``."""

import sys

from oncowalk.commands.options import from_request
from oncowalk.commands.terminal import command_line, say, workspace
from oncowalk.workspace.requests import FetchRequest


@from_request
def command(request: FetchRequest) -> None:
    with workspace() as opened:
        fetched = opened.fetch(request)
    say(f"{fetched}\nNext:\n{command_line('run', fetched.study)}")
    if not sys.stdout.isatty():
        print(fetched.study)
