"""The tables that ``page/figures/oncoprint.json`` draws."""

import numpy as np
import pandas as pd

from oncowalk.report.content import Calls, CohortReport
from oncowalk.report.kinds import COPY_NUMBER, KIND_COLORS

_TRACK_COLORS = (
    ("#3b6fb6", "#e9a23b", "#8fc7a4", "#c9678f", "#7fc4e8", "#7b5fb5", "#c9b98a", "#5d6877"),
    ("#f2c7a0", "#7d5a8c", "#dd7a44", "#8f3a2a", "#c9b2dd", "#5c2623", "#d9d26a", "#9a8c7c"),
    ("#b5dfe9", "#2f8584", "#d9d26a", "#4b3f72", "#f0b9cf", "#2c6e49", "#a98fd0", "#8a6d3b"),
)


def oncoprint_tables(cohort: CohortReport, calls: Calls) -> dict[str, pd.DataFrame]:
    drawn = calls.oncoprint
    genes = cohort.genes.filter(["gene", "frequency", "call", "probability"])
    blocks, copies = drawn.blocks, drawn.blocks["kind"].isin(list(COPY_NUMBER))
    kinds = pd.DataFrame(KIND_COLORS.items(), columns=["kind", "color"])
    steps = np.flatnonzero(np.diff(drawn.burden, prepend=-1, append=-1) * drawn.burden.any())
    return {
        "rows": pd.DataFrame({"gene": drawn.genes}).merge(genes).assign(patients=calls.patients),
        "blocks": blocks.assign(inset=~copies & bool(copies.any())),
        "kinds": kinds[kinds["kind"].isin(blocks["kind"])],
        "burden": pd.DataFrame({"start": steps, "variants": np.append(drawn.burden, 0)[steps]}),
        **_tracks(drawn.tracks),
    }


def _tracks(stretches: pd.DataFrame) -> dict[str, pd.DataFrame]:
    keys = pd.DataFrame(
        [
            (slot, track, track.replace("_", " "), value, color)
            for slot, (track, own) in enumerate(stretches.groupby("track", sort=False))
            for value, color in zip(sorted(set(own["value"])), _TRACK_COLORS[slot], strict=False)
        ],
        columns=["slot", "track", "title", "value", "color"],
    )
    return {
        "tracks": stretches.merge(keys).drop(columns="track"),
        "keys": keys.drop(columns="track"),
    }
