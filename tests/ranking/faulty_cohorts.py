"""Cohorts with other regions of their tumours, or pooled with panels, for tests and benchmarks."""

from dataclasses import replace

import numpy as np

from oncowalk.model import Alterations, Samples, names
from oncowalk.ranking import rank


def one_file(*files):
    return replace(Alterations.joined(files), assay="variants", panel=None)


def unnamed(calls):
    """Each sample stands for itself, as when nothing names its patient."""
    patients = names(id.upper() for id in calls.samples.id)
    return replace(calls, samples=replace(calls.samples, patient=patients))


def relabeled(calls, pattern):
    ids = names(pattern.format(id) for id in calls.samples.id)
    return unnamed(replace(calls, samples=Samples(ids, ids, calls.samples.normal)))


def rows_of(calls, rows):
    """These calls, in this order."""
    columns = ("gene", "sample", "kind", "residue", "change")
    return replace(
        calls,
        **{name: getattr(calls, name)[rows] for name in columns},
        variants=calls.variants and calls.variants.take(rows),
    )


def other_regions(inputs, tumors, regions=3, shared=0.7, private=0.3, seed=0):
    """More samples of some tumours, one file for each region, with no patient named.

    Each has a ``shared`` part of its tumour's calls, and a ``private`` part as many passengers,
    which fall on genes by their length.
    """
    random, calls = np.random.default_rng(seed), inputs.calls
    chosen = np.isin(np.arange(len(calls.samples)), tumors)
    own = np.flatnonzero(chosen[calls.sample])
    length = np.nan_to_num(inputs.features.column("coding_length", calls.genes))
    files = []
    for number in range(regions):
        trunk = rows_of(calls, own[random.random(len(own)) < shared])
        new = rows_of(calls, own[random.random(len(own)) < private])
        gene = random.choice(len(length), len(new), p=length / length.sum()).astype(np.int32)
        base = random.integers(length[gene], dtype=np.int32) + 3
        where = new.variants and replace(new.variants, position=base)
        new = replace(new, gene=gene, residue=base // 3 * (new.residue > 0), variants=where)
        region = one_file(trunk.of_samples(chosen), new.of_samples(chosen))
        files.append(relabeled(region, f"{{}}_R{number + 2}"))
    return files


def hits(inputs, *files):
    """The genes with q < 0.1 when these files take the place of the cohort's."""
    ranking = rank(replace(inputs, alterations=files), prior=False)
    return set(ranking.genes[ranking.working["q_value"] < 0.1])
