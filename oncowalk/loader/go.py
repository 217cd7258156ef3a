"""The Gene Ontology (OBO) and its annotations (GAF or NCBI's gene2go)."""

import re
from dataclasses import dataclass

import numpy as np

from oncowalk.loader.table import limits
from oncowalk.loader.table.accounting import Tally, choice
from oncowalk.loader.table.columns import HUMAN, NO_GENE, Column
from oncowalk.loader.table.origin import Data
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table
from oncowalk.model import Loaded, Ontology, names

FORMATS = ("gaf", "gene2go")

_TAG = re.compile(
    r"\n(\[|id:|name:|namespace:|alt_id:|is_a:|relationship: *part_of |is_obsolete:) *(.*)"
)
_OBSOLETE, _UNKNOWN = -1, -2


@dataclass(frozen=True)
class _Terms:
    ids: list[str]
    name: list[str]
    namespace: list[str]
    position: dict[str, int]
    """Of every id, alternative ones too; ``_OBSOLETE`` for a term no longer in use."""
    links: np.ndarray
    """Rows of child, parent and whether the link is ``part_of``."""


def read_ontology(
    ontology: Data, annotations: Data, *, format: str | None = None
) -> Loaded[Ontology]:
    """The Gene Ontology and its annotations.

    Parameters
    ----------
    ontology : Data
        The terms, as OBO.
    annotations : Data
        The genes of each term, as GAF or NCBI's gene2go.
    format : str, optional
        Override the format that is detected for the annotations: gaf or gene2go.

    Returns
    -------
    Loaded[Ontology]
        The current terms, their is_a and part_of links, and the human annotations.

    Examples
    --------
    >>> obo = ["[Term]", "id: GO:0006915", "name: apoptotic process"]
    >>> gene2go = [
    ...     ("tax_id", "GeneID", "GO_ID", "Evidence", "Qualifier"),
    ...     (9606, 7157, "GO:0006915", "IDA", "involved_in"),
    ... ]
    >>> go = read_ontology(obo, gene2go).value
    >>> go.genes.tolist(), go.term_name.tolist()
    (['7157'], ['apoptotic process'])
    """
    format = choice("format", format, FORMATS)
    obo = Stream(ontology, "ontology")
    terms = _read_obo(obo)
    table = Table.open(Stream(annotations, "annotations"))
    gene2go = format == "gene2go" or (not format and table.has("tax_id", "GeneID"))
    gene, qualifier, go_id, evidence, tally = _gene2go(table) if gene2go else _gaf(table)
    limits.GENES.check(len(gene.values), table.stream.origin)
    obo.check_keys("GO id", terms.ids)
    table.stream.check_keys("gene", gene.values)
    term = go_id.each(lambda id: terms.position.get(id.upper(), _UNKNOWN), np.int32)
    tally.drop(
        qualifier.where(lambda words: re.search(r"\bNOT(\b|_)", words.upper())), "marked NOT"
    )
    tally.drop(gene.among(NO_GENE), "without a gene")
    tally.drop(term == _OBSOLETE, "to obsolete terms")
    unknown = np.count_nonzero(tally.kept & (term == _UNKNOWN))
    if unknown > 0.1 * np.count_nonzero(tally.kept):
        tally.warnings.append(
            f"{unknown:,} annotations use terms that {obo.origin.name} lacks."
            " Load the whole ontology (go-basic.obo), of about the same date."
        )
    tally.drop(term == _UNKNOWN, "to terms that the ontology lacks")
    evidence = evidence.mapped(str.upper)
    pair = gene.code.astype(np.int64) * len(terms.ids) + term
    tally.drop_repeats(pair * len(evidence.values) + evidence.code)
    tally.notes.append(f"{len(terms.ids):,} terms with {len(terms.links):,} links.")
    gene, evidence = gene.take(tally.kept), evidence.take(tally.kept)
    child, parent, part_of = np.ascontiguousarray(terms.links.T)
    value = Ontology(
        names(terms.ids),
        names(terms.name),
        names(terms.namespace),
        child,
        parent,
        part_of.astype(bool),
        gene.values,
        gene.code,
        term[tally.kept],
        evidence.code,
        evidence.values,
    )
    return Loaded(value, tally.account())


def _read_obo(stream: Stream) -> _Terms:
    stanzas: list[dict[str, str]] = []
    links: list[tuple[dict[str, str], str, str]] = []
    stanza: dict[str, str] = {}
    for tag, value in _TAG.findall("\n" + stream.text()):
        if tag == "[":
            stanza = {}
            if value.startswith("Term]"):
                stanzas.append(stanza)
        elif tag in ("is_a:", "alt_id:") or tag[0] == "r":
            links.append((stanza, tag, value.partition(" ")[0]))
        else:
            stanza[tag] = value.rstrip()
    stanzas = [stanza for stanza in stanzas if "id:" in stanza]
    current = [s for s in stanzas if not s.get("is_obsolete:", "").startswith("true")]
    if not current:
        raise stream.error("has no [Term] entries, so it is not an OBO file. Give go-basic.obo.")
    own = {stanza["id:"]: i for i, stanza in enumerate(current)}
    position = dict.fromkeys((stanza["id:"] for stanza in stanzas), _OBSOLETE)
    position |= {
        id: own.get(s.get("id:", ""), _OBSOLETE) for s, tag, id in links if tag == "alt_id:"
    }
    position |= own
    rows = dict.fromkeys(
        (own[s["id:"]], position[id], tag != "is_a:")
        for s, tag, id in links
        if tag != "alt_id:" and s.get("id:") in own and position.get(id, -1) >= 0
    )
    return _Terms(
        [stanza["id:"] for stanza in current],
        [stanza.get("name:", "") for stanza in current],
        [stanza.get("namespace:", "") for stanza in current],
        position,
        np.array(list(rows), dtype=np.int32).reshape(-1, 3),
    )


def _gaf(table: Table) -> tuple[Column, Column, Column, Column, Tally]:
    is_data = [len(row) > 12 and row[4].upper().startswith("GO:") for row in table.layout.rows]
    if not any(is_data[:2]):
        raise table.stream.error(
            "is neither a GAF file (GO ids in the fifth of 17 columns) nor NCBI's gene2go."
            " Give one of those as the annotations."
        )
    table = table.with_header_rows(not is_data[0])
    gene, qualifier, go_id, evidence, taxon = table.read([2, 3, 4, 6, 12], required=5).text
    tally = Tally.of(table.stream, "OBO and GAF", "annotations", len(gene))
    human = re.compile(r"(ncbi)?taxon:9606\b", re.IGNORECASE)
    tally.drop(~taxon.where(human.match), "of other species")
    return gene, qualifier, go_id, evidence, tally


def _gene2go(table: Table) -> tuple[Column, Column, Column, Column, Tally]:
    wanted = [table.need(name) for name in ("tax_id", "GeneID", "Qualifier", "GO_ID", "Evidence")]
    rows = table.read(wanted, required=5, only=HUMAN)
    _, gene, qualifier, go_id, evidence = rows.text
    tally = Tally.of(table.stream, "OBO and gene2go", "annotations", len(gene))
    tally.count(rows.filtered, "of other species")
    tally.notes.append("Genes are Entrez ids, which need the HGNC table to meet symbols.")
    return gene, qualifier, go_id, evidence, tally
