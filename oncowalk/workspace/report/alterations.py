"""Count a cohort's alterations for a report, leaving its patients unnamed."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from oncowalk.model import Alterations, Clinical, Domains, Names, names, positions
from oncowalk.model.rankings import CANDIDATE, DRIVER
from oncowalk.report.content import Calls
from oncowalk.report.kinds import COPY_NUMBER, VARIANTS
from oncowalk.report.lollipop import lollipops
from oncowalk.workspace.report.oncoprint import oncoprint

_CHANGES = 4


def counted_calls(
    files: Sequence[Alterations],
    ranking: pd.DataFrame,
    top: int,
    clinical: Clinical | None = None,
    domains: Domains | None = None,
) -> Calls:
    """``ranking`` has a column ``gene``, and ``call`` if its method calls drivers."""
    every_call = Alterations.joined(files)
    calls, ranked = every_call.of_calls(every_call.altering), names(ranking["gene"])
    kinds = {}
    for name, members in (VARIANTS | COPY_NUMBER).items():
        if (kept := np.isin(calls.kind, members)).any():
            kinds[name] = calls.of_calls(kept).patients_with(ranked)
    call = ranking["call"].to_numpy() if "call" in ranking else np.full(len(ranked), "")
    tiers = np.select([call == DRIVER, call == CANDIDATE], [0, 1], 2)
    shown = (np.arange(len(ranked)) < top) | (tiers < 2)
    panels = [file.genes[file.panel] for file in files if file.panel is not None]
    return Calls(
        patients=len(calls.patients[0]),
        kinds=pd.DataFrame(kinds),
        recurrent=_recurrent(calls, ranked[shown]),
        oncoprint=oncoprint(every_call, ranked[shown], tiers[shown], clinical),
        lollipops=lollipops(calls, ranked[shown], domains),
        unranked=sorted(set(calls.altered_genes).difference(ranked)),
        assayed=sorted(set().union(*panels)) if len(panels) == len(files) else None,
    )


def _recurrent(calls: Alterations, genes: Names) -> pd.DataFrame:
    calls = calls.of_calls(positions(calls.genes, genes)[calls.gene] >= 0)
    table = pd.DataFrame(
        {
            "gene": calls.genes[calls.gene],
            "change": calls.changes[calls.change],
            "patients": calls.patients[1][calls.sample],
        }
    )
    counts = table[table["change"] != ""].groupby(["gene", "change"], as_index=False).nunique()
    common = counts[counts["patients"] > 1].sort_values("patients", ascending=False, kind="stable")
    return common.groupby("gene").head(_CHANGES)
