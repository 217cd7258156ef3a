"""``rank``."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from oncowalk.commands.options import Output, from_request
from oncowalk.commands.terminal import require_output, save, say, show, workspace
from oncowalk.workspace.requests import RankRequest

if TYPE_CHECKING:
    import pandas as pd

    from oncowalk.workspace.rank.ranker import RankResult

Top = Annotated[
    int | None,
    Option(metavar="K", min=1, help="Print each ranking's best K; on a terminal, 20 by default."),
]
_ON_TERMINAL = 20
_GROUPS = ("cohort", "subtype", "method", "sample")
_NOT_ON_TERMINAL = (
    "rare",
    "assayed_patients",
    "frequency",
    "flags",
    "patient",
    "top100_share",
    "excess_patients",
    *_GROUPS,
)


@from_request
def command(request: RankRequest, top: Top = None, output: Output = None) -> None:
    require_output(output)
    with workspace() as opened:
        result = opened.rank_result(request)
    present(result, top, output)


def present(result: "RankResult", top: int | None, output: Path | None) -> None:
    """Say what each ranking used; write every gene to ``output``; print the best."""
    for line in result.skipped:
        say(line)
    for ranked in result.rankings:
        run = ranked.run
        title = " / ".join(filter(None, (run.cohort, run.subtype, run.label)))
        if ranked.ranking is None:
            say(f"{title}: up to date.")
            continue
        head = f"{title}: {run.genes:,} genes ranked, stored as {run.rank_property} and _score."
        # An assay is named once, not for each of its panels (study:variants:PANEL).
        titles = dict.fromkeys(":".join(it.split(":")[:2]) for it in run.input_titles)
        used = [f"Used {', '.join(titles)}."] if run.inputs else []
        say("\n  ".join([head, *used, *run.notes]))
    say("\n".join(result.warnings))
    for run in result.removed:
        say(f"Removed the scores {run.score_property}, which the study no longer asks for.")
    table = result.table
    if output is not None:
        save(table, output)
    if table.empty:
        return
    groups = [column for column in _GROUPS if column in table]
    if sys.stdout.isatty():
        if output is None or top or "sample" not in table:
            for key, part in table.groupby(groups, sort=False) if groups else [((), table)]:
                show(
                    _narrowed(part.head(top or _ON_TERMINAL)),
                    " / ".join(filter(None, key)),
                    ("gene", "call", "role", "seed"),
                )
    elif top:
        show((table.groupby(groups, sort=False) if groups else table).head(top))
    elif output is None:
        show(table)


def _narrowed(table: "pd.DataFrame") -> "pd.DataFrame":
    """What fits a terminal; files, pipes and ``explain`` have dN/dS and the score's parts."""
    kept = [
        name
        for name in table
        if name not in _NOT_ON_TERMINAL and not re.search("_part$|^dnds_", name)
    ]
    short = {"altered_patients": "altered", "expected_patients": "expected"}
    short |= {"rank_low": "best", "rank_high": "worst", "probability": "prob"}
    return table[kept].dropna(axis=1, how="all").rename(columns=short)
