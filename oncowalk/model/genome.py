"""Builds of the human genome, and where genes lie on them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from oncowalk.model.arrays import Flags, Floats, Index, Names, positions
from oncowalk.model.genes import GeneFeatures

CHROMOSOMES = (*map(str, range(1, 23)), "X", "Y")
"""Chromosome n is at n - 1, so X is 23 and Y is 24."""
PLACE_COLUMNS = ("chromosome", "start", "end", "strand")
"""The gene features that depend on the build; see ``place_column``."""

_NUMBER = re.compile(r"\d\d?(\.\d*)?(E\+?0?[01])?")
_BASES = {
    "GRCh37": """249250621 243199373 198022430 191154276 180915260 171115067 159138663 146364022
        141213431 135534747 135006516 133851895 115169878 107349540 102531392 90354753 81195210
        78077248 59128983 63025520 48129895 51304566 155270560 59373566""",
    "GRCh38": """248956422 242193529 198295559 190214555 181538259 170805979 159345973 145138636
        138394717 133797422 135086622 133275309 114364328 107043718 101991189 90338345 83257441
        80373285 58617616 64444167 46709983 50818468 156040895 57227415""",
    "NCBI36": """247249719 242951149 199501827 191273063 180857866 170899992 158821424 146274826
        140273252 135374737 134452384 132349534 114142980 106368585 100338915 88827254 78774742
        76117153 63811651 62435964 46944323 49691432 154913754 57772954""",
}
BUILDS = {build: np.array(text.split(), dtype=np.int64) for build, text in _BASES.items()}
"""The length of each chromosome."""
BUILD_NAMES = {"hg19": "GRCh37", "hg38": "GRCh38", "hg18": "NCBI36"}
BUILD_NAMES |= {build.lower(): build for build in BUILDS}

_CENTROMERES = "124 93 91 50 48 60 60 45 49 40 53 36 18 18 19 37 24 17 26 28 13 15 60 12"
CENTROMERES = np.array(_CENTROMERES.split(), dtype=np.int64) * 1_000_000
"""To the nearest megabase or two, which serves every build."""


def chromosome_number(name: str) -> int:
    """1 to 24, or 0 for a patch, a haplotype, a scaffold or the mitochondrion.

    Parameters
    ----------
    name
        With or without "chr".

    Examples
    --------
    >>> [chromosome_number(name) for name in ("chr7", "X", "23", "HSCHR6_MHC_COX")]
    [7, 23, 23, 0]
    """
    name = name.upper().removeprefix("CHR")
    number = int(float(name)) if _NUMBER.fullmatch(name) else {"X": 23, "Y": 24}.get(name, 0)
    return number if number <= len(CHROMOSOMES) else 0


def builds_fitting(chromosome: Index, end: Floats) -> list[str]:
    """The builds on which no position lies past its chromosome's end.

    Each build has chromosomes that are longer than on the others, so data that cover the genome
    fit just one.

    Parameters
    ----------
    chromosome, end
        Numbers from 1 to 24, and positions on those chromosomes.

    Examples
    --------
    >>> builds_fitting(np.array([17]), np.array([83_000_000.0]))
    ['GRCh38']
    """
    furthest = np.zeros(len(CHROMOSOMES))
    np.maximum.at(furthest, chromosome - 1, end)
    return [build for build, lengths in BUILDS.items() if (furthest <= lengths + 1).all()]


def along_genome(chromosome: Index, position: Floats) -> Floats:
    """Positions on one line, which holds the chromosomes a gigabase apart."""
    return 1e9 * chromosome + position


def place_column(name: str, build: str | None) -> str:
    """The name of one of ``PLACE_COLUMNS`` on a build, such as ``start_grch38``."""
    return name if build is None else f"{name}_{build.lower()}"


@dataclass(frozen=True)
class Coordinates:
    """Genes in their order along the chromosomes of one build.

    Parameters
    ----------
    build
        One of ``BUILDS``; None if it is not known.
    genes, chromosome, start, end
        Each gene's name, its chromosome from 1 to 24, and its first and last base.
    strand
        1, -1, or 0 if it is not known.

    Examples
    --------
    >>> from oncowalk.loader.gene_features import read_features
    >>> table = [("gene", "chr", "start", "end"), ("MYC", 8, 127735434, 127742951)]
    >>> [it.build for it in Coordinates.in_features(read_features(table, build="hg38").value)]
    ['GRCh38']
    """

    build: str | None
    genes: Names
    chromosome: Index
    start: Floats
    end: Floats
    strand: Floats

    def __len__(self) -> int:
        return len(self.genes)

    @classmethod
    def in_features(cls, features: GeneFeatures | None) -> list["Coordinates"]:
        """One for each build that the features give, and last, positions beside covariates."""
        if features is None:
            return []
        builds = [it for it in (*BUILDS, None) if place_column("start", it) in features.columns]
        found = (cls._of(features, build) for build in builds)
        return [it for it in found if len(it)]

    @classmethod
    def _of(cls, features: GeneFeatures, build: str | None) -> "Coordinates":
        columns = dict(zip(features.columns, features.values.T, strict=True))
        unknown = np.full(len(features), np.nan)
        number, start, end, strand = (
            columns.get(place_column(name, build), unknown) for name in PLACE_COLUMNS
        )
        rows = np.flatnonzero((number >= 1) & (number <= len(CHROMOSOMES)) & (start <= end))
        rows = rows[np.argsort(along_genome(number[rows], start[rows]), kind="stable")]
        chromosome = number[rows].astype(np.int32)
        if build is None and len(fitting := builds_fitting(chromosome, end[rows])) == 1:
            (build,) = fitting
        places = start[rows], end[rows], np.nan_to_num(strand[rows])
        return cls(build, features.genes[rows], chromosome, *places)

    @staticmethod
    def best(choices: Sequence["Coordinates"], genes: Names) -> "Coordinates | None":
        """Those that place most of these genes, where the build does not matter."""
        return max(choices, key=lambda it: it.places(genes).sum(), default=None)

    def places(self, genes: Names) -> Flags:
        """Which of these genes have a position."""
        return positions(genes, self.genes) >= 0

    @property
    def arm(self) -> Index:
        """2·chromosome for a short arm, and one more for a long one."""
        long = self.start > CENTROMERES[self.chromosome - 1]
        return (2 * self.chromosome + long).astype(np.int32)
