"""The paper's job as users wait for it: bulk writes, then whole `rank` processes.

python -m benchmarks.main_job
"""

import igraph

from benchmarks.processes import scratch
from benchmarks.timing import best_time, print_table
from oncowalk.loader.networks import read_network
from oncowalk.queries.extraction import INTERACTS
from oncowalk.queries.store.edges import delete_edges, write_edges
from oncowalk.queries.store.staging import draft
from tests.ranking.published import PAPER_COHORTS, paper_network, tidy
from tests.real_data import DATA

NETWORK = DATA / "networks" / "dawnrank_network.csv"
BASELINE = """
UNWIND $rows AS row
MATCH (a:Gene {symbol: row.source}), (b:Gene {symbol: row.target})
MERGE (a)-[r:INTERACTS {network: 'bulk', source_id: 0}]->(b) SET r.weight = row.weight
"""


def bulk_writes(workspace):
    """Both write the same edges with the same properties between genes that exist."""
    network = tidy(read_network(NETWORK, directed=True, reverse=True))
    ends = zip(network.genes[network.source], network.genes[network.target], strict=True)
    rows = [{"source": source, "target": target, "weight": 1} for source, target in ends]
    source = draft("network", "bulk", "")
    with workspace._database().writing() as writer:

        def ours():
            write_edges(writer, source, INTERACTS, INTERACTS.of(network))

        def baseline():
            with writer.connection.session() as session:
                for start in range(0, len(rows), 20_000):
                    session.run(BASELINE, rows=rows[start : start + 20_000]).consume()

        times = {ours: [], baseline: []}
        for write in (ours, baseline) * 4:
            times[write].append(best_time(write, 1))
            delete_edges(writer, source, INTERACTS)
    rate = {write: round(len(rows) / min(seconds)) for write, seconds in times.items()}
    ratio = rate[ours] / rate[baseline]
    print_table([{"oncowalk (edges/s)": rate[ours], "MERGE (edges/s)": rate[baseline], "×": ratio}])


def whole_rank(bench, cohort):
    workspace = bench.workspace
    workspace.load_coexpression(DATA / "driver_irw" / f"{cohort}.network.tsv.gz", cohort)
    workspace.load_mutations(DATA / "driver_irw" / f"{cohort}.mutations.tsv.gz", cohort)
    workspace.load_seeds(DATA / "seeds" / f"{cohort}.txt", cohort)
    command = ("rank", cohort, "--method", "driver-irw", "--top", 10)
    cost = bench.command(*command, repeats=7, afresh=True)
    again = bench.command(*command, repeats=3)
    subgraph = paper_network(DATA, cohort)
    edges = list(zip(subgraph.source.tolist(), subgraph.target.tolist(), strict=True))
    peer = best_time(igraph.Graph(edges, directed=True).betweenness)
    return {
        "cohort": cohort,
        "`rank` process (s)": cost.seconds,
        "peak (MB)": cost.megabytes,
        "again (s)": again.seconds,
        "`Workspace.rank`, again (s)": best_time(lambda: workspace.rank(cohort, "driver-irw")),
        "igraph's betweenness alone (s)": peer,
        "process ÷ igraph": cost.seconds / peer,
    }


def main():
    with scratch() as bench:
        bulk_writes(bench.workspace)
        bench.workspace.load_network(NETWORK, name="dawnrank", directed=True, reverse=True)
        print_table([whole_rank(bench, cohort) for cohort in PAPER_COHORTS])


if __name__ == "__main__":
    main()
