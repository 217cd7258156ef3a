"""Every command and its API call on simulated studies of three sizes, with peak memory.

python -m benchmarks.scale [demo] [real] [tenfold] [cohorts]
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.processes import scratch
from benchmarks.timing import print_table
from oncowalk.loader.simulation import simulate

SIZES = {
    "demo": {},
    "real": {"genes": 20_000, "edges": 200_000, "patients": 800, "variants": 300_000},
    "tenfold": {"genes": 20_000, "edges": 2_000_000, "patients": 8_000, "variants": 3_000_000},
}
"""A quarter of the patients have a normal too, which makes 1,000 and 10,000 samples."""
ANALYSES = ("pathways", "modules", "pairs", "compare", "survival")
TOP = "MATCH (g:Gene) WHERE g.demo_oncowalk_rank <= 20 RETURN g.symbol"


def steps(folder, size):
    """Each command by its label, in an order in which it does its full work."""
    own, cohort = ("--name", "demo"), ("--cohort", "DEMO")
    go = ("--ontology", folder / "ontology.obo", "--annotations", folder / "annotations.gaf")
    expression = (folder / "DEMO.expression.tsv", "--samples", folder / "DEMO.samples.tsv")
    study, planted = folder / "study.toml", folder / "DEMO.planted.tsv"
    gene = planted.read_text().splitlines()[1].split()[0]
    # DawnRank's work is edges × patients, so a hundred times the real size's at tenfold.
    methods = ["oncowalk", "driver-irw", "frequency", "rwr", "drivernet"]
    methods += [] if size == "tenfold" else ["dawnrank"]
    return {
        "load gene-features": ("load", "gene-features", folder / "gene_features.tsv", *own),
        "load network": ("load", "network", folder / "network.tsv", *own),
        "load go": ("load", "go", *go, *own),
        "load expression, with coexpression": ("load", "expression", *expression, *cohort),
        "load mutations, variants": ("load", "mutations", folder / "DEMO.variants.maf", *cohort),
        "load mutations, calls": ("load", "mutations", folder / "DEMO.copy_number.tsv", *cohort),
        "load seeds": ("load", "seeds", folder / "DEMO.seeds.txt", *cohort),
        "load subtypes": ("load", "subtypes", folder / "DEMO.subtypes.tsv", *cohort),
        "load clinical": ("load", "clinical", folder / "DEMO.clinical.tsv", *cohort),
        "load pathways": ("load", "pathways", folder / "pathways.gmt", *own),
        "qc": ("qc", "DEMO"),
        **{f"rank, {name}": ("rank", "DEMO", "--method", name, "--top", 10) for name in methods},
        "run, three rankings": ("run", study),
        "run, unchanged": ("run", study),
        **{f"analyze {name}": ("analyze", name, "DEMO") for name in ANALYSES},
        "load atlas, one such cohort": ("load", "atlas", folder / "DEMO-A.maf"),
        "rank, oncowalk with that atlas": ("rank", "DEMO", "--top", 10),
        "status": ("status",),
        "names": ("names",),
        "query": ("query", TOP),
        "explain": ("explain", gene, *cohort),
        "evaluate recovery": ("evaluate", "recovery", "DEMO", "--benchmark", planted),
        "report": ("report", "DEMO"),
        "export, top 1,000": ("export", "DEMO", "--top", 1000, "--output", "top.graphml"),
        "db backup": ("db", "backup", "backup.dump"),
        "db restore": ("db", "restore", "backup.dump", "--yes"),
        "remove cohort, server just started": ("remove", "cohort", "DEMO", "--yes"),
        "remove network": ("remove", "network", "demo", "--yes"),
    }


def measure(size, folder, rows):
    """Each command once, on a new server. A cell is seconds in all, seconds in the API, and MB."""
    study = simulate(
        folder, **SIZES[size], profiled=SIZES[size].get("patients"), context=True
    ).study
    # The atlas and the analyses are timed as commands of their own.
    tables = study.read_text().split("\n\n")
    study.write_text(
        "\n\n".join(it for it in tables if not it.startswith(("[[atlas", "[[analyze")))
    )
    with scratch() as bench:
        for label, command in steps(folder, size).items():
            cost = bench.command(*command)
            cell = f"{cost.seconds:.1f} / {cost.api_seconds:.1f} / {cost.megabytes:,}"
            rows.setdefault(label, {"command": label})[size] = cell
            print(size, label, cell, file=sys.stderr, flush=True)


def many_cohorts(folder):
    """One cohort alone, then beside 32 others; and ten in one command against ten commands."""
    size = {"genes": 20_000, "edges": 200_000, "patients": 400, "variants": 40_000, "profiled": 40}
    methods = ("oncowalk", "driver-irw")
    with scratch() as bench:

        def rank(method, *cohorts, repeats):
            return bench.command(
                "rank", *cohorts, "-m", method, "--top", 1, repeats=repeats
            ).seconds

        bench.workspace.run(simulate(folder, **size, cohorts=1).study)
        alone = {method: rank(method, "DEMO", repeats=8) for method in methods}
        crowded = simulate(folder, **size, cohorts=33)
        bench.workspace.run(crowded.study)
        ten = list(crowded.planted)[:10]
        rows = []
        for method in methods:
            beside = rank(method, "DEMO", repeats=8)
            separate = sum(rank(method, cohort, repeats=1) for cohort in ten)
            rows.append(
                {
                    "method": method,
                    "alone (s)": alone[method],
                    "beside 32 (s)": beside,
                    "slower by": beside / alone[method],
                    "ten commands (s)": separate,
                    "one command of ten (s)": rank(method, *ten, repeats=1),
                }
            )
        print_table(rows)


def main():
    rows = {}
    for size in sys.argv[1:] or [*SIZES, "cohorts"]:
        with tempfile.TemporaryDirectory() as folder:
            if size == "cohorts":
                many_cohorts(Path(folder))
            else:
                measure(size, Path(folder), rows)
    if rows:
        print_table(list(rows.values()))


if __name__ == "__main__":
    main()
