"""Files → model values: formats, gene and sample identity, study files and downloads."""

import os

# Arrow's allocator claims a gigabyte of address space at once, which under `ulimit -d` can leave
# none for numpy. It reads this setting when pyarrow is first imported.
os.environ.setdefault("MIMALLOC_ARENA_RESERVE", "64MiB")
