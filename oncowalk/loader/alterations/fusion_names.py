"""Which two genes a fusion's name stands for, and the name in HGNC's notation, ``A::B``."""

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np

from oncowalk.loader.alterations.calls import NOT_GENES, Calls
from oncowalk.loader.table.columns import MISSING, Column
from oncowalk.model import AlterationKind
from oncowalk.model.alterations import FUSED

_WORDS = re.compile(r"^p\.|\s+(gene\s+)?(fusion|rearrangement)\b.*", re.IGNORECASE)
_JOINTS = (r"--|::|->|–|—|→", r"[:>]", r"[_/|~]", r"-(?!(?:AS|IT|OT)\d*(?:-|$)|DT\b|\d+(?:-|$))")
"""The surest first. A hyphen is also part of symbols such as NKX2-1 and FOXP4-AS1."""
_NO_PARTNER = {*map(str.lower, (*NOT_GENES, *MISSING)), "intragenic", "intergenic"}
_BETWEEN_GENES = re.compile(r".*\(\d+\)")
"""Arriba names the genes on either side of an intergenic breakpoint, with their distances."""


def gene_named(cell: str) -> str:
    """The symbol in a fusion caller's cell; "" where the breakpoint lies in no gene."""
    symbol = cell.partition("^")[0].strip()
    return "" if symbol.lower() in _NO_PARTNER or _BETWEEN_GENES.fullmatch(symbol) else symbol


def genes_in(name: str, known: str = "") -> tuple[str, str] | None:
    """A fusion's 5' and 3' genes; None if its name does not tell them.

    Parameters
    ----------
    name
        Such as ``BCR--ABL1`` or ``TMPRSS2-ERG fusion``.
    known
        One of the two, if the row gives it.

    Examples
    --------
    >>> genes_in("NKX2-1-BRAF fusion"), genes_in("HLA-A-ROS1", known="ROS1"), genes_in("HLA-A-ROS1")
    (('NKX2-1', 'BRAF'), ('HLA-A', 'ROS1'), None)
    """
    name = _WORDS.sub("", name).strip()
    for joint in _JOINTS:
        if len(parts := re.split(joint, name)) == 2:
            return gene_named(parts[0]), gene_named(parts[1])
    if known and name.startswith(f"{known}-"):
        return known, gene_named(name.removeprefix(f"{known}-"))
    if known and name.endswith(f"-{known}"):
        return gene_named(name.removesuffix(f"-{known}")), known
    return None


def fusion_name(first: str, second: str) -> str:
    """``A::B``; "" for a rearrangement within one gene, or with none."""
    return f"{first}{FUSED}{second}" if first and second and first != second else ""


def with_fusions_named(calls: Calls) -> Calls:
    """For tables with a row for each fused gene, whose ``change`` holds the fusion's own name.

    Such tables bring the row's symbol up to date, but not the symbols within the name.
    """
    rows = np.flatnonzero(calls.kind == AlterationKind.FUSION)
    if not len(rows):
        return calls
    genes = calls.gene.at(rows).cells
    events = list(zip(calls.sample.code[rows].tolist(), calls.change.at(rows).cells, strict=True))
    listed = defaultdict[tuple[int, str], set[str]](set)
    for event, gene in zip(events, genes, strict=True):
        listed[event].add(gene)
    named = [
        _named(gene, event[1], listed[event]) for event, gene in zip(events, genes, strict=True)
    ]
    return replace(calls, change=calls.change.with_cells(rows, Column.of(named)))


def _named(gene: str, typed: str, listed: set[str]) -> str:
    pair = genes_in(typed, gene) or ("", "")
    current = {name.upper(): name for name in listed}
    unnamed = [name for key, name in current.items() if key not in map(str.upper, pair)]
    outdated = [name for name in pair if name.upper() not in current]
    if len(unnamed) == len(outdated) == 1 and outdated[0]:
        current[outdated[0].upper()] = unnamed[0]
    first, second = (current.get(name.upper(), name) for name in pair)
    return fusion_name(first, second) if gene in (first, second) else ""
