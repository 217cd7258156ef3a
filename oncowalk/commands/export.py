"""``export``."""

from oncowalk.commands.options import from_request
from oncowalk.commands.terminal import say, workspace
from oncowalk.workspace.requests import ExportRequest


@from_request
def command(request: ExportRequest) -> None:
    with workspace() as opened:
        graph = opened.export(request)
    for note in graph.notes:
        say(note)
    sizes = f"{len(graph.nodes):,} genes, {len(graph.edges):,} edges"
    say(f"Wrote {graph.name} to {request.output}: {sizes}.")
