"""Writing results out, for the adapters, which reach the layers only through the workspace."""

from oncowalk.queries.adhoc.parameters import CommandText
from oncowalk.queries.adhoc.values import brief
from oncowalk.report.cells import text_of
from oncowalk.report.tables import require_writable, write_table, write_text

__all__ = ["CommandText", "on_screen", "require_writable", "write_table", "write_text"]


def on_screen(value: object) -> object:
    """A query's cell, with a long list or a node cut short."""
    return text_of(brief(value)) if isinstance(value, list | dict) else value
