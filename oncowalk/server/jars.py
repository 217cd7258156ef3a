"""The server's jars. They are under the GPL, so they are downloaded on first use, never shipped."""

import errno
import hashlib
import os
from pathlib import Path

from filelock import FileLock

from oncowalk.downloads import download, has_sha256
from oncowalk.errors import DownloadError
from oncowalk.model import Progress
from oncowalk.server.java import require_usable
from oncowalk.system import cache_folder, in_parallel, thread_pool

NEO4J_VERSION = "2026.08.1"
BROWSER_VERSION = "5.24.0"
PINS = Path(__file__).with_name("jars.txt")
_CONNECTIONS = 8


def ensure_jars(progress: Progress) -> Path:
    """The folder of jars, after downloading any that is missing or damaged.

    Nothing is written if all are sound, so the cache may be read-only.
    """
    listing = PINS.read_text()
    require_usable(cache_folder(), "ONCOWALK_CACHE", on_class_path=True)
    folder = cache_folder().resolve() / f"neo4j-{NEO4J_VERSION}-{_sha256(listing.encode())[:8]}"
    pins = [line.split() for line in listing.splitlines()]
    sound = in_parallel(lambda pin: has_sha256(folder / _file_name(pin[1]), pin[0]), pins)
    missing = [pin for pin, ok in zip(pins, sound, strict=True) if not ok]
    if not missing:
        return folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "lock"), thread_pool(_CONNECTIONS) as pool:
            for done, _ in enumerate(pool.map(lambda pin: _fetch(folder, *pin), missing), 1):
                progress(f"Downloading Neo4j {NEO4J_VERSION} (once)", done, len(missing))
    except OSError as error:
        if error.errno not in (errno.EROFS, errno.EACCES, errno.EPERM):
            raise
        raise DownloadError(
            f"{folder} lacks {len(missing)} of Neo4j's {len(pins)} jars, and cannot be written.\n"
            "Have its owner run `oncowalk db start`, or set ONCOWALK_CACHE to a folder of your own."
        ) from error
    return folder


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _file_name(path: str) -> str:
    """Artifacts of different groups may share a name, so the group is part of the file's."""
    *group, _, _, name = path.split("/")
    return f"{'.'.join(group)}.{name}"


def _fetch(folder: Path, sha256: str, path: str) -> Path:
    from jgo.constants import MAVEN_CENTRAL_URL

    repository = os.environ.get("ONCOWALK_MAVEN_MIRROR") or MAVEN_CENTRAL_URL
    remedy = (
        "Try again, name a mirror in ONCOWALK_MAVEN_MIRROR, or use your own server (NEO4J_URI)."
    )
    return download(f"{repository.rstrip('/')}/{path}", folder / _file_name(path), sha256, remedy)
