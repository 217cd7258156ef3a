"""Whole commands against each other, on the real breast data: methods, repeats and protocols.

python -m benchmarks.methods
"""

from benchmarks.processes import scratch
from benchmarks.timing import print_table
from tests.real_data import DATA

DATASETS = (
    "expression/GSE183947_fpkm.csv.gz",
    "expression/GSE16873_DCIS_6pairs.tsv.gz",
    "expression/BRCA_TNBC_9pairs.tsv.gz",
    "expression/BRCA_30T_30N_star_counts.tsv.gz",
    "geo/GDS360.soft.gz",
)


def load(workspace):
    """BRCA is TCGA's cohort, for DawnRank's network; BREAST has five data sets, for BioGRID."""
    workspace.load_genes(DATA / "genes/hgnc_complete_set.txt.gz")
    workspace.load_go(DATA / "go/go-basic.obo.gz", DATA / "go/human.gaf.gz")
    for name in ("gene_length.txt", "mutsigcv_gene_features.txt"):
        workspace.load_gene_features(DATA / "genes" / name)
    network = DATA / "networks/dawnrank_network.csv"
    workspace.load_network(network, name="dawnrank", directed=True, reverse=True)
    workspace.load_network(DATA / "networks/biogrid.txt", name="biogrid")
    workspace.load_coexpression(DATA / "driver_irw/BRCA.network.tsv.gz", "BRCA")
    workspace.load_mutations(DATA / "mutations/BRCA.maf.gz", "BRCA")
    workspace.load_seeds(DATA / "seeds/BRCA.txt", "BRCA")
    workspace.load_seeds(DATA / "seeds/BRCA.known37.txt", "BREAST")
    for name in DATASETS:
        workspace.load_expression(DATA / name, "BREAST")


def main():
    tcga, breast = "BRCA --network dawnrank", "BREAST --network biogrid"
    irw, noise = f"rank {tcga} -m driver-irw", f"rank {breast} -m noise-tolerant"
    # A label, its command, the number of runs, and the label that it is measured against.
    commands = [
        ("driver-irw", irw, 5, None),
        ("driver-irw, whole network", f"{irw} --subgraph whole", 3, None),
        ("oncowalk", f"rank {tcga}", 5, "driver-irw"),
        ("noise-tolerant, first run", noise, 1, None),
        ("noise-tolerant, again", f"{noise} --set lambda=0.3", 4, "driver-irw"),
        ("seed-deletion", f"evaluate seed-deletion {tcga}", 3, "driver-irw"),
        ("go-noise", f"evaluate go-noise {breast}", 1, "noise-tolerant, again"),
    ]
    costs, rows = {}, []
    with scratch() as bench:
        load(bench.workspace)
        for label, command, repeats, peer in commands:
            top = ["--top", 10] if command.startswith("rank") else []
            afresh = label.startswith("driver-irw")
            cost = bench.command(*command.split(), *top, repeats=repeats, afresh=afresh)
            costs[label] = cost
            ratio = f"{cost.seconds / costs[peer].seconds:.1f} × {peer}" if peer else ""
            rows.append({"command": label, "s": cost.seconds, "MB": cost.megabytes, "cost": ratio})
    print_table(rows)


if __name__ == "__main__":
    main()
