"""The simulated study's files."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.random import Generator
from numpy.typing import NDArray
from pyarrow import csv

from oncowalk.errors import InputError
from oncowalk.loader.simulation import tumors
from oncowalk.loader.simulation.genome import (
    Functions,
    Genome,
    Positions,
    make_functions,
    make_genome,
    make_network,
)

COHORT = "DEMO"
LOAD_NAME = "demo"
"""The name of the network, the GO and the gene features, which no cohort owns."""

_FEWEST_IN_EXOME = 10_000
_FIRST_TERM = 9_900_001
_AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
_BARE = csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")

_STUDY = """\
# A simulated study (seed {seed}). Every gene, patient and GO term in it is made up.
# `oncowalk run` on this file loads what has changed, then ranks. Paths start from this folder.

[[gene_features]]  # coding lengths and covariates, for each gene's background mutation rate
file = "gene_features.tsv"
name = "{name}"

[[network]]
file = "network.tsv"
name = "{name}"

[[go]]
ontology = "ontology.obo"
annotations = "annotations.gaf"
name = "{name}"
{cohorts}
[[rank]]  # every cohort above; `oncowalk methods` lists the methods
methods = ["oncowalk", "driver-irw", "frequency"]
"""
_COHORT = """
# {0}.planted.tsv lists the planted drivers. It only scores the methods, and is never loaded.
[cohorts.{0}]
mutations = [  # they add up
    {{ file = "{0}.variants.maf"{1} }},
    "{0}.copy_number.tsv",
]
expression = {{ file = "{0}.expression.tsv", samples = "{0}.samples.tsv" }}
seeds = "{0}.seeds.txt"  # genes known beforehand; most planted drivers are not among them
subtypes = "{0}.subtypes.tsv"
"""
_CLINICAL = 'clinical = "{0}.clinical.tsv"\n'
_RELATED = ("DEMO-A", "DEMO-B", "DEMO-C", "DEMO-D")
_CONTEXT = """
[[pathways]]
file = "pathways.gmt"
name = "{name}"
"""
_ATLAS = """
[[atlas]]  # another cancer, which shares some drivers
file = "{0}.maf"{1}
"""
_ANALYSES = "".join(
    f'\n[[analyze]]\nanalysis = "{name}"\n' for name in ("pathways", "modules", "pairs", "survival")
)


@dataclass(frozen=True)
class Simulation:
    """The paths of a simulated study: its study file, and the drivers to be recovered."""

    study: Path
    planted: dict[str, Path]
    """Each cohort's table of planted drivers: gene, role, share, seed."""


def simulate(
    folder: str | os.PathLike[str],
    *,
    genes: int = 1500,
    patients: int = 200,
    edges: int | None = None,
    variants: int | None = None,
    profiled: int | None = None,
    cohorts: int | Sequence[str] = 1,
    seed: int = 0,
    context: bool = False,
) -> Simulation:
    """Write a study with planted drivers; the same arguments give the same bytes.

    Parameters
    ----------
    folder : str or path
        Where the files go. It is made if need be.
    genes : int
        The number of genes; at least 100.
    patients : int
        The number of tumours in each cohort.
    edges : int, optional
        The size of the network; by default five edges a gene.
    variants : int, optional
        The passenger variants of each cohort; by default 12 a patient.
    profiled : int, optional
        How many patients also have expression and copy number; by default all, up to 500. A
        quarter of them have a normal sample.
    cohorts : int or sequence of str
        The cohorts' names, or a count (DEMO, DEMO2, ...). Each has its own drivers.
    seed : int
        The seed of the random numbers.
    context : bool
        Also write pathways, clinical tables and an atlas of four cancers that resemble the first
        cohort, and let the study run the analyses that these allow.

    Returns
    -------
    Simulation
        The study file, for ``oncowalk run``, and each cohort's planted drivers.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     simulation = simulate(folder, genes=100, patients=20)
    >>> simulation.study.name, list(simulation.planted)
    ('study.toml', ['DEMO'])
    """
    if isinstance(cohorts, int):
        cohorts = [COHORT + (str(n + 1) if n else "") for n in range(cohorts)]
    edges = 5 * genes if edges is None else edges
    variants = 12 * patients if variants is None else variants
    profiled = min(patients, 500) if profiled is None else profiled
    if genes < 100 or not 10 <= profiled <= patients or not genes <= edges <= genes**2 // 8:
        raise InputError(
            "A simulation needs at least 100 genes, from 10 to all of its patients profiled, "
            "and between genes and genes²/8 edges."
        )
    if not cohorts or not all(re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]*", name) for name in cohorts):
        raise InputError("Name each simulated cohort with letters, digits, - and _.")
    folder = Path(folder).expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    shared, wiring, *own, further = np.random.default_rng(seed).spawn(3 + len(cohorts))
    genome = make_genome(shared, genes)
    _write_features(folder / "gene_features.tsv", genome)
    _write_functions(folder, genome, make_functions(shared, genome))
    source, target = (_spelled(genome.genes, end) for end in make_network(wiring, genome, edges))
    _write_table(folder / "network.tsv", {"source": source, "target": target})
    cancers = [
        _write_cohort(folder / cohort, random, genome, patients, variants, profiled, context)
        for cohort, random in zip(cohorts, own, strict=True)
    ]
    panel = ', panel = "gene_features.tsv"' if genes < _FEWEST_IN_EXOME else ""
    sections = "".join((_COHORT + _CLINICAL * context).format(it, panel) for it in cohorts)
    if context:
        _write_pathways(folder / "pathways.gmt", genome)
        for name in _RELATED:
            cancer = tumors.make_related(further, genome, cancers[0])
            calls = tumors.make_variants(further, genome, cancer, variants)
            _write_variants(folder / f"{name}.maf", genome, _people(name, patients), calls)
        atlas = "".join(_ATLAS.format(name, panel.replace(", ", "\n")) for name in _RELATED)
        sections = _CONTEXT.format(name=LOAD_NAME) + atlas + sections
    study = _STUDY.format(seed=seed, name=LOAD_NAME, cohorts=sections) + _ANALYSES * context
    _write_text(folder / "study.toml", study)
    planted = {cohort: folder / f"{cohort}.planted.tsv" for cohort in cohorts}
    return Simulation(folder / "study.toml", planted)


def _write_features(path: Path, genome: Genome) -> None:
    columns = {
        "gene": genome.genes,
        "coding_length": genome.length,
        "expression": np.rint(1000 * np.exp(genome.expression)).astype(np.int64),
        "replication_time": np.rint(600 + 100 * genome.replication_time).astype(np.int64),
        "chromosome": genome.chromosome,
    }
    _write_table(path, columns)


def _write_functions(folder: Path, genome: Genome, functions: Functions) -> None:
    ids = [f"GO:{_FIRST_TERM + term}" for term in range(len(functions.name))]
    links = ["", *(f"is_a: {ids[parent]}\n" for parent in functions.parent)]
    stanzas = (
        f"\n[Term]\nid: {id}\nname: {name}\nnamespace: biological_process\n{link}"
        for id, name, link in zip(ids, functions.name, links, strict=True)
    )
    _write_text(
        folder / "ontology.obo", "format-version: 1.2\nontology: simulated\n" + "".join(stanzas)
    )
    rows = (
        f"simulated\t{gene}\t{gene}\tinvolved_in\t{ids[term]}\tsimulated:1\tIDA\t\tP\t\t\tprotein"
        "\ttaxon:9606\t20200101\tsimulated\t\t\n"
        for gene, term in zip(genome.genes[functions.gene], functions.term, strict=True)
    )
    _write_text(folder / "annotations.gaf", "!gaf-version: 2.2\n" + "".join(rows))


def _write_pathways(path: Path, genome: Genome) -> None:
    rows = (
        (f"Simulated pathway {number + 1}", "made up", *genome.genes[genome.pathway == number])
        for number in range(genome.pathways)
    )
    _write_text(path, "".join("\t".join(row) + "\n" for row in rows))


def _people(cohort: str, patients: int) -> list[str]:
    return [f"{cohort}-{number:04d}" for number in range(1, patients + 1)]


def _write_variants(path: Path, genome: Genome, people: list[str], calls: tumors.Variants) -> None:
    maf = {
        "Hugo_Symbol": _spelled(genome.genes, calls.gene),
        "Tumor_Sample_Barcode": _spelled(people, calls.patient),
        "Variant_Classification": _spelled(tumors.CLASSES, calls.variant_class),
        "HGVSp_Short": _protein_changes(calls),
    }
    _write_table(path, maf)


def _write_cohort(
    stem: Path,
    random: Generator,
    genome: Genome,
    patients: int,
    variants: int,
    profiled: int,
    clinical: bool,
) -> tumors.Cancer:
    cancer = tumors.make_cancer(random, genome, patients)
    people = _people(stem.name, patients)
    planted = {
        "gene": genome.genes[cancer.drivers],
        "role": np.where(cancer.oncogene, "oncogene", "suppressor"),
        "share": cancer.share.round(3),
        "seed": np.isin(cancer.drivers, cancer.seeds),
    }
    _write_table(stem.with_suffix(".planted.tsv"), planted)
    _write_text(stem.with_suffix(".seeds.txt"), "\n".join(genome.genes[cancer.seeds]) + "\n")
    subtypes = {"patient": people, "subtype": _spelled(tumors.SUBTYPES, cancer.subtype)}
    _write_table(stem.with_suffix(".subtypes.tsv"), subtypes)

    calls = tumors.make_variants(random, genome, cancer, variants)
    _write_variants(stem.with_suffix(".variants.maf"), genome, people, calls)
    if clinical:
        outcomes = tumors.make_outcomes(random.spawn(1)[0], cancer, calls)
        _write_table(stem.with_suffix(".clinical.tsv"), {"patient": people} | outcomes)

    people, paired = people[:profiled], people[: max(profiled // 4, 8)]
    copies = tumors.make_copy_number(random, genome, cancer, profiled)
    _write_matrix(stem.with_suffix(".copy_number.tsv"), genome, people, [copies])
    samples = people + [f"{patient}-normal" for patient in paired]
    tissues = ["tumor"] * len(people) + ["normal"] * len(paired)
    sheet = {"sample": samples, "patient": people + paired, "tissue": tissues}
    _write_table(stem.with_suffix(".samples.tsv"), sheet)
    blocks = tumors.make_expression(random, genome, cancer, len(people), len(paired))
    _write_matrix(stem.with_suffix(".expression.tsv"), genome, samples, blocks)
    return cancer


def _protein_changes(calls: tumors.Variants) -> pa.Array:
    """A residue has one amino acid, and one that replaces it, in every patient."""
    before = (calls.gene * 7 + calls.residue * 3) % len(_AMINO_ACIDS)
    after = (before + 1 + calls.residue % 11) % len(_AMINO_ACIDS)
    endings = [
        end or acid for end in ("=", "", "del", "*", "fs", "_splice") for acid in _AMINO_ACIDS
    ]
    return pc.binary_join_element_wise(
        _spelled([f"p.{acid}" for acid in _AMINO_ACIDS], before),
        pa.array(calls.residue).cast(pa.string()),
        _spelled(endings, calls.variant_class * len(_AMINO_ACIDS) + after),
        "",
    )


def _spelled(words: Iterable[str], positions: Positions) -> pa.Array:
    return pa.array(list(words), pa.string()).take(positions)


def _write_text(path: Path, text: str) -> None:
    path.write_bytes(text.encode())


def _write_table(path: Path, columns: Mapping[str, Any]) -> None:
    _write_rows(path, columns, [list(columns.values())])


def _write_matrix(
    path: Path, genome: Genome, samples: list[str], blocks: Iterable[NDArray[Any]]
) -> None:
    genes = iter(genome.genes)
    parts = ([[next(genes) for _ in block], *block.T] for block in blocks)
    _write_rows(path, ["gene", *samples], parts)


def _write_rows(path: Path, header: Iterable[str], parts: Iterable[list[Any]]) -> None:
    """Each part is a list of columns."""
    header = list(header)
    with path.open("wb") as file:
        file.write("\t".join(header).encode() + b"\n")
        for columns in parts:
            csv.write_csv(pa.table(columns, names=header), file, _BARE)
