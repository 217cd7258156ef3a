"""Tables of protein domains."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.typing import NDArray

from oncowalk.loader.table.accounting import Tally
from oncowalk.loader.table.columns import MISSING, NO_GENE, Column
from oncowalk.loader.table.matrices import ID_COLUMNS, SYMBOL_COLUMNS
from oncowalk.loader.table.origin import Data
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table
from oncowalk.model import Domains, Flags, Floats, Index, Loaded, Names
from oncowalk.model.arrays import first_of_each

_NAME = ("domain", "domain name", "Label", "hmm name", "domain id")
_FIRST = ("first residue", "domain start", "aa start", "start", "begin", "from")
_LAST = ("last residue", "domain end", "aa end", "end", "stop", "to")
_LAYOUTS = (
    (_NAME, _FIRST, _LAST),
    (("Interpro Short Description", "Interpro ID"), ("Interpro start",), ("Interpro end",)),
    (("Pfam ID", "Pfam"), ("Pfam start", *_FIRST), ("Pfam end", *_LAST)),
)
"""The columns of a domain's name and ends. BioMart gives each database columns of its own."""
_LENGTH = ("protein length", "aa length")
_DESCRIPTION = ("domain.anno", "domain description", "Interpro Description", "description")
_TRANSCRIPT = (
    *("transcript", "transcript id", "refseq id", "Transcript stable ID", "ensembl_transcript_id"),
    *("protein id", "Protein stable ID", "ensembl_peptide_id", "uniprot", "uniprot id", "isoform"),
)
_MOST_RESIDUES = 50_000
"""Titin, the longest protein, has about 36,000."""


def read_domains(path: Data) -> Loaded[Domains]:
    """Protein domains, which say where in a protein a mutation falls.

    Parameters
    ----------
    path : Data
        A table with the columns gene, domain, start and end, in residues, and perhaps transcript,
        protein_length and description; or maftools' or BioMart's.

    Returns
    -------
    Loaded[Domains]
        The domains of each gene's longest protein, by which most annotated variants are numbered.

    Examples
    --------
    >>> table = [
    ...     ("gene", "transcript", "protein_length", "domain", "start", "end"),
    ...     ("TP53", "short", 261, "P53", 1, 156),
    ...     ("TP53", "long", 393, "P53", 109, 288),
    ... ]
    >>> read_domains(table).value.of("TP53")
    [Domain(name='P53', description='', first=109, last=288)]
    """
    table = Table.open(Stream(path))
    layout = next((it for it in _LAYOUTS if table.find(*it[0]) is not None), _LAYOUTS[0])
    label, *ends = (table.need(*spellings) for spellings in layout)
    text = [table.need("gene", *SYMBOL_COLUMNS, "HGNC", *ID_COLUMNS), label]
    text_and_extras = [*text, table.find(*_TRANSCRIPT), table.find(*_DESCRIPTION)]
    size = table.find(*_LENGTH)
    rows = table.read(text_and_extras, ends if size is None else [*ends, size])
    gene, domain, transcript, description = rows.text
    table.stream.check_keys("gene", gene.values)
    table.stream.check_keys("domain", domain.values)
    _check_residues(table, gene, rows.numbers)
    first, last = rows.numbers[:, 0], rows.numbers[:, 1]
    length = np.zeros(len(gene)) if size is None else np.nan_to_num(rows.numbers[:, 2])

    tally = Tally.of(table.stream, "table of domains", "domains", len(gene))
    tally.drop(gene.among(NO_GENE), "without a gene")
    transcript = transcript.otherwise(transcript.among(MISSING), Column.blank(len(gene)))
    extent = np.where(length > 0, length, np.nan_to_num(last))
    # A protein with no domain may still be the longest, and another's numbering would not fit it.
    tally.drop(~_of_longest(gene, transcript, length, extent), "of a gene's other transcripts")
    tally.drop(domain.among(MISSING) | np.isnan(first + last), "without a name or a place")
    tally.drop((first < 1) | (first > last) | (first > extent), "outside their protein")
    pair = pd.factorize(gene.code.astype(np.int64) * len(domain.distinct) + domain.code)[0]
    tally.drop_repeats(_with_residues(_with_residues(pair, first), last))
    account, kept = tally.account(), tally.kept

    (genes, gene_at), (domains, domain_at) = (_sorted(it.take(kept)) for it in (gene, domain))
    # maftools' descriptions run on, after a semicolon, into an accession or a cut-off sentence.
    words = description.take(kept).mapped(lambda it: "" if it in MISSING else it.partition(";")[0])
    described = first_of_each(domain_at, words.among([""]), _ranks(words))
    of_gene = first_of_each(gene_at)
    value = Domains(
        genes,
        transcript.at(kept).at(of_gene).cells,
        length[kept][of_gene].astype(np.int32),
        domains,
        words.at(described).cells,
        gene_at,
        domain_at,
        first[kept].astype(np.int32),
        np.minimum(last, extent)[kept].astype(np.int32),
    )
    return Loaded(value, account)


def _check_residues(table: Table, gene: Column, numbers: Floats) -> None:
    wrong = (np.abs(numbers) > _MOST_RESIDUES) | (numbers > np.floor(numbers))
    if wrong.any():
        row, column = np.argwhere(wrong)[0]
        raise table.stream.error(
            f"has {numbers[row, column]:,.12g} for {gene.values[gene.code[row]]}, which is no"
            " position in a protein. Count residues, not bases."
        )


def _ranks(column: Column) -> Index:
    """Each cell's place among the distinct ones when sorted, so that rows' order never counts."""
    return (pc.rank(column.distinct).to_numpy() - 1).astype(np.int32)[column.code]


def _sorted(column: Column) -> tuple[Names, Index]:
    return column.values[pc.sort_indices(column.distinct).to_numpy()], _ranks(column)


def _with_residues(key: NDArray[Any], residues: Floats) -> NDArray[np.int64]:
    """A key for each distinct pair of a key and a position."""
    return key * np.int64(_MOST_RESIDUES + 1) + np.nan_to_num(residues).clip(0).astype(np.int64)


def _of_longest(gene: Column, transcript: Column, length: Floats, extent: Floats) -> Flags:
    """Which rows are of their gene's longest protein; of equals, the first by its name.

    ``extent`` is the length or, where that is unknown, the domain's last residue.
    """
    longest = np.full(len(gene.distinct), -np.inf)
    np.maximum.at(longest, gene.code, extent)
    protein = _with_residues(_ranks(transcript), length)
    reaches = extent == longest[gene.code]
    chosen = np.full(len(gene.distinct), np.iinfo(np.int64).max)
    np.minimum.at(chosen, gene.code[reaches], protein[reaches])
    return protein == chosen[gene.code]
