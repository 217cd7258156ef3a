"""The tumours that a file assayed, with or without a call, and their patients."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from oncowalk.loader.alterations.calls import Calls
from oncowalk.loader.alterations.sample_lists import named_in
from oncowalk.loader.alterations.uncalled import uncalled_tumors
from oncowalk.loader.alterations.variant_table import PLACEHOLDERS
from oncowalk.loader.samples import Sheet, identify, identify_all, is_barcode
from oncowalk.loader.table import limits
from oncowalk.loader.table.columns import Column
from oncowalk.loader.table.origin import Data
from oncowalk.model import Flags, Index, Names, Samples, names


@dataclass(frozen=True)
class Selection:
    """The options of ``read_alterations`` that describe samples or choose among them."""

    sheet: Data | None
    primary_only: bool
    keep: Data | None
    drop: Data | None


def tumors_of(calls: Calls, selection: Selection) -> tuple[Samples, Index]:
    """The tumours, and each call's position among them. Calls in other samples are dropped."""
    tally = calls.tally
    sample, patients = _with_patients(calls, rename=selection.sheet is None)
    sheet = None if selection.sheet is None else Sheet.read(selection.sheet, needs_tissue=False)
    typed = np.concatenate([sample.values, names(calls.sequenced)])
    if sheet is not None and calls.assay in ("variants", "fusions") and not calls.sequenced:
        sheet.require_any(typed)
        typed = np.concatenate([typed, names(uncalled_tumors(sheet, calls))])
    samples = identify_all(typed, tally.stream)
    known = names(patients.get(name, own) for name, own in zip(typed, samples.patient, strict=True))
    samples, unwanted = (
        Samples(samples.id, known, samples.normal),
        {"without a sample": typed == ""},
    )
    if sheet is not None:
        samples, on_sheet = sheet.applied(samples)
        unwanted["in samples that the sheet lacks"] = ~on_sheet
    unwanted["in normal samples"] = samples.normal
    if selection.primary_only:
        unwanted["in metastases and recurrences"] = _later(typed, tally.warnings)
    if selection.keep is not None:
        unwanted["outside --keep-samples"] = ~named_in(
            selection.keep, samples, "keep-samples", tally
        )
    if selection.drop is not None:
        unwanted["in --drop-samples"] = named_in(selection.drop, samples, "drop-samples", tally)
    for reason, marked in unwanted.items():
        if marked.any():
            tally.drop(marked[sample.code], reason)
    wanted = np.flatnonzero(~np.any(list(unwanted.values()), axis=0))
    spelled = names(id.upper() for id in samples.id[wanted])
    _, first, merged = np.unique(spelled, return_index=True, return_inverse=True)
    position = np.zeros(len(typed), dtype=np.int32)
    position[wanted] = merged
    return samples.take(wanted[first]), position[sample.code]


def _later(typed: Names, warnings: list[str]) -> Flags:
    found = [identify(name) for name in typed]
    if all(one.type is None for one in found):
        warnings.append("No sample has a type code, so --primary-only left nothing out.")
    return np.array([one.later for one in found])


def _with_patients(calls: Calls, rename: bool) -> tuple[Column, dict[str, str]]:
    """The samples, and the patients that a column gives those that are no barcodes.

    A name that several patients share, such as T1, is a sample of each: ``P1_T1``, ``P2_T1``.
    """
    sample, patient = calls.sample, calls.patient
    if patient is None:
        return sample, {}
    pair, codes = pd.factorize(sample.code.astype(np.int64) << 32 | patient.code)
    limits.SAMPLES.check(len(sample.distinct), calls.tally.stream.origin)
    pairs = [
        (
            name,
            ""
            if not name or person in PLACEHOLDERS or is_barcode(name)
            else identify(person).patient,
        )
        for name, person in zip(
            sample.values[codes >> 32], patient.values[codes & 0xFFFFFFFF], strict=True
        )
    ]
    claims = Counter(name for name, person in set(pairs) if person)
    if rename and (reused := {name for name, count in claims.items() if count > 1}):
        pairs = [(f"{who}_{name}" if who and name in reused else name, who) for name, who in pairs]
        sample = Column.of([name for name, _ in pairs]).at(pair)
        calls.tally.notes.append("Sample names that patients share start with the patient's id.")
    return sample, {name: person for name, person in pairs if person and claims[name] < 2}
