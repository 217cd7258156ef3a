"""Pathways and modules: what is planted is found, and what only looks like it is not."""

from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from oncowalk.analyses import modules, pathways
from oncowalk.analyses.gene_evidence import GeneEvidence
from oncowalk.analyses.numerics.folding import near_identical
from oncowalk.analyses.numerics.set_sums import sum_tails
from oncowalk.errors import InputError, MissingDataError
from oncowalk.loader.pathways import read_pathways
from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Alterations, GeneFeatures, Inputs, Network, names
from tests.analyses.cohorts import texts_of
from tests.ranking.simulated_cohorts import alterations
from tests.servers import cypher

SIZE, PATIENTS = 3000, 300
GENES = names(f"G{number:04}" for number in range(SIZE))
GENES[2900:] = [f"OR{number:03}" for number in range(100)]
DRIVER, WEAK, FAST, FAMILY = 0, range(10, 18), range(100, 160), range(2900, 3000)


@cache
def cohort(weak=6):
    """One strong driver, eight weak ones, and two groups whose every kind of call is commoner."""
    random = np.random.default_rng(3)
    length = random.integers(900, 2400, SIZE)
    length[WEAK] = 1500
    rate = length / 1000 * random.lognormal(0, 0.25, SIZE)
    rate[[*FAST, *FAMILY]] *= 2.5
    gene = np.repeat(np.arange(SIZE), random.poisson(rate))
    kind = random.choice(
        [Kind.SILENT, Kind.MISSENSE, Kind.NONSENSE], len(gene), p=[0.3, 0.65, 0.05]
    )
    selected = np.r_[np.full(120, DRIVER), np.repeat(WEAK, weak)]
    gene, kind = np.r_[gene, selected], np.r_[kind, np.full(len(selected), Kind.MISSENSE)]
    patient, residue = (
        random.integers(PATIENTS, size=len(gene)),
        random.integers(1, length[gene] // 3),
    )
    calls = alterations("variants", GENES, PATIENTS, gene, patient, kind, residue)

    sets = {
        f"With the driver {n}": [DRIVER, *random.choice(range(200, 2900), 9)] for n in range(50)
    }
    sets |= {f"Random {n}": random.choice(range(200, 2900), 20) for n in range(100)}
    sets |= {
        "<Weak>": [*WEAK, 20, 21],
        "Weak again": [*WEAK, 20, 21, 22],
        "Fast": FAST,
        "OR": FAMILY,
    }
    rows = [(name, GENES[gene]) for name, genes in sets.items() for gene in genes]
    edges = [*random.integers(SIZE, size=(6000, 2)), *((DRIVER, n) for n in range(10, SIZE, 15))]
    edges += [(a, b) for a in WEAK for b in WEAK if 0 < b - a < 3]
    edges += [*random.choice(FAMILY, (500, 2))]
    return Inputs(
        alterations=(calls,),
        features=GeneFeatures(GENES, names(["coding_length"]), length[:, None].astype(float)),
        network=Network.from_pairs(GENES[np.array(edges)]),
        other={"pathways": (read_pathways([("pathway", "gene"), *rows]).value,)},
    )


def sets_in(inputs, **options):
    return pathways.pathways(inputs, pathways.PathwaysOptions(**options))


def modules_in(inputs, **options):
    return modules.modules(inputs, modules.ModulesOptions(permutations=200, **options))


def test_only_the_weakly_selected_pathway_is_found():
    findings = sets_in(cohort())
    (found,) = pathways.found_in(findings.table).itertuples()
    assert (found.pathway, found.similar, found.tail_significant) == ("<Weak>", "Weak again", True)
    assert set(found.tail_genes.split(", ")) <= set(GENES[WEAK])
    assert 2 < found.ratio_low < found.ratio < found.ratio_high < 10
    calls = cohort().calls
    own = calls.altering & np.isin(calls.gene, [*WEAK, 20, 21])
    assert found.patients == len(set(calls.sample[own]))
    assert "<Weak>" in texts_of(pathways.ANALYSIS, findings)


def test_a_driver_counts_only_in_the_test_with_drivers():
    table = sets_in(cohort(), fold=False).table.set_index("pathway")
    own = table[table.index.str.startswith("With")]
    assert set(own["drivers"]) == {GENES[DRIVER]}
    assert own["ratio"].min() > 5 > 2.5 > own["tail_ratio"].max()
    assert table["folded_into"]["Weak again"] == "<Weak>"
    assert table["p_value"][["Fast", "OR"]].min() > 0.01


def with_sets(sets):
    rows = [(name, gene) for name, genes in sets.items() for gene in GENES[genes]]
    return replace(
        cohort(), other={"pathways": (read_pathways([("pathway", "gene"), *rows]).value,)}
    )


def test_a_set_named_after_an_unselected_gene_gives_way_or_is_marked():
    sets = {"Signaling by G0020": [*WEAK, 20], "G0010 complex": [*WEAK, 20, 21, 22, 23]}
    both = sets_in(with_sets(sets), fold=False)
    assert both.table["p_value"][0] > both.table["p_value"][1]
    assert both.table[["pathway", "misnamed", "folded_into"]].to_numpy().tolist() == [
        ["G0010 complex", False, ""],
        ["Signaling by G0020", True, "G0010 complex"],
    ]
    assert not any("Named after" in note for note in both.notes)
    alone = sets_in(with_sets({"Signaling by G0020": [*WEAK, 20]}))
    assert alone.table["significant"].item()
    assert alone.notes[-1].endswith("go by the leading genes: Signaling by G0020.")


@pytest.mark.slow
def test_a_module_is_not_named_after_a_gene_outside_it():
    inputs = with_sets({"Signaling by G0020": [*WEAK, 20], "G0010 complex": [*WEAK, 20, 21, 22]})
    findings = modules_in(inputs)
    assert findings.table["pathway"][0] == "G0010 complex"
    assert findings.notes[0].endswith(": 1 module.")


def test_a_panel_is_tested_on_its_own_genes():
    panel = replace(cohort().calls, panel=np.arange(SIZE) < 14).renamed(GENES)
    table = sets_in(replace(cohort(), alterations=(panel,))).table
    assert table[["pathway", "size"]].to_numpy().tolist() == [["<Weak>", 4]]


def test_a_deletion_of_many_neighbours_is_not_a_pathway():
    gene, patient = np.repeat(range(200, 220), 60), np.tile(range(60), 20)
    lost = alterations("copy-number", GENES, PATIENTS, gene, patient, Kind.DELETION)
    cluster = read_pathways([("pathway", "gene"), *(("Cluster", it) for it in GENES[200:220])])
    inputs = replace(
        cohort(), alterations=(cohort().calls, lost), other={"pathways": (cluster.value,)}
    )
    assert sets_in(inputs).table["p_value"].item() > 0.05


@pytest.mark.slow
def test_a_weak_module_is_found_beside_a_strong_hub():
    evidence = GeneEvidence.of(cohort())
    assert evidence.driver[WEAK].sum() < 3
    findings = modules_in(cohort())
    (found,) = findings.table.query("significant").itertuples()
    genes = set(found.genes.split(", "))
    assert len(genes & set(GENES[WEAK])) >= 7 and len(genes) <= 10
    assert (found.pathway, found.module) == ("<Weak>", "M1")
    calls = cohort().calls
    own = calls.altering & np.isin(GENES, list(genes))[calls.gene]
    each = pd.Series(calls.gene[own]).groupby(calls.sample[own]).nunique()
    assert (found.patients, found.exclusivity) == (len(each), (each == 1).mean())
    assert genes <= texts_of(modules.ANALYSIS, findings)
    assert findings.table.equals(modules_in(cohort()).table)


@pytest.mark.slow
def test_a_strong_hub_and_a_fast_family_make_no_module():
    assert not modules_in(cohort(weak=0)).table["significant"].any()


@pytest.mark.slow
def test_what_cannot_be_tested_is_explained():
    tiny = Inputs(alterations=(Alterations.from_pairs([("A", "s"), ("B", "t")]),))
    with pytest.raises(MissingDataError, match="load pathways"):
        sets_in(tiny)
    nothing = sets_in(replace(tiny, other=cohort().other))
    assert nothing.table.empty and "No set has 3 to 500" in nothing.notes[-1]
    with pytest.raises(MissingDataError, match="No edge"):
        modules_in(replace(tiny, network=cohort().network))
    assert modules_in(replace(tiny, network=Network.from_pairs(["AB"]))).table.empty
    for analysis in (pathways.ANALYSIS, modules.ANALYSIS):
        with pytest.raises(InputError, match="cannot exceed"):
            analysis.options.parse({"min_genes": 9, "max_genes": 8})


@settings(max_examples=25, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.integers(0, 9), st.integers(0, 1), st.booleans()), min_size=1, max_size=5)
)
def test_a_sum_has_the_tail_that_enumeration_gives(genes):
    score, stratum, member = map(np.array, zip(*genes, strict=True))
    draws = [sum(it) for it in product(*(score[stratum == own] for own in stratum[member]))]
    exact = [np.mean(np.array(draws) + shift >= score[member].sum()) for shift in (0, 2)]
    found = sum_tails(csr_array(member[None] * 1.0), score, stratum, np.array([[0.0, 2.0]]))
    assert found[0] == pytest.approx(exact)


@settings(max_examples=10, derandomize=True, deadline=None)
@given(st.integers(0, 1000))
def test_near_identical_sets_are_all_found(seed):
    sets = (np.random.default_rng(seed).random((600, 12)) < 0.6) * 1.0
    shared, size = sets @ sets.T, sets.sum(axis=1)
    alike = (shared >= 0.8 * (size + size[:, None] - shared)) & (shared > 0)
    assert (near_identical(csr_array(sets)).toarray() == alike).all()


@pytest.mark.slow
def test_results_are_in_the_graph_until_they_are_removed(workspace, address):
    def rows(query):
        return sorted(tuple(row.values()) for row in cypher(address, query))

    def states():
        return workspace.status().query("kind in ('pathways-result', 'modules')")["state"].tolist()

    inputs = cohort()
    calls, network = inputs.calls, inputs.network
    maf = {
        "Hugo_Symbol": calls.genes[calls.gene],
        "Tumor_Sample_Barcode": calls.samples.id[calls.sample],
        "Variant_Classification": calls.kind_names,
    }
    workspace.load_mutations(pd.DataFrame(maf), "X")
    workspace.load_network(
        list(zip(network.genes[network.source], network.genes[network.target], strict=True))
    )
    workspace.load_pathways(
        [("pathway", "gene"), *(("Weak", it) for it in GENES[WEAK])], name="own"
    )
    workspace.load_pathways(
        [("pathway", "gene"), *(("OR", it) for it in GENES[FAMILY])], name="more"
    )
    assert workspace.analyze("pathways", "X", pathways="own").table["pathway"].tolist() == ["Weak"]
    found = workspace.analyze("modules", "X", options={"permutations": 200}).table.iloc[0]
    assert rows(
        "MATCH (g)-[:IN_MODULE]->(m:Module {cohort: 'X', name: 'M1'}) RETURN g.symbol, m.q_value"
    ) == [(gene, found.q_value) for gene in sorted(found.genes.split(", "))]
    assert rows(
        "MATCH (:Pathway {name: 'Weak'})<-[:IN_PATHWAY {collection: 'own'}]-(g)"
        "-[:LEADS]->(p:SelectedPathway {cohort: 'X'}) RETURN DISTINCT p.name, p.significant"
    ) == [("Weak", True)]
    workspace.remove("pathways", "more")
    assert sorted(states()) == ["current", "stale"]
    workspace.remove("pathways", cohort="X")
    workspace.remove("modules", cohort="X")
    assert not states()
    assert rows("MATCH (n:Module|SelectedPathway|Pathway) RETURN n.name") == [("Weak",)]
