"""Evidence from gains, losses and fusions, where genes have positions."""

from dataclasses import replace

import numpy as np
import pytest

from oncowalk.analyses.layers import layers_of
from oncowalk.analyses.neighbors import possible_neighbors
from oncowalk.loader.alterations import read_alterations
from oncowalk.loader.genes import read_catalog
from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Alterations, GeneFeatures, Inputs, names
from oncowalk.ranking import rank
from tests.ranking.simulated_cohorts import alterations, gene_names

SIZE, ARM, PATIENTS = 4000, 200, 150
GENES = gene_names(SIZE)


def features(long=()):
    """Twenty long arms, with a gene of 30 kb every 200 kb, all on one strand."""
    number = np.arange(SIZE)
    start = 13e7 + number % ARM * 2e5
    end = start + np.where(np.isin(number, long), 1.9e6, 3e4)
    columns = names(["chromosome", "start", "end", "strand", "coding_length"])
    values = [number // ARM + 1, start, end, np.ones(SIZE), np.full(SIZE, 1500)]
    return GeneFeatures(GENES, columns, np.column_stack(values))


def copy_number(spans, kind=Kind.AMPLIFICATION, seed=0):
    """Each span is a patient, a first and a last gene; every patient has two more at random."""
    random, called = np.random.default_rng(seed), np.zeros((SIZE, PATIENTS), dtype=bool)
    starts = random.integers(SIZE, size=2 * PATIENTS)
    chance = [(n // 2, at, at + random.geometric(0.1)) for n, at in enumerate(starts)]
    for patient, first, last in [*spans, *chance]:
        called[first : last + 1, patient] = True
    return alterations("copy-number", GENES, PATIENTS, *np.nonzero(called), kind)


def fusions(planted, seed=0):
    """Each is a 5' gene, a 3' gene and a patient; every patient has two more at random."""
    random = np.random.default_rng(seed)
    rates = random.lognormal(size=SIZE)
    ends = random.choice(SIZE, (2 * PATIENTS, 2), p=rates / rates.sum())
    chance = [(a, b, n // 2) for n, (a, b) in enumerate(ends) if a != b]
    tumors = copy_number([]).samples.id
    return Alterations.from_fusions(
        [(GENES[a], GENES[b], tumors[n]) for a, b, n in planted + chance]
    )


def ranked(*files, **given):
    inputs = Inputs(alterations=files, **{"features": features()} | given)
    return rank(inputs).table().set_index("gene")


def confident(table):
    return table.index[(table["q_value"] < 0.1) | (table["call"] == "driver")].tolist()


def peak(center, patients=30):
    reach = np.random.default_rng(1).geometric(0.5, (patients, 2)) - 1
    return [(n, center - left, center + right) for n, (left, right) in enumerate(reach)]


def recurrent(five, three, patients):
    return [(five, three, n) for n in patients]


def on_panels():
    """Two panels. An arm's three genes are each called in only some patients who gained it."""
    random = np.random.default_rng(0)
    called = random.random((SIZE, PATIENTS)) < 0.005
    called[[400, 450, 500], :30] = random.random((3, 30)) < 0.6
    called[1000, 35:70] = True
    files = []
    for half, last in enumerate((SIZE, SIZE - 500)):
        panel = (np.arange(SIZE) % 10 == 0) & (np.arange(SIZE) < last)
        cells = np.nonzero(called & panel[:, None])
        calls = alterations("copy-number", GENES, PATIENTS, *cells, Kind.AMPLIFICATION)
        files.append(replace(calls, panel=panel).of_samples(np.arange(PATIENTS) % 2 == half))
    return files


def rearranged():
    files = copy_number(peak(500), Kind.DELETION), fusions(recurrent(900, 2100, range(9)))
    return Inputs(alterations=files, features=features())


@pytest.mark.parametrize(
    ("kind", "role"), [(Kind.AMPLIFICATION, "oncogene"), (Kind.DELETION, "suppressor")]
)
def test_the_gene_that_all_focal_events_cover_drives_them(kind, role):
    table = ranked(copy_number(peak(500), kind))
    assert confident(table) == [GENES[500]]
    assert table.iloc[0]["role"] == role


def test_genes_that_no_event_parts_share_one_probability_and_name_each_other():
    calls = copy_number([(n, 500 - n % 5, 503 + n // 5) for n in range(30)])
    ranking = rank(Inputs(alterations=(calls,), features=features()))
    table = ranking.table().set_index("gene")
    assert confident(table) == []
    assert np.ptp(table["probability"][GENES[500:504]]) < 0.01
    assert table["probability"][GENES[498:506]].sum() > 0.9
    assert table["flags"][GENES[500]].startswith("shares its gain with ")
    assert GENES[501] in table["flags"][GENES[500]]
    assert GENES[501] in ranking.notes[-1]


@pytest.mark.parametrize("kind", [Kind.AMPLIFICATION, Kind.DELETION])
def test_events_with_the_same_ends_may_be_inherited_and_make_no_driver(kind):
    table = ranked(copy_number([(n, 500, 503) for n in range(40)], kind))
    assert table["probability"].max() < 0.1


def test_shallow_events_single_out_a_gene_but_alter_none():
    deep = copy_number([(0, 499, 501), (1, 500, 500)], Kind.DELETION)
    spans = [(n, 500 - 2 * (n % 8), 500 + 2 * (n // 8)) for n in range(2, 66)]
    shallow = copy_number(spans, Kind.LOSS, seed=1)
    assert not len(shallow.altered_genes)
    assert ranked(deep)["probability"][GENES[500]] < 0.1
    table = ranked(deep, shallow)
    assert table["probability"].idxmax() == GENES[500]
    assert table["probability"][GENES[498:503]].sum() > 0.8


def test_events_that_stop_at_an_arms_end_make_no_driver_of_its_last_gene():
    table = ranked(copy_number([(n, 599 - 3 * n, 599) for n in range(10)], Kind.DELETION))
    assert table["probability"].max() < 0.1


@pytest.mark.parametrize("placed", [False, True])
def test_a_panels_genes_that_are_gained_together_are_one_event(placed):
    table = ranked(*on_panels(), features=features() if placed else None)
    assert table["call"][GENES[1000]] == "driver"
    assert 0.5 < table["probability"][GENES[[400, 450, 500]]].sum() < 1.05


@pytest.mark.parametrize("by_bands", [False, True])
def test_an_arm_level_event_makes_no_driver_even_of_a_seed(by_bands):
    arms = copy_number([(n, 400 + n % 7, 599) for n in range(90)])
    given = {"seeds": GENES[[500]]}
    if by_bands:
        rows = [
            (f"HGNC:{n}", gene, f"{n // ARM + 1}q{11 + n % ARM // 20}")
            for n, gene in enumerate(GENES)
        ]
        catalog = read_catalog([("hgnc_id", "symbol", "location"), *rows]).value
        given |= {"features": None, "catalog": catalog}
    table = ranked(arms, **given)
    assert confident(table) == []
    assert table["probability"].max() < 0.2


def test_a_focal_peak_is_found_on_an_arm_that_is_often_gained():
    arms = [(n, 400, 599) for n in range(40, 130)]
    assert confident(ranked(copy_number(arms + peak(500)))) == [GENES[500]]


def test_deletions_within_a_giant_gene_are_a_fragile_site():
    losses = copy_number([(n, 500, 500) for n in range(30)], Kind.DELETION)
    assert ranked(losses, features=features(long=[500]))["probability"][GENES[500]] < 0.1


@pytest.mark.parametrize("seed", range(3))
def test_chance_events_make_no_driver(seed):
    assert confident(ranked(copy_number([], seed=seed), fusions([], seed))) == []


def test_a_recurrent_pair_is_one_event_that_its_genes_share():
    table = ranked(fusions(recurrent(900, 2100, range(20))))
    five, three = table["probability"][GENES[[900, 2100]]]
    assert (five + three, three > five) == (pytest.approx(1, abs=0.02), True)
    assert GENES[900] not in confident(table)


def test_a_gene_with_several_partners_takes_the_credit():
    planted = [
        (five, 2100, 5 * n + m) for n, five in enumerate((900, 1500, 3000)) for m in range(5)
    ]
    table = ranked(fusions(planted))
    assert confident(table) == [GENES[2100]]
    assert table["fusion_part"].idxmax() == GENES[2100]


def test_a_pair_that_recurs_out_of_frame_is_driven_by_its_second_gene():
    def chance(frames):
        rows = [("A--B", f"s{n}", frames[n % 2]) for n in range(20)]
        calls = read_alterations([("Fusion", "Sample", "Frame"), *rows]).value
        return ranked(calls, fusions([]))["probability"]["B"]

    assert chance(["in frame", "unknown"]) < 0.8
    assert chance(["in frame", "out of frame"]) > 0.95


def test_a_call_counts_only_its_own_sort_of_evidence_and_a_fusion_has_one_driver():
    planted = [(900, 2100, n) for n in range(20)] + [(1500, 2100, n) for n in range(20, 26)]
    planted += [(900, 3000, n) for n in range(30, 36)] + [(700, 500, 0)]
    files = copy_number(peak(500), Kind.DELETION), fusions(planted)
    table = rank(Inputs(alterations=files, features=features())).calls.table()
    chance = table.groupby(["gene", "kind", "protein_change"])["probability"].mean()
    assert chance[GENES[500], "deletion"].item() > 0.9
    assert chance[GENES[500], "fusion"].max() < 0.1
    pair = chance[:, "fusion", f"{GENES[900]}::{GENES[2100]}"]
    assert (len(pair), pair.idxmax()) == (2, GENES[2100])
    assert pair.sum() <= 1 + 1e-9


def test_a_read_through_is_no_evidence_but_a_tandem_duplication_is():
    forward, backward = (
        ranked(fusions(recurrent(*pair, range(40))))["probability"][GENES[900:902]].sum()
        for pair in ((900, 901), (901, 900))
    )
    assert forward < 0.05
    assert backward > 0.95


def test_fusions_within_amplicons_are_no_evidence():
    gains = copy_number([(n, 880, 920) for n in range(20)])
    table = ranked(gains, fusions(recurrent(890, 910, range(20))))
    assert table["fusion_part"][GENES[[890, 910]]].max() < 0.5


def test_the_genes_of_a_fusion_are_no_co_occurring_pair():
    calls = Alterations.from_fusions([("A", "B", "s1"), *(("A", "C", f"t{n}") for n in range(9))])
    layers = layers_of([calls], calls.genes, calls.patients[0])
    found = possible_neighbors(layers, np.arange(3), np.arange(3))
    assert (found[0, 1], found[1, 2]) == (True, False)


@pytest.mark.parametrize("name", ["PRAD", "THCA"])
def test_tcga_fusions_bring_their_known_drivers(data, name):
    path = data / "cohorts/tcga_fusions_gao2018.tsv.gz"
    calls = read_alterations(path, cancer_type=name).value
    variants = read_alterations(data / f"mutations/{name}.maf.gz").value
    table = ranked(variants, calls, features=None)
    if name == "PRAD":
        assert table.index[0] == "ERG"
    else:
        assert (table["call"]["RET"], table["call"]["CCDC6"]) == ("driver", "")
