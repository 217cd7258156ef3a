"""What is known of genes apart from any cohort: names, features, and plain lists."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from oncowalk.model.arrays import Floats, Names, first_of_each, names, positions, vocabulary


@dataclass(frozen=True)
class GeneList:
    """Seeds, a panel or a benchmark.

    Parameters
    ----------
    genes : Names
        The genes' names.

    Examples
    --------
    >>> GeneList(names(["p53", "TP53"])).renamed(names(["TP53", "TP53"])).genes.tolist()
    ['TP53']
    """

    genes: Names

    def __len__(self) -> int:
        return len(self.genes)

    def renamed(self, symbols: Names) -> "GeneList":
        """The distinct genes under new names, sorted.

        Parameters
        ----------
        symbols : Names
            The new name of each of ``genes``; "" leaves that gene out.
        """
        return GeneList(vocabulary(symbols)[0])


@dataclass(frozen=True)
class GeneCatalog:
    """The HGNC table, one entry for each approved symbol; "" where it gives nothing.

    Parameters
    ----------
    genes, name : Names
        The approved symbols and full names.
    hgnc_id, entrez_id, ensembl_id : Names
        Each gene's ids.
    locus_group : Names
        HGNC's class, such as "protein-coding gene".

    Examples
    --------
    >>> from oncowalk.loader.genes import read_catalog
    >>> read_catalog([("hgnc_id", "symbol"), ("HGNC:11998", "TP53")]).value.hgnc_id.tolist()
    ['HGNC:11998']
    """

    genes: Names
    name: Names
    hgnc_id: Names
    entrez_id: Names
    ensembl_id: Names
    location: Names
    """The cytogenetic band, such as "17p13.1"."""
    locus_group: Names
    previous: Names
    """Previous symbols joined by "|", as are ``aliases`` and ``uniprot_ids``."""
    aliases: Names
    uniprot_ids: Names
    refseq_ids: Names | None = None
    """Accessions of transcripts, without versions; None in a table that 0.1.0 loaded."""

    def __len__(self) -> int:
        return len(self.genes)


@dataclass(frozen=True)
class GeneFeatures:
    """A genes × columns matrix, NaN where a value is missing.

    Readers give the columns that methods understand these names: ``coding_length`` (bases),
    ``expression``, ``replication_time``, ``noncoding_mutation_rate``, ``gc_content``,
    ``hic_compartment``, ``gene_density``, ``chromosome`` (X is 23, Y is 24), ``start``, ``end``,
    ``loeuf``, ``mu_syn``, ``mu_mis``, ``mu_lof`` and ``pc1`` to ``pc20``. A table of coordinates
    has its build in its columns' names, as in ``start_grch38``.

    Parameters
    ----------
    genes, columns : Names
        The names of the rows and of the features.
    values : Floats
        The matrix.

    Examples
    --------
    >>> features = GeneFeatures(names(["TP53"]), names(["coding_length"]), np.array([[1182.0]]))
    >>> features.column("coding_length", names(["KRAS", "TP53"])).tolist()
    [nan, 1182.0]
    """

    genes: Names
    columns: Names
    values: Floats

    def __len__(self) -> int:
        return len(self.genes)

    @classmethod
    def joined(cls, parts: Sequence["GeneFeatures"]) -> "GeneFeatures":
        """The columns of several tables; where two give a value, the earlier part's stays.

        Parameters
        ----------
        parts : sequence of GeneFeatures
            Tables with one row a gene, as ``renamed`` leaves them.
        """
        genes = vocabulary(np.concatenate([part.genes for part in parts]))[0]
        columns = names(dict.fromkeys(column for part in parts for column in part.columns))
        values = np.full((len(genes), len(columns)), np.nan)
        for part in parts:
            cells = np.ix_(positions(part.genes, genes), positions(part.columns, columns))
            values[cells] = np.where(np.isnan(values[cells]), part.values, values[cells])
        return cls(genes, columns, values)

    @classmethod
    def agreed(cls, parts: Sequence["GeneFeatures"], name: str) -> tuple[Names, Floats]:
        """The genes to which these tables give just one value of a feature, and that value."""
        genes = cls.joined(parts).genes
        values = np.array([part.column(name, genes) for part in parts])
        least = np.fmin.reduce(values)
        single = least == np.fmax.reduce(values)
        return genes[single], least[single]

    def column(self, name: str, genes: Names) -> Floats:
        """The named feature of these genes, NaN where it is not known.

        Parameters
        ----------
        name : str
            The feature.
        genes : Names
            Any genes, in the order wanted.
        """
        found = np.flatnonzero(self.columns == name)
        if not len(found):
            return np.full(len(genes), np.nan)
        return np.append(self.values[:, found[0]], np.nan)[positions(genes, self.genes)]

    def renamed(self, symbols: Names) -> "GeneFeatures":
        """One row a gene; where several names meet, the row under the symbol itself wins.

        Parameters
        ----------
        symbols : Names
            The new name of each of ``genes``; "" leaves that gene out.
        """
        genes, position = vocabulary(symbols)
        known = np.isfinite(self.values).sum(axis=1)
        spelling = vocabulary(self.genes)[1]
        rows = first_of_each(position, self.genes != symbols, -known, spelling)
        return GeneFeatures(genes, self.columns, self.values[rows])
