"""``analyze pairs``: agreement with DISCOVER, growth with the cohort, and pairs found in nulls."""

import time
import timeit
from dataclasses import replace
from functools import partial

from benchmarks.timing import print_table
from oncowalk.analyses.pairs import PairsOptions, pairs
from oncowalk.loader.alterations import read_alterations
from oncowalk.model import Alterations, Samples
from tests.analyses import cohorts
from tests.analyses.cohorts import shuffled, significant
from tests.ranking.breast_study import resolved
from tests.ranking.planted_faults import silent_null
from tests.ranking.tcga_cohorts import CANCER_TYPES, cohort, reference
from tests.real_data import DATA


def cpu_time(work):
    return min(timeit.repeat(work, timer=time.process_time, repeat=2, number=1))


def agreement():
    run = partial(pairs, cohorts.discover_input(), PairsOptions(**cohorts.AS_DISCOVER))
    both = cohorts.beside_discover(run().table)
    return {
        "pairs": len(both),
        "largest relative error in p": (both["p_value"] / both["p_exclusive"] - 1).abs().max(),
        "significant": int(both["significant"].sum()),
        "in DISCOVER too": int((both["significant"] & (both["q_exclusive_DBH"] <= 0.01)).sum()),
        "CPU, s": cpu_time(run),
    }


def multiplied(calls, times):
    """The calls, shuffled anew for each copy of their patients."""
    own = calls.samples
    copies = [
        replace(
            shuffled(calls, n) if n else calls,
            samples=Samples(own.id + f".{n}", own.patient + f".{n}", own.normal),
        )
        for n in range(times)
    ]
    return Alterations.joined(copies)


def growth(times):
    inputs = replace(cohort("BRCA"), alterations=(multiplied(cohort("BRCA").calls, times),))
    row = {"patients": len(inputs.calls.patients[0])}
    for genes in ("selected", "frequent"):
        row[f"{genes}, s"] = cpu_time(partial(pairs, inputs, PairsOptions(genes=genes)))
    return row


def nulls(path):
    calls = resolved(read_alterations(DATA / path))
    row = {"calls": path}
    versions = {"real": calls, "silent": silent_null(calls), "shuffled": shuffled(calls)}
    for name, version in versions.items():
        inputs = replace(reference(), alterations=(version,))
        for genes in ("selected", "frequent"):
            row[f"{name}, {genes}"] = len(significant(inputs, genes=genes))
    kept = significant(inputs, genes="frequent", keep_hypermutated=True)
    return row | {"shuffled, with hypermutators": len(kept)}


def main():
    print_table([agreement()])
    print_table([growth(times) for times in (1, 10)])
    paths = [f"mutations/{name}.maf.gz" for name in CANCER_TYPES]
    print_table([nulls(path) for path in (*paths, "noisy/STAD.maf.gz", "noisy/COAD.maf.gz")])


if __name__ == "__main__":
    main()
