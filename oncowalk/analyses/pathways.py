"""Selection in sets of genes, with and without the genes that are drivers alone."""

from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from oncowalk.analyses.analysis import Analysis, Findings
from oncowalk.analyses.charts.pathways import with_and_without_drivers
from oncowalk.analyses.gene_evidence import GeneEvidence
from oncowalk.analyses.gene_sets import PATHWAYS, GeneSets, SizeOptions
from oncowalk.analyses.numerics.folding import near_identical
from oncowalk.analyses.set_effects import altered_in, cautions, ratios
from oncowalk.analyses.set_graph import findings_in_graph
from oncowalk.analyses.set_names import misnamed, namesakes
from oncowalk.analyses.set_selection import LEADING_LOG_BF, set_selection
from oncowalk.errors import MissingDataError
from oncowalk.model import Flags, InputKind, Inputs, names
from oncowalk.ranking.options import option
from oncowalk.ranking.quality.findings import counted

_LEADING_GENES = 12
_NAMED_SIMILAR = 10


class PathwaysOptions(SizeOptions):
    min_genes: int = option(3, "test only sets with this many assayed genes", low=2)
    max_genes: int = option(500, "test only sets with at most this many", low=2, high=5000)
    fold: bool = option(True, "leave out the sets that repeat a better one")
    fdr: float = option(0.05, "a set is significant up to this q-value", low=0, high=1)


def pathways(inputs: Inputs, options: PathwaysOptions) -> Findings:
    """Test each pathway, or else each GO term, for more selection than matched genes show.

    Parameters
    ----------
    inputs
        The cohort's alterations, with pathways or an ontology. Gene features give the background.
    options
        Which sets to test and to list.

    Notes
    -----
    Only the cohort's own calls are evidence; see :func:`set_selection`. The ``tail_`` columns
    repeat the test with the genes that are significant alone left out of both sets and null.
    """
    evidence = GeneEvidence.of(inputs, count_all=options.count_all)
    if (sets := GeneSets.of(inputs, evidence.genes)) is None:
        raise MissingDataError(
            "There are no sets of genes to test; add some with `oncowalk load pathways` or "
            "`oncowalk load go`."
        )
    table, tested = selected_sets(sets, evidence, options)
    patients = np.diff((tested.members[table.index] @ altered_in(inputs, evidence)).indptr)
    table.insert(list(table).index("size") + 1, "patients", patients)
    standing = table[table["folded_into"] == ""]
    what = "pathway" if inputs.other.get(PATHWAYS) else "GO term"
    notes = [
        f"Tested {counted(len(tested), what)} on {len(evidence):,} genes. Repeats aside, at q ≤ "
        f"{options.fdr:g}: {standing['significant'].sum():,} under selection; "
        f"{standing['tail_significant'].sum():,} without the "
        f"{counted(evidence.driver.sum(), 'gene')} significant alone.",
        *cautions(inputs, evidence),
    ]
    if len(doubtful := found_in(standing).query("misnamed")["pathway"]):
        notes.append(
            "Named after a gene that shows no selection here, so go by the leading genes: "
            f"{'; '.join(doubtful[:_NAMED_SIMILAR])}{'; …' * (len(doubtful) > _NAMED_SIMILAR)}."
        )
    if not len(tested):
        notes.append(
            f"No set has {options.min_genes} to {options.max_genes} assayed genes; change "
            "min_genes or max_genes with --set."
        )
    table = standing.drop(columns="folded_into") if options.fold else table
    return Findings(table.reset_index(drop=True), tuple(notes), {"genes": _leaders(table)})


def selected_sets(
    sets: GeneSets, evidence: GeneEvidence, options: PathwaysOptions
) -> tuple[pd.DataFrame, GeneSets]:
    """A row for each set of a size to test, best first, indexed by its place among those sets."""
    sets = sets.take((sets.size >= options.min_genes) & (sets.size <= options.max_genes))
    members, twins, rest = sets.members, near_identical(sets.members), ~evidence.driver
    leads = evidence.driver | (evidence.log_bf > LEADING_LOG_BF)
    astray = misnamed(namesakes(sets, evidence.genes), leads)
    tail = set_selection(members[:, rest], twins, evidence.take(rest), astray, options.fdr)
    own = np.arange(len(sets))
    listed_anyway = (tail.head == own) & (tail.q <= options.fdr)
    whole = set_selection(members, twins, evidence, astray & ~listed_anyway, options.fdr)
    head = np.where(tail.q <= options.fdr, tail.head, whole.head)
    head[whole.head == own] = own[whole.head == own]
    found = np.minimum(whole.q, tail.q) <= options.fdr
    order = np.lexsort((tail.p, head != own, whole.p, found & astray, ~found))
    tail_ratios = ratios(members[:, rest], evidence.take(rest)).filter(like="ratio")
    columns = {
        "pathway": sets.name,
        "p_value": whole.p,
        "q_value": whole.q,
        "significant": whole.q <= options.fdr,
        "drivers": _leading(members, evidence, evidence.driver),
        "tail_genes": _leading(members, evidence, rest & leads),
        "tail_p_value": tail.p,
        "tail_q_value": tail.q,
        "tail_significant": tail.q <= options.fdr,
        "size": sets.size,
        **ratios(members, evidence),
        **tail_ratios.add_prefix("tail_"),
        "id": sets.id,
        "misnamed": astray,
        "similar": _similar(sets, head, order),
        "folded_into": np.where(head == own, "", sets.name[head]),
    }
    return pd.DataFrame(columns).iloc[order], sets


def _leading(members: csr_array, evidence: GeneEvidence, among: Flags) -> NDArray[np.object_]:
    """Each set's genes of those, the most strongly selected first."""
    best = np.flatnonzero(among)[np.argsort(-evidence.log_bf[among], kind="stable")]
    held = members[:, best].sorted_indices()
    genes, starts = evidence.genes[best][held.indices].tolist(), held.indptr.tolist()
    return names(", ".join(genes[start:end][:_LEADING_GENES]) for start, end in pairwise(starts))


def _similar(sets: GeneSets, head: NDArray[np.intp], order: NDArray[np.intp]) -> list[str]:
    """The names of the best sets that each one stands for."""
    found: list[list[str]] = [[] for _ in head]
    for other in order[head[order] != order]:
        found[head[other]].append(sets.name[other])
    return [
        "; ".join(it[:_NAMED_SIMILAR])
        + f"; and {len(it) - _NAMED_SIMILAR:,} more" * (len(it) > _NAMED_SIMILAR)
        for it in found
    ]


def found_in(table: pd.DataFrame) -> pd.DataFrame:
    """The rows that either test finds significant."""
    return table[table["significant"] | table["tail_significant"]]


def _leaders(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each gene that a significant set's row names."""
    rows = [
        (pathway, gene, column == "drivers")
        for column in ("drivers", "tail_genes")
        for pathway, genes in found_in(table)[["pathway", column]].to_numpy()
        for gene in filter(None, genes.split(", "))
    ]
    return pd.DataFrame(rows, columns=["pathway", "gene", "driver"])


_NODES, _EDGES = findings_in_graph(
    "SelectedPathway", "LEADS", "pathway", found_in, {"driver": bool}
)

ANALYSIS = Analysis(
    name="pathways",
    options=PathwaysOptions,
    run=pathways,
    figure=with_and_without_drivers,
    needs=frozenset({InputKind.ALTERATIONS}),
    uses=frozenset({PATHWAYS, InputKind.GO, InputKind.FEATURES, InputKind.CATALOG}),
    unit="pathways",
    edges=[_EDGES],
    nodes=_NODES,
)
