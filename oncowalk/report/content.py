"""What a report says. None of these values has a place for a patient's id or a local path."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class StoredRanking:
    label: str
    summary: str
    citation: str
    options: Mapping[str, object]
    inputs: Sequence[str]
    notes: Sequence[str]
    created: str
    version: str
    genes: int
    stale: bool


@dataclass(frozen=True)
class InputFile:
    title: str
    file: str
    """The file's name, without its folder; "" for what was computed."""
    content: str
    sha256: str


@dataclass(frozen=True)
class Calls:
    """The cohort's alterations, counted in patients."""

    patients: int
    kinds: pd.DataFrame
    """A row for each ranked gene, and a column for each class of alteration that occurs."""
    recurrent: pd.DataFrame
    """Protein changes that several patients have in a top gene: gene, change, patients."""
    blocks: pd.DataFrame
    """The oncoprint, as runs of adjacent patients with the same call: gene, kind, start, end."""
    drawn: Sequence[str]
    """The top genes that the oncoprint draws, the most often altered first."""
    covered: int
    """The patients in whom any of those is altered."""


@dataclass(frozen=True)
class Interactions:
    networks: Sequence[str]
    edges: pd.DataFrame
    """Among the top genes, each pair once: source, target, and whether it is in the subgraph."""
    subgraph: bool
    """Whether the ranking saw only the differential subgraph."""
    neighbors: pd.DataFrame
    """For each top gene in the network: gene, degree, and the seeds among its neighbours."""


@dataclass(frozen=True)
class Processes:
    selected: int
    terms: pd.DataFrame
    """The best of them: id, name, size, q_value, tail_q_value, and the leading hits and genes."""


@dataclass(frozen=True)
class Benchmark:
    size: int
    places: int
    curves: pd.DataFrame
    """method, reading ("all", or "new" without the seeds), top, precision, recall."""
    scores: pd.DataFrame
    """method, reading, hits, size, average_precision."""


@dataclass(frozen=True)
class CohortReport:
    name: str
    rankings: Sequence[StoredRanking]
    """The first is the one that the report follows."""
    genes: pd.DataFrame
    """That ranking's table, with ``name``, ``seed`` and, given a benchmark, ``listed``."""
    ranks: pd.DataFrame
    """A row for each of ``genes``, and a column for each stored ranking."""
    tops: Mapping[str, Sequence[str]]
    """Each stored ranking's top genes."""
    seeds: int
    inputs: Sequence[InputFile]
    calls: Calls | None
    interactions: Interactions | None
    processes: Processes | None
    benchmark: Benchmark | None

    @property
    def primary(self) -> StoredRanking:
        return self.rankings[0]

    @property
    def top_genes(self) -> pd.DataFrame:
        return self.genes.head(len(self.tops[self.primary.label]))

    @property
    def new_genes(self) -> pd.DataFrame:
        return self.genes[~self.genes["seed"]]

    @property
    def parts(self) -> list[str]:
        """The columns that add up, with a baseline, to the score."""
        return [name for name in self.genes.columns if name.endswith("_part")]


@dataclass(frozen=True)
class Report:
    cohorts: Sequence[CohortReport]
    top: int
    benchmark: str | None
    """The name of the benchmark's file."""
    created: str
    version: str
