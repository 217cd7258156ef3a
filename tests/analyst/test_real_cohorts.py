"""Each saved query, and the export, on three TCGA cohorts and against their files."""

import hashlib
import re
from itertools import combinations

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from oncowalk.errors import MissingDataError
from oncowalk.queries.adhoc.library import saved_questions
from tests.analyst.plain_files import PlainFiles
from tests.real_workspace import COHORTS, load_real_cohorts
from tests.servers import cypher

EXAMPLE = {"cohort": "KIRP", "gene": "MET", "patient": "TCGA-A4-A57E", "term": "GO:0006281"}
QUESTIONS = [name for name in saved_questions() if name != "atlas-genes"]
"""The atlas has a test of its own, so that these cohorts are ranked without one."""


@pytest.fixture(scope="module")
def ranking(module_workspace, data):
    table = load_real_cohorts(module_workspace, data)
    parts = {key: part.set_index("gene") for key, part in table.groupby(["cohort", "method"])}
    return lambda cohort, method="oncowalk": parts[cohort, method]


@pytest.fixture(scope="module")
def ask(module_workspace, ranking):
    return lambda name, **parameters: module_workspace.query(name, parameters)


@pytest.fixture(scope="module")
def pairs(module_workspace, ranking):
    return module_workspace.analyze("pairs", "THCA").table


@pytest.fixture(scope="module")
def terms(module_workspace, ranking):
    return module_workspace.analyze("pathways", "THCA").table


@pytest.fixture(scope="module")
def files(data):
    return PlainFiles(data)


def test_every_saved_query_is_checked_here():
    assert {f"test_{name.replace('-', '_')}" for name in QUESTIONS} <= set(globals())


@pytest.mark.parametrize(("method", "top"), [("oncowalk", 20), ("frequency", 1200)])
def test_top_genes(ask, ranking, files, method, top):
    found = ask("top-genes", cohort="THCA", method=method, top=top)
    best = ranking("THCA", method).head(top)
    assert found.gene.tolist() == best.index.tolist()
    assert found[["rank", "score"]].values.tolist() == best[["rank", "score"]].values.tolist()
    assert found.seed.tolist() == best.index.isin(files.seeds("THCA")).tolist()
    assert found.altered_patients.tolist() == files.altered("THCA", best.index)


def test_a_query_keeps_the_genes_with_a_call(ask, ranking):
    candidates = ranking("KIRP").query("call == 'candidate'")
    found = ask("top-genes", cohort="KIRP", call="Candidates", top=1000)
    assert found.gene.tolist() == candidates.index.tolist() != []
    assert found.probability.tolist() == candidates.probability.tolist()
    assert set(ask("rare-genes", cohort="KIRP", call="driver,candidate").call) == {
        "driver",
        "candidate",
    }


def test_new_genes(ask, ranking, files):
    seeds = files.seeds("KIRP")
    expected = [gene for gene in ranking("KIRP").index[:50] if gene not in seeds]
    assert 0 < len(expected) < 50
    assert ask("new-genes", cohort="KIRP").gene.tolist() == expected


def test_rare_genes(ask, ranking, files):
    top = ranking("KIRP").index[:100]
    share = 100 * pd.Series(files.altered("KIRP", top), top) / len(files.patients("KIRP"))
    rare = share[(share > 0) & (share < 2)]
    found = ask("rare-genes", cohort="KIRP")
    assert 0 < len(rare) < 100
    assert dict(zip(found.gene, found.percent, strict=True)) == pytest.approx(rare.to_dict())


def test_top_network(ask, ranking, files):
    top = ranking("THCA").index[:25]
    found = ask("top-network", cohort="THCA")
    edges = {f"({a})-[:INTERACTS]->({b})" for a, b in files.network.subgraph(top).edges if a != b}
    assert list(dict.fromkeys(gene["symbol"] for gene in found.gene)) == top.tolist()
    assert set(found.interaction.dropna()) == edges != set()


def test_neighbourhood(ask, ranking, files):
    found = ask("neighbourhood", gene="MET", cohort="KIRP")
    assert set(found.partner) == set(nx.all_neighbors(files.network, "MET")) - {"MET"}
    ranked = ranking("KIRP").query("gene in @found.partner")
    assert found.partner[: len(ranked)].tolist() == ranked.index.tolist() != []
    assert found["rank"].dropna().tolist() == ranked["rank"].tolist()
    assert found.altered_patients.tolist() == files.altered("KIRP", found.partner)


def test_paths_to_seeds(ask, files):
    network, seeds = files.network.to_undirected(as_view=True), files.seeds("KIRP")
    assert "MET" in seeds
    steps = nx.single_source_shortest_path_length(network, "MET", 4)
    found = ask("paths-to-seeds", gene="MET", cohort="KIRP", network="DawnRank", limit=1000)
    expected = sorted((n, seed) for seed, n in steps.items() if seed in seeds and n)
    assert list(zip(found.steps, found.seed, strict=True)) == expected
    assert all(nx.is_path(network, [n["symbol"] for n in path.nodes]) for path in found.path)


def test_rewired_edges(ask, files):
    matrix = files.expression
    groups = [matrix.loc[:, matrix.columns.str[13] == code] for code in "01"]

    def correlations(one, other):
        return [stats.pearsonr(*np.log2(group.loc[[one, other]] + 1).values) for group in groups]

    expected = {}
    for partner in set(nx.all_neighbors(files.network, "MET")) & set(matrix.index) - {"MET"}:
        tumor, normal = correlations("MET", partner)
        if (tumor.pvalue < 0.05) != (normal.pvalue < 0.05):
            expected[partner] = "gained" if tumor.pvalue < 0.05 else "lost"
    own = ask("rewired-edges", cohort="KIRP", gene="MET", limit=1000)
    partners = own.partner.where(own.gene == "MET", own.gene)
    assert dict(zip(partners, own.change, strict=True)) == expected
    assert set(expected.values()) == {"gained", "lost"}

    largest = ask("rewired-edges", cohort="KIRP", limit=3)
    sizes = (largest.r_tumor - largest.r_normal).abs()
    assert sizes.is_monotonic_decreasing
    assert sizes[0] >= (own.r_tumor - own.r_normal).abs().max()
    tumor, normal = correlations(largest.gene[0], largest.partner[0])
    assert sizes[0] == pytest.approx(abs(tumor.statistic - normal.statistic), abs=1e-4)
    assert "expression" in ask("rewired-edges", cohort="LAML").attrs["notes"][0]


def test_go_terms(ask, terms):
    found = ask("go-terms", cohort="THCA")
    assert found.q.tolist() == terms.query("significant or tail_significant").q_value.tolist()
    assert {"BRAF", "HRAS"} <= set(found.genes[0])
    led = [term for term, genes in zip(found.term, found.genes, strict=True) if "BRAF" in genes]
    assert ask("go-terms", cohort="THCA", top=1).term.tolist() == led


def test_go_term_genes(ask, ranking, files):
    annotations, genes = files.annotations, ranking("KIRP").index
    under = set(annotations.gene[annotations.term.isin(files.terms_under("GO:0006281"))])
    found = ask("go-term-genes", term="dna REPAIR", cohort="KIRP", top=100)
    assert found.gene.tolist() == genes[genes.isin(under)][:100].tolist()
    assert any("DNA repair" not in terms for terms in found.terms)
    with pytest.raises(MissingDataError, match=r"did you mean DNA repair \(GO:0006281\)"):
        ask("go-term-genes", term="DNA repai", cohort="KIRP")


def test_shared_genes(ask, ranking):
    for call, rows in (("driver", "call == 'driver'"), ("any", "rank <= 50")):
        ranks = pd.concat(ranking(it).query(rows)["rank"] for it in COHORTS).groupby("gene")
        expected = ranks.agg(["size", "mean"]).query("size >= 2")
        found = ask("shared-genes", call=call).set_index("gene").sort_index()
        assert found.index.tolist() == expected.index.tolist() != []
        assert found[["cohorts", "mean_rank"]].values == pytest.approx(expected.values)
    both = ask("shared-genes", among="laml, THCA")
    assert {place[:4] for places in both.ranks for place in places} == {"LAML", "THCA"}
    assert "KRAS" in set(both.gene)


def test_specific_genes(ask, ranking):
    for call, here, there in (
        ("driver", "call == 'driver'", "call != ''"),
        ("any", "rank <= 50", "rank <= 100"),
    ):
        elsewhere = {g for c in ("LAML", "THCA") for g in ranking(c).query(there).index}
        own = ranking("KIRP").query(here).index
        expected = [gene for gene in own if gene not in elsewhere]
        assert 0 < len(expected) < len(own)
        assert ask("specific-genes", cohort="KIRP", call=call).gene.tolist() == expected


def test_method_agreement(ask, ranking):
    top = {m: set(ranking("KIRP", m).index[:50]) for m in ("driver-irw", "frequency", "oncowalk")}
    assert set(ask("method-agreement", cohort="KIRP").itertuples(index=False)) == {
        (a, b, len(top[a] & top[b]), len(top[a] & top[b]) / len(top[a] | top[b]))
        for a, b in combinations(top, 2)
    }


def test_consensus_genes(ask, ranking):
    methods = ("driver-irw", "frequency", "oncowalk")
    votes = pd.concat(ranking("KIRP", method)[:50] for method in methods).index.value_counts()
    found = ask("consensus-genes", cohort="KIRP")
    assert dict(zip(found.gene, found.methods, strict=True)) == votes.to_dict()
    assert found.methods.is_monotonic_decreasing


def test_gene_pairs(ask, ranking, pairs):
    table = pairs.query("significant")
    found = ask("gene-pairs", cohort="THCA")
    assert found.q.tolist() == table.q_value.tolist()
    assert found.iloc[0, :3].tolist() == ["BRAF", "NRAS", "exclusive"]
    best = ask("gene-pairs", cohort="THCA", top=2)
    assert len(found) > len(best) == 1
    assert {best.gene[0], best.other[0]} == set(ranking("THCA").index[:2])


def test_patient_drivers(ask, ranking, files):
    own = files.calls("KIRP").query("patient == 'TCGA-A4-A57E'")
    genes = ranking("KIRP").index
    found = ask("patient-drivers", patient="tcga-a4-a57e-01A-11D", cohort="KIRP")
    assert found.probability.is_monotonic_decreasing
    assert set(genes[genes.isin(own.gene)][:10]) <= set(found.gene) <= set(own.gene)
    assert own.change[own.gene == found.gene[0]].iloc[0] in found.alterations[0][0]


def test_unexplained_patients(ask, ranking, files):
    calls, ranked = files.calls("THCA"), ranking("THCA")
    explained = calls.patient[calls.gene.isin(ranked.index[:20])]
    rest = calls[~calls.patient.isin(explained)]
    best = rest.gene.map(ranked["rank"]).groupby(rest.patient).min()
    found = ask("unexplained-patients", cohort="THCA")
    assert set(found.patient) == files.patients("THCA") - set(explained)
    found = found[found.altered_genes > 0]
    assert found.patient.tolist() == best.index.tolist() != []
    assert found.best_rank.tolist() == best.tolist()
    assert found.altered_genes.tolist() == rest.groupby("patient").gene.nunique().tolist()


def test_gene_alterations(ask, files):
    expected = files.calls("THCA").query("gene == 'NRAS'").groupby("change").patient.nunique()
    found = ask("gene-alterations", gene="nras", cohort="THCA")
    assert dict(zip(found.protein_change, found.patients, strict=True)) == expected.to_dict()


def test_gene_ranks(ask, ranking):
    found = ask("gene-ranks", gene="MLL3")
    assert found.attrs["notes"] == ["Using the gene KMT2C."]
    assert len(found) == 7
    for row in found.dropna(subset="rank").itertuples():
        ranked = ranking(row.cohort, row.method)
        assert (row.rank, row.out_of) == (ranked["rank"]["KMT2C"], len(ranked))
    assert set(ask("gene-ranks", gene="MLL3", cohort="laml").cohort) == {"LAML"}


def test_provenance(ask, ranking, data):
    found = ask("provenance", cohort="KIRP", gene="MET")
    facts = dict(zip(found.item, found.value, strict=True))
    digest = hashlib.sha256((data / "mutations/KIRP.maf.gz").read_bytes()).hexdigest()
    assert facts["mutations KIRP.maf.gz"].endswith(f"KIRP.maf.gz, sha256 {digest}")
    assert facts["score_property"] == "kirp_oncowalk_score"
    for item in ("rank", "score", "q_value"):
        assert facts[item] == ranking("KIRP")[item]["MET"]


@pytest.mark.usefixtures("pairs", "terms")
@pytest.mark.parametrize("name", QUESTIONS)
def test_a_printed_query_runs_in_any_client_under_cypher_25(ask, module_workspace, address, name):
    required = [it.name for it in saved_questions()[name].parameters if it.default is None]
    given = {key: EXAMPLE[key] for key in required}
    given |= {"cohort": "THCA"} if name in ("gene-pairs", "go-terms") else {}
    printed = module_workspace.saved_cypher(name, given)
    assert "$" not in printed
    assert len(cypher(address, f"CYPHER 25 {printed}")) == len(ask(name, **given)) > 0


@pytest.mark.filterwarnings("ignore:The database has no")
def test_no_saved_query_plans_to_scan_the_whole_graph(ask, module_workspace):
    for name in QUESTIONS:
        question = saved_questions()[name]
        given = {it.name: EXAMPLE[it.name] for it in question.parameters if it.default is None}
        (plan,) = module_workspace.query(f"EXPLAIN\n{question.cypher}", given).attrs["notes"][:1]
        assert "ProduceResults" in plan
        assert not re.search("AllNodesScan|AllRelationshipsScan", plan), name
        assert question.analysis or "RelationshipTypeScan" not in plan, name  # a result has few


def test_the_export_is_the_subgraph_that_was_ranked(
    ask, module_workspace, ranking, files, tmp_path
):
    file, ranked = tmp_path / "kirp.graphml", ranking("KIRP", "driver-irw")
    module_workspace.export("kirp", file, "driver_irw", top=300)
    graph, top = nx.read_graphml(file), ranked.index[:300]
    pairs = ask("rewired-edges", cohort="KIRP", limit=10**6)
    differential = nx.Graph(list(zip(pairs.gene, pairs.partner, strict=True)))
    edges = {edge for edge in files.network.subgraph(top).edges if differential.has_edge(*edge)}
    assert list(graph) == top.tolist()
    assert set(graph.edges) == edges != set()
    assert all(differs for *_, differs in graph.edges(data="differential"))

    nodes = pd.DataFrame(dict(graph.nodes(data=True))).T
    assert nodes.score.tolist() == ranked.score[top].tolist()
    assert nodes.seed.tolist() == top.isin(files.seeds("KIRP")).tolist()
    assert nodes.altered_patients.tolist() == files.altered("KIRP", top)
    assert nodes.oncowalk_rank.tolist() == ranking("KIRP")["rank"][top].tolist()
    other = igraph.Graph.Read_GraphML(str(file))
    assert (other.vs["name"], other.ecount()) == (top.tolist(), len(edges))
