"""What every network format is asked for, and what it gives."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from oncowalk.errors import InputError
from oncowalk.loader.table.accounting import Tally
from oncowalk.loader.table.columns import Column
from oncowalk.loader.table.origin import Data
from oncowalk.loader.table.streams import Stream
from oncowalk.model import Floats

OTHER_SPECIES = "of other species"
NOT_GENES = "with a chemical, a complex or a family"


@dataclass(frozen=True)
class Settings:
    """The options of ``load network`` that bear on reading."""

    directed: bool = False
    genetic: bool = False
    info: Data | None = None
    offers_info: bool = True
    """Whether the command has ``--info`` at all."""

    def unnamed(self, stream: Stream, problem: str, names: str) -> InputError:
        """The error for a file whose genes are named in another, which ``names`` describes."""
        remedy = f"Give {names} with --info." if self.offers_info else "Write gene symbols instead."
        return stream.error(f"{problem}. {remedy}")


@dataclass(frozen=True)
class Edges:
    source: Column
    target: Column
    weight: Floats | None
    tally: Tally
    symmetric: bool = False
    """Whether the format lists partners in no meaningful order."""
    direction: NDArray[np.int8] | None = None
    """Each edge's ``Direction``, where the file states one."""
