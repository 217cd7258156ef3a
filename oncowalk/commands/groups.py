"""Groups of commands that are imported only when one is used."""

from collections.abc import Callable, Mapping
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

SETTINGS: dict[str, Any] = {
    "add_completion": False,
    "pretty_exceptions_enable": False,
    "rich_markup_mode": None,
    "context_settings": {"help_option_names": ["-h", "--help"], "max_content_width": 100},
}


def lazy_group(
    summaries: Callable[[], Mapping[str, str]], command_named: Callable[[str], Any]
) -> type[TyperGroup]:
    """``command_named`` gives a function, or the Typer of a group."""

    class Group(TyperGroup):
        def __init__(self, **settings: Any) -> None:
            super().__init__(**settings)
            # These stand in for the commands in the group's help, and in its hints at a typo.
            for name, summary in summaries().items():
                self.add_command(TyperCommand(name, help=summary))

        def resolve_command(self, ctx: Any, args: list[str]) -> Any:
            name, listed, rest = super().resolve_command(ctx, args)
            if name is None or listed is None:
                return name, listed, rest
            holder, found = typer.Typer(**SETTINGS), command_named(name)
            if isinstance(found, typer.Typer):
                holder.add_typer(found, name=name, help=listed.help, no_args_is_help=True)
            else:
                holder.command(name, help=listed.help, epilog=found.__doc__)(found)
            return name, typer.main.get_group(holder).commands[name], rest

    return Group
