"""What a report says. None of these values has a place for a patient's id or a local path."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oncowalk.figures.specs import Spec
from oncowalk.model import GeneCatalog
from oncowalk.model.rankings import DRIVER

_STALE = " (stale)"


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
class StoredAnalysis:
    kind: str
    name: str
    """Its kind, and whatever tells it from the cohort's other results of that kind."""
    summary: str
    created: str
    stale: bool
    notes: Sequence[str]
    spec: Spec
    """Its figure, whose title ends with a colon and the cohort."""
    genes: Sequence[str]
    """Those that its figure may name."""
    table: pd.DataFrame
    """The best of its ``rows``."""
    rows: int
    unit: str
    significant: int | None

    @property
    def title(self) -> str:
        return str(self.spec["title"]["text"]).partition(": ")[0]

    @property
    def subject(self) -> str:
        """What a saved figure says it is of."""
        return str(self.spec["title"]["text"]).partition(": ")[2] + _STALE * self.stale

    @property
    def caption(self) -> str:
        lines = self.spec["title"].get("subtitle", "")
        return lines if isinstance(lines, str) else " ".join(lines)


@dataclass(frozen=True)
class InputFile:
    title: str
    file: str
    """The file's name, without its folder; "" for what was computed."""
    content: str
    sha256: str


@dataclass(frozen=True)
class Oncoprint:
    genes: Sequence[str]
    """Drivers, candidates and other top genes; among each, the most often altered first."""
    covered: int
    """The patients in whom any of those is altered."""
    blocks: pd.DataFrame
    """Runs of adjacent patients with the same call: gene, kind, start, end."""
    burden: NDArray[np.intp]
    """For each column, a figure that several patients share; 0 where there is none."""
    tracks: pd.DataFrame
    """Runs with the same clinical value: track, value, start, end."""


@dataclass(frozen=True)
class Calls:
    """The cohort's alterations, counted in patients."""

    patients: int
    kinds: pd.DataFrame
    """A row for each ranked gene, and a column for each class of alteration that occurs."""
    recurrent: pd.DataFrame
    """The protein changes that recur in a top or called gene: gene, change, patients."""
    oncoprint: Oncoprint
    lollipops: Mapping[str, pd.DataFrame]
    """Of the top and the called genes."""
    unranked: Sequence[str]
    """The genes that are altered, but that the ranking leaves out."""
    assayed: Sequence[str] | None
    """The genes on the cohort's panels; None if any file covers every gene."""


@dataclass(frozen=True)
class AtlasEvidence:
    cohorts: int
    """Those that share no tumour with this one."""
    selected: pd.DataFrame
    """Which of them select a ranked gene, the strongest first: gene, cohort."""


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
    atlas: AtlasEvidence | None
    quality: Sequence[tuple[str, bool]]
    """Quality control's findings on the whole cohort, and whether each is serious."""
    analyses: Sequence[StoredAnalysis]
    driver_fdr: float

    @property
    def primary(self) -> StoredRanking:
        return self.rankings[0]

    @property
    def top_genes(self) -> pd.DataFrame:
        return self.genes.head(len(self.tops[self.primary.label]))

    @property
    def subject(self) -> str:
        """What a saved figure says it is of."""
        return self.name + _STALE * self.primary.stale

    @property
    def has_calls(self) -> bool:
        """Whether its method calls drivers."""
        return "call" in self.genes

    def called(self, call: str) -> list[str]:
        return self.genes["gene"][self.genes["call"] == call].tolist() if self.has_calls else []

    @property
    def leading(self) -> pd.DataFrame:
        """The drivers, or under a method that calls none the top genes."""
        return self.genes[self.genes["call"] == DRIVER] if self.has_calls else self.top_genes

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
    catalog: GeneCatalog | None

    @property
    def name(self) -> str:
        names = [cohort.subject for cohort in self.cohorts]
        return ", ".join(names) if len(names) <= 6 else f"{len(names)} cohorts"

    @property
    def shared(self) -> list[str]:
        """The leading genes of more than one cohort, the most widely shared first."""
        counts = Counter(gene for cohort in self.cohorts for gene in cohort.leading["gene"])
        return [gene for gene, cohorts in counts.most_common() if cohorts > 1]

    @property
    def without_calls(self) -> list[str]:
        """The cohorts whose top genes stand in for drivers."""
        return [cohort.name for cohort in self.cohorts if not cohort.has_calls]
