"""A patient counts for a gene only if an assay covered it."""

from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Alterations, Samples, names
from oncowalk.model.coverage import frequency

GENES, PATIENTS = ["A", "B", "C"], list("pqrstu")
FILE = st.tuples(
    st.sampled_from([Kind.MISSENSE, Kind.DELETION]),
    st.sets(st.sampled_from(PATIENTS), min_size=1),
    st.none() | st.sets(st.sampled_from(GENES), min_size=1),
    st.sets(st.tuples(st.sampled_from(GENES), st.sampled_from(PATIENTS)), max_size=9),
)


def as_calls(kind, patients, panel, pairs):
    ids = sorted(patients)
    ends = np.array([(GENES.index(g), ids.index(p)) for g, p in pairs], np.int32).reshape(-1, 2)
    none = np.zeros(len(ends), np.int32)
    return replace(
        Alterations.from_pairs([("A", "p")], kind),
        genes=names(GENES),
        samples=Samples(names(ids), names(ids), np.zeros(len(ids), bool)),
        gene=ends[:, 0],
        sample=ends[:, 1],
        kind=np.full(len(ends), kind, np.int8),
        residue=none,
        change=none,
        panel=panel and np.isin(GENES, list(panel)),
    )


@given(st.lists(FILE, min_size=1, max_size=4))
def test_the_frequency_is_among_those_whom_the_most_telling_assay_covers(drawn):
    files = [
        (kind, who, panel, [(g, p) for g, p in sorted(pairs) if p in who and g in (panel or GENES)])
        for kind, who, panel, pairs in drawn
    ]
    found = frequency([as_calls(*file) for file in files], names(GENES))
    for gene, altered, assayed in zip(GENES, *found, strict=True):
        anywhere = {p for *_, pairs in files for g, p in pairs if g == gene}
        choices = {}
        for kind in {file[0] for file in files}:
            own = [file for file in files if file[0] == kind and gene in (file[2] or GENES)]
            if covered := set().union(*(file[1] for file in own)):
                hit = {p for *_, pairs in own for g, p in pairs if g == gene}
                test = stats.binomtest(len(hit), len(covered))
                low = test.proportion_ci(2 * stats.norm.cdf(2) - 1, "wilson").low
                rank = (round(low, 9), len(covered))
                choices.setdefault(rank, []).append((len(anywhere & covered), len(covered)))
        assert (altered, assayed) in (choices[max(choices)] if choices else [(0, 0)])


def test_a_few_arrays_do_not_take_the_denominator_from_many_exomes():
    exomes = Alterations.from_pairs(("A" if n < 69 else "B", f"e{n}") for n in range(150))
    arrays = Alterations.from_pairs([("AB"[n % 2], f"a{n}") for n in range(8)], Kind.DELETION)
    assert [it.tolist() for it in frequency([exomes, arrays], names(["A"]))] == [[69], [150]]
