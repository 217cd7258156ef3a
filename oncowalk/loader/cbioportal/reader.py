"""A cBioPortal study, whole."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from oncowalk.errors import InputError
from oncowalk.loader.alterations.filters import Filters
from oncowalk.loader.alterations.matrix_calls import lists_copy_number
from oncowalk.loader.alterations.one_file import Reading, file_calls
from oncowalk.loader.alterations.segment_calls import Features, NoCoordinates, Placing
from oncowalk.loader.cbioportal.assays import Assay, completed_panels, missing_panels
from oncowalk.loader.cbioportal.coverage import Coverage
from oncowalk.loader.cbioportal.profiles import (
    Catalog,
    Profile,
    Role,
    is_case_list,
    is_meta,
    is_panel_file,
)
from oncowalk.loader.clinical import read_clinical
from oncowalk.loader.expression import read_expression
from oncowalk.loader.table.archives import Archive
from oncowalk.loader.table.columns import listed
from oncowalk.loader.table.file_sets import Files, FileSet, files_of, is_data, members_of, stem
from oncowalk.loader.table.origin import Origin
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table
from oncowalk.model import InputKind, Loaded, Part, Progress, no_progress

_Fetch = Callable[[Callable[[str], bool]], dict[str, Origin]]
_ASSAYS = ((Role.MUTATIONS,), (Role.COPY_NUMBER, Role.SEGMENTS), (Role.STRUCTURAL, Role.FUSIONS))
"""Of each group, the first that the study has."""
_FORMATS = {Role.MUTATIONS: "maf", Role.COPY_NUMBER: "copy-number", Role.SEGMENTS: "segments"}
_NO_FILTERS = Filters(False, None, None, None)


class _Remarks(NamedTuple):
    notes: list[str]
    warnings: list[str]


def read_cbioportal(
    path: Files,
    *,
    panels: Files | None = None,
    expression: str | None = None,
    pass_only: bool = False,
    min_vaf: float | None = None,
    min_depth: int | None = None,
    max_population_frequency: float | None = None,
    features: Features = tuple,
    progress: Progress = no_progress,
) -> Loaded[dict[str, str]]:
    """A cBioPortal study: its calls, panels, clinical data and expression.

    Parameters
    ----------
    path : Files
        The study's folder, or its .tar.gz or .zip archive.
    panels : Files, optional
        Panel files that the study names but lacks, or a folder of them.
    expression : str, optional
        The expression profile to load, by its file's name or stable_id; none to load none.
    pass_only : bool
        Keep only mutations whose FILTER is PASS.
    min_vaf : float, optional
        Leave out mutations with a lower allele fraction, from 0 to 1.
    min_depth : int, optional
        Leave out mutations whose site has fewer reads in the tumour.
    max_population_frequency : float, optional
        Leave out mutations that are more frequent in a population: 0.01 unless given; 1 keeps all.
    features : Features, optional
        Returns tables of gene features, whose coordinates turn segments into genes' calls.
    progress : Progress, optional
        Is told which file is being read.

    Returns
    -------
    Loaded[dict[str, str]]
        The file that was read for each sort of data. The data are in ``parts``, where calls have
        a value for each panel.

    Examples
    --------
    >>> with TemporaryDirectory() as folder:
    ...     text = "Hugo_Symbol,Tumor_Sample_Barcode,Variant_Classification\\nAR,S1,Silent\\n"
    ...     _ = Path(folder, "data_mutations.txt").write_text(text)
    ...     study = read_cbioportal(folder)
    >>> study.value, [part.label for part in study.parts]
    ({'mutations': 'data_mutations.txt'}, ['variants'])
    """
    study, coverage = files_of(path), Coverage()
    filters = Filters(pass_only, min_vaf, min_depth, max_population_frequency)
    with _opened(study) as (paths, small, fetch):
        catalog = Catalog.of(paths, {p: it for p, it in small.items() if is_meta(p)}, study)
        chosen = _chosen(catalog, expression, study)
        normals = Role.EXPRESSION in chosen and catalog.normals_of(chosen[Role.EXPRESSION])
        used = [profile.path for profile in chosen.values()] + ([normals] if normals else [])
        files = fetch(used.__contains__)
        origins = {role: files[profile.path] for role, profile in chosen.items()}

        coverage.read_case_lists({p: it for p, it in small.items() if is_case_list(p)})
        coverage.read_panels(it for p, it in small.items() if is_panel_file(p) and p not in used)
        if panels is not None:
            coverage.read_panels(members_of(files_of(panels, "panels")).values())
        if Role.PANELS in origins:
            coverage.read_matrix(origins[Role.PANELS])
        if Role.SAMPLES in origins:
            coverage.read_samples(origins[Role.SAMPLES])

        assays, remarks = _assays(chosen, origins, coverage, filters, features, progress)
        if not assays:
            raise InputError(
                " ".join([f"{study} gives no calls.", *remarks.notes, *remarks.warnings])
            )
        known: Mapping[str, Sequence[str]] = coverage.panels
        if assays[0].profile.role == Role.MUTATIONS:
            known = completed_panels(assays[0], known)
        if known and not any(id for assay in assays for id in assay.panel):
            remarks.warnings.append(
                f"Nothing says which samples are on {listed(list(known), 3)}, so none is taken to "
                "be. If all are, add gene_panel: ID to the mutations' meta file."
            )
        missing = missing_panels(assays, known)
        parts = [assay.part(known, missing) for assay in assays]
        for role in (Role.SAMPLES, Role.PATIENTS):
            if role in origins and _has_attributes(origins[role]):
                table = read_clinical(origins[role])
                parts.append(Part(InputKind.CLINICAL, role, {"": table.value}, table.account))
        if profile := chosen.get(Role.EXPRESSION):
            progress(f"Reading {profile.file}", 0, 0)
            parts.append(_expression(profile, files, normals or None, catalog))
    parts[-1] = _with_remarks(parts[-1], catalog, used, remarks)
    return Loaded.of_parts({str(role): profile.file for role, profile in chosen.items()}, parts)


@contextmanager
def _opened(study: Origin | FileSet) -> Iterator[tuple[list[str], dict[str, Origin], _Fetch]]:
    """The paths of its files, the small ones that describe it, and a way to get others."""

    def describes(path: str) -> bool:
        return is_data(path) and (is_meta(path) or is_case_list(path) or is_panel_file(path))

    if isinstance(study, FileSet):

        def some(wanted: Callable[[str], bool]) -> dict[str, Origin]:
            return {path: origin for path, origin in study.members.items() if wanted(path)}

        yield list(study.members), some(describes), some
        return
    if study.path is None:
        raise InputError("A study is a folder or an archive. For a table, use load_mutations.")
    study.require_readable()
    with TemporaryDirectory(prefix="oncowalk-") as scratch:
        archive = Archive(study, Path(scratch))
        small = archive.unpack(describes)
        yield list(filter(is_data, archive.names)), small, archive.unpack


def _chosen(catalog: Catalog, expression: str | None, study: object) -> dict[Role, Profile]:
    for profile in catalog.absent:
        if profile.role == Role.PANELS and not catalog.best(Role.PANELS):
            raise InputError(
                f"{study} lacks {profile.file}, which a meta file says has each sample's panel. "
                "Get a whole copy."
            )
    groups = (*_ASSAYS, (Role.PANELS,), (Role.SAMPLES,), (Role.PATIENTS,))
    found = [catalog.best(*roles) for roles in groups]
    offered = catalog.ranked(Role.EXPRESSION)
    if expression is None:
        found += offered[:1]
    elif (wanted := expression.lower()) != "none":
        named = [it for it in offered if wanted in map(str.lower, (it.id, it.file, stem(it.file)))]
        if not named:
            files = ", ".join([*(it.file for it in offered), "none"])
            raise InputError(f"{study} has no expression {expression!r}; choose from {files}.")
        found.append(named[0])
    return {profile.role: profile for profile in found if profile}


def _assays(
    chosen: Mapping[Role, Profile],
    origins: Mapping[Role, Origin],
    coverage: Coverage,
    filters: Filters,
    features: Features,
    progress: Progress,
) -> tuple[list[Assay], _Remarks]:
    """Those that have calls, and what is to be said of the others."""
    assays: dict[Role, Assay] = {}
    remarks = _Remarks([], [])
    for role in (role for roles in _ASSAYS for role in roles if role in chosen):
        profile, stream = chosen[role], Stream(origins[role])
        progress(f"Reading {profile.file}", 0, 0)
        table = Table.open(stream)
        how = Reading(
            filters if role == Role.MUTATIONS else _NO_FILTERS,
            _FORMATS.get(role, "fusions"),
            placing=Placing(features, profile.meta.get("reference_genome_id")),
        )
        try:
            calls = file_calls(stream, how) if table.rows else None
        except NoCoordinates as error:
            remarks.warnings.append(f"Copy number was left out: {error} Then load the study again.")
            continue
        if calls is None or not (calls.tally.kept.any() or role == Role.MUTATIONS):
            remarks.notes.append(f"The study has no call in {profile.file}.")
            continue
        calls.tally.format += f", {profile.file}"
        is_matrix = role == Role.COPY_NUMBER and not lists_copy_number(table)
        assays[role] = Assay.of(profile, calls, is_matrix, coverage, assays.get(Role.MUTATIONS))
    return list(assays.values()), remarks


def _has_attributes(origin: Origin) -> bool:
    """A table of patients may have nothing but their ids."""
    table = Table.open(Stream(origin))
    return len(table.columns) > 1 and bool(table.rows)


def _expression(
    profile: Profile, files: Mapping[str, Origin], normals: str | None, catalog: Catalog
) -> Part:
    try:
        loaded = read_expression(
            files[profile.path],
            normal=files[normals] if normals else None,
            scale="log" if profile.z_scores else None,
            format="matrix",
        )
    except InputError as error:
        raise InputError(f"{error}\nTo load the study without it, add --expression none.") from None
    which = f"Expression is from {profile.file}" + " (z-scores)" * profile.z_scores
    if others := [it.file for it in catalog.ranked(Role.EXPRESSION) if it != profile]:
        which += f"; --expression takes another, such as {others[0]}"
    # This command has none of the options that the reader's note on normals names.
    notes = [note.partition("; --")[0].rstrip(".") + "." for note in loaded.account.notes]
    account = replace(loaded.account, notes=(f"{which}.", *notes))
    return Part(InputKind.EXPRESSION, "expression", {"": loaded.value}, account)


def _with_remarks(part: Part, catalog: Catalog, used: Sequence[str], remarks: _Remarks) -> Part:
    """The last part's account ends with what concerns the whole study."""
    notes = [*part.account.notes, *remarks.notes]
    warnings = [*part.account.warnings, *remarks.warnings]
    if others := list(catalog.others(used)):
        notes.append(f"Of the study's files, these were not needed: {listed(others, 4)}.")
    if lacking := [it.file for it in catalog.absent if not catalog.best(it.role)]:
        warnings.append(f"The study lacks {listed(lacking, 4)}, which its meta files name.")
    if second := catalog.ranked(Role.MUTATIONS)[1:]:
        warnings.append(
            f"The study has further mutations in {second[0].file}; add them with "
            "`oncowalk load mutations` if they are not the same calls."
        )
    return replace(
        part, account=replace(part.account, notes=tuple(notes), warnings=tuple(warnings))
    )
