"""Five call sets from Firehose, faults and all, and the genes that any list calls drivers."""

from dataclasses import replace
from functools import cache

import pandas as pd

from oncowalk.loader.alterations import read_alterations
from oncowalk.loader.seeds import read_gene_list
from oncowalk.ranking import rank
from tests.ranking import tcga_cohorts as tcga
from tests.ranking.breast_study import resolved
from tests.real_data import DATA

FIREHOSE = ("ACC", "COAD", "LIHC", "STAD", "TGCT")


@cache
def firehose(name):
    return resolved(read_alterations(DATA / f"noisy/{name}.maf.gz"))


@cache
def listed():
    """IntOGen 2020's drivers of any cancer, and NCG's known cancer genes."""
    ncg = pd.read_csv(DATA / "benchmarks/ncg6_cancergenes.tsv.gz", sep="\t")
    known = ncg["symbol"][ncg["type"] == "Known Cancer"].unique().tolist()
    lists = (DATA / "benchmarks/intogen2020_compendium.tsv", known)
    return {gene for genes in lists for gene in resolved(read_gene_list(genes)).genes}


def ranked(calls, **settings):
    """The default method's table, with the reference data and no seeds."""
    return rank(replace(tcga.reference(), alterations=(calls,)), **settings).table()


def hits(table):
    return set(table["gene"][table["q_value"] < 0.1])
