"""Words for the events whose driver is in doubt, so that an undecided peak is not lost."""

from collections.abc import Sequence

from oncowalk.model import Names
from oncowalk.ranking.driver_model.credit import Contest

RIVALS = "shares its "
"""Starts the part of a gene's ``flags`` that names its rivals."""
_MOST_GENES, _MOST_EVENTS = 4, 10


def with_rivals(flags: Names, contests: Sequence[Contest], genes: Names) -> Names:
    """``flags``, with such as "shares its gain with CCND1, CTTN" for each contested gene."""
    flags = flags.copy()
    for contest in contests:
        for gene in contest.genes:
            others = contest.genes[contest.genes != gene]
            if RIVALS not in flags[gene]:
                listed = _listed(genes[others], ", ", contest.among - 1)
                flags[gene] += f"{'; ' * bool(flags[gene])}{RIVALS}{contest.event} with {listed}"
    return flags


def rivals_notes(contests: Sequence[Contest], genes: Names) -> list[str]:
    shown = [f"{it.event} of {_listed(genes[it.genes], '/', it.among)}" for it in contests]
    more = f"; and {len(shown) - _MOST_EVENTS} more" * (len(shown) > _MOST_EVENTS)
    listed = "; ".join(shown[:_MOST_EVENTS])
    return [f"Likely selected, but for no one clear gene: {listed}{more}."] * bool(shown)


def _listed(genes: Names, separator: str, among: int) -> str:
    shown = genes[:_MOST_GENES]
    return separator.join(shown) + f" and {among - len(shown):,} more" * (among > len(shown))
