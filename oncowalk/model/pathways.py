"""Named sets of genes."""

from dataclasses import dataclass, replace

import numpy as np

from oncowalk.model.arrays import Index, Names, first_of_each, names, vocabulary

REACTOME_ID = "R-HSA-"


@dataclass(frozen=True)
class Pathways:
    """One collection of pathways, and the genes of each.

    Parameters
    ----------
    pathways, description : Names
        Each pathway's name, and what its file says of it, such as Reactome's id; else "".
    genes : Names
        The genes of any pathway.
    gene, pathway : Index
        Each membership's positions in ``genes`` and ``pathways``.

    Examples
    --------
    >>> from oncowalk.loader.pathways import read_pathways
    >>> rows = [("pathway", "gene"), ("NRF2", "KEAP1"), ("NRF2", "CUL3"), ("p53", "MDM2")]
    >>> sets = read_pathways(rows).value
    >>> sets.genes[sets.gene[sets.pathway == 0]].tolist()
    ['KEAP1', 'CUL3']
    """

    pathways: Names
    description: Names
    genes: Names
    gene: Index
    pathway: Index

    def __len__(self) -> int:
        return len(self.gene)

    def renamed(self, symbols: Names) -> "Pathways":
        """The distinct memberships under new gene names, sorted by gene.

        Reactome spells a human gene in one way. Where it has the official symbol, another name for
        it is taken for a pathogen's gene and left out: influenza's PB1 is not PBRM1.

        Parameters
        ----------
        symbols : Names
            The new name of each of ``genes``; "" leaves that gene out.
        """
        genes, position = vocabulary(symbols)
        as_typed = names(map(str.upper, self.genes)) == names(map(str.upper, symbols))
        second_name = ~as_typed & np.isin(position, position[as_typed])
        of_reactome = np.array([it.startswith(REACTOME_ID) for it in self.description], dtype=bool)
        foreign = second_name[self.gene] & of_reactome[self.pathway]
        gene = np.where(foreign, np.int32(-1), position[self.gene])
        rows = first_of_each(gene.astype(np.int64) * len(self.pathways) + self.pathway)
        return replace(self, genes=genes, gene=gene[rows], pathway=self.pathway[rows])
