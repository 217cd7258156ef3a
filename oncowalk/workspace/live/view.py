"""What a page, its JSON twin and its downloads are all made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from oncowalk.queries.adhoc.values import frame_of
from oncowalk.report.content import Report
from oncowalk.workspace.contents import Contents


@dataclass(frozen=True)
class View:
    about: Mapping[str, Any]
    """Plain facts, with a ``title``."""
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    """The first is the one that a download gives by default."""
    notes: Sequence[str] = ()
    figures: Mapping[str, Mapping[str, pd.DataFrame]] = field(default_factory=dict)
    """The tables that each figure is drawn from."""
    report: Report | None = None
    """If there is one, it is the page."""


def table_of(contents: Contents, statement: str, columns: str, /, **values: Any) -> pd.DataFrame:
    """The rows of one of ``live.cypher``'s statements, under these names."""
    return frame_of(columns.split(), contents.connection.run(f"live.{statement}", **values))
