"""The default method on real call sets with faults, and on real hotspots."""

import numpy as np
import pytest

from oncowalk.ranking.quality.sites import find_artefacts
from tests.ranking import tcga_cohorts as tcga
from tests.ranking.noisy_cohorts import FIREHOSE, firehose, hits, listed, ranked
from tests.ranking.planted_faults import silent_null

pytestmark = [pytest.mark.usefixtures("data"), pytest.mark.slow]


def test_the_firehose_sets_give_their_known_drivers_and_little_else():
    tables = {name: ranked(firehose(name)) for name in FIREHOSE}
    found = [gene in listed() for table in tables.values() for gene in hits(table)]
    assert found.count(False) <= 25
    assert found.count(True) >= 58
    for name, drivers in {
        "ACC": {"TP53", "CTNNB1", "MEN1"},
        "COAD": {"TP53", "APC", "KRAS"},
        "STAD": {"TP53", "PIK3CA", "ARID1A", "KRAS"},
        "TGCT": {"KIT", "KRAS", "NRAS"},
    }.items():
        assert drivers <= hits(tables[name][:5])
    assert "DCP1A" not in hits(tables["ACC"])  # five frameshifts within 12 bases, in one tumour
    assert "deep-reading" in tables["COAD"].set_index("gene")["flags"]["TP53"]


def test_fifty_tumours_of_a_deeply_read_cohort_keep_their_commonest_drivers():
    calls, random = firehose("COAD"), np.random.default_rng(0)
    for _ in range(3):
        few = calls.of_samples(np.isin(np.arange(367), random.choice(367, 50, replace=False)))
        assert {"APC", "KRAS", "TP53"} <= hits(ranked(few))


def test_each_fault_gets_its_own_flag():
    for name, gene, flag in (
        ("ACC", "LRIG1", "germline-like"),
        ("STAD", "KRT75", "batch"),
        ("COAD", "TXNDC2", "repeat-indel"),
        ("TGCT", "TVP23C", "low-fraction"),
    ):
        sites = find_artefacts([firehose(name)]).sites
        assert sites["flag"][sites["gene"] == gene].iloc[0] == flag


@pytest.mark.parametrize("name", ["ACC", "COAD"])
def test_silent_calls_relabeled_as_missense_give_hardly_a_hit(name):
    calls = silent_null(firehose(name), np.random.default_rng(0))
    assert len(hits(ranked(calls))) <= 2
    assert len(hits(ranked(calls, count_all=True))) > 30


@pytest.mark.parametrize(
    ("name", "gene", "residue"), [("THCA", "BRAF", 600), ("GBM", "IDH1", 132), ("GBM", "EGFR", 289)]
)
def test_real_hotspots_are_kept_even_beside_a_noisy_file(name, gene, residue):
    calls = tcga.cohort(name).calls
    there = (calls.genes[calls.gene] == gene) & (calls.residue == residue)
    assert there.sum() > 20
    for others in ([], [firehose("ACC")]):
        assert not find_artefacts([calls, *others]).flags[0][there].any()
