"""Each network format, read into the same raw edges."""

import re
from collections.abc import Callable
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from oncowalk.loader.networks.directions import of_relation
from oncowalk.loader.networks.edge_lists import edge_list, has_named_ends
from oncowalk.loader.networks.raw import OTHER_SPECIES, Edges, Settings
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
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Growth, Table

_STRING_ID = re.compile(r"\d+\.ENS[A-Z]*P\d+")
_MITAB_ID = re.compile(r"[a-z][\w /-]+:\S", re.IGNORECASE)
_MITAB_SYMBOL = re.compile(
    r'[:]"?([^|:"()]+)"?\(gene name\)|entrez gene/locuslink:([^|()]*[A-Za-z][^|()]*)(?:\||$)'
)
_RELATION = re.compile(r"[a-z][a-z_ -]+")
_GENETIC = re.compile(r"(?i)genetic|synthetic|dosage|phenotypic|epista")
"""In BioGRID's experimental systems and their types, and in PSI-MI's types of interaction."""


def recognize(table: Table) -> str | None:
    """None for an edge list whose columns are still to be told apart."""
    rows, last = table.layout.rows, table.layout.rows[-1]
    if table.has("Official Symbol Interactor A"):
        return "biogrid"
    if len(last) >= 15 and _MITAB_ID.match(last[0]) and re.match(r"(?i)taxid:|-$", last[9]):
        return "mitab"
    if table.has("protein1", "protein2") and _STRING_ID.fullmatch(last[0]):
        return "string"
    if _is_adjacency(table):
        return "matrix"
    if table.starts_with_heading or has_named_ends(table):
        return None
    triples = [row for row in rows[table.has_header :] if len(row) > 2]
    related = all(_RELATION.fullmatch(row[1]) for row in triples)
    targets = any(row[2] != row[2].lower() or row[2].isdigit() for row in triples)
    ragged = len({len(row) for row in rows}) > 1
    plain = related and targets and (ragged or not _has_more_than_genes(table))
    named = ".sif" in table.stream.origin.name.lower() and (ragged or len(last) < 4 or related)
    return "sif" if plain or named else None


def _has_more_than_genes(table: Table) -> bool:
    """Whether a table laid out as SIF has a header of its own, or weights after its targets."""
    first, *others = table.layout.rows
    weighted = len(first) > 3 and is_number(first[-1]) and not is_number(first[2])
    names = all(re.search(r"[a-z]{3}", first[i].replace("orf", "")) for i in (0, 2) if first[2:])
    return weighted or (names and bool(others) and all(row[0].isupper() for row in others))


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


def _string(table: Table, settings: Settings) -> Edges:
    if settings.info is None:
        problem = "names proteins by STRING id"
        raise settings.unnamed(table.stream, problem, "STRING's protein.info file")
    proteins = Table.open(Stream(settings.info, "info"))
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
        (OTHER_SPECIES, lambda id: not id.startswith("9606.")),
        ("with a protein that the info file lacks", lambda id: id not in symbol),
    ):
        tally.drop(source.where(test) | target.where(test), reason)
    source, target = shared(
        *(end.mapped(lambda id: symbol.get(id, "")) for end in (source, target))
    )
    return Edges(source, target, rows.numbers[:, 0] / 1000, tally, symmetric=True)


def _biogrid(table: Table, settings: Settings) -> Edges:
    pair = [table.need(f"Official Symbol Interactor {end}") for end in "AB"]
    system = table.find("Experimental System Type", "Experimental System")
    named = (table.find(f"Organism ID Interactor {it}", f"Organism Interactor {it}") for it in "AB")
    taxa = [column for column in named if column is not None]
    rows = table.read([*pair, *taxa, system], required=2 + len(taxa), limit=limits.EDGES)
    source, target, *species, systems = rows.text
    tally = Tally.of(table.stream, "BioGRID", "edges", len(source))
    for column in species:
        tally.drop(~column.among(HUMAN), OTHER_SPECIES)
    _drop_genetic(tally, systems, settings)
    return Edges(*shared(source, target), None, tally, symmetric=True)


def _drop_genetic(tally: Tally, types: Column, settings: Settings) -> None:
    """Synthetic lethal partners, for one, tend to lie in parallel pathways and not to touch."""
    if not settings.genetic:
        tally.drop(types.where(_GENETIC.search), "genetic, not physical")


def _mitab(table: Table, settings: Settings) -> Edges:
    table = table.with_header_rows(not _MITAB_ID.match(table.header[0]))
    if len(table.header) < 15:
        raise table.stream.error("is not MITAB, which has 15 columns or more. Check --format.")
    negative = 35 if len(table.header) > 35 else None
    wanted = [0, 1, 2, 3, 4, 5, 9, 10, negative, 11]
    columns = table.read(wanted, required=8, limit=limits.EDGES).text
    tally = Tally.of(table.stream, "MITAB", "edges", len(columns[0]))
    pair = []
    for id, other_ids, aliases, species in (columns[0:8:2], columns[1:8:2]):
        tally.drop(~species.where(lambda cell: re.search(r"(?i)taxid:9606\b", cell)), OTHER_SPECIES)
        gene = aliases.mapped(_mitab_symbol)
        for fallback in (other_ids.mapped(_mitab_symbol), id.mapped(_mitab_gene_id)):
            gene = gene.otherwise(gene.among(NO_GENE), fallback)
        pair.append(gene)
    tally.drop(columns[8].where(lambda cell: cell.lower() == "true"), "reported as not interacting")
    _drop_genetic(tally, columns[9], settings)
    return Edges(*shared(*pair), None, tally, symmetric=True)


def _mitab_symbol(cell: str) -> str:
    found = _MITAB_SYMBOL.search(cell)
    return found[1] or found[2] if found else ""


def _mitab_gene_id(cell: str) -> str:
    database, _, id = cell.partition("|")[0].partition(":")
    if database.startswith("entrez"):
        return f"entrez:{id}"
    return id if database in ("uniprotkb", "ensembl") else ""


def _sif(table: Table, settings: Settings) -> Edges:
    """A line is a source, a relation and any number of targets; or a node alone."""
    separator, stream = table.layout.separator, table.stream
    table = table.with_header_rows(table.has_header or has_named_ends(table))
    if all(len(row) == 3 for row in table.rows):
        with suppress(RaggedRow):
            wanted = [0, 2, 1 if settings.directed else None]
            source, target, relation = table.read(wanted, required=2, limit=limits.EDGES).text
            return _related(stream, *shared(source, target), relation)
    sources, relations, targets, growth = [], [], [], Growth(stream, limits.EDGES)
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
        relations.append(cells.take(start[is_target] + 1))
        targets.append(cells.filter(is_target))
        growth.add(len(targets[-1]), [cells])
    count = sum(map(len, targets))
    both = Column.from_arrow(pa.chunked_array(sources + targets, CODED).combine_chunks())
    relation = Column.from_arrow(pa.chunked_array(relations, CODED).combine_chunks()).compact()
    return _related(stream, both.at(slice(count)), both.at(slice(count, None)), relation)


def _related(stream: Stream, source: Column, target: Column, relation: Column) -> Edges:
    tally = Tally.of(stream, "SIF", "edges", len(source))
    return Edges(source, target, None, tally, direction=relation.each(of_relation, np.int8))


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


FORMATS: dict[str, Callable[[Table, Settings], Edges]] = {
    "edges": edge_list,
    "sif": _sif,
    "string": _string,
    "biogrid": _biogrid,
    "mitab": _mitab,
    "matrix": lambda table, settings: adjacency(Matrix.of_table(table)),
}
