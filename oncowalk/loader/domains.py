"""Tables of protein domains."""

import numpy as np
import pandas as pd

from oncowalk.loader.table.accounting import Tally
from oncowalk.loader.table.columns import MISSING, NO_GENE, Column
from oncowalk.loader.table.matrices import ID_COLUMNS, SYMBOL_COLUMNS
from oncowalk.loader.table.origin import Data
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table
from oncowalk.model import Domains, Flags, Floats, Index, Loaded
from oncowalk.model.arrays import first_of_each, vocabulary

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
    transcript = transcript.mapped(lambda id: "" if id in MISSING else id)
    extent = np.where(length > 0, length, np.nan_to_num(last))
    # A protein with no domain may still be the longest, and another's numbering would not fit it.
    tally.drop(~_of_longest(gene, transcript, length, extent), "of a gene's other transcripts")
    tally.drop(domain.among(MISSING) | np.isnan(first + last), "without a name or a place")
    tally.drop((first < 1) | (first > last) | (first > extent), "outside their protein")
    tally.drop_repeats(_groups(gene.code, domain.code, first, last))
    account, kept = tally.account(), tally.kept

    (genes, gene_at), (domains, domain_at) = (vocabulary(it.cells[kept]) for it in (gene, domain))
    # maftools' descriptions run on, after a semicolon, into an accession or a cut-off sentence.
    words = description.mapped(lambda it: "" if it in MISSING else it.partition(";")[0]).cells[kept]
    of_gene = first_of_each(gene_at)
    value = Domains(
        genes,
        transcript.cells[kept][of_gene],
        length[kept][of_gene].astype(np.int32),
        domains,
        words[first_of_each(domain_at, words == "", vocabulary(words)[1])],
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


def _groups(*columns: Index | Floats) -> Index:
    """A number for each distinct row."""
    rows = pd.DataFrame(dict(enumerate(columns)))
    return rows.groupby(list(rows), sort=False, dropna=False).ngroup().to_numpy(np.int32)


def _of_longest(gene: Column, transcript: Column, length: Floats, extent: Floats) -> Flags:
    """Which rows are of their gene's longest protein; of equals, the first by its name.

    ``extent`` is the length or, where that is unknown, the domain's last residue.
    """
    protein = _groups(gene.code, transcript.code, length)
    order = vocabulary(transcript.values)[1][transcript.code]
    return np.isin(protein, protein[first_of_each(gene.code, -extent, order)])
