"""The calls of a matrix: thresholded copy number, or 0 and 1."""

from collections.abc import Iterator

import numpy as np

from oncowalk.loader.alterations.calls import Calls
from oncowalk.loader.samples import identify_all, numbered
from oncowalk.loader.table import limits
from oncowalk.loader.table.accounting import Tally
from oncowalk.loader.table.columns import Column
from oncowalk.loader.table.matrices import Cells, Matrix
from oncowalk.model import AlterationKind


def matrix_calls(matrix: Matrix, format: str | None) -> Calls:
    stream, shallow = matrix.stream, list[int]()
    cells = Cells.joined(_checked(matrix, shallow), limits.CALLS, stream)
    value = cells.value
    by_sample = format == "matrix-by-sample" or (
        format != "matrix" and matrix.rows_are_samples(cells.rows)
    )
    axes = [(cells.rows, cells.row), (matrix.columns, cells.column)]
    (genes, at_gene), (samples, at_sample) = reversed(axes) if by_sample else axes
    gene = Column.of(genes).at(at_gene)
    sample = Column.of(numbered(identify_all(samples, stream)).id).at(at_sample)
    no_change = Column.blank(len(value))
    if format == "copy-number" or shallow or (value != 1).any():
        if format in ("matrix", "matrix-by-sample") or not (format or shallow):
            raise stream.error(
                "has values other than 0 and 1. If they are copy-number calls, use --format"
                " copy-number; if they count variants, write 1 for any."
            )
        tally = Tally.of(stream, "copy-number calls", "calls", len(value))
        tally.drop(value == 1, "shallow (1 or -1)")
        tally.count(sum(shallow), "shallow (1 or -1)")
        kind = np.where(
            value > 0, np.int8(AlterationKind.AMPLIFICATION), np.int8(AlterationKind.DELETION)
        )
        return Calls("copy-number", gene, sample, kind, no_change, tally)
    tally = Tally.of(stream, "0/1 matrix", "alterations", len(value))
    tally.notes.append(f"Genes are its {'columns' if by_sample else 'rows'}.")
    kind = np.full(len(value), AlterationKind.UNSPECIFIED, dtype=np.int8)
    return Calls("matrix", gene, sample, kind, no_change, tally)


def _checked(matrix: Matrix, shallow: list[int]) -> Iterator[Cells]:
    """The matrix's calls. Shallow copy-number calls (±1) are many, and only counted."""
    for cells in matrix.sparse():
        size = np.abs(cells.value)
        if (wrong := (size != 1) & (size != 2)).any():
            at = wrong.argmax()
            raise matrix.stream.error(
                f"has {cells.value[at]:g} for {cells.rows[cells.row[at]]} in"
                f" {matrix.columns[cells.column[at]]}: these are continuous values, not calls."
                " Use GISTIC's thresholded file (-2 to 2), or a matrix of 0 and 1."
            )
        if shallow or (cells.value < 0).any():
            shallow.append(int(np.count_nonzero(size == 1)))
            yield cells.take(size == 2)
        else:
            yield cells
