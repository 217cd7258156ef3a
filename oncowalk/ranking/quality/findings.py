"""What quality control has to say."""

from collections.abc import Sequence
from typing import NamedTuple


class Finding(NamedTuple):
    """A plain sentence. ``load`` and ``rank`` repeat the serious ones."""

    text: str
    serious: bool
    ids: str = ""
    """The part of ``text`` that names samples or patients. A report leaves it out."""

    @property
    def nameless(self) -> str:
        """The sentence without ``ids``."""
        return self.text.replace(self.ids, "", 1)


def listed(items: Sequence[str], most: int = 5) -> str:
    """The first few of ``items``, and how many more there are.

    Examples
    --------
    >>> listed(["a", "b", "c", "d"], 2)
    'a, b, and 2 more'
    """
    most += len(items) == most + 1
    rest = [f"and {len(items) - most:,} more"] * (len(items) > most)
    return ", ".join([*items[:most], *rest])


def counted(number: int, noun: str) -> str:
    """A number with its noun.

    Examples
    --------
    >>> counted(1, "tumour"), counted(1200, "tumour")
    ('1 tumour', '1,200 tumours')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
