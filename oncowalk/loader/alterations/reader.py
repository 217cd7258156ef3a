"""Variant tables, thresholded copy number and 0/1 matrices."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from oncowalk.loader.alterations.adjacent import joined_bases
from oncowalk.loader.alterations.calls import NOT_GENES, Calls
from oncowalk.loader.alterations.filters import Filters
from oncowalk.loader.alterations.folders import calls_by_assay
from oncowalk.loader.alterations.fusion_calls import fusion_calls, repeated_fusions
from oncowalk.loader.alterations.fusion_names import with_fusions_named
from oncowalk.loader.alterations.fusion_table import lists_fusions
from oncowalk.loader.alterations.gistic import lesion_calls, lists_lesions
from oncowalk.loader.alterations.hints import Hints
from oncowalk.loader.alterations.maftools import is_maftools, maftools_calls
from oncowalk.loader.alterations.matrix_calls import (
    ABSOLUTE,
    lists_copy_number,
    long_matrix,
    matrix_calls,
)
from oncowalk.loader.alterations.protein_changes import protein_changes
from oncowalk.loader.alterations.repeats import repeated
from oncowalk.loader.alterations.segment_calls import Features, Placing, segment_calls
from oncowalk.loader.alterations.segment_table import lists_segments
from oncowalk.loader.alterations.thresholds import Thresholds
from oncowalk.loader.alterations.tumors import Selection, tumors_of
from oncowalk.loader.alterations.unclear import require_matrix
from oncowalk.loader.alterations.variant_calls import variant_calls
from oncowalk.loader.alterations.variant_columns import lists_variants
from oncowalk.loader.alterations.vcf import Header, vcf_calls
from oncowalk.loader.seeds import read_gene_list
from oncowalk.loader.table import limits
from oncowalk.loader.table.accounting import Tally, choice
from oncowalk.loader.table.columns import Column, flags, shared
from oncowalk.loader.table.file_sets import Files, FileSet, files_of
from oncowalk.loader.table.matrices import Matrix
from oncowalk.loader.table.origin import Data, origin_of
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table
from oncowalk.model import Alterations, InputKind, Loaded, Names, Part, Progress, names, no_progress

FORMATS = ("maf", "copy-number", ABSOLUTE, "segments", "fusions", "matrix", "matrix-by-sample")


@dataclass(frozen=True)
class _Others:
    """The options for calls other than variants."""

    cancer_type: str | None
    placing: Placing
    thresholds: Thresholds


def read_alterations(
    path: Files,
    *,
    panel: Data | None = None,
    samples: Data | None = None,
    pass_only: bool = False,
    keep_filtered: bool = False,
    primary_only: bool = False,
    min_vaf: float | None = None,
    min_depth: int | None = None,
    max_population_frequency: float | None = None,
    keep_samples: Data | None = None,
    drop_samples: Data | None = None,
    cancer_type: str | None = None,
    build: str | None = None,
    amplified: float | None = None,
    deleted: float | None = None,
    tumor: str | None = None,
    columns: dict[str, str] | None = None,
    format: str | None = None,
    features: Features = tuple,
    progress: Progress = no_progress,
) -> Loaded[Alterations]:
    """Variants, copy number, fusions or a 0/1 matrix; a cohort's files add up.

    Parameters
    ----------
    path : Files
        An annotated VCF or a table of variants, copy-number calls or segments, GISTIC's folder,
        fusions, or a 0/1 matrix. Several files, folders and globs are read as one.
    panel : Data, optional
        The genes that a targeted panel covers.
    samples : Data, optional
        A sample sheet with the columns sample and patient, and tissue if it lists normals.
    pass_only : bool
        Keep only calls whose FILTER is PASS.
    keep_filtered : bool
        Keep the calls of a VCF that did not PASS.
    primary_only : bool
        Leave out metastases and recurrences.
    min_vaf : float, optional
        Leave out variants with a lower allele fraction, from 0 to 1.
    min_depth : int, optional
        Leave out variants whose site has fewer reads in the tumour.
    max_population_frequency : float, optional
        Leave out variants that are more frequent in a population: 0.01 unless given; 1 keeps all.
    keep_samples : Data, optional
        A list of sample or patient ids; only these tumours count.
    drop_samples : Data, optional
        A list of sample or patient ids; these tumours do not count.
    cancer_type : str, optional
        The cancer to take from a table of several cancers' fusions; several with commas, or all.
    build : str, optional
        The genome build of segments, if their positions do not tell: GRCh37 or GRCh38.
    amplified : float, optional
        The least log2 ratio of a segment, or the fewest absolute copies, for an amplification.
    deleted : float, optional
        The most for a deletion. By default, each tumour has its own limits.
    tumor : str, optional
        A VCF's tumour columns, if it does not mark them: names or patterns, such as '*_T'.
    columns : dict, optional
        A variant table's columns, if their names are unusual: gene=A,sample=B,class=C.
    format : str, optional
        Override the format that is detected: maf, copy-number, absolute-copy-number, segments,
        fusions, matrix or matrix-by-sample.
    features : Features, optional
        Returns tables of gene features, whose coordinates turn segments into genes' calls.
    progress : Progress, optional
        Is told how many of several files have been read.

    Returns
    -------
    Loaded[Alterations]
        Each somatic event once, silent ones included, and every tumour assayed. If the files
        are of several assays, ``parts`` has each apart, since they may cover different patients.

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
    files, format = files_of(path), choice("format", format, FORMATS)
    filters = Filters(pass_only, min_vaf, min_depth, max_population_frequency, keep_filtered)
    hints = Hints(columns, tumor, samples)
    others = _Others(cancer_type, Placing(features, build), Thresholds(amplified, deleted))
    read = partial(_file_calls, format=format, filters=filters, hints=hints, others=others)
    if isinstance(files, FileSet):
        options = (it for it in (panel, samples, keep_samples, drop_samples) if it is not None)
        assays = calls_by_assay(files, read, list(map(origin_of, options)), progress)
    else:
        assays = [read(Stream(files))]
    selection = Selection(samples, primary_only, keep_samples, drop_samples)
    covered = None if panel is None else read_gene_list(origin_of(panel, "panel")).value.genes
    parts = []
    for calls in assays:
        if calls.assay != "variants" and assays[0].assay == "variants":
            calls.tally.warnings[:] = [
                it for it in calls.tally.warnings if not it.endswith(tuple(filters.idle()))
            ]
        value = _events(calls, selection)
        value = value if covered is None else _on_panel(value, covered, calls.tally)
        parts.append(Part(InputKind.ALTERATIONS, value.assay, {"": value}, calls.tally.account()))
    if len(parts) == 1:
        return Loaded(value, parts[0].account)
    return Loaded.of_parts(Alterations.joined([part.values[""] for part in parts]), parts)


def _file_calls(
    stream: Stream, format: str | None, filters: Filters, hints: Hints, others: _Others
) -> Calls:
    calls = _calls(stream, format, filters, hints, others)
    if calls.assay == "variants":
        calls = with_fusions_named(calls)
    limits.GENES.check(len(calls.gene.values), stream.origin)
    stream.check_keys("gene", calls.gene.values)
    calls.tally.drop(calls.gene.among(NOT_GENES), "without a gene")
    return calls


def _events(calls: Calls, selection: Selection) -> Alterations:
    value, tally = _kept(calls, selection), calls.tally
    if value.assay == "variants":
        value = _each_event_once(value, tally)
    elif value.assay == "fusions":
        tally.drop_among_kept(repeats := repeated_fusions(value), "repeats")
        lists_all = calls.lists_all or bool(calls.sequenced) or selection.sheet is not None
        value = replace(value.of_calls(~repeats), lists_all=lists_all)
    tally.notes.append(f"{len(value.samples):,} tumours of {len(value.patients[0]):,} patients.")
    return value


def _calls(
    stream: Stream, format: str | None, filters: Filters, hints: Hints, others: _Others
) -> Calls:
    if vcf := Header.of(stream):
        return vcf_calls(vcf, filters, hints)
    if is_maftools(stream):
        return maftools_calls(stream, filters)
    if not (matrix := Matrix.of_r_data(stream)):
        table = Table.open(stream)
        if hints.columns and not format:
            format = "maf"
        if format != "maf" and (calls := _other_calls(table, format, others)):
            calls.tally.warnings += filters.idle()
            return calls
        if format == "maf" or (not format and lists_variants(table)):
            return variant_calls(table, filters, hints)
        if not format:
            require_matrix(table)
        matrix = Matrix.of_table(table)
    calls = matrix_calls(matrix, format, others.thresholds)
    calls.tally.warnings += filters.idle()
    return calls


def _other_calls(table: Table, format: str | None, others: _Others) -> Calls | None:
    """Those of a table that is neither a matrix nor a list of variants."""
    if format == "fusions" or (not format and lists_fusions(table)):
        return fusion_calls(table, others.cancer_type)
    if lists_lesions(table):
        return lesion_calls(table)
    if format == "segments" or lists_segments(table):
        return segment_calls(table, others.placing, others.thresholds)
    if lists_copy_number(table):
        return matrix_calls(long_matrix(table), format, others.thresholds)
    return None


def _kept(calls: Calls, selection: Selection) -> Alterations:
    tumors, sample = tumors_of(calls, selection)
    kept = calls.tally.kept
    change = calls.change.take(kept)
    named = ~flags(pc.is_in(calls.gene.distinct, pa.array(NOT_GENES)))
    gene = (np.cumsum(named, dtype=np.int32) - 1)[calls.gene.code[kept]]
    changes, residue = protein_changes(change.distinct)
    return Alterations(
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
        gene_ids=names(dict.fromkeys(calls.gene_ids)) if calls.gene_ids else None,
    )


def _each_event_once(value: Alterations, tally: Tally) -> Alterations:
    repeats = repeated(value)
    tally.drop_among_kept(repeats, "repeats")
    value, adjacent = joined_bases(value.of_calls(~repeats))
    tally.drop_among_kept(adjacent, "joined to an adjacent base")
    return value.of_calls(~adjacent)


def _on_panel(value: Alterations, panel: Names, tally: Tally) -> Alterations:
    """Mark the panel's genes. ``renamed`` drops the other calls, once aliases are resolved."""
    called, covered = shared(Column.of(value.genes).at(value.gene), Column.of(panel))
    marked = np.zeros(len(called.values), dtype=bool)
    marked[covered.code] = True
    capitals = {gene.upper() for gene in panel}
    outside = np.count_nonzero(called.where(lambda gene: gene.upper() not in capitals))
    others = (
        f"; {outside:,} {tally.unit} name other genes, and count only where that is another name "
        "of a panel gene"
    )
    tally.notes.append(f"The panel has {len(panel):,} genes{others if outside else ''}.")
    return replace(value, genes=called.values, gene=called.code, panel=marked)
