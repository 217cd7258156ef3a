"""Which rows of a variant table are left out: by the file's own marks, or on request."""

import re
from dataclasses import dataclass

import numpy as np

from oncowalk.errors import InputError
from oncowalk.loader.alterations.variant_table import VariantTable
from oncowalk.loader.table.accounting import Tally
from oncowalk.loader.table.columns import Column
from oncowalk.model import Flags
from oncowalk.model.variants import Variants

COMMON = 0.01
"""Hotspots of clonal haematopoiesis, such as JAK2 V617F, are in gnomAD at about 0.001."""

_NOT_SOMATIC = ("germline", "wildtype", "uncalled", "post-transcriptional modification")
_GERMLINE_FILTER = re.compile(r"\bgermline\b", re.IGNORECASE)
"""Not ``germline_risk``, which is a doubt and no verdict."""
_COMMON_FILTER = re.compile(r"\bcommon_(variant|in_gnomad)\b", re.IGNORECASE)
"""Not MC3's ``common_in_exac``, which marks JAK2 V617F too."""


def passes(filter: str) -> bool:
    return filter.upper() in ("PASS", ".", "")


@dataclass(frozen=True)
class Filters:
    """The options of ``read_alterations`` that choose among a tumour's variants."""

    pass_only: bool
    min_vaf: float | None
    min_depth: int | None
    max_population_frequency: float | None
    keep_filtered: bool = False

    def __post_init__(self) -> None:
        fractions = {
            "min-vaf": self.min_vaf,
            "max-population-frequency": self.max_population_frequency,
        }
        for option, value in fractions.items():
            if value is not None and not 0 <= value <= 1:
                raise InputError(f"--{option} must be from 0 to 1 (0.05 for 5%); got {value:g}.")
        if self.pass_only and self.keep_filtered:
            raise InputError("--pass-only and --keep-filtered contradict each other. Give one.")
        if self.min_depth is not None and self.min_depth < 0:
            raise InputError(f"--min-depth must be 0 or more; got {self.min_depth}.")

    def apply(self, table: VariantTable, details: Variants | None, tally: Tally) -> None:
        _drop_marked(table, tally)
        if details is not None:
            tally.drop(details.vaf == 0, "without a variant read")
            tally.drop(self._common(table, details), "common in the population")
        if self.pass_only:
            tally.drop(~table.text["filter"].where(passes), "that did not PASS")
        if details is not None and self.min_vaf:
            low = details.vaf < np.float32(self.min_vaf)
            _drop_low(low, np.isnan(details.vaf), "min-vaf", tally)
        if details is not None and self.min_depth:
            _drop_low(details.depth < self.min_depth, details.depth == 0, "min-depth", tally)
        tally.warnings += self.idle("filter" in table.present, details)

    def idle(self, has_filter: bool = False, details: Variants | None = None) -> list[str]:
        """A warning for each option given that the file has no column for."""
        known = details or Variants.unknown(0)
        lacking = {
            ("FILTER column", "pass-only"): self.pass_only and not has_filter,
            ("allele fractions", "min-vaf"): self.min_vaf and np.isnan(known.vaf).all(),
            ("read depths", "min-depth"): self.min_depth and not known.depth.any(),
            ("population frequencies", "max-population-frequency"): (
                self.max_population_frequency not in (None, 1)
                and np.isnan(known.population_frequency).all()
            ),
        }
        return [
            f"The file has no {what}, so --{option} left nothing out."
            for (what, option), lacks in lacking.items()
            if lacks
        ]

    def _common(self, table: VariantTable, details: Variants) -> Flags:
        """A frequency decides where there is one, since pipelines mark from 0.0004 up."""
        most = COMMON if self.max_population_frequency is None else self.max_population_frequency
        frequency = details.population_frequency
        marked = table.text["filter"].where(_COMMON_FILTER.search)
        marked |= table.text["gdc_filter"].where(lambda words: "common_in_" in words.lower())
        return (frequency > np.float32(most)) | (marked & np.isnan(frequency) & (most < 1))


def _drop_marked(table: VariantTable, tally: Tally) -> None:
    status, validation = table.text["status"], table.text["validation"]
    tally.drop(_says(validation, "invalid", "wildtype"), "that failed validation")
    tally.drop(_says(validation, "redacted"), "redacted")
    tally.drop(_says(status, "loh") | _says(validation, "loh"), "marked LOH")
    other = _says(status, *_NOT_SOMATIC) | _says(validation, "germline")
    if _says(status, "somatic").any():  # otherwise None only stands for an empty cell
        other |= _says(status, "none")
    tally.drop(other | table.text["filter"].where(_GERMLINE_FILTER.search), "not somatic")


def _says(column: Column, *words: str) -> Flags:
    return column.where(lambda word: word.lower() in words)


def _drop_low(low: Flags, unknown: Flags, option: str, tally: Tally) -> None:
    tally.drop(low & ~unknown, f"below --{option}")
    if (spared := np.count_nonzero(unknown & tally.kept)) and not unknown.all():
        tally.warnings.append(f"{spared:,} variants have no value for --{option}, and were kept.")
