"""Vega, Vega-Lite and Vega-Embed as one script, which vl-convert builds with no download."""

import gzip
import zlib
from contextlib import suppress
from importlib.metadata import version

from oncowalk.system import atomic_write, cache_folder

_EXPORTS = 'window.vegaEmbed = vegaEmbed; dispatchEvent(new Event("vega"));'


def vega_script() -> str:
    """Building it takes longer than the rest of a report, so the user's cache keeps it."""
    recipe = f"{version('vl-convert-python')}-{zlib.crc32(_EXPORTS.encode()):08x}"
    path = cache_folder() / f"vega-{recipe}.js.gz"
    with suppress(OSError, EOFError, zlib.error):
        if script := gzip.decompress(path.read_bytes()).decode():
            return script

    import vl_convert

    script = vl_convert.javascript_bundle(_EXPORTS)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as draft:
            draft.write_bytes(gzip.compress(script.encode(), compresslevel=1))
    return script
