"""The figure of ``compare``."""

import textwrap

from oncowalk.analyses.analysis import Findings
from oncowalk.analyses.charts.forest import forest, strongest
from oncowalk.figures.specs import Spec, vega_lite

_LONGEST_NAME = 22


def odds_ratios(findings: Findings) -> Spec:
    rows, more = strongest(findings.table, "odds_ratio")
    groups = [rows[f"group{side}"].iloc[0] for side in "12"]
    short = [it if len(it) <= _LONGEST_NAME else f"{it[: _LONGEST_NAME - 1]}…" for it in groups]
    columns = []
    for side, name in zip("12", short, strict=True):
        counts = zip(rows[f"altered{side}"], rows[f"patients{side}"], strict=True)
        columns.append((name, [f"{k:,}/{n:,} ({k / n:.0%})" for k, n in counts]))
    return vega_lite(
        "Altered genes compared",
        [
            *textwrap.wrap(f"Odds in {groups[0]} over {groups[1]}, adjusted for burden.", 100),
            f"95% intervals; significant genes are in colour.{more}",
        ],
        **forest(rows, "odds_ratio", "Odds ratio", (short[1], short[0]), columns),
    )
