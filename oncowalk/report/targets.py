"""Check an output's path before any work is done for it."""

import os
from collections.abc import Collection
from pathlib import Path

from oncowalk.errors import InputError


def require_target(path: Path, extensions: Collection[str]) -> None:
    """Refuse a path that has none of these extensions, in any case, or cannot be written."""
    folder = path.resolve().parent
    if path.suffix.lower() not in extensions:
        cause = f"its name should end in {' or '.join(extensions)}"
    elif path.exists() and not path.is_file():
        cause = "it is not a file; choose another name"
    elif not folder.is_dir():
        cause = f"there is no folder {path.parent}"
    elif not os.access(folder, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        cause = "it or its folder is read-only; choose another place"
    else:
        return
    raise InputError(f"Cannot write {path}: {cause}.")
