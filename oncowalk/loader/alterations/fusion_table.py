"""The columns of a table of fusions, as callers, cBioPortal and papers name them."""

from dataclasses import dataclass

import numpy as np

from oncowalk.loader.alterations.file_names import tumor_name
from oncowalk.loader.samples import PATIENT_COLUMNS, SAMPLE_COLUMNS
from oncowalk.loader.table.columns import MISSING, Column, listed
from oncowalk.loader.table.layout import key
from oncowalk.loader.table.matrices import SYMBOL_COLUMNS
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table

_SIDES = {"1": ("Left", "5", "five", "Head"), "2": ("Right", "3", "three", "Tail")}
_GENES = {
    side: (
        *(f"Site{side}_Hugo_Symbol", f"gene{side}", f"Gene_{'AB'[side == '2']}"),
        f"Gene_{side}_symbol({words[1]}end_fusion_partner)",
        *(
            f"{word}{rest}"
            for word in words
            for rest in ("Gene", "prime_gene", "p_gene", "partner")
        ),
        *(f"Gene{words[1]}{rest}" for rest in ("p", "prime")),
    )
    for side, words in _SIDES.items()
}
_COLUMNS = {
    "sample": (*SAMPLE_COLUMNS, *PATIENT_COLUMNS),
    "patient": PATIENT_COLUMNS,
    "name": ("Fusion", "FusionName", "Fusion_Gene", "Gene_Fusion", "Fusion_pair"),
    "first": _GENES["1"],
    "second": _GENES["2"],
    "gene": SYMBOL_COLUMNS,
    "cancer": ("Cancer", "Cancer type", "Tumor type", "Tumour type", "Disease", "Project"),
    "status": ("SV_Status", "Fusion_Status"),
    "confidence": ("confidence",),
    "event": ("Event_Info",),
    "frame": ("Frame", "reading_frame", "PROT_FUSION_TYPE", "Site2_Effect_On_Frame"),
    "comment": ("Comments",),
    "dna": ("DNA_support",),
    **{
        f"{field}{side}": spellings
        for side, (word, *_) in _SIDES.items()
        for field, spellings in {
            "breakpoint": (f"breakpoint{side}", f"{word}Breakpoint"),
            "chromosome": (f"Site{side}_Chromosome", f"chr{side}", f"chrom{side}"),
            "position": (f"Site{side}_Position", f"pos{side}", f"position{side}"),
            "strand": (f"strand{side}(gene/fusion)", f"strand{side}"),
        }.items()
    },
}


def lists_fusions(table: Table) -> bool:
    """Whether each row is a fusion or a fused gene. A MAF may have such rows among others."""
    found = {field for field, names in _COLUMNS.items() if table.find(*names) is not None}
    if table.has("Variant_Classification"):
        return False
    if found >= {"first", "second"}:
        return bool(found & {"name", "breakpoint1", "position1", "status"}) or (
            "sample" in found and not any(cell.isdigit() for cell in _head(table, "first"))
        )
    return "name" in found and not any(cell.isdigit() for cell in _head(table, "name"))


def _head(table: Table, field: str) -> list[str]:
    return table.head(table.need(*_COLUMNS[field]))


@dataclass(frozen=True)
class FusionTable:
    """A table's columns by what they hold, for the chosen cancers. One that it lacks is all ""."""

    text: dict[str, Column]
    present: frozenset[str]
    sequenced: tuple[str, ...]
    """The one sample of a caller's file."""
    other_cancers: int
    notes: list[str]

    @classmethod
    def read(cls, table: Table, cancer_type: str | None) -> "FusionTable":
        found = {field: table.find(*names) for field, names in _COLUMNS.items()}
        if None in (found["first"], found["second"]):
            found |= {"name": table.need(*_COLUMNS["name"]), "first": None, "second": None}
        else:
            found["gene"] = None
        if found["patient"] == found["sample"]:
            found["patient"] = None
        present = frozenset(field for field, column in found.items() if column is not None)
        if table.rows:
            text = dict(zip(found, table.read(list(found.values())).text, strict=True))
        else:
            text = dict.fromkeys(found, Column.blank(0))
        sequenced, notes, rows = tuple[str, ...](), [], len(text["sample"])
        if "sample" not in present:
            # A caller's file for one sample starts with the fusion, and gives its breakpoints.
            if "breakpoint1" not in present or table.columns[0] not in found.values():
                table.need(*SAMPLE_COLUMNS)
            sequenced = (_sample_of(table.stream),)
            text["sample"] = Column.of(sequenced).at(np.zeros(rows, dtype=np.int32))
            notes.append("The sample is named after the file or its folder.")
        if cancer_type is not None and "cancer" not in present:
            notes.append("It has no column of cancers, so --cancer-type left nothing out.")
        if (chosen := _chosen(text["cancer"], cancer_type, table.stream)) is not None:
            text = {field: column.take(chosen) for field, column in text.items()}
        return cls(text, present, sequenced, rows - len(text["sample"]), notes)


def _chosen(cancer: Column, typed: str | None, stream: Stream) -> np.ndarray | None:
    """The rows of the cancers that are asked for; None for all."""
    held = {_code(name): name for name in sorted(cancer.values) if name not in MISSING}
    if not held or key(typed or "") == "all" or (typed is None and len(held) == 1):
        return None
    choices = listed(list(held.values()), 40)
    if typed is None:
        raise stream.error(
            f"holds the fusions of {len(held):,} cancers ({choices}). Choose with --cancer-type,"
            " which takes one, several with commas between them, or all."
        )
    wanted = {_code(typed)} if _code(typed) in held else set(map(_code, typed.split(",")))
    if wanted - held.keys():
        raise stream.error(f"has no cancer {typed!r}. Give --cancer-type one of {choices}.")
    return np.flatnonzero(cancer.where(lambda name: _code(name) in wanted))


def _code(cancer: str) -> str:
    return key(cancer).removeprefix("tcga")


def _sample_of(stream: Stream) -> str:
    """Callers give every sample's file one name, so it may be the folder that names the sample."""
    origin = stream.origin
    if "discarded" in origin.name.lower():
        raise stream.error("holds the fusions that Arriba discarded. Load its fusions.tsv instead.")
    return tumor_name(origin)
