"""Recognise an atlas's tumours in another cohort, by their ids or by their calls."""

import zlib

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oncowalk.model import Alterations, Atlas, Flags, names, positions
from oncowalk.model.atlas import Tumors

SKETCH = 12
"""Calls kept of each tumour by position, and as many by residue, which holds across builds."""
_FEWEST, _SHARE = 5, 0.65
"""What one tumour must have of either sort to be the same. Callers differ, so not all; but
unrelated tumours whose inherited variants leaked into their calls share up to a half."""
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def sketches(calls: Alterations) -> NDArray[np.uint32]:
    """For each sample, the lowest hashes of the calls that no other patient has."""
    found = np.zeros((len(calls.samples), 2, SKETCH), dtype=np.uint32)
    for sort, rows in enumerate(_hashed(calls)):
        rows["patient"] = calls.patients[1][rows["sample"]]
        shared = rows.drop_duplicates(["hash", "patient"])["hash"]
        rows = rows[~rows["hash"].isin(shared[shared.duplicated()])].drop_duplicates()
        rows = rows.sort_values("hash")
        place = rows.groupby("sample").cumcount().to_numpy()
        rows = rows[place < SKETCH]
        found[rows["sample"], sort, place[place < SKETCH]] = rows["hash"]
    return found


def overlapping(atlas: Atlas, calls: Alterations) -> Flags:
    """Which of the atlas's cohorts have a patient or a tumour of these calls.

    Parameters
    ----------
    atlas
        The other cohorts.
    calls
        All the calls of the cohort that is being ranked.
    """
    tumors = atlas.tumors
    ids = names({id.upper() for id in (*calls.samples.id, *calls.samples.patient)})
    same = positions(tumors.patient, ids) >= 0
    for sort, rows in enumerate(_hashed(calls)):
        same[_matches(_kept(tumors, sort), rows)[0]] = True
    return np.bincount(tumors.cohort[same], minlength=len(atlas)) > 0


def repeated(atlas: Atlas) -> Flags:
    """Which cohorts have most of their tumours in a larger one, or in an earlier one of their size.

    Counted twice, their passengers would seem to recur. Ids are ignored, as studies reuse them.
    """
    tumors, size = atlas.tumors, len(atlas)
    place = np.argsort(np.argsort(-np.bincount(tumors.cohort, minlength=size), kind="stable"))
    standing, again = place[tumors.cohort], np.zeros(len(tumors.cohort), dtype=bool)
    for kept in (_kept(tumors, sort) for sort in range(tumors.sketch.shape[1])):
        tumor, other = _matches(kept, kept.rename(columns={"tumor": "sample"}))
        again[tumor[standing[other] < standing[tumor]]] = True
    recognizable = np.count_nonzero(tumors.sketch, axis=2).max(axis=1) >= _FEWEST
    found, possible = (np.bincount(tumors.cohort, it, size) for it in (again, recognizable))
    return 2 * found > possible


def _kept(tumors: Tumors, sort: int) -> pd.DataFrame:
    tumor, place = np.nonzero(tumors.sketch[:, sort])
    return pd.DataFrame({"hash": tumors.sketch[tumor, sort, place], "tumor": tumor})


def _matches(kept: pd.DataFrame, rows: pd.DataFrame) -> NDArray[np.intp]:
    """2 × pairs: a tumour of ``kept``, and a sample of ``rows`` that has enough of its hashes."""
    both = rows[rows["hash"].isin(kept["hash"])].drop_duplicates().merge(kept)
    pairs = both.groupby(["tumor", "sample"]).size().reset_index(name="shared")
    needed = np.maximum(_SHARE * np.bincount(kept["tumor"])[pairs["tumor"]], _FEWEST)
    return pairs.loc[pairs["shared"] >= needed, ["tumor", "sample"]].to_numpy(np.intp).T


def _hashed(calls: Alterations) -> list[pd.DataFrame]:
    """The sample and a hash of each call: by gene and position, and by gene and residue."""
    gene = np.array([zlib.crc32(name.encode()) for name in calls.genes], dtype=np.uint64)
    tables = []
    for place in (calls.details.position, calls.residue):
        known = place > 0
        key = gene[calls.gene[known]] << np.uint64(32) | place[known].astype(np.uint64)
        hashes = (key * _MIXER >> np.uint64(32)).astype(np.uint32)
        tables.append(pd.DataFrame({"hash": hashes, "sample": calls.sample[known]}))
    return tables
