"""Artefacts among recurrent sites, in simulated cohorts with planted faults."""

import inspect
import json
import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Alterations, Inputs, names
from oncowalk.model.variants import CallFlag
from oncowalk.ranking import rank
from oncowalk.ranking.quality.site_constants import SITE_CONSTANTS, SiteConstants
from oncowalk.ranking.quality.sites import SITE_COLUMNS, find_artefacts
from tests.ranking import planted_faults as faults
from tests.ranking.simulated_cohorts import Design, alterations, gene_names

DESIGN = Design(4000, 150, 40, mutable_sites=0.05, oncogenes=3, suppressors=2, driven=0.2)
DRIVERS = set(gene_names(5))
MANUAL = Path(__file__).parents[2] / "docs" / "artefacts.md"


@cache
def clean(seed=0):
    inputs = DESIGN.draw(seed)
    calls = faults.with_reads(inputs.calls, np.random.default_rng(seed))
    return replace(inputs, alterations=(calls,))


@cache
def faulty(fault, seed=0):
    return fault(clean(seed).calls, clean(seed + 10).calls, np.random.default_rng(seed))


def table(calls, **options):
    return rank(replace(clean(), alterations=(calls,)), **options).table().set_index("gene")


def hits(table):
    return set(table.index[table["q_value"] < 0.1])


def at_hotspots(calls):
    return np.isin(calls.genes, gene_names(3))[calls.gene] & (calls.residue == 12)


@pytest.mark.parametrize("seed", range(3))
def test_a_clean_cohort_keeps_its_hotspots_and_draws_no_warning(seed):
    calls = clean(seed).calls
    found = find_artefacts([calls])
    assert at_hotspots(calls).sum() > 30
    assert not found.flags[0][at_hotspots(calls)].any()
    assert (found.flags[0] > 0).mean() < 0.005
    assert not any(finding.serious for finding in found.findings)


def test_one_hotspot_that_has_lost_its_other_allele_is_not_germline():
    calls = clean().calls
    there = at_hotspots(calls) & (calls.genes[calls.gene] == gene_names(1)[0])
    known = replace(calls.variants, vaf=np.where(there, 0.9, calls.variants.vaf))
    alone = replace(calls, variants=known).of_calls(there | ~np.isin(calls.gene, calls.gene[there]))
    assert not find_artefacts([alone]).flags[0].any()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("fault", "flag"),
    [(faults.germline_leak, CallFlag.GERMLINE_LIKE), (faults.batch, CallFlag.BATCH)],
)
def test_a_planted_fault_is_flagged_for_what_it_is(fault, flag, seed):
    calls, own = faulty(fault, seed), len(clean(seed).calls)
    found = find_artefacts([calls])
    assert (found.flags[0][own:] == flag).mean() > 0.9
    assert not found.flags[0][at_hotspots(calls)].any()
    word = flag.name.lower().replace("_", "-")
    assert any(finding.serious and word in finding.text for finding in found.findings)


@pytest.mark.parametrize("seed", range(3))
def test_a_small_cohorts_hotspots_do_not_pass_for_a_sort_of_artefact(seed):
    calls = replace(DESIGN, patients=20, burden=15, oncogenes=5, driven=0.4).draw(seed).calls
    assert at_hotspots(calls).sum() > 15
    assert not find_artefacts([calls]).flags[0][at_hotspots(calls)].any()


def test_a_batch_names_its_tumors_and_its_center():
    calls, own = faulty(faults.batch), len(clean().calls)
    tumors, known = np.unique(calls.sample[own:]), calls.variants
    center = len(known.words) + np.isin(calls.sample, tumors).astype(np.int32)
    known = replace(known, words=names([*known.words, "Here", "There"]), center=center)
    found = find_artefacts([replace(calls, variants=known)])
    assert [set(batch) for batch in found.batches] == [set(calls.samples.id[tumors])]
    assert re.fullmatch(r"A batch of 15 tumours .*, called at There\.", found.findings[-1].text)


@pytest.mark.parametrize("fault", [faults.germline_leak, faults.batch])
def test_the_ranking_leaves_out_what_count_all_takes_for_drivers(fault):
    counted, every = table(faulty(fault)), table(faulty(fault), count_all=True)
    false = sorted(hits(every) - DRIVERS)
    assert hits(counted) == DRIVERS
    assert len(false) > 10
    assert counted["flags"][false].str.match(r"\d+ calls (germline-like|batch)").mean() > 0.9
    assert set(counted["flags"][sorted(DRIVERS)]) == set(every["flags"]) == {""}


def test_protein_changes_stand_in_for_positions():
    calls = faulty(faults.batch)
    changes = names(f"p.X{residue}X" for residue in range(calls.residue.max() + 1))
    bare = replace(calls, variants=None, change=calls.residue, changes=changes)
    (flags,) = find_artefacts([bare]).flags
    assert (flags[len(clean().calls) :] > 0).mean() > 0.8
    assert not flags[at_hotspots(calls)].any()


def test_without_silent_calls_allele_fractions_still_tell():
    calls = faulty(faults.germline_leak)
    planted = np.arange(len(calls)) >= len(clean().calls)
    (flags,) = find_artefacts([calls.of_calls(calls.altering)]).flags
    assert (flags[planted[calls.altering]] > 0).mean() > 0.8
    assert not flags[at_hotspots(calls)[calls.altering]].any()


def test_the_order_of_rows_their_repetition_and_their_files_do_not_matter():
    calls, random = faulty(faults.germline_leak), np.random.default_rng(0)
    rows = random.permutation(np.r_[np.arange(len(calls)), random.integers(len(calls), size=2000)])
    whole = find_artefacts([calls])
    parts = find_artefacts([faults.taken(calls, part) for part in np.array_split(rows, 3)])
    assert np.array_equal(np.concatenate(parts.flags), whole.flags[0][rows])
    assert parts.sites.equals(whole.sites)


def test_the_table_counts_the_patients_of_each_flagged_site():
    calls = faulty(faults.batch)
    found = find_artefacts([calls])
    first = found.sites.iloc[0]
    there = (calls.genes[calls.gene] == first["gene"]) & (found.flags[0] > 0)
    there &= calls.variants.position == first["position"]
    assert first["patients"] == found.sites["patients"].max() == len(set(calls.sample[there]))
    assert first["vaf"] == pytest.approx(calls.variants.vaf[there].mean(), abs=1e-3)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_gene_says_what_it_lost_and_a_cohort_may_lose_everything():
    calls = Alterations.from_pairs([("A", "s1"), ("A", "s2"), ("A", "s3"), ("B", "s1")])
    flags = np.uint8([CallFlag.GERMLINE_LIKE, *[CallFlag.BATCH] * 3])
    found = rank(Inputs(alterations=(replace(calls, flags=flags),)), bootstrap=2).table()
    assert dict(zip(found["gene"], found["flags"], strict=True)) == {
        "A": "2 calls batch; 1 call germline-like",
        "B": "1 call batch",
    }
    assert set(found["q_value"]) == {1}
    assert np.isfinite(found["score"]).all()


CALLS = st.tuples(st.integers(0, 2), st.integers(0, 5), st.sampled_from(Kind), st.integers(0, 2))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(CALLS, min_size=1, max_size=60), st.booleans())
def test_any_small_cohort_gets_flags_and_a_lone_call_gets_none(rows, reads):
    calls = alterations("variants", gene_names(3), 6, *np.array(rows).T)
    calls = replace(calls, change=calls.residue, changes=names(["", "p.A1B", "p.A2B"]))
    if reads:
        calls = faults.with_reads(calls, np.random.default_rng(0))
    with np.errstate(divide="raise", invalid="raise"):
        found = find_artefacts([calls])
    assert tuple(found.sites) == SITE_COLUMNS
    for (gene, _, kind, residue), flag in zip(rows, found.flags[0], strict=True):
        carriers = {row[1] for row in rows if (row[0], *row[2:]) == (gene, kind, residue)}
        assert not flag or (len(carriers) > 1 and kind < Kind.AMPLIFICATION)


def test_the_manual_lists_every_constant_flag_and_column():
    text = MANUAL.read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\w+)` \| `(.*?)` \| (.*) \|$", text.split("## Constants")[1], re.M)
    defaults = SITE_CONSTANTS.model_dump(mode="json")
    meanings = re.findall(r'^    """(.*)\."""$', inspect.getsource(SiteConstants), re.MULTILINE)
    assert [(name, json.loads(value), meaning) for name, value, meaning in rows] == list(
        zip(defaults, defaults.values(), meanings, strict=True)
    )
    for word in (*CallFlag.words(np.uint8(list(CallFlag))), *SITE_COLUMNS):
        assert f"`{word}`" in text
