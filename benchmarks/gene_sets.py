"""``analyze pathways`` and ``modules``: findings in nulls, power, and growth with the input.

python -m benchmarks.gene_sets [nulls] [power] [growth]
"""

import sys
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pandas as pd

from benchmarks.heat_diffusion import influence, largest_module
from benchmarks.pairs import cpu_time, multiplied
from benchmarks.timing import print_table
from oncowalk.analyses import modules, pathways
from oncowalk.analyses.gene_evidence import GeneEvidence
from oncowalk.analyses.module_search import alike_genes, weak_selection
from oncowalk.loader.pathways import read_pathways
from oncowalk.model import Network, positions
from oncowalk.ranking.numerics.adjacency import adjacency_among
from oncowalk.ranking.quality import checked
from tests.analyses.planted_modules import connected, scrambled, with_selection
from tests.ranking.breast_study import resolved
from tests.ranking.planted_faults import silent_null
from tests.ranking.tcga_cohorts import CANCER_TYPES, cohort, reference
from tests.real_data import DATA

PLANTED_IN = ("KIRC", "KIRP", "GBM", "LIHC", "HNSC")
"""In BRCA, PRAD and THCA, 1.5% more patients nearly always make some gene significant alone."""


@cache
def reactome():
    return resolved(read_pathways(DATA / "pathways/reactome.gmt.gz"))


def with_calls(inputs, calls):
    return checked(replace(inputs, alterations=(calls,)))[0]


def q_values(inputs):
    """Each finding's q-value: the lower of its two, for a set."""
    found = {}
    for name, other in (("Reactome", {"pathways": (reactome(),)}), ("GO", {})):
        table = pathways.pathways(replace(inputs, other=other), pathways.PathwaysOptions()).table
        found[name] = table[["q_value", "tail_q_value"]].min(axis=1)
    unnamed = replace(inputs, ontology=None)
    return found | {"modules": modules.modules(unnamed, modules.ModulesOptions()).table["q_value"]}


def nulls():
    """Findings at q ≤ 0.05, and in brackets at q ≤ 0.1."""
    rows = []
    for name in CANCER_TYPES:
        inputs = cohort(name)
        versions = {"real": inputs.calls, "scrambled": scrambled(inputs.calls, ["TP53", "PTEN"])}
        versions |= {f"silent {seed}": silent_null(inputs.calls, seed) for seed in (0, 1)}
        for version, calls in versions.items():
            found = q_values(with_calls(inputs, calls))
            counts = {key: f"{(q <= 0.05).sum()} ({(q <= 0.1).sum()})" for key, q in found.items()}
            rows.append({"calls": version, "cohort": name, **counts})
    print_table(sorted(rows, key=lambda row: row["calls"]))


@cache
def diffusion():
    genes = reference().network.genes
    return influence(adjacency_among(reference().network, genes, directed=False, self_loops=False))


def trials(name, share, count, *, none_alone):
    """Whether each search finds a significant module with four or more of eight planted genes."""
    inputs, random = with_calls(cohort(name), cohort(name).calls), np.random.default_rng(17)
    options = modules.ModulesOptions(permutations=400)
    base = modules.search_of(inputs, GeneEvidence.of(inputs), options)
    lengths = inputs.features.column("coding_length", base.evidence.genes)
    while count:
        drawn = connected(base.edges, ~base.evidence.driver & (lengths > 0), 8, random)
        genes = base.evidence.genes[drawn]
        calls = with_selection(inputs.calls, genes, lengths[drawn].astype(int), share, random)
        planted = replace(inputs, alterations=(calls,))
        search = modules.search_of(planted, GeneEvidence.of(planted), options)
        evidence, members = search.evidence, positions(genes, search.evidence.genes)
        if none_alone and evidence.driver[members].any():
            continue
        count -= 1
        held = {it.q: np.isin(it.members, members) for it in search.modules()[::-1]}
        q = min((q for q, own in held.items() if own.sum() >= 4), default=1)
        row = {"cohort": name, "share": share, "modules": q <= 0.05, "at q ≤ 0.1": q <= 0.1}
        row["in a clique"] = search.edges[members][:, members].nnz >= 0.9 * 8 * 7
        if q <= 0.05:
            row |= {"planted genes": held[q].sum(), "other genes": (~held[q]).sum()}
        heat = np.minimum(weak_selection(evidence), 4)
        heat[heat < max(np.sort(heat)[-400], 0)] = 0
        place, strata = (
            positions(evidence.genes, inputs.network.genes),
            alike_genes(search.edges, evidence),
        )
        hot, p = largest_module(diffusion()[place][:, place], heat, strata[1], random)
        yield row | {"heat diffusion": p <= 0.05 and np.isin(hot, members).sum() >= 4}


def power():
    def means(rows, by):
        table = pd.DataFrame(rows)
        return (
            table.groupby(by, sort=False).mean(numeric_only=True).reset_index().to_dict("records")
        )

    rows = [row for name in PLANTED_IN for row in trials(name, 0.015, 20, none_alone=True)]
    print_table(means([*rows, *(row | {"cohort": "all"} for row in rows)], "cohort"))
    print_table(means(rows, "in a clique"))
    curve = [
        row
        for share in (0.005, 0.01, 0.015, 0.02, 0.03)
        for name in PLANTED_IN
        for row in trials(name, share, 6, none_alone=False)
    ]
    print_table(means(curve, "share"))


def growth():
    """CPU seconds on BRCA, and with ten times the patients, the sets or the edges."""
    inputs = replace(cohort("BRCA"), ontology=None, other={"pathways": (reactome(),)})
    sets, network, random = reactome(), inputs.network, np.random.default_rng(0)
    more_sets = [
        replace(sets, pathways=sets.pathways + f" {n}", genes=random.permutation(sets.genes))
        for n in range(9)
    ]
    ends = zip(
        np.tile(network.source, 9), random.permutation(np.tile(network.target, 9)), strict=True
    )
    pairs = [*zip(network.source, network.target, strict=True), *ends]
    versions = {
        "BRCA": inputs,
        "patients × 10": replace(inputs, alterations=(multiplied(inputs.calls, 10),)),
        "sets × 10": replace(inputs, other={"pathways": (sets, *more_sets)}),
        "edges × 10": replace(inputs, network=Network.from_pairs(network.genes[np.array(pairs)])),
    }
    print_table(
        [
            {"input": name}
            | {
                it.name: cpu_time(partial(it.run, version, it.options()))
                for it in (pathways.ANALYSIS, modules.ANALYSIS)
            }
            for name, version in versions.items()
        ]
    )


if __name__ == "__main__":
    for part in sys.argv[1:] or ("nulls", "power", "growth"):
        {"nulls": nulls, "power": power, "growth": growth}[part]()
