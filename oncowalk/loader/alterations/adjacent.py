"""One change of several bases, which many callers report as a row for each base."""

import re
from dataclasses import replace
from itertools import chain

import numpy as np

from oncowalk.loader.alterations.repeats import Rows, alphabetical, best, groups, merits
from oncowalk.model import AlterationKind, Alterations, Flags, Index, names
from oncowalk.model.alterations import INDELS
from oncowalk.model.variants import Variants

_CLONE_RATIO, _CLONE_Z = 1.5, 3
_USUAL_DEPTH = 100


def joined_bases(calls: Alterations) -> tuple[Alterations, Flags]:
    """The calls with each such change written on its best row, and which rows are then surplus."""
    surplus, it = np.zeros(len(calls), dtype=bool), calls.variants
    if it is None:
        return calls, surplus
    length = _substituted_bases(calls, it)
    rows, event = _events(calls, it, length)
    if not len(rows):
        return calls, surplus
    chosen = rows[best(event, chain([length[rows]], merits(calls, rows)))]
    surplus[rows] = True
    surplus[chosen] = False
    variants = _with_joined_alleles(it, rows, event, chosen)
    same_codon = (calls.residue[rows] == calls.residue[chosen][event]) & (length[chosen] == 1)[
        event
    ]
    unsure = chosen[np.bincount(event, same_codon) > 1]
    return _without_new_amino_acid(replace(calls, variants=variants), unsure), surplus


def _substituted_bases(calls: Alterations, it: Variants) -> Index:
    """0 for an indel and for a call with no position; 1 where the alleles are unknown."""
    sizes = np.array([0 if word == "-" else len(word) or 1 for word in it.words], dtype=np.int32)
    length = sizes.take(it.ref)
    length[(length != sizes.take(it.alt)) | (it.position == 0) | INDELS.mask(calls.kind)] = 0
    return length


def _events(calls: Alterations, it: Variants, length: Index) -> tuple[Rows, Rows]:
    """The rows that touch or overlap another of their tumour and gene, and the event of each."""
    rows = np.flatnonzero(length)
    place = calls.sample[rows].astype(np.int64) << 32 | it.position[rows]
    order = np.argsort(place)
    rows = rows[order[_in_pairs(np.diff(place[order]) <= length.max(initial=0))[: len(rows)]]]
    if not len(rows):
        return rows, rows
    place = groups(key[rows] for key in (calls.sample, calls.gene, it.chromosome)) << 32
    place |= it.position[rows]
    ref, alt = (alphabetical(it.words, code[rows]) for code in (it.ref, it.alt))
    order = np.lexsort(np.array([ref, alt, -length[rows], place]))
    rows, start = rows[order], place[order]
    end = start + length[rows]
    linked = start[1:] <= np.maximum.accumulate(end)[:-1]
    linked &= (start[1:] != start[:-1]) | (end[1:] != end[:-1])  # two alleles of one site
    linked &= ~_two_clones(it, rows[:-1], rows[1:])
    member = _in_pairs(linked)
    return rows[member], np.cumsum(np.append(True, ~linked)[member]) - 1


def _in_pairs(linked: Flags) -> Flags:
    """Which items are linked to a neighbour, given the links between consecutive ones."""
    return np.append(linked, False) | np.append(False, linked)


def _two_clones(it: Variants, first: Rows, second: Rows) -> Flags:
    """Whether allele fractions differ widely, and by more than sampling explains."""
    vaf, depth = it.vaf[np.array([first, second])], it.depth[np.array([first, second])]
    variance = (vaf * (1 - vaf) / np.where(depth > 0, depth, _USUAL_DEPTH)).sum(axis=0)
    low, high = vaf.min(axis=0), vaf.max(axis=0)
    differ: Flags = (high > _CLONE_RATIO * low) & ((high - low) ** 2 > _CLONE_Z**2 * variance)
    return differ


def _with_joined_alleles(it: Variants, rows: Rows, event: Rows, chosen: Rows) -> Variants:
    first = it.position[rows[np.diff(event, prepend=-1) > 0]]
    offsets = (it.position[rows] - first[event]).tolist()
    words = {word: code for code, word in enumerate(it.words)}
    columns = {}
    for name, code in (("ref", it.ref), ("alt", it.alt)):
        parts: list[list[str]] = [[] for _ in chosen]
        for number, offset, bases in zip(
            event.tolist(), offsets, it.words[code[rows]], strict=True
        ):
            parts[number] += (bases or "N")[len(parts[number]) - offset :]
        joined = ("" if "N" in bases else "".join(bases) for bases in parts)
        columns[name] = code.copy()
        columns[name][chosen] = [words.setdefault(allele, len(words)) for allele in joined]
    position = it.position.copy()
    position[chosen] = first
    return replace(
        it, words=names(words), position=position, ref=columns["ref"], alt=columns["alt"]
    )


def _without_new_amino_acid(calls: Alterations, rows: Rows) -> Alterations:
    """Two bases of a codon give an amino acid that neither row names: V600E and V600M are V600K."""
    rows = rows[(calls.kind[rows] == AlterationKind.MISSENSE) & (calls.residue[rows] > 0)]
    added: dict[str, int] = {}
    change = calls.change.copy()
    change[rows] = [
        added.setdefault(re.sub(r"(\d+).*", r"\1?", typed), len(calls.changes) + len(added))
        for typed in calls.changes[change[rows]]
    ]
    return replace(calls, change=change, changes=np.concatenate([calls.changes, names(added)]))
