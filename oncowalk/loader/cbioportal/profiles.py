"""What each of a study's files holds: by its meta file or, with none, by its name."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from oncowalk.errors import InputError
from oncowalk.loader.table.columns import listed
from oncowalk.loader.table.file_sets import stem
from oncowalk.loader.table.key_values import key_values
from oncowalk.loader.table.origin import Origin
from oncowalk.loader.table.streams import Stream


class Role(StrEnum):
    MUTATIONS = "mutations"
    COPY_NUMBER = "copy number"
    SEGMENTS = "segments"
    STRUCTURAL = "structural variants"
    FUSIONS = "fusions"
    EXPRESSION = "expression"
    SAMPLES = "samples"
    PATIENTS = "patients"
    PANELS = "gene panel matrix"


CALLS = (Role.MUTATIONS, Role.COPY_NUMBER, Role.SEGMENTS, Role.STRUCTURAL, Role.FUSIONS)

_BY_TYPE = {
    r"MUTATION_EXTENDED .*": Role.MUTATIONS,
    r"COPY_NUMBER_ALTERATION DISCRETE(_LONG)?": Role.COPY_NUMBER,
    r"(COPY_NUMBER_ALTERATION|SEGMENT|) SEG(MENT)?": Role.SEGMENTS,
    r"STRUCTURAL_VARIANT .*": Role.STRUCTURAL,
    r"FUSION .*": Role.FUSIONS,
    r"MRNA_EXPRESSION (CONTINUOUS|Z-SCORE)": Role.EXPRESSION,
    r"CLINICAL (SAMPLE_ATTRIBUTES|MIXED_ATTRIBUTES|CLINICAL)": Role.SAMPLES,
    r"CLINICAL PATIENT_ATTRIBUTES": Role.PATIENTS,
    r"GENE_PANEL_MATRIX .*": Role.PANELS,
}
"""By ``genetic_alteration_type`` and ``datatype``."""

_RELEASE = r"([._-]v?\d[\w.-]*)?"
_BY_NAME = {
    rf"data_mutations(_extended)?{_RELEASE}": Role.MUTATIONS,
    rf"data_(cna(_rae|_consensus|_discrete)?(_long)?|gistic){_RELEASE}": Role.COPY_NUMBER,
    rf"data_(sv|structural_variants?){_RELEASE}": Role.STRUCTURAL,
    rf"data_fusions?{_RELEASE}": Role.FUSIONS,
    r"data_(mrna|rna_seq|expression).*(?<!outliers)": Role.EXPRESSION,
    rf"data_(bcr_)?clinical((_data)?_samples?)?{_RELEASE}": Role.SAMPLES,
    rf"data_(bcr_)?clinical(_data)?_patients?{_RELEASE}": Role.PATIENTS,
    rf"data_gene(_panel)?_matrix{_RELEASE}": Role.PANELS,
}
_SEGMENTS = re.compile(r".*\.seg(\.gz)?", re.IGNORECASE)
_META = re.compile(r"(.*[._-])?meta([._-].*)?", re.IGNORECASE)
_PANEL = re.compile(r"(.*/)?(gene_panels/.*|(data_)?gene_panel(?!_matrix)[^/]*)", re.IGNORECASE)
_CASE_LIST = re.compile(r"(.*/)?(case_lists/[^/]*|cases_[^/]*)", re.IGNORECASE)

_MICRO_RNA = re.compile(r"mirna|microrna", re.IGNORECASE)
_Z_SCORES = re.compile(r"z.?score|zbynorm", re.IGNORECASE)
_NORMALS = re.compile(r"normals|(?<!ref_)normal_samples", re.IGNORECASE)
_PREFERRED = {
    Role.MUTATIONS: ("^mutations ",),
    Role.COPY_NUMBER: ("gistic", "consensus", "cna$"),
    Role.EXPRESSION: ("v2|rsem", "tpm", "[fr]pkm", "seq"),
    Role.SAMPLES: ("sample",),
    Role.PATIENTS: ("patient",),
}
"""What the best of several profiles has in its id or name, the most telling first."""


@dataclass(frozen=True)
class Profile:
    """One data file."""

    role: Role
    path: str
    meta: Mapping[str, str] = field(default_factory=dict)

    @property
    def file(self) -> str:
        return posixpath.basename(self.path)

    @property
    def id(self) -> str:
        return self.meta.get("stable_id", "")

    @property
    def z_scores(self) -> bool:
        return bool(_Z_SCORES.search(f"{self.meta.get('datatype')} {self.id} {self.file}"))

    @property
    def of_normals(self) -> bool:
        return self.role == Role.EXPRESSION and bool(_NORMALS.search(f"{self.id} {self.file}"))

    @property
    def standing(self) -> tuple[bool, ...]:
        """Lowest for the best of its role, and equal for profiles of one sort."""
        text = f"{self.id} {stem(self.file)}".lower()
        return self.z_scores, *(not re.search(it, text) for it in _PREFERRED.get(self.role, ()))


def is_meta(path: str) -> bool:
    return bool(_META.fullmatch(posixpath.basename(path))) and not _SEGMENTS.fullmatch(path)


def is_panel_file(path: str) -> bool:
    return bool(_PANEL.fullmatch(path)) and not is_meta(path)


def is_case_list(path: str) -> bool:
    return bool(_CASE_LIST.fullmatch(path))


@dataclass(frozen=True)
class Catalog:
    """The data files of a study."""

    folder: str
    """Where the study lies among the paths."""
    profiles: Sequence[Profile]
    absent: Sequence[Profile]
    """Those that a meta file names, and that are not there."""
    paths: Sequence[str]

    @classmethod
    def of(cls, paths: Sequence[str], metas: Mapping[str, Origin], study: object) -> "Catalog":
        """``study`` is for messages."""
        known = {path.lower().removesuffix(".gz"): path for path in paths}
        profiles, absent, described = list[Profile](), list[Profile](), set()
        for meta_path, origin in metas.items():
            meta = key_values(Stream(origin))
            path = _data_path(meta_path, meta)
            found = known.get(path.lower().removesuffix(".gz"))
            if "genetic_alteration_type" in meta:
                described.add(found)
            if role := _role_by_type(meta):
                (profiles if found else absent).append(Profile(role, found or path, meta))
        places = {(posixpath.dirname(it.path), it.role) for it in profiles}
        for path in paths:
            role = None if path in described or path in metas else _role_by_name(path)
            if role and (posixpath.dirname(path), role) not in places:
                profiles.append(Profile(role, path))
        folder = _study_folder(profiles, paths, study)
        own = [[it for it in some if _is_in(it.path, folder)] for some in (profiles, absent)]
        return cls(folder, own[0], own[1], paths)

    def best(self, *roles: Role) -> Profile | None:
        """The best profile of the first of these roles that the study has."""
        return next((it for role in roles for it in self.ranked(role)), None)

    def ranked(self, role: Role) -> list[Profile]:
        found = (it for it in self.profiles if it.role == role and not _is_micro_rna(it))
        tumors = [profile for profile in found if not profile.of_normals]
        return sorted(tumors, key=lambda it: (it.standing, len(it.file), it.path))

    def normals_of(self, expression: Profile) -> str | None:
        """TCGA's studies have the normals' expression in a profile of its own."""
        alike = (it for it in self.profiles if it.of_normals and it.standing == expression.standing)
        return None if expression.z_scores else next((it.path for it in alike), None)

    def others(self, used: Sequence[str]) -> Iterator[str]:
        """The names of the data files besides these."""
        for path in self.paths:
            describes = is_meta(path) or is_panel_file(path) or is_case_list(path)
            if not describes and path not in used and _is_in(path, self.folder):
                yield posixpath.basename(path)


def _data_path(meta_path: str, meta: Mapping[str, str]) -> str:
    """Early meta files do not name their data file, which has their name."""
    folder, name = posixpath.split(meta_path)
    file = meta.get("data_filename") or name.replace("meta", "data", 1)
    return posixpath.normpath(posixpath.join(folder, file))


def _role_by_type(meta: Mapping[str, str]) -> Role | None:
    type = f"{meta.get('genetic_alteration_type', '')} {meta.get('datatype', '')}".upper()
    if "uncalled" in meta.get("stable_id", ""):
        return None
    return next((role for pattern, role in _BY_TYPE.items() if re.fullmatch(pattern, type)), None)


def _role_by_name(path: str) -> Role | None:
    if _SEGMENTS.fullmatch(path):
        return Role.SEGMENTS
    name = stem(posixpath.basename(path)).lower()
    return next((role for pattern, role in _BY_NAME.items() if re.fullmatch(pattern, name)), None)


def _is_micro_rna(profile: Profile) -> bool:
    return bool(_MICRO_RNA.search(f"{profile.id} {profile.file}"))


def _is_in(path: str, folder: str) -> bool:
    return path.startswith(f"{folder}/") or not folder


def _study_folder(profiles: Sequence[Profile], paths: Sequence[str], study: object) -> str:
    """That of meta_study.txt or, with none, of the calls."""
    marked = [path for path in paths if posixpath.basename(path).lower() == "meta_study.txt"]
    calls = [it for it in profiles if it.role in CALLS]
    if not any(it.meta or it.role != Role.SEGMENTS or marked for it in calls):
        raise InputError(
            f"{study} has no mutations, copy number or fusions in cBioPortal's layout, such as "
            "data_mutations.txt. For other files of calls, use `oncowalk load mutations`."
        )
    folders = sorted(set(map(posixpath.dirname, marked or [it.path for it in calls])))
    if not all(_is_in(f"{other}/", folders[0]) for other in folders) or len(marked) > 1:
        raise InputError(
            f"{study} holds {len(folders):,} studies: {listed(folders, 3)}. Load one's folder."
        )
    return folders[0]
