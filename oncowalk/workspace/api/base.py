"""What every group of ``Workspace`` methods shares: the server and the connection."""

import os
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType
from typing import Self

from oncowalk.model import Address, Progress, no_progress
from oncowalk.queries.store.database import Database
from oncowalk.workspace.hosting import Host

File = str | os.PathLike[str]
OneOrMore = str | Sequence[str]


def several(given: OneOrMore | None) -> list[str]:
    return [given] if isinstance(given, str) else list(given or [])


def path_of(file: File) -> Path:
    return Path(file).expanduser()


class Hosted:
    def __init__(
        self,
        home: File | None = None,
        *,
        address: Address | None = None,
        progress: Progress = no_progress,
    ) -> None:
        """Use the managed server in ``home``, or the server at ``address``.

        With neither, NEO4J_URI and ONCOWALK_HOME decide, as for the CLI. Nothing starts until a
        method needs the database.
        """
        self._host = Host(None if home is None else path_of(home), address, progress)
        self._progress = progress

    def _database(self) -> Database:
        return self._host.database()

    def close(self) -> None:
        """Close the connection; a managed server keeps running."""
        self._host.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.close()
