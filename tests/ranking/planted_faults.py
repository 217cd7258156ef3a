"""Faults of real call sets, planted into clean cohorts from another cohort's calls."""

from dataclasses import replace

import numpy as np

from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Alterations, names, positions
from oncowalk.model.variants import Variants


def with_reads(calls, random):
    """Simulated calls with positions, alleles, allele fractions and depths."""
    size, purity = len(calls), random.uniform(0.4, 0.9, len(calls.samples))
    # A residue with many calls is a hotspot: one change, in every cell of the tumour.
    crowded = np.unique(
        calls.gene * 40_000 + calls.residue, return_counts=True, return_inverse=True
    )
    varied = crowded[2][crowded[1]] < 8
    base, shift = (random.integers(3, size=size) * varied for _ in range(2))
    position = 3 * calls.residue + base
    depth = random.poisson(random.lognormal(np.log(80), 0.5, size)) + 8
    clonal = np.where(varied & (random.random(size) < 0.4), random.uniform(0.2, 0.8, size), 1)
    reads = np.maximum(random.binomial(depth, purity[calls.sample] * clonal / 2), 2)
    variants = replace(
        Variants.unknown(size),
        words=names(["", *"ACGT"]),
        position=position.astype(np.int32),
        ref=(position % 4 + 1).astype(np.int32),
        alt=((position + shift + 1) % 4 + 1).astype(np.int32),
        vaf=(reads / depth).astype(np.float32),
        depth=depth.astype(np.int32),
    )
    return replace(calls, variants=variants)


def taken(calls, rows):
    """These rows of the calls, which may repeat."""
    columns = ("gene", "sample", "kind", "residue", "change")
    taken = {name: getattr(calls, name)[rows] for name in columns}
    return replace(calls, **taken, variants=calls.variants and calls.variants.take(rows))


def _added(calls, extra, sample, **details):
    """The planted calls come last."""
    extra = replace(extra, samples=calls.samples, sample=sample.astype(np.int32))
    details = {name: it.astype(getattr(extra.variants, name).dtype) for name, it in details.items()}
    extra = replace(extra, variants=replace(extra.variants, **details))
    return replace(Alterations.joined([calls, extra]), assay="variants")


def _passengers(donor, count, random):
    """Coding substitutions that only one of the donor's tumours has, outside its top genes."""
    position = donor.variants.position + (donor.gene.astype(np.int64) << 32)
    _, site, times = np.unique(position, return_inverse=True, return_counts=True)
    usual = donor.altered_patients < np.sort(donor.altered_patients)[-30]
    coding = np.isin(donor.kind, (Kind.SILENT, Kind.MISSENSE, Kind.NONSENSE))
    rows = np.flatnonzero(coding & (times[site] == 1) & usual[donor.gene])
    return random.choice(rows, count, replace=count > len(rows))


def germline_leak(calls, donor, random, sites=150):
    """Inherited variants, each called in 1% to 20% of tumours at their usual depth."""
    share = np.exp(random.uniform(np.log(0.01), np.log(0.2), (sites, 1)))
    site, sample = np.nonzero(random.random((sites, len(calls.samples))) < share)
    extra = taken(donor, _passengers(donor, sites, random)[site])
    depth = np.maximum(extra.variants.depth, 8)
    reads = random.binomial(depth, np.where(random.random(len(site)) < 0.15, 0.99, 0.5))
    return _added(calls, extra, sample, vaf=reads / depth, depth=depth)


def batch(calls, donor, random, sites=40, share=0.1):
    """Sites at ordinary allele fractions, each in 20% to 70% of a tenth of the tumours."""
    tumors = random.permutation(len(calls.samples))[: max(int(share * len(calls.samples)), 8)]
    carried = random.random((sites, len(tumors))) < random.uniform(0.2, 0.7, (sites, 1))
    site, tumor = np.nonzero(carried)
    extra = taken(donor, _passengers(donor, sites, random)[site])
    return _added(calls, extra, tumors[tumor], vaf=random.choice(donor.variants.vaf, len(site)))


def deep_reading(calls, donor, random, genes, lengths, fold=25, share=0.4):
    """Passengers at ``fold`` times the usual rate, in ``genes`` of two tumours in five."""
    tumors = np.flatnonzero(random.random(len(calls.samples)) < share)
    rate = fold * share * np.count_nonzero(calls.kind > Kind.NONCODING) / 30e6
    which = np.repeat(np.arange(len(genes)), random.poisson(rate * lengths))
    base = random.integers(3, lengths[which])
    extra = replace(
        taken(donor, _passengers(donor, len(which), random)),
        genes=calls.genes,
        gene=positions(genes, calls.genes)[which],
        residue=(base // 3).astype(np.int32),
    )
    return _added(calls, extra, random.choice(tumors, len(which)), position=base)


def silent_null(calls, random=0, missense=0.72, nonsense=0.0):
    """The silent calls alone, those at most positions relabelled: every hit is false."""
    silent = calls.of_calls(calls.kind == Kind.SILENT)
    places, place = np.unique(silent.variants.position, return_inverse=True)
    draw = np.random.default_rng(random).random(len(places))[place]
    kind = np.select(
        [draw < nonsense, draw < missense], [Kind.NONSENSE, Kind.MISSENSE], Kind.SILENT
    )
    return replace(silent, kind=kind.astype(np.int8))


def with_drivers(calls, genes, lengths, random, most=0.05):
    """Each gene altered in up to ``most`` more patients: at a hotspot, anywhere, or truncated."""
    tumors = len(calls.samples)
    rate = np.exp(random.uniform(np.log(most / 10), np.log(most), len(genes)))
    gene = np.repeat(np.arange(len(genes)), random.binomial(tumors, rate))
    sort = random.integers(3, size=len(genes))[gene]
    anywhere, hotspot = random.random(len(gene)), random.random(len(genes))[gene]
    place = np.where((sort == 0) & (random.random(len(gene)) < 0.6), hotspot, anywhere)
    truncated = (sort == 2) & (random.random(len(gene)) < 0.6)
    burden = np.sqrt(np.bincount(calls.sample, minlength=tumors))
    sample = random.choice(tumors, len(gene), p=burden / burden.sum())
    kind = np.where(truncated, Kind.NONSENSE, Kind.MISSENSE).astype(np.int8)
    residue = (place * (lengths[gene] // 3)).astype(np.int32) + 1
    columns = (gene.astype(np.int32), sample.astype(np.int32), kind, residue, 0 * residue)
    extra = Alterations("variants", genes, calls.samples, *columns, names([""]))
    return replace(Alterations.joined([calls, extra]), assay="variants")
