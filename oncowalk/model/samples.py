"""A cohort's samples and the subtypes of its patients."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oncowalk.model.arrays import Flags, Names, names

_TYPED_BARCODE = re.compile(r"(?:TCGA|TARGET)-\w+-\w+-(\d\d)(?:\.\d+)?")
_MARK, _BEFORE_DIGIT = re.compile(r"\W"), re.compile(r"^X(?=[\d._])")
_SAMPLE_TYPES = (
    dict.fromkeys((1, 3, 5, 9), "Primary")
    | dict.fromkeys((2, 4, 40), "Recurrence")
    | dict.fromkeys((6, 7), "Metastasis")
)


def barcode_type(id: str) -> str:
    """Primary, Recurrence or Metastasis, if a sample's id is a barcode that tells; else ``""``.

    Examples
    --------
    >>> barcode_type("TCGA-A1-A0SD-06"), barcode_type("S-06")
    ('Metastasis', '')
    """
    found = _TYPED_BARCODE.fullmatch(id)
    return _SAMPLE_TYPES.get(int(found[1]), "") if found else ""


@dataclass(frozen=True)
class Samples:
    """Samples, one entry each. A tumour and a normal may share an id.

    A TCGA barcode of any length is cut to its sample (``TCGA-A1-A0SD-01``), so that files agree.

    Parameters
    ----------
    id, patient : Names
        Each sample's id and its patient's.
    normal : Flags
        Whether it is normal tissue.

    Examples
    --------
    >>> import numpy as np
    >>> samples = Samples(names(["T1", "N1"]), names(["P1", "P1"]), np.array([False, True]))
    >>> samples.take(~samples.normal).id.tolist()
    ['T1']
    """

    id: Names
    patient: Names
    normal: Flags

    def __len__(self) -> int:
        return len(self.id)

    def take(self, which: NDArray[Any]) -> "Samples":
        """Some of the samples.

        Parameters
        ----------
        which : ndarray
            Positions, or a flag for each sample.
        """
        return Samples(self.id[which], self.patient[which], self.normal[which])

    def with_patients(self, known: Mapping[str, str]) -> "Samples":
        """Give a patient to each sample that has none but its own id.

        Parameters
        ----------
        known : mapping
            From a sample's id in capitals to its patient, as `patients_by_sample` gives it.
        """
        pairs = zip(self.id, self.patient, strict=True)
        patients = (known.get(own, own) if own == id.upper() else own for id, own in pairs)
        return Samples(self.id, names(patients), self.normal)


def patients_by_sample(sheets: Iterable[Samples]) -> dict[str, str]:
    """From a sample's id in capitals to its patient, wherever the sheets agree.

    Parameters
    ----------
    sheets : iterable of Samples
        The samples of each of a cohort's files.

    Examples
    --------
    >>> import numpy as np
    >>> patients_by_sample([Samples(names(["t1"]), names(["P1"]), np.array([False]))])
    {'T1': 'P1'}
    """
    claims: dict[str, set[str]] = {}
    for samples in sheets:
        for id, patient in zip(samples.id, samples.patient, strict=True):
            if patient != id.upper():
                claims.setdefault(id.upper(), set()).add(patient)
    return {id: patients.pop() for id, patients in claims.items() if len(patients) == 1}


def with_respellings(known: Mapping[str, str], files: Iterable[Samples]) -> dict[str, str]:
    """``known``, and one patient for each id that R or a spreadsheet respelled in some file.

    R writes dots for other marks and X before a digit; a spreadsheet drops leading zeros. Ids do
    not join if one file has both, if neither can be the other's respelling, or if their patients
    differ.

    Parameters
    ----------
    known : mapping
        As `patients_by_sample` gives it.
    files : iterable of Samples
        The samples of each of a cohort's files.

    Examples
    --------
    >>> import numpy as np
    >>> files = [Samples(names([id]), names([id]), np.array([False])) for id in ("096", "X96")]
    >>> with_respellings({}, files)
    {'X96': '096'}
    """
    files, found = list(files), dict(known)
    if len(files) < 2:
        return found
    spellings: dict[str, dict[str, str]] = {}
    unsure = set[str]()
    for samples in files:
        own = dict(zip(samples.patient, samples.patient, strict=True))
        own |= dict(zip(map(str.upper, samples.id), samples.patient, strict=True))
        keys: dict[str, str] = {}
        for name, patient in own.items():
            if keys.setdefault(key := _bare(name), name) != name:
                unsure.add(key)
            if patient != name or name not in spellings.setdefault(key, {}):
                spellings.setdefault(key, {})[name] = known.get(name, patient)
    for key, alike in spellings.items():
        if len(alike) < 2 or key in unsure:
            continue
        stated = {patient for name, patient in alike.items() if patient != name}
        marked = {name for name in alike if re.search(r"[^\w.]", name)}
        padded = {name.lstrip("X") for name in alike if re.fullmatch(r"X?0\d+", name)}
        if max(len(stated), len(marked), len(padded)) < 2:
            first = min(
                alike, key=lambda it: (it not in marked, it[:1] == "X", "." in it, -len(it))
            )
            patient = stated.pop() if stated else first
            found |= {name: patient for name in alike if name != patient}
    return found


def spelled_as(typed: Names, known: Iterable[str]) -> Names:
    """Ids in capitals, with each respelling of just one ``known`` id replaced by that id.

    Examples
    --------
    >>> spelled_as(names(["S.1", "7", "S2"]), ["S-1", "07", "007"]).tolist()
    ['S-1', '7', 'S2']
    """
    own, others = set(typed), set(known)
    lone = [list(own - others - {""}), list(others - own)]
    if not all(lone):
        return typed
    files = [Samples(it, it, np.zeros(len(it), dtype=bool)) for it in map(names, (own, others))]
    joined = with_respellings({}, files)
    original = {joined.get(name, name): name for name in lone[1]}
    found = {name: original.get(joined.get(name, name), name) for name in lone[0]}
    return names(found.get(name, name) for name in typed)


def _bare(name: str) -> str:
    """What is left of an id after both R and a spreadsheet have respelled it."""
    dotted = _BEFORE_DIGIT.sub("", _MARK.sub(".", name))
    number = dotted.removesuffix(".0")
    return number.lstrip("0") if number.isdigit() else dotted


@dataclass(frozen=True)
class Subtypes:
    """One subtype for each patient listed.

    Parameters
    ----------
    patient, subtype : Names
        The patients, and the subtype of each.

    Examples
    --------
    >>> Subtypes(names(["T1"]), names(["LumA"])).with_patients({"T1": "P1"}).patient.tolist()
    ['P1']
    """

    patient: Names
    subtype: Names

    def __len__(self) -> int:
        return len(self.patient)

    @property
    def sheet(self) -> Samples:
        """The names that it lists, so that they join other files' spellings of them."""
        return Samples(self.patient, self.patient, np.zeros(len(self), dtype=bool))

    @staticmethod
    def by_patient(tables: Iterable["Subtypes"]) -> dict[str, str]:
        """Each patient's subtypes, joined by ``"; "``.

        Parameters
        ----------
        tables : iterable of Subtypes
            A cohort's loads.
        """
        found: dict[str, list[str]] = {}
        for table in tables:
            for patient, subtype in zip(table.patient, table.subtype, strict=True):
                found.setdefault(patient, []).append(subtype)
        return {patient: "; ".join(subtypes) for patient, subtypes in found.items()}

    def with_patients(self, known: Mapping[str, str]) -> "Subtypes":
        """A row that names a sample counts for its patient.

        Parameters
        ----------
        known : mapping
            From a sample's id in capitals to its patient, as `patients_by_sample` gives it.
        """
        patients = set(known.values())
        listed = (name if name in patients else known.get(name, name) for name in self.patient)
        rows = dict.fromkeys(zip(listed, self.subtype, strict=True))
        return Subtypes(names(row[0] for row in rows), names(row[1] for row in rows))
