"""Edge lists: which columns hold the genes, and what the others say of each edge."""

import re
from collections import Counter

import numpy as np

from oncowalk.loader.identity import is_phrase
from oncowalk.loader.networks.directions import of_relation, stated_directions
from oncowalk.loader.networks.raw import NOT_GENES, OTHER_SPECIES, Edges, Settings
from oncowalk.loader.samples import is_barcode
from oncowalk.loader.table import limits
from oncowalk.loader.table.accounting import Tally
from oncowalk.loader.table.columns import HUMAN, NO_GENE, are_numbers, is_number, listed, shared
from oncowalk.loader.table.layout import key
from oncowalk.loader.table.tables import Table

_STEMS = (
    *("symbol", "genesymbol", "genename", "gene", "genes", "node", "protein", "interactor"),
    *("participant", "entity", "partner", "geneid", "entrez", "uniprot"),
)
_ENDS = (
    *((f"source_{what}", f"target_{what}") for what in ("genesymbol", "symbol", "gene")),
    *(("source", "target"), ("from", "to"), ("src", "dest"), ("regulator", "target")),
    *(("tf", "target"), ("bait", "prey"), ("kinase", "substrate"), ("ligand", "receptor")),
    ("preferredName_A", "preferredName_B"),
    *((f"{stem}{first}", f"{stem}{second}") for stem in _STEMS for first, second in ("12", "ab")),
)
_WEIGHTS = ("weight", "combined_score", "score", "confidence", "weights", "edge weight")
_DIRECTIONS = ("direction", "is_directed", "directed")
_RELATIONS = ("interaction type", "interaction", "relation", "relationship", "edge type", "type")
_ENTITY_TYPES = ("TYPEA", "TYPEB", "entity_type_source", "entity_type_target")
_SPECIES = ("ncbi_tax_id_source", "ncbi_tax_id_target", "taxid_a", "taxid_b")
_OTHER_THINGS = re.compile(
    r".*(sample|patient|barcode|cohort|pathway|disease|cancertype|tissue|subtype|cytoband|drug).*"
    r"|interactiontype|relation|path|file|term|geneset|chr|chrom|chromosome"
)
"""The headings of columns that hold no genes."""
_RELATION = re.compile(
    r"[-+<>|=→←↔]+|p[pd]|ppi|.*(activat|inhibit|interact|bind|regulat|control|complex|phosphoryl"
    r"|react|cataly|express|repress|stimulat|associat|neighbo|component|state.change).*"
)
_HYPHENATED = re.compile(r"[a-z]{2,}(-[a-z]{2,}){2,}$")
_PARTICIPANT = re.compile(r"\w+Reference|PARTICIPANT_TYPE")
"""Pathway Commons' extended SIF ends with a second table, which has these in its second column."""


def _named_ends(table: Table) -> tuple[str, str] | None:
    """The names by which the first row heads two columns of genes, if it does."""
    return next((pair for pair in _ENDS if table.has(*pair)), None)


def has_named_ends(table: Table) -> bool:
    """Whether the first row heads two columns of genes. GENE1 and GENE2 may be genes themselves."""
    pair = _named_ends(table)
    return pair is not None and (table.has_header or not re.fullmatch("(gene|node)[1a]", pair[0]))


def headed(table: Table) -> Table:
    """The table with its first row as a header, or as an edge, whichever that row looks like."""
    first, *body = table.layout.rows
    if table.has_header or has_named_ends(table):
        return table
    cells = [(name, table.head(i)) for i, name in enumerate(first[:12])]
    over_numbers = any(not is_number(name) and name and are_numbers(c) for name, c in cells)
    named = {cell.upper() for row in body for cell in row[:2]}
    worded = all(
        re.fullmatch(r"[A-Z]?[a-z_ ]+[12AB]?", n) and n.upper() not in named for n in first[:2]
    )
    capitals = body and all(row[0].replace("orf", "").isupper() for row in body)
    unnamed = first[0] == "" or first[:2] == ["V1", "V2"] or len(table.header) > len(first)
    unnamed |= first[:2] == ["0", "1"] and not are_numbers([row[0] for row in body])
    if over_numbers or unnamed or (worded and capitals):
        table.stream.notes.append(f"{listed(first, 3)} was taken for a header.")
        return table
    return table.with_header_rows(0)


def ends(table: Table, *, guess_relation: bool = True) -> tuple[int, int]:
    """The columns of an edge list's two genes."""
    if pair := _named_ends(table):
        return table.need(pair[0]), table.need(pair[1])
    columns = table.columns
    headed_so = len(columns) > 2 and table.find(*_RELATIONS) == columns[1]
    if headed_so or (
        guess_relation and 2 < len(columns) <= 6 and _has_relation_between(table, *columns[:3])
    ):
        columns = [columns[0], *columns[2:]]
    too_wide = len(columns) > 5 and not headed_so
    if len(columns) < 2 or too_wide or _holds_no_genes(table, *columns[:2]):
        raise table.stream.error(
            f"is not a network: line {table.layout.lines[0].number} has"
            f" {listed(table.layout.rows[0], 5)}. An edge list has two columns of genes, first or"
            " named source and target."
        )
    return columns[0], columns[1]


def _has_relation_between(table: Table, first: int, second: int, third: int) -> bool:
    """Whether the second column is a relation, as in SIF. An error if that cannot be told."""
    left, middle, right = (set(table.head(i)) - NO_GENE for i in (first, second, third))
    if not right or _kind(table, first) != _kind(table, third):
        return False
    if all(_RELATION.fullmatch(cell.lower()) for cell in middle) or middle in ({"1"}, {"1", "-1"}):
        return _kind(table, first) != "number" or not are_numbers(list(middle))
    if middle & left or 3 * len(middle) > min(len(table.rows), 2 * len(right)):
        return False
    if right & left:
        return True
    if _kind(table, third) == "number":
        return False
    raise table.stream.error(
        f"may have genes or relations in its second column ({listed(sorted(middle), 3)})."
        " Say which with --format edges or --format sif."
    )


def _kind(table: Table, column: int) -> str:
    """What most of a column's cells are: a name, a kind of id, or none of a gene's."""

    def kind(cell: str) -> str:
        if is_number(cell):
            return "number" if cell.removesuffix(".0").isdigit() else "other"
        if is_barcode(cell) or cell.startswith("GO:") or is_phrase(cell) or _HYPHENATED.match(cell):
            return "other"
        return "Ensembl" if re.match(r"(\d+\.)?ENS[GTP]\d", cell.upper()) else "name"

    kinds = Counter(kind(cell) for cell in table.head(column) if cell not in NO_GENE)
    return max(kinds, key=lambda it: (kinds[it], it == "name"), default="other")


def _holds_no_genes(table: Table, first: int, second: int) -> bool:
    if any(_OTHER_THINGS.fullmatch(key(table.header[i])) for i in (first, second)):
        return True
    kinds = {_kind(table, first), _kind(table, second)}
    if "other" in kinds:
        return True
    return len(kinds) > 1 and (len(table.rows) > 3 or "0" in table.head(second))


def edge_list(table: Table, settings: Settings, *, guess_relation: bool = False) -> Edges:
    table = headed(table)
    pair = ends(table, guess_relation=guess_relation)
    rest = [column for column in table.columns if column not in pair]
    between = [column for column in rest if pair[0] < column < pair[1]]
    relation = between[0] if len(between) == 1 else table.find(*_RELATIONS)
    weight, beyond = table.find(*_WEIGHTS), [column for column in rest if column not in between]
    if weight is None and len(beyond) == 1 and not table.header[beyond[0]]:
        weight = beyond[0] if beyond[0] > max(pair) and are_numbers(table.head(beyond[0])) else None
    direction = table.find(*_DIRECTIONS) if settings.directed else None
    types, species = _found(table, _ENTITY_TYPES), _found(table, _SPECIES)
    # OmniPath gives ids beside symbols, and marks a complex only in its id.
    ids = [column for column in _found(table, ("source", "target")) if column not in pair]
    about = [direction, relation if settings.directed or between else None, *types, *species, *ids]
    wanted = [*pair, *(i for i in dict.fromkeys(about) if i is not None and i != weight)]
    rows = table.read(wanted, [] if weight is None else [weight], required=2, limit=limits.EDGES)
    cells = dict(zip(wanted, rows.text, strict=True))

    tally = Tally.of(table.stream, "edge list", "edges", len(rows.numbers))
    directions = (
        None if direction is None else stated_directions(table, direction, cells[direction])
    )
    if relation is not None and relation in cells:
        tally.drop(cells[relation].where(_PARTICIPANT.fullmatch), "that describe a participant")
        if settings.directed and directions is None:
            directions = cells[relation].each(of_relation, np.int8)
    for column in species:
        tally.drop(~cells[column].among(HUMAN), OTHER_SPECIES)
    for column in types:
        tally.drop(cells[column].where(_is_no_gene), NOT_GENES)
    for column in ids:
        tally.drop(cells[column].where(lambda id: id.startswith("COMPLEX:")), NOT_GENES)
    if unused := [table.header[i] for i in rest if i not in (weight, *cells) and table.header[i]]:
        tally.notes.append(f"Columns not used: {listed(unused)}.")
    weights = None if weight is None else rows.numbers[:, 0]
    return Edges(*shared(*rows.text[:2]), weights, tally, direction=directions)


def _found(table: Table, names: tuple[str, ...]) -> list[int]:
    return [column for column in map(table.find, names) if column is not None]


def _is_no_gene(entity_type: str) -> bool:
    """By SIGNOR's and OmniPath's types."""
    others = r"complex|.*family|chemical|smallmolecule|drug|phenotype|stimulus|antibody|fusion.*"
    return bool(re.fullmatch(others, key(entity_type)))
