"""A VCF as a table with a row for each allele, gene and tumour. Only those rows are held."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from oncowalk.errors import InputError
from oncowalk.loader.alterations.by_products import Unfinished
from oncowalk.loader.alterations.calls import Calls
from oncowalk.loader.alterations.filters import Filters, passes
from oncowalk.loader.alterations.hints import Hints
from oncowalk.loader.alterations.variant_calls import calls_of
from oncowalk.loader.alterations.variant_table import VariantTable, population_columns
from oncowalk.loader.alterations.vcf import header as at
from oncowalk.loader.alterations.vcf.annotations import Alleles, Annotator
from oncowalk.loader.alterations.vcf.callers import (
    calls_germline,
    require_small_variants,
    structural,
)
from oncowalk.loader.alterations.vcf.genotypes import Genotypes, Reads
from oncowalk.loader.alterations.vcf.header import Block, Header
from oncowalk.loader.alterations.vcf.tumor_columns import TumorColumns
from oncowalk.loader.table import limits
from oncowalk.loader.table.accounting import Tally
from oncowalk.loader.table.columns import Column, listed, stacked
from oncowalk.loader.table.file_sets import stem
from oncowalk.loader.table.spans import Fields, Offsets, Spans, numbered_repeats
from oncowalk.model import Flags, Floats
from oncowalk.system import cores, in_turn

_TEXT = ("gene", "sample", "class", "change", "chromosome", "ref", "alt", "filter")
_NUMBERS = ("position", "alt_reads", "depth", "vaf", "frequency")
_NOT_SOMATIC = {"SS": ("0", "1", "3"), "STATUS": ("Germline", "StrongLOH", "LikelyLOH", "AFDiff")}
"""VarScan's and VarDict's verdicts on records that they still let PASS."""
_INHERITED = 0.2
"""A normal with a smaller share of the reads may just hold some tumour cells."""
_STRUCTURAL, _FAILED, _UNANNOTATED = "structural", "that did not PASS", "without annotation"


def vcf_calls(header: Header, filters: Filters, hints: Hints) -> Calls:
    stream = header.stream
    require_small_variants(header, filters.keep_filtered)
    columns, tally = TumorColumns.of(header, hints), Tally.of(stream, "VCF", "variants", 0)
    reader = _Reader(header, columns, filters.keep_filtered, Annotator.declared(header))
    parts, count, blank = [], 0, 0
    for part in reader.parts():
        parts.append(part)
        count, blank = count + len(part.text["gene"]), blank + part.blank_bytes
        limits.ROWS.check(count, stream.origin)
        limits.BLANK_BYTES.check(blank, stream.origin)
        for reason, rows_left in part.dropped.items():
            tally.count(rows_left, reason)
    text = {name: stacked(*(part.text.pop(name) for part in parts)).compact() for name in _TEXT}
    numbers = {
        name: np.concatenate([np.empty(0), *(part.numbers.pop(name) for part in parts)])
        for name in _NUMBERS
    }
    frequency = numbers.pop("frequency")
    rows = VariantTable.of(text, numbers, [] if np.isnan(frequency).all() else [frequency])
    tally.kept = np.ones(count, dtype=bool)
    tally.format += f" from {reader.annotator.program}" if reader.annotator else ""
    _comment(tally, header, columns, text["sample"])
    calls = calls_of(
        rows, tally, filters, lambda _, problem: InputError(f"{stream.origin}: {problem}")
    )
    normals = tuple(header.samples[i] for i in columns.normals)
    return replace(calls, sequenced=tuple(columns.names), normals=normals)


def _comment(tally: Tally, header: Header, columns: TumorColumns, called: Column) -> None:
    dropped = tally.dropped
    if set(dropped) == {_STRUCTURAL} and not len(called):
        raise structural(header)
    if _UNANNOTATED in dropped and not len(called):
        raise _unannotated(header)
    if dropped.get(_UNANNOTATED, 0) > len(called):
        tally.warnings.append("Most variants have no annotation. Check the annotator's log.")
    if calls_germline(header) and not columns.normals:
        tally.warnings.append("A germline caller made these calls, so many may be inherited.")
    if columns.assumed:
        tally.notes.append("No sample is marked as normal, so all count as tumours.")
        if idle := sorted(set(columns.names) - set(called.values)):
            tally.warnings.append(
                f"{listed(idle, 3)} carry no variant. If they are normals, name the tumours with"
                " --tumor."
            )
    elif len(header.samples) > 1:
        tumors, normals = (
            listed([header.samples[i] for i in some], 3) or "none"
            for some in (columns.tumors, columns.normals)
        )
        tally.notes.append(f"Columns taken for tumours: {tumors}; for normals: {normals}.")


def _unannotated(header: Header) -> InputError:
    origin = header.stream.origin
    files = shlex.quote(str(origin)), shlex.quote(f"{stem(origin.name)}.vep.vcf")
    return Unfinished(
        f"{origin} is a VCF without VEP's CSQ or SnpEff's ANN, so its genes are unknown. Annotate"
        " it first: vep --cache --offline --vcf --everything --flag_pick_allele_gene"
        f" -i {files[0]} -o {files[1]}"
    )


@dataclass(frozen=True)
class _Part:
    """A block's rows."""

    text: dict[str, Column]
    numbers: dict[str, Floats]
    dropped: dict[str, int]
    blank_bytes: int


@dataclass
class _Reader:
    header: Header
    columns: TumorColumns
    keep_filtered: bool
    annotator: Annotator | None

    def parts(self) -> Iterator[_Part]:
        """The first blocks alone, until one has shown the annotator; most files have no more."""
        blocks = self.header.blocks()
        for block in blocks:
            yield self._part(block)
            if self.annotator is not None:
                break
        yield from in_turn(self._part, blocks, cores(4))

    def _part(self, block: Block) -> _Part:
        records = self.header.records(block)
        cells, info = records.cells, records.cells.get(at.INFO)
        position = cells.get(at.POS).numbers()
        if (wrong := ~(position >= 0) | (position % 1 > 0)).any():
            problem = "POS is not a whole number. Use the file as its program wrote it."
            raise self.header.error_at(records.line[wrong.argmax()], problem)
        alleles, filter = _alleles(cells), cells.get(at.FILTER).column()
        left = Tally.of(self.header.stream, "", "", len(alleles.record))
        left.drop(alleles.alt.among(["", ".", "*", "<*>", "<NON_REF>"]), "without an allele")
        left.drop(alleles.alt.where(lambda it: not it.isalpha()), _STRUCTURAL)
        self.annotator = self.annotator or Annotator.found_in(info)
        if self.annotator is None and left.kept.any():
            raise _unannotated(self.header)
        if not self.keep_filtered:
            left.drop(~filter.where(passes)[alleles.record], _FAILED)
        left.drop(_marked(info)[alleles.record], "not somatic")
        wanted = np.bincount(alleles.record, left.kept, len(position)) > 0
        annotator = self.annotator or Annotator("", "ANN", [])
        found = annotator.consequences(info, wanted, alleles)
        left.drop(~_among(found.annotated, len(left.kept)), _UNANNOTATED)
        genes = np.bincount(found.allele, minlength=len(left.kept))
        left.drop(genes == 0, "without a gene")
        allele, tumor, reads = self._carriers(cells, alleles, left)
        pair, nth = numbered_repeats(genes[allele])
        allele = allele[pair]
        row, record = (np.cumsum(genes) - genes)[allele] + nth, alleles.record[allele]
        text = {
            "gene": found.gene.at(row),
            "sample": Column(pa.array(self.columns.names), tumor[pair].astype(np.int32)),
            "class": found.terms.at(row),
            "change": found.change.at(row),
            "chromosome": cells.get(at.CHROM).column().at(record),
            "ref": alleles.ref.at(record),
            "alt": alleles.alt.at(allele),
            "filter": filter.at(record),
        }
        frequency = np.fmax(found.frequency[row], self._frequency(info, alleles)[allele])
        numbers = position[record], reads.alt[pair], reads.depth[pair], reads.fraction[pair]
        named = dict(zip(_NUMBERS, (*numbers, frequency), strict=True))
        return _Part(text, named, left.dropped, records.blank_bytes)

    def _carriers(
        self, cells: Fields, alleles: Alleles, left: Tally
    ) -> tuple[Offsets, Offsets, Reads]:
        """Each pair of an allele and a tumour that carries it."""
        tumors, normals = self.columns.tumors, self.columns.normals
        if not tumors:
            allele = np.flatnonzero(left.kept)
            return allele, np.zeros_like(allele), Reads(*np.full((3, len(allele)), np.nan))
        format = cells.get(at.FORMAT).column()

        def genotypes(samples: list[int]) -> tuple[Offsets, Genotypes]:
            allele = np.repeat(np.flatnonzero(left.kept), len(samples))
            record = alleles.record[allele]
            column = np.tile(samples, len(allele) // len(samples)) + at.FIRST_SAMPLE
            own = cells.at(record).get(column).fields(":")
            counts = alleles.number[allele], alleles.count[record]
            return allele, Genotypes(own, format.at(record), *counts, alleles.alt.at(allele))

        if normals and any("GT" in layout.split(":") for layout in format.values):
            allele, entries = genotypes(normals)
            rows, reads, called = entries.carriers(alone=False)
            few = (reads.alt < _INHERITED * reads.depth) | (reads.fraction < _INHERITED)
            left.drop(_among(allele[rows[called & ~few]], len(left.kept)), "not somatic")
        allele, entries = genotypes(tumors)
        rows, reads, _ = entries.carriers(alone=len(tumors) == 1)
        left.drop(~_among(allele[rows], len(left.kept)), "that no tumour carries")
        passed = entries.at(rows).passed() | self.keep_filtered
        left.count(np.count_nonzero(~passed), _FAILED)
        return allele[rows[passed]], rows[passed] % len(tumors), reads.at(passed)

    @cached_property
    def _frequency_keys(self) -> list[str]:
        """INFO's own keys for populations, such as gnomAD_AF. Its AF is the cohort's."""
        keys = [line[4:].partition(",")[0] for line in self.header.values("INFO")]
        return [keys[i] for i in population_columns(keys) if keys[i] != "AF"]

    def _frequency(self, info: Spans, alleles: Alleles) -> Floats:
        highest = np.full(len(alleles.record), np.nan)
        for key in self._frequency_keys:
            each = info.values_of(key).fields(",").at(alleles.record)
            number = np.where(each.count == alleles.count[alleles.record], alleles.number - 1, -1)
            highest = np.fmax(highest, each.get(number).numbers())
        return highest


def _alleles(cells: Fields) -> Alleles:
    alts = cells.get(at.ALT)
    each = alts.fields(",")
    record, number = numbered_repeats(each.count)
    first, alt = np.cumsum(each.count) - each.count, each.at(record).get(number).column()
    joined = alt if len(record) == len(alts) else alts.column()
    return Alleles(record, number + 1, alt, first, each.count, cells.get(at.REF).column(), joined)


def _marked(info: Spans) -> Flags:
    marked = np.zeros(len(info), dtype=bool)
    for key, verdicts in _NOT_SOMATIC.items():
        if (values := info.values_of(key)).length.any():
            marked |= values.column().among(verdicts)
    return marked


def _among(rows: Offsets, count: int) -> Flags:
    return np.bincount(rows, minlength=count) > 0
