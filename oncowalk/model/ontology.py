"""The Gene Ontology with its annotations."""

from dataclasses import dataclass, replace

import numpy as np

from oncowalk.model.arrays import Flags, Index, Names, first_of_each, vocabulary


@dataclass(frozen=True)
class Ontology:
    """Current terms, the links ``child → parent`` between them, and direct annotations.

    Obsolete terms and NOT annotations are absent, and alternative ids are already replaced.

    Parameters
    ----------
    terms, term_name, namespace : Names
        Each term's id, name and namespace.
    child, parent : Index
        The ends of each link, as positions in ``terms``.
    genes : Names
        The annotated genes.
    gene, term : Index
        Each annotation's positions in ``genes`` and ``terms``.

    Examples
    --------
    >>> from oncowalk.loader.go import read_ontology
    >>> obo = ["[Term]", "id: GO:1", "[Term]", "id: GO:2", "is_a: GO:1"]
    >>> header = ("tax_id", "GeneID", "GO_ID", "Evidence", "Qualifier")
    >>> go = read_ontology(obo, [header, (9606, 7157, "GO:2", "IDA", "enables")]).value
    >>> go.terms[go.term].tolist(), go.terms[go.parent].tolist()
    (['GO:2'], ['GO:1'])
    """

    terms: Names
    term_name: Names
    namespace: Names
    child: Index
    parent: Index
    part_of: Flags
    """Whether each link is ``part_of`` rather than ``is_a``."""
    genes: Names
    gene: Index
    term: Index
    evidence: Index
    """Each annotation's position in ``evidence_codes``."""
    evidence_codes: Names

    def __len__(self) -> int:
        return len(self.gene)

    def renamed(self, symbols: Names) -> "Ontology":
        """The distinct annotations under new gene names, sorted by gene.

        Parameters
        ----------
        symbols : Names
            The new name of each of ``genes``; "" leaves that gene out.
        """
        genes, position = vocabulary(symbols)
        gene = position[self.gene]
        pair = gene.astype(np.int64) * len(self.terms) + self.term
        rows = first_of_each(pair * len(self.evidence_codes) + self.evidence)
        return replace(
            self, genes=genes, gene=gene[rows], term=self.term[rows], evidence=self.evidence[rows]
        )
