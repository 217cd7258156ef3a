"""The default method on call sets with faults, beside count_all=true, which discounts nothing.

python -m benchmarks.noisy [firehose | null | clean | planted | small | poorer | speed]...
"""

import time
from dataclasses import replace

import numpy as np

from benchmarks.tables import print_chosen
from benchmarks.timing import best_time
from oncowalk.ranking import rank
from oncowalk.ranking.quality.sites import find_artefacts
from tests.ranking import planted_faults as faults
from tests.ranking import tcga_cohorts as tcga
from tests.ranking.noisy_cohorts import FIREHOSE, firehose, hits, listed, ranked

DRAWS = 3
HOSTS = {"KIRC": "HNSC", "THCA": "PRAD", "GBM": "KIRP", "HNSC": "GBM"}
"""The clean cohorts that are given faults, and whose calls those are made of."""


def both(calls):
    return hits(ranked(calls, count_all=True)), hits(ranked(calls))


def firehose_sets():
    """Hits (q < 0.1) that are and are not listed drivers: count_all, then the default."""
    rows, totals = [], np.zeros((2, 2), dtype=int)
    for name in FIREHOSE:
        table = ranked(firehose(name))
        before, after = hits(ranked(firehose(name), count_all=True)), hits(table)
        counts = np.array([[len(it - listed()), len(it & listed())] for it in (before, after)]).T
        totals += counts
        rows.append(
            _counts(name, counts)
            | {"Top five": ", ".join(table["gene"][:5])}
            | {"Listed hits lost": ", ".join(sorted((before - after) & listed()))}
        )
    return [*rows, _counts("all", totals)]


def _counts(name, counts):
    unlisted, known = (f"{before} → {after}" for before, after in counts)
    return {"Calls": name, "Unlisted": unlisted, "Listed": known}


def null():
    """False hits among silent calls, most relabelled as missense, in each of three draws."""
    groups = {name: [firehose(name)] for name in FIREHOSE}
    groups["ten clean cohorts"] = [tcga.cohort(name).calls for name in tcga.CANCER_TYPES]
    rows = []
    for name, cohorts in groups.items():
        false = np.zeros((2, DRAWS), dtype=int)
        for calls in cohorts:
            for seed in range(DRAWS):
                relabeled = faults.silent_null(calls, np.random.default_rng(seed))
                false[:, seed] += [len(found) for found in both(relabeled)]
        before, after = (", ".join(map(str, counts)) for counts in false)
        rows.append({"Calls": name, "count_all": before, "Default": after})
    return rows


def clean():
    """What discounting changes in the ten clean cohorts."""
    rows = []
    for name in tcga.CANCER_TYPES:
        calls = tcga.cohort(name).calls
        (before, after), found = both(calls), find_artefacts([calls])
        rows.append(
            {"Cohort": name, "Sites flagged": len(found.sites), "Hits": len(after)}
            | {
                "Lost": ", ".join(sorted(before - after)),
                "Gained": ", ".join(sorted(after - before)),
            }
        )
    return rows


def planted():
    """False and lost hits with a fault planted in a clean cohort: count_all, then the default."""
    rows = []
    for name, other in HOSTS.items():
        calls, donor = tcga.cohort(name).calls, tcga.cohort(other).calls
        random, true = np.random.default_rng(0), hits(ranked(calls))
        length = tcga.reference().features.column("coding_length", calls.genes)
        deep = np.isin(calls.genes, list(true)) | (random.random(len(length)) < 25 / len(length))
        deep &= length > 100
        for label, faulty in {
            "germline leakage": faults.germline_leak(calls, donor, random),
            "a batch": faults.batch(calls, donor, random),
            "deep reading": faults.deep_reading(
                calls, donor, random, calls.genes[deep], length[deep].astype(int)
            ),
        }.items():
            before, after = both(faulty)
            rows.append(
                {"Cohort": f"{name}, {len(true)} hits", "Fault": label}
                | {"False": f"{len(before - true)} → {len(after - true)}"}
                | {"Lost": f"{len(true - before)} → {len(true - after)}"}
            )
    return rows


def small():
    """Unlisted and listed hits, summed over ten draws of 50 tumours from each set."""
    rows = []
    for name in FIREHOSE:
        calls, random = firehose(name), np.random.default_rng(0)
        draws = (calls.of_samples(random.permutation(len(calls.samples)) < 50) for _ in range(10))
        rows.append(_counts(name, _tallied(map(both, draws))))
    return rows


def _tallied(pairs):
    counts = [[[len(it - listed()), len(it & listed())] for it in pair] for pair in pairs]
    return np.sum(counts, axis=0).T


def poorer():
    """Unlisted and listed hits of the five sets together, with less in the files."""

    def without_reads(calls):
        known = calls.variants
        return replace(
            calls, variants=replace(known, vaf=known.vaf * np.nan, depth=0 * known.depth)
        )

    changes = {
        "no allele fractions or depths": without_reads,
        "protein changes only": lambda calls: replace(calls, variants=None),
        "no silent or non-coding calls": lambda calls: calls.of_calls(calls.altering),
        "neither": lambda calls: replace(calls.of_calls(calls.altering), variants=None),
    }
    rows = []
    for label, change in changes.items():
        found = [both(change(firehose(name))) for name in FIREHOSE]
        rows.append(_counts(label, _tallied(found)))
    return rows


def speed():
    """CPU seconds, the best of three, to find the artefacts and to rank calls that have flags."""

    def seconds(work, *arguments):
        return best_time(lambda: work(*arguments), clock=time.process_time)

    rows = []
    for name, calls in {"BRCA": tcga.cohort("BRCA").calls, "COAD": firehose("COAD")}.items():
        flagged = replace(calls, flags=find_artefacts([calls]).flags[0])
        rows.append(
            {"Cohort": name, "Calls": len(calls), "Artefacts": seconds(find_artefacts, [calls])}
            | {"Ranking": seconds(rank, replace(tcga.reference(), alterations=(flagged,)))}
        )
    return rows


TABLES = {"firehose": firehose_sets} | {
    table.__name__: table for table in (null, clean, planted, small, poorer, speed)
}


if __name__ == "__main__":
    print_chosen(__doc__, TABLES, list(TABLES))
