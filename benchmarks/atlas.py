"""The oncowalk method with an atlas, beside the field's programs. All in memory but `speed`.

python -m benchmarks.atlas [recovery | calls | small | null | planted | speed]... [--tuning]
"""

import tempfile
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from benchmarks import atlas_cohorts as atlas
from benchmarks.tables import print_chosen
from benchmarks.timing import best_time
from oncowalk import Workspace
from oncowalk.evaluation.metrics import average_precision
from oncowalk.loader.identity import Resolver
from oncowalk.model import Ranking, names
from oncowalk.ranking import rank
from oncowalk.ranking.driver_model.evidence import Genome
from oncowalk.ranking.driver_model.graph_prior import PARTS, GraphPrior
from oncowalk.ranking.driver_model.hyperparameters import DEFAULTS
from oncowalk.ranking.quality import checked
from tests.ranking import tcga_cohorts as tcga
from tests.ranking.planted_faults import silent_null, with_drivers
from tests.real_data import DATA
from tests.servers import Cli

COLUMNS = ("IntOGen, all", "IntOGen, new", "Replicated, new", "CancerMine, new")
PEERS = {"MutSig2CV": "mutsig2cv.tsv.gz", "20/20+": "2020plus.tsv.gz"}
PLANTED, DRAWS = 20, 3


@cache
def resolver():
    return Resolver(tcga.reference().catalog)


@cache
def replicated(name):
    """The cancer's IntOGen drivers from cohorts that are neither TCGA's nor PCAWG's."""
    table = pd.read_csv(DATA / "benchmarks/intogen2020_compendium.tsv", sep="\t")
    own = table[table["CANCER_TYPE"] == tcga.CANCER_TYPES[name][0]]
    return set(resolver().resolve(own["SYMBOL"][~own["COHORT"].str.match("TCGA|PCAWG")]).symbols)


@cache
def peer(file, name):
    table = pd.read_csv(DATA / "peers" / file, sep="\t").query("cohort == @name")
    return table.assign(gene=resolver().resolve(table["gene"]).symbols).drop_duplicates("gene")


@cache
def inputs_of(name, rich=True):
    return checked(atlas.cohort(name, rich), keep_discounted=True)[0]


@cache
def ranked(name, rich=True, **options):
    return rank(inputs_of(name, rich), **options)


def atlas_alone(name):
    """The altered genes by their chance in any cancer, blind to this cohort's evidence."""
    inputs, genes = inputs_of(name), ranked(name).genes
    return Ranking(genes, GraphPrior(inputs, PARTS, genes, DEFAULTS).atlas.chances[:, 0])


def figures(name, ranking):
    (intogen, _, cancermine), seeds = tcga.benchmarks(name), tcga.cohort(name).seeds
    lists = (intogen, replicated(name), cancermine)
    new = (average_precision(ranking, genes, exclude=seeds) for genes in lists)
    return [average_precision(ranking, intogen), *new]


def row(label, rankings):
    means = np.nanmean([figures(*it) for it in rankings], axis=0)
    return {"Ranking": label} | {c: f"{mean:.3f}" for c, mean in zip(COLUMNS, means, strict=True)}


def recovery(cohorts):
    """Mean AP@100, each cohort with an atlas that lacks its organ."""

    def of_peer(file):
        return lambda c: Ranking(names(peer(file, c)["gene"]), -peer(file, c)["rank"].to_numpy())

    rankers = {label: of_peer(file) for label, file in PEERS.items()} | {
        "the atlas alone": atlas_alone,
        "oncowalk, no atlas": lambda name: ranked(name, atlas=False),
        "oncowalk, without gnomAD and dNdScv's tables": lambda name: ranked(name, rich=False),
        "oncowalk": ranked,
    }
    rows = [row(label, ((c, ranker(c)) for c in cohorts)) for label, ranker in rankers.items()]
    for label, tuned in (("tuning cohorts", True), ("held-out cohorts", False)):
        if half := [(c, ranked(c)) for c in cohorts if (c in tcga.TUNING) == tuned]:
            rows.append(row(f"oncowalk, {label}", half))
    return rows


def calls(cohorts):
    """Genes called in the cohorts that have a replicated list, and how many are on it."""

    def of_peer(file):
        return lambda name: peer(file, name).query("q_value < 0.1")["gene"]

    def own(rows, **options):
        return lambda name: ranked(name, **options).table().query(rows)["gene"]

    callers = {f"{label}, q < 0.1": of_peer(file) for label, file in PEERS.items()} | {
        "dNdScv, q < 0.05": lambda name: peer("dndscv_q05.tsv", name)["gene"],
        "oncowalk, q < 0.1": own("q_value < 0.1"),
        "oncowalk's drivers, no atlas": own("call == 'driver'", atlas=False),
        "oncowalk's drivers": own("call == 'driver'"),
        "oncowalk's drivers and candidates": own("call != ''"),
    }
    rows = []
    for label, called in callers.items():
        found = pd.concat(called(c).isin(replicated(c)) for c in cohorts if replicated(c))
        counts = {"Called": len(found), "Replicated": int(found.sum())}
        rows.append({"Genes": label} | counts | {"Share": f"{found.mean():.0%}"})
    return rows


def small(cohorts):
    """Forty patients of each cohort, drawn five times."""
    draws = [(c, tcga.with_patients(atlas.cohort(c), 40, s)) for c in cohorts for s in range(5)]
    draws = [(name, checked(inputs, keep_discounted=True)[0]) for name, inputs in draws]
    return [
        row(label, ((name, rank(inputs, atlas=used)) for name, inputs in draws))
        for label, used in (("no atlas", False), ("with the atlas", True))
    ]


def _drivers(table):
    return table["gene"][table["call"] == "driver"]


def null(cohorts):
    """Drivers called among silent calls relabelled as missense, in each of three draws."""
    rows = []
    for name in cohorts:
        inputs = atlas.cohort(name)
        nulls = (silent_null(inputs.calls, seed) for seed in range(DRAWS))
        found = [_drivers(rank(replace(inputs, alterations=(it,))).table()) for it in nulls]
        counts = ", ".join(str(len(it)) for it in found)
        rows.append({"Cohort": name, "Drivers": counts, "Genes": ", ".join(pd.concat(found))})
    return rows


def planted(cohorts):
    """Twenty genes that the atlas selects and twenty others, planted into each null three times."""
    tables = []
    for name in cohorts:
        inputs = atlas.cohort(name)
        genome, others = Genome.of(inputs, DEFAULTS), inputs.atlas
        coding = genome.genes[genome.exome]
        famous = np.isin(coding.astype(str), others.genes[others.selected.gene].astype(str))
        for seed in range(DRAWS):
            random = np.random.default_rng([seed, *name.encode()])
            known, unknown = (random.choice(coding[it], PLANTED, False) for it in (famous, ~famous))
            genes = np.append(known, unknown)
            host = silent_null(inputs.calls, random, nonsense=0.06)
            made = with_drivers(host, genes, inputs.features.column("coding_length", genes), random)
            made = checked(replace(inputs, alterations=(made,)), keep_discounted=True)[0]
            for used in (False, True):
                table = rank(made, atlas=used).table()[["gene", "call", "probability"]]
                planted = {"known": table["gene"].isin(known), "new": table["gene"].isin(unknown)}
                tables.append(table.assign(atlas=used, **planted))
    rows = []
    for used, table in pd.concat(tables).groupby("atlas"):
        true, driver = table["known"] | table["new"], table["call"] == "driver"
        fifths = table.assign(true=true).groupby(np.minimum(table["probability"] // 0.2, 4))
        rows.append(
            {"Atlas": "on" if used else "off"}
            | {
                f"{it / 5:.1f}–{(it + 1) / 5:.1f}": (
                    f"{part['probability'].mean():.2f}, {part['true'].mean():.2f} ({len(part):,})"
                )
                for it, part in fifths
            }
            | {f"{it.title()} found": int((driver & table[it]).sum()) for it in ("known", "new")}
            | {"False": f"{1 - true[driver].mean():.0%}"}
        )
    return rows


def speed(cohorts):
    """Whole commands, on a server of their own; the best of three where they can be repeated."""
    with tempfile.TemporaryDirectory() as home, Workspace(home) as workspace:
        cli = Cli(home, ONCOWALK_HOME=home)

        def seconds(*arguments, times=3):
            return best_time(lambda: cli(*arguments), times)

        try:
            workspace.load_genes(DATA / "genes/hgnc_complete_set.txt.gz")
            for table in ("gene_length.txt", "mutsigcv_gene_features.txt"):
                workspace.load_gene_features(DATA / "genes" / table)
            workspace.load_network(DATA / "networks/dawnrank_network.csv")
            workspace.load_go(DATA / "go/go-basic.obo.gz", DATA / "go/human.gaf.gz")
            workspace.load_mutations(DATA / "mutations/BRCA.maf.gz", "BRCA")
            commands = {
                "rank BRCA": ("rank", "BRCA", "--top", 1),
                "with bootstrap=100": ("rank", "BRCA", "--top", 1, "--set", "bootstrap=100"),
            }
            before = {name: seconds(*command) for name, command in commands.items()}
            building = seconds("load", "atlas", *atlas.files(), times=1)
            loads = workspace.query("MATCH (s:Source {kind: 'atlas'}) RETURN sum(s.size) AS size")
            rate = f"{building:.1f} s, {loads['size'][0] / building:,.0f} variants a second"
            return [{"Command": "load atlas", "No atlas": "", "Atlas": rate}] + [
                {"Command": name, "No atlas": f"{alone:.2f} s", "Atlas": f"{now:.2f} s"}
                for name, alone in before.items()
                for now in [seconds(*commands[name])]
            ]
        finally:
            workspace.db_stop()


TABLES = {table.__name__: table for table in (recovery, calls, small, null, planted, speed)}


if __name__ == "__main__":
    print_chosen(__doc__, TABLES, ["recovery", "calls"], of_cohorts=True)
