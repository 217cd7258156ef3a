"""The columns of a table of variants, under the names that the field's programs give them."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from oncowalk.loader.samples import PATIENT_COLUMNS, SAMPLE_COLUMNS
from oncowalk.loader.table.columns import MISSING, Column
from oncowalk.loader.table.layout import key
from oncowalk.loader.table.matrices import SYMBOL_COLUMNS
from oncowalk.loader.table.tables import Table
from oncowalk.model import Floats

PLACEHOLDERS = frozenset({*MISSING, "__UNKNOWN__", "Unknown", "UNKNOWN", "unknown", "<NA>"})

_CLASS_COLUMNS = (
    *("Variant_Classification", "effect", "Mutation_Type", "One_Consequence", "Consequence"),
    *("ExonicFunc.refGene", "Variant class"),
)
_REQUIRED = {
    "gene": (*SYMBOL_COLUMNS, "Gene.refGene"),
    "sample": (*SAMPLE_COLUMNS, *PATIENT_COLUMNS),
    "class": _CLASS_COLUMNS,
}
_TEXT = {
    "change": ("HGVSp_Short", "Protein_Change", "Amino_Acid_Change", "AAChange", "HGVSp"),
    "patient": tuple(name for name in PATIENT_COLUMNS if name != "case"),
    "chromosome": ("Chromosome", "chr", "chrom", "seqnames", "contig"),
    "ref": ("Reference_Allele", "ref", "reference", "Ref_Allele", "reference_genome_allele"),
    "alt": (
        *("Tumor_Seq_Allele2", "alt", "Alt_Allele", "Tumor_Allele", "Variant_Allele"),
        *("Alternate_Allele", "mutated_to_allele"),
    ),
    "other_allele": ("Tumor_Seq_Allele1",),
    "filter": ("FILTER",),
    "gdc_filter": ("GDC_FILTER",),
    "center": ("Center", "Centre", "Sequencing_Center"),
    "status": ("Mutation_Status",),
    "validation": ("Validation_Status",),
}
_NUMBERS = {
    "position": ("Start_Position", "start", "pos", "position", "chromosome_start", "Start_Pos"),
    "alt_reads": (
        *("t_alt_count", "i_t_alt_count", "tumor_alt_count", "Alt_allele_depth", "tumor_var_reads"),
        *("TumorVarReads_WU", "i_TumorVarReads_WU", "TVarCov", "i_TVarCov", "t_alt"),
        *("mutant_allele_read_count", "alt_count", "alt_reads", "alt_depth"),
    ),
    "ref_reads": (
        *("t_ref_count", "i_t_ref_count", "tumor_ref_count", "Ref_allele_depth", "tumor_ref_reads"),
        *("TumorRefReads_WU", "i_TumorRefReads_WU", "t_ref", "ref_count", "ref_reads", "ref_depth"),
    ),
    "depth": (
        *("t_depth", "tumor_depth", "tumor_DP", "t_DP", "TTotCov", "i_TTotCov"),
        *("total_read_count", "Total_allele_depth"),
    ),
    "vaf": (
        *("t_vaf", "tumor_vaf", "i_tumor_vaf", "tumor_f", "i_tumor_f", "t_AF", "tumor_AF"),
        *("TumorVAF_WU", "i_TumorVAF_WU", "dna_vaf", "VAF", "variant_allele_frequency"),
        *("variant_allele_fraction", "allele_fraction", "Allele Freq (T)", "VAF_percent"),
    ),
}
_PLAIN_DEPTH = ("depth", "read_depth", "total_depth", "DP", "reads")
"""In a MAF these come from a VCF's INFO, which adds the normal's reads to the tumour's."""

_DATABASE = (
    r"i?(gnomad\d*([eg]|exomes?|genomes?)?|exac(nontcga)?|1000g(enomes?)?(\d{4}[a-z]{3})?"
    r"|esp6500(si)?(v2)?)(noncancer)?"
)
_ANCESTRY = "(afr|amr|asj|eas|eur|fin|nfe|sas)"
_OVERALL = re.compile(rf"{_DATABASE}(af|all|afadj|freq)?|population(af|frequency)")
_HIGHEST = re.compile(rf"({_DATABASE})?(maxaf(adj)?|af(pop|grp)max|popmaxaf)|popfreqmax")
_BY_ANCESTRY = re.compile(
    rf"({_DATABASE})?(af{_ANCESTRY}|{_ANCESTRY}af(adj)?)|{_DATABASE}{_ANCESTRY}"
)


@dataclass(frozen=True)
class VariantTable:
    """A table's columns by what they hold. One that it lacks is all "" or NaN."""

    text: dict[str, Column]
    numbers: dict[str, Floats]
    frequencies: list[Floats]
    """Each column of frequencies in a population."""
    present: frozenset[str]

    @classmethod
    def read(cls, table: Table) -> "VariantTable":
        text: dict[str, int | None] = {name: table.need(*it) for name, it in _REQUIRED.items()}
        text |= {name: table.find(*it) for name, it in _TEXT.items()}
        if text["patient"] == text["sample"]:
            text["patient"] = None
        found = {name: table.find(*it) for name, it in _NUMBERS.items()}
        if found["depth"] is None and found["ref_reads"] is None and not table.has("Hugo_Symbol"):
            found["depth"] = table.find(*_PLAIN_DEPTH)
        numbers = {name: column for name, column in found.items() if column is not None}
        rows = table.read(
            list(text.values()),
            [*numbers.values(), *_population_columns(table)],
            required=len(_REQUIRED),
            lenient=True,
        )
        missing, read = np.broadcast_to(np.nan, len(rows.numbers)), list(rows.numbers.T)
        return cls(
            dict(zip(text, rows.text, strict=True)),
            dict.fromkeys(found, missing) | dict(zip(numbers, read, strict=False)),
            read[len(numbers) :],
            frozenset(name for name, column in (text | found).items() if column is not None),
        )


def lists_variants(table: Table) -> bool:
    """Whether a table has a row for each variant, and is no matrix."""
    if table.find(*_CLASS_COLUMNS, "Tumor_Sample_Barcode") is not None:
        return True
    return None not in (table.find(*SYMBOL_COLUMNS), table.find(*_REQUIRED["sample"]))


def _population_columns(table: Table) -> list[int]:
    """``AF`` may be the tumour's; it is a population's only beside ``AFR_AF`` or ``AF_popmax``."""
    keys = [key(name) for name in table.header]

    def matching(pattern: re.Pattern[str]) -> list[int]:
        return [i for i, name in enumerate(keys) if pattern.fullmatch(name)]

    columns = matching(_OVERALL) + (matching(_HIGHEST) or matching(_BY_ANCESTRY))
    beside = {"afraf", "afpopmax", "afgrpmax", "afraw"}
    pairs = enumerate(pairwise(keys))
    return columns + [i for i, (name, after) in pairs if name == "af" and after in beside]
