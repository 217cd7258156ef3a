"""Quality control of a cohort's calls, by the cohort's own evidence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from oncowalk.model import Alterations, Inputs, Names, names
from oncowalk.ranking.quality.findings import Finding
from oncowalk.ranking.quality.fusions import fusions_apart, with_unfused_tumors
from oncowalk.ranking.quality.panels import find_panels, split
from oncowalk.ranking.quality.profiles import profiles
from oncowalk.ranking.quality.related import Relatives, find_relatives, with_patients
from oncowalk.ranking.quality.site_constants import SITE_CONSTANTS
from oncowalk.ranking.quality.sites import find_artefacts
from oncowalk.ranking.quality.summary import summary
from oncowalk.ranking.quality.thresholds import THRESHOLDS, Thresholds
from oncowalk.ranking.quality.tumors import tumor_table, variant_calls

__all__ = [
    "SITE_CONSTANTS",
    "THRESHOLDS",
    "Finding",
    "Quality",
    "Thresholds",
    "check_cohort",
    "checked",
]


@dataclass(frozen=True)
class Quality:
    """What quality control made of a cohort. Its tables and findings are made on first use.

    Parameters
    ----------
    files
        The same calls, with patients and panels as inferred and ``flags`` set. A file that holds
        several assays comes back as one for each.
    sites
        The suspect sites.
    batches
        The ids of the tumours in each batch that shares artefacts.
    changes
        What was inferred or discounted. Every serious finding is among these.
    relatives
        The patients that were joined, and the samples that share calls.
    thresholds
        The constants that were used.
    """

    files: tuple[Alterations, ...]
    sites: pd.DataFrame
    batches: Sequence[Names]
    changes: tuple[Finding, ...]
    relatives: Relatives
    thresholds: Thresholds

    @property
    def warnings(self) -> tuple[str, ...]:
        """The serious findings, at no cost."""
        return tuple(finding.text for finding in self.changes if finding.serious)

    @cached_property
    def tumor_flags(self) -> pd.DataFrame:
        """The cheap columns of ``tumors``: sample, patient, assay, panel, burden and flags."""
        marked = {
            "related": self.relatives.related,
            "mixed": self.relatives.mixed,
            "batch": names(id for batch in self.batches for id in batch),
        }
        table = tumor_table(self.files, self._calls, marked, self.thresholds)
        return table.sort_values("sample", ignore_index=True)

    @cached_property
    def tumors(self) -> pd.DataFrame:
        """A row for each tumour, in the order of their ids; docs/quality.md has the columns."""
        measured = profiles(self._calls).set_index(self._calls.samples.id)
        table = self.tumor_flags.join(measured, on="sample")
        batch = {id: number for number, ids in enumerate(self.batches, 1) for id in ids}
        return table.drop(columns="flags").assign(
            patient_samples=table.groupby("patient")["sample"].transform("size"),
            batch=table["sample"].map(batch).astype("Int64"),
            flags=table["flags"],
        )

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        """Plain sentences on the cohort, the serious ones first."""
        every = *summary(self.tumors, self._calls, self.thresholds), *self.changes
        return tuple(sorted(every, key=lambda finding: not finding.serious))

    @cached_property
    def _calls(self) -> Alterations:
        return variant_calls(self.files)


def check_cohort(files: Sequence[Alterations], thresholds: Thresholds = THRESHOLDS) -> Quality:
    """Find a cohort's related samples, panels and artefacts, from nothing but its calls.

    Parameters
    ----------
    files
        All the cohort's files of calls, in any order; at least one.
    thresholds
        The constants of the checks on tumours.

    Examples
    --------
    >>> quality = check_cohort([Alterations.from_pairs([("TP53", "s1"), ("KRAS", "s2")])])
    >>> quality.tumors["sample"].tolist(), quality.files[0].flags.tolist()
    (['s1', 's2'], [0, 0])
    """
    files = fusions_apart(files)
    relatives = find_relatives([file for file in files if file.assay == "variants"], thresholds)
    if relatives.patients:
        files = [
            replace(file, samples=with_patients(file.samples, relatives.patients)) for file in files
        ]
    files, unfused = with_unfused_tumors(files)
    panels = find_panels(files, thresholds)
    files = [part for file in files for part in split(file, panels)]
    found = find_artefacts(files)
    changes = (*relatives.findings, *(panel.finding for panel in panels), *found.findings, *unfused)
    flagged = tuple(replace(file, flags=own) for file, own in zip(files, found.flags, strict=True))
    return Quality(flagged, found.sites, found.batches, changes, relatives, thresholds)


def checked(
    inputs: Inputs, *, count_all: bool = False, keep_discounted: bool = False
) -> tuple[Inputs, tuple[str, ...]]:
    """Inputs as a method or an analysis should see them, and the serious findings.

    Calls that all have their ``flags`` are not checked again, and then there are no findings:
    whoever checked them has the ``Quality.warnings``.

    Parameters
    ----------
    inputs
        One cohort's data.
    count_all
        Clear the flags, so that no call is discounted. Patients and panels stay as inferred.
    keep_discounted
        Leave the discounted calls in, for a caller that reads their flags.

    Examples
    --------
    >>> calls = Alterations.from_pairs([("TP53", "s1"), ("TTN", "s1")])
    >>> flagged = Inputs(alterations=(replace(calls, flags=np.uint8([0, 1])),))
    >>> [len(checked(flagged, count_all=every)[0].calls) for every in (False, True)]
    [1, 2]
    """
    files, warnings = inputs.alterations, tuple[str, ...]()
    if any(file.flags is None for file in files):
        quality = check_cohort(files)
        files, warnings = quality.files, quality.warnings
    if count_all:
        if any(file.discounted.any() for file in files):
            warnings += ("With count_all, the calls taken for artefacts count all the same.",)
        files = tuple(map(_unflagged, files))
    elif not keep_discounted:
        files = tuple(file.counted() for file in files)
    return replace(inputs, alterations=files), warnings


def _unflagged(file: Alterations) -> Alterations:
    return replace(file, flags=np.zeros(len(file), dtype=np.uint8))
