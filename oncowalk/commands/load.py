"""``load``: a command for each kind of input."""

from collections.abc import Callable

import typer

from oncowalk.commands.groups import lazy_group
from oncowalk.commands.options import from_request
from oncowalk.commands.terminal import say, workspace
from oncowalk.workspace.inputs import load_specs
from oncowalk.workspace.load.loads import LoadRequest, load_request


def _load(request: LoadRequest) -> None:
    with workspace() as opened:
        say(opened.load(request))


def _summaries() -> dict[str, str]:
    return {str(name): load_request(spec).__doc__ or "" for name, spec in load_specs().items()}


def _command(kind: str) -> Callable[..., None]:
    return from_request(_load, load_request(load_specs()[kind]))


command = typer.Typer(cls=lazy_group(_summaries, _command))
