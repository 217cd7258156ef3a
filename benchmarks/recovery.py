"""How many known drivers each method finds in ten TCGA cohorts, as mean AP@100, all in memory.

python -m benchmarks.recovery [methods | cohorts | ablation | small | inputs | matrices]...
"""

import random
from dataclasses import replace
from functools import cache, partial

import igraph
import numpy as np

from benchmarks.tables import print_chosen
from oncowalk.evaluation.metrics import average_precision
from oncowalk.model import AlterationKind, Inputs, Network, Ranking, positions
from oncowalk.ranking.registry import method_named
from tests.ranking import tcga_cohorts as tcga

COLUMNS = ("IntOGen, all", "IntOGen, new", "Vogelstein, new", "CancerMine, new")
SMALL_COHORT, DRAWS = 40, 5


def ranker(name="oncowalk", change=lambda inputs: inputs, **settings):
    """A function from a cohort's inputs to their ranking."""
    method = method_named(name)
    return lambda inputs: method.rank(change(inputs), method.options.parse(settings))


def seeds_first(inputs):
    ranking = ranker("frequency")(inputs)
    seed = positions(ranking.genes, inputs.seeds) >= 0
    return Ranking(ranking.genes, ranking.score + seed * ranking.score.max())


def recovered(name, ranking):
    intogen, *others = tcga.benchmarks(name)
    seeds = tcga.cohort(name).seeds
    new = (average_precision(ranking, genes, exclude=seeds) for genes in (intogen, *others))
    return [average_precision(ranking, intogen), *new]


def row(label, figures):
    means = np.mean(list(figures), axis=0)
    return {"Ranking": label} | {c: f"{mean:.3f}" for c, mean in zip(COLUMNS, means, strict=True)}


def compared(rankers, cohorts):
    return [
        row(label, (recovered(name, rank(tcga.cohort(name))) for name in cohorts))
        for label, rank in rankers.items()
    ]


def methods(cohorts):
    """Every method that needs no expression data, on the whole network."""
    rankers = {"frequency": ranker("frequency"), "seeds first, by frequency": seeds_first}
    rankers["driver-irw"] = ranker("driver-irw")
    rankers["rwr, altered genes"] = ranker("rwr", altered_only=True)
    rankers |= {name: ranker(name) for name in ("muffinn-max", "muffinn-sum", "ukin", "oncowalk")}
    return compared(rankers, cohorts)


def each_cohort(cohorts):
    """oncowalk in each cohort, and in the two halves."""
    rows, figures = [], {}
    for name in cohorts:
        ranking = ranker()(tcga.cohort(name))
        table, figures[name] = ranking.table(), recovered(name, ranking)
        rows.append(
            row(name, [figures[name]])
            | {"q < 0.1": int((table["q_value"] < 0.1).sum())}
            | {"TTN, MUC16, ORs in top 50": len(tcga.passengers(table["gene"][:50]))}
        )
    for label, tuned in (("tuning cohorts", True), ("held-out cohorts", False)):
        if half := [figures[name] for name in cohorts if (name in tcga.TUNING) == tuned]:
            rows.append(row(label, half))
    return rows


@cache
def shuffled_network():
    network = tcga.reference().network
    graph = igraph.Graph(np.column_stack([network.source, network.target]).tolist()).simplify()
    igraph.set_random_number_generator(random.Random(0))
    graph.rewire(10 * graph.ecount())
    return Network.from_pairs(network.genes[np.array(graph.get_edgelist())])


def shuffled(inputs, *, keep_counts=False):
    """Edges swapped with degrees kept, and each gene given another's GO annotations."""
    ontology, chance = inputs.ontology, np.random.default_rng(0)
    group = np.bincount(ontology.gene, minlength=len(ontology.genes)) * keep_counts
    first, second = (np.lexsort((chance.random(len(group)), group)) for _ in range(2))
    symbols = ontology.genes.copy()
    symbols[first] = ontology.genes[second]
    return replace(inputs, network=shuffled_network(), ontology=ontology.renamed(symbols))


def with_noisy_seeds(inputs, *, keep=True):
    noise = np.random.default_rng(0).choice(inputs.network.genes, 1000, replace=False)
    return replace(inputs, seeds=np.union1d(inputs.seeds, noise) if keep else noise)


def ablation(cohorts):
    """Each part of the prior switched off, shuffled or diluted."""
    rankers = {
        "oncowalk": ranker(),
        "count_all=true": ranker(count_all=True),
        "selection alone (prior=false)": ranker(prior=False),
        "selection and being a seed": ranker(network=False, go=False),
        "network=false": ranker(network=False),
        "go=false": ranker(go=False),
        "seeds=false": ranker(seeds=False),
        "network and GO shuffled": ranker(change=shuffled),
        "the same, seeds=false": ranker(change=shuffled, seeds=False),
        "shuffled, annotation counts kept": ranker(change=partial(shuffled, keep_counts=True)),
        "1,000 random seeds added": ranker(change=with_noisy_seeds),
        "1,000 random seeds instead": ranker(change=partial(with_noisy_seeds, keep=False)),
    }
    return compared(rankers, cohorts)


def small(cohorts):
    """Forty patients of each cohort, drawn five times."""
    draws = [
        (name, tcga.with_patients(tcga.cohort(name), SMALL_COHORT, seed))
        for name in cohorts
        for seed in range(DRAWS)
    ]
    rankers = {"seeds first, by frequency": seeds_first, "selection alone": ranker(prior=False)}
    return [
        row(label, (recovered(name, rank(inputs)) for name, inputs in draws))
        for label, rank in (rankers | {"oncowalk": ranker()}).items()
    ]


def poorer_inputs(cohorts):
    """oncowalk with less to go on."""

    def calls_changed(change):
        return ranker(change=lambda inputs: replace(inputs, alterations=(change(inputs.calls),)))

    def as_matrix(calls):
        calls = calls.of_calls(calls.altering)
        kind = np.full_like(calls.kind, AlterationKind.UNSPECIFIED)
        return replace(calls, assay="matrix", kind=kind, residue=0 * calls.residue)

    bare = {"features": None, "catalog": None}
    rankers = {
        "no silent variants": calls_changed(lambda calls: calls.of_calls(calls.altering)),
        "no protein changes": calls_changed(lambda c: replace(c, residue=0 * c.residue)),
        "variants as a 0/1 matrix": calls_changed(as_matrix),
        "no gene features": ranker(change=partial(replace, **bare)),
        "variants and nothing else": ranker(change=partial(replace, **bare), prior=False),
    }
    return compared(rankers, cohorts)


def matrices(cohorts):
    """The 0/1 matrices of Wei et al., with the reference data and with nothing else."""
    rows = []
    for name in sorted(set(cohorts) & set(tcga.MATRIX_DRIVERS)):
        full, driver = tcga.matrix_cohort(name), tcga.MATRIX_DRIVERS[name]
        for label, inputs in (
            ("all inputs", full),
            ("alone", Inputs(alterations=full.alterations)),
        ):
            ranking = ranker()(inputs)
            table = ranking.table()
            arm, genes = tcga.fullest_arm(table["gene"][:100])
            rows.append(
                {
                    "Matrix": f"{name}, {label}",
                    "Driver's rank": f"{driver} {table.set_index('gene')['rank'][driver]}",
                    "Fullest arm in top 100": f"{genes} on {arm}",
                    COLUMNS[0]: f"{recovered(name, ranking)[0]:.3f}",
                }
            )
    return rows


TABLES = {
    "methods": methods,
    "cohorts": each_cohort,
    "ablation": ablation,
    "small": small,
    "inputs": poorer_inputs,
    "matrices": matrices,
}


if __name__ == "__main__":
    print_chosen(__doc__, TABLES, ["methods"], of_cohorts=True)
