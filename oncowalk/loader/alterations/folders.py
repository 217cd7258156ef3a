"""Which of many files hold calls, and whose tumours they are if the files do not say."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from oncowalk.errors import InputError
from oncowalk.loader.alterations.calls import Calls
from oncowalk.loader.alterations.combining import FileCalls, combined, count_of
from oncowalk.loader.alterations.file_names import tumor_names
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
    tumors = tumor_names(list(members), files.path.name if files.path else files.name)
    whole = Stream(Origin.standing_for(files.name, str(files)))
    found: list[FileCalls] = []
    task, rows = f"Reading the {count_of(len(members))} of {files.name}", 0
    for done, (name, origin) in enumerate(members.items()):
        progress(task, done, len(members))
        try:
            found.append(
                FileCalls.of(name, read(Stream(replace(origin, tumor=tumors[done]))), whole)
            )
        except InputError as error:
            if names_calls(origin.name) or origin.path is None:
                raise
            remedy = "If it is no file of calls, move it or leave it out with a glob."
            raise InputError(f"{error}\n{remedy}") from None
        limits.CALLS.check(rows := rows + len(found[-1].calls.gene), whole.origin)
    found = _named_alike(found, tumors)
    assays = sorted({file.calls.assay for file in found}, key=lambda it: (it != "variants", it))
    every = [combined([it for it in found if it.calls.assay == assay]) for assay in assays]
    if passed_over:
        shown = listed(sorted(passed_over), 3)
        every[0].tally.notes.append(f"Passed over {count_of(len(passed_over))}: {shown}.")
    return every


def _named_alike(files: Sequence[FileCalls], by_path: Sequence[str]) -> list[FileCalls]:
    """A file with no name for its tumour takes the one that the tumour's other files give."""
    given: dict[str, set[str]] = {}
    for file, tumor in zip(files, by_path, strict=True):
        if file.tumor and file.tumor != tumor:
            given.setdefault(tumor, set()).add(file.tumor)
    return [
        file.of_tumor(*given[tumor])
        if file.tumor == tumor and len(given.get(tumor, ())) == 1
        else file
        for file, tumor in zip(files, by_path, strict=True)
    ]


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
