"""Keep a load from taking the place of another by accident."""

from dataclasses import replace
from typing import TYPE_CHECKING

from oncowalk.errors import InputError
from oncowalk.model import InputKind, Names
from oncowalk.queries.store.sources import Source
from oncowalk.workspace.naming import path_from_text

if TYPE_CHECKING:
    from oncowalk.workspace.load.loads import Load


def require_replaceable(
    old: Source, load: "Load", study: str | None, patients: tuple[Names, Names]
) -> None:
    """A file from another folder may share a name by chance, as all of cBioPortal's do.

    ``patients`` are those of the old source and of the load.
    """
    same_file = old.path is not None and old.path == load.place["path"]
    if same_file or old.sha256 == load.content[0] or (study and old.study == study):
        return
    rival = study and old.study and path_from_text(old.study).exists()
    if rival and old.kind not in (InputKind.CATALOG, InputKind.GO):
        raise InputError(
            f"{old.full_title} is from another study, {old.study}, and {load.file} would "
            f"replace it.\nGive this one another {'cohort' if old.cohort else 'name'}."
        )
    if load.named or load.spec.default_name:
        return
    if load.file.path is None:
        raise InputError(
            f"This table would replace {old.full_title}, since neither was given a name.\n"
            f"To add it, give it a name=; to replace that load, say name={old.load_name!r}."
        )
    if load.spec.adds_up and set(patients[0]).isdisjoint(patients[1]):
        others = ", which has other patients" * bool(len(patients[0]))
        raise InputError(
            f"{load.file} would replace {old.path or old.full_title}{others}.\n"
            "To add it, give it another --name; to replace that load, remove it first."
        )


def was_renamed(source: Source, load: "Load") -> bool:
    """Whether a load with a source's content is that source's file under a new name.

    The source then takes the new name, or the next file to have the old one would replace it.
    """
    from oncowalk.loader.table.origin import Origin

    if source.study or source.path is None or source.name != (source.file or "").split(", ")[0]:
        return False
    if source.members is not None or source.bundle or not isinstance(load.file, Origin):
        return False
    path = path_from_text(source.path)
    return not path.is_file() or replace(load.file, content=path).sha256 != load.file.sha256
