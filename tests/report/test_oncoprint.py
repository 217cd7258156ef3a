"""The oncoprint's blocks against the calls, cell by cell."""

from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Alterations, Samples, names
from oncowalk.workspace.report.alterations import counted_calls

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
    counted = counted_calls(alterations(calls), ranked, ranked)

    patients = [set() for _ in range(PATIENTS)]
    for gene, sample, kind in calls:
        if CLASSES[kind]:
            patients[sample // 2].add((GENES[gene], CLASSES[kind]))
    for kind in set(filter(None, CLASSES.values())):
        expected = [sum((gene, kind) in own for own in patients) for gene in ranked]
        assert list(counted.kinds.get(kind, [0] * len(ranked))) == expected

    columns = [set() for _ in range(PATIENTS)]
    for block in counted.blocks.itertuples():
        for column in columns[block.start : block.end]:
            column.add((block.gene, block.kind))
    drawn = [own - {(g, "Missense") for g, kind in own if kind == "Truncating"} for own in patients]
    assert Counter(map(frozenset, columns)) == Counter(map(frozenset, drawn))
    assert counted.covered == sum(map(bool, patients))
    first = [any(gene == counted.drawn[0] for gene, _ in column) for column in columns]
    assert first == sorted(first, reverse=True)
