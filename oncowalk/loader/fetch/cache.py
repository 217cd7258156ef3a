"""Published files, and the cache that holds each one whole and checked, or not at all."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from oncowalk.downloads import download
from oncowalk.errors import DownloadError, InputError
from oncowalk.loader.table.origin import origin_of
from oncowalk.loader.table.streams import Stream
from oncowalk.model import Progress
from oncowalk.system import atomic_write, cache_folder

MIRROR = "ONCOWALK_DATA_MIRROR"


@dataclass(frozen=True)
class Remote:
    """A published file, and how to tell that a copy is whole."""

    name: str
    """Its path in the cache, and in a study's folder."""
    url: str
    sha256: str | None = None
    """None for a file that its publisher changes in place."""
    mark: str = ""
    """Text that a whole copy of such a file holds."""

    def fault(self, path: Path) -> str | None:
        """Why the file at ``path`` is no copy of this one, in words that follow its name."""
        if self.sha256:
            matches = origin_of(path).sha256 == self.sha256
            return None if matches else "is not the published file: its SHA-256 differs."
        try:
            marked = [self.mark.encode() in block for block in Stream(path).blocks()]
        except InputError as error:
            return str(error).removeprefix(f"{path} ").partition(". ")[0].rstrip(".") + "."
        return None if any(marked) else f"is cut short, or not the data: it lacks {self.mark!r}."


@cache
def pinned() -> dict[str, Remote]:
    """The files whose address names one version for good."""
    _, *lines = Path(__file__).with_name("pinned.tsv").read_text("utf-8").splitlines()
    return {remote.name: remote for remote in (Remote(*line.split("\t")) for line in lines)}


class Cache:
    """The downloads of all workspaces. ``refresh`` downloads again each file that is not pinned."""

    def __init__(self, progress: Progress, refresh: bool) -> None:
        self._folder = cache_folder().absolute() / "data"
        self._progress = progress
        self._refresh = refresh
        self._verified: set[Remote] = set()

    def renews(self, remote: Remote) -> bool:
        return self._refresh and not remote.sha256

    def get(self, remote: Remote, wanted: Sequence[Remote] = ()) -> Path:
        """The cached file. ``wanted`` is all that the caller needs, for the message on failure."""
        path = self._folder / remote.name
        if remote in self._verified:
            return path
        fault = remote.fault(path) if path.is_file() else None
        if fault or not path.is_file() or self.renews(remote):
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                self._download(remote, path)
            except DownloadError as error:
                lines = [str(error).strip(), self._remedy(remote, wanted)]
                lines += [f"The file now there {fault}"] if fault else []
                raise DownloadError("\n".join(lines)) from error
        self._verified.add(remote)
        return path

    def _download(self, remote: Remote, path: Path) -> None:
        url = remote.url
        if mirror := os.environ.get(MIRROR):
            url = f"{mirror.rstrip('/')}/{url.partition('://')[2]}"
        report = partial(self._progress, f"Downloading {remote.name}")
        report(0, 0)
        with atomic_write(path) as draft:
            download(url, draft, remote.sha256, "", report)
            if fault := remote.fault(draft):
                raise DownloadError(f"What {url} sent {fault}")

    def _remedy(self, remote: Remote, wanted: Sequence[Remote]) -> str:
        path = self._folder / remote.name
        if self.renews(remote) and path.is_file():
            return "The earlier copy is kept; try again, or leave out --refresh to use it."
        remedy = f"Try again, name a mirror in {MIRROR}, or save {remote.url} as {path}"
        places = {other.url: self._folder / other.name for other in wanted}
        rows = [f"{url}\t{place}\n" for url, place in places.items() if not place.is_file()]
        if len(rows) < 2:
            return remedy
        listing = self._folder / "missing.tsv"
        listing.write_text("address\tsave_as\n" + "".join(rows), "utf-8", "surrogateescape")
        return f"{remedy} ({listing} lists all {len(rows)} missing files)."
