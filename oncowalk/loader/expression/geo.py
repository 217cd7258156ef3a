"""GEO's SOFT data sets, series matrices and platform tables."""

import re
from collections.abc import Iterator

import numpy as np

from oncowalk.loader.samples import identify, says_normal
from oncowalk.loader.table import limits
from oncowalk.loader.table.columns import NO_GENE
from oncowalk.loader.table.layout import split
from oncowalk.loader.table.matrices import ID_COLUMNS, SYMBOL_COLUMNS
from oncowalk.loader.table.origin import Data
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table
from oncowalk.model import Names, Samples, names

_TISSUE_SUBSETS = ("disease state", "tissue", "specimen", "cell type")
_TISSUE_TRAITS = re.compile(r"tissue|disease|type|status|group|diagnosis|histolog|condition")
_PATIENT_TRAITS = re.compile(r"(patient|individual|subject|donor)( ?(id|number))?")


def recognize_geo(table: Table) -> str | None:
    marks = {
        line.text.strip('"\t,; ') for line in table.layout.above if "_table_begin" in line.text
    }
    if "!platform_table_begin" in marks or "!sample_table_begin" in marks:
        raise table.stream.error(
            "is a GEO platform or family file. Load the series matrix, with this as --platform."
        )
    if "!dataset_table_begin" in marks:
        return "soft"
    return "series-matrix" if "!series_matrix_table_begin" in marks else None


def _attributes(table: Table, prefix: str) -> Iterator[tuple[str, list[str]]]:
    """The names and values of the lines above the table that start with ``!prefix``."""
    for line in table.layout.above:
        if line.text.lstrip('"').startswith(f"!{prefix}"):
            if prefix[0].islower():
                name, _, value = line.text.partition("=")
                yield name.strip()[1:], [value.strip()]
            else:
                name, *values = split(line.text, table.layout.separator)
                yield name[1:], values


def check_human(table: Table) -> None:
    stated = (
        *_attributes(table, "dataset_sample_organism"),
        *_attributes(table, "Sample_organism_ch1"),
    )
    if others := {name for _, values in stated for name in values} - {"Homo sapiens", ""}:
        raise table.stream.error(f"has samples of {min(others)}. Load human data.")


def platform_name(table: Table) -> str:
    return next((values[0] for _, values in _attributes(table, "Sample_platform_id")), "GPL…")


def described(samples: Samples, table: Table) -> Samples:
    """The samples with the tissues and patients that GEO's descriptions give."""
    tissues: list[dict[str, str]] = []
    patients: dict[str, str] = {}
    subset: dict[str, str] = {}
    by_type: dict[str, dict[str, str]] = {}
    for name, (value,) in _attributes(table, "subset_"):
        subset[name] = value
        if name == "subset_type":
            members = subset.get("subset_sample_id", "").split(",")
            by_type.setdefault(value, {}).update(
                dict.fromkeys(members, subset.get("subset_description", ""))
            )
    tissues += [by_type[kind] for kind in _TISSUE_SUBSETS if kind in by_type]
    patients = by_type.get("individual", {})
    traits: dict[str, dict[str, str]] = {}
    ids = table.header[1:]
    for _, values in _attributes(table, "Sample_characteristics_ch1"):
        for id, cell in zip(ids, values, strict=False):
            trait, _, value = cell.rpartition(":")
            traits.setdefault(trait.lower().strip(), {})[id] = value.strip()
    for trait, stated in traits.items():
        if _PATIENT_TRAITS.fullmatch(trait):
            patients = stated
        elif not trait or _TISSUE_TRAITS.search(trait):
            tissues.append(stated)
    for line in ("Sample_source_name_ch1", "Sample_title"):
        tissues += [dict(zip(ids, values, strict=False)) for _, values in _attributes(table, line)]
    normal = samples.normal
    for stated in tissues:
        flags = np.array([says_normal(stated.get(id, "")) for id in samples.id])
        if flags.any() and not flags.all():
            normal = flags
            break
    own = zip(samples.id, samples.patient, strict=True)
    people = names(identify(patients.get(id) or patient).patient for id, patient in own)
    table.stream.check_keys("patient", people)
    return Samples(samples.id, people, normal)


def one_gene(annotation: str) -> str:
    """The gene that a probe measures; "" for a control, or a probe of several genes."""
    genes = set(map(str.strip, annotation.split("///"))) - NO_GENE
    return genes.pop() if len(genes) == 1 and not annotation.startswith("--") else ""


def genes_of_probes(probes: Names, path: Data) -> Names:
    """Each probe's gene, by a GEO platform table or any table of probe ids and genes."""
    table = Table.open(Stream(path, "platform"))
    assigned = table.find("gene_assignment")
    column = table.find(*SYMBOL_COLUMNS, "ILMN_Gene", "gene_assignment", *ID_COLUMNS)
    column = table.need("Gene Symbol") if column is None else column
    probe, gene = table.read([table.columns[0], column], limit=limits.ROWS).text
    if column == assigned:  # "accession // symbol // title /// accession // symbol // ..."
        gene = gene.mapped(lambda cell: "///".join(re.findall(r"(?:^|///)[^/]+//([^/]+)", cell)))
    gene = gene.mapped(one_gene)
    table.stream.check_keys("gene", gene.values)
    known = dict(zip((id.upper() for id in probe.cells), gene.cells, strict=True))
    found = [known.get(id.upper()) for id in probes]
    if 2 * found.count(None) > len(found):
        raise table.stream.error(
            f"lacks {found.count(None):,} of the {len(found):,} probes, such as"
            f" {probes[found.index(None)]!r}. Give the table of the data set's own platform."
        )
    return names(gene or "" for gene in found)
