"""Ten TCGA cohorts, read into memory under HGNC symbols, and the lists that they are scored on."""

from dataclasses import replace
from functools import cache

import numpy as np

from oncowalk.loader.alterations import read_alterations
from oncowalk.loader.coexpression import read_coexpression
from oncowalk.loader.gene_features import read_features
from oncowalk.loader.genes import read_catalog
from oncowalk.loader.go import read_ontology
from oncowalk.loader.networks import read_network
from oncowalk.loader.seeds import read_gene_list
from oncowalk.model import GeneFeatures, Inputs
from tests.ranking.breast_study import resolved
from tests.real_data import DATA

CANCER_TYPES = {
    "BLCA": ("BLCA", "urinary bladder cancer"),
    "BRCA": ("BRCA", "breast cancer"),
    "KIRC": ("RCCC", "clear cell renal cell carcinoma"),
    "LAML": ("AML", "acute myeloid leukemia"),
    "LIHC": ("HC", "hepatocellular carcinoma"),
    "GBM": ("GBM", "glioblastoma"),
    "HNSC": ("HNSC", "head and neck squamous cell carcinoma"),
    "KIRP": ("RPC", "renal cell carcinoma"),
    "PRAD": ("PRAD", "prostate cancer"),
    "THCA": ("THCA", "thyroid gland cancer"),
}
"""Each cohort's name in IntOGen and in CancerMine."""
TUNING = ("BLCA", "BRCA", "KIRC", "LAML", "LIHC")
"""The cohorts on which the oncowalk method's constants were chosen."""
MATRIX_DRIVERS = {"BRCA": "PIK3CA", "HNSC": "TP53", "KIRC": "VHL", "THCA": "BRAF"}


@cache
def reference():
    """What all cohorts share."""
    network = read_network(DATA / "networks/dawnrank_network.csv", directed=True, reverse=True)
    tables = (DATA / "genes" / name for name in ("gene_length.txt", "mutsigcv_gene_features.txt"))
    return Inputs(
        network=resolved(network),
        ontology=resolved(read_ontology(DATA / "go/go-basic.obo.gz", DATA / "go/human.gaf.gz")),
        features=GeneFeatures.joined([resolved(read_features(table)) for table in tables]),
        catalog=read_catalog(DATA / "genes/hgnc_complete_set.txt.gz").value,
    )


def _genes(path, **selection):
    return resolved(read_gene_list(DATA / path, **selection)).genes


def _with_calls(name, path):
    calls = resolved(read_alterations(DATA / path))
    return replace(reference(), seeds=_genes(f"seeds/{name}.txt"), alterations=(calls,))


@cache
def cohort(name):
    return _with_calls(name, f"mutations/{name}.maf.gz")


def matrix_cohort(name):
    """The 0/1 matrix and the differential pairs of Wei et al."""
    pairs = resolved(read_coexpression(DATA / f"driver_irw/{name}.network.tsv.gz"))
    return replace(_with_calls(name, f"driver_irw/{name}.mutations.tsv.gz"), coexpression=pairs)


@cache
def benchmarks(name):
    """The cohort's IntOGen, Vogelstein and CancerMine genes."""
    intogen, cancermine = CANCER_TYPES[name]
    return (
        _genes("benchmarks/intogen2020_compendium.tsv", cancer_type=intogen),
        _genes("benchmarks/vogelstein2013.tsv"),
        _genes("benchmarks/cancermine_v47.tsv.gz", cancer_type=cancermine),
    )


def with_patients(inputs, count, seed):
    (calls,) = inputs.alterations
    patients, patient = calls.patients
    drawn = np.random.default_rng(seed).choice(len(patients), count, replace=False)
    return replace(inputs, alterations=(calls.of_samples(np.isin(patient, drawn)),))


def fullest_arm(genes):
    """The chromosome arm that holds most of these genes, and how many."""
    catalog = reference().catalog
    bands = catalog.location[np.isin(catalog.genes.astype(str), np.asarray(genes, dtype=str))]
    arms = [band.rstrip("0123456789.") for band in (band.split("-")[0] for band in bands)]
    arm = max(sorted(set(arms)), key=arms.count)
    return arm, arms.count(arm)


def passengers(genes):
    """Those of these genes that are notorious for being mutated without driving anything."""
    catalog = reference().catalog
    olfactory = catalog.genes[[name.startswith("olfactory receptor") for name in catalog.name]]
    return sorted(set(genes) & {"TTN", "MUC16", *olfactory})
