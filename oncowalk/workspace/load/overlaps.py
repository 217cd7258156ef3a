"""Loads of many files, which an earlier load may hold in part: no file is in two by accident."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from oncowalk.errors import InputError
from oncowalk.loader.table.file_sets import FileSet
from oncowalk.queries.store.sources import Source
from oncowalk.workspace.contents import Contents
from oncowalk.workspace.load.loads import Load
from oncowalk.workspace.load.steps import is_namesake, is_sibling
from oncowalk.workspace.naming import path_from_text


def apart(load: Load, contents: Contents) -> Load:
    """Other files of the same folder are another load, though they share its default name."""
    if load.named or not isinstance(load.file, FileSet):
        return load
    for number in count(2):
        old = next((it for it in contents.loads if is_namesake(it, load)), None)
        if old is None or old.path != load.place["path"]:
            break
        if not (files := _files(old)) or not files.isdisjoint(load.paths):
            break
        load = replace(load, name=f"{load.file.name} ({number})")
    return load


def superseded(contents: Contents, loads: Sequence[Load]) -> list[Source]:
    """What goes besides the loads' namesakes, outside a study."""
    others = [it for it in contents.loads if not any(is_namesake(it, load) for load in loads)]
    gone = [
        source
        for source in others
        if source.batch and any(is_sibling(source, it) and it.batch == source.batch for it in loads)
    ]
    return gone + [
        source
        for load in loads
        for source in contents.loads
        if _is_within(source, load) and source in others
    ]


def _is_within(source: Source, load: Load) -> bool:
    """Whether the load has all of a source's files; an error if it has only some.

    A name is the user's way to keep both, as for the same files under other options.
    """
    several = source.members is not None or isinstance(load.file, FileSet)
    if load.named or not several or source.study or not is_sibling(source, load):
        return False
    files, own = _files(source), set(load.paths)
    if files.isdisjoint(own) or not source.load_name.startswith((source.file or "").split(", ")[0]):
        return False
    if others := sorted(files - own):
        raise InputError(
            f"{source.load_title} of {source.cohort} has {min(files & own)} already, with "
            f"{len(others):,} files not given now, such as {others[0]}.\nGive them all to bring it "
            f"up to date, or replace it with --name {shlex.quote(source.load_name)}."
        )
    content = source.sha256 or "", source.options
    if not is_namesake(source, load) and _options(content) != _options(load.content):
        raise InputError(
            f"{source.load_title} of {source.cohort} has {min(files)} already, under other options."
            "\nLeave its files out, or remove that load first."
        )
    return True


def _options(content: tuple[str, str]) -> tuple[str, str]:
    """A load's ``content`` without its main files."""
    return content[0].partition(", ")[2], content[1]


def _files(source: Source) -> set[str]:
    """Those that are still there."""
    paths = source.members or filter(None, [source.path])
    return {path for path in paths if path_from_text(path).is_file()}
