"""The real breast study of the noise-tolerant method, read into memory under HGNC symbols."""

from functools import cache

from oncowalk.loader.expression import read_expression
from oncowalk.loader.genes import read_catalog
from oncowalk.loader.go import read_ontology
from oncowalk.loader.identity import Resolver
from oncowalk.loader.networks import read_network
from oncowalk.loader.seeds import read_gene_list
from oncowalk.model import Inputs
from tests.real_data import DATA

DATASETS = {
    "GSE183947": "expression/GSE183947_fpkm.csv.gz",
    "GSE16873": "expression/GSE16873_DCIS_6pairs.tsv.gz",
    "TNBC": "expression/BRCA_TNBC_9pairs.tsv.gz",
    "TCGA-30": "expression/BRCA_30T_30N_star_counts.tsv.gz",
    "GDS360": "geo/GDS360.soft.gz",
}


@cache
def _resolver():
    (table,) = (DATA / "genes").glob("hgnc*")
    return Resolver(read_catalog(table).value)


def resolved(loaded):
    return loaded.value.renamed(_resolver().resolve(loaded.value.genes).symbols)


def breast_study(datasets=tuple(DATASETS)):
    return Inputs(
        network=resolved(read_network(DATA / "networks/biogrid.txt")),
        seeds=resolved(read_gene_list(DATA / "seeds/BRCA.known37.txt")).genes,
        expression={name: resolved(read_expression(DATA / DATASETS[name])) for name in datasets},
        ontology=resolved(read_ontology(DATA / "go/go-basic.obo.gz", DATA / "go/human.gaf.gz")),
    )
