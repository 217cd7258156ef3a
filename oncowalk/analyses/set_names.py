"""Sets whose names would mislead, since they are named after a gene that plays no part."""

import re

import numpy as np
from scipy.sparse import csr_array

from oncowalk.analyses.gene_sets import GeneSets
from oncowalk.model import Flags, Names, names, positions

_SYMBOL = re.compile(r"[A-Z][A-Z0-9]+")


def namesakes(sets: GeneSets, genes: Names) -> csr_array:
    """Sets × genes, 1 for a member whose symbol is in the set's name.

    Examples
    --------
    >>> sets = GeneSets(names(["MET activates RAS"]), names([""]), csr_array([[1.0, 1.0]]))
    >>> namesakes(sets, names(["KRAS", "MET"])).toarray().tolist()
    [[0.0, 1.0]]
    """
    words = [_SYMBOL.findall(name) for name in sets.name.tolist()]
    row = np.repeat(np.arange(len(words)), np.fromiter(map(len, words), np.intp))
    gene = positions(names(word for own in words for word in own), genes)
    cells = row[gene >= 0], gene[gene >= 0]
    named = csr_array((np.ones(len(cells[0])), cells), shape=sets.members.shape)
    return named.sign() * sets.members


def misnamed(named: csr_array, involved: Flags) -> Flags:
    """Which sets have ``namesakes``, but none among the ``involved`` genes."""
    return (named.sum(axis=1) > 0) & (named @ involved.astype(np.float64) == 0)
