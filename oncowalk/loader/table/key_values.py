"""Files of ``key: value`` lines, as cBioPortal's meta files, case lists and gene panels are."""

import re

from oncowalk.loader.table.streams import Stream

_PANEL_KEYS = (b"stable_id", b"description", b"gene_list")


def key_values(stream: Stream) -> dict[str, str]:
    """By their keys in lower case."""
    lines = (line.partition(":") for line in stream.text().split("\n"))
    return {key.strip('" \t').lower(): value.strip('" \t,') for key, colon, value in lines if colon}


def words(value: str) -> list[str]:
    """The genes or samples that a value lists."""
    return re.findall(r'[^\s,;"]+', value)


def is_panel(stream: Stream) -> bool:
    first = next((line for line in stream.lines() if line.strip()), b"")
    key, colon, _ = first.partition(b":")
    return bool(colon) and key.strip(b'" \t').lower() in _PANEL_KEYS


def panel_of(stream: Stream) -> tuple[str, list[str]]:
    """A panel's id and genes."""
    fields = key_values(stream)
    if not (genes := words(fields.get("gene_list", ""))):
        raise stream.error("lists no genes. A panel file has a line that starts with gene_list:.")
    return fields.get("stable_id", ""), genes
