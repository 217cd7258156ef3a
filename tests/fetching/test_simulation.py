import re

import networkx as nx
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oncowalk.errors import InputError
from oncowalk.loader.genes import read_catalog
from oncowalk.loader.identity import Resolver
from oncowalk.loader.simulation import simulate
from oncowalk.model import InputKind, names
from oncowalk.ranking import METHOD_NAMES
from oncowalk.workspace.run.study import read_study
from tests.fetching.publishers import unpacked


def files_of(folder, **size):
    simulate(folder, genes=200, patients=30, **size)
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return simulate(tmp_path_factory.mktemp("simulated")).study.parent


def table(folder, name, **options):
    return pd.read_csv(folder / name, sep="\t", **options)


def test_one_seed_gives_the_same_bytes(tmp_path):
    first = files_of(tmp_path / "first")
    assert files_of(tmp_path / "again") == first
    other = files_of(tmp_path / "other", seed=1)
    assert {name for name in first if first[name] == other[name]} == {
        "DEMO.samples.tsv",
    }


@settings(max_examples=8)
@given(st.integers(100, 400), st.integers(10, 60), st.integers(1, 12), st.integers(0, 1000))
def test_any_size_is_as_asked_and_reads_cleanly(tmp_path_factory, genes, patients, degree, seed):
    size = {"genes": genes, "patients": patients, "edges": degree * genes, "profiled": 10}
    simulation = simulate(tmp_path_factory.mktemp("any"), **size, cohorts=2, seed=seed)
    loads = read_study(simulation.study).loads
    assert {load.cohort for load in loads} == {None, "DEMO", "DEMO2"}
    assert not {load.file.path for load in loads} & set(simulation.planted.values())
    for load in loads:
        (loaded,) = load.read()
        assert not loaded.account.warnings
        assert {why for why, n in loaded.account.dropped.items() if n} <= {"shallow (1 or -1)"}
        if load.kind == InputKind.NETWORK:
            assert (len(loaded.values[""].genes), len(loaded.values[""])) == (genes, degree * genes)
        if load.kind == InputKind.SUBTYPES:
            assert len(loaded.values[""].patient) == patients


@pytest.mark.parametrize(
    "size",
    [{"genes": 20}, {"patients": 3}, {"edges": 10**7}, {"cohorts": ["../A"]}, {"cohorts": 0}],
)
def test_an_impossible_study_is_refused(tmp_path, size):
    with pytest.raises(InputError, match="simulat"):
        simulate(tmp_path, **size)


def test_no_name_is_a_real_one(folder, data):
    catalog = read_catalog(data / "genes/hgnc_complete_set.txt.gz").value
    naming = Resolver(catalog).resolve(names(table(folder, "gene_features.tsv")["gene"]))
    assert set(naming.outcome) == {"unknown"}
    made_up = set(re.findall(rb"GO:\d{7}", (folder / "ontology.obo").read_bytes()))
    assert made_up
    assert made_up.isdisjoint(re.findall(rb"GO:\d{7}", unpacked(data / "go/go-basic.obo.gz")))


def test_drivers_lie_near_the_seeds_in_a_network_with_hubs(folder):
    graph = nx.from_pandas_edgelist(table(folder, "network.tsv"))
    seeds = set((folder / "DEMO.seeds.txt").read_text().split())
    planted = set(table(folder, "DEMO.planted.tsv")["gene"])
    degree = pd.Series(dict(graph.degree))
    beside = pd.Series({gene: not seeds.isdisjoint(graph[gene]) for gene in graph})
    assert nx.is_connected(graph)
    assert degree.max() > 10 * degree.median()
    assert 0 < len(planted & seeds) < len(planted) / 3
    assert beside[list(planted - seeds)].mean() > 2 * beside.mean()


def test_drivers_and_passengers_look_their_parts(folder):
    variants = table(folder, "DEMO.variants.maf", header=0, names=["gene", "who", "kind", "change"])
    planted = table(folder, "DEMO.planted.tsv", index_col="gene")
    role = variants["gene"].map(planted["role"]).fillna("passenger")
    truncating = variants["kind"].str.match("Nonsense|Frame_Shift|Splice").groupby(role).mean()
    recurrent = variants.duplicated(["gene", "change"], keep=False).groupby(role).mean()
    assert truncating["suppressor"] > 3 * max(truncating["oncogene"], truncating["passenger"])
    assert recurrent["oncogene"] > 0.5 > 5 * recurrent["passenger"]
    assert planted["share"].min() < 0.02 < 0.2 < planted["share"].max()

    burden = variants["who"].value_counts()
    assert (burden > 5 * burden.median()).sum() in (1, 2)
    assert 0.2 < (variants["kind"][role == "passenger"] == "Silent").mean() < 0.3
    length = table(folder, "gene_features.tsv", index_col="gene")["coding_length"]
    busiest = variants["gene"][role == "passenger"].value_counts().index[:5]
    assert length[busiest].min() > 5 * length.median()

    amplified = (table(folder, "DEMO.copy_number.tsv", index_col="gene") == 2).sum(axis=1)
    assert amplified[planted.index].max() == amplified.max()
    assert (amplified > 0).sum() > 5


def test_every_method_ranks_a_tiny_study(workspace, tmp_path):
    workspace.run(simulate(tmp_path, genes=200, patients=30).study)
    assert set(workspace.rank("DEMO", "all")["method"]) == set(METHOD_NAMES)
