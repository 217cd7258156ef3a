"""A table's positions, alleles, filters and frequencies, in one spelling."""

import re
from itertools import takewhile

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from oncowalk.loader.alterations.read_counts import fractions_and_depths, whole_numbers
from oncowalk.loader.alterations.variant_table import PLACEHOLDERS, VariantTable
from oncowalk.loader.table.columns import Column, shared
from oncowalk.model import Index
from oncowalk.model.variants import Variants

_SOURCES = (
    *("chromosome", "position", "ref", "alt", "filter", "gdc_filter", "center"),
    *("alt_reads", "depth", "vaf"),
)
_CHROMOSOMES = {"23": "X", "24": "Y", "M": "MT"}


def details_of(table: VariantTable) -> Variants | None:
    """What the table says of each row besides its gene, sample and effect, if anything."""
    if table.present.isdisjoint(_SOURCES) and not table.frequencies:
        return None
    ref, alt, position = _trimmed(*_alleles(table), whole_numbers(table.numbers["position"]))
    text = {
        "chromosome": table.text["chromosome"].mapped(_chromosome),
        "ref": ref,
        "alt": alt,
        "filter": _filters(table),
        "center": table.text["center"].mapped(_known),
    }
    words, codes = Column.blank(0), {}
    for name, column in text.items():
        words, moved = shared(words, column)
        codes[name] = moved.code
    vaf, depth = fractions_and_depths(table, position)
    frequency = _population_frequency(table)
    if len(words.distinct) == 1 and not any(
        (it > 0).any() for it in (position, vaf, depth, frequency)
    ):
        return None
    return Variants(
        words.values,
        position=position,
        vaf=vaf,
        depth=depth,
        population_frequency=frequency,
        **codes,
    )


def _known(word: str) -> str:
    return "" if word in PLACEHOLDERS else word


def _chromosome(typed: str) -> str:
    name = re.sub(r"^CHR|\.0$", "", _known(typed).upper())
    return _CHROMOSOMES.get(name, name)


def _bases(column: Column) -> Column:
    text = pc.ascii_upper(column.distinct)
    allele = pc.match_substring_regex(text, "^([ACGT][ACGTN]*|-)$")
    return Column.of(pc.if_else(allele, text, "")).at(column.code)


def _alleles(table: VariantTable) -> tuple[Column, Column]:
    """Either of a MAF's two tumour alleles may be the variant."""
    ref, alt = shared(_bases(table.text["ref"]), _bases(table.text["alt"]))
    if "other_allele" in table.present:
        other = _bases(table.text["other_allele"])
        alt = alt.otherwise(((alt.code == ref.code) | alt.among([""])) & ~other.among([""]), other)
        ref = Column(alt.distinct, ref.code)
    return ref, alt


def shared_bases(first: str, second: str) -> int:
    """How many bases two alleles start with in common."""
    return sum(1 for _ in takewhile(bool, map(str.__eq__, first, second)))


def _trimmed(ref: Column, alt: Column, position: Index) -> tuple[Column, Column, Index]:
    """Without the bases that a VCF puts before an indel, so that callers agree."""
    first = Column.of(pc.utf8_slice_codeunits(ref.distinct, 0, 1)).code
    rows = np.flatnonzero((first[ref.code] == first[alt.code]) & (ref.code != alt.code))
    if not len(rows):
        return ref, alt, position
    size = len(ref.distinct)
    pairs, pair = np.unique(ref.code[rows] * np.int64(size) + alt.code[rows], return_inverse=True)
    refs, alts, shifts = [], [], []
    for old, new in zip(ref.values[pairs // size], ref.values[pairs % size], strict=True):
        same = shared_bases(old, new)
        refs.append(old[same:] or "-")
        alts.append(new[same:] or "-")
        shifts.append(same - (same == len(old)))  # an insertion starts at the base before it
    position[rows] += np.where(position[rows] > 0, np.array(shifts, dtype=np.int32)[pair], 0)
    ref = ref.with_cells(rows, Column.of(refs).at(pair))
    alt = alt.with_cells(rows, Column.of(alts).at(pair))
    return ref, alt, position


def _filters(table: VariantTable) -> Column:
    """FILTER, or GDC_FILTER where that says nothing."""
    own = table.text["filter"].mapped(_known)
    if "gdc_filter" not in table.present:
        return own
    return own.otherwise(own.among([""]), table.text["gdc_filter"].mapped(_known))


def _population_frequency(table: VariantTable) -> NDArray[np.float32]:
    """The highest of the columns that hold frequencies, and not counts or only zeros."""
    highest = np.full(len(table.text["gene"]), np.nan, dtype=np.float32)
    for values in table.frequencies:
        usable = (values >= 0) & (values <= 1)
        if ((values > 0) & (values < 1)).any() and (values > 1).sum() <= 0.01 * usable.sum():
            highest = np.fmax(highest, np.where(usable, values, np.nan).astype(np.float32))
    return highest
