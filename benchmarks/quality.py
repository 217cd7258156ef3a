"""How well quality control finds related samples and panels, and how often roles are right.

python -m benchmarks.quality [related | regions | panels | roles | speed]...
"""

import argparse
import tarfile
import time
from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from benchmarks.timing import print_table
from oncowalk.loader.alterations import read_alterations
from oncowalk.model import names
from oncowalk.ranking import rank
from oncowalk.ranking.quality import check_cohort
from tests.ranking import tcga_cohorts as tcga
from tests.ranking.breast_study import resolved
from tests.ranking.faulty_cohorts import hits, one_file, other_regions, unnamed
from tests.ranking.simulated_cohorts import Design
from tests.real_data import DATA

FIREHOSE = tuple(f"noisy/{name}" for name in ("ACC", "COAD", "LIHC", "STAD", "TGCT"))
ATLAS = tuple(f"atlas/{path.stem}" for path in sorted(DATA.glob("atlas/*.RDs")))
REGIONS = "noisy/multiregion_CRC"
METABRIC = DATA / "cohorts/metabric.variants.tsv.gz"
SETS = {
    "Ten MC3 cohorts": tuple(tcga.CANCER_TYPES),
    "Twelve more MC3 cohorts": ATLAS,
    "Five Firehose sets": FIREHOSE,
    "METABRIC's panel": ("METABRIC",),
    "MSK's panels": ("MSK",),
    "Multi-region CRC": (REGIONS,),
}


def msk():
    with tarfile.open(DATA / "cohorts/prad_mskcc_2017.tar.gz") as study:
        file = study.extractfile("prad_mskcc_2017/data_mutations_extended.txt")
        return pd.read_csv(file, sep="\t", dtype=str, skiprows=1)


@cache
def calls_of(name):
    if name in tcga.CANCER_TYPES:
        return tcga.cohort(name).calls
    if name in ATLAS:
        return resolved(read_alterations(DATA / f"{name}.RDs"))
    if name in ("METABRIC", "MSK"):
        return resolved(read_alterations(METABRIC if name == "METABRIC" else msk()))
    return resolved(read_alterations(DATA / f"{name}.maf.gz"))


def true_patients(name):
    samples = calls_of(name).samples
    if name != REGIONS:
        return pd.Series(samples.patient, samples.id)
    return pd.read_csv(DATA / f"{name}.samples.txt", sep="\t", index_col=0)["Patient_ID"]


def related():
    """With the patients' names hidden: a patient's further samples joined, and others joined."""
    for label, cohorts in SETS.items():
        total = Counter()
        for name in cohorts:
            tumors = check_cohort([unnamed(calls_of(name))]).tumor_flags
            tumors = tumors.assign(true=tumors["sample"].map(true_patients(name)))
            both = len(tumors.drop_duplicates(["patient", "true"]))
            total.update(
                {
                    "Samples": len(tumors),
                    "Further samples": len(tumors) - tumors["true"].nunique(),
                    "Of those, joined": len(tumors) - both,
                    "Others joined": both - tumors["patient"].nunique(),
                    "On a panel": int((tumors["assay"] == "panel").sum()),
                }
            )
        yield {"Calls": label} | {column: f"{count:,}" for column, count in total.items()}


def regions():
    """Hits gained or lost when a tenth of the tumours get three more regions."""
    for name in tcga.CANCER_TYPES:
        inputs, calls = tcga.cohort(name), calls_of(name)
        usual, tumors = hits(inputs, calls), np.arange(0, len(calls.samples), 10)
        row = {"Cohort": name, "Hits": str(len(usual))}
        for label, private in (("Changed, no private calls", 0), ("Changed, 30% private", 0.3)):
            more = one_file(calls, *other_regions(inputs, tumors, private=private))
            row[label] = str(len(hits(inputs, more) ^ usual))
        yield row


def panels():
    """Panels and exomes in one file, against the same with each panel's genes declared."""
    mixtures = [("METABRIC", "BRCA"), ("MSK", "PRAD"), ("MSK", "THCA"), ("MSK", "METABRIC", "BRCA")]
    for *targeted, exomes in mixtures:
        parts = [calls_of(name) for name in targeted]
        declared = [replace(part, panel=np.ones(len(part.genes), dtype=bool)) for part in parts]
        pooled = one_file(*parts, calls_of(exomes))
        tumors = check_cohort([pooled]).tumor_flags
        true = tumors["sample"].isin([id for part in parts for id in part.samples.id])
        found = tumors["assay"] == "panel"
        unchecked = replace(pooled, flags=np.zeros(len(pooled), dtype=np.uint8))
        wanted = hits(tcga.reference(), *declared, calls_of(exomes))
        yield {
            "In one file": " + ".join([*targeted, exomes]),
            "Panels": str(tumors.loc[found, "panel"].nunique()),
            "Panel tumours found": f"{(found & true).sum():,} of {true.sum():,}",
            "Exomes mistaken": f"{(found & ~true).sum():,} of {(~true).sum():,}",
            "Hits, declared": str(len(wanted)),
            "Changed, inferred": str(len(hits(tcga.reference(), pooled) ^ wanted)),
            "Changed, unchecked": str(len(hits(tcga.reference(), unchecked) ^ wanted)),
        }


def known_roles():
    """Vogelstein's, and for other genes those of the ten oncogenic pathways."""
    words = {"OG": "oncogene", "Oncogene": "oncogene", "TSG": "suppressor"}
    tables = (
        ("pathways/sanchez_vega2018.tsv", "Gene", "OG_TSG"),
        ("benchmarks/vogelstein2013.tsv", "Gene Symbol", "Classification*"),
    )
    known = {}
    for path, gene, role in tables:
        known |= (
            pd.read_csv(DATA / path, sep="\t", index_col=gene)[role].map(words).dropna().items()
        )
    return known


def roles():
    """Each listed gene that is significant or has a role, once for each cohort."""
    known = known_roles()
    for label, cohorts in SETS.items():
        inputs = (replace(tcga.reference(), alterations=(calls_of(name),)) for name in cohorts)
        table = pd.concat(rank(each, prior=False).table() for each in inputs)
        table = table[table["gene"].isin(names(known))]
        given, right = table["role"] != "", table["role"] == table["gene"].map(known)
        yield {
            "Calls": label,
            "Right": str(right.sum()),
            "Wrong": str((given & ~right).sum()),
            "Withheld": str((~given & (table["q_value"] < 0.1)).sum()),
        }


def speed():
    """CPU seconds of ``check_cohort``, the least of three."""
    cohorts = {"BRCA": calls_of("BRCA")}
    for patients in (1000, 10_000):
        cohorts[f"simulated, {patients:,}"] = Design(patients=patients, oncogenes=5).draw(0).calls
    for label, calls in cohorts.items():
        seconds = []
        for _ in range(3):
            start = time.process_time()
            check_cohort([calls])
            seconds.append(time.process_time() - start)
        yield {"Cohort": label, "Calls": f"{len(calls):,}", "Seconds": f"{min(seconds):.2f}"}


if __name__ == "__main__":
    tables = {table.__name__: table for table in (related, regions, panels, roles, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=list(tables), metavar="|".join(tables))
    for chosen in parser.parse_args().tables:
        print_table(list(tables[chosen]()))
