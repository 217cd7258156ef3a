"""The genome build of a file's positions."""

import numpy as np

from oncowalk.loader.table.accounting import choice
from oncowalk.loader.table.streams import Stream
from oncowalk.model import Floats, Index
from oncowalk.model.genome import BUILD_NAMES, BUILDS, CHROMOSOMES, builds_fitting


def build_of(chromosome: Index, end: Floats, given: str | None, stream: Stream) -> str | None:
    """The build that is given, if the positions allow it; else the only one that they fit.

    Parameters
    ----------
    chromosome, end
        Numbers from 1 to 24, and positions on those chromosomes.
    given
        The value of ``--build``.
    stream
        The file, for an error.

    Returns
    -------
    str or None
        None if the positions fit several builds, or none.
    """
    fitting = builds_fitting(chromosome, end)
    if (name := choice("build", given, BUILD_NAMES)) is None:
        return fitting[0] if len(fitting) == 1 else None
    build = BUILD_NAMES[name]
    if build not in fitting:
        remedy = f"They fit {' or '.join(fitting)}" if fitting else "They fit no human build"
        raise stream.error(
            f"is not on {build}: {overshoot(chromosome, end, build)}. {remedy}; check --build."
        )
    return build


def overshoot(chromosome: Index, end: Floats, build: str) -> str:
    """The position that lies furthest past a chromosome's end, in words."""
    lengths = BUILDS[build][chromosome - 1]
    worst = np.argmax(end - lengths)
    return (
        f"its positions reach {end[worst]:,.0f} on chromosome {CHROMOSOMES[chromosome[worst] - 1]},"
        f" which ends at {lengths[worst]:,} on {build}"
    )
