"""Tables of numbers that are not one measure of expression in several samples."""

import re

import numpy as np
import pyarrow as pa

from oncowalk.loader.expression.scales import LARGEST_LOG, sampled, spaced_rows
from oncowalk.loader.identity import are_row_numbers, is_phrase
from oncowalk.loader.networks.edge_lists import has_named_ends
from oncowalk.loader.samples import PATIENT_COLUMNS, SAMPLE_COLUMNS, is_barcode
from oncowalk.loader.table.columns import are_numbers, is_word, listed
from oncowalk.loader.table.layout import key
from oncowalk.loader.table.matrices import ID_COLUMNS, SYMBOL_COLUMNS, Matrix, Values
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table
from oncowalk.model import Names

_UNIT = r"(?:read|raw|expected|est|normalized)?[ _.]?counts?|tpm|fpkm|rpkm|cpm"
_MEASURE = re.compile(
    rf"{_UNIT}|(tpm|fpkm|fpkmuq)?unstranded|numreads|scaledestimate|abundance|value|expression"
)
"""The columns of salmon, kallisto, RSEM, StringTie, Cufflinks and GDC's STAR counts."""
_WITH_UNIT = re.compile(rf"(?i).+?[ _.-]({_UNIT})|({_UNIT})[ _.-].+")
_ONE_SAMPLE = "Join the samples' files in one table, with a column for each."
_INSIST = "or insist with --scale"


def check_table(table: Table) -> None:
    """Refuse by its header a table of another kind."""
    stream, header = table.stream, table.header
    if table.layout.rows[0][0] == "N_unmapped" and len(header) == 4:
        raise stream.error(f"is STAR's counts of one sample, by strand. {_ONE_SAMPLE}")
    if has_named_ends(table):
        raise stream.error("lists pairs of genes. Load it as a network, or as coexpression.")
    by_sample = table.find(*SAMPLE_COLUMNS, *PATIENT_COLUMNS)
    by_gene = table.find(*SYMBOL_COLUMNS, *ID_COLUMNS)
    measures = [name for name in header[1:] if _MEASURE.fullmatch(key(name))]
    if measures and by_gene is not None and by_sample is not None:
        raise stream.error("has a row for each gene and sample. Give each sample a column instead.")
    if measures and by_sample is None and len(header) < 20 and not any(map(is_barcode, header)):
        raise stream.error(
            f"is not a matrix, but one sample's values ({listed(measures, 3)}). {_ONE_SAMPLE}"
        )
    if table.has("Cytoband") and table.find("Locus ID", "Gene ID") == 1:
        raise stream.error("is GISTIC's copy number, not expression. Load its calls as mutations.")
    first = table.head(table.columns[0])
    if table.rows and all(map(is_barcode, first)) and not any(map(is_barcode, header)):
        others = table.columns[1:]
        words = sum(not are_numbers(table.head(i)) for i in others)
        check_by_sample(stream, first, [header[i] for i in others], words)
    _check_one_unit(table)


def _check_one_unit(table: Table) -> None:
    """Firehose names the units in a second row, and sequencing services after each sample."""
    found = filter(None, map(_WITH_UNIT.fullmatch, table.header[1:]))
    units = [(it[1] or it[2]).lower() for it in found]
    if (
        table.rows
        and all(map(is_word, table.rows[0]))
        and len(set(table.header)) < len(table.header)
    ):
        units += table.rows[0][1:]
    if len(distinct := list(dict.fromkeys(units))) > 1:
        raise table.stream.error(
            f"has several measures of each sample ({listed(distinct, 3)}). Keep the columns of one."
        )


def check_by_sample(
    stream: Stream, samples: Names | list[str], columns: Names | list[str], words: int = 0
) -> None:
    """Refuse segments and clinical tables; ``words`` of the columns hold no numbers."""
    if 2 * len(set(samples)) < len(samples):
        raise stream.error(
            f"is not a matrix of genes and samples: it has many rows for {samples[0]!r}."
            " If they are variants or segments, load it as mutations."
        )
    if words > max(len(columns) / 2, 4) or 2 * sum(map(is_phrase, columns)) >= len(columns):
        raise stream.error(
            f"has a row for each sample, but its columns ({listed(columns, 3)}) are not genes."
            " If they describe patients, load it as clinical."
        )


def check_names(matrix: Matrix, genes: Names, samples: Names) -> None:
    """Refuse rows that are only numbered, and a list with one score for each gene."""
    if are_row_numbers(pa.array(genes, pa.string())):
        raise matrix.stream.error(
            "has row numbers where its genes should be. Save it with the genes in its first"
            " column, or give a table of numbers and genes with --platform."
        )
    if len(samples) == 1 and re.fullmatch(r"(?!tumou?r|normal|sample|control)[a-z_ ]+", samples[0]):
        raise matrix.stream.error(
            f"is not a matrix of genes and samples: its only numbers are {samples[0]!r}."
            " If that is a sample, insist with --format matrix."
        )


def check_values(stream: Stream, samples: Names, values: Values) -> None:
    """Refuse calls, copy number, and a column that is on another scale than the samples."""
    sample = sampled(values)
    if len(sample) > 20 and np.isin(sample, (-2, -1, 0, 1, 2)).all():
        raise stream.error(
            "has only whole numbers from -2 to 2, which are calls, not expression."
            f" Load it as mutations, {_INSIST}."
        )
    head = values[:500]
    varied = head[np.ptp(head, axis=1) > 0]
    repeated = (varied[1:] == varied[:-1]).mean() if len(varied) > 20 else 0
    if repeated > 0.75 and len(samples) > 5 and sample.min() < 0:
        raise stream.error(
            "has the same values for neighbouring genes, as copy number has and expression has"
            f" not. Load its calls as mutations, {_INSIST}."
        )
    if (odd := _odd_columns(np.nan_to_num(spaced_rows(values), posinf=0, neginf=0))).any():
        raise stream.error(
            f"has far larger numbers in {listed(samples[odd], 3)} than in its other columns."
            f" Remove columns that are not samples, put all samples on one scale, {_INSIST}."
        )


def _odd_columns(rows: Values) -> np.ndarray:
    """Those a thousand times the usual level, or in the hundreds where most columns are logs."""
    if len(rows) < 5:
        return np.zeros(rows.shape[1], dtype=bool)
    size = np.abs(rows)
    level = size.mean(axis=0)
    usual = np.quantile(level, 0.5, method="lower")
    odd = level > 1000 * max(usual, 1)
    logs = (size.max(axis=0) <= LARGEST_LOG) & (size % 1 > 0).any(axis=0)
    if logs.mean() >= 0.5:
        odd |= (size > 100).mean(axis=0) > 0.5
    return odd
