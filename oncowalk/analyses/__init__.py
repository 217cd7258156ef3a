"""Analyses that are not rankings: model values → a table of findings. None knows the database.

To add one, write ``analyses/NAME.py`` with an ``ANALYSIS``, and add its name to ``ANALYSIS_NAMES``.
``oncowalk analyze``, the study key, its edges, its staleness and its removal follow.
"""

from importlib import import_module
from typing import Any

from oncowalk.analyses.analysis import Analysis, Findings
from oncowalk.errors import InputError

__all__ = ["ANALYSIS_NAMES", "Analysis", "Findings", "analysis_named"]

ANALYSIS_NAMES = ["pairs"]


def analysis_named(typed: str) -> Analysis[Any]:
    """The analysis of that name, in any letter case; its module is imported on first use."""
    name = typed.strip().lower()
    if name not in ANALYSIS_NAMES:
        known = ", ".join(ANALYSIS_NAMES)
        raise InputError(f"There is no analysis {typed!r}; choose from {known}.")
    analysis: Analysis[Any] = import_module(f"{__name__}.{name}").ANALYSIS
    return analysis
