"""A file's calls as typed, before samples are identified and repeats merged."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from oncowalk.loader.table.accounting import Tally
from oncowalk.loader.table.columns import NO_GENE, Column
from oncowalk.model import Assay
from oncowalk.model.variants import Variants

NOT_GENES = NO_GENE | {"Unknown", "UNKNOWN", "unknown", "__UNKNOWN__"}


@dataclass(frozen=True)
class Calls:
    """One entry for each row of a variant table, or each cell of a matrix that is not 0."""

    assay: Assay
    gene: Column
    sample: Column
    kind: NDArray[np.int8]
    change: Column
    tally: Tally
    variants: Variants | None = None
    patient: Column | None = None
    sequenced: tuple[str, ...] = ()
    """The samples that the file's header lists, with or without a call."""
    normals: tuple[str, ...] = ()
    """The samples that a VCF's tumours were compared with."""
    lists_all: bool = True
    """As ``Alterations.lists_all``."""
    gene_ids: tuple[str, ...] = ()
    """As in ``Alterations``."""
    files: tuple[str, ...] = ()
    """The files' names, if they are several files' calls."""
