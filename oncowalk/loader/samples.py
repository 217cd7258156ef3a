"""Sample identity: which patient and tissue a sample's name stands for."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from oncowalk.loader.table import limits
from oncowalk.loader.table.columns import MISSING, flags, listed
from oncowalk.loader.table.origin import Data
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table
from oncowalk.model import Flags, Names, Samples, names

SAMPLE_COLUMNS = (
    *("Tumor_Sample_Barcode", "sample", "Sample_ID", "Sample name", "Sample barcode", "samples"),
    *("barcode", "Tumor_Sample_ID", "geo_accession"),
)
PATIENT_COLUMNS = (
    *("patient", "Patient_ID", "bcr_patient_barcode", "Patient Identifier", "Patient barcode"),
    *("Case ID", "case", "individual", "subject", "donor"),
)
_TISSUE_COLUMNS = ("tissue", "Tissue type", "Sample type", "type", "group", "condition", "status")

_BARCODE = re.compile(
    r"(?P<patient>TCGA[-._ ][A-Z0-9]{2}[-._ ][A-Z0-9]{4}|TARGET[-._ ]\d\d[-._ ][A-Z0-9]{6})"
    r"(?:[-._ ](?P<type>\d\d)[A-Z]?(?:[-._ ][A-Z0-9]{2,})*)?(?P<repeat>\.\d)?"
)
_MSK = re.compile(r"((?:GENIE[-.]MSK[-.])?P[-.]\d{7})(?:[-.]T\d\d[-.][A-Z]{2}\d)?")
_GTEX = re.compile(r"(GTEX[-._][A-Z0-9]{4,5})(?:[-._][A-Z0-9]+)*")
"""GTEx samples the tissues of donors without cancer."""
_SOLID_NORMAL = 11
_GENIE = re.compile(r"(GENIE[-.][A-Z]+[-.][A-Z_]*\d\w*)(?:[-.][\w.-]+)?")
_BARCODE_STARTS = ("TCGA", "TARGET", "P-", "P.", "GTEX", "GENIE")
_NORMAL_TYPES = range(10, 30)
_LATER_TYPES = (2, 4, 6, 7, 40)

_NORMAL = re.compile(
    r"(?<![a-z])(normal(?![a-z]|.like)|healthy|adjacent|(non|para|peri).?(tumou?r|cancer|malignant))"
)
_NORMAL_SUFFIX = re.compile(r"[-_.\d](N\d?|blood|germline)$", re.IGNORECASE)
_TUMOR = re.compile(r"tumou?r|cancer|carcinoma|metasta|primary|malignant|recurren")


class Identity(NamedTuple):
    id: str
    patient: str
    type: int | None = None
    """A barcode's sample type code."""

    @property
    def normal(self) -> bool:
        return self.type in _NORMAL_TYPES

    @property
    def later(self) -> bool:
        """Whether this is a metastasis or a recurrence."""
        return self.type in _LATER_TYPES


def identify(name: str) -> Identity:
    """The sample and the patient that a name stands for.

    Parameters
    ----------
    name : str
        A TCGA or TARGET barcode, which is cut to its sample; an MSK or GENIE id; or any other
        name, which in capitals also names its patient.

    Examples
    --------
    >>> identify("tcga.a1.a0sd.11a")
    Identity(id='TCGA-A1-A0SD-11', patient='TCGA-A1-A0SD', type=11)
    """
    capitals = name.upper()
    if not capitals.startswith(_BARCODE_STARTS):
        return Identity(name, capitals)
    if found := _BARCODE.fullmatch(capitals):
        patient, code = re.sub("[._ ]", "-", found["patient"]), found["type"]
        id = patient + (f"-{code}" if code else "") + (found["repeat"] or "")
        return Identity(id, patient, int(code) if code else None)
    if found := _MSK.fullmatch(capitals):
        return Identity(capitals.replace(".", "-"), found[1].replace(".", "-"))
    if found := _GTEX.fullmatch(capitals):
        return Identity(re.sub("[._]", "-", capitals), re.sub("[._]", "-", found[1]), _SOLID_NORMAL)
    if found := _GENIE.fullmatch(capitals):
        return Identity(capitals.replace(".", "-"), found[1].replace(".", "-"))
    return Identity(name, capitals)


def is_barcode(name: str) -> bool:
    return any(pattern.fullmatch(name.upper()) for pattern in (_BARCODE, _MSK, _GTEX))


def identify_cells(cells: pa.Array) -> tuple[pa.Array, pa.Array, Flags]:
    """As `identify` for a whole column: ids, patients and whether each is normal.

    Only the names that it would change go through it one at a time.
    """
    capitals = pc.ascii_upper(cells)
    barcodes = "|".join(pattern.pattern for pattern in (_BARCODE, _MSK, _GTEX))
    odd = pc.match_substring_regex(capitals, f"^({barcodes})$")
    patients = capitals
    if odd.true_count:
        tidy = pc.match_substring_regex(cells, r"^TCGA-[A-Z0-9]{2}-[A-Z0-9]{4}(-0[0-9])?$")
        patients = pc.if_else(tidy, pc.utf8_slice_codeunits(cells, 0, 12), capitals)
        odd = pc.and_not(odd, tidy)
    odd = pc.or_(odd, pc.invert(pc.string_is_ascii(cells)))
    normal = np.zeros(len(cells), dtype=bool)
    if found := [identify(name) for name in cells.filter(odd).to_pylist()]:
        normal[flags(odd)] = [one.normal for one in found]
        cells = pc.replace_with_mask(cells, odd, pa.array([one.id for one in found]))
        patients = pc.replace_with_mask(patients, odd, pa.array([one.patient for one in found]))
    return cells, patients, normal


def identify_all(typed: Names, stream: Stream) -> Samples:
    limits.SAMPLES.check(len(typed), stream.origin)
    stream.check_keys("sample", typed)
    if garbled := [name for name in typed if "\ufffd" in name]:
        raise stream.error(f"is not UTF-8 (see {listed(garbled, 1)}). Save it as UTF-8.")
    found = [identify(name) for name in typed]
    patients = {one.patient for one in found}

    def patient(one: Identity) -> str:
        """R and pandas mark a repeated name with ``.1``."""
        stem, _, number = one.patient.rpartition(".")
        return (
            stem
            if len(number) == 1 and number.isdecimal() and stem and stem in patients
            else one.patient
        )

    normal = np.array([one.normal for one in found], dtype=bool)
    return Samples(names(one.id for one in found), names(map(patient, found)), normal)


def numbered(samples: Samples) -> Samples:
    """The same samples, with ``.1``, ``.2`` added to ids that repeat within a tissue."""
    pairs = list(zip(samples.id, samples.normal, strict=True))
    taken, seen, ids = set(pairs), Counter[tuple[str, bool]](), []
    for id, normal in pairs:
        unique = id
        while seen[id, normal] and (unique, normal) in taken:
            unique = f"{id}.{seen[id, normal]}"
            seen[id, normal] += 1
        seen[id, normal] = max(seen[id, normal], 1)
        taken.add((unique, normal))
        ids.append(unique)
    return Samples(names(ids), samples.patient, samples.normal)


def says_normal(description: str) -> bool:
    return bool(_NORMAL.search(description.lower()))


def looks_normal(name: str) -> bool:
    """Whether a sample's name is a normal's: by its barcode, a word, or an ending as in P1_N."""
    return bool(identify(name).normal or says_normal(name) or _NORMAL_SUFFIX.search(name))


def says_tumor(description: str) -> bool:
    return bool(_TUMOR.search(description.lower())) and not says_normal(description)


class Entry(NamedTuple):
    normal: bool | None
    """None if the sheet gives no tissues."""
    patient: str


@dataclass(frozen=True)
class Sheet:
    """A sample sheet: its column of samples, and its entries by the ``spelling`` of their names."""

    table: Table
    column: int
    names: Names
    entries: dict[str, Entry]

    @classmethod
    def read(cls, path: Data, *, needs_tissue: bool) -> "Sheet":
        table = Table.open(Stream(path, "samples"))
        found = table.find(*SAMPLE_COLUMNS, "id")
        column = table.columns[0] if found is None else found
        tissues = table.need(*_TISSUE_COLUMNS) if needs_tissue else table.find(*_TISSUE_COLUMNS)
        patients = table.find(*PATIENT_COLUMNS)
        if found is None and tissues is None and patients is None:
            table.need(*SAMPLE_COLUMNS)
        wanted = [column, tissues, None if patients == column else patients]
        sample, tissue, patient = table.read(wanted).text
        table.stream.check_keys("patient", patient.values)
        normals = {word: _is_normal(word) for word in tissue.values}
        has_tissues = needs_tissue or any(it is not None for it in normals.values())
        entries: dict[str, Entry] = {}
        for name, word, person in zip(sample.cells, tissue.cells, patient.cells, strict=True):
            if has_tissues and normals[word] is None:
                problem = f"the tissue of {name!r} is {word!r}. Write tumor or normal."
                raise table.error_at(name, problem)
            entry = Entry(normals[word], "" if person in MISSING else identify(person).patient)
            if entries.setdefault(spelling(name), entry) != entry:
                raise table.error_at(name, f"{name!r} is listed twice, differently. Keep one row.")
        return cls(table, column, sample.values, entries)

    def require_any(self, ids: Names) -> None:
        if not any(spelling(id) in self.entries for id in ids):
            raise self.table.stream.error(
                f"lists none of the samples: it has {listed(self.names, 3)}, and the data have"
                f" {listed(ids, 3)}. Use the same names in both."
            )

    def applied(self, samples: Samples) -> tuple[Samples, Flags]:
        """The samples with the sheet's tissues and patients, and which of them it lists."""
        self.require_any(samples.id)
        found = [self.entries.get(spelling(id)) for id in samples.id]
        patients, normal = samples.patient.copy(), np.zeros(len(samples), dtype=bool)
        for i, entry in enumerate(found):
            if entry is not None:
                patients[i] = entry.patient or patients[i]
                normal[i] = samples.normal[i] if entry.normal is None else entry.normal
        return Samples(samples.id, patients, normal), np.array([it is not None for it in found])


def with_sheet(samples: Samples, path: Data) -> tuple[Samples, Flags]:
    """``Sheet.applied``, for a sheet that must give tissues."""
    return Sheet.read(path, needs_tissue=True).applied(samples)


def _is_normal(tissue: str) -> bool | None:
    """None for a word that says neither normal nor tumour."""
    if says_normal(tissue) or tissue.lower() in ("n", "control", "ctrl"):
        return True
    return False if says_tumor(tissue) or tissue.lower() in ("t", "case") else None


def spelling(name: str) -> str:
    """What is left of a name after R has made it a column name: dots, and X before a digit."""
    return re.sub(r"^X(?=\d)", "", re.sub(r"[^\w]", ".", identify(name).id.upper()))
