"""Which of many files are one tumour's, where their samples' names do not settle it."""

import re
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from oncowalk.errors import InputError
from oncowalk.loader.alterations.combining import FileCalls
from oncowalk.loader.alterations.file_names import names_no_tumor
from oncowalk.loader.table.columns import listed
from oncowalk.model import Index

_LOCAL_NAME = re.compile(r"(t|tumou?r|sample)[-_ ]?(0?\d|dna)?", re.IGNORECASE)
"""What every patient's file may call its tumours."""
_FEWEST_SITES, _SHARED = 3, 0.2
"""Two files of one tumour have at least this share of their substitutions in common."""


def with_tumors_settled(files: Sequence[FileCalls], by_path: Mapping[str, str]) -> list[FileCalls]:
    """``by_path`` has what each file's path would call its tumour."""
    _require_one_tumor(files, by_path)
    return _named_alike(_told_apart(files, by_path), by_path)


def _require_one_tumor(files: Sequence[FileCalls], by_path: Mapping[str, str]) -> None:
    """Files that only their folder names must have calls in common, or calls of different sorts."""
    first: dict[str, FileCalls] = {}
    for file in files:
        nameless = file.tumor == by_path[file.name] and names_no_tumor(file.name)
        if not nameless or len(_sites(file)) < _FEWEST_SITES:
            continue
        other = first.setdefault(by_path[file.name], file)
        alike = other is file or _of_one_tumor([_sites(other), _sites(file)])
        if not alike and not _scattered(other, file):
            raise InputError(
                f"{other.name} and {file.name} name no tumour, and their calls differ too much to"
                f" be those of one, {file.tumor!r}. Start each file's name with its tumour's, or"
                " give each tumour a folder."
            )


def _told_apart(files: Sequence[FileCalls], by_path: Mapping[str, str]) -> list[FileCalls]:
    """T1 of P1.vcf and T1 of P2.vcf become P1_T1 and P2_T1, unless their calls agree."""
    claims: dict[str, dict[str, list[Index]]] = {}
    local = {file.name: file for file in files if _has_local_names(file)}
    for file in local.values():
        for tumor in file.tumors:
            claims.setdefault(tumor, {}).setdefault(by_path[file.name], []).append(_sites(file))
    reused = {
        tumor
        for tumor, paths in claims.items()
        if len(paths) > 1
        and tumor not in paths
        and not _of_one_tumor([np.concatenate(it) for it in paths.values()])
    }
    for file in local.values():
        if file.tumors & reused:
            local[file.name] = apart = file.renamed(partial(_within, by_path[file.name]))
            apart.calls.tally.notes.append(
                f"Other files' tumours are called {min(file.tumors & reused)!r} too, but have"
                f" other calls, so it has {listed(sorted(apart.tumors), 3)}."
            )
    return [local.get(file.name, file) for file in files]


def _has_local_names(file: FileCalls) -> bool:
    """A table of several tumours is a cohort's, and a column of patients tells tumours apart."""
    own = file.tumor or file.calls.normals
    return bool(own) and file.calls.patient is None and all(map(_LOCAL_NAME.fullmatch, file.tumors))


def _within(path: str, tumor: str) -> str:
    return path if tumor in re.split(r"[._ -]", path) else f"{path}_{tumor}"


def _named_alike(files: Sequence[FileCalls], by_path: Mapping[str, str]) -> list[FileCalls]:
    """A file with no name for its tumour takes the one that the tumour's other files give."""
    given: dict[str, set[str]] = {}
    for file in files:
        if file.tumor and file.tumor != by_path[file.name]:
            given.setdefault(by_path[file.name], set()).add(file.tumor)
    only = {path: min(tumors) for path, tumors in given.items() if len(tumors) == 1}
    return [
        file.renamed(only.__getitem__) if file.tumor == by_path[file.name] in only else file
        for file in files
    ]


def _sites(file: FileCalls) -> Index:
    """The positions of its substitutions of one base."""
    if (it := file.calls.variants) is None:
        return np.empty(0, dtype=np.int32)
    base = np.isin(it.words, list("ACGT"))
    return it.position[file.calls.tally.kept & base[it.ref] & base[it.alt] & (it.position > 0)]


def _of_one_tumor(sites: Sequence[Index]) -> bool:
    distinct = [np.unique(it) for it in sites]
    every, count = np.unique(np.concatenate(distinct), return_counts=True)
    shared = np.count_nonzero(count > 1)
    others = len(every) - max(map(len, distinct)) + shared
    return bool(shared >= max(_FEWEST_SITES - 1, _SHARED * others))


def _scattered(*files: FileCalls) -> bool:
    """Whether each is another chromosome's, as a caller that is run in parallel writes them."""
    own = [set(it.text("chromosome")) for file in files if (it := file.calls.variants)]
    return all(len(it) == 1 for it in own) and own[0] != own[1]
