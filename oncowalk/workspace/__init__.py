"""The Python API, and each command's work: the only place where the layers meet.

``api.py`` has the class, ``requests/`` each command's options and ``inputs.py`` the kinds of input.
The work of a command is in the file or folder of its name.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from oncowalk.workspace.api import Workspace

__all__ = ["Workspace"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that a command's --help loads neither pandas nor the driver.
    if name == "Workspace":
        from oncowalk.workspace.api import Workspace

        return Workspace
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
