"""The calls of a table that has a row for each variant."""

import re

import numpy as np

from oncowalk.loader.alterations.calls import NOT_GENES, Calls
from oncowalk.loader.alterations.details import details_of
from oncowalk.loader.alterations.filters import Filters
from oncowalk.loader.alterations.variant_classes import kind_of
from oncowalk.loader.alterations.variant_table import PLACEHOLDERS, VariantTable
from oncowalk.loader.table.accounting import Tally
from oncowalk.loader.table.columns import listed
from oncowalk.loader.table.tables import Table

_SEQUENCED = re.compile(r'"?#\s*sequenced_samples\s*:(.*)', re.IGNORECASE)


def variant_calls(table: Table, filters: Filters) -> Calls:
    rows = VariantTable.read(table)
    gene, sample, variant_class = (rows.text[name] for name in ("gene", "sample", "class"))
    format = "MAF" if table.has("Hugo_Symbol") else "variant table"
    tally = Tally.of(table.stream, format, "variants", len(gene))
    tally.drop(gene.among(NOT_GENES), "without a gene")
    tally.drop(sample.among([""]), "without a sample")
    details = details_of(rows)
    filters.apply(rows, details, tally)
    kind = variant_class.each(kind_of, np.int8)
    if (unknown := tally.kept & (kind < 0)).any():
        classes = variant_class.take(unknown).values
        raise table.error_at(
            variant_class.values[variant_class.code[unknown.argmax()]],
            f"unknown variant class {listed(classes)}. Use MAF classes (Missense_Mutation)"
            " or Sequence Ontology terms (missense_variant), or remove those rows.",
        )
    patient = rows.text["patient"] if "patient" in rows.present else None
    change = rows.text["change"]
    return Calls("variants", gene, sample, kind, change, tally, details, patient, _sequenced(table))


def _sequenced(table: Table) -> tuple[str, ...]:
    """cBioPortal lists every sequenced sample in a comment above the header."""
    found = (_SEQUENCED.match(line.text) for line in table.layout.above)
    words = (word for match in found if match for word in re.split(r'[\s,;"]+', match[1]))
    return tuple(word for word in words if word not in PLACEHOLDERS)
