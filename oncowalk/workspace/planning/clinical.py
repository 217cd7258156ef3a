"""A cohort's clinical tables and subtypes, as one table of its tumours."""

from collections.abc import Sequence
from dataclasses import replace

from oncowalk.model import Clinical, InputKind, Samples, Subtypes, names
from oncowalk.model.clinical import SUBTYPE
from oncowalk.queries.store.sources import Source
from oncowalk.workspace.contents import Contents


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


def _subtype_table(name: str, loads: Sequence[Subtypes], samples: Samples) -> Clinical:
    known = Subtypes.by_patient(loads)
    return Clinical.of({name: map(known.get, samples.patient)}, samples.id, samples.patient)
