"""``run``."""

from dataclasses import replace
from typing import Annotated

from typer import Option

from oncowalk.commands.options import Output, from_request
from oncowalk.commands.rank import present
from oncowalk.commands.terminal import require_output, say, workspace
from oncowalk.workspace.requests import RunRequest

Top = Annotated[int, Option(metavar="K", min=1, help="Print each ranking's best K.")]


@from_request
def command(request: RunRequest, top: Top = 10, output: Output = None) -> None:
    require_output(output)
    with workspace() as opened:
        result = opened.run_result(request, on_loaded=say)
    unsaid = [line for line in result.rankings.warnings if line not in result.loads.effects]
    present(replace(result.rankings, warnings=unsaid), top, output)
    say(result.analyses)
