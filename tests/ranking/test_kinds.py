"""The sets of alteration kinds. A new kind fails here until it has been given a place."""

from oncowalk.model import AlterationKind as Kind
from oncowalk.model.alterations import ALTERING, COPY_NUMBER, FUSIONS, POINT_VARIANTS, UNCLASSIFIED
from oncowalk.ranking.driver_model.screens import BY_SEVERITY


def test_the_stored_codes_are_unchanged():
    stored = """NONCODING SILENT MISSENSE INFRAME NONSENSE FRAMESHIFT SPLICE NONSTOP START_LOST
        AMPLIFICATION DELETION UNSPECIFIED FUSION"""
    assert [Kind[name] for name in stored.split()] == list(range(13))


def test_every_kind_belongs_to_one_screen_of_the_driver_model():
    assert sorted([*POINT_VARIANTS, *COPY_NUMBER, *FUSIONS, *UNCLASSIFIED]) == sorted(Kind)


def test_only_silent_and_noncoding_calls_leave_a_gene_unaltered():
    assert set(Kind) - ALTERING == {Kind.NONCODING, Kind.SILENT}


def test_every_altering_kind_has_a_severity():
    assert sorted(BY_SEVERITY) == sorted(ALTERING)
