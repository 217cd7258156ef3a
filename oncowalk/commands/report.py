"""``report``."""

from oncowalk.commands.options import from_request
from oncowalk.commands.terminal import say, workspace
from oncowalk.workspace.requests import ReportRequest


@from_request
def command(request: ReportRequest) -> None:
    with workspace() as opened:
        path = opened.report(request)
    say(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB); open it in any browser.")
