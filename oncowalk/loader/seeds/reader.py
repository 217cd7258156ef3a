"""Seeds, panels and benchmarks: plain lists, table columns, GMT and the catalogues' exports."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from oncowalk.loader.gmt import gmt_lines, is_gmt
from oncowalk.loader.samples import is_barcode
from oncowalk.loader.seeds.catalogs import CATALOGS, Entries, recognize_catalog
from oncowalk.loader.table import limits
from oncowalk.loader.table.accounting import Tally, choice
from oncowalk.loader.table.columns import NO_GENE, Column, are_numbers, listed
from oncowalk.loader.table.key_values import is_panel, panel_of
from oncowalk.loader.table.layout import key, split
from oncowalk.loader.table.matrices import ID_COLUMNS, SYMBOL_COLUMNS
from oncowalk.loader.table.origin import Data
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table
from oncowalk.model import GeneList, Loaded, Names

FORMATS = ("list", "table", "gmt", *CATALOGS)

_BY_CANCER = ("intogen", "cancermine", "census", "disgenet")
_WORD = re.compile(r"""[^\s,;"'\u200b\ufeff]+""")


@dataclass(frozen=True)
class GeneStatus:
    """What a list says of each of its genes."""

    genes: Names
    status: Names


def read_gene_list(
    path: Data,
    *,
    column: str | None = None,
    cancer_type: str | None = None,
    gene_set: str | None = None,
    min_score: float | None = None,
    format: str | None = None,
) -> Loaded[GeneList]:
    """Genes already known for this cancer; a cohort's sets add up.

    Parameters
    ----------
    path : Data
        A list of genes, a table, a GMT file, or the export of a cancer gene catalogue.
    column : str, optional
        The table's column to read.
    cancer_type : str, optional
        The cancer type to take from a catalogue: a TCGA code, or the catalogue's own name.
    gene_set : str, optional
        The set to take from a GMT file.
    min_score : float, optional
        Leave out genes with fewer citations (CancerMine; default 2) or a lower score (DisGeNET).
    format : str, optional
        Override the format that is detected: list, table, gmt, intogen, cancermine, census,
        disgenet, oncokb or ncg.

    Returns
    -------
    Loaded[GeneList]
        The distinct genes, in the order given.

    Examples
    --------
    >>> read_gene_list(["TP53", "KRAS", "TP53"]).value.genes.tolist()
    ['TP53', 'KRAS']
    """
    entries = _entries(Stream(path), column, cancer_type, gene_set, min_score, format)
    account = _distinct_genes(entries).account()
    return Loaded(GeneList(entries.gene.cells[entries.tally.kept]), account)


def read_gene_status(path: Data) -> Loaded[GeneStatus]:
    """Read a list whole, with each gene's standing in it; "listed" where it gives none."""
    entries = _entries(Stream(path), None, None, None, None, None)
    tally = _distinct_genes(entries)
    genes = entries.gene.cells[tally.kept]
    status = np.full(len(genes), "listed", dtype=object)
    if entries.status is not None:
        status = entries.status.cells[tally.kept]
    return Loaded(GeneStatus(genes, status), tally.account())


def cancer_types_apply(path: Data) -> bool:
    """Whether ``cancer_type`` selects from this file."""
    stream = Stream(path)
    return recognize_catalog(Table.open(stream)) in _BY_CANCER


def _entries(
    stream: Stream,
    column: str | None,
    cancer_type: str | None,
    gene_set: str | None,
    min_score: float | None,
    format: str | None,
) -> Entries:
    format = choice("format", format, FORMATS)
    if not (format or column or cancer_type or gene_set or min_score) and is_panel(stream):
        return _plain(stream, "cBioPortal panel", Column.of(panel_of(stream)[1]))
    table = Table.open(stream)
    format = format or ("table" if column and not cancer_type else _recognize(table))
    if format in CATALOGS:
        entries = CATALOGS[format](table, cancer_type, min_score)
        cancer_type = min_score = None
    elif format == "gmt":
        entries, gene_set = _gmt(table, gene_set), None
    else:
        if format == "table" and not column:
            _check_lists_genes(table)
        entries = _list(table) if format == "list" else _column(table, column)
    for option, value in (
        ("cancer-type", cancer_type),
        ("gene-set", gene_set),
        ("min-score", min_score),
    ):
        if value is not None:
            raise stream.error(
                f"was read as a {entries.tally.format}, to which --{option} does not apply."
                " Leave the option out."
            )
    return entries


def _distinct_genes(entries: Entries) -> Tally:
    gene, tally = entries.gene, entries.tally
    limits.GENES.check(len(gene.values), tally.stream.origin)
    tally.stream.check_keys("gene", gene.values)
    tally.drop(gene.among(NO_GENE), "without a gene")
    tally.drop_repeats(Column.of(pc.ascii_upper(gene.distinct)).code.take(gene.code))
    kept = gene.take(np.flatnonzero(tally.kept)[:100]).values
    odd = [
        name
        for name in kept
        if " " in name or is_barcode(name) or re.fullmatch(r"-?\d*\.\d*[1-9]\d*", name)
    ]
    if 2 * len(odd) > len(kept):
        raise tally.stream.error(
            f"lists {listed(odd, 3)}, which are not genes."
            " Check the file, or head the genes' column gene."
        )
    return tally


def _recognize(table: Table) -> str:
    rows = table.layout.rows
    if catalog := recognize_catalog(table):
        return catalog
    if is_gmt(table):
        return "gmt"
    if table.find(*SYMBOL_COLUMNS, *ID_COLUMNS) is not None:
        return "table"
    if len(rows) == 1 or len(table.with_header_rows(0).columns) == 1:
        return "list"
    return "table"


def _check_lists_genes(table: Table) -> None:
    """A cohort's data and GO's annotations name genes too, but nearly all of them."""
    if table.has("Variant_Classification") or any(map(is_barcode, table.header)):
        problem = "holds a cohort's measurements"
    elif any(re.fullmatch(r"GO:\d{7}", cell) for cell in table.layout.rows[-1][:5]):
        problem = "holds GO annotations"
    else:
        return
    raise table.stream.error(
        f"{problem}, not a list of genes. Give the genes alone, one to a line."
    )


def _plain(stream: Stream, format: str, gene: Column) -> Entries:
    return Entries(gene, Tally.of(stream, format, "genes", len(gene)))


def _list(table: Table) -> Entries:
    """Genes one to a line, or in a run with commas or spaces between them."""
    stream, first = table.stream, table.layout.rows[0]
    headed = table.has_header or first == ["x"]  # R calls a lone column x
    genes: list[str] = []
    for block in table.with_header_rows(headed).body.raw_blocks():
        lines = block.decode(errors="replace").splitlines()
        for line in lines:
            if "\ufffd" in line:
                raise stream.error(f"is not UTF-8 (see {listed([line])}). Save it as UTF-8.")
            words = _WORD.findall(line.partition("#")[0])
            if len(words) < 2 or len(lines) == 1 or not _is_prose(line, words):
                genes += words
            elif genes:
                problem = f"{listed([line.strip()])} is not a gene. Start a comment with #."
                raise table.error_at(split(line, table.layout.separator)[0], problem)
            else:
                stream.notes.append(f"{listed([line.strip()])} was taken for a title.")
        limits.GENES.check(len(genes), stream.origin)
    return _plain(stream, "list", Column.of(genes))


def _is_prose(line: str, words: list[str]) -> bool:
    spaced = re.search(r"[^\s,;] +[^\s,;]", line)
    return bool(spaced) and any(
        not re.search(r"\d", word) and word != word.upper() for word in words
    )


def _column(table: Table, name: str | None) -> Entries:
    column = table.need(name) if name else table.find(*SYMBOL_COLUMNS, *ID_COLUMNS)
    if column is None:
        column, *others = table.columns
        scored = len(others) == 1 and (
            are_numbers(table.head(others[0])) or any(" " in cell for cell in table.head(others[0]))
        )
        if others and not scored:
            raise table.stream.error(
                f"has several columns ({listed(table.header, 5)}) and none is named gene or symbol."
                " Head the genes' column gene. Seeds also take --column, and --format list if"
                " every cell is a gene."
            )
        words = (
            others
            and are_numbers(table.head(others[0]))
            and not are_numbers([table.header[others[0]]])
        )
        table = table.with_header_rows(bool(words) or table.has_header or table.header == ["", "x"])
    elif len(table.header) == 1 and not name:
        return _list(table)
    entries = _plain(table.stream, "table", table.read([column]).text[0])
    entries.tally.notes.append(f"Genes are from column {table.header[column] or column + 1}.")
    return entries


def _gmt(table: Table, wanted: str | None) -> Entries:
    stream, separator = table.stream, table.layout.separator
    sets = {split(line[:500], separator)[0]: line for line in gmt_lines(table)}
    chosen = [name for name in sets if wanted is None or key(name) == key(wanted)]
    if len(chosen) != 1:
        like = [name for name in sets if wanted and key(wanted) in key(name)] or list(sets)
        problem = f"has no set {wanted!r}" if wanted else f"holds {len(sets):,} sets"
        raise stream.error(f"{problem}. Choose one with --gene-set: {listed(like, 5)}.")
    genes = [gene for gene in split(sets[chosen[0]], separator)[2:] if gene]
    return _plain(stream, "GMT", Column.of(genes))
