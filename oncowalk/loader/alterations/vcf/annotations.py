"""The consequences that VEP (CSQ) and SnpEff (ANN) write into a VCF's INFO."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from oncowalk.loader.alterations.details import shared_bases
from oncowalk.loader.alterations.protein_changes import from_amino_acids
from oncowalk.loader.alterations.read_counts import whole_numbers
from oncowalk.loader.alterations.transcripts import MARKS, preferred
from oncowalk.loader.alterations.variant_classes import kind_of
from oncowalk.loader.alterations.variant_table import population_columns
from oncowalk.loader.alterations.vcf.header import Header
from oncowalk.loader.table.columns import Column
from oncowalk.loader.table.spans import Fields, Offsets, Spans
from oncowalk.model import AlterationKind, Flags, Floats

_SHARED = [
    "Allele",
    "Consequence",
    "IMPACT",
    "SYMBOL",
    "Gene",
    "Feature_type",
    "Feature",
    "BIOTYPE",
]
_USUAL = {
    "CSQ": [*_SHARED, *["", "", "HGVSc", "HGVSp", "", "", "Protein_position", "Amino_acids"]],
    "ANN": [*_SHARED, *["", "HGVSc", "HGVSp", "", "", "Protein_position"]],
}
"""Each program's first fields, under VEP's names."""
_IMPACTS = {"HIGH", "MODERATE", "LOW", "MODIFIER"}
_DECLARED = re.compile(r"<ID=([^,]+),.*(?:Ensembl VEP|predicted by VEP).*Format: *([^>]*)")


@dataclass(frozen=True)
class Alleles:
    """One entry for each ALT allele of a block's records."""

    record: Offsets
    number: Offsets
    alt: Column
    first: Offsets
    """For each record, its first entry; ``count``, ``ref`` and ``alts`` are by record too."""
    count: Offsets
    ref: Column
    alts: Column


@dataclass(frozen=True)
class Consequences:
    """One entry for each allele and gene."""

    allele: Offsets
    gene: Column
    terms: Column
    change: Column
    frequency: Floats
    annotated: Offsets
    """The alleles that have any annotation, in a gene or not."""


@dataclass(frozen=True)
class Annotator:
    """The key in INFO that holds the consequences, and the names of their fields."""

    program: str
    key: str
    fields: list[str]

    @classmethod
    def declared(cls, header: Header) -> "Annotator | None":
        lines = header.values("INFO")
        for line in reversed(lines):
            if "VEP" in line and (found := _DECLARED.match(line)):
                fields = [name.strip() for name in found[2].split("|")]
                if "Consequence" not in fields or {"SYMBOL", "Gene"}.isdisjoint(fields):
                    raise header.stream.error(
                        f"has no Consequence or no gene among the fields of {found[1]}."
                        " Run VEP again without --fields."
                    )
                return cls("VEP", found[1], fields)
        snpeff = any(line.startswith("<ID=ANN,") and "Annotation_Impact" in line for line in lines)
        return cls("SnpEff", "ANN", _USUAL["ANN"]) if snpeff else None

    @classmethod
    def found_in(cls, info: Spans) -> "Annotator | None":
        """For a header that has lost the declaration, if the fields start as they usually do."""
        for program, key in (("VEP", "CSQ"), ("SnpEff", "ANN")):
            lists = info.values_of(key)
            impacts = lists.at(lists.length > 0).fields("|").get(2).column().values
            if len(impacts) and set(impacts) <= _IMPACTS:
                return cls(program, key, _USUAL[key])
        return None

    @cached_property
    def frequencies(self) -> list[int]:
        return population_columns(self.fields, from_vep=True)

    def consequences(self, info: Spans, wanted: Flags, alleles: Alleles) -> Consequences:
        """Of the records that are ``wanted``."""
        lists = info.values_of(self.key)
        record = np.flatnonzero(wanted & (lists.length > 0))
        entries, parent = lists.at(record).fields(",").every()
        fields = entries.fields("|")
        allele = self._alleles(fields, record[parent], alleles)
        terms = self._get(fields, "Consequence").column()
        kind = terms.each(kind_of, np.int8)
        symbol, id = self._get(fields, "SYMBOL"), self._get(fields, "Gene")
        by_id = (kind != AlterationKind.NONCODING) | ("SYMBOL" not in self.fields)
        name = symbol.otherwise((symbol.length == 0) & by_id, id)
        between = terms.where(lambda it: it.startswith("intergenic"))
        rows = np.flatnonzero((allele >= 0) & (name.length > 0) & ~between)
        gene = name.at(rows).column()
        best = self._best(fields.at(rows), allele[rows], gene, kind[rows])
        rows, fields = rows[best], fields.at(rows[best])
        frequency = np.full(len(rows), np.nan)
        for number in self.frequencies:
            frequency = np.fmax(frequency, fields.get(number).fields("&").get(0).numbers())
        parts = gene.at(best), terms.at(rows), self._changes(fields), frequency
        return Consequences(allele[rows], *parts, allele[allele >= 0])

    def _get(self, fields: Fields, *names: str) -> Spans:
        return fields.get(next((self.fields.index(it) for it in names if it in self.fields), -1))

    def _best(self, fields: Fields, allele: Offsets, gene: Column, kind: np.ndarray) -> Offsets:
        """In the alleles' order. Of consequences that tie, the first."""
        marks: list[Flags] = [
            self._get(fields, *names).length > 0
            for names in MARKS.values()
            if not set(names).isdisjoint(self.fields)
        ]
        coding = np.zeros(len(allele), dtype=bool)
        coding[self._get(fields, "BIOTYPE").starting("protein_coding")[0]] = True
        length = whole_numbers(self._get(fields, "Protein_position").fields("/").get(1).numbers())
        rows = np.flatnonzero(preferred(allele, gene.code, kind, [*marks, coding], length))
        return rows[np.unique(allele[rows] << 32 | gene.code[rows], return_index=True)[1]]

    def _changes(self, fields: Fields) -> Column:
        parts = self._get(fields, "HGVSp").fields(":")
        last = parts.get(parts.count - 1)
        rows = last.starting("p.")[0]
        written = last.at(rows).spread(rows, len(last))
        acids = self._get(fields, "Amino_acids")
        if not (lacking := np.flatnonzero((written.length == 0) & (acids.length > 0))).size:
            return written.column()
        position = self._get(fields.at(lacking), "Protein_position").column()
        made = from_amino_acids(position, acids.at(lacking).column())
        return written.column().with_cells(lacking, made)

    def _alleles(self, fields: Fields, record: Offsets, alleles: Alleles) -> Offsets:
        """Each consequence's allele, or -1.

        A row that was split after annotation keeps its other alleles' consequences, so even a
        lone allele is matched. If none matches it, it was respelled since, and takes them all.
        """
        typed = self._get(fields, "Allele").column()
        site = alleles.ref.code.astype(np.int64) * len(alleles.alts.distinct) + alleles.alts.code
        case, distinct = pd.factorize(site[record] * len(typed.distinct) + typed.code)
        example = np.empty(len(distinct), dtype=np.intp)
        example[case] = np.arange(len(case))
        ref, alts = (it.at(record[example]).cells for it in (alleles.ref, alleles.alts))
        found = map(self._number, typed.at(example).cells, ref, alts)
        number = np.fromiter(found, np.intp, len(example))[case]
        count = alleles.count[record]
        if "ALLELE_NUM" in self.fields:
            stated = whole_numbers(self._get(fields, "ALLELE_NUM").numbers())
            number = np.where((count > 1) & (stated > 0) & (stated <= count), stated, number)
        matched = np.bincount(record, number > 0, len(alleles.count)) > 0
        number[(count == 1) & ~matched[record]] = 1
        return np.where(number > 0, alleles.first[record] + number - 1, -1)

    def _number(self, typed: str, ref: str, joined: str) -> int:
        """The place in ALT, from 1, of the allele that a consequence names; or 0."""
        ref, alts, typed = ref.upper(), joined.upper().split(","), typed.upper()
        if alts == [typed]:
            return 1
        spellings = [alts]
        if self.program == "VEP":
            real = [alt for alt in alts if alt != "*"]
            if any(len(it) != len(ref) for it in real) and all(it[:1] == ref[:1] for it in real):
                spellings.insert(0, [alt if alt == "*" else alt[1:] or "-" for alt in alts])
            if not any(typed in spelled for spelled in spellings):
                spellings.append([_minimal(ref, alt) for alt in alts])
        return next((it.index(typed) + 1 for it in spellings if typed in it), 0)


def _minimal(ref: str, alt: str) -> str:
    """An allele without the bases that it shares with the reference at either end."""
    start = shared_bases(ref, alt)
    end = shared_bases(ref[start:][::-1], alt[start:][::-1])
    return alt[start : len(alt) - end] or "-"
