"""oncowalk ranks cancer driver genes on a Neo4j graph. ``Workspace`` is the Python API."""

import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from oncowalk.workspace import Workspace

__version__ = "0.2.0"
__all__ = ["Workspace", "__version__"]

# Arrow's allocator claims a gigabyte of address space at once, which under `ulimit -d` can leave
# none for numpy. It reads this setting when pyarrow is first imported.
os.environ.setdefault("MIMALLOC_ARENA_RESERVE", "64MiB")


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `oncowalk --help` loads neither pandas nor the driver.
    if name == "Workspace":
        from oncowalk.workspace import Workspace

        return Workspace
    raise AttributeError(f"module 'oncowalk' has no attribute {name!r}")
