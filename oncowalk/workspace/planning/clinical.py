"""A cohort's clinical tables and subtypes, as one table of its tumours."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from oncowalk.model import Alterations, Clinical, InputKind, Samples, Subtypes, names
from oncowalk.model.clinical import SUBTYPE
from oncowalk.queries.store.sources import Source
from oncowalk.workspace.contents import Contents
from oncowalk.workspace.naming import listing


def clinical_table(contents: Contents, cohort: str, sources: Sequence[Source]) -> Clinical:
    """Of these loads, with a row for each tumour; patients are as before quality control."""
    samples = contents.samples(cohort)
    tables = [contents.value(it) for it in sources if it.kind == InputKind.CLINICAL]
    loads = {it.name: contents.value(it) for it in sources if it.kind == InputKind.SUBTYPES}
    if loads:
        together = _subtype_table(SUBTYPE, list(loads.values()), samples)
        tables.append(replace(together, columns=names([SUBTYPE])))
    if len(loads) > 1:
        tables += [_subtype_table(name, [it], samples) for name, it in loads.items()]
    return Clinical.joined(tables, samples).take(~samples.normal)


def with_patients_of(files: Sequence[Alterations], table: Clinical) -> Clinical:
    """The table with the patients that quality control gave the tumours of these files."""
    rows = table.rows
    known = {k: v for it in files for k, v in zip(it.samples.id, it.samples.patient, strict=True)}
    patients = names(map(known.get, rows.id, rows.patient))
    return replace(table, rows=replace(rows, patient=patients))


def _subtype_table(name: str, loads: Sequence[Subtypes], samples: Samples) -> Clinical:
    known = Subtypes.by_patient(loads)
    return Clinical.of({name: map(known.get, samples.patient)}, samples.id, samples.patient)


def clinical_mismatches(contents: Contents, cohort: str, source: Source) -> Iterator[str]:
    """How a new load and its cohort's clinical tables fail to fit."""
    tables = {it: contents.value(it) for it in contents.of(InputKind.CLINICAL, cohort)}
    if not (tables and len(samples := contents.samples(cohort))):
        return
    for load, table in tables.items():
        described = ~np.isnan(table.describing(samples).cells).all(axis=0)
        if len(table.columns) and not described.any() and (source is load or source.tumors):
            yield (
                f"{load.title} describes none of the cohort's samples: it has "
                f"{table.rows.id[0] or table.rows.patient[0]!r}, and they are named like "
                f"{samples.id[0]!r}. If they are its patients' samples, load a clinical table with "
                "a column of each."
            )
    for column, count in Clinical.conflicts(list(tables.values()), samples).items():
        if source.tumors or tables[source].find(column):
            loads = listing(it.name for it, table in tables.items() if table.find(column))
            yield f"{loads} disagree on {column} for {count:,} samples, which so have none."
