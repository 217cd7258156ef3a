"""What a file says of each variant besides its effect, and why a call may be discounted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntFlag
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oncowalk.model.arrays import Index, Names, in_use, names, positions

TEXT_FIELDS = ("chromosome", "ref", "alt", "filter", "center")
NUMBER_FIELDS = ("position", "vaf", "depth", "population_frequency")


class CallFlag(IntFlag):
    """Why quality control takes a call for an artefact."""

    GERMLINE_LIKE = 1
    """Its site recurs at the allele fractions of an inherited variant."""
    LOW_FRACTION = 2
    """Its site recurs in a few reads of each tumour, as misread or misplaced reads do."""
    BATCH = 4
    """Its site recurs in tumours that share many other sites, silent ones among them."""
    REPEAT_INDEL = 8
    """The same in-frame indel recurs, as it does where a repeat is misaligned."""
    NOISY_SITE = 16
    """Its site recurs as the cohort's silent sites do, with nothing else to mark it."""

    @staticmethod
    def words(flags: NDArray[np.uint8]) -> Names:
        """Each call's flags as users read them, such as "germline-like"; "" for none."""
        every = range(int(flags.max(initial=0)) + 1)
        spelled = ("; ".join(it.name or "" for it in CallFlag if it & bits) for bits in every)
        return names(text.lower().replace("_", "-") for text in spelled)[flags]


@dataclass(frozen=True)
class Variants:
    """One entry for each call. The text fields are positions in ``words``, where "" is unknown.

    Parameters
    ----------
    chromosome, position
        Where it starts, as in a MAF: without "chr", counted from 1; 0 when unknown.
    ref, alt
        The alleles, as in a MAF: "-" for none.
    filter, center
        The caller's filter, and the sequencing centre.
    vaf, depth
        The share of the tumour's reads that show it (NaN when unknown), and their number (0).
    population_frequency
        Its highest frequency in a population database; NaN when unknown.
    """

    words: Names
    chromosome: Index
    position: Index
    ref: Index
    alt: Index
    filter: Index
    center: Index
    vaf: NDArray[np.float32]
    depth: Index
    population_frequency: NDArray[np.float32]

    @classmethod
    def unknown(cls, calls: int) -> "Variants":
        """For calls of which nothing is known."""
        none, nan = np.zeros(calls, dtype=np.int32), np.full(calls, np.nan, dtype=np.float32)
        return cls(names([""]), none, none, none, none, none, none, nan, none, nan)

    @classmethod
    def joined(cls, parts: Sequence["Variants"]) -> "Variants":
        """The entries of several files, over one list of words."""
        every = np.concatenate([part.words for part in parts])
        words = names(dict.fromkeys(every))
        ends = np.cumsum([len(part.words) for part in parts])
        moves = list(zip(np.split(positions(every, words), ends[:-1]), parts, strict=True))
        return cls(
            words,
            **{n: np.concatenate([to[getattr(it, n)] for to, it in moves]) for n in TEXT_FIELDS},
            **{n: np.concatenate([getattr(it, n) for it in parts]) for n in NUMBER_FIELDS},
        )

    def take(self, which: NDArray[Any]) -> "Variants":
        fields = (*TEXT_FIELDS, *NUMBER_FIELDS)
        return replace(self, **{name: getattr(self, name)[which] for name in fields})

    def compact(self) -> "Variants":
        """With only the words that it uses; the first stays, as it may stand for the unknown."""
        codes = {name: getattr(self, name) for name in TEXT_FIELDS}
        words, moved = in_use(self.words, np.zeros(1, dtype=np.int32), *codes.values())
        return replace(self, words=words, **{name: moved[it] for name, it in codes.items()})

    def text(self, field: str) -> Names:
        """One of the text fields, spelled out for each call."""
        return self.words[getattr(self, field)]
