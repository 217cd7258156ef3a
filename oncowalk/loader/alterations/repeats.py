"""One variant on several rows: a row for each transcript, caller or aliquot."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oncowalk.loader.alterations.filters import passes
from oncowalk.loader.alterations.variant_classes import severity
from oncowalk.model import Alterations, Flags, Index, Names

Rows = NDArray[np.intp]

_MIXER = np.int64(0x5851F42D4C957F2D)


def repeated(calls: Alterations) -> Flags:
    """All but the best row of each variant in a tumour and gene.

    A variant is its site and alleles or, without a position, its protein change. Rows that have
    neither may be different variants.
    """
    placed = calls.details.position > 0
    named = ~placed & (calls.residue > 0)
    site = np.where(placed, calls.details.position, ~calls.change)
    rough = _hashed(calls.sample, calls.gene, site)
    surplus, ordered = np.zeros(len(calls), dtype=bool), np.sort(rough[placed | named])
    if len(twice := ordered[1:][ordered[1:] == ordered[:-1]]):
        rows = np.flatnonzero((placed | named) & pd.Index(rough).isin(twice))
        keys = [calls.sample[rows], calls.gene[rows], site[rows]]
        if (it := calls.variants) is not None:
            keys += [code[rows] * placed[rows] for code in (it.chromosome, it.ref, it.alt)]
        surplus[rows] = True
        surplus[rows[best(groups(keys), merits(calls, rows))]] = False
    if named.any() and placed.any():
        change = groups([calls.sample, calls.gene, calls.change])
        surplus |= named & np.isin(change, change[placed])
    return surplus


def groups(keys: Iterable[Index]) -> Rows:
    """A number from 0 up for each distinct combination of keys."""
    group = np.zeros(1, dtype=np.intp)
    for key in keys:
        group = pd.factorize(group << 32 | key.astype(np.uint32))[0]
    return group


def best(group: Rows, merits: Iterable[NDArray[Any]]) -> Rows:
    """For each group, the member with the highest first merit; the next ones break ties."""
    count, tied = group.max() + 1, np.arange(len(group))
    for merit in merits:
        values, top = merit[tied].astype(float), np.full(count, -np.inf)
        np.maximum.at(top, group[tied], values)
        tied = tied[values == top[group[tied]]]
        if len(tied) == count:
            break
    chosen = np.empty(count, dtype=np.intp)
    chosen[group[tied]] = tied
    return chosen


def merits(calls: Alterations, rows: Rows) -> Iterator[NDArray[Any]]:
    """What makes a row stand for its event. Only rows that are alike in every way stay tied."""
    yield severity(calls.kind[rows])
    yield calls.residue[rows] > 0
    yield _tumors_with_change(calls, rows)
    yield calls.residue[rows]
    yield alphabetical(calls.changes, calls.change[rows])
    if (it := calls.variants) is not None:
        yield np.array([passes(word) for word in it.words])[it.filter[rows]]
        yield it.depth[rows]
        yield np.nan_to_num(it.vaf[rows], nan=-1)
        yield np.nan_to_num(it.population_frequency[rows], nan=-1)
        yield -it.position[rows]
        for code in (it.filter, it.center, it.chromosome, it.ref, it.alt):
            yield alphabetical(it.words, code[rows])


def alphabetical(words: Names, code: Index) -> Rows:
    """Ranks that, unlike the codes, do not depend on the order of a file's rows."""
    member, used = pd.factorize(code)
    return np.argsort(np.argsort(words[used]))[member]


def _tumors_with_change(calls: Alterations, rows: Rows) -> Rows:
    """So that every tumour at a hotspot is given the same transcript's residue."""
    near = np.flatnonzero(np.isin(calls.change, calls.change[rows], kind="table"))
    change = groups([calls.gene[near], calls.change[near]])
    distinct = pd.unique(change << 32 | calls.sample[near])
    tumors = np.zeros(len(calls), dtype=np.intp)
    tumors[near] = np.bincount(distinct >> 32)[change]
    return tumors[rows]


def _hashed(*keys: Index) -> NDArray[np.int64]:
    hashed = np.zeros(len(keys[0]), dtype=np.int64)
    for key in keys:
        hashed *= _MIXER
        hashed += key
    return hashed
