"""The columns of a table of copy-number segments, as the field's programs name them."""

from dataclasses import dataclass

import numpy as np

from oncowalk.loader.alterations.file_names import tumor_name
from oncowalk.loader.samples import PATIENT_COLUMNS, SAMPLE_COLUMNS
from oncowalk.loader.table.columns import Column, is_number, listed
from oncowalk.loader.table.matrices import SYMBOL_COLUMNS
from oncowalk.loader.table.tables import Table
from oncowalk.model import Floats, Index
from oncowalk.model.genome import chromosome_number

_SAMPLE = (*SAMPLE_COLUMNS, "ID", "GDC_Aliquot", "Array", "ModelID", "DepMap_ID", *PATIENT_COLUMNS)
_PLACE = (
    ("chromosome", "chrom", "chr", "contig", "seqnames"),
    ("start", "loc.start", "Start.bp", "startpos", "Start_Position", "chromStart", "Start (bp)"),
    ("end", "loc.end", "End.bp", "endpos", "End_Position", "chromEnd", "End (bp)", "stop"),
)
_MARKERS = (
    *("num.mark", "Num_Probes", "Num.Markers", "markers", "probes", "n_probes"),
    "NUM_POINTS_COPY_RATIO",
)
_RATIO = (
    *("seg.mean", "Segment_Mean", "Seg.CN", "log2", "log2ratio", "logR", "log2_copy_ratio"),
    *("MEAN_LOG2_COPY_RATIO", "seg.median.logR", "cnlr.median", "value"),
)
_COPIES = ("Copy_Number", "total_cn", "tcn.em", "tcn", "CNt", "Modal_Total_CN", "cn", "copies")
_ALLELES = (
    ("nMajor", "major_cn", "Major_Copy_Number"),
    ("nMinor", "minor_cn", "Minor_Copy_Number"),
)
_OF_VARIANTS = (
    "Variant_Classification",
    "Reference_Allele",
    "ref",
    "alt",
    "Consequence",
    "effect",
    "Mutation_Type",
    "HGVSp_Short",
    "Protein_Change",
)


def lists_segments(table: Table) -> bool:
    """Whether each row is a stretch of a chromosome with its copy number."""
    if _is_bare(table):
        return True
    if None in (table.find(*names) for names in _PLACE) or table.find(*_OF_VARIANTS) is not None:
        return False
    if table.find(*_RATIO, *_COPIES, *_ALLELES[0], *_MARKERS) is not None:
        return True
    return table.find(*SAMPLE_COLUMNS) is not None and table.find(*SYMBOL_COLUMNS) is None


def _is_bare(table: Table) -> bool:
    """GISTIC takes six columns with no header: sample, chromosome, start, end, markers, ratio."""
    return not table.has_header and all(
        len(row) == 6
        and chromosome_number(row[1])
        and row[2].isdecimal()
        and row[3].isdecimal()
        and int(row[3][:12]) > max(int(row[2][:12]), 1000)
        and is_number(row[5])
        for row in table.layout.rows
    )


@dataclass(frozen=True)
class SegmentTable:
    """One entry for each segment; ``chromosome`` is 0 off the main ones."""

    sample: Column
    chromosome: Index
    start: Floats
    end: Floats
    markers: Floats
    """NaN if the table does not give them."""
    value: Floats
    absolute: bool
    """Whether ``value`` counts copies; if not, it is their log2 ratio to the normal's."""
    heading: str

    @classmethod
    def read(cls, table: Table) -> "SegmentTable":
        sample: int | None
        markers: int | None
        if _is_bare(table):
            table, absolute = table.with_header_rows(0), False
            sample, place, markers, values = 0, [1, 2, 3], 4, [5]
        else:
            sample, place = table.find(*_SAMPLE), [table.need(*names) for names in _PLACE]
            markers, (values, absolute) = table.find(*_MARKERS), _value_columns(table)
        numbers = [*place[1:], *values, *([] if markers is None else [markers])]
        rows = table.read([place[0], sample], numbers, required=1)
        (chromosome, named), columns = rows.text, rows.numbers.T
        if sample is None:
            _require_one_sample(table, chromosome, columns[0], columns[1])
            named = Column.of([tumor_name(table.stream.origin)]).at(named.code)
        return cls(
            named,
            chromosome.each(chromosome_number, np.int32),
            np.minimum(columns[0], columns[1]),
            np.maximum(columns[0], columns[1]),
            np.full(len(named), np.nan) if markers is None else columns[-1],
            columns[2 : 2 + len(values)].sum(axis=0),
            absolute,
            table.header[values[0]],
        )


def _require_one_sample(table: Table, chromosome: Column, start: Floats, end: Floats) -> None:
    """One sample's segments do not overlap; only a table of genes has a few that do."""
    order = np.lexsort((start, chromosome.code))
    overlaps = (np.diff(chromosome.code[order]) == 0) & (start[order][1:] < end[order][:-1])
    if overlaps.sum() > 0.1 * len(order) and table.find(*SYMBOL_COLUMNS) is None:
        raise table.stream.error(
            "has segments that overlap, as several samples' do, but no column of samples among"
            f" {listed(table.header)}. Name that column sample."
        )


def _value_columns(table: Table) -> tuple[list[int], bool]:
    """Copies come first, as a program that gives them has allowed for purity."""
    if (copies := table.find(*_COPIES)) is not None:
        return [copies], True
    if table.find(*_ALLELES[0]) is not None:
        return [table.need(*names) for names in _ALLELES], True
    if (ratio := table.find(*_RATIO)) is None:
        raise table.stream.error(
            f"has segments, but none of its columns ({listed(table.header)}) is known to hold their"
            " copy number. Name it seg.mean for log2 ratios, or copy_number for absolute copies."
        )
    return [ratio], False
