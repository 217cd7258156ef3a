"""Which of a VCF's samples are tumours and which are normals, and what the tumours are called."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase

from oncowalk.loader.alterations.by_products import ByProduct
from oncowalk.loader.alterations.file_names import is_placeholder, named_after_file, tumor_name
from oncowalk.loader.alterations.hints import Hints
from oncowalk.loader.alterations.variant_table import PLACEHOLDERS
from oncowalk.loader.alterations.vcf.callers import calls_germline, lists_normal_first
from oncowalk.loader.alterations.vcf.header import Header
from oncowalk.loader.samples import Sheet, identify, looks_normal, spelling
from oncowalk.loader.table import limits
from oncowalk.loader.table.columns import listed

_REMEDY = "Name the tumours with --tumor: columns, patterns such as '*_T', or '*' for all."


@dataclass(frozen=True)
class TumorColumns:
    """Positions among the VCF's samples."""

    tumors: list[int]
    normals: list[int]
    names: list[str]
    """The tumours' names. A VCF without samples has one name and no column."""
    assumed: bool = False
    """Whether nothing but their number says that they are all tumours."""

    @classmethod
    def of(cls, header: Header, hints: Hints) -> "TumorColumns":
        samples, stream = header.samples, header.stream
        limits.SAMPLES.check(len(samples), stream.origin)
        if not samples:
            return cls([], [], [named_after_file(stream)])
        if len(set(samples)) < len(samples):
            raise stream.error("has two samples of one name. Rename one with bcftools reheader.")
        stated, renamed = _stated(header)
        normal = [stated.get(name, _by_name(renamed.get(name, name))) for name in samples]
        if None in normal and len(samples) > 1 and hints.samples is not None:
            normal = _by_sheet(samples, normal, hints.samples)
        if samples[1:] and normal[0] is None and True not in normal and lists_normal_first(header):
            normal[0] = True
        named = [] if hints.tumor is None else _matching(samples, hints.tumor)
        if not named and True not in normal and calls_germline(header):
            raise ByProduct(
                f"{stream.origin} has a germline caller's variants and no normal to compare them"
                " with, so most are inherited. Load a somatic caller's, or insist with --tumor '*'."
            )
        if hints.tumor is not None and not named and not all(normal):
            raise stream.error(
                f"has no sample that --tumor {hints.tumor!r} names. Choose from {listed(samples)}."
            )
        tumors = named or _tumors(header, normal, stated)
        if len(tumors) == len(samples) - 1:  # The one left is their normal, unless it says not.
            normal = [it is not False and i not in tumors for i, it in enumerate(normal)]
        assumed = not named and len(tumors) > 1 and True not in normal and None in normal
        own = [renamed.get(samples[i], samples[i]) for i in tumors]
        if len(own) == 1 and (is_placeholder(own[0]) or own[0] in {*PLACEHOLDERS, "Sample1"}):
            own = [named_after_file(stream)]
        elif any(map(is_placeholder, own)):  # TUMOR and RELAPSE, as in every patient's file
            own = [f"{tumor_name(stream.origin)}_{name}" for name in own]
        return cls(
            tumors, [i for i, it in enumerate(normal) if it and i not in tumors], own, assumed
        )


def _stated(header: Header) -> tuple[dict[str, bool], dict[str, str]]:
    """Whether the header calls a sample normal, and its real names for columns such as TUMOR."""
    tumors, normals = header.values("tumor_sample"), header.values("normal_sample")
    for entry in map(_entry, header.values("PEDIGREE")):
        if "original" in entry:
            normals.append(entry["original"])
            tumors.append(entry.get("derived", entry.get("id", "")))
    renamed = {}
    for entry in map(_entry, header.values("SAMPLE")):
        id = entry.get("id", "")
        name = entry.get("samplename") or entry.get("name") or id
        if is_placeholder(id) or id.upper() == "NORMAL":
            (normals if id.upper() == "NORMAL" else tumors).extend({id, name})
            renamed[id] = name
    if len(named := set(header.values("tumor_sample"))) == 1 and named.isdisjoint(header.samples):
        renamed |= dict.fromkeys(filter(is_placeholder, header.samples), named.pop())
    return dict.fromkeys(normals, True) | dict.fromkeys(tumors, False), renamed


def _entry(value: str) -> dict[str, str]:
    return {key.lower(): it.strip() for key, it in re.findall(r"(\w+)=([^,>]*)", value)}


def _by_name(name: str) -> bool | None:
    """Whether a name says normal or tumour; None if it says neither."""
    if looks_normal(name) or name.lower() in ("n", "blood", "germline", "control"):
        return True
    tumor = re.search(r"tumou?r|(^|[-_.\d])T\d?$", name, re.IGNORECASE)
    return False if tumor or identify(name).type is not None else None


def _by_sheet(samples: list[str], normal: list[bool | None], sheet: Sheet) -> list[bool | None]:
    entries = (sheet.entries.get(spelling(name)) for name in samples)
    return [
        own if entry is None or own is not None else entry.normal
        for own, entry in zip(normal, entries, strict=True)
    ]


def _tumors(header: Header, normal: list[bool | None], stated: dict[str, bool]) -> list[int]:
    """Two samples may be a pair or two tumours, so there one of unknown tissue is not guessed."""
    samples = header.samples
    others = [i for i, it in enumerate(normal) if not it]
    if not others:
        raise ByProduct(
            f"{header.stream.origin} has only normal samples ({listed(samples)}). {_REMEDY}"
        )
    if len(others) < len(samples) or None not in normal:
        return others
    if 0 < len(named := [i for i in others if samples[i] in stated]) == len(samples) - 1:
        return named
    if len(samples) == 2:
        raise header.stream.error(
            f"has the samples {listed(samples)}, and does not say which is the tumour. {_REMEDY}"
        )
    return others


def _matching(samples: list[str], typed: str) -> list[int]:
    patterns = [pattern.strip().upper() for pattern in typed.split(",")]
    return [
        i
        for i, name in enumerate(map(str.upper, samples))
        if any(it in (name, f"#{i + 1}") or fnmatchcase(name, it) for it in patterns)
    ]
