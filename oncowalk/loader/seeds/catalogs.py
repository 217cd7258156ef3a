"""Exports of the cancer gene catalogues, filtered by cancer type and score."""

import difflib
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from oncowalk.loader.table.accounting import Tally
from oncowalk.loader.table.columns import Column, listed
from oncowalk.loader.table.tables import Table

CANCERMINE_MIN_CITATIONS = 2

_INTOGEN_CODES = {
    "CHOL": ("CH",),
    "COAD": ("COREAD",),
    "COADREAD": ("COREAD",),
    "DLBC": ("DLBCL", "DLBCLNOS"),
    "KICH": ("RCH", "CHRCC"),
    "KIRC": ("RCCC", "CCRCC"),
    "KIRP": ("RPC", "PRCC"),
    "LAML": ("AML",),
    "LIHC": ("HC", "HCC"),
    "READ": ("COREAD",),
    "SARC": ("S",),
    "SKCM": ("CM",),
    "STAD": ("ST",),
    "TGCT": ("MGCT",),
}
"""TCGA's codes where IntOGen's differ: those of 2020, then of later releases."""

_CANCERMINE_NAMES = {
    "BLCA": ("urinary bladder cancer",),
    "BRCA": ("breast cancer",),
    "GBM": ("glioblastoma",),
    "HNSC": ("head and neck squamous cell carcinoma",),
    "KIRC": ("clear cell renal cell carcinoma",),
    "KIRP": ("renal cell carcinoma",),
    "LAML": ("acute myeloid leukemia",),
    "LIHC": ("hepatocellular carcinoma",),
    "PRAD": ("prostate cancer",),
    "THCA": ("thyroid gland cancer",),
}

_WORDS = {
    "BLCA": ("bladder", "urothelial"),
    "BRCA": ("breast", "mammary"),
    "GBM": ("glioblastoma", "GBM"),
    "HNSC": ("head and neck", "HNSCC"),
    "KIRC": ("clear cell renal", "ccRCC", "conventional (clear cell) renal"),
    "KIRP": ("papillary renal",),
    "LAML": ("AML", "acute myeloid", "leukemia, myelocytic, acute"),
    "LIHC": ("hepatocellular", "liver carcinoma"),
    "PRAD": ("prostate", "prostatic"),
    "THCA": ("thyroid",),
}
"""What to look for in the free text of the Census and DisGeNET."""
_NEOPLASM = re.compile(r"cancer|neoplas|tumou?r|malignan|leuka?emia|omas?\b", re.IGNORECASE)


@dataclass(frozen=True)
class Entries:
    """A list's rows; of a gene's kept rows, the first gives its status."""

    gene: Column
    tally: Tally
    status: Column | None = None


def recognize_catalog(table: Table) -> str | None:
    signs = {
        "intogen": ("SYMBOL", "CANCER_TYPE", "COHORT"),
        "cancermine": ("gene_normalized", "cancer_normalized"),
        "census": ("Gene Symbol", "Tier", "Tumour Types(Somatic)"),
        "disgenet": ("geneSymbol", "diseaseName"),
        "ncg": ("symbol", "pubmed_id", "type"),
    }
    if any("oncokb" in name.lower() for name in table.header[:30]) and table.has("Hugo Symbol"):
        return "oncokb"
    return next((name for name, columns in signs.items() if table.has(*columns)), None)


def _of_type(
    tally: Tally,
    columns: Sequence[Column],
    wanted: str | None,
    synonyms: Mapping[str, tuple[str, ...]],
    *,
    within: bool = False,
) -> None:
    """Keep the rows whose type is the one wanted or, with ``within``, has it as whole words."""
    if wanted is None:
        tally.notes.append("Genes of every cancer type were taken; --cancer-type picks one.")
        return
    terms = "|".join(map(re.escape, (wanted.strip(), *synonyms.get(wanted.strip().upper(), ()))))
    pattern = re.compile(rf"(?<!\w)({terms})(?!\w)" if within else f"^({terms})$", re.IGNORECASE)
    matching = np.any([column.where(pattern.search) for column in columns], axis=0)
    if not matching.any():
        types = sorted(
            {part.strip() for c in columns for v in c.values for part in v.split(",")} - {""}
        )
        near = [name for name in types if wanted.lower() in name.lower()]
        near = near or difflib.get_close_matches(wanted, types, 8) or types
        raise tally.stream.error(
            f"has no cancer type {wanted!r}. Give --cancer-type one of its own: {listed(near)}."
        )
    tally.drop(~matching, "of other cancer types")


def _refuse(table: Table, option: str, value: object) -> None:
    if value is not None:
        raise table.stream.error(f"has nothing for --{option} to select by. Leave the option out.")


def _intogen(table: Table, cancer_type: str | None, min_score: float | None) -> Entries:
    _refuse(table, "min-score", min_score)
    gene, cancer = table.read([table.need("SYMBOL"), table.need("CANCER_TYPE")], required=2).text
    tally = Tally.of(table.stream, "IntOGen", "genes", len(gene))
    _of_type(tally, [cancer], cancer_type, _INTOGEN_CODES)
    return Entries(gene, tally)


def _cancermine(table: Table, cancer_type: str | None, min_score: float | None) -> Entries:
    wanted = [table.need("gene_normalized"), table.need("cancer_normalized")]
    rows = table.read(wanted, [table.need("citation_count")], required=2)
    gene, cancer = rows.text
    tally = Tally.of(table.stream, "CancerMine", "genes", len(gene))
    _of_type(tally, [cancer], cancer_type, _CANCERMINE_NAMES)
    least = CANCERMINE_MIN_CITATIONS if min_score is None else min_score
    citations = np.bincount(gene.code, np.nan_to_num(rows.numbers[:, 0]) * tally.kept)
    tally.drop(citations[gene.code] < least, f"with fewer than {least:g} citations")
    return Entries(gene, tally)


def _census(table: Table, cancer_type: str | None, min_score: float | None) -> Entries:
    _refuse(table, "min-score", min_score)
    wanted = [table.need("Gene Symbol"), table.need("Tier"), table.need("Tumour Types(Somatic)")]
    gene, tier, *types = table.read([*wanted, table.find("Tumour Types(Germline)")]).text
    tally = Tally.of(table.stream, "Cancer Gene Census", "genes", len(gene))
    _of_type(tally, types, cancer_type, _WORDS, within=True)
    return Entries(gene, tally, tier.mapped(lambda n: f"tier {n}" if n else "listed"))


def _disgenet(table: Table, cancer_type: str | None, min_score: float | None) -> Entries:
    scores = [] if min_score is None else [table.need("score")]
    rows = table.read([table.need("geneSymbol"), table.need("diseaseName")], scores, required=2)
    gene, disease = rows.text
    tally = Tally.of(table.stream, "DisGeNET", "genes", len(gene))
    _of_type(tally, [disease], cancer_type, _WORDS, within=True)
    if cancer_type is not None:
        tally.drop(~disease.where(_NEOPLASM.search), "of diseases other than cancer")
        tally.notes.append(f"Diseases taken: {listed(disease.take(tally.kept).values)}.")
    if min_score is not None:
        tally.drop(~(rows.numbers[:, 0] >= min_score), f"scoring below {min_score:g}")
    return Entries(gene, tally)


def _oncokb(table: Table, cancer_type: str | None, min_score: float | None) -> Entries:
    _refuse(table, "cancer-type", cancer_type)
    _refuse(table, "min-score", min_score)
    gene = table.read([table.need("Hugo Symbol")]).text[0]
    return Entries(gene, Tally.of(table.stream, "OncoKB", "genes", len(gene)))


def _ncg(table: Table, cancer_type: str | None, min_score: float | None) -> Entries:
    _refuse(table, "min-score", min_score)
    wanted = [
        table.need("symbol"),
        table.need("type"),
        table.find("cancer_type"),
        table.find("primary_site"),
    ]
    gene, evidence, *types = table.read(wanted, required=2).text
    tally = Tally.of(table.stream, "NCG", "genes", len(gene))
    if cancer_type is not None:
        spaced = [column.mapped(lambda name: name.replace("_", " ")) for column in types]
        _of_type(tally, spaced, cancer_type.replace("_", " "), _WORDS, within=True)
    canonical = evidence.where(lambda kind: re.match("known|canonical", kind, re.IGNORECASE))
    known = np.isin(gene.code, gene.code[canonical])
    return Entries(gene, tally, Column(pa.array(["candidate", "known"]), known.astype(np.int32)))


CATALOGS: dict[str, Callable[[Table, str | None, float | None], Entries]] = {
    "intogen": _intogen,
    "cancermine": _cancermine,
    "census": _census,
    "disgenet": _disgenet,
    "oncokb": _oncokb,
    "ncg": _ncg,
}
