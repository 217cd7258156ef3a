"""Where the genome's genes lie: by their coordinates or, failing those, by HGNC's bands."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np

from oncowalk.model import Flags, Floats, GeneCatalog, Index, Inputs, Names, positions
from oncowalk.model.genome import BUILDS, CENTROMERES, Coordinates, along_genome, chromosome_number

_BAND = re.compile(r"(\d\d?|X|Y)([pq])(\d\d(?:\.\d+)?)")


@dataclass(frozen=True)
class Loci:
    """One entry for each gene; ``arm`` is 0, and the others are NaN, for one with no place."""

    arm: Index
    """As ``Coordinates.arm``."""
    along_arm: Floats
    """The share of the arm's genes that come before it."""
    start: Floats
    end: Floats
    strand: Floats

    @classmethod
    def of(cls, inputs: Inputs, genes: Names) -> Self:
        """By the coordinates that place most genes, unless HGNC places over twice as many."""
        known = Coordinates.best(Coordinates.in_features(inputs.features), genes)
        placed = 0 if known is None else known.places(genes).sum()
        if inputs.catalog is not None and 2 * placed < len(genes):
            banded = _by_bands(inputs.catalog)
            known = banded if banded.places(genes).sum() > 2 * placed else known
        if known is None:
            return cls(np.zeros(len(genes), dtype=np.int32), *np.full((4, len(genes)), np.nan))
        arm, at = known.arm, positions(genes, known.genes)
        along = (np.arange(len(arm)) - np.searchsorted(arm, arm)) / np.bincount(arm)[arm]
        columns = (
            np.append(it, np.nan)[at] for it in (along, known.start, known.end, known.strand)
        )
        return cls(np.append(arm, np.int32(0))[at], *columns)

    @property
    def placed(self) -> Flags:
        return self.arm > 0

    @property
    def offset(self) -> Floats:
        """Each gene's start, ``along_genome``."""
        return along_genome(self.arm // 2, self.start)


def _by_bands(catalog: GeneCatalog) -> Coordinates:
    """The protein-coding genes of a band all lie at one point, as if genes were evenly spaced."""
    coding = np.isin(catalog.locus_group, ["protein-coding gene", ""])
    rows = sorted(
        (chromosome, found[2] == "q", float(found[3]) * (1 if found[2] == "q" else -1), gene)
        for gene, location in zip(catalog.genes[coding], catalog.location[coding], strict=True)
        if (found := _BAND.match(location)) and (chromosome := chromosome_number(found[1]))
    )
    table = np.array(rows, dtype=object).reshape(-1, 4)
    number, long = table[:, 0].astype(np.int32), table[:, 1].astype(bool)
    arm = 2 * number + long
    band = 1000 * arm + table[:, 2].astype(float)
    middle = (np.searchsorted(band, band) + np.searchsorted(band, band, "right")) / 2
    along = (middle - np.searchsorted(arm, arm)) / np.bincount(arm)[arm]
    center, length = CENTROMERES[number - 1], BUILDS["GRCh38"][number - 1]
    place = np.where(long, center + along * (length - center), along * center)
    return Coordinates(None, table[:, 3], number, place, place, np.zeros(len(rows)))
