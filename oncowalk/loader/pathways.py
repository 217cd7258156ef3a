"""Pathways and other sets of genes: GMT, or a table of pathway and gene."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from oncowalk.loader.gmt import gmt_lines, is_gmt
from oncowalk.loader.networks.edge_lists import has_named_ends
from oncowalk.loader.samples import is_barcode
from oncowalk.loader.table import limits
from oncowalk.loader.table.accounting import Tally, choice
from oncowalk.loader.table.columns import NO_GENE, Column, are_numbers, listed
from oncowalk.loader.table.layout import split
from oncowalk.loader.table.matrices import ID_COLUMNS, SYMBOL_COLUMNS
from oncowalk.loader.table.origin import Data
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table
from oncowalk.model import Loaded, Pathways, names
from oncowalk.model.pathways import REACTOME_ID

FORMATS = ("gmt", "table")

_PATHWAY_COLUMNS = (
    *("pathway", "pathway name", "pathways", "gs_name", "gene set", "gene set name", "set"),
    *("set name", "term", "term name", "signature", "complex", "complex name", "pathway id"),
)
_GENE_COLUMNS = (*SYMBOL_COLUMNS, "gene symbols", "symbols", "members", *ID_COLUMNS)
_BETWEEN_GENES = re.compile(r"\s*[,;]\s*|(?<=[A-Z\d]{2})\s+(?=[A-Z][A-Z\d])")
_OF_ANOTHER_SPECIES = re.compile(r"(?!C\w+orf|hsa-).*[a-z]")
"""Reactome lists pathogens' genes among the human ones, and HIV's tat would pass for TAT."""


@dataclass(frozen=True)
class _Memberships:
    pathway: Column
    gene: Column
    description: dict[str, str]
    tally: Tally


def read_pathways(path: Data, *, format: str | None = None) -> Loaded[Pathways]:
    """Pathways or other sets of genes, for `oncowalk analyze pathways`.

    Parameters
    ----------
    path : Data
        A GMT file, such as Reactome's or MSigDB's, or a table of pathway and gene.
    format : str, optional
        Override the format that is detected: gmt or table.

    Returns
    -------
    Loaded[Pathways]
        The distinct genes of each pathway.

    Examples
    --------
    >>> sets = read_pathways([("pathway", "genes"), ("Cohesin", "STAG2, RAD21, SMC3")]).value
    >>> sets.pathways.tolist(), sets.genes.tolist()
    (['Cohesin'], ['STAG2', 'RAD21', 'SMC3'])
    """
    format = choice("format", format, FORMATS)
    table = Table.open(Stream(path))
    headed = None not in (table.find(*_PATHWAY_COLUMNS), table.find(*_GENE_COLUMNS))
    gmt = format == "gmt" or (not format and not headed and is_gmt(table))
    found = _from_gmt(table) if gmt else _from_table(table)
    pathway, gene, tally, stream = found.pathway, found.gene, found.tally, table.stream
    limits.PATHWAYS.check(len(pathway.values), stream.origin)
    limits.GENES.check(len(gene.values), stream.origin)
    stream.check_keys("pathway", pathway.values)
    stream.check_keys("gene", gene.values)
    tally.drop(pathway.among([""]), "without a pathway")
    tally.drop(gene.among(NO_GENE), "without a gene")
    in_capitals = gene.mapped(str.upper)
    tally.drop_repeats(pathway.code.astype(np.int64) * len(in_capitals.values) + in_capitals.code)
    pathway, gene = pathway.take(tally.kept), gene.take(tally.kept)
    tally.notes.append(f"{len(pathway.values):,} pathways of {len(gene.values):,} genes.")
    description = names(found.description.get(name, "") for name in pathway.values)
    value = Pathways(pathway.values, description, gene.values, gene.code, pathway.code)
    return Loaded(value, tally.account())


def _from_gmt(table: Table) -> _Memberships:
    """Lines of one name are one pathway, unless their descriptions differ."""
    lines = gmt_lines(table)
    limits.PATHWAYS.check(len(lines), table.stream.origin)
    if broken := next((line for line in lines if "\ufffd" in line), None):
        raise table.stream.error(f"is not UTF-8 (see {listed([broken])}). Save it as UTF-8.")
    rows = [row for line in lines if len(row := split(line, table.layout.separator)) > 2]
    namesakes = Counter(name for name, _ in {(row[0], row[1]) for row in rows})
    titles = Column.of([row[0] + f" ({row[1]})" * (namesakes[row[0]] > 1) for row in rows])
    members = [list(filter(None, row[2:])) for row in rows]
    line = np.repeat(np.arange(len(rows)), np.array(list(map(len, members)), dtype=np.intp))
    gene = Column.of([gene for genes in members for gene in genes])
    tally = Tally.of(table.stream, "GMT", "memberships", len(gene))
    of_reactome = np.array([row[1].startswith(REACTOME_ID) for row in rows], dtype=bool)[line]
    foreign = of_reactome & gene.where(_OF_ANOTHER_SPECIES.match)
    if 2 * foreign.sum() < len(foreign):
        tally.drop(foreign, "of pathogens or other species")
    description = dict(zip(titles.cells, (row[1] for row in rows), strict=True))
    return _Memberships(titles.at(line), gene, description, tally)


def _from_table(table: Table) -> _Memberships:
    """A cell may hold several genes."""
    sets, genes = table.find(*_PATHWAY_COLUMNS), table.find(*_GENE_COLUMNS)
    if sets is None and has_named_ends(table):
        raise table.stream.error("lists pairs of genes, not pathways. Load it as a network.")
    if sets is None or genes is None:
        table = table.with_header_rows(table.has_header or sets is not None or genes is not None)
        if len(table.columns) != 2:
            raise table.stream.error(
                "has no columns named pathway and gene; it starts with"
                f" {listed(table.layout.rows[0], 5)}. Name them so, or give --format gmt if each"
                " line is a name, a description and genes."
            )
    pathway, cell = _columns(table, sets, genes)
    parts = [_BETWEEN_GENES.split(text.strip(",; ")) for text in cell.values]
    row = np.repeat(np.arange(len(cell)), np.array(list(map(len, parts)))[cell.code])
    limits.ROWS.check(len(row), table.stream.origin)
    gene = Column.of([gene for code in cell.code for gene in parts[code]])
    odd = [name for name in gene.values[:100] if " " in name or re.fullmatch(r"-?\d*\.\d+", name)]
    odd += filter(is_barcode, gene.values[:100])
    if 2 * len(odd) > len(gene.values[:100]) and not all(name.endswith(".0") for name in odd):
        raise table.stream.error(
            f"lists {listed(odd, 3)}, which are not genes. Head the columns pathway and gene."
        )
    tally = Tally.of(table.stream, "table of pathways", "memberships", len(gene))
    return _Memberships(pathway.at(row), gene, {}, tally)


def _columns(table: Table, sets: int | None, genes: int | None) -> tuple[Column, Column]:
    """Of two unnamed columns, the genes are the one with more distinct cells."""
    others = (column for column in table.columns if column not in (sets, genes))
    pathway, gene = table.read([next(others) if it is None else it for it in (sets, genes)]).text
    if sets is None and genes is None and len(pathway.values) > len(gene.values):
        pathway, gene = gene, pathway
    scores = any(are_numbers(it.values[:100].tolist()) for it in (pathway, gene))
    if sets is None and scores and len(gene.values) == len(gene) and len(pathway.values) > 1:
        raise table.stream.error(
            "has one number for each name, so it may not list the genes of pathways. If it does,"
            " head its columns pathway and gene."
        )
    return pathway, gene
