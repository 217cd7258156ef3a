"""Published files, and the cache that holds each one whole and checked, or not at all."""

import hashlib
import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from oncowalk.downloads import NotPublishedError, download
from oncowalk.errors import DownloadError, InputError
from oncowalk.loader.table.origin import origin_of
from oncowalk.loader.table.streams import Stream
from oncowalk.model import Progress
from oncowalk.system import atomic_write, cache_folder

MIRROR = "ONCOWALK_DATA_MIRROR"
_GIT = "git:"


@dataclass(frozen=True)
class Remote:
    """A published file, and how to tell that a copy is whole."""

    name: str
    """Its path in the cache, and in a study's folder."""
    url: str
    pin: str | None = None
    """Its SHA-256, or ``git:`` and its blob's SHA-1; None if its publisher changes it in place."""
    mark: str = ""
    """Text that a whole copy of such a file holds."""

    @property
    def sha256(self) -> str | None:
        return None if self.pin and self.pin.startswith(_GIT) else self.pin

    def fault(self, path: Path) -> str | None:
        """Why the file at ``path`` is no copy of this one, in words that follow its name."""
        if self.sha256:
            matches = origin_of(path).sha256 == self.sha256
            return None if matches else "is not the published file: its SHA-256 differs."
        if self.pin:
            matches = _GIT + _git_hash(path) == self.pin
            return None if matches else "is not the published file: its hash in git differs."
        try:
            marked = [self.mark.encode() in block for block in Stream(path).blocks()]
        except InputError as error:
            return str(error).removeprefix(f"{path} ").partition(". ")[0].rstrip(".") + "."
        return None if any(marked) else f"is cut short, or not the data: it lacks {self.mark!r}."


def _git_hash(path: Path) -> str:
    header = b"blob %d\0" % path.stat().st_size
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.sha1(header)).hexdigest()


@cache
def pinned() -> dict[str, Remote]:
    """The files whose address names one version for good."""
    _, *lines = Path(__file__).with_name("pinned.tsv").read_text("utf-8").splitlines()
    return {remote.name: remote for remote in (Remote(*line.split("\t")) for line in lines)}


def _mirrored(url: str) -> str:
    mirror = os.environ.get(MIRROR)
    return f"{mirror.rstrip('/')}/{url.partition('://')[2]}" if mirror else url


class Cache:
    """The downloads of all workspaces. ``refresh`` downloads again each file that is not pinned."""

    def __init__(self, progress: Progress, refresh: bool) -> None:
        self._folder = cache_folder().absolute() / "data"
        self._progress = progress
        self._refresh = refresh
        self._verified: set[Remote] = set()

    def renews(self, remote: Remote) -> bool:
        return self._refresh and not remote.pin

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
                raise type(error)("\n".join(lines)) from error
        self._verified.add(remote)
        return path

    def first_published(self, remotes: Sequence[Remote]) -> Remote | None:
        """Of files that would each serve, one that is cached, or else the first that exists."""
        for remote in sorted(remotes, key=lambda it: not (self._folder / it.name).is_file()):
            with suppress(NotPublishedError):
                self.get(remote)
                return remote
        return None

    def part(self, whole: Remote, part: Remote, cut: Callable[[Path], Iterable[bytes]]) -> Remote:
        """Cache the lines that ``cut`` takes from another file, as if they were downloaded."""
        with atomic_write(self._folder / part.name) as draft:
            with draft.open("wb") as file:
                file.writelines(cut(self.get(whole)))
            if fault := part.fault(draft):
                raise DownloadError(f"The part of {whole.url} that is needed {fault}")
        self._verified.add(part)
        return part

    def page(self, url: str) -> str:
        """A folder's listing, which is not kept; "" if there is no such folder."""
        with TemporaryDirectory() as folder, suppress(NotPublishedError):
            page = download(_mirrored(url), Path(folder, "page"), None, "Try again.")
            return page.read_text("utf-8", "replace")
        return ""

    def _download(self, remote: Remote, path: Path) -> None:
        url = _mirrored(remote.url)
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
