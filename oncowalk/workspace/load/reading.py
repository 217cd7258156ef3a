"""Read every file before anything is written, so that a mistake in any costs little time."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile
from typing import Any

from oncowalk.model import Part, Progress
from oncowalk.workspace.load.loads import Load

Reader = Callable[[Load], tuple[Part, ...]]
_KEPT_IN_MEMORY = 128 << 20


@contextmanager
def read_ahead(loads: Sequence[Load], progress: Progress, **supplied: Any) -> Iterator[Reader]:
    """Read the smallest first. All but the largest wait in a nameless file, to spare memory."""

    def read(load: Load) -> tuple[Part, ...]:
        progress(f"Reading {load.file.name}", 0, 0)
        return load.read(progress, **supplied)

    def fetch(load: Load) -> tuple[Part, ...]:
        if load.fingerprint in held:
            return held.pop(load.fingerprint)
        if load.fingerprint not in places:
            return read(load)
        spool.seek(places[load.fingerprint])
        return pickle.load(spool)

    places: dict[str, int] = {}
    ordered = sorted(loads, key=_bytes)
    with SpooledTemporaryFile(_KEPT_IN_MEMORY) as spool:
        for load in ordered[:-1]:
            places[load.fingerprint] = spool.tell()
            pickle.dump(read(load), spool, protocol=pickle.HIGHEST_PROTOCOL)
        held = {load.fingerprint: read(load) for load in ordered[-1:]}
        yield fetch


def _bytes(load: Load) -> int:
    return sum(file.size for file in load.files.values())
