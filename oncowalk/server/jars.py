"""The server's jars. They are under the GPL, so they are downloaded on first use, never shipped."""

import hashlib
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from filelock import FileLock

from oncowalk.downloads import download
from oncowalk.errors import DownloadError
from oncowalk.model import Progress
from oncowalk.system import cache_folder

NEO4J_VERSION = "2026.08.1"
BROWSER_VERSION = "5.24.0"
PINS = Path(__file__).with_name("jars.txt")
_ATTEMPTS = 3


def ensure_jars(progress: Progress) -> Path:
    """The folder of jars, after downloading any that is missing or damaged."""
    listing = PINS.read_text()
    folder = cache_folder() / f"neo4j-{NEO4J_VERSION}-{_sha256(listing.encode())[:8]}"
    folder.mkdir(parents=True, exist_ok=True)
    pins = [line.split() for line in listing.splitlines()]

    def is_sound(pin: list[str]) -> bool:
        jar = folder / _file_name(pin[1])
        return jar.is_file() and _sha256(jar.read_bytes()) == pin[0]

    with FileLock(folder / "lock"), ThreadPoolExecutor(8) as pool:
        missing = [pin for pin, ok in zip(pins, pool.map(is_sound, pins), strict=True) if not ok]
        try:
            for done, _ in enumerate(pool.map(lambda pin: _fetch(folder, *pin), missing), 1):
                progress(f"Downloading Neo4j {NEO4J_VERSION} (once)", done, len(missing))
        finally:
            pool.shutdown(cancel_futures=True)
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
    arguments = (f"{repository.rstrip('/')}/{path}", folder / _file_name(path), sha256, remedy)
    for _ in range(_ATTEMPTS - 1):
        try:
            return download(*arguments)
        except DownloadError:
            continue
    return download(*arguments)
