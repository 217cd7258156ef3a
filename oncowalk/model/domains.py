"""Protein domains, on one protein of each gene."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from oncowalk.model.arrays import Index, Names, first_of_each, vocabulary


class Domain(NamedTuple):
    """A stretch of a protein; residues are counted from 1, and both ends are included."""

    name: str
    description: str
    first: int
    last: int


@dataclass(frozen=True)
class Domains:
    """An entry for each occurrence of a domain.

    Parameters
    ----------
    genes, transcript, protein_length
        For each gene: its name, the transcript whose protein is described ("" when unknown), and
        that protein's residues (0 when unknown).
    domains, description : Names
        For each distinct domain: its name and what it is.
    gene, domain, first, last : Index
        For each occurrence: its positions in ``genes`` and ``domains``, and its residues.

    Examples
    --------
    >>> from oncowalk.loader.domains import read_domains
    >>> table = [("gene", "domain", "start", "end"), ("BRAF", "Kinase", 457, 713)]
    >>> domains = read_domains(table).value
    >>> domains.at("BRAF", 600).name, domains.at("BRAF", 20)
    ('Kinase', None)
    """

    genes: Names
    transcript: Names
    protein_length: Index
    domains: Names
    description: Names
    gene: Index
    domain: Index
    first: Index
    last: Index

    def __len__(self) -> int:
        return len(self.gene)

    def of(self, gene: str) -> list[Domain]:
        """A gene's domains, from the start of its protein.

        Parameters
        ----------
        gene : str
            Any symbol; an unknown one has none.
        """
        rows = np.flatnonzero((self.genes == gene)[self.gene])
        found = (
            Domain(self.domains[kind], self.description[kind], int(first), int(last))
            for kind, first, last in zip(
                self.domain[rows], self.first[rows], self.last[rows], strict=True
            )
        )
        return sorted(found, key=lambda it: (it.first, it.last, it.name))

    def at(self, gene: str, residue: int) -> Domain | None:
        """The narrowest domain that holds a residue, if any does.

        Parameters
        ----------
        gene : str
            The gene's symbol.
        residue : int
            The position in its protein, as 600 is of p.V600E.
        """
        holding = (it for it in self.of(gene) if it.first <= residue <= it.last)
        return min(holding, key=lambda it: it.last - it.first, default=None)

    def renamed(self, symbols: Names) -> "Domains":
        """One protein a gene; where several names meet, the symbol's own, or else the longest.

        Parameters
        ----------
        symbols : Names
            The new name of each of ``genes``; "" leaves that gene out.
        """
        genes, position = vocabulary(symbols)
        spelling = vocabulary(self.genes)[1]
        chosen = first_of_each(position, self.genes != symbols, -self.protein_length, spelling)
        kept = np.isin(self.gene, chosen)
        used, domain = np.unique(self.domain[kept], return_inverse=True)
        return replace(
            self,
            genes=genes,
            transcript=self.transcript[chosen],
            protein_length=self.protein_length[chosen],
            domains=self.domains[used],
            description=self.description[used],
            gene=position[self.gene[kept]],
            domain=domain.astype(np.int32),
            first=self.first[kept],
            last=self.last[kept],
        )
