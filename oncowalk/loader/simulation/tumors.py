"""One simulated cohort: its drivers and seeds, and what its tumours show."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from oncowalk.loader.simulation.genome import CHROMOSOMES, Genome, Positions
from oncowalk.model import Flags, Floats

SUBTYPES = ("alpha", "beta")
CLASSES = (
    *("Silent", "Missense_Mutation", "In_Frame_Del"),
    *("Nonsense_Mutation", "Frame_Shift_Del", "Splice_Site"),
)
_PASSENGER = (0.26, 0.62, 0.01, 0.05, 0.04, 0.02)
_ONCOGENE = (0, 0.96, 0.04, 0, 0, 0)
_SUPPRESSOR = (0, 0.25, 0.02, 0.33, 0.28, 0.12)
_AT_HOTSPOT = 0.7
_SHARED_DRIVERS = 0.4
_HAZARD_RATIO = 3
_BLOCK_CELLS = 1 << 22


@dataclass(frozen=True)
class Cancer:
    """The truth that the methods are to recover."""

    pathways: Positions
    drivers: Positions
    """Most frequent first; the last one is amplified with its neighbours instead of mutated."""
    oncogene: Flags
    share: Floats
    """The chance that a driver is altered in a patient."""
    seeds: Positions
    subtype: Positions
    """Each patient's."""


@dataclass(frozen=True)
class Variants:
    gene: Positions
    patient: Positions
    variant_class: Positions
    residue: Positions


def make_cancer(random: Generator, genome: Genome, patients: int) -> Cancer:
    """Four in five drivers lie in the seeds' pathways, and one in four is itself a seed."""
    count = int(np.clip(len(genome) // 50, 8, 60))
    pathways = random.choice(genome.pathways, max(count // 6, 2), replace=False)
    inside = np.isin(genome.pathway, pathways)
    members, near = random.permutation(np.flatnonzero(inside)), count * 4 // 5
    strays = random.choice(np.flatnonzero(~inside), count - near, replace=False)
    drivers = random.permutation(np.concatenate([members[:near], strays]))
    seeds = np.concatenate([members[: count // 4], members[near : near + count // 2]])
    share = np.append(np.geomspace(0.3, 0.012, count - 1), 0.15)
    oncogene = np.append(random.permutation(count - 1) % 2 == 0, True)
    subtype = (random.permutation(patients) >= 0.6 * patients).astype(np.int64)
    return Cancer(pathways, drivers, oncogene, share, np.sort(seeds), subtype)


def make_related(random: Generator, genome: Genome, cancer: Cancer) -> Cancer:
    """Another cancer, with some of this one's drivers in the same roles, at other frequencies."""
    other = make_cancer(random, genome, len(cancer.subtype))
    lent = random.permutation(len(cancer.drivers))
    shared = random.random(len(lent)) < _SHARED_DRIVERS
    return replace(
        other,
        drivers=np.where(shared, cancer.drivers[lent], other.drivers),
        oncogene=np.where(shared, cancer.oncogene[lent], other.oncogene),
    )


def make_outcomes(random: Generator, cancer: Cancer, calls: Variants) -> dict[str, NDArray[Any]]:
    """Clinical columns. Of all the drivers, only the commonest shortens survival."""
    patients = len(cancer.subtype)
    altering = (calls.gene == cancer.drivers[0]) & (calls.variant_class != CLASSES.index("Silent"))
    carrier = np.isin(np.arange(patients), calls.patient[altering])
    death = random.exponential(np.where(carrier, 60 / _HAZARD_RATIO, 60))
    last_seen = random.uniform(12, 120, patients)
    return {
        "sex": random.choice(["female", "male"], patients),
        "age": random.integers(35, 85, patients),
        "os_months": np.ceil(np.minimum(death, last_seen)),
        "os_status": np.where(death < last_seen, "deceased", "living"),
    }


def make_variants(random: Generator, genome: Genome, cancer: Cancer, passengers: int) -> Variants:
    """Passengers fall by mutability; one patient in a hundred is a hypermutator."""
    patients, codons = len(cancer.subtype), genome.length // 3
    burden = random.lognormal(0, 0.5, patients)
    burden[random.choice(patients, max(patients // 100, 1), replace=False)] = 15
    driver, carrier = np.nonzero(_carriers(random, cancer))
    activating = cancer.oncogene[driver]
    gene = np.append(
        cancer.drivers[driver], random.choice(len(genome), passengers, p=genome.mutability)
    )
    patient = np.append(carrier, random.choice(patients, passengers, p=burden / burden.sum()))
    gained, lost, neutral = (
        random.choice(len(CLASSES), size, p=spectrum)
        for size, spectrum in (
            (len(driver), _ONCOGENE),
            (len(driver), _SUPPRESSOR),
            (passengers, _PASSENGER),
        )
    )
    variant_class = np.append(np.where(activating, gained, lost), neutral)
    residue = random.integers(2, codons[gene])
    hotspot = random.integers(2, codons[cancer.drivers])
    hot = np.flatnonzero(activating & (random.random(len(driver)) < _AT_HOTSPOT))
    residue[hot] = hotspot[driver[hot]]
    order = np.argsort(patient * len(genome) + gene, kind="stable")
    return Variants(gene[order], patient[order], variant_class[order], residue[order])


def _carriers(random: Generator, cancer: Cancer) -> Flags:
    """Mutated drivers × patients. Every third driver favours one subtype; none goes unmutated."""
    count, patients = len(cancer.drivers) - 1, len(cancer.subtype)
    number = np.arange(count)[:, None]
    weight = np.where((number % 3 == 1) & (cancer.subtype != number % 2), 0.1, 1)
    chance = cancer.share[:count, None] * weight / weight.mean(axis=1, keepdims=True)
    carriers = random.random((count, patients)) < chance
    carriers[np.arange(count), random.integers(patients, size=count)] |= ~carriers.any(axis=1)
    return carriers


def make_copy_number(
    random: Generator, genome: Genome, cancer: Cancer, patients: int
) -> NDArray[np.int8]:
    """Genes × patients: shallow changes of whole chromosomes, and one focal amplification."""
    whole = random.choice([-1, 0, 1], (CHROMOSOMES, patients), p=(0.05, 0.9, 0.05))
    chromosome, peak = genome.chromosome, cancer.drivers[-1]
    calls = whole.astype(np.int8)[chromosome - 1]
    amplified = random.choice(patients, max(round(cancer.share[-1] * patients), 2), replace=False)
    left, right = random.integers(0, 9, (2, len(amplified)))
    genes = np.flatnonzero(chromosome == chromosome[peak])
    offset = (genes - peak)[:, None]
    row, column = np.nonzero((-left <= offset) & (offset <= right))
    calls[genes[row], amplified[column]] = 2
    return calls


def make_expression(
    random: Generator, genome: Genome, cancer: Cancer, tumors: int, normals: int
) -> Iterator[NDArray[np.float32]]:
    """Blocks of genes × samples on a log scale, tumours first.

    A pathway's genes rise and fall together. In tumours the cancer's pathways shift and lose
    that correlation, and most genes also follow the sample's purity.
    """
    samples = tumors + normals
    activity = random.standard_normal((genome.pathways, samples), dtype=np.float32)
    purity = random.standard_normal(tumors, dtype=np.float32)
    affected = np.isin(genome.pathway, cancer.pathways)
    affected[cancer.drivers] = True
    step = max(_BLOCK_CELLS // samples, 1)
    for start in range(0, len(genome), step):
        rows = slice(start, start + step)
        hit = affected[rows, None]
        shared = activity[genome.pathway[rows]] * random.uniform(0.6, 1.1, hit.shape)
        shared[:, :tumors] *= np.where(hit, 0.1, 1)
        shared[:, :tumors] += purity * random.uniform(0.1, 0.5, hit.shape)
        shared[:, :tumors] += random.normal(0, np.where(hit, 1.2, 0.3))
        values = random.standard_normal(shared.shape, dtype=np.float32) * 0.6
        values += shared + 9 + 1.5 * genome.expression[rows, None]
        yield np.maximum(values, 0).round(2)
