"""Variant tables, thresholded copy number and 0/1 matrices."""

import string
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from oncowalk.loader.alterations.details import details_of
from oncowalk.loader.alterations.variant_classes import kind_of
from oncowalk.loader.alterations.variant_table import VariantTable, lists_variants
from oncowalk.loader.samples import (
    identify,
    identify_all,
    numbered,
    with_sheet,
)
from oncowalk.loader.seeds import read_gene_list
from oncowalk.loader.table import limits
from oncowalk.loader.table.accounting import Tally, choice
from oncowalk.loader.table.columns import MISSING, NO_GENE, Column, flags, listed, shared
from oncowalk.loader.table.matrices import Cells, Matrix
from oncowalk.loader.table.origin import Data, origin_of
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table
from oncowalk.model import AlterationKind, Alterations, Assay, Index, Loaded, Names, Samples, names
from oncowalk.model.variants import Variants

FORMATS = ("maf", "copy-number", "matrix", "matrix-by-sample")

_NO_GENE = NO_GENE | {"Unknown", "UNKNOWN", "unknown", "__UNKNOWN__"}
_NO_CHANGE = pa.array([*MISSING, "__UNKNOWN__"])
_NOT_DIGITS = string.ascii_letters + ".(*-"
_RESIDUE_DIGITS = 6


@dataclass(frozen=True)
class _Calls:
    assay: Assay
    gene: Column
    sample: Column
    kind: NDArray[np.int8]
    change: Column
    tally: Tally
    variants: Variants | None = None


def read_alterations(
    path: Data,
    *,
    panel: Data | None = None,
    samples: Data | None = None,
    pass_only: bool = False,
    primary_only: bool = False,
    format: str | None = None,
) -> Loaded[Alterations]:
    """Variants, copy-number calls or a 0/1 matrix; a cohort's files add up.

    Parameters
    ----------
    path : Data
        A MAF or another table of variants, thresholded copy number (-2 to 2), or a 0/1 matrix.
    panel : Data, optional
        The genes that a targeted panel covers.
    samples : Data, optional
        A sample sheet with the columns sample, tissue and patient.
    pass_only : bool
        Keep only calls whose FILTER is PASS.
    primary_only : bool
        Leave out metastases and recurrences.
    format : str, optional
        Override the format that is detected: maf, copy-number, matrix or matrix-by-sample.

    Returns
    -------
    Loaded[Alterations]
        The somatic calls, silent ones included, and every tumour assayed.

    Examples
    --------
    >>> variants = [
    ...     ("gene", "sample", "effect"),
    ...     ("TP53", "S1", "Missense_Mutation"),
    ...     ("TTN", "S2", "Silent"),
    ... ]
    >>> read_alterations(variants).value.altered_genes.tolist()
    ['TP53']
    """
    stream, format = Stream(path), choice("format", format, FORMATS)
    if matrix := Matrix.of_r_data(stream):
        calls = _matrix(matrix, format)
    else:
        table = Table.open(stream)
        variants = format == "maf" or (not format and lists_variants(table))
        calls = _variants(table, pass_only) if variants else _matrix(Matrix.of_table(table), format)
    tally = calls.tally
    limits.GENES.check(len(calls.gene.values), stream.origin)
    stream.check_keys("gene", calls.gene.values)
    tally.drop(calls.gene.among(_NO_GENE), "without a gene")
    tumors, sample = _tumors(calls, samples, primary_only)
    kept, change = tally.kept, calls.change.take(tally.kept)
    named = ~flags(pc.is_in(calls.gene.distinct, pa.array(_NO_GENE)))
    gene = (np.cumsum(named, dtype=np.int32) - 1)[calls.gene.code[kept]]
    changes, residue = _protein_changes(change.distinct)
    value = Alterations(
        calls.assay,
        calls.gene.values[named],
        tumors,
        gene,
        sample[kept],
        calls.kind[kept],
        residue[change.code],
        changes.code[change.code],
        changes.values,
        variants=calls.variants and calls.variants.take(kept),
    )
    tally.notes.append(f"{len(tumors):,} tumours of {len(value.patients[0]):,} patients.")
    if panel is not None:
        value = _on_panel(value, read_gene_list(origin_of(panel, "panel")).value.genes, tally)
    return Loaded(value, tally.account())


def _variants(table: Table, pass_only: bool) -> _Calls:
    rows = VariantTable.read(table)
    gene, sample, variant_class, change, filter, status = (
        rows.text[name] for name in ("gene", "sample", "class", "change", "filter", "status")
    )
    format = "MAF" if table.has("Hugo_Symbol") else "variant table"
    tally = Tally.of(table.stream, format, "variants", len(gene))
    tally.drop(gene.among(_NO_GENE), "without a gene")
    tally.drop(sample.among([""]), "without a sample")
    tally.drop(
        status.where(lambda word: word.lower() in ("germline", "wildtype", "uncalled")),
        "not somatic",
    )
    tally.drop(variant_class.where(lambda word: word.lower() == "fusion"), "fusions")
    kind = variant_class.each(kind_of, np.int8)
    if (unknown := tally.kept & (kind < 0)).any():
        classes = variant_class.take(unknown).values
        raise table.error_at(
            variant_class.values[variant_class.code[unknown.argmax()]],
            f"unknown variant class {listed(classes)}. Use MAF classes (Missense_Mutation)"
            " or Sequence Ontology terms (missense_variant), or remove those rows.",
        )
    if pass_only and "filter" not in rows.present:
        tally.warnings.append("The file has no FILTER column, so --pass-only left nothing out.")
    if pass_only:
        failed = filter.where(lambda word: word.upper() not in ("PASS", ".", ""))
        tally.drop(failed, "that did not PASS")
    return _Calls("variants", gene, sample, kind, change, tally, details_of(rows))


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


def _matrix(matrix: Matrix, format: str | None) -> _Calls:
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
        return _Calls("copy-number", gene, sample, kind, no_change, tally)
    tally = Tally.of(stream, "0/1 matrix", "alterations", len(value))
    tally.notes.append(f"Genes are its {'columns' if by_sample else 'rows'}.")
    kind = np.full(len(value), AlterationKind.UNSPECIFIED, dtype=np.int8)
    return _Calls("matrix", gene, sample, kind, no_change, tally)


def _tumors(calls: _Calls, sheet: Data | None, primary_only: bool) -> tuple[Samples, Index]:
    """The tumours assayed, with or without a call, and each call's position among them."""
    tally, typed = calls.tally, calls.sample.values
    samples = identify_all(typed, tally.stream)
    unwanted = {"without a sample": typed == ""}
    if sheet is not None:
        samples, on_sheet = with_sheet(samples, sheet)
        unwanted["in samples that the sheet lacks"] = ~on_sheet
    unwanted["in normal samples"] = samples.normal
    if primary_only:
        found = [identify(name) for name in typed]
        unwanted["in metastases and recurrences"] = np.array([one.later for one in found])
        if all(one.type is None for one in found):
            tally.warnings.append("No sample has a type code, so --primary-only left nothing out.")
    for reason, marked in unwanted.items():
        if marked.any():
            tally.drop(marked[calls.sample.code], reason)
    wanted = np.flatnonzero(~np.any(list(unwanted.values()), axis=0))
    spelled = names(id.upper() for id in samples.id[wanted])
    _, first, merged = np.unique(spelled, return_index=True, return_inverse=True)
    position = np.zeros(len(typed), dtype=np.int32)
    position[wanted] = merged
    return samples.take(wanted[first]), position[calls.sample.code]


def _protein_changes(typed: pa.Array) -> tuple[Column, Index]:
    """Each change as "p.V600E", with "" for none, and the residue that it starts at."""
    text = pc.if_else(pc.is_in(typed, _NO_CHANGE), "", typed)
    if (odd := pc.invert(pc.starts_with(text, "p."))).true_count:
        mended = pc.replace_substring_regex(text.filter(odd), r"^(?:.*:p\.|([A-Z*]\d))", r"p.\1")
        text = pc.replace_with_mask(text, odd, mended)
    text = pc.replace_substring(text, "%3D", "=")
    digits = pc.ascii_ltrim(pc.if_else(pc.starts_with(text, "p."), text, ""), _NOT_DIGITS)
    return Column.of(text), _leading_numbers(digits)


def _leading_numbers(text: pa.Array) -> Index:
    """The number that each string starts with, or 0; several times faster than a regex."""
    length = pc.binary_length(text).to_numpy()
    data = np.frombuffer(
        pc.binary_join(pa.ListArray.from_arrays([0, len(text)], text), " ")[0]
        .as_buffer()
        .to_pybytes()
        + b" ",
        np.uint8,
    )
    at, number = np.cumsum(length + 1) - length - 1, np.zeros(len(text), dtype=np.int32)
    for _ in range(_RESIDUE_DIGITS):
        digit = data[at] - np.uint8(ord("0"))
        more = digit < 10
        number = np.where(more, number * 10 + digit, number)
        at += more
    return number


def _on_panel(value: Alterations, panel: Names, tally: Tally) -> Alterations:
    """Mark the panel's genes. ``renamed`` drops the other calls, once aliases are resolved."""
    called, covered = shared(Column.of(value.genes).at(value.gene), Column.of(panel))
    marked = np.zeros(len(called.values), dtype=bool)
    marked[covered.code] = True
    capitals = {gene.upper() for gene in panel}
    outside = np.count_nonzero(called.where(lambda gene: gene.upper() not in capitals))
    tally.notes.append(
        f"The panel has {len(panel):,} genes; {outside:,} {tally.unit} name other genes, and count"
        " only where that is another name of a panel gene."
    )
    return replace(value, genes=called.values, gene=called.code, panel=marked)
