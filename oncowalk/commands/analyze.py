"""``analyze``."""

import sys

from oncowalk.commands.options import Output, from_request
from oncowalk.commands.terminal import require_output, save, say, show, workspace
from oncowalk.workspace.requests import AnalyzeRequest

_ON_TERMINAL = 20


@from_request
def command(request: AnalyzeRequest, output: Output = None) -> None:
    require_output(output)
    with workspace() as opened:
        result = opened.analyze(request)
    say(result)
    if output is not None:
        save(result.table, output)
    if sys.stdout.isatty():
        for it in result.results:
            show(it.findings.table.head(_ON_TERMINAL), it.source.full_title)
    elif output is None:
        show(result.table)
