"""Each network format, read into the same raw edges."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from oncowalk.loader.samples import is_barcode
from oncowalk.loader.table import limits
from oncowalk.loader.table.accounting import Tally
from oncowalk.loader.table.body import CODED, RaggedRow
from oncowalk.loader.table.columns import (
    HUMAN,
    NO_GENE,
    Column,
    are_numbers,
    is_number,
    listed,
    shared,
)
from oncowalk.loader.table.matrices import Cells, Matrix
from oncowalk.loader.table.origin import Data
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Growth, Table
from oncowalk.model import Floats

_ENDS = (
    ("source_genesymbol", "target_genesymbol"),
    ("source", "target"),
    ("from", "to"),
    ("regulator", "target"),
    ("tf", "target"),
    ("bait", "prey"),
    ("preferredName_A", "preferredName_B"),
    *(
        (f"{stem}{first}", f"{stem}{second}")
        for stem in ("symbol", "genesymbol", "gene", "genes", "node", "protein", "interactor")
        for first, second in ("12", "ab")
    ),
)
_WEIGHTS = ("weight", "combined_score", "score", "confidence", "weights", "edge weight")
_STRING_ID = re.compile(r"\d+\.ENS[A-Z]*P\d+")
_MITAB_ID = re.compile(r"[a-z][\w /-]+:\S", re.IGNORECASE)
_MITAB_SYMBOL = re.compile(
    r'[:]"?([^|:"()]+)"?\(gene name\)|entrez gene/locuslink:([^|()]*[A-Za-z][^|()]*)(?:\||$)'
)
_RELATION = re.compile(r"[a-z][a-z_ -]+")
_OTHER_SPECIES = "of other species"


@dataclass(frozen=True)
class Edges:
    source: Column
    target: Column
    weight: Floats | None
    tally: Tally
    symmetric: bool = False
    """Whether the format lists partners in no meaningful order."""


def recognize(table: Table) -> str:
    rows, first = table.layout.rows, table.layout.rows[0]
    if table.has("Official Symbol Interactor A"):
        return "biogrid"
    if len(first) >= 15 and all(_MITAB_ID.match(cell) for cell in rows[-1][:1]):
        return "mitab"
    if table.has("protein1", "protein2") and _STRING_ID.fullmatch(rows[-1][0]):
        return "string"
    if _is_adjacency(table):
        return "matrix"
    if table.starts_with_heading:
        return "edges"
    triples = [row for row in rows[table.has_header :] if len(row) > 2]
    related = all(_RELATION.fullmatch(row[1]) for row in triples)
    targets = any(row[2] != row[2].lower() or row[2].isdigit() for row in triples)
    return "sif" if (related and targets) or ".sif" in table.stream.origin.name.lower() else "edges"


def _is_adjacency(table: Table) -> bool:
    if len(table.columns) < 3 or not table.rows:
        return False
    label = table.find("gene", "symbol") or table.columns[0]
    others = [column for column in table.columns if column != label]
    across = {_spelling(table.header[i]) for i in others}
    down = [_spelling(name) in across for name in table.head(label)]
    numeric = all(are_numbers(table.head(i)) for i in others[:3])
    headed = not any(map(is_number, across)) or not table.header[label]
    return numeric and headed and 2 * sum(down) > len(down)


def _spelling(name: str) -> str:
    """R writes the column of HLA-A as HLA.A, and that of 7157 as X7157."""
    return re.sub(r"^X(?=\d)", "", re.sub(r"\W", ".", name.upper()))


def headed(table: Table) -> Table:
    """The table with its first row as a header, or as an edge, whichever that row looks like."""
    first, *body = table.layout.rows
    if table.has_header or table.has("tf", "target"):
        return table
    cells = [(name, table.head(i)) for i, name in enumerate(first[:12])]
    over_numbers = any(not is_number(name) and name and are_numbers(c) for name, c in cells)
    named = {cell.upper() for row in body for cell in row[:2]}
    worded = all(
        re.fullmatch(r"[A-Z]?[a-z_ ]+[12AB]?", n) and n.upper() not in named for n in first[:2]
    )
    capitals = body and all(row[0].replace("orf", "").isupper() for row in body)
    unnamed = (
        first[0] == "" or first[:2] in (["V1", "V2"], ["0", "1"]) or len(table.header) > len(first)
    )
    if over_numbers or unnamed or (worded and capitals):
        table.stream.notes.append(f"{listed(first, 3)} was taken for a header.")
        return table
    return table.with_header_rows(0)


def ends(table: Table) -> tuple[int, int]:
    """The columns of an edge list's two genes."""
    for source, target in _ENDS:
        if table.has(source, target):
            return table.need(source), table.need(target)
    columns = table.columns
    if len(columns) > 2 and table.header_rows and table.find("interaction", "type") == columns[1]:
        return columns[0], columns[2]
    if len(columns) < 2 or len(columns) > 5 or _holds_no_genes(table, *columns[:2]):
        raise table.stream.error(
            f"is not a network: line {table.layout.lines[0].number} has"
            f" {listed(table.layout.rows[0], 5)}. An edge list has two columns of genes, first or"
            " named source and target."
        )
    return columns[0], columns[1]


def _holds_no_genes(table: Table, first: int, second: int) -> bool:
    left, right = table.head(first), table.head(second)
    if any(is_barcode(cell) or cell.startswith("GO:") for cell in left + right):
        return True
    if 2 * sum(" " in cell for cell in right) > len(right):
        return True
    if not are_numbers(right):
        return False
    ids = all(cell.removesuffix(".0").isdigit() and cell != "0" for cell in right if cell)
    return not ids or (len(left) > 3 and not any(map(is_number, left)))


def _edge_list(table: Table, info: Data | None) -> Edges:
    table = headed(table)
    pair = ends(table)
    weight = table.find(*_WEIGHTS)
    rest = [column for column in table.columns if column not in pair]
    if weight is None and len(rest) == 1 and not table.header[rest[0]]:
        weight = rest[0] if rest[0] > max(pair) and are_numbers(table.head(rest[0])) else None
    rows = table.read(pair, [] if weight is None else [weight], required=2, limit=limits.EDGES)
    tally = Tally.of(table.stream, "edge list", "edges", len(rows.numbers))
    if unused := [table.header[i] for i in rest if i != weight and table.header[i]]:
        tally.notes.append(f"Columns not used: {listed(unused)}.")
    return Edges(*shared(*rows.text), None if weight is None else rows.numbers[:, 0], tally)


def _string(table: Table, info: Data | None) -> Edges:
    if info is None:
        raise table.stream.error(
            "names proteins by STRING id. Give STRING's protein.info file with --info."
        )
    proteins = Table.open(Stream(info, "info"))
    wanted = [
        proteins.need("string_protein_id", "protein_external_id"),
        proteins.need("preferred_name"),
    ]
    ids, symbols = proteins.read(wanted).text
    proteins.stream.check_keys("gene", symbols.values)
    symbol = dict(zip(ids.cells, symbols.cells, strict=True))
    pair = [table.need("protein1"), table.need("protein2")]
    rows = table.read(pair, [table.need("combined_score")], required=2, limit=limits.EDGES)
    source, target = shared(*rows.text)
    tally = Tally.of(table.stream, "STRING links", "edges", len(source))
    for reason, test in (
        (_OTHER_SPECIES, lambda id: not id.startswith("9606.")),
        ("with a protein that the info file lacks", lambda id: id not in symbol),
    ):
        tally.drop(source.where(test) | target.where(test), reason)
    source, target = shared(
        *(end.mapped(lambda id: symbol.get(id, "")) for end in (source, target))
    )
    return Edges(source, target, rows.numbers[:, 0] / 1000, tally, symmetric=True)


def _biogrid(table: Table, info: Data | None) -> Edges:
    wanted = [table.need(f"Official Symbol Interactor {end}") for end in "AB"]
    wanted += [
        table.need(f"Organism ID Interactor {end}", f"Organism Interactor {end}") for end in "AB"
    ]
    source, target, *species = table.read(wanted, required=4, limit=limits.EDGES).text
    tally = Tally.of(table.stream, "BioGRID", "edges", len(source))
    for column in species:
        tally.drop(~column.among(HUMAN), _OTHER_SPECIES)
    return Edges(*shared(source, target), None, tally, symmetric=True)


def _mitab(table: Table, info: Data | None) -> Edges:
    table = table.with_header_rows(not _MITAB_ID.match(table.header[0]))
    if len(table.header) < 15:
        raise table.stream.error("is not MITAB, which has 15 columns or more. Check --format.")
    negative = 35 if len(table.header) > 35 else None
    columns = table.read([0, 1, 2, 3, 4, 5, 9, 10, negative], required=8, limit=limits.EDGES).text
    tally = Tally.of(table.stream, "MITAB", "edges", len(columns[0]))
    pair = []
    for id, other_ids, aliases, species in (columns[0:8:2], columns[1:8:2]):
        tally.drop(
            ~species.where(lambda cell: re.search(r"(?i)taxid:9606\b", cell)), _OTHER_SPECIES
        )
        gene = aliases.mapped(_mitab_symbol)
        for fallback in (other_ids.mapped(_mitab_symbol), id.mapped(_mitab_gene_id)):
            gene = gene.otherwise(gene.among(NO_GENE), fallback)
        pair.append(gene)
    tally.drop(columns[8].where(lambda cell: cell.lower() == "true"), "reported as not interacting")
    return Edges(*shared(*pair), None, tally, symmetric=True)


def _mitab_symbol(cell: str) -> str:
    found = _MITAB_SYMBOL.search(cell)
    return found[1] or found[2] if found else ""


def _mitab_gene_id(cell: str) -> str:
    database, _, id = cell.partition("|")[0].partition(":")
    if database.startswith("entrez"):
        return f"entrez:{id}"
    return id if database in ("uniprotkb", "ensembl") else ""


def _sif(table: Table, info: Data | None) -> Edges:
    """A line is a source, a relation and any number of targets; or a node alone."""
    separator, stream = table.layout.separator, table.stream
    table = table.with_header_rows(table.has_header)
    if all(len(row) == 3 for row in table.rows):
        with suppress(RaggedRow):
            source, target = table.read([0, 2], required=2, limit=limits.EDGES).text
            return Edges(
                *shared(source, target), None, Tally.of(stream, "SIF", "edges", len(source))
            )
    sources, targets, growth = [], [], Growth(stream, limits.EDGES)
    for block in table.body.raw_blocks():
        text = block.decode(errors="replace").replace('"', "").replace("\r", "\n")
        text = text.replace("\t", " ") if separator == " " else text
        lines = pc.split_pattern(pa.array([text]), "\n").flatten()
        split = pc.split_pattern(lines, separator)
        filled = pc.not_equal(pc.ascii_trim_whitespace(split.flatten()), "")
        cells = split.flatten().filter(filled).dictionary_encode()
        line = pc.list_parent_indices(split).filter(filled).to_numpy()
        sizes = np.bincount(line)
        if (sizes == 2).any():
            cell = lines[(sizes == 2).argmax()].as_py().strip().split(separator)[0]
            problem = (
                "two names have no relation between them. For an edge list, use --format edges."
            )
            raise stream.error(f"is not SIF: at {listed([cell])}, {problem}")
        start = (np.cumsum(sizes) - sizes)[line]
        is_target = np.arange(len(line)) - start > 1
        sources.append(cells.take(start[is_target]))
        targets.append(cells.filter(is_target))
        growth.add(len(targets[-1]), [cells])
    count = sum(map(len, targets))
    both = Column.from_arrow(pa.chunked_array(sources + targets, CODED).combine_chunks())
    source, target = both.at(slice(count)), both.at(slice(count, None))
    return Edges(source, target, None, Tally.of(stream, "SIF", "edges", count))


def adjacency(matrix: Matrix) -> Edges:
    """Row → column. A matrix of ones has no weights."""
    cells = Cells.joined(matrix.sparse(), limits.EDGES, matrix.stream)
    row_name = {_spelling(name): name for name in cells.rows}
    own = set(cells.rows)
    columns = [name if name in own else row_name.get(_spelling(name)) for name in matrix.columns]
    if None in columns or len(columns) != len(cells.rows):
        raise matrix.stream.error(
            f"is not an adjacency matrix: its {len(cells.rows):,} rows and {len(columns):,} columns"
            " do not name the same genes. Check that it is a network, and complete."
        )
    down, across = shared(Column.of(cells.rows), Column.of([name or "" for name in columns]))
    weight = None if (cells.value == 1).all() else cells.value.astype(np.float64)
    tally = Tally.of(matrix.stream, "adjacency matrix", "edges", len(cells.value))
    return Edges(down.at(cells.row), across.at(cells.column), weight, tally)


FORMATS: dict[str, Callable[[Table, Data | None], Edges]] = {
    "edges": _edge_list,
    "sif": _sif,
    "string": _string,
    "biogrid": _biogrid,
    "mitab": _mitab,
    "matrix": lambda table, info: adjacency(Matrix.of_table(table)),
}
