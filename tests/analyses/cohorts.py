"""Real cohorts for the analyses, and nulls made from them."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd

from oncowalk.analyses import Findings
from oncowalk.analyses.pairs import ANALYSIS, PairsOptions
from oncowalk.figures import Figure
from oncowalk.loader.alterations import read_alterations
from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Inputs, names
from oncowalk.queries.store.packing import pack, unpack
from tests.ranking.cases import calls_from
from tests.real_data import DATA

AS_DISCOVER = {
    "genes": "frequent",
    "min_patients": 26,
    "keep_hypermutated": True,
    "direction": "exclusive",
    "fdr": 0.01,
}


def discover_input():
    """DISCOVER counted one patient's two samples apart, so each sample is a patient here."""
    calls = read_alterations(DATA / "expected/discover.brca_input.tsv.gz").value
    samples = replace(calls.samples, patient=calls.samples.id)
    return Inputs(alterations=(replace(calls, samples=samples),))


def beside_discover(table):
    """DISCOVER's table joined to ours."""
    tables = table, pd.read_csv(DATA / "expected/discover.brca_pairs.tsv", sep="\t")
    ours, theirs = (it.set_index(it[["gene1", "gene2"]].apply(frozenset, axis=1)) for it in tables)
    return theirs.join(ours.drop(columns=["gene1", "gene2"]))


def significant(inputs, **options):
    """The direction of each significant pair, by its genes in alphabetical order."""
    table = ANALYSIS.findings(inputs, PairsOptions(**options)).table.query("significant")
    return {" ".join(sorted((it.gene1, it.gene2))): it.direction for it in table.itertuples()}


def shuffled(calls, seed=0):
    """Each gene keeps its calls and each sample its number of them."""
    return replace(calls, sample=np.random.default_rng(seed).permutation(calls.sample))


def texts_of(analysis, findings):
    """The words in the figure, as drawn from what the database keeps."""
    stored = Findings.from_columns(unpack(pack(findings.columns())), findings.notes)
    svg = ElementTree.fromstring(Figure((analysis.spec(stored, "X"),)).svg())
    return {words for text in svg.iterfind(".//{*}text") for words in text.itertext()}


def calls_of(rows, kind=Kind.MISSENSE, prefix="p"):
    """Alterations from each gene's 0/1 row."""
    genes = names(rows)
    columns = np.array(list(rows.values())).T
    calls = calls_from({f"{prefix}{n}": genes[hit] for n, hit in enumerate(columns)}, kind)
    return calls if kind == Kind.MISSENSE else replace(calls, assay="copy-number")


def passengers(rate, genes=300, seed=0):
    random = np.random.default_rng(seed)
    return {f"G{n}": random.random(len(rate)) < rate for n in range(genes)}
