"""Modules: connected genes of a network that are under selection together."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, triu

from oncowalk.analyses.analysis import Analysis, Findings
from oncowalk.analyses.charts.modules import subnetworks
from oncowalk.analyses.gene_evidence import GeneEvidence
from oncowalk.analyses.gene_sets import PATHWAYS, GeneSets, SizeOptions
from oncowalk.analyses.module_search import Module, ModuleSearch
from oncowalk.analyses.set_effects import altered_in, cautions, ratios
from oncowalk.analyses.set_graph import findings_in_graph
from oncowalk.analyses.set_names import misnamed, namesakes
from oncowalk.errors import MissingDataError
from oncowalk.model import InputKind, Inputs, Names, names
from oncowalk.ranking.inputs import network_of
from oncowalk.ranking.numerics.adjacency import adjacency_among
from oncowalk.ranking.numerics.hypergeometric import log_tail
from oncowalk.ranking.options import option
from oncowalk.ranking.quality.findings import counted

_LARGEST_MATCH = 500
_MATCH_P = 0.001


class ModulesOptions(SizeOptions):
    min_genes: int = option(3, "the fewest genes of a module", low=2, high=50)
    max_genes: int = option(15, "the most genes of a module", low=2, high=50)
    permutations: int = option(2000, "the most permutations for a test", low=100, high=100_000)
    random_seed: int = option(0, "makes the permutations repeatable", low=0)
    fdr: float = option(0.05, "a module is significant up to this q-value", low=0, high=1)


def modules(inputs: Inputs, options: ModulesOptions) -> Findings:
    """Find the connected genes that show more selection than any do once evidence is permuted.

    Parameters
    ----------
    inputs
        The cohort's alterations and a network. Gene features give the background, and pathways or
        an ontology name the modules.
    options
        The modules' sizes, and that of the null.

    Notes
    -----
    Only the cohort's own calls are evidence. The null exchanges genes of about the same degree and
    background rate, and repeats the whole search; see :class:`ModuleSearch`.

    References
    ----------
    The question and the diffusion of heat are HotNet2's: Leiserson et al. 2015, Nature Genetics
    47:106.
    """
    assayed = GeneEvidence.of(inputs, count_all=options.count_all)
    search = search_of(inputs, assayed, options)
    edges, evidence, found = search.edges, search.evidence, search.modules()
    members = np.zeros((len(found), len(evidence)))
    for row, module in zip(members, found, strict=True):
        row[module.members] = 1
    altered = altered_in(inputs, evidence)
    genes = _genes(found, evidence, altered)
    q = np.array([it.q for it in found])
    table = pd.DataFrame(
        {
            "module": names(genes["module"].unique()),
            "genes": _joined(genes, genes["gene"]),
            "p_value": np.array([it.p for it in found]),
            "q_value": q,
            "significant": q <= options.fdr,
            "size": members.sum(axis=1).astype(np.int64),
            "drivers": _joined(genes, genes["gene"].where(genes["driver"])),
            **_coverage(csr_array(members), altered),
            **ratios(csr_array(members), evidence),
            **_best_matches(members, inputs, evidence.genes),
        }
    )
    notes = [
        f"Searched {len(evidence):,} assayed genes with {edges.nnz // 2:,} edges. At q ≤ "
        f"{options.fdr:g}: {counted(table['significant'].sum(), 'module')}.",
        *cautions(inputs, assayed),
    ]
    return Findings(table, tuple(notes), {"genes": genes, "links": _links(found, evidence, edges)})


def search_of(inputs: Inputs, evidence: GeneEvidence, options: ModulesOptions) -> ModuleSearch:
    """On the assayed genes that have an edge to another; direction and weight play no part."""
    edges = adjacency_among(network_of(inputs), evidence.genes, directed=False, self_loops=False)
    if not edges.nnz:
        raise MissingDataError(
            "No edge of the network joins two genes that the cohort assayed. If the two spell "
            "genes differently, `oncowalk load genes` reconciles them."
        )
    linked = np.diff(edges.indptr) > 0
    return ModuleSearch(
        edges[linked][:, linked],
        evidence.take(linked),
        (options.min_genes, options.max_genes),
        options.permutations,
        options.fdr,
        options.random_seed,
    )


def _genes(found: Sequence[Module], evidence: GeneEvidence, altered: csr_array) -> pd.DataFrame:
    """A row for each module's gene, the most strongly selected first."""
    ordered = [it.members[np.argsort(-evidence.log_bf[it.members], kind="stable")] for it in found]
    gene = np.concatenate([np.zeros(0, dtype=np.int32), *ordered])
    return pd.DataFrame(
        {
            "module": names(f"M{n}" for n, members in enumerate(ordered, 1) for _ in members),
            "gene": evidence.genes[gene],
            "patients": np.diff(altered.indptr)[gene].astype(np.int64),
            "driver": evidence.driver[gene],
        }
    )


def _joined(genes: pd.DataFrame, symbols: pd.Series) -> np.ndarray:
    by_module = symbols.groupby(genes["module"], sort=False)
    return names(", ".join(own.dropna()) for _, own in by_module)


def _links(found: Sequence[Module], evidence: GeneEvidence, edges: csr_array) -> pd.DataFrame:
    rows = []
    for number, module in enumerate(found, 1):
        genes, own = evidence.genes[module.members], triu(edges[module.members][:, module.members])
        rows += [(f"M{number}", genes[a], genes[b]) for a, b in zip(*own.nonzero(), strict=True)]
    return pd.DataFrame(rows, columns=["module", "source", "target"])


def _coverage(members: csr_array, altered: csr_array) -> dict[str, np.ndarray]:
    """The patients with any gene altered, and the share of them with just one."""
    counts = (members @ altered).toarray()
    patients = np.count_nonzero(counts, axis=1).astype(np.int64)
    return {
        "patients": patients,
        "coverage": patients / altered.shape[1],
        "exclusivity": np.count_nonzero(counts == 1, axis=1) / np.maximum(patients, 1),
    }


def _best_matches(members: np.ndarray, inputs: Inputs, symbols: Names) -> dict[str, np.ndarray]:
    """The set whose overlap with each module, of two genes or more, is least likely by chance.

    A set that is named after some gene outside the module is passed over.
    """
    name, shared = names([""] * len(members)), np.zeros(len(members), dtype=np.int64)
    if (sets := GeneSets.of(inputs, symbols)) is not None:
        named = namesakes(sets, symbols)
        for row, genes in enumerate(members):
            hits = (sets.members @ genes).astype(np.int64)
            fitting = (sets.size <= _LARGEST_MATCH) & ~misnamed(named, genes > 0)
            some = np.flatnonzero((hits >= 2) & fitting)
            log_p = log_tail(hits[some], len(genes), sets.size[some], int(genes.sum()))
            if len(some) and log_p.min() <= np.log(_MATCH_P):
                name[row], shared[row] = sets.name[best := some[log_p.argmin()]], hits[best]
    return {"pathway": name, "pathway_genes": shared}


_NODES, _EDGES = findings_in_graph(
    "Module",
    "IN_MODULE",
    "module",
    lambda table: table[table["significant"]],
    {"patients": int, "driver": bool},
)

ANALYSIS = Analysis(
    name="modules",
    options=ModulesOptions,
    run=modules,
    figure=subnetworks,
    needs=frozenset({InputKind.ALTERATIONS, InputKind.NETWORK}),
    uses=frozenset({PATHWAYS, InputKind.GO, InputKind.FEATURES, InputKind.CATALOG}),
    unit="modules",
    edges=[_EDGES],
    nodes=_NODES,
)
