"""A cohort's calls, from one file or many."""

from functools import partial

from oncowalk.loader.alterations.calls import Calls
from oncowalk.loader.alterations.events import (
    events,
    off_panel,
    off_panel_clause,
    on_panel,
    tumor_count,
)
from oncowalk.loader.alterations.filters import Filters
from oncowalk.loader.alterations.folders import calls_by_assay
from oncowalk.loader.alterations.hints import Hints
from oncowalk.loader.alterations.one_file import FORMATS, Reading, file_calls
from oncowalk.loader.alterations.segment_calls import Features, Placing
from oncowalk.loader.alterations.thresholds import Thresholds
from oncowalk.loader.alterations.tumors import Selection
from oncowalk.loader.seeds import read_gene_list
from oncowalk.loader.table.accounting import choice
from oncowalk.loader.table.file_sets import Files, FileSet, files_of
from oncowalk.loader.table.origin import Data, origin_of
from oncowalk.loader.table.streams import Stream
from oncowalk.model import Alterations, InputKind, Loaded, Names, Part, Progress, no_progress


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
        A VCF's tumour columns, if it does not mark them: names or patterns, such as "T*".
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
    placing, thresholds = Placing(features, build), Thresholds(amplified, deleted)
    read = partial(
        file_calls, how=Reading(filters, format, hints, cancer_type, placing, thresholds)
    )
    if isinstance(files, FileSet):
        options = (it for it in (panel, samples, keep_samples, drop_samples) if it is not None)
        assays = calls_by_assay(files, read, list(map(origin_of, options)), progress)
    else:
        assays = [read(Stream(files))]
    assays[0].tally.warnings += _idle(assays, cancer_type, thresholds)
    selection = Selection(samples, primary_only, keep_samples, drop_samples)
    covered = None if panel is None else read_gene_list(origin_of(panel, "panel")).value.genes
    parts = []
    for calls in assays:
        if calls.assay != "variants" and assays[0].assay == "variants":
            calls.tally.warnings[:] = [
                it for it in calls.tally.warnings if not it.endswith(tuple(filters.idle()))
            ]
        uncalled = calls.assay == "variants" and not (len(calls.gene) or calls.tally.dropped)
        value = events(calls, selection)
        calls.tally.notes.append(tumor_count(value))
        if covered is not None:
            value = on_panel(value, covered)
            calls.tally.notes.append(_panel_note(value, covered, calls.tally.unit))
        account = calls.tally.account(may_be_empty=uncalled and len(value.samples) > 0)
        parts.append(Part(InputKind.ALTERATIONS, value.assay, {"": value}, account))
    if len(parts) == 1:
        return Loaded(value, parts[0].account)
    return Loaded.of_parts(Alterations.joined([part.values[""] for part in parts]), parts)


def _idle(assays: list[Calls], cancer_type: str | None, thresholds: Thresholds) -> list[str]:
    """Warnings for the options that had nothing to act on."""
    idle = []
    if cancer_type is not None and all(calls.assay != "fusions" for calls in assays):
        idle.append("--cancer-type chooses only among fusions, so it left nothing out.")
    valued = any(word in it.tally.format for it in assays for word in ("segments", "absolute"))
    if thresholds != Thresholds() and not valued:
        idle.append("--amplified and --deleted apply only to segments and absolute copies.")
    return idle


def _panel_note(value: Alterations, panel: Names, unit: str) -> str:
    outside = off_panel(value)
    others = f"; {off_panel_clause(outside, unit)}" if outside else ""
    return f"The panel has {len(panel):,} genes{others}."
