"""``qc``."""

import sys
from typing import Annotated

from typer import Option

from oncowalk.commands.options import Output, from_request
from oncowalk.commands.terminal import require_output, save, say, show, workspace
from oncowalk.workspace.requests import QcRequest

Sites = Annotated[bool, Option("--sites", help="List the suspect sites, not the tumours.")]
_ON_TERMINAL = 15
_NARROW = ("sample", "burden", "discounted", "silent_share", "median_vaf", "flags")
_NARROW_SITES = ("gene", "protein_change", "kind", "patients", "vaf", "flag")


@from_request
def command(request: QcRequest, sites: Sites = False, output: Output = None) -> None:
    require_output(output)
    with workspace() as opened:
        report = opened.qc(request)
    say(report)
    table = report.sites if sites else report.tumors
    if output is not None:
        save(table, output)
    elif not sys.stdout.isatty():
        show(table)
    elif len(table):
        flagged_first = (
            table if sites else table.sort_values("flags", key=lambda it: it == "", kind="stable")
        )
        show(flagged_first.head(_ON_TERMINAL).filter(_NARROW_SITES if sites else _NARROW))
        say(f"For all {len(table):,} rows and every column, use --output or a pipe.")
