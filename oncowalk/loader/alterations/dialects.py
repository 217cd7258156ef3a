"""Tables of variants that need more than other column names: VEP's, ANNOVAR's, METABRIC's."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from oncowalk.loader.alterations.protein_changes import from_amino_acids, protein_changes
from oncowalk.loader.alterations.repeats import groups
from oncowalk.loader.alterations.transcripts import MARKS
from oncowalk.loader.alterations.variant_table import PLACEHOLDERS, VariantTable, population_columns
from oncowalk.loader.table.columns import MISSING, Column, any_numbers, flags
from oncowalk.loader.table.layout import key
from oncowalk.loader.table.spans import numbered_repeats
from oncowalk.loader.table.tables import Table

_GENE_MODELS = ("refGene", "refGeneWithVer", "ensGene", "knownGene", "ncbiRefSeq")
_TRANSCRIPT = MARKS | {"biotype": ("BIOTYPE",)}
_VEP = _TRANSCRIPT | {
    "sample": ("IND",),
    "site": ("Location",),
    "alt": ("Allele",),
    "ref": ("REF_ALLELE",),
    "residue": ("Protein_position",),
    "acids": ("Amino_acids",),
    "extra": ("Extra",),
}
_IN_EXTRA = _TRANSCRIPT | {"sample": ("IND",), "ref": ("REF_ALLELE",), "change": ("HGVSp",)}


@dataclass(frozen=True)
class Dialect:
    name: str
    columns: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Names that come before the usual ones, and roles of its own."""
    mend: Callable[[VariantTable], VariantTable] = lambda rows: rows
    per_sample: bool = False
    """Whether its program writes a file for each sample, with no column that names it."""
    per_transcript: bool = False
    from_vcf: bool = False
    """Whether its filter is a VCF's, and so marks the calls that the caller rejected."""


def dialect_of(table: Table) -> Dialect:
    if table.has("Hugo_Symbol", "Variant_Classification"):
        return Dialect("MAF", {"type": ("Variant_Type",)})
    if table.has("Location", "Allele", "Consequence"):
        return Dialect("VEP table", _VEP, _vep, per_sample=True, per_transcript=True)
    models = [
        key(it)[len("exonicfunc") :] for it in table.header if key(it).startswith("exonicfunc")
    ]
    if models:
        return _annovar(table, next((it for it in _GENE_MODELS if key(it) in models), models[0]))
    if table.has("gene_affected", "consequence_type"):
        return Dialect("ICGC table", per_transcript=True)
    if table.has("mutationType", "location", "codon"):
        roles = {"region": "location", "residue": "codon", "old": "oldCodon", "new": "newCodon"}
        return Dialect("METABRIC table", {k: (it,) for k, it in roles.items()}, _metabric)
    if table.has("HugoSymbol", "VariantInfo"):
        return Dialect("DepMap table", {"default": ("IsDefaultEntryForModel",)})
    return Dialect("MAF" if table.has("Hugo_Symbol") else "variant table")


def _vep(rows: VariantTable) -> VariantTable:
    if "extra" in rows.present:
        rows = _with_extra(rows)
    site = rows.text["site"]
    parts = pc.extract_regex(site.distinct, r"^(?P<chromosome>.*):(?P<start>\d+)").flatten()
    chromosome = parts[0].fill_null("")
    start = parts[1].cast(pa.float64()).to_numpy(zero_copy_only=False)
    change = rows.text["change"]
    written = change.spread(flags(pc.match_substring_regex(change.distinct, r"(^|:)p\.")))
    change = change.otherwise(~written, from_amino_acids(rows.text["residue"], rows.text["acids"]))
    text = {"chromosome": Column.of(chromosome).at(site.code), "change": change}
    return rows.having(text, {"position": start[site.code]})


def _with_extra(rows: VariantTable) -> VariantTable:
    """VEP's default output keeps most fields in one column, as KEY=value;KEY=value."""
    extra = rows.text["extra"]
    keys = sorted({key for cell in extra.values[:2000] for key in re.findall(r"(\w+)=", cell)})

    def field(*names: str) -> Column:
        found = pc.extract_regex(extra.distinct, rf"(?:^|;)(?:{'|'.join(names)})=(?P<it>[^;]*)")
        return Column.of(found.flatten()[0].fill_null("")).at(extra.code)

    text = {role: field(*names) for role, names in _IN_EXTRA.items() if set(names) & set(keys)}
    if "SYMBOL" in keys:
        text |= {"gene": field("SYMBOL"), "id": rows.text["gene"]}
    populations = [keys[i] for i in population_columns(keys, from_vep=True)]
    frequencies = [any_numbers(it.distinct)[it.code] for it in map(field, populations)]
    return replace(rows.having(text), frequencies=rows.frequencies + frequencies)


def _annovar(table: Table, model: str) -> Dialect:
    roles = {"gene": "Gene", "class": "ExonicFunc", "change": "AAChange", "region": "Func"}
    columns = {role: (f"{name}.{model}",) for role, name in roles.items()}
    header = table.header
    # With -vcfinput, the VCF's own columns come last: …, FILTER, INFO, FORMAT and the samples.
    others = [i for i, name in enumerate(header) if key(name).startswith("otherinfo")]
    formats = [i for i in others[7:] if table.rows and all(map(_is_format, table.head(i)))]
    if formats:
        if others[-1] - formats[0] > 2 and table.find("Tumor_Sample_Barcode", "sample") is None:
            raise table.stream.error(
                "is ANNOVAR's table of a VCF with several samples, which it does not name."
                " Annotate the VCF with VEP or SnpEff, and load that."
            )
        columns["filter"] = (header[formats[0] - 2],)
    return Dialect("ANNOVAR table", columns, _mended_annovar, True, from_vcf=bool(formats))


def _is_format(cell: str) -> bool:
    return bool(re.fullmatch(r"(GT|DP)(:\w+)*", cell))


def _mended_annovar(rows: VariantTable) -> VariantTable:
    """A row for each gene that a variant changes, with its change in the longest isoform."""
    rows = _classed_by_region(rows, "change")
    gene, change, region = (rows.text[name] for name in ("gene", "change", "region"))
    gene = gene.otherwise(region.among(["intergenic"]), Column.blank(len(gene)))
    if (several := gene.where(re.compile("[,;(]|x3b").search)).any():
        coding = ~change.among(PLACEHOLDERS) | region.where(lambda it: "splicing" in it)
        cells = zip(gene.at(several).cells, change.at(several).cells, coding[several], strict=True)
        pairs = [_by_gene(*it) for it in cells]
        count = np.ones(len(gene), dtype=np.intp)
        count[several] = list(map(len, pairs))
        row = numbered_repeats(count)[0]
        genes, changes = map(Column.of, zip(*(pair for it in pairs for pair in it), strict=True))
        rows, gene = rows.take(row), gene.at(row).with_cells(several[row], genes).compact()
        change = change.at(row).with_cells(several[row], changes)
    return rows.having({"gene": gene, "change": _in_longest_isoform(change)})


def _by_gene(genes: str, changes: str, coding: bool) -> list[tuple[str, str]]:
    listed = list(dict.fromkeys(re.split(r"[,;]|\\x3b", re.sub(r"\(.*?\)", "", genes))))
    entries = re.split("[,;]", changes)
    own = {gene: ",".join(it for it in entries if it.startswith(f"{gene}:")) for gene in listed}
    named = [(gene, change) for gene, change in own.items() if change]
    return named or [(gene, "") for gene in listed[: None if coding else 1]]


def _in_longest_isoform(change: Column) -> Column:
    """ANNOVAR marks no transcript, and lists them in no fixed order: take the highest residue."""
    lists = pc.split_pattern(pc.replace_substring(change.distinct, ";", ","), ",")
    entries = pc.replace_substring_regex(lists.flatten(), "^.*:", "")
    changes, residue = protein_changes(pc.if_else(pc.starts_with(entries, "c."), "", entries))
    order = np.lexsort((residue, pc.list_parent_indices(lists).to_numpy()))
    return changes.at(order[lists.offsets.to_numpy()[1:] - 1]).at(change.code).compact()


def _classed_by_region(rows: VariantTable, change: str) -> VariantTable:
    """The region stands in for a missing class, unless the row changes the protein."""
    effect = rows.text["class"]
    lacking = effect.among(MISSING) & rows.text[change].among(PLACEHOLDERS)
    region = rows.text["region"].mapped(lambda it: "ncRNA" if it.startswith("ncRNA") else it)
    return rows.having({"class": effect.otherwise(lacking, region)})


def _metabric(rows: VariantTable) -> VariantTable:
    rows, text = _classed_by_region(rows, "new"), rows.text
    splice = text["region"].among(["splicing"])
    case = groups([text["old"].code, text["new"].code])
    example = pd.Series(case).drop_duplicates().index.to_numpy()
    pairs = zip(*(text[name].at(example).cells for name in ("old", "new")), strict=True)
    acids = [
        "?/?" if old in PLACEHOLDERS else f"{old}/{new}".replace("X", "*") for old, new in pairs
    ]
    change = from_amino_acids(text["residue"], Column.of(pa.array(acids, pa.string())).at(case))
    effect = rows.text["class"].otherwise(splice, text["region"])
    return rows.having({"class": effect, "change": change})
