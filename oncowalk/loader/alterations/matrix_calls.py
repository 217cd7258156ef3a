"""The calls of a matrix: thresholded copy number, absolute copies, or 0 and 1."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from oncowalk.errors import InputError
from oncowalk.loader.alterations.calls import Calls
from oncowalk.loader.alterations.gene_ids import with_ids
from oncowalk.loader.alterations.thresholds import Thresholds
from oncowalk.loader.isoforms import genes_of_isoforms
from oncowalk.loader.samples import SAMPLE_COLUMNS, identify_all, numbered
from oncowalk.loader.table import limits
from oncowalk.loader.table.accounting import Tally
from oncowalk.loader.table.columns import NO_GENE, Column
from oncowalk.loader.table.matrices import ID_COLUMNS, SYMBOL_COLUMNS, Cells, Matrix, Values
from oncowalk.loader.table.tables import Table
from oncowalk.model import AlterationKind, Names

ABSOLUTE = "absolute-copy-number"
_LONG_VALUES = ("Value", "CNA", "Copy_Number", "CN")
_DEEP_DELETION = -1.5
"""cBioPortal's code for a deep deletion of part of a gene."""
_GENES_FOR_PLOIDY = 100


def lists_copy_number(table: Table) -> bool:
    """Whether a table has a row for each gene and sample, as cBioPortal's long layout has."""
    needed = ((*SYMBOL_COLUMNS, *ID_COLUMNS), SAMPLE_COLUMNS, _LONG_VALUES)
    classes = table.find("Variant_Classification", "effect", "Consequence", "Mutation_Type")
    return classes is None and None not in (table.find(*names) for names in needed)


def long_matrix(table: Table) -> Matrix:
    """Such a table as a matrix. Of a pair's several values, the furthest from 0 counts."""
    label, ids = table.need(*SYMBOL_COLUMNS, *ID_COLUMNS), table.find(*ID_COLUMNS)
    text = [table.need(*SAMPLE_COLUMNS), label, None if ids == label else ids]
    rows = table.read(text, [table.need(*_LONG_VALUES)])
    (sample, gene, spare), value = rows.text, rows.numbers[:, 0]
    gene = gene.otherwise(gene.among(NO_GENE), spare).compact()
    limits.CELLS.check(len(gene.distinct) * len(sample.distinct), table.stream.origin)
    values = np.full((len(gene.distinct), len(sample.distinct)), np.nan, dtype=np.float32)
    for rising in (value == 0, np.abs(value) > 0, np.abs(value) > 1):
        values[gene.code[rising], sample.code[rising]] = value[rising]
    return Matrix(
        table.stream, sample.values, iter([(gene.values, values)]), "Gene", ids=[(gene, spare)]
    )


def matrix_calls(matrix: Matrix, format: str | None, thresholds: Thresholds) -> Calls:
    stream, shallow = matrix.stream, list[int]()
    blocks = _of_copies(matrix, thresholds) if format == ABSOLUTE else _checked(matrix, shallow)
    cells = Cells.joined(blocks, limits.CALLS, stream)
    value = cells.value
    by_sample = format == "matrix-by-sample" or (
        format != "matrix" and matrix.rows_are_samples(cells.rows)
    )
    axes = [(cells.rows, cells.row), (matrix.columns, cells.column)]
    (genes, at_gene), (samples, at_sample) = reversed(axes) if by_sample else axes
    genes, isoform = _without_isoforms(genes)
    gene = Column.of(genes).at(at_gene)
    sample = Column.of(numbered(identify_all(samples, stream)).id).at(at_sample)
    no_change = Column.blank(len(value))
    ids = tuple(pair for it in matrix.ids for pair in with_ids(*it, np.zeros(len(it[0]), bool))[1])
    if format in ("copy-number", ABSOLUTE) or shallow or (value != 1).any():
        if format in ("matrix", "matrix-by-sample") or not (format or shallow):
            raise stream.error(
                "has values other than 0 and 1. If they are copy-number calls (0 is normal), use"
                " --format copy-number; if they count variants, write 1 for any."
            )
        title = "absolute copy number" if format == ABSOLUTE else "copy-number calls"
        tally = Tally.of(stream, title, "calls", len(value))
        tally.notes += [thresholds.note(absolute=True)] * (format == ABSOLUTE)
        tally.drop(value == 1, "shallow (1 or -1)")
        tally.count(sum(shallow), "shallow (1 or -1)")
        tally.drop(isoform[at_gene], "in rows for isoforms")
        kind = np.where(
            value > 0, np.int8(AlterationKind.AMPLIFICATION), np.int8(AlterationKind.DELETION)
        )
        return Calls("copy-number", gene, sample, kind, no_change, tally, gene_ids=ids)
    tally = Tally.of(stream, "0/1 matrix", "alterations", len(value))
    tally.notes.append(f"Genes are its {'columns' if by_sample else 'rows'}.")
    tally.drop(isoform[at_gene], "in rows for isoforms")
    kind = np.full(len(value), AlterationKind.UNSPECIFIED, dtype=np.int8)
    return Calls("matrix", gene, sample, kind, no_change, tally, gene_ids=ids)


def _without_isoforms(typed: Names) -> tuple[Names, np.ndarray]:
    """An isoform's row takes its gene's name, and is marked if the gene has a row of its own."""
    whole, genes, surplus = genes_of_isoforms(typed), typed.copy(), np.zeros(len(typed), dtype=bool)
    if len(rows := np.flatnonzero(whole != "")):
        listed = set(typed)
        genes[rows], surplus[rows] = whole[rows], [gene in listed for gene in whole[rows]]
    return genes, surplus


def _of_copies(matrix: Matrix, thresholds: Thresholds) -> Iterator[Cells]:
    """Absolute copies as thresholded calls; a tumour's ploidy is the median of its genes."""
    rows, values = matrix.dense()
    if (values < 0).any():
        raise matrix.stream.error(
            f"has negative values, so it holds no absolute copies. Leave out --format {ABSOLUTE}."
        )
    axis, known = int(matrix.rows_are_samples(rows)), ~np.isnan(values)
    enough = known.sum(axis=axis, keepdims=True) >= _GENES_FOR_PLOIDY
    ploidy = np.nanmedian(np.where(enough, values, 2), axis=axis, keepdims=True)
    kinds = thresholds.of_copies(values, ploidy)
    row, column = (it.astype(np.int32) for it in np.nonzero(kinds))
    gained = kinds[row, column] == AlterationKind.AMPLIFICATION
    yield Cells(rows, row, column, np.where(gained, np.float32(2), np.float32(-2)))


def _checked(matrix: Matrix, shallow: list[int]) -> Iterator[Cells]:
    """The matrix's calls. Shallow copy-number calls (±1) are many, and only counted."""
    if (first := next(matrix.blocks, None)) is None:
        return
    if _are_copies(first[1]):
        raise matrix.stream.error(
            "seems to hold absolute copy numbers, where 2 is normal: none of its values is"
            f" negative, and most are 2 to 4. Use --format {ABSOLUTE}."
        )
    for cells in replace(matrix, blocks=chain([first], matrix.blocks)).sparse():
        size = np.abs(cells.value)
        if (wrong := (size != 1) & (size != 2)).any():
            cells.value[cells.value == _DEEP_DELETION] = -2
            size = np.abs(cells.value)
            if (wrong := wrong & (size != 2)).any():
                raise _not_calls(matrix, cells, int(wrong.argmax()))
        if shallow or (cells.value < 0).any():
            shallow.append(int(np.count_nonzero(size == 1)))
            yield cells.take(size == 2)
        else:
            yield cells


def _are_copies(values: Values) -> bool:
    known = values[:200][~np.isnan(values[:200])]
    usual = np.count_nonzero((known > 1.5) & (known < 4.5))
    return bool(len(known) > 6 and known.min() >= 0 and 2 * usual > len(known))


def _not_calls(matrix: Matrix, cells: Cells, at: int) -> InputError:
    """Names what the values look like, by those around the first that is no call."""
    value = cells.value
    whole, largest = (value == value.round()).all(), np.abs(value).max()
    if value.min() < 0 and whole:
        cause = "copy-number calls run from -2 to 2. Recode them."
    elif value.min() < 0:
        cause = (
            "these are continuous values, such as log ratios, not calls. For copy number, load the"
            " segments or the thresholded calls (-2 to 2); for expression, use `load expression`."
        )
    elif largest <= 1:
        cause = "these are fractions, not calls. Write 1 where a gene is altered, and else 0."
    elif whole and largest <= 50:
        cause = (
            "these are counts, not calls. If they count variants, write 1 for any; if copies, use"
            f" --format {ABSOLUTE}."
        )
    else:
        cause = "these look like expression values, not calls. Use `oncowalk load expression`."
    place = f"{cells.rows[cells.row[at]]} in {matrix.columns[cells.column[at]]}"
    return matrix.stream.error(f"has {value[at]:g} for {place}: {cause}")
