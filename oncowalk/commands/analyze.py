"""``analyze``."""

import sys

from oncowalk.commands.options import from_request
from oncowalk.commands.terminal import say, show, workspace
from oncowalk.workspace.analyze import summaries
from oncowalk.workspace.requests import AnalyzeRequest

_ON_TERMINAL = 20


@from_request
def command(request: AnalyzeRequest) -> None:
    with workspace() as opened:
        result = opened.analyze(request)
    say(result)
    if sys.stdout.isatty():
        for it in result.results:
            show(it.findings.table.head(_ON_TERMINAL), it.source.full_title)
    elif request.output is None:
        show(result.table)


# The help's epilogue; \b keeps its lines as they are.
command.__doc__ = "\n  ".join(["\b\nAnalyses (a wrong --set lists one's options):", *summaries()])
