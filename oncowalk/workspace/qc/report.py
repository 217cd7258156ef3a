"""What ``qc`` returns."""

from dataclasses import dataclass

import pandas as pd

from oncowalk.errors import MissingDataError
from oncowalk.model import InputKind
from oncowalk.ranking.quality import Finding
from oncowalk.workspace.contents import Contents


@dataclass(frozen=True)
class QualityReport:
    """Quality control of one cohort's calls. ``str()`` gives the findings."""

    cohort: str
    findings: tuple[Finding, ...]
    """Plain sentences, the serious ones first."""
    tumors: pd.DataFrame
    """A row for each tumour."""
    sites: pd.DataFrame
    """A row for each site whose calls are discounted."""

    def __str__(self) -> str:
        lines = [("Warning: " if it.serious else "") + it.text for it in self.findings]
        return "\n  ".join([f"Quality of {self.cohort}:", *lines])


def quality_report(typed: str, contents: Contents) -> QualityReport:
    cohort = contents.cohort(typed)
    if not (files := contents.of(InputKind.ALTERATIONS, cohort)):
        raise MissingDataError(
            f"{cohort} has no mutations; add them with `oncowalk load mutations`."
        )
    quality = contents.quality(files)
    return QualityReport(cohort, quality.findings, quality.tumors, quality.sites)
