"""``evaluate``."""

from pathlib import Path

from oncowalk.commands.options import from_request
from oncowalk.commands.terminal import say, show, workspace
from oncowalk.workspace.requests import EvaluateRequest


@from_request
def command(request: EvaluateRequest) -> None:
    request = request.model_copy(update={"output": request.output or Path("evaluation")})
    with workspace() as opened:
        evaluation = opened.evaluate(request)
    show(evaluation.summary)
    say("\n".join([*evaluation.notes, f"Wrote the tables and the figure to {request.output}."]))
