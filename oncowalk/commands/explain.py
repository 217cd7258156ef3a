"""``explain``."""

from oncowalk.commands.options import from_request
from oncowalk.commands.terminal import printable, workspace
from oncowalk.workspace.requests import ExplainRequest


@from_request
def command(request: ExplainRequest) -> None:
    with workspace() as opened:
        explanation = opened.explain(request)
    print(printable(str(explanation)))
