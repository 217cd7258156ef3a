"""Analyses that are not rankings: model values → a table of findings. None knows the database.

To add one, write ``analyses/NAME.py`` with an ``ANALYSIS``, and add it to ``ANALYSES``.
``oncowalk analyze``, the study key, its edges, its figure's files, staleness and removal follow.
"""

from importlib import import_module
from typing import Any

from oncowalk.analyses.analysis import Analysis, Findings
from oncowalk.errors import InputError

__all__ = ["ANALYSES", "Analysis", "Findings", "analysis_named"]

ANALYSES = {
    "pairs": "Which genes exclude each other, or co-occur, beyond what burden predicts.",
    "compare": "Which genes differ between two cohorts, or two groups of one, given burden.",
    "survival": "Which drivers and modules go with longer or shorter survival.",
    "timing": "Which drivers are early and which late, by their allele fractions.",
}
"""Each with what ``oncowalk analyze --help`` says of it."""


def analysis_named(typed: str) -> Analysis[Any]:
    """The analysis of that name, in any letter case; its module is imported on first use."""
    name = typed.strip().lower()
    if name not in ANALYSES:
        known = ", ".join(ANALYSES)
        raise InputError(f"There is no analysis {typed!r}; choose from {known}.")
    analysis: Analysis[Any] = import_module(f"{__name__}.{name}").ANALYSIS
    return analysis
