"""Peaks of gains and losses against GISTIC's, the genes that fusions select, and nulls for both.

python -m benchmarks.rearrangements
"""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from benchmarks.timing import print_table
from oncowalk.loader.alterations import read_alterations
from oncowalk.loader.gene_features import read_features
from oncowalk.model import Alterations, GeneFeatures, Inputs, positions
from oncowalk.model.genome import Coordinates, chromosome_number
from oncowalk.ranking import rank
from oncowalk.ranking.driver_model.evidence import Evidence, Genome
from oncowalk.ranking.driver_model.hyperparameters import DEFAULTS
from tests.ranking.breast_study import resolved
from tests.ranking.tcga_cohorts import CANCER_TYPES, cohort, reference
from tests.real_data import DATA

FOLDER = DATA / "copy_number"
SEGMENTS = {"PRAD": "PRAD/segments.seg.gz", "LAML": "LAML/segments.tsv.gz", "HNSC": "HNSC.seg.gz"}
STRONG_Q = 0.01
PEAK_BAYES_FACTORS = (1000, 20)
"""From the first, a peak more likely than not has a driver, where one gene in 1,000 is one."""
NULLS = 5


@cache
def features() -> GeneFeatures:
    places = resolved(read_features(DATA / "genes/grch37.rda"))
    return GeneFeatures.joined([reference().features, places])


def coordinates() -> Coordinates:
    return Coordinates.in_features(features())[0]


@cache
def segments(name: str) -> Alterations:
    path = FOLDER / SEGMENTS[name]
    return resolved(read_alterations(path, features=lambda: [features()]))


def fusions(name: str) -> Alterations:
    path = DATA / "cohorts/tcga_fusions_gao2018.tsv.gz"
    return resolved(read_alterations(path, cancer_type=name))


def gistic_peaks(name: str) -> Iterator[tuple[str, int, int, int, float]]:
    """The role, chromosome, limits and q-value of each wide peak; PRAD's tables give no q."""
    for side, role in (("amp", "oncogene"), ("del", "suppressor")):
        if name == "PRAD":
            table = pd.read_csv(
                FOLDER / f"PRAD/table_{side}.conf_99.txt", sep="\t", index_col=False
            )
            places = table[["chromosome", "enlarged_peak_start", "enlarged_peak_end"]].to_numpy()
            q_values = np.full(len(places), np.nan)
        else:
            path = FOLDER / f"LAML/{side}_genes.conf_99.txt"
            table = pd.read_csv(path, sep="\t", nrows=3, index_col=0).dropna(axis=1).T
            places = table["wide peak boundaries"].str.extract(r"chr(\w+):(\d+)-(\d+)").to_numpy()
            q_values = table["q value"].to_numpy(float)
        for (chromosome, start, end), q in zip(places, q_values, strict=True):
            yield role, chromosome_number(str(chromosome)), int(start), int(end), q


def against_gistic(name: str, shallow: bool) -> dict[str, object]:
    """One of our peaks lies in one of GISTIC's if its best gene does."""
    calls = segments(name)
    inputs = Inputs(alterations=(calls.of_calls(calls.altering | shallow),), features=features())
    genome, known, theirs = Genome.of(inputs, DEFAULTS), coordinates(), list(gistic_peaks(name))
    evidence = Evidence.of(inputs.alterations, genome, features(), DEFAULTS)

    def within(gene: str, role: str) -> list[int]:
        (at,) = positions(np.array([gene], dtype=object), known.genes)
        return [
            number
            for number, (sort, chromosome, start, end, _) in enumerate(theirs)
            if role in (sort, "")
            and known.chromosome[at] == chromosome
            and known.start[at] <= end
            and known.end[at] >= start
        ]

    def described(peaks: Collection[int]) -> str:
        roles, q_values = ([theirs[at][column] for at in peaks] for column in (0, 4))
        strong = f"; {sum(q < STRONG_Q for q in q_values)} strong" * bool(theirs[0][4] >= 0)
        return f"{roles.count('oncogene')} + {roles.count('suppressor')}{strong}"

    counts = {"GISTIC's peaks": described(range(len(theirs)))}
    for least in PEAK_BAYES_FACTORS:
        ours = [
            within(genome.genes[peak.genes[peak.log_bf.argmax()]], peak.role)
            for peak in evidence.segments
            if np.logaddexp.reduce(peak.log_bf) > np.log(least)
        ]
        recovered = described({number for found in ours for number in found})
        counts[f"Recovered, ΣB > {least:,}"] = f"{recovered} ({sum(not it for it in ours)})"
    table = rank(replace(cohort(name), alterations=inputs.alterations, features=features())).table()
    drivers = table["gene"][table["call"] == "driver"]
    return {
        "Cohort": name,
        "Events": "all" if shallow else "deep only",
        **counts,
        "Drivers": ", ".join(gene + "†" * (not within(gene, "")) for gene in drivers) or "none",
    }


def _ranked(name: str, *files: Alterations) -> pd.DataFrame:
    return rank(replace(cohort(name), alterations=files, features=features())).table()


def _confident(table: pd.DataFrame) -> int:
    return int(((table["call"] == "driver") | (table["q_value"] < 0.1)).sum())


@cache
def three_prime_genes() -> np.ndarray:
    return np.array([name.partition("::")[2] for name in fusions("all").changes if name])


def shuffled(calls: Alterations, random: np.random.Generator) -> Alterations:
    """Each pair once, with a 3' gene drawn from those of all cancers' distinct pairs."""
    rows = pd.DataFrame({"name": calls.changes[calls.change], "id": calls.samples.id[calls.sample]})
    rows = rows[rows["name"] != ""].sample(frac=1, random_state=random).drop_duplicates("name")
    ends = rows["name"].str.split("::", expand=True)
    dealt = zip(ends[0], random.choice(three_prime_genes(), len(ends)), rows["id"], strict=True)
    return Alterations.from_fusions([it for it in dealt if it[0] != it[1]])


def rotated(calls: Alterations, random: np.random.Generator) -> Alterations:
    """Each tumour's gains and losses, moved along the genome by its own number of genes."""
    order = positions(coordinates().genes, calls.genes)
    order = order[order >= 0]
    place = np.zeros(len(calls.genes), dtype=np.int64)
    place[order] = np.arange(len(order))
    shift = random.integers(len(order), size=len(calls.samples))[calls.sample]
    return replace(calls, gene=order[(place[calls.gene] + shift) % len(order)])


def by_part(name: str, calls: Alterations, part: str) -> dict[str, object]:
    table, random = _ranked(name, *cohort(name).alterations, calls), np.random.default_rng(0)
    table = table[(table[part] > 2) & (table["probability"] >= 0.5)]
    null = shuffled if calls.assay == "fusions" else rotated
    false = [_confident(_ranked(name, null(calls, random))) for _ in range(NULLS)]
    listed = {
        call: ", ".join(f"{row.gene} {row.Index + 1}" for row in own.itertuples())
        for call, own in table.groupby("call")
    }
    return {
        "Cohort": name,
        "Drivers": listed.get("driver", ""),
        "Candidates": listed.get("candidate", ""),
        f"Genes in {NULLS} nulls": sum(false),
    }


def main() -> None:
    print_table([against_gistic(name, it) for name in ("PRAD", "LAML") for it in (True, False)])
    print_table([by_part(name, segments(name), "copy_number_part") for name in SEGMENTS])
    print_table([by_part(name, fusions(name), "fusion_part") for name in CANCER_TYPES])


if __name__ == "__main__":
    main()
