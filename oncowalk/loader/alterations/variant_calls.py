"""The calls of a table that has a row for each variant."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from oncowalk.errors import InputError
from oncowalk.loader.alterations.calls import NOT_GENES, Calls
from oncowalk.loader.alterations.details import details_of
from oncowalk.loader.alterations.dialects import dialect_of
from oncowalk.loader.alterations.file_names import is_placeholder, named_after_file
from oncowalk.loader.alterations.filters import Filters, passes
from oncowalk.loader.alterations.gene_ids import with_ids
from oncowalk.loader.alterations.hints import Hints
from oncowalk.loader.alterations.repeats import groups
from oncowalk.loader.alterations.transcripts import MARKS, preferred
from oncowalk.loader.alterations.variant_classes import kind_of
from oncowalk.loader.alterations.variant_columns import read_variants
from oncowalk.loader.alterations.variant_table import PLACEHOLDERS, VariantTable
from oncowalk.loader.table.accounting import Tally
from oncowalk.loader.table.columns import MISSING, Column, listed
from oncowalk.loader.table.tables import Table
from oncowalk.model import AlterationKind

_SEQUENCED = re.compile(r'"?#\s*sequenced_samples\s*:(.*)', re.IGNORECASE)
_FEW_ROWS, _FEW_SHARE = 2, 0.05


def variant_calls(table: Table, filters: Filters, hints: Hints | None = None) -> Calls:
    dialect = dialect_of(table)
    rows, column = read_variants(table, dialect, (hints or Hints()).named_columns)
    tally = Tally.of(table.stream, dialect.name, "variants", len(rows.text["gene"]))
    sample, sequenced = _samples(rows, table, tally)
    rows = rows.having({"sample": sample})
    if dialect.from_vcf and not filters.keep_filtered:
        tally.drop(~rows.text["filter"].where(passes), "that did not PASS")
    if "type" in rows.present:  # maftools keeps copy-number calls among the variants
        tally.drop(rows.text["type"].among(["CNV"]), "of copy number")
    if "default" in rows.present:
        tally.drop(
            rows.text["default"].among(["No", "False", "FALSE"]), "in a model's other profiles"
        )

    def error_at(cell: str, problem: str) -> InputError:
        remedy = "If another column has them, give --columns class=COLUMN."
        return table.error_at(cell, f"{problem} {remedy}", column)

    calls = calls_of(rows, tally, filters, error_at)
    if dialect.per_transcript:
        _drop_other_transcripts(rows, calls)
    return replace(calls, sequenced=sequenced)


def calls_of(
    rows: VariantTable, tally: Tally, filters: Filters, error_at: Callable[[str, str], InputError]
) -> Calls:
    """``error_at`` places a problem at the first row of a class."""
    gene, sample, variant_class = (rows.text[name] for name in ("gene", "sample", "class"))
    kind, ids = variant_class.each(kind_of, np.int8), tuple[str, ...]()
    if "id" in rows.present:
        gene, ids = with_ids(gene, rows.text["id"], kind != AlterationKind.NONCODING)
    if variant_class.among(["ITD"]).any():  # kept apart in some tables, as a gene FLT3_ITD
        gene = gene.mapped(lambda name: re.sub("[-_]ITD$", "", name))
    tally.drop(gene.among(NOT_GENES), "without a gene")
    tally.drop(sample.among([""]), "without a sample")
    details = details_of(rows)
    filters.apply(rows, details, tally)
    _drop_unknown(variant_class, kind, tally, error_at)
    patient = rows.text["patient"] if "patient" in rows.present else None
    change = rows.text["change"]
    return Calls("variants", gene, sample, kind, change, tally, details, patient, gene_ids=ids)


def _drop_unknown(
    classes: Column,
    kind: NDArray[np.int8],
    tally: Tally,
    error_at: Callable[[str, str], InputError],
) -> None:
    """A few rows of an unknown class are left out. Many would take a gene's evidence with them."""
    unknown = tally.kept & (kind < 0)
    if not (count := np.count_nonzero(unknown)):
        return
    words, total = classes.take(unknown).values, np.count_nonzero(tally.kept)
    if count > max(_FEW_ROWS, _FEW_SHARE * total) or 2 * count >= total:
        raise error_at(
            classes.values[classes.code[unknown.argmax()]],
            f"unknown variant class {listed(words)}, in {count:,} of {total:,} rows. Use MAF"
            " classes (Missense_Mutation) or Sequence Ontology terms (missense_variant).",
        )
    tally.drop(unknown, "of an unknown class")
    tally.warnings.append(f"Rows of the unknown class {listed(words, 3)} were left out.")


def _samples(rows: VariantTable, table: Table, tally: Tally) -> tuple[Column, tuple[str, ...]]:
    """Each row's sample or "", and the samples that were sequenced with or without a row."""
    sample, sequenced = rows.text["sample"], _sequenced(table)
    typed = set(sample.values)
    if commented := [name for name in typed if name[:1] == "#" and name[1:].strip() in typed]:
        tally.drop(sample.among(commented), "commented out")
    missing = {*PLACEHOLDERS, *commented}
    named, patient = typed - missing, rows.text["patient"]
    patients = set(patient.values) - PLACEHOLDERS
    if not named and patients:
        return patient.mapped(lambda it: "" if it in PLACEHOLDERS else it), sequenced
    stand_ins = {name for name in named if is_placeholder(name) and len(patients) < 2}
    if named and (len(named) > 1 or not stand_ins):
        if "TUMOR" in named and len(patients) < 2:
            tally.warnings.append("The rows of the sample 'TUMOR' count as one tumour's.")
        if named != typed:
            sample = sample.mapped(lambda it: "" if it in missing else it)
        return sample, sequenced
    if len(sequenced) > 1 and not len(sample):
        return sample, sequenced
    if not (len(sample) or sequenced or table.stream.origin.tumor) and "sample" in rows.present:
        # Alone, it may as well be a whole cohort's table that was cut short.
        raise table.stream.error(
            "has a header but no rows. If it is a sequenced tumour without a call, give --columns"
            " sample=-, or load it in one command with the other tumours' files."
        )
    own = sequenced[0] if len(sequenced) == 1 else named_after_file(table.stream)
    return Column.of([own]).at(np.zeros(len(sample), dtype=np.intp)), (*sequenced, own)


def _sequenced(table: Table) -> tuple[str, ...]:
    """cBioPortal lists every sequenced sample in a comment above the header."""
    found = (_SEQUENCED.match(line.text) for line in table.layout.above)
    words = (word for match in found if match for word in re.split(r'[\s,;"]+', match[1]))
    return tuple(word for word in words if word not in PLACEHOLDERS)


def _drop_other_transcripts(rows: VariantTable, calls: Calls) -> None:
    """Transcripts that tie stay, to be merged as repeats by the change that most tumours have."""
    if (it := calls.variants) is None:
        return
    kept = np.flatnonzero(calls.tally.kept & (it.position > 0))
    keys = (calls.sample.code, it.chromosome, it.position, it.ref, it.alt)
    marks = [~rows.text[role].among(MISSING)[kept] for role in MARKS]
    marks.append(rows.text["biotype"].among(["protein_coding"])[kept])
    variant = groups(key[kept] for key in keys)
    other = np.zeros(len(calls.kind), dtype=bool)
    other[kept] = ~preferred(variant, calls.gene.code[kept], calls.kind[kept], marks)
    calls.tally.drop(other, "of other transcripts or neighbouring genes")
