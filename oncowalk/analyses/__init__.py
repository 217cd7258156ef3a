"""Analyses that are not rankings: model values → a table of findings. None knows the database.

To add one, write ``analyses/NAME.py`` with an ``ANALYSIS``, and add it to ``ANALYSES``.
``oncowalk analyze``, the study key, its edges, its figure's files, staleness and removal follow.
"""

from importlib import import_module
from typing import Any

from oncowalk.analyses.analysis import Analysis, Findings
from oncowalk.errors import InputError

__all__ = ["ANALYSES", "Analysis", "Findings", "analysis_named", "result_kind"]

ANALYSES = {
    "pathways": "Which pathways or GO terms are under selection, with and without their drivers.",
    "modules": "Which connected genes of a network are under selection together.",
    "pairs": "Which genes exclude each other, or co-occur, beyond what burden predicts.",
    "compare": "Which genes differ between two cohorts, or two groups of one, given burden.",
    "survival": "Which drivers and modules go with longer or shorter survival.",
    "timing": "Which drivers are early and which late, by their allele fractions.",
}
"""Each with what ``oncowalk analyze --help`` says of it."""
_NAMESAKES = {"pathways": "pathways-result"}


def result_kind(name: str) -> str:
    """The kind under which an analysis's results are stored: its name, unless an input has that."""
    return _NAMESAKES.get(name, name)


def analysis_named(typed: str) -> Analysis[Any]:
    """The analysis of that name or kind of result, in any letter case; imported on first use."""
    name = {kind: name for name, kind in _NAMESAKES.items()}.get(typed, typed.strip().lower())
    if name not in ANALYSES:
        known = ", ".join(ANALYSES)
        raise InputError(f"There is no analysis {typed!r}; choose from {known}.")
    analysis: Analysis[Any] = import_module(f"{__name__}.{name}").ANALYSIS
    return analysis
