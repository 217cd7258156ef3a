"""A study's folder: its own copy of each file, and a study file that says where they came from."""

import hashlib
import shutil
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from oncowalk.errors import InputError
from oncowalk.loader.fetch import recipes
from oncowalk.loader.fetch.cache import Cache, Remote
from oncowalk.loader.fetch.geo import geo
from oncowalk.loader.fetch.recipes import Recipe
from oncowalk.loader.table.origin import origin_of
from oncowalk.model import Progress
from oncowalk.system import atomic_write

STUDY = "study.toml"
_CHECKSUM = (
    "# While this checksum matches the text above, `oncowalk fetch` may rewrite the file: {}\n"
)


@dataclass(frozen=True)
class Fetched:
    """A fetched study file and its data files. As a path, it is the study file."""

    study: Path
    files: list[Path]

    def __fspath__(self) -> str:
        return str(self.study)

    def __str__(self) -> str:
        megabytes = sum(file.stat().st_size for file in self.files) / 1e6
        text = f"Wrote {self.study}, for {len(self.files)} files ({megabytes:,.0f} MB) beside it."
        if self.study.name != STUDY:
            text += f"\n{STUDY} there was edited, or is another study; it stays as it is."
        return text


def fetch(
    what: str,
    id: str | None,
    folder: Path | None,
    *,
    cohort: str | None,
    refresh: bool,
    no_atlas: bool,
    progress: Progress,
) -> Fetched:
    """Download a data set and write its study file; the folder stays as it is until all is in."""
    if folder is not None and folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; give --to a folder.")
    cache = Cache(progress, refresh)
    recipe = _recipe(what.strip().lower(), id, cohort, no_atlas, cache)
    folder = folder or Path(f"oncowalk-{recipe.name}")
    atlas = recipes.atlas_files() if recipe.atlas else []
    remotes = list(dict.fromkeys([*recipe.files, *recipes.reference_files(), *atlas]))
    wanted = [r for r in remotes if cache.renews(r) or not _is_there(r, folder / r.name)]
    cached = [cache.get(remote, wanted) for remote in wanted]
    for remote, source in zip(wanted, cached, strict=True):
        (folder / remote.name).parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(folder / remote.name) as draft:
            shutil.copyfile(source, draft)
    text = _study_text(recipe, remotes, folder)
    study = _study_path(folder, recipe)
    with atomic_write(study) as draft:
        draft.write_bytes(_with_checksum(text.encode()))
    return Fetched(study, [folder / remote.name for remote in remotes])


def _recipe(what: str, id: str | None, cohort: str | None, no_atlas: bool, cache: Cache) -> Recipe:
    if no_atlas and what != "tcga":
        raise InputError("Only `fetch tcga` takes --no-atlas.")
    match what, id, cohort:
        case "paper", None, None:
            return recipes.paper()
        case "reference", None, None:
            return recipes.reference()
        case "atlas", None, None:
            return recipes.atlas()
        case "tcga", str(code), _:
            return recipes.tcga(code, cohort, not no_atlas)
        case "geo", str(accession), _:
            return geo(accession, cohort, cache)
    raise InputError(
        "Fetch one of: paper, reference, atlas, tcga COHORT, geo ID. "
        "Only the last two take --cohort."
    )


def _is_there(remote: Remote, path: Path) -> bool:
    """A file in the study's folder may be the user's work, so a faulty one is not replaced."""
    if path.exists() and (fault := remote.fault(path)):
        raise InputError(f"{path} {fault} Move it away, or give --to another folder.")
    return path.exists()


def _study_text(recipe: Recipe, remotes: list[Remote], folder: Path) -> str:
    origins = "".join(
        f"# {remote.name}\n#   {remote.url}\n"
        f"#   {'pinned' if remote.pin else 'as found'}: "
        f"{origin_of(folder / remote.name).sha256}\n"
        for remote in remotes
    )
    parts = {"atlas": recipes.atlas_section() if recipe.atlas else "", "tables": recipe.tables}
    return recipes.section("study", title=recipe.title, origins=origins, **parts)


def _with_checksum(text: bytes) -> bytes:
    return text + _CHECKSUM.format(hashlib.sha256(text).hexdigest()[:12]).encode()


def _study_path(folder: Path, recipe: Recipe) -> Path:
    """The first name that is free, or holds this fetch's study just as it was written."""

    def may_write(path: Path) -> bool:
        if not path.is_file():
            return not path.exists()
        lines = path.read_bytes().splitlines(keepends=True)
        untouched = _with_checksum(b"".join(lines[:-1])) == b"".join(lines)
        return untouched and lines[0] == f"# {recipe.title}.\n".encode()

    names = chain([STUDY, f"{recipe.name}.toml"], (f"{recipe.name}-{n}.toml" for n in count(2)))
    return next(filter(may_write, (folder / name for name in names)))
