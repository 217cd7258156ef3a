"""The sets of alteration kinds. A new kind fails here until it has been given a place."""

from oncowalk.model import AlterationKind as Kind
from oncowalk.model.alterations import (
    ALTERING,
    COPY_NUMBER,
    FUSIONS,
    POINT_VARIANTS,
    SHALLOW,
    UNCLASSIFIED,
)
from oncowalk.ranking.driver_model.screens import BY_SEVERITY


def test_the_stored_codes_are_unchanged():
    stored = """NONCODING SILENT MISSENSE INFRAME NONSENSE FRAMESHIFT SPLICE NONSTOP START_LOST
        AMPLIFICATION DELETION UNSPECIFIED FUSION GAIN LOSS"""
    assert [Kind[name] for name in stored.split()] == list(range(15))


def test_every_kind_belongs_to_one_screen_of_the_driver_model():
    placed = [*POINT_VARIANTS, *COPY_NUMBER, *SHALLOW, *FUSIONS, *UNCLASSIFIED]
    assert sorted(placed) == sorted(Kind)


def test_only_silent_noncoding_and_shallow_calls_leave_a_gene_unaltered():
    assert set(Kind) - ALTERING == {Kind.NONCODING, Kind.SILENT, Kind.GAIN, Kind.LOSS}


def test_every_altering_kind_has_a_severity():
    assert sorted(BY_SEVERITY) == sorted(ALTERING)
