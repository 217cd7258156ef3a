"""A table of genes' positions, as Ensembl, BioMart or a genome browser exports it."""

import numpy as np

from oncowalk.loader.builds import build_of
from oncowalk.loader.table import limits
from oncowalk.loader.table.accounting import Tally
from oncowalk.loader.table.columns import NO_GENE
from oncowalk.loader.table.layout import key
from oncowalk.loader.table.tables import Table
from oncowalk.model import GeneFeatures, Loaded, names
from oncowalk.model.arrays import first_of_each
from oncowalk.model.genome import PLACE_COLUMNS, chromosome_number, place_column

PLACE_NAMES = {
    "chromosome": ("chr", "chrom", "chromosome_name", "Chromosome/scaffold name", "seqnames"),
    "start": ("start_position", "Gene start (bp)", "gene_start", "txStart", "chromStart"),
    "end": ("end_position", "Gene end (bp)", "gene_end", "txEnd", "chromEnd", "stop"),
}
_BIOTYPES = ("biotype", "gene_biotype", "gene_type")


def gene_coordinates(table: Table, label: int, build: str | None) -> Loaded[GeneFeatures]:
    """One place for each protein-coding gene, in columns that are named after the build."""
    places = [table.need(name, *others) for name, others in PLACE_NAMES.items()]
    text = [label, places[0], table.find("strand"), biotypes := table.find(*_BIOTYPES)]
    rows = table.read(text, places[1:], limit=limits.GENES)
    (gene, chromosomes, strands, biotype), (start, end) = rows.text, np.sort(rows.numbers).T
    table.stream.check_keys("gene", gene.values)
    chromosome = chromosomes.each(chromosome_number, np.int32)
    tally = Tally.of(table.stream, "gene coordinates", "genes", len(gene))
    tally.drop(gene.among(NO_GENE), "without a gene")
    tally.drop(chromosome == 0, "on patches, haplotypes or scaffolds")
    tally.drop(~np.isfinite(end), "without a position")
    build = build_of(chromosome[tally.kept], end[tally.kept], build, table.stream)
    coding = biotype.where(lambda word: key(word) in ("proteincoding", "proteincodinggene"))
    if biotypes is not None and coding.any():
        tally.drop(~coding, "not protein-coding")
    # A symbol's other entries are fragments, retrocopies, or the copy on Y of a gene on X.
    longest = first_of_each(np.where(tally.kept, gene.code, -1), start - end, chromosome, start)
    tally.drop(~np.isin(np.arange(len(gene)), longest), "shorter entries of the same symbol")
    if build is None:
        tally.warnings.append(
            "Its positions do not tell the genome build. For use with segments, load it with"
            " --build."
        )
    else:
        tally.notes.append(f"The build is {build}.")
    strand = strands.each(_strand, np.float64)
    values = np.column_stack([chromosome, start, end, strand])[tally.kept]
    columns = names(place_column(name, build) for name in PLACE_COLUMNS)
    return Loaded(GeneFeatures(gene.cells[tally.kept], columns, values), tally.account())


def _strand(cell: str) -> float:
    if set(cell) & set("-−("):
        return -1
    return 1 if set(cell) & set("+1") else np.nan
