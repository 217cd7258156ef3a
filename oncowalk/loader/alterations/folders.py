"""The calls of a folder: which of its files hold them, read one by one."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from oncowalk.errors import InputError
from oncowalk.loader.alterations.by_products import ByProduct, Unfinished, require_finished
from oncowalk.loader.alterations.calls import Calls
from oncowalk.loader.alterations.combining import FileCalls, combined, count_of
from oncowalk.loader.alterations.file_names import tumor_names
from oncowalk.loader.alterations.file_tumors import with_tumors_settled
from oncowalk.loader.alterations.gistic import beside_gistic_calls
from oncowalk.loader.table import limits
from oncowalk.loader.table.columns import listed
from oncowalk.loader.table.file_sets import FileSet, names_calls
from oncowalk.loader.table.origin import Origin
from oncowalk.loader.table.streams import Stream
from oncowalk.model import Progress

_ABOUT_SAMPLES = re.compile(
    r".*(sample.?sheet|clinical|metadata|discarded).*|(samples|sheet|patients)\..*", re.IGNORECASE
)
_STUDY = re.compile(r"meta_study\.txt|data_clinical_sample\.txt", re.IGNORECASE)


def calls_by_assay(
    files: FileSet,
    read: Callable[[Stream], Calls],
    besides: Collection[Origin],
    progress: Progress,
) -> list[Calls]:
    """Read the files one by one, keeping only what counts. ``besides`` are the options' files."""
    members, passed_over = _with_calls(files, besides)
    folder = files.path.name if files.path else files.name
    tumors = dict(zip(members, tumor_names(list(members), folder), strict=True))
    whole = Stream(Origin.standing_for(files.name, str(files)))
    found: list[FileCalls] = []
    refused: dict[str, ByProduct] = {}
    task, rows = f"Reading the {count_of(len(members))} of {files.name}", 0
    for done, (name, origin) in enumerate(members.items()):
        progress(task, done, len(members))
        try:
            calls = read(Stream(replace(origin, tumor=tumors[name])))
        except ByProduct as error:
            refused[name] = type(error)(str(error))  # Its traceback would hold the file's text.
            continue
        except InputError as error:
            if names_calls(origin.name) or origin.path is None:
                raise
            remedy = "If it is no file of calls, move it or leave it out with a glob."
            raise InputError(f"{error}\n{remedy}") from None
        found.append(FileCalls.of(name, calls, whole))
        limits.CALLS.check(rows := rows + len(found[-1].calls.gene), whole.origin)
    require_finished(refused, [it.name for it in found if it.calls.assay == "variants"], tumors)
    unfinished = [name for name, error in refused.items() if isinstance(error, Unfinished)]
    of_normals = _of_normals(found)
    found = with_tumors_settled([it for it in found if it.name not in of_normals], tumors)
    assays = sorted({file.calls.assay for file in found}, key=lambda it: (it != "variants", it))
    every = [combined([it for it in found if it.calls.assay == assay]) for assay in assays]
    left = {
        "": passed_over,
        " with an annotated twin": unfinished,
        " of germline or structural variants": [*refused.keys() - unfinished, *of_normals],
    }
    every[0].tally.notes += [
        f"Passed over {count_of(len(names))}{sort}: {listed(sorted(names), 3)}."
        for sort, names in left.items()
        if names
    ]
    return every


def _of_normals(files: Sequence[FileCalls]) -> set[str]:
    """The files of samples that other files have as their normals, and as nothing else."""
    normals = {name for file in files for name in file.calls.normals}
    normals -= {name for file in files if file.calls.normals for name in file.tumors}
    return {file.name for file in files if file.tumor in normals}


def _with_calls(files: FileSet, besides: Collection[Origin]) -> tuple[dict[str, Origin], list[str]]:
    """The files to read, and the names of the others."""
    if not files.listed and any(map(_STUDY.fullmatch, files.members)):
        raise InputError(f"{files} is a cBioPortal study. Use `oncowalk load cbioportal`.")
    taken = {origin.path.resolve() for origin in besides if origin.path}
    members = {
        name: origin
        for name, origin in files.members.items()
        if origin.path is None
        or (
            (names_calls(origin.name) or not _ABOUT_SAMPLES.fullmatch(origin.name))
            and origin.path.resolve() not in taken
        )
    }
    for name in beside_gistic_calls([name for name, origin in members.items() if origin.path]):
        del members[name]
    if not members:
        raise InputError(f"{files} holds no file of calls, only {listed(list(files.members), 3)}.")
    return members, [*files.passed_over, *(files.members.keys() - members.keys())]
