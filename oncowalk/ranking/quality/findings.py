"""What quality control has to say."""

from typing import NamedTuple


class Finding(NamedTuple):
    """A plain sentence. ``load`` and ``rank`` repeat the serious ones."""

    text: str
    serious: bool
