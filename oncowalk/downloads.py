"""Download one file: whole and checked, or not at all."""

import errno
import hashlib
import logging
from collections.abc import Callable
from pathlib import Path

from oncowalk import __version__
from oncowalk.errors import DownloadError, ResourceError
from oncowalk.system import atomic_write


class _Meter:
    """Passes byte counts on, in the shape that pooch expects of a progress bar."""

    def __init__(self, report: Callable[[int, int], None]) -> None:
        self.total = self._done = 0
        self._report = report

    def update(self, size: int) -> None:
        self._done += size
        self._report(min(self._done, self.total or self._done), self.total)

    def reset(self) -> None:
        self._done = 0

    def close(self) -> None:
        pass


def has_sha256(file: Path, sha256: str) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest() == sha256


def download(
    url: str,
    target: Path,
    sha256: str | None,
    remedy: str,
    report: Callable[[int, int], None] | None = None,
) -> Path:
    """Fetch ``url`` unless ``target`` already holds it; ``remedy`` ends the message on failure."""
    if has_sha256(target, sha256) if sha256 else target.is_file():
        return target

    import pooch
    import requests

    pooch.get_logger().setLevel(logging.WARNING)
    downloader = pooch.HTTPDownloader(
        progressbar=_Meter(report) if report else False,
        chunk_size=1 << 18,
        headers={"User-Agent": f"oncowalk/{__version__}"},
        timeout=60,
    )
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(target) as draft:
            pooch.retrieve(url, sha256, fname=draft.name, path=draft.parent, downloader=downloader)
    except requests.HTTPError as error:
        status = "an error" if error.response is None else error.response.status_code
        raise DownloadError(f"{url} answered {status}.\n{remedy}") from error
    except requests.exceptions.ChunkedEncodingError as error:
        raise DownloadError(f"The download of {url} was cut short.\n{remedy}") from error
    except requests.RequestException as error:
        raise DownloadError(f"Cannot reach {url}; are you offline?\n{remedy}") from error
    except ValueError as error:
        cause = "is damaged: its SHA-256 is not the pinned one"
        raise DownloadError(f"The download of {url} {cause}.\n{remedy}") from error
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise ResourceError(f"The disk that holds {target.parent} is full; free space.") from error
    return target
