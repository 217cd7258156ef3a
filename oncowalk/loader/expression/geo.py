"""GEO's SOFT data sets, series matrices and platform tables."""

import re
from collections.abc import Iterator

from oncowalk.loader.expression.tissues import TITLES, normals_by_traits
from oncowalk.loader.identity import REFSEQ
from oncowalk.loader.samples import identify
from oncowalk.loader.table import limits
from oncowalk.loader.table.columns import MISSING, NO_GENE, listed
from oncowalk.loader.table.layout import split
from oncowalk.loader.table.matrices import ID_COLUMNS, SYMBOL_COLUMNS
from oncowalk.loader.table.origin import Data
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table
from oncowalk.model import Names, Samples, names

_ACCESSIONS = ("GB_ACC", "GB_LIST", "RefSeq", "RefSeq ID", "RefSeq Transcript ID", "Accession")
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


def check_not_dna(table: Table) -> None:
    """Methylation and copy-number arrays come in the same formats."""
    stated = (*_attributes(table, "dataset_sample_type"), *_attributes(table, "Sample_type"))
    if any("genomic" in values for _, values in stated):
        raise table.stream.error("has samples of genomic DNA, not of RNA. Load expression data.")


def platform_name(table: Table) -> str:
    return next((values[0] for _, values in _attributes(table, "Sample_platform_id")), "GPL…")


def described(samples: Samples, table: Table) -> Samples:
    """The samples with the tissues and patients that GEO's descriptions give."""
    stated = _traits(table)
    traits = {trait: [of.get(id, "") for id in samples.id] for trait, of in stated.items()}
    normal = samples.normal
    if found := normals_by_traits(traits):
        normal, trait = found
        words = sorted(set(names(traits[trait])[normal]))
        table.stream.notes.append(f"The normals' {trait or 'description'} is {listed(words, 3)}.")
    patients = next((of for trait, of in stated.items() if _PATIENT_TRAITS.fullmatch(trait)), {})
    own = zip(samples.id, samples.patient, strict=True)
    given = ((patients.get(id, ""), patient) for id, patient in own)
    people = names(identify(it if it not in MISSING else patient).patient for it, patient in given)
    table.stream.check_keys("patient", people)
    return Samples(samples.id, people, normal)


def _traits(table: Table) -> dict[str, dict[str, str]]:
    """For each trait, in lower case, its value by sample: a data set's subsets, a series' lines."""
    traits: dict[str, dict[str, str]] = {}
    subset: dict[str, str] = {}
    for name, (value,) in _attributes(table, "subset_"):
        subset[name] = value
        if name == "subset_type":
            members = subset.get("subset_sample_id", "").split(",")
            description = subset.get("subset_description", "")
            traits.setdefault(value.lower(), {}).update(dict.fromkeys(members, description))
    ids = table.header[1:]
    for _, values in _attributes(table, "Sample_characteristics_ch1"):
        for id, cell in zip(ids, values, strict=False):
            # Older series put several traits in one cell.
            for part in filter(None, re.split(r"[;,] *(?=[^:;,]+:)", cell)):
                trait, value = part.split(":", 1) if ":" in part else ("", part)
                of = traits.setdefault(trait.lower().strip(), {})
                of[id] = f"{of.get(id, '')} {value.strip()}".lstrip()
    for trait, line in zip(TITLES, ("Sample_source_name_ch1", "Sample_title"), strict=True):
        for _, values in _attributes(table, line):
            traits[trait] = dict(zip(ids, values, strict=False))
    return traits


def one_gene(annotation: str) -> str:
    """The gene that a probe measures; "" for a control, or a probe of several genes."""
    genes = set(map(str.strip, annotation.split("///"))) - NO_GENE
    return genes.pop() if len(genes) == 1 and not annotation.startswith("--") else ""


def _refseq_accessions(cell: str) -> str:
    """Joined as the HGNC table will resolve them; it knows none of GenBank's."""
    return "|".join(dict.fromkeys(REFSEQ.findall(cell.upper())))


def genes_of_probes(probes: Names, path: Data) -> Names:
    """Each probe's gene, by a GEO platform table or any table of probe ids and genes."""
    table = Table.open(Stream(path, "platform"))
    assigned = table.find("gene_assignment")
    column = table.find(*SYMBOL_COLUMNS, "ILMN_Gene", "gene_assignment", *ID_COLUMNS)
    accessions = table.find(*_ACCESSIONS) if column is None else None
    column = table.need("Gene Symbol", *_ACCESSIONS) if column is None else column
    probe, gene = table.read([table.columns[0], column], limit=limits.ROWS).text
    if column == assigned:  # "accession // symbol // title /// accession // symbol // ..."
        gene = gene.mapped(lambda cell: "///".join(re.findall(r"(?:^|///)[^/]+//([^/]+)", cell)))
    gene = gene.mapped(one_gene if accessions is None else _refseq_accessions)
    table.stream.check_keys("gene", gene.values)
    known = dict(zip((id.upper() for id in probe.cells), gene.cells, strict=True))
    found = [known.get(id.upper()) for id in probes]
    if 2 * found.count(None) > len(found):
        raise table.stream.error(
            f"lacks {found.count(None):,} of the {len(found):,} probes, such as"
            f" {probes[found.index(None)]!r}. Give the table of the data set's own platform."
        )
    return names(gene or "" for gene in found)
