"""The oncoprint's blocks and the lollipops against the calls, and what its tracks give away."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oncowalk.loader.domains import read_domains
from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Alterations, Clinical, Samples, names
from oncowalk.report.lollipop import lollipops
from oncowalk.workspace.report.alterations import counted_calls
from oncowalk.workspace.report.oncoprint import oncoprint

GENES, PATIENTS = ["A", "B", "C"], 5
CLASSES = {
    Kind.MISSENSE: "Missense",
    Kind.NONSENSE: "Truncating",
    Kind.SPLICE: "Truncating",
    Kind.AMPLIFICATION: "Amplified",
    Kind.SILENT: None,
}
# Each patient has two samples.
CALL = st.tuples(
    st.integers(0, 2), st.integers(0, 2 * PATIENTS - 1), st.sampled_from(list(CLASSES))
)


def alterations(calls):
    gene, sample, kind = np.array(calls, dtype=np.int32).T
    ids = range(2 * PATIENTS)
    samples = Samples(
        names(f"S{n}" for n in ids), names(f"P{n // 2}" for n in ids), np.zeros(len(ids), bool)
    )
    zeros = np.zeros_like(gene)
    return Alterations(
        "mixed",
        names(GENES),
        samples,
        gene,
        sample,
        kind.astype(np.int8),
        zeros,
        zeros,
        names([""]),
    )


@given(st.lists(CALL, min_size=1, max_size=25))
def test_the_columns_are_the_patients(calls):
    ranked = names(["C", "UNCALLED", "A", "B"])
    counted = counted_calls([alterations(calls)], pd.DataFrame({"gene": ranked}), len(ranked))

    patients = [set() for _ in range(PATIENTS)]
    for gene, sample, kind in calls:
        if CLASSES[kind]:
            patients[sample // 2].add((GENES[gene], CLASSES[kind]))
    for kind in set(filter(None, CLASSES.values())):
        expected = [sum((gene, kind) in own for own in patients) for gene in ranked]
        assert list(counted.kinds.get(kind, [0] * len(ranked))) == expected

    columns = [set() for _ in range(PATIENTS)]
    for block in counted.oncoprint.blocks.itertuples():
        for column in columns[block.start : block.end]:
            column.add((block.gene, block.kind))
    drawn = [own - {(g, "Missense") for g, kind in own if kind == "Truncating"} for own in patients]
    assert Counter(map(frozenset, columns)) == Counter(map(frozenset, drawn))
    assert counted.oncoprint.covered == sum(map(bool, patients))
    first = [any(gene == counted.oncoprint.genes[0] for gene, _ in column) for column in columns]
    assert first == sorted(first, reverse=True)


def drawn(rows, columns, order=None):
    """The oncoprint of patients with a gene, a burden and clinical values, named in some order."""
    ids = [f"P{n:03}" for n in order or range(len(rows))]
    pairs = [(gene, id) for id, (gene, *_) in zip(ids, rows, strict=True)]
    pairs += [(f"X{n}", id) for id, row in zip(ids, rows, strict=True) for n in range(row[1])]
    values = {name: [row[place] for row in rows] for place, name in enumerate(columns, 2)}
    tiers = np.zeros(len(GENES), dtype=np.intp)
    return oncoprint(Alterations.from_pairs(pairs), names(GENES), tiers, Clinical.of(values, ids))


def cells(found):
    """A row for each patient, with what each track shows."""
    table = pd.DataFrame("", range(len(found.burden)), found.tracks["track"].unique())
    for track, value, start, end in found.tracks.to_numpy():
        table.loc[start : end - 1, track] = value
    return table


@settings(max_examples=20)
@given(st.integers(0, 10_000), st.integers(10, 90))
def test_tracks_single_no_one_out_and_ids_do_not_show_in_the_order(seed, patients):
    random = np.random.default_rng(seed)
    value = lambda *shares: random.choice(["u", "v", "w", None], p=shares)  # noqa: E731
    rows = [
        (
            random.choice(GENES),
            random.geometric(0.3),
            value(0.5, 0.4, 0.05, 0.05),
            value(0.6, 0.38, 0, 0.02),
        )
        for _ in range(patients)
    ]
    found = drawn(rows, ["stage", "site"])
    shown = cells(found)
    assert min(Counter(map(tuple, shown.to_numpy())).values()) >= 5
    assert min(Counter(found.burden).values()) >= 5
    for track, values in shown.items():
        true = Counter(row[2 + (track == "site")] for row in rows)
        assert not Counter(values[values != ""]) - true

    renamed = drawn(rows, ["stage", "site"], random.permutation(patients).tolist())
    pd.testing.assert_frame_equal(cells(renamed), shown)
    pd.testing.assert_frame_equal(renamed.blocks, found.blocks)
    assert renamed.burden.tolist() == found.burden.tolist()


def test_a_track_stays_with_its_patients():
    rows = [("A", 30, "early")] * 8 + [("B", 0, "late")] * 12
    found = drawn(rows, ["stage"])
    assert found.blocks[["gene", "start", "end"]].values.tolist() == [["B", 0, 12], ["A", 12, 20]]
    assert cells(found)["stage"].tolist() == ["late"] * 12 + ["early"] * 8
    assert found.burden.tolist() == [1] * 12 + [31] * 8


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("visit", ["2019-03-04", "2019-04-05"]),
        ("visit", ["4/3/19", "5/4/19"]),
        ("birth month", ["May", "June"]),
        ("Plate ID", ["A", "B"]),
        ("race", ["A", "B"]),
        ("remark", ["a word " * 9, "none"]),
        ("dose", [0.5, 1.5]),
        ("stage", ["I", "II", None]),
        ("place", list("ABCDEFGHIJ")),
    ],
)
def test_only_a_few_well_filled_categories_make_a_track(name, values):
    rows = [("A", 1, value, "FM"[n % 2]) for n in range(2) for value in values * 6]
    assert set(drawn(rows, [name, "sex"]).tracks["track"]) == {"sex"}


def test_a_lollipop_counts_patients_and_names_only_what_recurs():
    # Samples 0 and 1 are one patient's.
    variants = [(0, 12, 1), (1, 12, 1), (2, 12, 1), (4, 12, 2), (6, 61, 3), (8, 0, 0)]
    calls = alterations(
        [(0, sample, Kind.MISSENSE) for sample, *_ in variants] + [(1, 0, Kind.SILENT)]
    )
    residue, change = np.array([*variants, (0, 5, 0)]).T[1:]
    calls = replace(
        calls, residue=residue, change=change, changes=names(["", "p.G12D", "p.G12V", "p.Q61H"])
    )
    rows = [("A", "Ras", 5, 165), ("A", "Small", 10, 20), ("B", "Other", 1, 9)]
    domains = read_domains([("gene", "domain", "start", "end"), *rows]).value
    found = lollipops(calls, names(GENES), domains)
    sites = found["sites"][["gene", "residue", "patients", "changes", "label"]]
    assert sites.values.tolist() == [["A", 12, 3, "G12D", "G12D"], ["A", 61, 1, "", ""]]
    assert found["domains"]["name"].tolist() == ["Ras"]
    assert found["proteins"][["gene", "unplaced"]].values.tolist() == [["A", 1]]
