"""``demo``."""

import sys
from typing import TYPE_CHECKING

from oncowalk.commands.options import from_request
from oncowalk.commands.terminal import command_line, say, show, workspace
from oncowalk.workspace.requests import DemoRequest

if TYPE_CHECKING:
    from oncowalk.workspace.demo import Demo

_SHOWN = 10


@from_request
def command(request: DemoRequest) -> None:
    say("A simulated study: every gene, patient and GO term in it is made up.")
    with workspace() as opened:
        done = opened.demo(request, on_loaded=say)
    _show_best(done)
    top = done.recovery["top"].iloc[0]
    say(f"Of the {top} planted drivers, each method's top {top} holds:")
    for row in done.recovery.to_dict("records"):
        say(f"  {row['method']:<11}{row['found']:>3} ({row['not_seeds']} of them not seeds)")
    say("That shows the program at work, not how the methods fare on real tumours.")
    say(f"\nOpen {done.report} in a browser for the report. Then try:")
    best = done.rankings["gene"].iloc[0]
    for words in (
        ("explain", best, "--cohort", done.cohort),
        ("rank", done.cohort, "--subtype", "alpha", "--top", "10"),
        (
            "evaluate",
            "recovery",
            done.cohort,
            "--benchmark",
            done.planted,
            "-o",
            request.to / "evaluation",
        ),
    ):
        say(command_line(*words))
    say("Real data, from the Driver_IRW paper:")
    say(command_line("fetch", "paper"))
    say("The demo can stay beside your own data. To take it out of the database:")
    say(command_line("remove", "study", done.study))
    say("To explore its genes, patients, atlas and analyses in a browser:")
    say(command_line("serve"))


def _show_best(done: "Demo") -> None:
    best = done.rankings.groupby("method", sort=False).head(_SHOWN)
    if not sys.stdout.isatty():
        show(best[["rank", "gene", "score", "method", "altered_patients", "planted"]])
        return
    marked = best.assign(gene=best["gene"].where(~best["planted"], best["gene"] + " *"))
    columns = marked.pivot(index="rank", columns="method", values="gene")
    show(columns[done.recovery["method"]].reset_index(), "Top genes (* planted)")
