"""One file's calls, by the reader that its content asks for."""

from dataclasses import dataclass, field

from oncowalk.loader.alterations.calls import NOT_GENES, Calls
from oncowalk.loader.alterations.filters import Filters
from oncowalk.loader.alterations.fusion_calls import fusion_calls
from oncowalk.loader.alterations.fusion_names import with_fusions_named
from oncowalk.loader.alterations.fusion_table import lists_fusions
from oncowalk.loader.alterations.gistic import lesion_calls, lists_lesions, require_tumors
from oncowalk.loader.alterations.hints import Hints
from oncowalk.loader.alterations.maftools import is_maftools, maftools_calls
from oncowalk.loader.alterations.matrix_calls import (
    ABSOLUTE,
    lists_copy_number,
    long_matrix,
    matrix_calls,
)
from oncowalk.loader.alterations.segment_calls import Placing, segment_calls
from oncowalk.loader.alterations.segment_table import lists_segments
from oncowalk.loader.alterations.thresholds import Thresholds
from oncowalk.loader.alterations.unclear import require_matrix
from oncowalk.loader.alterations.variant_calls import variant_calls
from oncowalk.loader.alterations.variant_columns import lists_variants
from oncowalk.loader.alterations.vcf import Header, vcf_calls
from oncowalk.loader.table import limits
from oncowalk.loader.table.matrices import Matrix
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table

FORMATS = ("maf", "copy-number", ABSOLUTE, "segments", "fusions", "matrix", "matrix-by-sample")


@dataclass(frozen=True)
class Reading:
    """The options that apply to each file by itself."""

    filters: Filters
    format: str | None = None
    hints: Hints = field(default_factory=Hints)
    cancer_type: str | None = None
    placing: Placing = field(default_factory=lambda: Placing(tuple, None))
    thresholds: Thresholds = field(default_factory=lambda: Thresholds(None, None))


def file_calls(stream: Stream, how: Reading) -> Calls:
    calls = _calls(stream, how)
    if calls.assay == "variants":
        calls = with_fusions_named(calls)
    limits.GENES.check(len(calls.gene.values), stream.origin)
    stream.check_keys("gene", calls.gene.values)
    calls.tally.drop(calls.gene.among(NOT_GENES), "without a gene")
    return calls


def _calls(stream: Stream, how: Reading) -> Calls:
    format, filters, hints = how.format, how.filters, how.hints
    if vcf := Header.of(stream):
        return vcf_calls(vcf, filters, hints)
    if is_maftools(stream):
        return maftools_calls(stream, filters)
    if not (matrix := Matrix.of_r_data(stream)):
        table = Table.open(stream)
        if hints.columns and not format:
            format = "maf"
        if format != "maf" and (calls := _other_calls(table, format, how)):
            calls.tally.warnings += filters.idle()
            return calls
        if format == "maf" or (not format and lists_variants(table)):
            return variant_calls(table, filters, hints)
        if not format:
            require_matrix(table)
        matrix = Matrix.of_table(table)
    calls = matrix_calls(matrix, format, how.thresholds)
    calls.tally.warnings += filters.idle()
    return calls


def _other_calls(table: Table, format: str | None, how: Reading) -> Calls | None:
    """Those of a table that is neither a matrix nor a list of variants."""
    require_tumors(table)
    if format == "fusions" or (not format and lists_fusions(table)):
        return fusion_calls(table, how.cancer_type)
    if lists_lesions(table):
        return lesion_calls(table)
    if format == "segments" or lists_segments(table):
        return segment_calls(table, how.placing, how.thresholds)
    if lists_copy_number(table):
        return matrix_calls(long_matrix(table), format, how.thresholds)
    return None
