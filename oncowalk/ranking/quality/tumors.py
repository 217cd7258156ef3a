"""The table of a cohort's tumours."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from oncowalk.model import Alterations, Names, positions


def tumor_table(files: Sequence[Alterations], marked: Mapping[str, Names]) -> pd.DataFrame:
    """A row for each tumour, in the order of their ids; ``marked`` has the ids under each flag."""
    pairs = sorted(
        {pair for it in files for pair in zip(it.samples.id, it.samples.patient, strict=True)}
    )
    table = pd.DataFrame(pairs, columns=["sample", "patient"]).drop_duplicates(
        "sample", ignore_index=True
    )
    ids = table["sample"].to_numpy(dtype=object)
    has = {flag: positions(ids, np.unique(listed)) >= 0 for flag, listed in marked.items()}
    table["flags"] = ["; ".join(flag for flag in has if has[flag][row]) for row in range(len(ids))]
    return table
