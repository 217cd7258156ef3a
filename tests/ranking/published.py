"""The papers' inputs as model values, under their symbols as typed."""

from functools import cache

import pandas as pd

from oncowalk.loader.alterations import read_alterations
from oncowalk.loader.expression import read_expression
from oncowalk.loader.networks import read_network
from oncowalk.loader.seeds import read_gene_list
from oncowalk.model import Inputs
from tests.ranking.cases import calls_from

PAPER_COHORTS = ("BRCA", "HNSC", "KIRC", "THCA")


def tidy(loaded):
    return loaded.value.renamed(loaded.value.genes)


def paper_network(data, cohort):
    return tidy(read_network(data / f"driver_irw/{cohort}.network.tsv.gz", directed=True))


def paper_cohort(data, cohort):
    return Inputs(
        paper_network(data, cohort),
        tidy(read_gene_list(data / f"seeds/{cohort}.txt")).genes,
        (tidy(read_alterations(data / f"driver_irw/{cohort}.mutations.tsv.gz")),),
    )


@cache
def dawnrank_example(data):
    folder = data / "dawnrank_example"
    expression = read_expression(folder / "tumor.tsv.gz", normal=folder / "normal.tsv.gz")
    matrix = pd.read_csv(folder / "mutations.tsv.gz", sep="\t", index_col=0)
    altered = {tumor: matrix.index[column == 1] for tumor, column in matrix.items()}
    return Inputs(
        tidy(read_network(folder / "network.tsv", directed=True)),
        alterations=(calls_from(altered),),
        expression={"example": tidy(expression)},
    )


def expected(data, name):
    return pd.read_csv(data / "expected" / name, sep="\t", index_col=0)
