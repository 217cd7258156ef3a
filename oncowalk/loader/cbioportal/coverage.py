"""Which samples each of a study's assays covered, and in which genes."""

import posixpath
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from oncowalk.loader.cbioportal.profiles import Profile, Role
from oncowalk.loader.samples import PATIENT_COLUMNS, SAMPLE_COLUMNS, identify, says_normal
from oncowalk.loader.table import limits
from oncowalk.loader.table.columns import MISSING
from oncowalk.loader.table.file_sets import stem
from oncowalk.loader.table.key_values import key_values, panel_of, words
from oncowalk.loader.table.layout import key
from oncowalk.loader.table.origin import Origin
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table

EXOME = ""
_WHOLE = {"wes", "wxs", "wgs", "wxswgs", "wgswxs", "weswgs", "exome", "wholeexome", "wholegenome"}
_CATEGORIES = {
    "all_cases_with_mutation_data": "sequenced",
    "all_cases_with_cna_data": "cna",
    "all_cases_with_sv_data": "sv",
}
_CASE_LISTS = {
    Role.MUTATIONS: "sequenced",
    Role.COPY_NUMBER: "cna",
    Role.STRUCTURAL: "sv",
    Role.FUSIONS: "sv",
}
_MATRIX_COLUMNS = {
    Role.MUTATIONS: ("mutations",),
    Role.COPY_NUMBER: ("cna", "gistic", "cna_rae", "cna_consensus"),
    Role.STRUCTURAL: ("structural_variants", "sv", "fusion"),
    Role.FUSIONS: ("fusion", "fusions", "structural_variants", "sv"),
}


def sample_key(name: str) -> str:
    """Equal for a sample in all of a study's files."""
    return identify(name).id.upper()


@dataclass
class Coverage:
    """What a study's case lists, panel files, gene panel matrix and table of samples say."""

    cases: dict[str, list[str]] = field(default_factory=dict)
    """The samples of the lists sequenced, cna and sv."""
    panels: dict[str, list[str]] = field(default_factory=dict)
    """Each panel's genes, by its id in capitals."""
    matrix: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each column of the matrix, each sample's panel, if it names one."""
    clinical_panels: dict[str, str] = field(default_factory=dict)
    patients: dict[str, str] = field(default_factory=dict)
    """By ``sample_key``."""
    normals: set[str] = field(default_factory=set)

    def read_case_lists(self, files: Mapping[str, Origin]) -> None:
        """A list goes by the end of its id, and failing that by its category."""
        by_category = {}
        for path, origin in files.items():
            fields = key_values(Stream(origin))
            study = fields.get("cancer_study_identifier", "cases")
            id = fields.get("stable_id") or stem(posixpath.basename(path))
            ending = id.lower().removeprefix(study.lower()).removeprefix("cases").lstrip("_")
            text = fields.get("case_list_ids", "")
            samples = [it.strip('" ') for it in text.split("\t")] if "\t" in text else words(text)
            if not (samples := [sample for sample in samples if sample not in MISSING]):
                continue
            if ending in _CATEGORIES.values():
                self.cases[ending] = samples
            elif category := _CATEGORIES.get(fields.get("case_list_category", "")):
                by_category[category] = samples
        self.cases = by_category | self.cases

    def read_panels(self, files: Iterable[Origin]) -> None:
        for origin in files:
            id, genes = panel_of(Stream(origin))
            self.panels[(id or stem(origin.name).rpartition("gene_panel_")[2]).upper()] = genes

    def read_matrix(self, origin: Origin) -> None:
        table = Table.open(Stream(origin))
        first = table.need(*SAMPLE_COLUMNS)
        others = [column for column in table.columns if column != first]
        sample, *columns = table.read([first, *others], limit=limits.SAMPLES).text
        for position, column in zip(others, columns, strict=True):
            self.matrix[key(table.header[position])] = _given(sample.cells, column.cells)

    def read_samples(self, origin: Origin) -> None:
        table = Table.open(Stream(origin))
        columns = [
            table.find(*SAMPLE_COLUMNS),
            table.find(*PATIENT_COLUMNS),
            table.find("GENE_PANEL", "SEQ_ASSAY_ID"),
            table.find("SAMPLE_TYPE"),
        ]
        if columns[0] is None:
            return
        sample, patient, panel, type = table.read(columns, limit=limits.SAMPLES).text
        table.stream.check_keys("patient", patient.values)
        known = _given(sample.cells, patient.cells).items()
        self.patients = {sample_key(name): identify(person).patient for name, person in known}
        self.clinical_panels = _given(sample.cells, panel.cells)
        normal = type.where(lambda word: says_normal(word) and "tumo" not in word.lower())
        self.normals = set(map(sample_key, sample.cells[normal]))

    def listed(self, profile: Profile) -> list[str] | None:
        """The samples of the profile's case list, if it has one."""
        return self.cases.get(_CASE_LISTS.get(profile.role, ""))

    def panels_of(self, profile: Profile) -> dict[str, str] | None:
        """The panel named for each sample; None if the study says nothing of this assay."""
        usual = _MATRIX_COLUMNS.get(profile.role, ())
        columns = (self.matrix.get(key(name)) for name in (profile.id, *usual) if name)
        found = next((column for column in columns if column is not None), None)
        if found is None and profile.role == Role.MUTATIONS:
            return None if "gene_panel" in profile.meta else self.clinical_panels or None
        return found


def panel_id(typed: str) -> str:
    """In capitals; ``EXOME`` for the words that stand for no panel."""
    return EXOME if typed in MISSING or key(typed) in _WHOLE else typed.upper()


def _given(samples: Iterable[str], cells: Iterable[str]) -> dict[str, str]:
    pairs = zip(samples, cells, strict=True)
    return {sample: cell for sample, cell in pairs if sample and cell not in MISSING}
