"""Simulated cohorts with uneven background rates, for the tests and the calibration benchmark."""

from dataclasses import dataclass, replace

import numpy as np

from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Alterations, GeneFeatures, Inputs, Samples, names
from oncowalk.model.alterations import ALTERING

KINDS = np.array([Kind.SILENT, Kind.MISSENSE, Kind.NONSENSE, Kind.SPLICE, Kind.FRAMESHIFT])
KIND_SHARES = np.array([0.25, 0.63, 0.05, 0.02, 0.05])


def gene_names(count):
    return names(f"G{number:05}" for number in range(count))


def alterations(assay, genes, patients, gene, patient, kind, residue=0):
    """Calls in one sample for each of ``patients`` patients."""
    ids = names(f"P{number:04}" for number in range(patients))
    gene, patient, kind, residue = np.broadcast_arrays(gene, patient, kind, residue)
    return Alterations(
        assay,
        genes,
        Samples(ids, ids, np.zeros(patients, dtype=bool)),
        gene.astype(np.int32),
        patient.astype(np.int32),
        kind.astype(np.int8),
        residue.astype(np.int32),
        np.zeros(len(gene), dtype=np.int32),
        names([""]),
    )


@dataclass(frozen=True)
class Design:
    """A cohort to draw. The first genes are its oncogenes, and the next its suppressors."""

    genes: int = 18_000
    patients: int = 300
    burden: float = 60
    """Coding variants in the median tumour."""
    spread: float = 0.5
    """Of the log rate, beyond what length and covariates explain."""
    gamma_rates: bool = False
    hypermutators: float = 0.02
    """The share of tumours with 30 times the burden."""
    unstable: float = 0.0
    """The share of tumours with many frameshifts, at repeats that one gene in ten has."""
    mutable_sites: float = 0.2
    """The share of variants that fall on the most mutable 5% of residues."""
    oncogenes: int = 0
    suppressors: int = 0
    driven: float = 0.1
    """The share of patients in whom each driver is hit."""
    features: bool = True
    silent: bool = True
    residues: bool = True
    matrix: bool = False
    panel: int = 0

    def draw(self, seed):
        random = np.random.default_rng(seed)
        genes = gene_names(self.genes)
        length = np.round(random.lognormal(np.log(450), 0.7, self.genes) + 30)
        length[-2:] = 14_000, 34_000
        covariates = random.normal(size=(self.genes, 2))
        noise = random.lognormal(0, self.spread, self.genes)
        if self.gamma_rates:
            noise = random.gamma(self.spread**-2, size=self.genes)
        rate = length * np.exp(covariates @ [-0.25, 0.25]) * noise
        calls = [self._passengers(random, rate, length), self._drivers(random, length)]
        calls.append(self._slips(random, length))
        gene, patient, kind, residue = np.concatenate(calls, axis=1).astype(np.int64)
        if self.matrix:
            pairs = np.unique((gene * self.patients + patient)[ALTERING.mask(kind)])
            gene, patient, kind, residue = *np.divmod(pairs, self.patients), Kind.UNSPECIFIED, 0
        assay = "matrix" if self.matrix else "variants"
        file = alterations(
            assay, genes, self.patients, gene, patient, kind, residue * self.residues
        )
        file = file.of_calls((file.kind != Kind.SILENT) | self.silent)
        if self.panel:
            file = replace(file, panel=np.arange(self.genes) < self.panel)
        columns = names(["coding_length", "expression", "replication_time"])
        features = GeneFeatures(genes, columns, np.column_stack([3 * length, covariates]))
        return Inputs(
            alterations=(file.renamed(genes),), features=features if self.features else None
        )

    def _passengers(self, random, rate, length):
        burden = random.lognormal(np.log(self.burden), 0.7, self.patients)
        burden[random.random(self.patients) < self.hypermutators] *= 30
        patient = np.repeat(np.arange(self.patients), random.poisson(burden))
        # Genes differ in how likely a variant is to be of each kind, as their codons differ.
        rates = rate[:, None] * KIND_SHARES * random.lognormal(0, 0.15, (self.genes, len(KINDS)))
        cell = random.choice(rates.size, len(patient), p=rates.ravel() / rates.sum())
        gene, kind = np.divmod(cell, len(KINDS))
        residue = random.integers(length[gene])
        residue = np.where(
            random.random(len(gene)) < self.mutable_sites, residue // 20 * 20, residue
        )
        return [gene, patient, KINDS[kind], residue + 1]

    def _drivers(self, random, length):
        hit = random.random((self.oncogenes + self.suppressors, self.patients)) < self.driven
        gene, patient = np.nonzero(hit)
        oncogene = gene < self.oncogenes
        residue = np.where(oncogene, 12, random.integers(length[gene]) + 1)
        return [gene, patient, np.where(oncogene, Kind.MISSENSE, Kind.NONSENSE), residue]

    def _slips(self, random, length):
        unstable = np.flatnonzero(random.random(self.patients) < self.unstable)
        repeats = np.flatnonzero(random.random(self.genes) < 0.1)
        chance = random.beta(1, 12, (len(repeats), 1))
        row, column = np.nonzero(random.random((len(repeats), len(unstable))) < chance)
        gene = repeats[row]
        return [gene, unstable[column], np.full(len(gene), Kind.FRAMESHIFT), length[gene] // 2]


SCENARIOS = {
    "usual": Design(),
    "very uneven rates": Design(spread=0.9),
    "gamma-distributed rates": Design(spread=0.8, gamma_rates=True),
    "20 patients": Design(patients=20),
    "melanoma-like burden": Design(burden=500, mutable_sites=0.35),
    "mismatch-repair loss, many hypermutators": Design(unstable=0.2, hypermutators=0.08),
    "no silent variants": Design(silent=False),
    "no protein changes": Design(residues=False),
    "no gene features": Design(features=False),
    "few variants, no gene features": Design(burden=10, hypermutators=0, features=False),
    "panel of 400 genes": Design(panel=400),
    "1,500 genes": Design(genes=1500, burden=20),
    "0/1 matrix": Design(matrix=True),
    "0/1 matrix, no gene features": Design(matrix=True, features=False),
}


def with_segments(random, genes, patients, events, passengers=3):
    """Gene and patient of each call of random segments, plus segments around recurrent events.

    ``events`` maps a gene to the share of patients in whom a segment covers it.
    """
    called = np.zeros((genes, patients), dtype=bool)
    centers = [(random.integers(genes), p) for p in range(patients) for _ in range(passengers)]
    for center, share in events.items():
        centers += [(center, p) for p in np.flatnonzero(random.random(patients) < share)]
    for center, patient in centers:
        left, right = random.geometric(1 / 15, 2)
        called[max(center - left, 0) : center + right, patient] = True
    return np.nonzero(called)
