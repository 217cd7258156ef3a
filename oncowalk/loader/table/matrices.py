"""Numeric matrices with named rows and columns, from a table or from R data."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from oncowalk.loader.identity import has_id
from oncowalk.loader.samples import PATIENT_COLUMNS, SAMPLE_COLUMNS, is_barcode
from oncowalk.loader.table import limits
from oncowalk.loader.table.body import Wanted, slices
from oncowalk.loader.table.columns import (
    MISSING,
    NO_GENE,
    Column,
    are_numbers,
    is_number,
    is_word,
    listed,
)
from oncowalk.loader.table.layout import key
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table
from oncowalk.model import Flags, Index, Names, names

Values = NDArray[np.float32]

SYMBOL_COLUMNS = (
    *("Hugo_Symbol", "Gene Symbol", "Symbol", "HGNC symbol", "Approved symbol", "Hugo"),
    *("Official symbol", "Gene", "Genes", "Gene name", "external_gene_name"),
)
ID_COLUMNS = (
    *("Entrez_Gene_Id", "Entrez", "Entrez ID", "Gene ID", "Locus ID", "NCBI Gene ID"),
    *("Ensembl_Gene_Id", "Ensembl ID", "Ensembl", "Gene stable ID", "HGNC ID"),
    *("Entrez Gene", "NCBI gene (formerly Entrezgene) ID"),
)
_MODELS = ("ModelID", "DepMap_ID")
"""DepMap's columns of cell lines."""
_NOT_SAMPLES = (
    *("Variant_Classification", "tpm_unstranded", "logFC", "log2FoldChange"),
    *("p-value", "pval", "padj", "FDR", "q-value", "q values"),
)
"""Columns of variant tables, of one sample's counts and of the results of tests."""
_ANNOTATIONS = {
    key(name)
    for name in (
        *SYMBOL_COLUMNS,
        *ID_COLUMNS,
        *("Description", "Cytoband", "Gene type", "IDENTIFIER", "GI", "Notes", "Comment"),
    )
}
_DESCRIBES_ROWS = re.compile(
    r"(gene|transcript|tx|cds|exon(ic)?|coding|chrom|probe|range|loc|feature|effective|eff)?"
    r"(start|end|stop|strand|length|len|width|size|position)(position|pos|site)?(bp|kb)?"
    r"|chr|chrom|seqnames?|chromosome(scaffold)?(name)?|pos|tss|tax(on(omy)?)?id|(gene)?version"
    r"|\w*gc(content|percent)|percentgc"
    r"|(row|base)?(means?|medians?|average|sums?|total)|ave?g?expr|stdev|variance"
    r"|\w*detectionp(val(ue)?)?\d*"
)
"""By their `key`: positions, lengths, summaries of a row, and arrays' detection p-values."""


@dataclass(frozen=True)
class Cells:
    """A matrix's cells that are neither zero nor missing."""

    rows: Names
    row: Index
    column: Index
    value: Values

    def take(self, kept: Flags) -> "Cells":
        return Cells(self.rows, self.row[kept], self.column[kept], self.value[kept])

    @classmethod
    def joined(cls, blocks: Iterable["Cells"], limit: limits.Limit, stream: Stream) -> "Cells":
        nothing = np.empty(0, np.int32)
        parts, start, count = [(names([]), nothing, nothing, np.empty(0, np.float32))], 0, 0
        for block in blocks:
            parts.append((block.rows, block.row + start, block.column, block.value))
            start, count = start + len(block.rows), count + len(block.value)
            limit.check(count, stream.origin)
        return cls(*(np.concatenate(field) for field in zip(*parts, strict=True)))


@dataclass(frozen=True)
class Matrix:
    """A matrix whose column names are known; ``blocks`` gives its rows, once."""

    stream: Stream
    columns: Names
    blocks: Iterator[tuple[Names, Values]]
    corner: str = ""
    """The header of the column that names the rows."""
    passed_over: tuple[str, ...] = ()
    """The headers of the other columns that are not part of it."""
    ids: Sequence[tuple[Column, Column]] = ()
    """The rows' names and the ids beside them, if any, for each block that has been read."""

    @classmethod
    def of_table(cls, table: Table, label: int | None = None) -> "Matrix":
        """Rows are named by ``label``; by default by a symbol, or an id where there is none."""
        if table.rows and _is_second_header(table):
            table = table.with_header_rows(table.header_rows + 1)
        given, label = label is not None, label_column(table) if label is None else label
        numeric = [i for i in table.columns if i != label and not _is_annotation(table, i)]
        placing = sum(bool(_DESCRIBES_ROWS.fullmatch(key(name))) for name in table.header)
        words = len(table.columns) - len(numeric) - placing
        wordy = not given and words > max(len(numeric), 4)
        if not numeric or not table.rows or wordy or table.find(*_NOT_SAMPLES) is not None:
            raise table.stream.error(
                f"is not a matrix of genes and samples; its columns are {listed(table.header)}."
                " Check that it is the right kind of file."
            )
        limits.SAMPLES.check(len(numeric), table.stream.origin)
        spare = table.find(*ID_COLUMNS)
        labels = [label] if spare in (None, label) else [label, spare]
        columns = names(table.header[i] for i in numeric)
        is_data = all(map(is_number, columns)) and table.header[label] and not table.has_header
        if not all(columns) or is_data:
            raise table.stream.error("has columns of numbers with no name. Give each a header.")
        others = sorted(set(table.columns) - {*labels, *numeric})
        passed_over = tuple(filter(None, (table.header[i] for i in others)))
        ids: list[tuple[Column, Column]] = []
        blocks = _table_blocks(table, labels, numeric, ids)
        return cls(table.stream, columns, blocks, table.header[label], passed_over, ids)

    @classmethod
    def of_r_data(cls, stream: Stream) -> "Matrix | None":
        if (held := stream.r_matrix) is None:
            return None
        parts = slices(len(held.rows), len(held.columns))
        blocks = ((held.rows[p], held.values[p].astype(np.float32, copy=False)) for p in parts)
        return cls(stream, held.columns, blocks)

    def rows_are_samples(self, rows: Names) -> bool:
        """By barcodes and ids, then by the corner cell, then by names that run like S1, S2."""
        down, across = rows[:200], self.columns[:200]
        if any(map(is_barcode, down)) != any(map(is_barcode, across)):
            return any(map(is_barcode, down))
        if all(map(has_id, down)) != all(map(has_id, across)):
            return all(map(has_id, across))
        if key(self.corner) in _ANNOTATIONS:
            return False
        if key(self.corner) in map(key, _MODELS):
            return True
        # Xena heads its column of genes "sample", so the corner alone does not settle it.
        if key(self.corner) in map(key, (*PATIENT_COLUMNS, *SAMPLE_COLUMNS)):
            return _variety(down) <= _variety(across)
        gene_ids = all(re.match(r"ENSG|\d|ILMN_|A_\d|G(ENE)?_?\d", name.upper()) for name in down)
        return not gene_ids and _variety(down) < 0.2 and _variety(across) > 0.5

    def _checked(self) -> Iterator[tuple[Names, Values]]:
        count = 0
        for rows, values in self.blocks:
            count += len(rows)
            limits.GENES.check(count, self.stream.origin)
            limits.CELLS.check(count * len(self.columns), self.stream.origin)
            yield rows, values

    def dense(self) -> tuple[Names, Values]:
        labels, values = [names([])], np.empty((0, len(self.columns)), dtype=np.float32)
        for rows, part in self._checked():
            start = len(values)
            # Growing in place means that the matrix is never held twice.
            values.resize((start + len(part), len(self.columns)), refcheck=False)
            values[start:] = part
            labels.append(rows)
        return np.concatenate(labels), values

    def sparse(self) -> Iterator[Cells]:
        for rows, values in self._checked():
            row, column = _nonzero(values)
            yield Cells(rows, row.astype(np.int32), column.astype(np.int32), values[row, column])


def _nonzero(values: Values) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Scans in the order of memory, which for R's matrices is by column."""
    by_column = values.strides[0] < values.strides[1]
    scanned = values.T if by_column else values
    outer, inner = np.divmod(np.flatnonzero(scanned != 0), max(scanned.shape[1], 1))
    known = ~np.isnan(scanned[outer, inner])
    return (inner[known], outer[known]) if by_column else (outer[known], inner[known])


def _variety(labels: Names) -> float:
    """The share of labels that begin with letters of their own: high for genes, low for samples."""
    stems = {re.split(r"[\d_.-]", label.upper())[0] for label in labels}
    return (len(stems) - 1) / max(len(labels) - 1, 1)


def _is_second_header(table: Table) -> bool:
    """Firehose puts a line of units under the sample names."""
    units = [cell for cell in table.rows[0][1:] if cell]
    words = all(map(is_word, units))
    return bool(units) and words and any(are_numbers(row[1:]) for row in table.rows[1:3])


def label_column(table: Table) -> int:
    """The column that names the rows: one headed as genes, or the first that holds no values."""
    if (models := table.find(*_MODELS)) is not None:
        return models
    first, named = table.columns[0], table.find(*SYMBOL_COLUMNS, *ID_COLUMNS)
    if named is not None and table.header[first]:
        return named
    if _DESCRIBES_ROWS.fullmatch(key(table.header[first])):
        table.need("gene")
    if not _holds_values(table, first):
        return first
    if _is_annotation(table, table.columns[-1]):
        return table.columns[-1]
    raise table.stream.error("has values in its first column. Start each row with its gene.")


def _holds_values(table: Table, column: int) -> bool:
    """Whether a column that should name the rows has fractions or zeros, as no id does."""
    return any(re.fullmatch(r"-?\d+[.,]\d*[1-9]\d*|0|-\d+", cell) for cell in table.head(column))


def is_annotation_name(name: str) -> bool:
    return key(name) in _ANNOTATIONS


def _is_annotation(table: Table, column: int) -> bool:
    name = key(table.header[column])
    if name in _ANNOTATIONS or _DESCRIBES_ROWS.fullmatch(name):
        return True
    cells = (row[column] for row in table.rows if column < len(row) and row[column] not in MISSING)
    first = next(cells, "0")
    return (
        is_word(first)
        and all(map(is_word, cells))
        and not re.match(r"[-+]?\d[\d., \u00a0]*$", first)
    )


def _table_blocks(
    table: Table, labels: list[int], numeric: list[int], ids: list[tuple[Column, Column]]
) -> Iterator[tuple[Names, Values]]:
    wanted = Wanted(labels, numeric, max(*labels, *numeric) + 1, np.float32)
    for block in table.body.blocks(wanted):
        label, *spare = map(Column.from_arrow, block.text)
        if spare:
            label = label.otherwise(label.among(NO_GENE), spare[0])
            ids.append((label, spare[0]))
        rows, values = label.cells, block.numbers
        if label.among([""]).any():
            filled = (rows != "") | ~np.isnan(values).all(axis=1)
            rows, values = rows[filled], values[filled]
        yield rows, values
