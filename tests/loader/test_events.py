"""Each event counts once, however many rows a file spends on it."""

import random

import pytest

from oncowalk.loader.alterations import read_alterations
from oncowalk.model import AlterationKind
from oncowalk.model.variants import NUMBER_FIELDS, TEXT_FIELDS
from tests.loader.files import variant_table

ADJACENT = "joined to an adjacent base"


def read(tmp_path, **columns):
    return read_alterations(variant_table(tmp_path, **{"gene": "BRAF", **columns}))


def changes(value):
    return sorted(value.changes[value.change])


def alleles(value):
    it = value.details
    return sorted(zip(it.position, it.text("ref"), it.text("alt"), strict=True))


def everything(value):
    columns = [
        value.genes[value.gene],
        value.samples.id[value.sample],
        value.kind,
        value.residue,
        value.changes[value.change],
        *(value.details.text(name) for name in TEXT_FIELDS),
        *(getattr(value.details, name) for name in NUMBER_FIELDS),
    ]
    return sorted(map(str, zip(*columns, strict=True)))


def test_transcripts_give_the_most_severe_consequence_in_each_gene(tmp_path):
    loaded = read(
        tmp_path,
        gene=["CDKN2A", "CDKN2A", "CDKN2A", "MTAP"],
        effect=["Intron", "Nonsense_Mutation", "Missense_Mutation", "Intron"],
        HGVSp_Short=["", "p.R58*", "p.P72L", ""],
        pos="21971186",
    )
    assert changes(loaded.value) == ["", "p.R58*"]
    assert loaded.account.dropped == {"repeats": 2}


def test_tumors_at_a_hotspot_get_the_same_residue(tmp_path):
    typed = ["p.V640E", "p.V600E", "p.V600E"]
    value = read(tmp_path, sample=["A", "A", "B"], HGVSp_Short=typed, pos="9").value
    assert value.residue.tolist() == [600, 600]


def test_aliquots_and_callers_give_the_deepest_row_that_passed(tmp_path):
    value = read(
        tmp_path,
        sample=["TCGA-AA-0001-01A-11D", "TCGA-AA-0001-01B-21W", "TCGA-AA-0001-01A-11D"],
        chr=["7", "chr7", "7"],
        pos=[101, 100, 101],
        ref=["T", "AT", "T"],
        alt=["-", "A", "-"],
        t_depth=[50, 80, 200],
        FILTER=["PASS", "PASS", "oxog"],
    ).value
    assert value.details.depth.tolist() == [80]


@pytest.mark.parametrize(
    ("columns", "count"),
    [
        ({"HGVSp_Short": ["p.V600E", "V600E"]}, 1),
        ({"HGVSp_Short": "p.V600E", "pos": [7, "NA"]}, 1),
        ({"HGVSp_Short": "p.V600E", "sample": ["A", "B"]}, 2),
        ({"HGVSp_Short": ["p.V600E", "p.V600K"]}, 2),
        ({"HGVSp_Short": ["p.?", "p.?"]}, 2),
        ({"HGVSp_Short": ["", ""], "pos": [-1, -1]}, 2),
        ({"pos": "7", "chr": ["X", "Y"]}, 2),
        ({"pos": "7", "ref": "C", "alt": ["A", "T"]}, 2),
        ({"pos": [7, 8]}, 1),
        ({"pos": [7, 9]}, 2),
        ({"pos": [7, 8], "sample": ["A", "B"]}, 2),
        ({"pos": [7, 8], "chr": ["1", "2"]}, 2),
        ({"pos": [7, 8], "gene": ["A1", "B1"]}, 2),
        ({"pos": [7, 8], "effect": ["Silent", "Frame_Shift_Del"]}, 2),
        ({"pos": [7, 8], "ref": "C", "alt": ["T", "-"]}, 2),
        ({"pos": [7, 8], "t_vaf": [0.45, 0.06]}, 2),
        ({"pos": [7, 8], "t_vaf": [0.45, "NA"]}, 1),
        ({"pos": [7, 8], "t_alt_count": [5, 2], "t_depth": "12"}, 1),
        ({"pos": [7, 8], "t_alt_count": [500, 200], "t_depth": "1200"}, 2),
        ({"pos": [7, 8], "t_alt_count": [5000, 4600], "t_depth": "12000"}, 1),
    ],
)
def test_two_rows_are_one_event_or_two(tmp_path, columns, count):
    assert len(read(tmp_path, rows=2, **columns).value) == count


def test_the_bases_of_a_codon_become_one_change(tmp_path):
    typed = ["p.V600M", "p.V600E"]
    loaded = read(tmp_path, pos=[137, 136], ref=["C", "A"], alt="T", HGVSp_Short=typed)
    assert alleles(loaded.value) == [(136, "AC", "TT")]
    assert (changes(loaded.value), loaded.value.residue.tolist()) == (["p.V600?"], [600])
    assert loaded.account.dropped == {ADJACENT: 1}


def test_a_run_across_codons_takes_its_most_severe_row(tmp_path):
    value = read(
        tmp_path,
        pos=[12, 10, 11],
        ref=["G", "A", "C"],
        alt="T",
        effect=["Nonsense_Mutation", "Silent", "Missense_Mutation"],
        HGVSp_Short=["p.E5*", "p.A4A", "p.E5D"],
    ).value
    assert alleles(value) == [(10, "ACG", "TTT")]
    assert (value.kind.tolist(), changes(value)) == ([AlterationKind.NONSENSE], ["p.E5*"])


def test_a_caller_that_reports_the_whole_change_is_believed(tmp_path):
    value = read(
        tmp_path,
        pos=[136, 137, 136],
        ref=["A", "C", "AC"],
        alt=["T", "T", "TT"],
        HGVSp_Short=["p.V600E", "p.V600M", "p.V600K"],
    ).value
    assert (alleles(value), changes(value)) == ([(136, "AC", "TT")], ["p.V600K"])


@pytest.mark.parametrize("seed", range(10))
def test_repeating_and_shuffling_rows_changes_nothing(seed):
    draw = random.Random(seed)
    choices = {
        "gene": ["TP53", "KRAS"],
        "sample": ["A", "B", "C"],
        "effect": ["Silent", "Missense_Mutation", "Missense_Mutation", "Nonsense_Mutation"],
        "HGVSp_Short": ["p.A1V", "p.A1T", "p.G2D"],
        "pos": ["NA", *map(str, range(1, 14))],
        "ref": ["C", "C", "CC"],
        "alt": ["T", "A", "TT", "-"],
        "t_alt_count": ["0", "4", "30", "NA"],
        "t_depth": ["60", "90"],
        "FILTER": ["PASS", "oxog", "wga"],
        "Center": ["one", "two"],
    }
    rows = [tuple(map(draw.choice, choices.values())) for _ in range(150)]
    more = rows + draw.choices(rows, k=150)
    draw.shuffle(more)
    first, second = (read_alterations([tuple(choices), *table]) for table in (rows, more))
    assert {"repeats", ADJACENT} <= set(first.account.dropped)
    assert everything(first.value) == everything(second.value)
    assert (second.account.read, second.account.kept) == (300, len(second.value))
