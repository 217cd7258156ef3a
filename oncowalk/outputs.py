"""What every writer of a user's file needs: a checked path, and text that XML can hold."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from oncowalk.errors import InputError

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def require_target(file: str | os.PathLike[str], extensions: Collection[str]) -> Path:
    """The file's path, unless it has none of these extensions, in any case, or is unwritable."""
    path = Path(file).expanduser()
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
        return path
    raise InputError(f"Cannot write {path}: {cause}.")


def xml_characters(text: str) -> str:
    """The text with U+FFFD for each character that XML forbids, even escaped."""
    return _NOT_IN_XML.sub("\ufffd", text)
