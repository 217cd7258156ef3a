"""The columns of a table of variants, under the names that the field's programs give them."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from oncowalk.loader.samples import PATIENT_COLUMNS, SAMPLE_COLUMNS
from oncowalk.loader.table.columns import MISSING, Column
from oncowalk.loader.table.layout import key
from oncowalk.loader.table.matrices import SYMBOL_COLUMNS
from oncowalk.model import Floats

PLACEHOLDERS = frozenset({*MISSING, "__UNKNOWN__", "Unknown", "UNKNOWN", "unknown", "<NA>"})

_ID_COLUMNS = (
    *("Entrez_Gene_Id", "Entrez", "Entrez ID", "NCBI Gene ID", "Ensembl_Gene_Id", "Gene"),
    "gene_affected",
)
_PATIENT_COLUMNS = (*PATIENT_COLUMNS, "icgc_donor_id")
TEXT_COLUMNS: dict[str, tuple[str, ...]] = {
    "gene": (*SYMBOL_COLUMNS, "Gene.refGene", *_ID_COLUMNS),
    "sample": (*SAMPLE_COLUMNS, "icgc_sample_id", "ModelID", "DepMap_ID", *_PATIENT_COLUMNS),
    "class": (
        *("Variant_Classification", "effect", "Mutation_Type", "One_Consequence", "Consequence"),
        *("Variant class", "consequence_type", "VariantInfo"),
    ),
    "change": (
        *("HGVSp_Short", "Protein_Change", "Amino_Acid_Change", "AAChange", "HGVSp"),
        "aa_mutation",
    ),
    "id": _ID_COLUMNS,
    "patient": tuple(name for name in _PATIENT_COLUMNS if name != "case"),
    "chromosome": ("Chromosome", "chr", "chrom", "seqnames", "contig"),
    "ref": ("Reference_Allele", "ref", "reference", "Ref_Allele", "reference_genome_allele"),
    "alt": (
        *("Tumor_Seq_Allele2", "alt", "Alt_Allele", "Tumor_Allele", "Variant_Allele"),
        *("Alternate_Allele", "mutated_to_allele", "mut"),
    ),
    "other_allele": ("Tumor_Seq_Allele1",),
    "filter": ("FILTER",),
    "gdc_filter": ("GDC_FILTER",),
    "center": ("Center", "Centre", "Sequencing_Center"),
    "status": ("Mutation_Status",),
    "validation": ("Validation_Status",),
}
NUMBER_COLUMNS: dict[str, tuple[str, ...]] = {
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
    def of(
        cls, text: Mapping[str, Column], numbers: Mapping[str, Floats], frequencies: list[Floats]
    ) -> "VariantTable":
        blank = Column.blank(len(text["gene"]))
        missing = np.broadcast_to(np.nan, len(blank))
        return cls(
            defaultdict(lambda: blank, text),
            defaultdict(lambda: missing, numbers),
            frequencies,
            frozenset({*text, *numbers}),
        )

    def having(
        self, text: Mapping[str, Column], numbers: Mapping[str, Floats] | None = None
    ) -> "VariantTable":
        """With these columns added or replaced."""
        own_text, own_numbers = self._given()
        return self.of({**own_text, **text}, {**own_numbers, **(numbers or {})}, self.frequencies)

    def take(self, rows: NDArray[np.intp]) -> "VariantTable":
        text, numbers = self._given()
        return self.of(
            {name: column.at(rows) for name, column in text.items()},
            {name: column[rows] for name, column in numbers.items()},
            [column[rows] for column in self.frequencies],
        )

    def _given(self) -> tuple[dict[str, Column], dict[str, Floats]]:
        text = {name: it for name, it in self.text.items() if name in self.present}
        return text, {name: it for name, it in self.numbers.items() if name in self.present}


def population_columns(header: Sequence[str], *, from_vep: bool = False) -> list[int]:
    """``AF`` may be the tumour's: it counts only from VEP, or beside ``AFR_AF`` or the like."""
    keys = [key(name) for name in header]

    def matching(pattern: re.Pattern[str]) -> list[int]:
        return [i for i, name in enumerate(keys) if pattern.fullmatch(name)]

    columns = matching(_OVERALL) + (matching(_HIGHEST) or matching(_BY_ANCESTRY))
    beside = {"afraf", "afpopmax", "afgrpmax", "afraw"}
    pairs = enumerate(pairwise([*keys, ""]))
    return columns + [i for i, (it, after) in pairs if it == "af" and (from_vep or after in beside)]
