"""Affinity propagation against scikit-learn, on random genes of GSE183947.

    python -m benchmarks.affinity [GENES...]

Both start from the expression values. scikit-learn takes minutes and 3 GB at 8,000 genes.
"""

import sys
import time
import tracemalloc

import numpy as np
import pandas as pd
from sklearn.cluster import affinity_propagation
from sklearn.metrics import adjusted_rand_score

from benchmarks.timing import best_time, print_table
from oncowalk.ranking.numerics.affinity import Schedule, exemplars
from tests.real_data import DATA


def with_scikit_learn(values, schedule):
    similarity = np.corrcoef(values)
    _, labels = affinity_propagation(
        similarity,
        preference=np.median(similarity[np.triu_indices(len(values), 1)]),
        damping=schedule.damping,
        convergence_iter=schedule.stable_steps,
        max_iter=schedule.max_steps,
        copy=False,
        random_state=0,
    )
    return labels


def compare(values):
    schedule = Schedule()
    ours = best_time(lambda: exemplars(values, schedule))
    tracemalloc.start()
    found = exemplars(values, schedule)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    start = time.perf_counter()
    expected = with_scikit_learn(values, schedule)
    theirs = time.perf_counter() - start
    return {
        "genes": len(values),
        "clusters": len(set(found)),
        "oncowalk, s": ours,
        "scikit-learn, s": theirs,
        "ratio": theirs / ours,
        "adjusted Rand index": f"{adjusted_rand_score(expected, found):.4f}",
        "peak bytes / genes²": peak / len(values) ** 2,
    }


def main(sizes):
    table = pd.read_csv(DATA / "expression/GSE183947_fpkm.csv.gz", index_col=0)
    values = np.log2(table.to_numpy() + 1).astype(np.float32)
    values = np.random.default_rng(0).permutation(values[np.ptp(values, axis=1) > 0])
    exemplars(values[:50], Schedule())
    print_table([compare(values[:size]) for size in sizes])


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [3000, 8000])
