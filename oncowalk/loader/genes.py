"""The HGNC table of gene symbols and ids."""

from oncowalk.loader.table import limits
from oncowalk.loader.table.accounting import Tally
from oncowalk.loader.table.columns import NO_GENE
from oncowalk.loader.table.origin import Data
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table
from oncowalk.model import GeneCatalog, Loaded, names

_CATALOG_COLUMNS = {
    "name": ("name", "Approved name"),
    "hgnc_id": ("hgnc_id",),
    "entrez_id": ("entrez_id", "NCBI Gene ID", "NCBI Gene ID(supplied by NCBI)"),
    "ensembl_id": ("ensembl_gene_id", "ensembl_id", "Ensembl ID(supplied by Ensembl)"),
    "location": ("location", "Chromosome"),
    "locus_group": ("locus_group",),
    "previous": ("prev_symbol", "Previous symbols"),
    "aliases": ("alias_symbol", "Alias symbols"),
    "uniprot_ids": ("uniprot_ids", "UniProt ID(supplied by UniProt)"),
    "refseq_ids": ("refseq_accession", "RefSeq IDs", "RefSeq(supplied by NCBI)"),
}
_MANE = ("mane_select", "MANE Select RefSeq transcript ID (supplied by NCBI)")


def read_catalog(path: Data) -> Loaded[GeneCatalog]:
    """The HGNC table, which resolves old symbols and ids in every other file.

    Parameters
    ----------
    path : Data
        HGNC's complete set, or a custom download with HGNC ids and approved symbols.

    Returns
    -------
    Loaded[GeneCatalog]
        An entry for each approved symbol; withdrawn ones are left out.

    Examples
    --------
    >>> table = [("hgnc_id", "symbol", "prev_symbol"), ("HGNC:7133", "KMT2D", "MLL2")]
    >>> read_catalog(table).value.previous.tolist()
    ['MLL2']
    """
    table = Table.open(Stream(path))
    wanted = [table.need("symbol", "Approved symbol"), table.find("status")]
    table.need("hgnc_id")
    wanted += [table.find(*spellings) for spellings in _CATALOG_COLUMNS.values()]
    symbol, status, *columns, mane = table.read(
        [*wanted, table.find(*_MANE)], limit=limits.GENES
    ).text
    table.stream.check_keys("gene", symbol.values)
    tally = Tally.of(table.stream, "HGNC table", "genes", len(symbol))
    tally.drop(symbol.among(NO_GENE), "without a symbol")
    tally.drop(status.where(lambda word: "withdrawn" in word.lower()), "withdrawn")
    tally.drop_repeats(symbol.code)
    fields = dict(zip(_CATALOG_COLUMNS, columns, strict=True))
    for field in ("previous", "aliases", "uniprot_ids", "refseq_ids"):
        if ", " in "".join(fields[field].values) and table.has("Approved symbol"):
            fields[field] = fields[field].mapped(lambda entry: entry.replace(", ", "|"))
    if ".0" in "".join(fields["entrez_id"].values):
        fields["entrez_id"] = fields["entrez_id"].mapped(lambda id: id.removesuffix(".0"))
    if not any(fields["previous"].values):
        tally.warnings.append("The table has no previous symbols, so old names will not resolve.")
    kept = {field: column.cells[tally.kept] for field, column in fields.items()}
    pairs = zip(kept["refseq_ids"], mane.cells[tally.kept], strict=True)
    kept["refseq_ids"] = names(_with_mane(*pair) if pair[1] else pair[0] for pair in pairs)
    return Loaded(GeneCatalog(symbol.cells[tally.kept], **kept), tally.account())


def _with_mane(accessions: str, mane: str) -> str:
    """A gene's accessions with its MANE transcript's, which HGNC writes as ``ENST….9|NM_….6``."""
    chosen = mane.rpartition("|")[2].partition(".")[0]
    return accessions if chosen in accessions else f"{accessions}|{chosen}".lstrip("|")
