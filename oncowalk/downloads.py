"""Download one file: whole and checked, or not at all."""

import errno
import hashlib
import logging
import re
import time
from collections.abc import Callable
from pathlib import Path

from oncowalk import __version__
from oncowalk.errors import DownloadError, ResourceError
from oncowalk.system import atomic_write

PAUSES: tuple[float, ...] = (1, 5)
"""The seconds before each further attempt, after a failure that may pass."""
_PATIENCE = 60


class NotPublishedError(DownloadError):
    """The server has no such file."""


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

    import requests

    pauses = iter(PAUSES)
    while True:
        try:
            _retrieve(url, target, sha256, report)
            return target
        except (requests.RequestException, ValueError) as error:
            cause, may_pass = _diagnosis(url, error)
            if not may_pass or (pause := next(pauses, None)) is None:
                failure = NotPublishedError if _status(error) == 404 else DownloadError
                raise failure(f"{cause}\n{remedy}") from error
            time.sleep(pause)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            full = f"The disk that holds {target.parent} is full; free space."
            raise ResourceError(full) from error


def _retrieve(
    url: str, target: Path, sha256: str | None, report: Callable[[int, int], None] | None
) -> None:
    import pooch

    pooch.get_logger().setLevel(logging.WARNING)
    downloader = pooch.HTTPDownloader(
        progressbar=_Meter(report) if report else False,
        chunk_size=1 << 18,
        headers={"User-Agent": f"oncowalk/{__version__}"},
        timeout=_PATIENCE,
    )
    target.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(target) as draft:
        pooch.retrieve(url, sha256, fname=draft.name, path=draft.parent, downloader=downloader)


def _status(error: Exception) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


def _diagnosis(url: str, error: Exception) -> tuple[str, bool]:
    """What went wrong, and whether it may pass. A proxy's address may hold a password: omit it."""
    from requests import exceptions
    from urllib3.exceptions import MaxRetryError

    if isinstance(error, exceptions.ProxyError | exceptions.InvalidProxyURL) or (
        _status(error) == 407
    ):
        refusal = re.search(r"Tunnel connection failed: (\d+)|^(407)", str(error))
        how = f"answered {refusal[1] or refusal[2]}" if refusal else "cannot be reached"
        return f"The proxy for {url} {how}; check HTTPS_PROXY and HTTP_PROXY.", False
    if isinstance(error, exceptions.SSLError):
        if "CERTIFICATE_VERIFY_FAILED" not in str(error):
            return f"The TLS connection to {url} failed; a firewall may be in the way.", True
        return (
            f"The TLS certificate of {url} is not trusted. Check the clock; if your network "
            "inspects TLS, name its CA certificate in REQUESTS_CA_BUNDLE."
        ), False
    if status := _status(error):
        return f"{url} answered {status}.", status in (408, 429) or status >= 500
    if isinstance(error, exceptions.ReadTimeout):
        return f"{url} sent nothing for {_PATIENCE} seconds.", True
    if isinstance(error, exceptions.ChunkedEncodingError | exceptions.ConnectionError) and not any(
        isinstance(cause, MaxRetryError)
        for cause in error.args  # It never connected.
    ):
        return f"The download of {url} was cut short.", True
    if isinstance(error, exceptions.RequestException):
        return f"Cannot reach {url}; are you offline?", False
    return f"The download of {url} is damaged: its SHA-256 is not the pinned one.", True
