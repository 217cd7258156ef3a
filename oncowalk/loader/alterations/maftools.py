"""The MAF objects that the R package maftools saves."""

from dataclasses import replace

from oncowalk.loader.alterations.calls import Calls
from oncowalk.loader.alterations.filters import Filters
from oncowalk.loader.alterations.variant_calls import variant_calls
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table

_VARIANTS = ("data", "maf.silent")
_SAMPLES = "variants.per.sample"
"""It lists the tumours with no variant too, and is maftools' own denominator."""


def is_maftools(stream: Stream) -> bool:
    return {*_VARIANTS, _SAMPLES} <= set(stream.slots)


def maftools_calls(stream: Stream, filters: Filters) -> Calls:
    calls = variant_calls(Table.open(stream.slot(*_VARIANTS)), filters)
    calls.tally.format = "maftools object"
    samples = Table.open(stream.slot(_SAMPLES))
    (listed,) = samples.read([samples.need("Tumor_Sample_Barcode")]).text
    return replace(calls, sequenced=tuple(listed.values))
